"""iCalendar feeds that change between real crawls."""

import logging

from eventcrawl.model.failures import Cause
from tests.support.reading import calendar, vevent
from tests.support.site import Reply

FRIDAY = "DTSTART:20270402T200000"
THRICE = "RRULE:FREQ=WEEKLY;COUNT=3"
OLD = vevent("DTSTART:20260402T200000", uid="old", summary="Last year")


async def crawl(crawls, *entries):
    feed = calendar("X-WR-CALNAME:Old Mill", *entries)
    crawls.site["/all.ics"] = Reply(feed, headers={"Content-Type": "text/calendar"})
    return await crawls.url("/all.ics", freshness="0s")


def standing(crawls):
    events = [event for event in crawls.changes() if event["status"] != "withdrawn"]
    return sorted((event["title"], event["starts_at"][5:10]) for event in events)


async def test_entries_that_turn_private_leave_at_once(crawls, caplog):
    caplog.set_level(logging.DEBUG)
    quiz = vevent(FRIDAY, THRICE, uid="q", summary="Quiz")
    await crawl(crawls, quiz, vevent(FRIDAY, THRICE), vevent(FRIDAY, uid="b", summary="Wren"))
    assert len(standing(crawls)) == 7
    result = await crawl(
        crawls,
        quiz,
        vevent("RECURRENCE-ID:20270409T200000", "CLASS:PRIVATE", uid="q", summary="Salaries"),
        vevent(FRIDAY, THRICE, "CLASS:CONFIDENTIAL", summary="Salaries"),
        vevent(FRIDAY, "DESCRIPTION:Salaries", uid="b", summary="Busy"),
    )
    assert standing(crawls) == [("Quiz", "04-02"), ("Quiz", "04-16")]
    assert (result.cause, result.report.counts["private"], result.report.rejected) == (None, 3, {})
    assert "3 private" in caplog.text
    assert "Salaries" not in f"{result.report} {result.lines} {crawls.changes()} {caplog.text}"


async def test_a_feed_whose_coming_entries_are_all_private_is_empty(crawls):
    await crawl(crawls, OLD, vevent(FRIDAY))
    result = await crawl(crawls, OLD, vevent(FRIDAY, summary="Busy"))
    assert (result.cause, result.report.failed, standing(crawls)) == (Cause.EMPTY, False, [])


async def test_a_failed_runs_evidence_holds_no_text_of_a_calendar(crawls):
    secret = "CLASS:PRIVATE", "DESCRIPTION:About\r\n RRULE:Salaries", "ATTENDEE;CN=Salaries:x"
    result = await crawl(crawls, vevent("DTSTART:20260402T200000", *secret, summary="Salaries"))
    assert result.cause is Cause.ALL_PAST
    assert "DTSTART:20260402T200000" in result.report.evidence.body
    assert "Salaries" not in repr(result.report)


async def test_a_series_that_ends_loses_its_coming_dates_at_once(crawls):
    lines = "DTSTART:20270108T200000", "EXDATE:20270108T200000"
    other = vevent(FRIDAY, uid="b", summary="Wren")
    await crawl(crawls, other, vevent(*lines, "RRULE:FREQ=WEEKLY;UNTIL=20270501"))
    assert len(standing(crawls)) > 5
    await crawl(crawls, other, vevent(*lines, "RRULE:FREQ=WEEKLY;UNTIL=20270201"))
    assert standing(crawls) == [("Wren", "04-02")]
