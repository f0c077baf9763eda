"""What the published pages say, read with no script."""

import json
from datetime import datetime
from xml.etree import ElementTree

import pytest

from eventcrawl import read_events
from eventcrawl.exporters.website import pages, subscriptions
from eventcrawl.exporters.website.language import _WORDS, _shipped
from eventcrawl.model.instants import format_instant
from eventcrawl.parsing.categories import CATEGORIES
from tests.support.cli import NOW
from tests.support.website import CALENDAR, film, show

FACTS = ("title", "starts_at", "ends_at", "all_day", "status")
PROMISED = (
    "index.html calendar.ics events.json feed.xml sitemap.xml"
    " feeds/music.ics feeds/music.xml feeds/music.html"
)


def facts(lines, names=FACTS):
    return sorted((*(x[name] or "" for name in names), x["venue_data"]["name"]) for x in lines)


def read_back(website, path):
    place = {"timezone": "Europe/Warsaw", "city": "Kraków", "country": "PL", "language": "en"}
    body, url = (website.public / path).read_bytes(), f"https://whatson.example/krakow/{path}"
    found = read_events(body, url=url, now=datetime.fromisoformat(NOW), **place)
    return [listing.to_json() for listing in found]


def test_every_event_and_feed_is_reached_by_links_alone(krakow):
    events = {f"events/{x['id']}.{kind}" for x in krakow.events() for kind in ("html", "ics")}
    unlinked = {path for path in events if path.endswith(".ics")} - krakow.reachable()
    assert len(unlinked) == 2  # nobody is asked to add a cancelled or postponed show
    assert krakow.reachable() | unlinked | {"sitemap.xml"} >= events | set(PROMISED.split())


def test_the_same_events_are_read_back_from_the_pages_and_the_feeds(krakow):
    events = krakow.events()
    own_pages = [x for event in events for x in read_back(krakow, f"events/{event['id']}.html")]
    priced = (*FACTS, "min_price", "max_price", "currency", "sold_out", "ticket_url")
    unpaid = [x | {"min_price": None, "max_price": None} if x["is_free"] else x for x in own_pages]
    assert facts(unpaid, priced) == facts(events, priced)
    for path in ("calendar.ics", "feed.xml"):
        assert facts(read_back(krakow, path)) == facts(events), path
    assert facts(krakow.lines()) == facts(events)
    music = [event for event in events if event["category"] == "concerts"]
    assert facts(read_back(krakow, "feeds/music.ics")) == facts(music)
    front = facts(read_back(krakow, "index.html"))
    assert set(front) <= set(facts(events))
    assert {each[0] for each in front} == {event["title"] for event in events}


def test_the_front_page_has_the_days_the_exhibitions_and_each_film_once(krakow):
    assert krakow.texts("index.html", ".day h2")[:2] == [
        "Monday 1 March Today",
        "Tuesday 2 March Tomorrow",
    ]
    assert "Saturday 6 March This weekend" in krakow.texts("index.html", ".day h2")
    assert krakow.texts("index.html", ".running h3") == ["Maps of Nowhere"]
    titles = krakow.texts("index.html", ".day h3")
    assert (titles.count("Paper Moons"), titles.count("Maps of Nowhere")) == (1, 0)
    assert krakow.texts("index.html", ".dates a") == ["20:30", "Wed, 3 Mar", "Sat, 6 Mar"]
    assert krakow.texts("days/2027-03-06.html", "h3") == ["Paper Moons", "Salt Fair"]


def test_the_weekend_begins_on_friday_evening(krakow):
    shown = krakow.texts("weekend.html", "[data-span]:not([hidden]) h3")
    assert shown == ["Amber Foxes", "Paper Moons", "Salt Fair"]


def test_there_are_pages_by_feed_venue_and_town(krakow):
    assert "Budget Hearing" not in krakow.texts("feeds/music.html", "h3")
    assert "Amber Foxes" in krakow.texts("feeds/music.html", "h3")
    assert krakow.texts("towns/wieliczka.html", ".card h3") == ["Salt Fair"]
    venue = next(x["venue_data"] for x in krakow.lines() if x["title"] == "Paper Moons")
    assert krakow.texts(f"venues/{venue['id']}.html", "h1, h3") == ["Kino Wisła", "Paper Moons"]


def test_the_sitemap_lists_each_page_by_its_whole_address(krakow):
    listed = {
        node.text for node in ElementTree.parse(krakow.public / "sitemap.xml").iterfind(".//{*}loc")
    }
    base = "https://whatson.example/krakow/"
    assert listed >= {base, *(event["url"] for event in krakow.lines())}
    assert {each.removeprefix(base) for each in listed} - {""} <= krakow.files().keys()


def test_a_sitemap_past_its_limit_is_split(website, monkeypatch):
    monkeypatch.setattr(subscriptions, "SITEMAP_ADDRESSES", 8)
    website.publish(show("Amber Foxes", 5))
    index = ElementTree.parse(website.public / "sitemap.xml")
    assert [node.text for node in index.iterfind("{*}sitemap/{*}loc")] == [
        "sitemap-1.xml",
        "sitemap-2.xml",
    ]


def test_an_event_that_is_off_says_so_everywhere(krakow):
    for title, word in ("Copper Choir", "Cancelled"), ("Night Heron", "Postponed"):
        path = krakow.path_of(title)
        assert f"{word} {title}" in krakow.texts("index.html", "h3")
        assert krakow.texts(path, ".alert b") == [f"{word}."]
        assert krakow.texts(path, ".actions a") == []
        preview = krakow.page(path).css_first("[property='og:title']").attributes["content"]
        assert preview == f"{word}: {title}"
        assert preview in (krakow.public / "feed.xml").read_text()


def test_a_cancelled_showing_is_not_folded_away(website):
    website.publish(
        *(
            film("Paper Moons", x, "17:00", status="cancelled" if x == 4 else None)
            for x in (3, 4, 5)
        )
    )
    assert website.texts("index.html", ".day h3") == ["Paper Moons", "Cancelled Paper Moons"]
    assert website.texts(website.path_of("Paper Moons"), ".chips a")[0].startswith("Cancelled")


def test_a_moved_show_keeps_its_address_and_names_its_old_date(website):
    website.publish(show("Amber Foxes", 5))
    path = website.path_of("Amber Foxes")
    website.publish(show("Amber Foxes", 5, starts_at="2027-03-12T20:00:00+01:00"))
    assert "Moved from Friday, 5 March 2027, 20:00." in website.texts(path, ".alert")[0]
    assert website.texts("index.html", ".day h3") == ["Amber Foxes"]
    assert "days/2027-03-05.html" not in website.files()


def test_old_addresses_survive_merges_and_their_undoing(website):
    titles = ("Amber Foxes", "Bursztynowe Lisy", "Füchse aus Bernstein")
    website.publish(*(show(x, 5, source=f"s{n}", place=f"Hall {x}") for n, x in enumerate(titles)))
    paths = [website.path_of(title) for title in titles]
    ids = [path[7:-5] for path in paths]
    merged = [website("merge", *pair) for pair in (ids[1:], ids[:2])]
    website.publish()
    for path in paths[1:]:
        refresh = website.page(path).css_first("[http-equiv=refresh]")
        assert refresh.attributes["content"] == f"0; url=../{paths[0]}"
    assert website.texts(paths[0], ".sources li") == ["S0", "S1", "S2"]

    assert [website("undo").returncode for _ in merged] == [0, 0]
    website.publish()
    assert website.texts(paths[2], "article h1") == [titles[2]]


def test_a_map_link_is_a_pin_only_where_the_venue_itself_is_located(website):
    website.publish(
        show("Pinned", 5, place="Hala", venue={"latitude": 50.0712, "longitude": 19.9145}),
        show("Searched", 5, place="Piwnica", venue={"address": "Długa 5"}),
        show("Nowhere", 5, place="TBA"),
        show("Streamed", 5, place="Online"),
    )

    def links(title):
        found = website.page(website.path_of(title)).css("a[href*=openstreetmap]")
        return [node.attributes["href"].partition(".org/")[2] for node in found]

    assert links("Pinned")[0].startswith("?mlat=50.0712&mlon=19.9145")
    assert links("Searched") == ["search?query=D%C5%82uga+5%2C+Krak%C3%B3w"]
    assert links("Nowhere") == links("Streamed") == []
    assert website.texts("venues.html", ".places b") == ["Hala", "Piwnica"]


def test_an_exhibition_that_is_listed_day_by_day_is_running(website):
    days = (show("Clay", x, "11:00", ends_at=f"2027-03-{x:02}T18:00:00+01:00") for x in range(1, 9))
    website.publish(*days, show("Amber Foxes", 2))
    assert website.texts("index.html", ".running :is(.at, h3)") == ["until 8 Mar", "Clay"]
    assert website.texts("index.html", ".day h3") == ["Amber Foxes"]
    assert website.texts("days/2027-03-02.html", "h3") == ["Amber Foxes", "Clay"]


def test_a_night_belongs_to_its_evening_and_a_festival_to_each_day(website):
    website.publish(
        show("Rave", 5, "23:00", ends_at="2027-03-06T05:00:00+01:00"),
        show("Tuba Days", 5, "12:00", "Rynek", ends_at="2027-03-07T18:00:00+01:00"),
    )
    days = [website.texts(f"days/2027-03-0{x}.html", ".at, h3") for x in (5, 6, 7)]
    assert days == [["12:00", "Tuba Days", "23:00", "Rave"], *[["Continues", "Tuba Days"]] * 2]


def test_a_clock_in_another_zone_is_named(website):
    website.describe(CALENDAR)
    website.publish(
        show("Away", 5, timezone="Europe/London", venue={"city": "Leeds", "country": "GB"})
    )
    assert website.texts("index.html", ".day .at") == ["19:00 GMT"]


@pytest.mark.parametrize(
    ("top", "heading", "when", "price", "status"),
    [
        ("language: pl", "Poniedziałek 1 marca Dzisiaj", "poniedziałek, 1 marca 2027, 20:00", "12,50 zł", "Odwołane"),
        ("language: de", "Montag 1. März Heute", "Montag, 1. März 2027, 20:00", "12,50 PLN", "Abgesagt"),
        ("country: US", "Monday March 1 Today", "Monday, March 1, 2027, 8:00 PM", "PLN12.50", "Cancelled"),
    ],
)  # fmt: skip
def test_dates_and_words_are_in_the_calendars_language(website, top, heading, when, price, status):
    website.describe(top)
    website.publish(show("Foxes", 1, min_price=12.5, currency="PLN", status="cancelled"))
    assert website.texts("index.html", ".day h2, .card .badge")[:2] == [heading, status]
    assert website.texts(website.path_of("Foxes"), ".fact-when dd, .fact-price dd") == [when, price]
    assert f"SUMMARY:{status}: Foxes" in (website.public / "calendar.ics").read_text()


@pytest.mark.parametrize("code", [file.name[:-5] for file in _WORDS.iterdir()])
def test_each_shipped_language_has_every_word(code):
    words, english = _shipped(code), _shipped("en")
    assert words.keys() == english.keys()
    assert words["counted"].keys() == english["counted"].keys()
    assert words["categories"].keys() == set(CATEGORIES) - {"other"}


def test_a_language_with_no_words_gets_its_dates_and_a_warning(website):
    website.describe("language: fi")
    assert "no words for the language fi" in website.publish(show("Foxes", 1)).stderr
    assert website.texts("index.html", ".day h2") == ["Maanantai 1. maaliskuuta Today"]


def test_with_no_calendar_file_the_events_give_the_name_and_the_zone(website):
    result = website.publish(show("Foxes", 2, "00:30"), EVENTCRAWL_NOW="2027-03-01T23:10:00Z")
    assert "give it as `url`" in result.stderr
    assert website.texts("index.html", "h1, .label") == ["What’s on in Kraków", "Today"]
    assert website.path_of("Foxes") in website.reachable()


def test_a_crowded_calendar_has_a_small_front_page_and_loses_nothing(website, monkeypatch):
    monkeypatch.setattr(pages, "_PAGE_CARDS", 20)
    monkeypatch.setattr(pages, "FRONT_BYTES", 40_000)
    lines = (
        show(f"Act {n:x}{n * 7919}", 1 + n % 9, f"{11 + n % 12}:{n % 60:02}") for n in range(150)
    )
    website.publish(*lines)
    assert 30_000 < len(website.files()["index.html"]) <= 40_000
    assert {f"events/{x['id']}.html" for x in website.events()} <= website.reachable()
    towns = [path for path in website.reachable() if path.startswith("towns/")]
    assert len(towns) > 3
    assert sum(len(website.page(path).css(".day .card")) for path in towns) == len(website.events())


def test_colours_words_styles_and_templates_are_overridden(website):
    own = website.folder / "theme"
    own.mkdir()
    (own / "custom.css").write_text("h1 { font-style: italic; }")
    (own / "words.toml").write_text('today = "Tonight"\n[categories]\nconcerts = "Gigs"')
    (own / "base.html").write_text(
        '{% extends "shipped/base.html" %}{% block footer %}<footer>Ours</footer>{% endblock %}'
    )
    website.describe(
        'site: {templates: theme, colours: {accent: "#A03"}, dark_colours: {page: black}}'
    )
    website.publish(show("Foxes", 1, category="concerts"))
    styles = (website.public / "assets/site.css").read_text()
    assert all(x in styles for x in ("--light-accent: #a03;", "--dark-page: black;", "italic"))
    assert website.texts("index.html", ".label, .day .kind, footer") == ["Tonight", "Gigs", "Ours"]


@pytest.mark.parametrize(
    ("site", "files", "message"),
    [
        ("colours:\n    accent: #a03", {}, "calendar.yaml:3: site.colours.accent: put the colour in quotes"),
        ("colours: {accent: 'red;}'}", {}, "is not a colour"),
        ("templates: absent", {}, "there is no folder"),
        ("contact: 'javascript:alert(1)'", {}, "neither a mail address"),
        ("templates: .", {"words.toml": 'todya = "x"'}, "no word called todya"),
        ("templates: .", {"words.toml": "counted.events = 3"}, "counted.events must be like"),
        ("templates: .", {"words.toml": "today ="}, "words.toml: Invalid value"),
        ("templates: .", {"event.html": "\n{% if %}"}, "event.html:2: Expected an expression"),
        ("templates: .", {"index.html": "\n\n{{ absent }}"}, "index.html:3: 'absent' is undefined"),
    ],
)  # fmt: skip
def test_a_fault_in_the_look_is_named_and_changes_nothing(website, site, files, message):
    website.publish(show("Foxes", 1))
    before = website.files()
    for name, text in files.items():
        (website.folder / name).write_text(text)
    website.describe(f"site:\n  {site}\nname: Changed")
    result = website("publish", "public")
    assert (result.returncode, website.files()) == (1, before)
    assert message in result.stderr


def test_the_markup_of_a_page_names_the_page_and_the_source(website):
    website.describe(CALENDAR)
    website.publish(show("Foxes", 5, source_url="https://club.example/foxes"))
    path = website.path_of("Foxes")
    node = json.loads(website.page(path).css_first("[type='application/ld+json']").text())
    assert node["url"] == f"https://whatson.example/krakow/{path}"
    assert node["sameAs"] == "https://club.example/foxes"
    assert format_instant(datetime.fromisoformat(node["startDate"])) == "2027-03-05T19:00:00Z"
    [listing] = read_back(website, path.replace(".html", ".ics"))
    assert (listing["title"], listing["source_url"]) == ("Foxes", node["url"])
