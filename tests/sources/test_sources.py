import json
from datetime import date, timedelta

import pytest

from eventcrawl.model.failures import Cause
from eventcrawl.spiders.trial import Trial
from tests.sources import standins
from tests.support.site import Reply

pytestmark = pytest.mark.slow

KRAKOW = {"city": "Kraków", "country": "PL", "timezone": "Europe/Warsaw"}


@pytest.fixture(autouse=True)
def key(monkeypatch):
    monkeypatch.setenv("TICKETMASTER_KEY", "synthetic-key")


def starts(result):
    return sorted((line["title"], line["starts_at"]) for line in result.lines)


async def test_ticketmaster(crawls, site):
    standins.ticketmaster(site)
    lines = {line["title"]: line for line in (await crawls.shipped("ticketmaster", **KRAKOW)).lines}
    assert sorted(lines) == ["Copper Choir", "Glass Bison", "Velvet Engine"]
    assert (lines["Velvet Engine"]["min_price"], lines["Velvet Engine"]["max_price"]) == (149, 349)
    assert (lines["Copper Choir"]["all_day"], lines["Copper Choir"]["status"]) == (
        True,
        "scheduled",
    )
    assert lines["Glass Bison"]["status"] == "cancelled"
    assert site.pages[0].query["startDateTime"] == "2027-02-28T23:00:00Z"


async def test_ticketmaster_splits_its_window_to_reach_every_event(crawls, site):
    days = [date(2027, 3, 2) + timedelta(n % 170) for n in range(1100)]
    standins.ticketmaster(
        site, [standins.tm_event(n, f"Show {n}", str(day)) for n, day in enumerate(days)]
    )
    result = await crawls.shipped("ticketmaster", Trial(), **KRAKOW)
    assert (len(result.lines), result.cause, result.report.complete) == (1100, None, True)


@pytest.mark.parametrize(
    ("start", "code", "status"),
    [
        ({"dateTBA": True}, "postponed", "postponed"),
        ({"dateTBD": True}, "postponed", "postponed"),
        ({"dateTBD": True, "localDate": "2027-04-10"}, "offsale", "postponed"),
        ({"dateTBD": True}, "canceled", "cancelled"),
    ],
)
async def test_ticketmaster_show_that_loses_its_date(crawls, site, start, code, status):
    event = standins.tm_event(1, "Velvet Engine", "2027-04-10")
    standins.ticketmaster(site, [event])
    [before] = (await crawls.shipped("ticketmaster", **KRAKOW)).lines
    event["dates"] = {"start": start, "status": {"code": code}}
    [after] = (await crawls.shipped("ticketmaster", **KRAKOW)).lines
    assert (after["status"], after["event_id"]) == (status, before["event_id"])


async def test_ticketmaster_invents_no_hour_and_no_free_entry(crawls, site):
    nothing = [{"currency": "PLN", "min": 0, "max": 0}]
    fair = standins.tm_event(1, "Fair", "2027-04-10", "06:00", priceRanges=nothing)
    fair["dates"]["start"]["noSpecificTime"] = True
    play = standins.tm_event(2, "Play", "2027-04-11", priceRanges=nothing + standins.PRICES)
    play["dates"]["start"] = {"localDate": "2027-04-11", "localTime": "19:30:00"}
    standins.ticketmaster(site, [fair, play])
    lines = (await crawls.shipped("ticketmaster", **KRAKOW)).lines
    assert [(x["starts_at"], x["all_day"], x["is_free"], x["min_price"]) for x in lines] == [
        ("2027-04-09T22:00:00Z", True, False, None),
        ("2027-04-11T17:30:00Z", False, False, 149),
    ]


async def test_cinema_city_prefers_the_booking_routers_link(crawls, site):
    standins.cinema_city(site)
    lines = (await crawls.shipped("cinema_city")).lines
    links = {line["external_id"][-2:]: line["ticket_url"] for line in lines}
    assert links["11"] == standins.BOOKING_LINKS["bookingRouterLaunchLink"]
    assert links["12"] == standins.OLD_BOOKING


async def test_ticketmaster_stops_when_the_quota_is_gone(crawls, site):
    site["*"] = Reply(
        {"fault": {"detail": {"errorcode": "policies.ratelimit.QuotaViolation"}}}, 429
    )
    result = await crawls.run(name="ticketmaster", base_url=site.url, **KRAKOW)  # at its own pace
    assert (result.cause, len(site.pages)) == (Cause.RATE_LIMITED, 1)
    assert "synthetic-key" not in repr(result.report)


async def test_bandsintown_ends_on_a_repeated_page_and_keeps_each_rows_town(crawls, site):
    standins.bandsintown(site)
    result = await crawls.shipped("bandsintown")
    places = [(line["venue_data"]["city"], line["venue_data"]["country"]) for line in result.lines]
    assert sorted(places) == [("Kraków", "PL"), ("Žilina", "SK")]
    assert sum("fetch-next" in hit.path for hit in site.pages) == 3


async def test_bandsintown_takes_a_street_and_its_position_from_the_events_page(crawls, site):
    standins.bandsintown(site)
    venues = [line["venue_data"] for line in (await crawls.shipped("bandsintown")).lines]
    assert {(venue["address"], venue["latitude"]) for venue in venues} == {
        ("Zmyślona 4", 50.0681),
        (None, None),
    }


async def test_ticketmaster_translates_only_when_asked(crawls, site):
    standins.ticketmaster(site, standins.TM_EVENTS[:1])
    site["/discovery/v2/events/E1.json"] = lambda hit: {"name": f"Velvet in {hit.query['locale']}"}
    [line] = (await crawls.shipped("ticketmaster", **KRAKOW)).lines
    assert (line["title_translations"], len(site.pages)) == ({}, 3)
    [line] = (await crawls.shipped("ticketmaster", translate="en", **KRAKOW)).lines
    assert line["title_translations"] == {"en": "Velvet in en"}


async def test_karnet_gives_a_listing_for_each_performance(crawls, site):
    standins.karnet(site)
    result = await crawls.shipped("karnet")
    assert starts(result) == [
        ("Dni Papieru", "2027-03-31T22:00:00Z"),
        ("Smok i parasol", "2027-03-06T10:00:00Z"),
        ("Smok i parasol", "2027-03-06T12:30:00Z"),
    ]
    assert len(site.pages) == 6
    lines = {line["external_id"]: line for line in result.lines}
    show, fair = (
        lines["karnet_event_1/2027-03-06T10:00:00Z"],
        lines["karnet_event_2/2027-03-31T22:00:00Z"],
    )
    assert show["title_translations"] == {
        "pl": "Smok i parasol",
        "en": "The Dragon and the Umbrella",
    }
    assert show["description_translations"] == {"en": "A puppet show."}
    assert fair["title_translations"] == {"pl": "Dni Papieru"}


async def test_kino_krakow_reads_each_films_page_once(crawls, site):
    standins.kino_krakow(site)
    films = [line["movie"] for line in (await crawls.shipped("kino_krakow")).lines]
    facts = [(film["original_title"], film["year"], film["runtime"]) for film in films]
    assert facts == [("The Last Ferry", 2027, 104)] * 4
    assert sum(hit.path.startswith("/film/") for hit in site.pages) == 1


@pytest.mark.parametrize(
    ("name", "endpoint", "rule"),
    [
        ("karnet", "detail", "null"),
        ("pubquiz", "nights", "null"),
        ("kino_krakow", "showtimes", "'kino_krakow {item.cinema_id} {item.date} {item.hour}'"),
    ],
)
async def test_listings_stored_under_other_ids_keep_them(crawls, site, name, endpoint, rule):
    def ids(result):
        return sorted((line["external_id"], line["event_id"]) for line in result.lines)

    getattr(standins, name)(site)
    earlier = crawls.folder.parent / f"{name}.yaml"
    event = f"{{event: {{external_id: {rule}}}}}"
    earlier.write_text(f"extends: {name}\nendpoints: {{{endpoint}: {event}}}")
    before = ids(await crawls.shipped(name))
    earlier.unlink()
    assert before and not any(key.startswith(f"{name}_") for key, _ in before)
    assert ids(await crawls.shipped(name)) == before


async def test_pubquiz_reads_dated_nights_and_no_phone_number(crawls, site):
    standins.pubquiz(site)
    result = await crawls.shipped("pubquiz")
    title = "PubQuiz at Pod Sową"
    assert starts(result) == [(title, "2027-03-03T18:00:00Z"), (title, "2027-03-10T18:00:00Z")]
    assert "600 000" not in json.dumps(result.lines)
    assert (result.report.rejected.total(), result.lines[0]["min_price"]) == (0, 15)


async def test_one_screening_from_both_cinema_sources_is_one_event(crawls, site):
    standins.cinema_city(site)
    standins.kino_krakow(site)
    chain, guide = await crawls.shipped("cinema_city"), await crawls.shipped("kino_krakow")
    assert starts(guide) == [
        ("Ostatni prom at Cinema City Makieta", "2027-03-02T17:30:00Z"),
        ("Ostatni prom at Cinema City Makieta", "2027-03-03T17:30:00Z"),
        ("Ostatni prom at Kino Atrapa", "2027-03-02T08:05:00Z"),
        ("Ostatni prom at Kino Atrapa", "2027-03-03T08:05:00Z"),
    ]
    events = crawls.changes()
    [both] = [event for event in events if len(event["listings"]) == 2]
    assert both["title"] == "Ostatni prom at Cinema City Kraków - Makieta"
    assert (len(chain.lines), len(events)) == (3, 6)
    assert all(event["movie_id"] for event in events)


async def test_a_city_without_a_cinema_is_named(crawls, site):
    standins.cinema_city(site)
    result = await crawls.shipped("cinema_city", city="Atlantis")
    assert result.report.failed
    assert "Atlantis" in result.report.message


def recorded(corpus, crawls, name):
    folder = corpus / "sources" / name
    case = json.loads((folder / "case.json").read_bytes())
    crawls.settings["EVENTCRAWL_NOW"] = case["now"]
    return case, next(folder.glob("input.*")).read_bytes()


def assert_found(case, lines):
    assert len(lines) == case["count"]
    found = {(line["title"], line["starts_at"], line["venue_data"]["name"]) for line in lines}
    assert {(row["title"], row["starts_at"], row["venue"]) for row in case["expected"]} <= found


async def test_recorded_bandsintown_reply(crawls, site, corpus):
    case, site["*"] = recorded(corpus, crawls, "bandsintown/fetch_next_page2")
    assert_found(case, (await crawls.shipped("bandsintown")).lines)


async def test_recorded_karnet_pages(crawls, site, corpus):
    index, site["/wydarzenia"] = recorded(corpus, crawls, "karnet/list_page5_excerpt")
    cards = (await crawls.shipped("karnet", endpoint="index", page=5)).lines
    assert len(cards) == index["count"]
    assert {(row["title"], row["venue"]) for row in index["expected"]} <= {
        (c["title"], c["place"]) for c in cards
    }
    detail, site[cards[0]["url"]] = recorded(corpus, crawls, "karnet/detail_six_dates_excerpt")
    lines = (await crawls.shipped("karnet")).lines
    assert_found(detail, lines)
    assert {(line["min_price"], line["venue_data"]["latitude"]) for line in lines} == {
        (65, 50.0632395)
    }


async def test_recorded_bandsintown_event_page(crawls, site, corpus):
    case, site["/e/101-show"] = recorded(corpus, crawls, "bandsintown/event_page")
    [event] = case["expected"]
    row = {
        "eventUrl": "https://www.bandsintown.com/e/101-show",
        "artistName": "A band",
        "venueName": event["venue"],
        "locationText": "Kraków, Poland",
        "startsAt": event["starts_at"],
        "timezone": "Europe/Warsaw",
    }
    site["/all-dates/fetch-next/upcomingEvents"] = {"events": [row]}
    [line] = (await crawls.shipped("bandsintown")).lines
    assert line["venue_data"]["address"].startswith("Stanisława Lema 7")
    assert line["venue_data"]["latitude"] == event["latitude"]
