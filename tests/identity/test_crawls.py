"""Which listing a row is, and when a listing ends, in real crawls of synthetic sites."""

import json
import time

import pytest

from tests.support.site import Reply

ONE_PAGE = "endpoints: {events: {url: /events}}"
TWO_PAGES = "endpoints: {events: {for_each: {part: [a, b]}, url: '/{part}'}}"


def show(title, start, place="Lantern Hall", url=None, status=None, **more):
    location = place if isinstance(place, dict) else {"@type": "Place", "name": place}
    node = {"@type": "Event", "name": title, "startDate": f"2027-{start}", "location": location}
    return node | {"url": url, "eventStatus": status and f"Event{status}"} | more


def page(*shows):
    return f'<html><script type="application/ld+json">{json.dumps(shows)}</script></html>'


def feed(*events):
    text = "".join(f"BEGIN:VEVENT\nLOCATION:Lantern Hall\n{x}\nEND:VEVENT\n" for x in events)
    return Reply(
        f"BEGIN:VCALENDAR\n{text}END:VCALENDAR\n", headers={"Content-Type": "text/calendar"}
    )


def late(body):
    return lambda _: time.sleep(0.15) or body


OTHERS = [show("Paper Otters", "06-20T20:00"), show("Neon Kites", "06-21T20:00")]


@pytest.fixture
def day(crawls, site):
    """Crawl on a day of 2027, and return the events that stand, in the order of their starts."""

    async def crawl(date, body=None, recipe=ONE_PAGE, **arguments):
        site["/events"] = body
        crawls.settings["EVENTCRAWL_NOW"] = f"2027-{date}T07:00:00Z"
        crawl.last = await crawls(recipe, **arguments)
        events = [x for x in crawls.changes() if x["status"] not in ("withdrawn", "merged")]
        events = [x for x in events if x["title"] not in ("Paper Otters", "Neon Kites")]
        return sorted(events, key=lambda x: (x["starts_at"], x["venue_data"]["name"]))

    return crawl


def ids(events):
    return [event["id"] for event in events]


def dates(events):
    return [(event["starts_at"][5:10], event["status"]) for event in events]


@pytest.mark.parametrize(
    "other",
    [
        {"title": "Story Hour"},
        {"place": "Otley Library"},
        {"place": {"name": "Library", "address": {"streetAddress": "9 Mill Lane"}}},
        {"place": {"name": "Library", "address": {"streetAddress": "1 Mill Lane", "addressLocality": "Tarnów"}}},
    ],
)  # fmt: skip
@pytest.mark.parametrize("together", [True, False])
async def test_rows_that_differ_are_never_folded(day, site, other, together):
    address = {"streetAddress": "1 Mill Lane", "addressLocality": "Kraków"}
    place = {"name": "Library", "address": address}
    same = {"title": "Story Time", "start": "03-08T10:30", "place": place, "url": "/story"}
    rows = [show(**same), show(**same | other)]
    site["/a"], site["/b"] = (page(*rows), page(*OTHERS)) if together else map(page, rows)
    await day("03-01", recipe=TWO_PAGES)
    assert len({x["external_id"] for x in day.last.lines if "Story" in x["title"]}) == 2
    assert not day.last.report.folded


async def test_each_fold_is_counted_with_its_reason(day, site):
    moved = show("Owl Trio", "04-02T20:00", previousStartDate="2027-03-12T20:00")
    site["/a"] = page(*OTHERS, *OTHERS[:1], show("Owl Trio", "03-12T20:00"), moved)
    site["/b"] = late(page(OTHERS[1], show("Paper Otters", "06-20")))
    assert dates(await day("03-01", recipe=TWO_PAGES)) == [("04-02", "rescheduled")]
    assert day.last.report.folded == {"repeated": 2, "day_only": 1, "moved": 1}
    assert (day.last.report.counts["repeated"], len(day.last.lines)) == (4, 3)


async def test_a_moved_show_that_is_then_cancelled_does_not_return_to_its_old_date(day, site):
    moved = show(
        "Owl Trio", "04-02T20:00", previousStartDate="2027-03-12T20:00", status="Cancelled"
    )
    site["/a"], site["/b"] = page(show("Owl Trio", "03-12T20:00"), moved), page(*OTHERS)
    assert dates(await day("03-01", recipe=TWO_PAGES)) == [("04-02", "cancelled")]


async def test_two_accounts_of_a_show_give_one_result_in_any_order(day, site):
    brief = page(show("Owl Trio", "03-12T20:00", url="/owl", status="Cancelled"), *OTHERS)
    full = page(show("Owl Trio", "03-12T20:00", url="/owl", description="Three owls. " * 9))
    seen = []
    for number, (a, b) in enumerate([(brief, late(full)), (late(brief), full)] * 2, 1):
        site["/a"], site["/b"] = a, b
        seen.append(await day(f"03-0{number}", recipe=TWO_PAGES))
    assert seen == [seen[0]] * 4
    assert [(x["status"], x["description"][:10]) for x in seen[0]] == [("cancelled", "Three owls")]


async def test_dates_that_share_a_link_keep_their_ids_in_any_order(day, site):
    a, b = (page(show("Hamlet", f"03-0{n}T19:30", url="/hamlet"), OTHERS[n - 5]) for n in (5, 6))
    site["/a"], site["/b"] = a, late(b)
    first = await day("03-01", recipe=TWO_PAGES)
    site["/a"], site["/b"] = late(a), b
    assert await day("03-02", recipe=TWO_PAGES) == first
    assert len(first) == 2


@pytest.mark.parametrize("marks", [{"url": "/quiz"}, {"@id": "quiz", "identifier": "quiz"}, {}])
async def test_a_page_that_rolls_on_to_its_next_date_moves_nothing(day, marks):
    for date, start in (("03-01", "03-09"), ("03-10", "03-16"), ("03-17", "03-23")):
        events = await day(date, page(show("Quiz", f"{start}T20:00", **marks), *OTHERS))
    assert dates(events) == [(start, "scheduled") for start in ("03-09", "03-16", "03-23")]
    assert [event["previous_starts_at"] for event in events] == [None] * 3


async def test_a_series_that_moves_by_half_an_hour_keeps_its_ids(day):
    series = "UID:q\nSUMMARY:Quiz\nDTSTART:20270105T{}00\nRRULE:FREQ=WEEKLY;UNTIL=20270401"
    before = await day("03-03", feed(series.format(1900)))
    after = await day("03-04", feed(series.format(1930)))
    assert (ids(after), len(after)) == (ids(before), 4)
    assert after[0]["starts_at"] == "2027-03-09T18:30:00Z"


async def test_a_former_date_says_which_date_of_a_series_has_moved(day):
    nights = [show("Hamlet", f"03-{n}T19:30") for n in (11, 12, 13)]
    before = await day("03-01", page(*nights))
    moved = show("Hamlet", "05-01T19:30", previousStartDate="2027-03-12")
    after = await day("03-02", page(nights[0], nights[2], moved))
    assert ids(after) == [before[n]["id"] for n in (0, 2, 1)]


async def test_a_run_of_dates_that_is_rescheduled_keeps_its_ids_in_order(day):
    before = await day("03-01", page(*(show("Hamlet", f"03-{n}T19:30") for n in (11, 12))))
    moved = [show("Hamlet", f"06-{n}T19:30", status="Rescheduled") for n in (18, 19)]
    assert ids(await day("03-02", page(*moved))) == ids(before)


async def test_another_show_in_the_same_slot_is_another_event(day):
    before = await day("03-01", page(show("Owl Trio", "03-12T20:00"), *OTHERS))
    for date in ("03-02", "03-03"):
        after = await day(date, page(show("Brass Walnuts", "03-12T20:00"), *OTHERS))
    assert [x["title"] for x in after] == ["Brass Walnuts"]
    assert ids(after) != ids(before)


async def test_a_date_on_a_page_that_failed_is_not_taken_for_moved(day, site):
    site["/a"], site["/b"] = page(show("Hamlet", "03-11T19:30")), page(*OTHERS)
    await day("03-01", recipe=TWO_PAGES)
    site["/a"], site["/b"] = Reply("", 500), page(show("Hamlet", "03-12T19:30"), *OTHERS)
    assert dates(await day("03-02", recipe=TWO_PAGES)) == [("03-11", "scheduled"), ("03-12", "scheduled")]  # fmt: skip


async def test_a_show_that_other_params_list_is_not_taken_for_moved(day, site):
    recipe = "params: {part: a}\nendpoints: {events: {url: '/{part}'}}"
    for part, start in (("a", "03-11T19:30"), ("b", "03-12T19:30")):
        site[f"/{part}"] = page(show("Hamlet", start, url="/hamlet"), *OTHERS)
        events = await day("03-01", recipe=recipe, part=part)
    assert dates(events) == [("03-11", "scheduled"), ("03-12", "scheduled")]


async def test_many_new_and_moved_rows_all_reach_the_feed(day):
    old = [show(f"Act {n}", "03-12T20:00", f"Hall {n}", f"/{n}") for n in range(210)]
    before = await day("03-01", page(*old))
    moved = [row | {"startDate": "2027-03-19T20:00"} for row in old]
    new = [show(f"Talk {n}", "04-12T20:00", f"Room {n}", f"/talk/{n}") for n in range(210)]
    after = await day("03-02", page(*moved, *new))
    assert ids(after[:210]) == ids(before)
    assert sorted(line["event_id"] for line in day.last.lines) == sorted(ids(after))


@pytest.mark.parametrize(
    ("start", "status"), [("2099-12-31T20:00", None), ("TBA", "Postponed"), ("", "Postponed")]
)
async def test_a_show_that_loses_its_date_is_postponed_until_it_has_one(day, start, status):
    before = await day("03-01", page(show("Owl Trio", "03-12T20:00"), *OTHERS))
    for date in ("03-02", "03-03", "03-04"):
        row = show("Owl Trio", "", status=status) | {"startDate": start}
        assert dates(await day(date, page(row, *OTHERS))) == [("03-12", "postponed")]
        assert not day.last.report.rejected
    after = await day("03-20", page(show("Owl Trio", "09-01T20:00"), *OTHERS))
    assert (ids(after), dates(after)) == (ids(before), [("09-01", "scheduled")])


async def test_a_row_that_cannot_be_read_keeps_its_listing(day):
    await day("03-01", page(show("Owl Trio", "03-12T20:00"), *OTHERS))
    for date in ("03-02", "03-03", "03-04"):
        events = await day(date, page(show("Owl Trio", "") | {"startDate": "soon"}, *OTHERS))
    assert dates(events) == [("03-12", "scheduled")]


async def test_a_cancelled_show_stays_when_it_is_taken_down(day):
    await day("03-01", page(show("Quiz", "03-09T20:00", url="/q", status="Cancelled"), *OTHERS))
    for date in ("03-02", "03-03", "03-04"):
        events = await day(date, page(show("Quiz", "03-16T20:00", url="/q"), *OTHERS))
    assert dates(events) == [("03-09", "cancelled"), ("03-16", "scheduled")]


async def test_the_last_coming_event_can_be_withdrawn(day):
    past, coming = "UID:1\nSUMMARY:Fair\nDTSTART:20270201T2000", "UID:2\nSUMMARY:Ball\nDTSTART:20270520T2000"  # fmt: skip
    assert len(await day("03-01", feed(past, coming))) == 1
    assert len(await day("03-02", feed(past))) == 1
    assert await day("03-03", feed(past)) == []
    assert day.last.cause == "all_past"


@pytest.mark.parametrize(("until", "left"), [("20270318", 2), ("20270201", 0)])
async def test_a_series_that_gains_an_end_ends_at_once(day, until, left):
    series = "UID:s\nSUMMARY:Choir\nDTSTART:20270106T190000\nRRULE:FREQ=WEEKLY"
    assert len(await day("03-05", feed(series))) > 20
    assert len(await day("03-06", feed(f"{series};UNTIL={until}"))) == left
    assert day.last.spider.run.settlement.held == 0


async def test_listings_that_are_all_replaced_are_held_for_a_week(day):
    own = [show(f"Show {x}", f"04-1{n}T20:00") for n, x in enumerate("ABCDEF")]
    others = [show(f"Talk {x}", f"05-1{n}T20:00", "Far Barn") for n, x in enumerate("ABCDEF")]
    await day("03-01", page(*own))
    for date in ("03-02", "03-03", "03-04"):
        assert len(await day(date, page(*others))) == 12
        assert day.last.spider.run.settlement.held == 6
    assert len(await day("03-10", page(*others))) == 6


async def test_an_exhibition_stays_when_its_source_lists_only_what_has_not_begun(day):
    await day("03-01", page(show("Glass", "03-02", endDate="2027-05-30"), *OTHERS))
    for date in ("03-05", "03-06", "03-07"):
        events = await day(date, page(*OTHERS))
    assert dates(events) == [("03-01", "scheduled")]
