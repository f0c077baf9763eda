import json
import sqlite3
import time
from contextlib import closing
from urllib.parse import parse_qs, urlsplit

import pytest
from scrapy.settings import Settings

from eventcrawl.lookups.config import choose_geocoder
from eventcrawl.model.listing import is_approximate
from eventcrawl.storage.lookups.cache import take_turn
from eventcrawl.storage.store import Store
from eventcrawl.storage.tables import all_tables
from tests.support.commands import Commands, line
from tests.support.lookups import REPLIES, google_places, nominatim, place
from tests.support.site import Reply

pytestmark = pytest.mark.slow

KEY = "synthetic-key-0042"
NOMINATIM = {"EVENTCRAWL_GEOCODER": "nominatim"}
GOOGLE = {"EVENTCRAWL_GEOCODER": "google_places", "GOOGLE_PLACES_KEY": KEY}
LATER = line(starts_at="2027-09-01T19:00:00Z")
NAMES = ["Alfabet", "Bursztyn", "Cytadela", "Dworek"]
MANY = [line(name, title=name, venue={"name": name}) for name in NAMES]


def latitudes(run, **settings):
    """Each event's own latitude, which its town's is not."""
    venues = [event["venue_data"] for event in run.events(**settings)]
    return [None if is_approximate(venue) else venue["latitude"] for venue in venues]


def on(day):
    return {"EVENTCRAWL_NOW": f"2027-{day}T09:00:00Z"}


def stored_text(run):
    with closing(sqlite3.connect(run.folder / "eventcrawl.db")) as connection:
        return "".join(
            repr(connection.execute(f'SELECT * FROM "{table}"').fetchall())
            for table in all_tables().tables
        )


def by_name(hit):
    return nominatim(place(name=hit.query["q"].partition(",")[0]))


@pytest.mark.parametrize(
    ("name", "path"),
    [("nominatim", "/search"), ("photon", "/api"), ("google_places", "/v1/places:searchText")],
)
def test_a_venue_is_looked_up_once_for_all_sources(
    tmp_path, database_url, stand_in, site, name, path
):
    run = Commands(tmp_path, database_url)
    run.settings |= stand_in | GOOGLE | {"EVENTCRAWL_GEOCODER": name}
    site[path] = REPLIES[name](place())
    result = run.load([line(), line(source="tickets")])
    assert f"{name}: 2 found, 0 not found, 0 waiting (1 request); data: " in result.stderr
    (event,) = run.events(EVENTCRAWL_REQUIRE_COORDINATES="1")
    venue = event["venue_data"]
    assert (venue["latitude"], venue["longitude"]) == (50.06891, 19.93812)
    assert venue["metadata"]["located_by"] == name
    run.load([line(), line(source="tickets")])
    assert run.events() == [event]
    assert [hit.headers["User-Agent"] for hit in site.hits] == ["eventcrawl/test"]


def test_nothing_is_asked_unless_it_is_turned_on_and_needed(run, site):
    run.load([line()])
    assert "lookups are off" in run("geocode").stderr
    lines = [
        line(venue={"latitude": 50.06891, "longitude": 19.93812}),
        line("2", title="Tajny koncert", venue={"name": "TBA"}),
        line("3", title="Wykład", venue={"name": "Online"}),
    ]
    assert "0 found, 0 not found, 0 waiting" in run.load(lines, **NOMINATIM).stderr
    assert site.hits == []


def test_the_address_is_tried_after_the_name(run, site):
    site["/search"] = lambda hit: [] if "Klub" in hit.query["q"] else nominatim(place(name=""))
    run.load([line(venue={"address": "ul. Długa 12"})], **NOMINATIM)
    assert [hit.query["q"] for hit in site.hits] == ["Klub Pod Lipami, Kraków", "Długa 12, Kraków"]
    assert site.hits[0].query["countrycodes"] == "pl"
    assert latitudes(run) == [50.06891]


def test_no_match_is_remembered_for_two_weeks_or_until_a_retry(run, site):
    site["/search"] = nominatim(place(city="Tarnów"))
    run.load([LATER], **NOMINATIM)
    assert "1 not found, 0 waiting (0 requests)" in run("geocode", **NOMINATIM | on("03-14")).stdout
    assert "(1 request)" in run("geocode", **NOMINATIM | on("03-16")).stdout
    site["/search"] = nominatim(place())
    assert "1 found" in run("geocode", "--retry", **NOMINATIM | on("03-16")).stdout


def cut_short(hit):
    hit.handler.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Length: 900\r\n\r\n[]")


@pytest.mark.parametrize(
    ("reply", "said"),
    [
        (Reply("Bad gateway", 502), "HTTP 502"),
        (Reply("", 302, {"Location": "/elsewhere"}), "HTTP 302"),
        ({"error": "database down"}, "not this service's"),
        (lambda hit: None, "cannot reach"),
        (cut_short, "cut short"),
        (Reply(b"[" + b" " * 2_100_000 + b"]"), "over 2,000,000 bytes"),
    ],
)
def test_an_outage_fails_no_import_and_is_not_a_miss(run, site, reply, said):
    site["/search"] = reply
    result = run.load(MANY, **NOMINATIM)
    assert result.returncode == 0
    assert "4 waiting (1 request)" in result.stderr
    assert said in result.stderr
    assert len(site.hits) == 1
    assert run("geocode", **NOMINATIM).returncode == 1
    site["/search"] = by_name
    assert run("geocode", **NOMINATIM).returncode == 0
    assert latitudes(run) == [50.06891] * 4


@pytest.mark.parametrize(
    ("reply", "until"),
    [
        (Reply("<h1>Access blocked</h1>"), "2027-03-01T10:00:00Z"),
        (Reply("Forbidden", 403), "2027-03-01T10:00:00Z"),
        (Reply("", 429, {"Retry-After": "7200"}), "2027-03-01T11:00:00Z"),
    ],
)
def test_a_block_is_reported_and_waited_out(run, site, reply, until):
    site["/search"] = reply
    run.load([line()], **NOMINATIM)
    site["/search"] = nominatim(place())
    assert f"not asked again before {until}" in run("geocode", "--retry", **NOMINATIM).stderr
    assert len(site.hits) == 1
    assert "1 found" in run("geocode", **NOMINATIM, EVENTCRAWL_NOW=until).stdout


def test_a_question_that_always_fails_holds_up_no_other(run, site):
    site["/search"] = lambda hit: Reply("", 500) if "Alfabet" in hit.query["q"] else by_name(hit)
    run.load(MANY, **NOMINATIM)
    assert "3 found, 0 not found, 1 waiting" in run("geocode", **NOMINATIM).stdout


def test_a_reply_that_trickles_in_is_given_up_at_the_time_limit(run, site):
    def trickle(hit):
        hit.handler.wfile.write(b"HTTP/1.1 200 OK\r\n\r\n")
        for _ in range(100):
            hit.handler.wfile.write(b" ")
            time.sleep(0.2)

    site["/search"] = trickle
    assert "no reply within" in run.load([line()], **NOMINATIM, EVENTCRAWL_LOOKUP_TIME="5s").stderr


def test_a_pass_stops_at_its_time_limit_and_the_pace_holds_across_passes(run, site):
    site["/search"] = by_name
    slow = NOMINATIM | {"EVENTCRAWL_GEOCODER_RATE_LIMIT": "1h"}
    assert "1 found, 0 not found, 3 waiting" in run.load(MANY, **slow).stderr
    assert "3 waiting (0 requests)" in run.load(MANY, **slow).stderr


def test_requests_keep_their_distance(run, site):
    site["/search"] = by_name
    began = time.monotonic()
    run.load(MANY, **NOMINATIM, EVENTCRAWL_GEOCODER_RATE_LIMIT="300ms")
    assert [hit.at - began >= 0.3 * number for number, hit in enumerate(site.hits)] == [True] * 4


def test_one_process_at_a_time_asks_a_service(run, site):
    site["/search"] = by_name
    with Store.open(run.settings["EVENTCRAWL_DATABASE_URL"]) as store:
        assert take_turn(store, "nominatim", "other", 600)
        assert "another process" in run.load(MANY, **NOMINATIM).stderr
        assert site.hits == []
        take_turn(store, "nominatim", "other", 0)
        assert "4 found" in run("geocode", **NOMINATIM).stdout
        assert take_turn(store, "nominatim", "other", 600)


def test_the_public_servers_pace_cannot_be_raised():
    hasty = NOMINATIM | {"EVENTCRAWL_GEOCODER_RATE_LIMIT": "0s"}
    own = hasty | {"EVENTCRAWL_GEOCODER_URL": "http://127.0.0.1:1/nominatim/"}
    assert [choose_geocoder(Settings(each))[1].pause for each in (hasty, own)] == [15, 0]


def test_googles_coordinates_are_renewed_in_time_or_erased(run, site):
    site["*"] = google_places(place(name="Pod Lipami Klub", street="Googlowa"))
    run.load([LATER], **GOOGLE)
    assert site.hits[0].headers["X-Goog-Api-Key"] == KEY
    assert "places.location" in site.hits[0].headers["X-Goog-FieldMask"]
    before = run.events()
    assert "(0 requests)" in run("geocode", **GOOGLE | on("03-20")).stdout
    assert "(1 request)" in run("geocode", **GOOGLE | on("03-25")).stdout
    run.load([LATER], **on("04-15"))
    assert run.events() == before
    assert "50.06891" in stored_text(run)
    run.load([LATER], **on("04-23"))  # with the geocoder turned off
    assert run.events()[0]["venue_data"]["place_id"] == "ChIJsynthetic"
    assert not any(text in stored_text(run) for text in ("50.06891", "Googlowa", KEY))


def test_a_key_that_the_service_echoes_reaches_no_output_or_table(run, site):
    site["*"] = Reply({"error": {"message": f"Quota of {KEY} is used up"}}, 429)
    result = run.load([line()], **GOOGLE)
    assert "Quota of *** is used up" in result.stderr
    assert KEY not in result.stderr + stored_text(run)


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        ({"EVENTCRAWL_GEOCODER": "bing"}, "give one of google_places, nominatim, photon"),
        ({"EVENTCRAWL_GEOCODER": "Google Places"}, "set GOOGLE_PLACES_KEY"),
        (GOOGLE | {"GOOGLE_PLACES_KEY": '"quoted"'}, "GOOGLE_PLACES_KEY holds"),
        (NOMINATIM | {"EVENTCRAWL_GEOCODER_URL": "127.0.0.1:1"}, "EVENTCRAWL_GEOCODER_URL must"),
        (NOMINATIM | {"EVENTCRAWL_GEOCODER_URL": "http://127.0.0.1:99999"}, "_URL must"),
        (NOMINATIM | {"EVENTCRAWL_LOOKUP_TIME": "30"}, "give a unit"),
    ],
)
def test_a_wrong_setting_is_named_and_loses_no_listing(run, settings, said):
    imported, looked_up = run.load([line()], **settings), run("geocode", **settings)
    assert (imported.returncode, looked_up.returncode) == (0, 1)
    assert said in imported.stderr
    assert said in looked_up.stderr
    assert latitudes(run) == [None]


@pytest.mark.parametrize(
    ("case", "latitude"),
    [
        ("nominatim/venue_hamburg", 53.54129),
        ("nominatim/address_warsaw", 52.18872),
        ("photon/venue_london", 51.52376),
        ("nominatim/empty", None),
        ("photon/empty", None),
        ("nominatim/blocked_page", None),
    ],
)
def test_recorded_replies(run, site, corpus, case, latitude):
    folder = corpus / "sources" / case
    site["*"] = next(folder.glob("input.*")).read_bytes()
    asked = parse_qs(urlsplit(json.loads((folder / "case.json").read_bytes())["url"]).query)["q"][0]
    parts = asked.split(", ")
    venue = {}
    if latitude:
        parts = ["Unnamed Hall", *parts] if "address" in case else parts
        venue = dict(zip(("name", "address", "city"), parts, strict=False)) | {"country": None}
    result = run.load([line(venue=venue)], EVENTCRAWL_GEOCODER=case.partition("/")[0])
    assert latitudes(run) == [latitude and pytest.approx(latitude, abs=1e-5)]
    assert ("1 waiting" in result.stderr) == ("blocked" in case)
