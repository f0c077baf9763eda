from datetime import UTC, date, datetime

import pytest

from eventcrawl.extract.formats.events_calendar import site_of, with_running_events
from tests.sources.events_calendar import API, EventsCalendar
from tests.support.scheduling import later
from tests.support.site import Reply

PLATFORM = "extends: the_events_calendar"
WAYS = {
    "address": lambda crawls: crawls.url("/whats-on/"),
    "platform": lambda crawls: crawls(PLATFORM),
    "proposed": lambda crawls: crawls(f"endpoints:\n  events:\n    url: {API}"),
}


def called_off(result):
    return {x["external_id"]: x["status"] for x in result.lines if x["status"] != "scheduled"}


@pytest.mark.parametrize("way", WAYS)
async def test_running_events_and_statuses_on_any_page(crawls, site, way):
    hall = EventsCalendar(site, 55)
    hall.statuses = {102: "Cancelled", 125: "Postponed", 153: "Cancelled", 130: "Cancelled"}
    hall.hidden = {130}
    result = await WAYS[way](crawls)
    assert (len(result.lines), result.report.complete, result.report.warnings) == (55, True, [])
    assert "Glass Exhibition" in result.titles
    assert called_off(result) == {
        "102": "cancelled",
        "125": "postponed",
        "130": "cancelled",
        "153": "cancelled",
    }
    paths = [hit.path for hit in site.pages]
    assert (paths.count(API), paths.count("/whats-on/")) == (2, 6)
    assert [path for path in paths if path.startswith("/event/")] == ["/event/130/"]


async def test_an_event_that_has_begun_stays_and_an_unchanged_reply_hides_no_news(crawls, site):
    hall = EventsCalendar(site, 3)
    hall.events[1]["end_date"] = "2027-05-01 18:00:00"
    api = site.routes[API]
    site[API] = lambda hit: (
        Reply("", 304) if hit.headers["If-None-Match"] else Reply(api(hit), 200, {"ETag": "1"})
    )
    await crawls(PLATFORM)
    hall.statuses[101] = "Cancelled"
    assert called_off(await crawls(PLATFORM)) == {"101": "cancelled"}
    hall.statuses, hall.today = {}, date(2027, 3, 21)
    crawls.settings["EVENTCRAWL_NOW"] = later(days=20)
    result = await crawls(PLATFORM)
    assert (result.titles, called_off(result)) == (["Concert 1", "Glass Exhibition"], {})


async def test_a_site_with_no_list_is_asked_for_each_events_own_page(crawls, site):
    EventsCalendar(site, 3).statuses[102] = "Cancelled"
    site["/"] = "<p>Welcome"
    result = await crawls(PLATFORM)
    assert (len(result.lines), called_off(result)) == (3, {"102": "cancelled"})


@pytest.mark.parametrize(("status", "most_pages"), [(403, 1), (500, 7)])
async def test_pages_that_fail_undo_no_cancellation(crawls, site, status, most_pages):
    EventsCalendar(site, 20).statuses[102] = "Cancelled"
    await crawls(PLATFORM)
    site.routes, site.hits = {API: site.routes[API], "*": Reply("", status)}, []
    crawls.settings["RETRY_TIMES"] = 1
    result = await crawls(PLATFORM)
    assert (len(result.lines), result.cause, called_off(result)) == (20, None, {"102": "cancelled"})
    assert f"HTTP {status}" in result.report.warnings[0]
    assert len(site.pages) - 1 <= most_pages


@pytest.mark.parametrize(
    ("rest", "added"),
    [
        (API, "?per_page=50&ends_after=2027-02-27"),
        (f"{API}/?per_page=5&categories=3", "&ends_after=2027-02-27"),
        ("/index.php?rest_route=/tribe/events/v1/events", "&per_page=50&ends_after=2027-02-27"),
        (f"{API}?page=2&start_date=2027-06-01", ""),
    ],
)
def test_the_apis_addresses(rest, added):
    url, now = f"https://hall.example/blog{rest}", datetime(2027, 3, 1, 1, tzinfo=UTC)
    assert (site_of(url), with_running_events(url, now)) == (
        "https://hall.example/blog",
        url + added,
    )
    assert site_of(f"https://hall.example{API}/25") is None
