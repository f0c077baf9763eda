"""The calendar file and the recipes' rules at work, through the commands."""

import json

import pytest

from tests.support.website import Website, show

HEAD = "timezone: Europe/Warsaw\n"
SHOWS = [
    show("Private Hire", 5),
    show("Owl Trio", 5, "21:00", "Lantern Hall", category="concerts"),
    show("Moth Poems", 6, "11:00", "Biblioteka", source="library", category="arts"),
    show("Salt Walk", 7, "10:00", "Kopalnia", venue={"city": "Wieliczka"}, category="outdoors"),
    show("Away Game", 8, "18:00", "Stadion", venue={"city": "Gdańsk"}, category="sports"),
]
SQUARE = [[[19.9, 50.0], [20.0, 50.0], [20.0, 50.1], [19.9, 50.1], [19.9, 50.0]]]


@pytest.fixture
def run(tmp_path, database_url):
    run = Website(tmp_path, database_url)
    assert run.load(SHOWS).returncode == 0
    return run


def titles(run, *options):
    return [event["title"] for event in run.events(*options)]


def find(run, title):
    return next(event for event in run.events() if event["title"] == title)


def test_a_rule_acts_with_no_crawl_reaches_the_change_feed_and_can_be_taken_back(run):
    before = run.events()
    revision = max(event["revision"] for event in before)
    run.describe(HEAD + "rules:\n- {when: {title: private hire}, drop: true}")
    [change] = run.events("--since", revision)
    assert (change["status"], change["withdrawn_because"]) == ("withdrawn", "rule")
    assert "calendar.yaml:3: rule 1: drop when title has" in run("explain", change["id"]).stdout
    assert run("rebuild").returncode == 0
    assert run.events("--since", change["revision"]) == []
    run.describe(HEAD + "rules: []")
    assert [x["id"] for x in run.events()] == [x["id"] for x in before]


def test_rules_act_in_order_and_a_person_beats_them(run):
    run.describe(
        """
        rules:
          - {when: {venue: lantern hall}, tag: accessible}
          - {when: {tag: accessible}, category: nightlife}
          - {when: {source: library}, unless: {title: film}, category: literature}
          - {when: {title: private}, drop: true}
        """
    )
    trio, poems = find(run, "Owl Trio"), find(run, "Moth Poems")
    assert (trio["tags"], trio["category"]) == (["accessible"], "nightlife")
    assert (poems["category"], poems["provenance"]["category"]) == ("literature", "rule")
    run("override", trio["id"], "category=concerts", "tags=late, loud")
    run("override", "guide:Private Hire 5 20:00", "keep=true")
    trio = find(run, "Owl Trio")
    assert (trio["tags"], trio["category"]) == (["late", "loud"], "concerts")
    assert "Private Hire" in titles(run)
    run.load([show("Private Party", 9)])
    assert "Private Party" not in titles(run)


@pytest.mark.parametrize(
    ("area", "left_out"),
    [
        ("{towns: [Cracow]}", {"Salt Walk", "Away Game"}),
        ("{towns: [Kraków, Wieliczka]}", {"Away Game"}),
        ("{within: 25km of Kraków}", {"Away Game"}),
        ("{within: 25km, of: [54.35, 18.65]}", {x["title"] for x in SHOWS[:4]}),
        ("{boundary: city.geojson}", {"Salt Walk", "Away Game"}),
    ],
)
def test_the_area_leaves_out_what_is_known_to_be_elsewhere(run, area, left_out):
    (run.folder / "city.geojson").write_text(json.dumps({"type": "Polygon", "coordinates": SQUARE}))
    run.load([show("Webinar", 9, place="Online", venue={"city": "Poznań"})])
    run.describe(f"{HEAD}area: {area}")
    assert {x["title"] for x in SHOWS} - set(titles(run)) == left_out
    assert "Webinar" in titles(run)


def test_a_neighbourhood_needs_exact_coordinates(run):
    outline = {"type": "Polygon", "coordinates": SQUARE}
    features = [{"type": "Feature", "properties": {"NAME": "Kazimierz"}, "geometry": outline}]
    (run.folder / "wards.geojson").write_text(json.dumps({"features": features}))
    run.load(
        [show("Klezmer", 9, place="Piwnica", venue={"latitude": 50.0512, "longitude": 19.9448})]
    )
    run.describe(HEAD + "neighbourhoods: wards.geojson")
    assert find(run, "Klezmer")["venue_data"]["neighbourhood"] == "Kazimierz"
    assert titles(run, "--neighbourhood", "kazimierz") == ["Klezmer"]


def test_export_takes_feeds_and_repeated_filters(run):
    run.describe(HEAD + "feeds: {Sport & Air: {category: [sports, outdoors]}}")
    assert titles(run, "--feed", "sport-air") == ["Salt Walk", "Away Game"]
    both = ("--category", "sports", "--category", "concerts")
    assert titles(run, *both) == ["Owl Trio", "Away Game"]
    assert titles(run, *both, "--hour", "after 20", "--within", "5km of Kraków") == ["Owl Trio"]
    assert "'music' is unknown" in run("export", "-o", "-", "--feed", "music").stderr


def test_lint_counts_what_each_rule_would_catch_and_applies_nothing(run):
    (run.folder / "draft.yaml").write_text("rules:\n- {when: {weekday: fri}, drop: true}\n")
    result = run("lint", "draft.yaml")
    assert "draft.yaml:2: rule 1 (drop) catches 2 events: Private Hire; Owl Trio" in result.stdout
    assert (result.returncode, len(titles(run))) == (0, 5)


def test_a_broken_file_is_named_by_line_and_the_last_rules_stay(run):
    run.describe("rules:\n- {when: {title: private}, drop: true}")
    assert len(titles(run)) == 4
    run.describe("rules:\n- {when: {title: private}, drop: true}\n- {when: {titel: a}, drop: true}")
    for result in (run("lint", run.folder / "calendar.yaml"), run("export", "-o", "-")):
        assert result.returncode == 1
        assert "calendar.yaml:3" in result.stdout + result.stderr
        assert "title" in result.stdout + result.stderr
    assert len(run.events(EVENTCRAWL_CALENDAR=None)) == 4


def test_a_recipes_rule_drops_only_what_no_other_source_lists(run):
    (run.folder / "recipes").mkdir()
    (run.folder / "recipes/guide.yaml").write_text(
        "extends: icalendar\nbase_url: https://guide.example\ntags: [listed]\n"
        "rules:\n- {when: {weekday: fri}, drop: true}\n"
    )
    run.settings["EVENTCRAWL_RECIPES"] = str(run.folder / "recipes")
    run.load([show("Owl Trio", 5, "21:00", "Lantern Hall", source="hall")])
    assert "Private Hire" not in titles(run)
    assert titles(run, "--tag", "listed") == ["Owl Trio", "Salt Walk", "Away Game"]


def test_a_decision_about_a_series_takes_in_its_future_dates(run):
    run.load([show("Pub Quiz #1", 9), show("Pub Quiz #2", 16), show("Pub Quiz", 9, place="Arka")])
    first = "guide:Pub Quiz #1 9 20:00"
    assert run("override", first, "start_time=19:30", "tags=quiz", "--series").returncode == 0
    run.load([show("Pub Quiz #3", 30, "19:00")])  # after the clocks change
    starts = [event["starts_at"] for event in run.events("--tag", "quiz")]
    assert starts == ["2027-03-09T18:30:00Z", "2027-03-16T18:30:00Z", "2027-03-30T17:30:00Z"]
    run("hide", first, "--series")
    run.load([show("Pub Quiz #4", 23)])
    assert titles(run, "--title", "quiz") == ["Pub Quiz"]
    run("undo")
    assert len(titles(run, "--title", "quiz")) == 5


def test_an_override_moves_an_event_to_a_known_or_a_new_venue(run):
    trio, poems = find(run, "Owl Trio"), find(run, "Moth Poems")
    run("override", poems["id"], "venue=lantern hall")
    assert find(run, "Moth Poems")["venue_data"]["id"] == trio["venue_data"]["id"]
    assert titles(run, "--venue", trio["venue_data"]["id"]) == ["Owl Trio", "Moth Poems"]
    run("override", trio["id"], "venue=Stodoła, ul. Długa 4, 32-020 Wieliczka")
    venue = find(run, "Owl Trio")["venue_data"]
    assert (venue["name"], venue["city"]) == ("Stodoła", "Wieliczka")


def test_the_end_moves_with_a_corrected_start(run):
    run.load([show("Late Set", 20, ends_at="2027-03-20T22:00:00+01:00")])
    run("override", find(run, "Late Set")["id"], "starts_at=2027-03-13T20:00")
    assert find(run, "Late Set")["ends_at"] == "2027-03-13T21:00:00Z"
