import pytest

from eventcrawl.storage.decisions import corrections
from eventcrawl.storage.lookups.cache import Lookup, remember
from tests.support.listings import DAY, FRIDAY, NOW, crawl, events, listing, put, venue
from tests.web.status.town import page_of


def titles(page):
    return page.texts(".events .title")


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ({"q": "ORCHARD velvet"}, ["Velvet Orchard"]),
        ({"city": "tarnow"}, ["Sand and Fire: A Century of Glass"]),
        ({"category": "film"}, ["The Long Thaw"]),
        ({"venue": "Lantern Cafe"}, ["Poetry Slam"]),
        ({"q": "***"}, []),
        ({"source": "tickets"}, ["Velvet Orchard"]),
        ({"city": "Kraków", "from": "2027-03-06", "to": "2027-03-06"}, ["Copper Choir"]),
        ({"q": '" OR * NEAR('}, []),
    ],
)
def test_search_and_filters(visitor, query, expected):
    page = visitor.open("/site/calendar", **query)
    assert (page.status, titles(page)) == (200, expected)


def test_the_calendar_flags_what_a_reader_must_know(visitor):
    rows = visitor.open("/site/calendar", city="Kraków").texts(".events li")
    assert "16:00 Iron Meadow Cancelled Harbour Hall, Kraków Harbour Hall" in rows
    assert any("Velvet Orchard Sources differ on time" in row for row in rows)


def test_ended_events_show_only_when_asked_for(visitor, town_store):
    put(
        town_store,
        listing("old", starts_at=NOW - 9 * DAY, title="Ago", venue_data=venue(city="Ełk")),
    )
    assert titles(visitor.open("/site/calendar", city="Ełk")) == []
    assert titles(visitor.open("/site/calendar", city="Ełk", ended="1")) == ["Ago"]


def test_pages_hold_each_event_once_and_running_ones_can_be_skipped(visitor, town_store):
    def show(number, **times):
        return listing(
            "many", str(number), f"Show {number}", venue_data=venue(city="Radom"), **times
        )

    running = [show(n, starts_at=NOW - (90 - n) * DAY, ends_at=NOW + 9 * DAY) for n in range(55)]
    coming = [show(n, starts_at=FRIDAY + n * DAY) for n in range(55, 60)]
    crawl(town_store, running + coming)
    first = visitor.open("/site/calendar", city="Radom")
    second = visitor.open(first.link("Later events"))
    assert first.texts(".day h2") == ["Already on"]
    assert titles(first) + titles(second) == [f"Show {n}" for n in range(60)]
    assert titles(visitor.open(first.link("Skip these"))) == [each.title for each in coming]


def test_an_event_says_where_each_field_came_from_and_why_it_is_one(visitor):
    page = visitor.open(page_of("hall", 20))
    givers = {
        row.css_first("th").text().split()[0]: row.css_first(".chosen").attributes["data-label"]
        for row in page.tree.css("tbody tr")
    }
    assert (givers["Title"], givers["Price"], givers["Image"]) == (
        "Harbour Hall",
        "Ticket Booth",
        "City Guide",
    )
    starts = next(row for row in page.texts("tbody tr") if row.startswith("Starts Differs"))
    assert "20:00 CET" in starts and "20:30 CET" in starts
    joins = page.texts(".joins > li")
    assert len(joins) == 2 and any("30 minutes apart" in join for join in joins)


def test_any_listings_id_leads_to_its_event(visitor):
    assert visitor.open(page_of("tickets", 1)).path == page_of("hall", 20)


def test_a_venue_shows_its_listings_and_leads_to_its_events(visitor):
    page = visitor.open(visitor.open(page_of("hall", 20)).link("Harbour Hall, Kraków"))
    assert "ul. Rzeczna 12" in page.text and "City Guide (2)" in page.text
    assert "Copper Choir" in titles(visitor.open(page.link("Its events")))


def test_a_field_set_by_hand_is_marked(visitor, town_store):
    [event] = events(town_store, text="Poetry Slam")
    corrections.override(town_store, event["id"], {"title": "Verse Duel"}, now=NOW)
    page = visitor.open(f"/site/events/{event['id']}")
    assert page.texts("tbody tr")[0] == "Title Set by hand Verse Duel Poetry Slam"
    assert visitor.press(page, "Undo", "Poetry").texts("h1") == ["Poetry Slam"]


@pytest.mark.parametrize(
    ("path", "status", "words"),
    [
        ("/site/calendar?from=05.03.2027", 400, "From is '05.03.2027'; write a date like"),
        ("/site/calendar?from=2027-03-09&to=2027-03-01", 400, "is after To"),
        ("/site/calendar?from=0001-01-01&to=9999-12-31&ended=1&q=thaw", 200, "The Long Thaw"),
        ("/site/calendar?cursor=zz", 400, "cursor"),
        ("/site/calendar?q=" + "a" * 4001, 400, "over 4,000 characters"),
        ("/site/calendar?q=%00thaw%FF", 200, "The Long Thaw"),
        ("/site/events/evt_0", 404, "No event or venue has the id evt_0"),
        ("/site/sources/%00nobody", 404, "No source is named 'nobody'"),
        ("/site/runs/9999999999", 404, "No run has"),
        ("/site/runs/²", 404, "No run has"),
        ("/site/runs/1/response", 404, "No response is kept"),
        ("/site/sources/hall/repair", 404, "No repair is on offer"),
        ("/site/add/forgotten", 404, "no longer kept"),
        ("/site/nowhere", 404, "There is no page"),
        ("/?page=0", 400, "give a number from 1"),
        ("/?page=999", 200, "Harbour Hall"),
    ],
    ids=lambda value: str(value)[:40],
)
def test_a_mistyped_address_gets_a_page_that_says_why(visitor, path, status, words):
    page = visitor.open(path)
    assert page.status == status
    assert words in page.text


def test_the_services_that_have_answered_are_credited(visitor, town_store):
    assert visitor.open("/site/calendar").texts(".credits p") == []
    outcomes = {"nominatim": "found", "photon": "found", "tmdb": "found", "google_places": "failed"}
    for service, outcome in outcomes.items():
        remember(town_store, service, "q", Lookup(outcome=outcome, asked_at=NOW, expires_at=None))
    for path in ("/site/calendar", f"/site/events/{events(town_store)[0]['id']}"):
        page = visitor.open(path)
        assert page.texts(".credits a") == ["© OpenStreetMap contributors", "TMDB"]
        assert "not endorsed" in page.texts(".credits p")[1]


def test_correcting_the_end_time_of_a_long_event_keeps_its_last_day(visitor, town_store):
    long = listing("long", ends_at=FRIDAY + 6.9 * DAY, venue_data=venue(city="Konin"))
    page = visitor.open(f"/site/edit/{put(town_store, long)[0]}")
    _, hidden = page.form("Save the correction")
    shown = {name[4:]: value for name, value in hidden.items() if name.startswith("was_")}
    visitor.press(page, "Save the correction", **shown | {"end_clock": "17:00"})
    assert events(town_store, city="Konin")[0]["ends_at"] == "2027-03-12T16:00:00Z"
