"""Running the calendar in real Chromium, on PostgreSQL and behind a TLS proxy. All is synthetic."""

from dataclasses import replace
from datetime import timedelta
from types import SimpleNamespace

import pytest

from eventcrawl.storage.decisions import corrections, review
from eventcrawl.storage.store import Store
from tests.support.listings import DAY, FRIDAY, NOW, crawl, events, listing, put, venue
from tests.support.pages import BANDS
from tests.support.server import Server
from tests.support.tls_proxy import tls_proxy
from tests.web.status.editor import fill, follow, notice, press, press_twice, rows, text, undo

HOUR = timedelta(hours=1)
CALENDAR = "# Ours.\nname: What's on\nurl: https://whatson.example\ntimezone: Europe/Warsaw\n"


@pytest.fixture(scope="module")
def desk(tmp_path_factory, postgres):
    """Shared, so each test keeps to a town of its own."""
    folder, url = tmp_path_factory.mktemp("desk"), postgres.new_database()
    (file := folder / "calendar.yaml").write_text(CALENDAR)
    server = Server(
        folder,
        EVENTCRAWL_DATABASE_URL=url,
        EVENTCRAWL_CALENDAR=str(file),
        EVENTCRAWL_API_TOKENS="ola:synthetic-editor,wall:synthetic-reader:0",
    )
    with server, tls_proxy(server.url, folder) as proxy, Store.open(url) as store:
        yield SimpleNamespace(url=proxy.url, store=store, file=file)


@pytest.fixture
def edit(browse, desk):
    def edit(steps, token="synthetic-editor"):
        def signed_in(page):
            page.goto("/site/sign-in")
            fill(page, Token=token)
            press(page, "Sign in")
            assert text(page, "h1") == "Sources"
            assert all(cookie["secure"] for cookie in page.context.cookies())
            steps(page)

        browse(desk, signed_in, ignore_https_errors=True, bypass_csp=True)

    return edit


def shows(source, city, titles, place="Town Hall", **fields):
    where = venue(place, city=city)
    return [
        listing(source, f"{city}{n}", title, starts_at=FRIDAY + n * DAY, venue_data=where, **fields)
        for n, title in enumerate(titles)
    ]


def test_a_corrected_start_takes_its_end_along_and_is_questioned_when_the_show_moves(edit, desk):
    [show] = shows("hall", "Opole", ["Tin Foxes"], ends_at=FRIDAY + 2 * HOUR)
    other = replace(show, source="guide", starts_at=FRIDAY + HOUR / 2)
    event = put(desk.store, show, other)[0]

    def stored():
        [line] = events(desk.store, city="Opole")
        return line["starts_at"][5:16], line["ends_at"][5:16], list(line["conflicts"])

    def move(days):
        times = {"starts_at": FRIDAY + days * DAY, "ends_at": FRIDAY + days * DAY + 2 * HOUR}
        desk.store.write([replace(x, **times) for x in (show, other)], run_id=None, now=NOW)

    def steps(page):
        assert stored()[2] == ["time"]
        page.goto(f"/site/events/{event}")
        follow(page, "Correct it")
        fill(page, Start_date="2027-03-03", Title="Tin Foxes Live")
        press(page, "Save the correction")
        assert stored() == ("03-03T19:00", "03-03T21:00", [])
        assert "Start: Wed 3 Mar 2027, 20:00" in text(page, ".decisions")

        move(7)
        page.goto("/site/calendar?city=Opole")
        assert "Changed since your correction" in text(page, ".events")
        follow(page, "Review")
        assert "Fri 12 Mar 2027, 20:00" in text(page, ".outdated")
        press(page, "Keep mine")
        assert stored() == ("03-03T19:00", "03-03T21:00", [])
        move(14)
        page.reload()
        press(page, "Follow the sources")
        assert stored() == ("03-19T19:00", "03-19T21:00", [])
        page.goto("/site/calendar?city=Opole")
        assert "Tin Foxes Live Moved" in text(page, ".events")

    edit(steps)


def test_a_series_and_a_venue_say_how_many_events_they_change(edit, desk):
    event = put(desk.store, *shows("pub", "Płock", ["Quiz Night"] * 4, "Owl Inn"))[0]

    def stored(read):
        return {read(line) for line in events(desk.store, city="Płock")}

    def steps(page):
        page.goto(f"/site/edit/{event}")
        fill(page, Start_time="21:15", Tags="quiz", Lowest_price="soon")
        page.get_by_label("Every date").check()
        press(page, "Save the correction")
        assert "Lowest price is 'soon'" in text(page, "[role=alert]")
        fill(page, Lowest_price="")
        press(page, "Save the correction")
        assert "4 events would be changed" in text(page) and "21:15" in rows(page)[3]
        assert stored(lambda line: line["starts_at"][11:16]) == {"19:00"}
        press(page, "Correct them")
        assert stored(lambda line: (line["starts_at"][11:16], *line["tags"])) == {("20:15", "quiz")}

        follow(page, "Owl Inn")
        follow(page, "Correct it")
        fill(page, Name="The Owl", Latitude="52,54", Longitude="19.7")
        press(page, "Save the correction")
        press(page, "Correct them")
        assert stored(lambda line: line["venue_data"]["latitude"]) == {52.54}
        undo(page)
        assert stored(lambda line: line["venue_data"]["name"]) == {"Owl Inn"}

        page.goto(f"/site/events/{event}")
        press(page, "Hide every date")
        press(page, "Hide them")
        assert notice(page).endswith("4 events taken off the calendar.")

    edit(steps)


def test_a_form_that_is_sent_twice_acts_once(edit, desk):
    [event] = put(desk.store, *shows("hall", "Kalisz", ["Slow Gin"]))

    def steps(page):
        page.goto(f"/site/events/{event}")
        press_twice(page, "Hide from the calendar")
        assert events(desk.store, city="Kalisz") == []
        undo(page)
        assert notice(page).endswith("1 event added to the calendar.")
        assert len(events(desk.store, city="Kalisz")) == 1

    edit(steps)


def test_held_listings_are_listed_kept_withdrawn_and_held_again(edit, desk):
    stalls = shows("fair", "Toruń", BANDS[:8])
    crawl(desk.store, stalls)
    crawl(desk.store, stalls[:1])

    def steps(page):
        follow(page, "Review")
        follow(page, "See them")
        assert page.get_by_role("checkbox").count() == 7
        page.get_by_label("Neon Orchard").uncheck()
        press(page, "Withdraw the ticked ones")
        assert (notice(page), len(events(desk.store, city="Toruń"))) == (
            "Withdrew 6 listings of fair.",
            2,
        )
        undo(page)
        assert page.get_by_role("checkbox").count() == 7
        press(page, "Keep the ticked ones")
        assert "Nothing is held" in text(page)
        for days in (1, 2):
            crawl(desk.store, stalls[:1], now=NOW + days * DAY)
        assert len(events(desk.store, city="Toruń")) == 8

    edit(steps)


def test_a_join_is_found_by_title_and_previewed(edit, desk):
    [real], [far] = shows("hall", "Legnica", ["Moth Waltz"]), shows("blog", "Sanok", ["Moth Waltz"])
    double = replace(
        real, source="blog", title="Mothy evening", venue_data=venue("Inn", city="Legnica")
    )
    event, hidden, _ = put(desk.store, real, double, replace(far, starts_at=FRIDAY + 21 * DAY))
    corrections.hide(desk.store, hidden, now=NOW)

    def steps(page):
        page.goto(f"/site/events/{event}")
        follow(page, "It is listed twice")
        press(page, "Join: Moth Waltz")
        assert "21 days apart" in text(page) and "Legnica and Sanok" in text(page)
        page.goto(f"/site/join/{event}")
        page.get_by_role("searchbox").fill(f"{desk.url}/site/events/{hidden}")
        press(page, "Search")
        press(page, "Join: Mothy evening")
        assert "would be hidden too" in text(page, "[role=alert]")
        assert len(events(desk.store, city="Legnica")) == 1
        press(page, "Show the hidden one first")
        page.goto(f"/site/join/{event}?q=mothy")
        press(page, "Join: Mothy evening")
        press(page, "Join them")
        assert [len(line["listings"]) for line in events(desk.store, city="Legnica")] == [2]

    edit(steps)


def test_splitting_a_venue_says_how_many_doubles_it_makes(edit, desk):
    for source in ("north", "south"):
        crawl(desk.store, shows(source, "Elbląg", BANDS[:4], "Granary Stage"))

    def steps(page):
        page.goto(f"/site/venues/{events(desk.store, city='Elbląg')[0]['venue_data']['id']}")
        press(page, "Split off: south")
        assert "4 events would be added to the calendar" in text(page)
        assert len(events(desk.store, city="Elbląg")) == 4
        press(page, "Keep them apart")
        assert "4 events added to the calendar" in notice(page)
        undo(page)
        assert len(events(desk.store, city="Elbląg")) == 4

    edit(steps)


def test_answering_the_queue_keeps_the_place(edit, desk):
    crawl(desk.store, shows("east", "Łomża", BANDS[4:8], "Amber Cellar"))
    crawl(desk.store, shows("west", "Łomża", [f"{band} 2" for band in BANDS[4:8]], "Amber Cellar"))
    others = review.queue(desk.store, "event", NOW, limit=1).waiting - 4

    def steps(page):
        follow(page, "Review")
        press(page, f"Different: {BANDS[5]}")
        for waiting in (3, 2, 1):
            assert (
                page.get_by_role("heading", name=f"Events: {waiting + others} waiting").count() == 1
            )
            page.locator(".answers:focus").wait_for()
            for _ in range(2):
                page.keyboard.press("Tab")
            assert text(page, ":focus") == "Different"
            with page.expect_navigation():
                page.keyboard.press("Enter")
            assert notice(page).startswith("Kept apart")

    edit(steps)


def test_the_calendar_is_searched_as_people_type(edit, desk):
    a, b, c, d = shows(
        "list", "Nowy Sącz", ["AC/DC Night", "Ann O'Connor", "Late Set", "Brunch"], "Castle Yard"
    )
    late = replace(c, starts_at=FRIDAY + 2 * DAY + 4.5 * HOUR)
    put(desk.store, a, replace(b, ends_at=b.starts_at + 23 * HOUR), late, d)

    def found(page, query):
        page.goto(f"/site/calendar?source=list&{query}")
        return page.locator(".events .title").all_inner_texts()

    def steps(page):
        assert found(page, "q=acdc") == found(page, "q=ac-dc nig") == ["AC/DC Night"]
        assert found(page, "q=connor") == found(page, "q=o'conn") == ["Ann O'Connor"]
        assert "until Sun 7 Mar 2027, 19:00" in text(page, ".events")
        assert len(found(page, "q=nowy sacz")) == len(found(page, "venue=castle")) == 4
        follow(page, "This weekend")
        assert page.locator(".events .title").all_inner_texts()[-1] == "Late Set"
        assert page.get_by_role("link", name="Subscribe").get_attribute("href") == "/calendar.ics"
        assert page.get_by_role("link", name="Published site").is_visible()

    edit(steps)


def test_a_series_is_added_by_hand_edited_and_removed(edit, desk):
    def starts():
        return [line["starts_at"][5:16] for line in events(desk.store, city="Sopot")]

    def steps(page):
        follow(page, "Calendar")
        follow(page, "Added by hand")
        follow(page, "Add an event")
        fill(
            page,
            Title="Pier Market",
            Start_time="09:00",
            Repeats="Sundays in term time",
            City="Sopot",
        )
        press(page, "Save the event")
        assert "'term' is not understood" in text(page, "[role=alert]")
        fill(page, Repeats="every Sunday", Until="2027-03-21")
        press(page, "Save the event")
        assert len(rows(page)) == 3 and starts() == []
        press(page, "Back to the form")
        fill(page, Venue="The Pier")
        press(page, "Save the event")
        press(page, "Save them")
        assert starts() == ["03-07T08:00", "03-14T08:00", "03-21T08:00"]
        follow(page, "Edit: Pier Market")
        fill(page, Except="2027-03-14")
        press(page, "Save the event")
        assert "1 date would leave the calendar" in text(page)
        press(page, "Save them")
        press(page, "Remove: Pier Market")
        assert starts() == []
        page.goto("/site/decisions")
        page.get_by_text("other recent change").click()
        press(page, "Undo: Removed: Pier Market")
        assert starts() == ["03-07T08:00", "03-21T08:00"]

    edit(steps)


def test_rules_the_area_and_feeds_are_previewed_saved_and_undone(edit, desk):
    put(desk.store, *shows("barn", "Zakopane", ["Private Hire"] * 3 + ["Private Lives", "Polka"]))

    def steps(page):
        follow(page, "Rules")
        follow(page, "Add a rule")
        fill(page, Title_has="private, closed")
        press(page, "Preview")
        assert "does nothing" in text(page, "[role=alert]")
        page.get_by_label("Drop it").check()
        page.get_by_text("Exceptions").click()
        page.get_by_role("group", name="Unless").get_by_label("Title has").fill("lives")
        press(page, "Preview")
        assert len(rows(page)) == 3 and desk.file.read_text() == CALENDAR
        press(page, "Save")
        assert "3 events would be taken off the calendar" in text(page)
        press(page, "Save it")
        assert "Catches 3 events" in text(page) and len(events(desk.store, city="Zakopane")) == 2

        follow(page, "Add a feed")
        fill(page, Name="Mountains", Town_is="Zakopane")
        press(page, "Save")
        assert "Holds 2 events" in text(page)
        follow(page, "Edit: the area")
        fill(page, Within="30km of Warsaw")
        press(page, "Preview")
        assert any("Polka" in row for row in rows(page))
        follow(page, "Cancel")
        press(page, "Remove: rule 1")
        press(page, "Remove it")
        assert len(events(desk.store, city="Zakopane")) == 5
        undo(page)
        assert len(events(desk.store, city="Zakopane")) == 2
        assert desk.file.read_text().startswith(CALENDAR)

    edit(steps)


def test_a_token_that_only_reads_sees_nothing_that_it_cannot_use(edit, desk):
    [event] = put(desk.store, *shows("hall", "Ełk", ["Lake Song"]))
    corrections.override(desk.store, event, {"title": "Lake Songs"}, now=NOW)

    def steps(page):
        for path in ("", "sources/hall", f"events/{event}", "review", "decisions", "rules", "own"):
            page.goto(f"/site/{path}")
            assert page.locator("main form[method=post]").count() == 0, path
            hrefs = page.locator("a").evaluate_all("all => all.map(a => a.getAttribute('href'))")
            for href in {x for x in hrefs if x.startswith("/site/") and "/events/" not in x}:
                assert page.request.get(href).status != 403, href

    edit(steps, "synthetic-reader")
