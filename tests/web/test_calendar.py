"""/events, /changes and /calendar.ics."""

from concurrent.futures import ThreadPoolExecutor

import icalendar
import pytest

from eventcrawl.storage.store import Store
from tests.support.listings import DAY, FRIDAY, listing, put, venue


@pytest.fixture
def store(api):
    with Store.open(f"sqlite:///{api.cli.folder / 'eventcrawl.db'}") as store:
        yield store


def fill(store, city, count):
    """Each test has a city of its own, since they share the server."""
    place = venue(f"{city} Hall", city=city)
    return put(
        store,
        *(
            listing("hall", f"{city}{n}", f"Show {n}", starts_at=FRIDAY + n * DAY, venue_data=place)
            for n in range(count)
        ),
    )


def test_events_are_filtered_and_paged(api, store):
    ids = fill(store, "Gdańsk", 5)
    first = api.http.get("/events?city=gdansk&limit=3").json()
    rest = api.http.get(f"/events?city=gdansk&limit=3&cursor={first['next_cursor']}").json()
    assert [event["id"] for event in first["events"] + rest["events"]] == ids
    assert rest["next_cursor"] is None
    for query in (
        "from=2027-03-06&to=2027-03-06",
        "q=show+1",
        "from=2027-03-06T12:00:00+01:00&to=2027-03-06T23:00:00Z",
    ):
        assert [
            event["id"] for event in api.http.get(f"/events?city=gdansk&{query}").json()["events"]
        ] == ids[1:2]


@pytest.mark.parametrize(
    "path",
    [
        "events?from=5.3.2027",
        "events?from=2027-03-05&to=2027-03-01",
        "events?cursor=zz",
        "events?limit=5000",
        "events?village=x",
        "changes?since=-1",
        "changes?since=99999999999999999999",
        "calendar.ics?to=soon",
        "calendar.ics?citty=Opole",
        "calendar.ics?Category=music",
    ],
)
def test_a_bad_filter_is_named(api, path):
    reply = api.http.get(f"/{path}")
    field = path.partition("?")[2].partition("=")[0]
    assert (reply.status_code, reply.json()["error"]["details"]) == (400, {"field": field})


def test_a_merged_id_redirects_and_the_change_feed_tells_of_it(api, store):
    (kept,) = fill(store, "Poznań", 1)
    (merged,) = put(
        store,
        listing("blog", "p", "Something Else", venue_data=venue("Poznań Hall", city="Poznań")),
    )
    since = api.http.get("/events").json()["revision"]
    assert api.cli("merge", kept, merged, "--reason", "one show").returncode == 0
    reply = api.http.get(f"/events/{merged}")
    assert (reply.status_code, reply.headers["Location"]) == (307, f"/events/{kept}")
    assert len(api.http.get(f"/events/{merged}", follow_redirects=True).json()["listings"]) == 2
    assert api.http.get("/events/evt_none").status_code == 404
    first = api.http.get(f"/changes?since={since}&limit=1").json()
    rest = api.http.get(f"/changes?since={first['revision']}").json()
    assert (first["done"], rest["done"]) == (False, True)
    assert {line["id"]: line["status"] for line in first["changes"] + rest["changes"]} == {
        kept: "scheduled",
        merged: "merged",
    }


def test_google_calendar_gets_cancelled_shows_in_a_form_that_it_shows(api, store):
    put(
        store,
        listing("blog", "c", "Owls", status="cancelled", venue_data=venue("Rynek", city="Nysa")),
    )
    for agent, status in (("Google-Calendar-Importer", "TENTATIVE"), ("iOS/19", "CANCELLED")):
        reply = api.http.get("/calendar.ics?city=Nysa", headers={"User-Agent": agent})
        (event,) = icalendar.Calendar.from_ical(reply.content).walk("VEVENT")
        assert (event["SUMMARY"], event["STATUS"]) == ("Cancelled: Owls", status)


def test_the_feed_can_be_subscribed_to(api, store):
    fill(store, "Opole", 2)
    reply = api.http.get("/calendar.ics?city=Opole")
    assert reply.headers["Content-Type"] == "text/calendar; charset=utf-8"
    events = icalendar.Calendar.from_ical(reply.content).walk("VEVENT")
    assert [(event["SUMMARY"], event["DTSTART"].dt) for event in events] == [
        ("Show 0", FRIDAY),
        ("Show 1", FRIDAY + DAY),
    ]
    assert api.http.head("/calendar.ics?city=Opole").headers["ETag"] == reply.headers["ETag"]
    known = {"If-None-Match": reply.headers["ETag"]}
    unchanged = api.http.get("/calendar.ics?city=Opole", headers=known)
    assert (unchanged.status_code, unchanged.headers.get("Content-Encoding")) == (304, None)
    fill(store, "Opole", 3)
    assert api.http.get("/calendar.ics?city=Opole", headers=known).text.count("BEGIN:VEVENT") == 3


def test_subscribers_share_a_build_whatever_their_encoding_and_cache_busters(api, store):
    fill(store, "Toruń", 3)
    before = api.log.count("Built a feed")

    def subscribe(number):
        buster = ("_", "nocache", "t", "ts", "v", "limit")[number % 6]
        headers = {"Accept-Encoding": "gzip" if number % 2 else "identity"}
        return api.http.get(f"/calendar.ics?city=torun&{buster}={number}", headers=headers)

    with ThreadPoolExecutor(20) as subscribers:
        replies = list(subscribers.map(subscribe, range(60)))
    (text,) = {reply.text for reply in replies}
    assert (text.count("BEGIN:VEVENT"), api.log.count("Built a feed") - before) == (3, 1)
    assert [reply.headers.get("Content-Encoding") for reply in replies] == [None, "gzip"] * 30
    assert {reply.headers["Vary"] for reply in replies} == {"Accept-Encoding"}
