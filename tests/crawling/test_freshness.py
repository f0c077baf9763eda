import pytest

from eventcrawl.storage.store import Store
from tests.support.listings import events
from tests.support.pages import BANDS, list_recipe, show, shows
from tests.support.site import Reply

pytestmark = pytest.mark.slow

RECIPE = """
endpoints:
  index:
    render: false
    items:
      container: .show
      fields: {id: {attribute: data-id}, title: h2}
  detail:
    for_each: {card: index}
    url: /show/{card.id}
    items:
      fields: {when: time}
    event: {external_id: "{card.id}", title: "{card.title}", when: "{item.when}", venue_data: Hall}
"""
NEXT_DAY = "2027-03-02T09:00:00Z"


@pytest.fixture
def guide(site):
    site["/"] = shows(range(10))
    site["*"] = lambda hit: show(int(hit.path[6:]))
    return site


def details(site):
    paths = sorted(hit.path for hit in site.pages if hit.path != "/")
    site.hits.clear()
    return paths


def statuses(crawls):
    return {event["title"]: event["status"] for event in crawls.changes()}


async def test_an_unchanged_second_crawl_asks_only_for_the_index(crawls, guide, database_url):
    crawls.settings["EVENTCRAWL_DATABASE_URL"] = database_url
    first = await crawls(RECIPE)
    stored = crawls.changes()
    assert len(details(guide)) == first.report.counts["created"] == 10
    crawls.settings["EVENTCRAWL_NOW"] = NEXT_DAY
    second = await crawls(RECIPE)
    assert (details(guide), second.report.counts["skipped_fresh"]) == ([], 10)
    assert sorted(map(repr, second.lines)) == sorted(map(repr, first.lines))
    assert (second.report.counts["unchanged"], crawls.changes()) == (10, stored)


async def test_a_changed_row_or_a_near_event_is_read_again(crawls, guide):
    guide["/show/9"] = show(9, "2027-03-04 20:00")
    await crawls(RECIPE)
    details(guide)
    crawls.settings["EVENTCRAWL_NOW"] = NEXT_DAY
    guide["/"] = shows(range(1, 10), show(0, title=f"CANCELLED: {BANDS[0]}"))
    await crawls(RECIPE)
    assert details(guide) == ["/show/0", "/show/9"]
    assert statuses(crawls)[BANDS[0]] == "cancelled"


@pytest.mark.parametrize(
    ("settings", "top", "arguments"),
    [
        ({"EVENTCRAWL_NOW": "2027-03-08T10:00:00Z"}, "", {}),
        ({"EVENTCRAWL_FRESHNESS_EXAMPLE": "12h"}, "", {}),
        ({}, "", {"freshness": "0s"}),
        ({}, "language: en", {}),
    ],
)
async def test_what_makes_a_page_stale(crawls, guide, settings, top, arguments):
    await crawls(RECIPE)
    details(guide)
    crawls.settings |= {"EVENTCRAWL_NOW": NEXT_DAY} | settings
    await crawls(top + RECIPE, **arguments)
    assert len(details(guide)) == 10


async def test_skipping_does_not_keep_a_page_fresh_for_ever(crawls, guide):
    for day in (1, 5, 9):
        guide.hits.clear()
        crawls.settings["EVENTCRAWL_NOW"] = f"2027-03-0{day}T09:00:00Z"
        await crawls(RECIPE)
    assert len(details(guide)) == 10


async def test_an_unchanged_feed_costs_a_conditional_request(crawls, site):
    site["/"] = lambda hit: (
        Reply("", 304)
        if hit.headers["If-None-Match"] == '"v1"'
        else Reply(shows([1, 2]), headers={"ETag": '"v1"'})
    )
    first, second = await crawls(list_recipe()), await crawls(list_recipe())
    assert (second.report.counts["not_modified"], second.lines, second.cause) == (
        1,
        first.lines,
        None,
    )


async def test_a_calendar_that_differs_only_in_its_stamps_is_not_read_again(crawls, site):
    async def crawl(stamp, title):
        entry = f"UID:1\r\nDTSTAMP:{stamp}\r\nSUMMARY:{title}\r\nDTSTART:20270305T190000Z"
        site["/a.ics"] = (
            f"BEGIN:VCALENDAR\r\nBEGIN:VEVENT\r\n{entry}\r\nEND:VEVENT\r\nEND:VCALENDAR"
        )
        result = await crawls("extends: icalendar\nvenue: Hall\nparams: {path: /a.ics}")
        return result.titles, result.report.counts["not_modified"]

    assert await crawl("20270301T080000Z", "Chess") == (["Chess"], 0)
    assert await crawl("20270301T090000Z", "Chess") == (["Chess"], 1)
    assert await crawl("20270301T090000Z", "Draughts") == (["Draughts"], 0)


def feed(*entries):
    events = (f"BEGIN:VEVENT\nUID:{n}\n{x}\nEND:VEVENT\n" for n, x in enumerate(entries))
    return f"BEGIN:VCALENDAR\n{''.join(events)}END:VCALENDAR"


GIG, QUIZ = "SUMMARY:Gig\nDTSTART:20270305T190000Z", "SUMMARY:Quiz\nDTSTART:20270306T190000Z"


@pytest.mark.parametrize(
    ("feeds", "status"),
    [
        ([feed(f"{GIG}\nSTATUS:CANCELLED", QUIZ, "SUMMARY:No date"), feed(GIG, QUIZ)], "scheduled"),
        ([feed("SUMMARY:Postponed: Gig\nDTSTART:19700101T000000Z", QUIZ)] * 3, "postponed"),
        ([feed("SUMMARY:Postponed: Gig\nDTSTART:20000101T000000Z", QUIZ)] * 3, "postponed"),
    ],
    ids=["put back", "1970", "2000"],
)
async def test_a_calendar_that_comes_again_means_what_it_would_if_read(crawls, site, feeds, status):
    for site["/a.ics"] in (feed(GIG, QUIZ), *feeds):
        await crawls("extends: icalendar\nvenue: Hall\nparams: {path: /a.ics}")
    with Store.open(crawls.settings["EVENTCRAWL_DATABASE_URL"]) as store:
        assert {x["title"]: x["status"] for x in events(store)} == {
            "Gig": status,
            "Quiz": "scheduled",
        }


async def test_missing_from_two_healthy_runs_is_withdrawn_and_can_return(crawls, site):
    site["/"] = shows(range(10))
    first = await crawls(list_recipe())
    seen = []
    for page in (
        shows(range(9)),
        Reply("", 403),
        "<p>Redesigned</p>",
        shows(range(9)),
        shows(range(10)),
    ):
        site["/"] = page
        last = await crawls(list_recipe())
        seen.append(statuses(crawls)[BANDS[9]])
    assert seen == ["scheduled", "scheduled", "scheduled", "withdrawn", "scheduled"]
    assert last.lines == first.lines


async def test_a_row_that_became_unreadable_is_not_missing(crawls, site):
    site["/"] = shows(range(10))
    await crawls(list_recipe())
    site["/"] = shows(range(9), show(9, "ask at the bar"))
    await crawls(list_recipe())
    await crawls(list_recipe())
    assert statuses(crawls)[BANDS[9]] == "scheduled"


async def test_a_cancellation_in_place_of_the_date(crawls, site):
    site["/"] = shows([1, 2])
    await crawls(list_recipe())
    site["/"] = shows([1], show(2, "Cancelled"))
    await crawls(list_recipe())
    assert statuses(crawls) == {BANDS[1]: "scheduled", BANDS[2]: "cancelled"}


async def test_a_moved_show_keeps_its_event(crawls, site):
    site["/"] = show(1, "2027-04-02 20:00")
    [before] = (await crawls(list_recipe())).lines
    site["/"] = show(1, "2027-04-09 21:00")
    assert (await crawls(list_recipe())).report.counts["updated"] == 1
    [event] = crawls.changes()
    assert (event["id"], event["previous_starts_at"]) == (before["event_id"], before["starts_at"])
    assert event["starts_at"] == "2027-04-09T19:00:00Z"
