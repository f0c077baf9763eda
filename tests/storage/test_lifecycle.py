from dataclasses import replace
from datetime import timedelta

import pytest

from eventcrawl.model.failures import Cause, CrawlError
from eventcrawl.model.run import RunReport, Settlement
from eventcrawl.storage.decisions import review
from eventcrawl.storage.events import calendar
from tests.support.listings import (
    DAY,
    FRIDAY,
    NOW,
    begin,
    crawl,
    events,
    groups,
    listing,
    programme,
    put,
)


def titles(store):
    return [line["title"] for line in events(store)]


def twice(store, listings, source="hall", **options):
    return [crawl(store, listings, source, **options) for _ in range(2)]


def test_what_two_runs_miss_is_withdrawn_and_returns_under_its_id(store):
    shows = programme(3)
    crawl(store, shows)
    last = events(store)[2]["id"]
    assert crawl(store, shows[:2]) == Settlement(missing=1)
    assert len(events(store)) == 3
    assert crawl(store, shows[:2]) == Settlement(withdrawn=1)
    assert titles(store) == ["Show 0", "Show 1"]
    gone = calendar.event(store, last)
    assert (gone["status"], gone["withdrawn_because"]) == ("withdrawn", "missing")
    assert crawl(store, shows[:2]) == Settlement()
    crawl(store, shows)
    assert (events(store)[2]["id"], events(store)[2]["status"]) == (last, "scheduled")


def test_only_misses_in_a_row_count(store):
    shows = programme(3)
    for listed in (shows, shows[:2], shows, shows[:2]):
        crawl(store, listed)
    assert len(events(store)) == 3


def test_runs_that_cannot_vouch_for_an_absence_withdraw_nothing(store):
    shows = programme(3)
    crawl(store, shows)
    for options in (
        {"report": RunReport(cause=Cause.BLOCKED)},
        {"report": RunReport(complete=False)},
        {"report": RunReport(unreadable_ids={"2"})},
        {"params": {"city": "berlin"}},
        {"window": (NOW, FRIDAY + 2 * DAY)},
        {"now": FRIDAY + 3 * DAY},  # it ended
        {"now": FRIDAY + 2 * DAY + timedelta(minutes=5)},  # it has begun
    ):
        assert twice(store, shows[:2], **options) == [Settlement()] * 2, options
        crawl(store, shows)
    assert twice(store, [], "guide") == [Settlement()] * 2
    assert len(events(store)) == 3


def test_a_running_exhibition_that_vanishes_is_withdrawn(store):
    crawl(store, [listing(starts_at=NOW - 9 * DAY, ends_at=NOW + 90 * DAY)])
    twice(store, [], report=RunReport(cause=Cause.EMPTY))
    assert events(store) == []


def test_a_listing_that_moved_to_other_params_is_theirs_to_withdraw(store):
    crawl(store, [listing()], params={"area": "north"})
    for _ in range(3):
        crawl(store, [], "hall", params={"area": "north"})
        assert len(events(store)) == 1
        crawl(store, [listing()], params={"area": "south"})
    twice(store, [], params={"area": "south"})
    assert events(store) == []


def test_overlapping_runs_do_not_miss_what_the_later_one_saw(store):
    earlier, later = begin(store), begin(store)
    store.write([listing()], run_id=later, now=NOW)
    store.write([listing()], run_id=earlier, now=NOW)
    assert store.finish_run(later, RunReport(), now=NOW) == Settlement()
    assert store.finish_run(earlier, RunReport(), now=NOW) == Settlement()


def test_finishing_a_run_twice_is_one_miss(store):
    crawl(store, [listing()])
    run_id = begin(store)
    for _ in range(2):
        assert store.finish_run(run_id, RunReport(), now=NOW) == Settlement(missing=1)
    assert len(events(store)) == 1


def test_a_mass_disappearance_is_held_until_a_person_releases_it(store):
    shows = programme(10)
    crawl(store, shows)
    assert twice(store, shows[:2]) == [Settlement(held=8)] * 2
    assert len(events(store)) == 10
    assert review.holds(store, NOW) == [
        review.Hold(source="hall", count=8, since=NOW, until=NOW + 7 * DAY)
    ]
    assert review.release(store, "hall", now=NOW) == 8
    assert titles(store) == ["Show 0", "Show 1"]
    assert (review.holds(store, NOW), crawl(store, shows[:2])) == ([], Settlement())
    with pytest.raises(CrawlError, match="no listings of 'hall' are held"):
        review.release(store, "hall", now=NOW)


def test_a_hold_ends_when_the_listings_return_or_after_a_week(store):
    shows = programme(20)[10:]
    crawl(store, shows)
    crawl(store, shows[:2])
    crawl(store, shows, now=NOW + DAY)
    assert review.holds(store, NOW) == []
    assert crawl(store, shows[:2], now=NOW + 2 * DAY) == Settlement(held=8)
    assert crawl(store, shows[:2], now=NOW + 8 * DAY) == Settlement(held=8)
    assert crawl(store, shows[:2], now=NOW + 9 * DAY) == Settlement(withdrawn=8)


def test_held_listings_that_other_params_list_are_not_withdrawn(store):
    shows = programme(20)[10:]
    crawl(store, shows)
    assert crawl(store, [], "hall") == Settlement(held=10)
    crawl(store, shows, params={"area": "south"}, now=NOW + DAY)
    assert review.holds(store, NOW + DAY) == []
    assert crawl(store, [], "hall", now=NOW + 8 * DAY) == Settlement()


def test_a_source_that_dropped_an_event_stops_supplying_its_fields(store):
    crawl(store, [listing(description="Hall's", ticket_url="https://hall.example/buy")])
    crawl(store, [listing("blog", description="Blog's")])
    (before,) = events(store)
    twice(store, [])
    (after,) = events(store)
    assert (after["id"], after["description"], after["ticket_url"]) == (
        before["id"],
        "Blog's",
        None,
    )
    assert groups(store) == [["blog:1"]]


def test_a_cancellation_outlasts_the_page_that_announced_it(store):
    crawl(store, [listing(status="cancelled")])
    crawl(store, [listing("blog")])
    twice(store, [])
    assert [line["status"] for line in events(store)] == ["cancelled"]
    crawl(store, [listing(external_id="2")])
    assert [line["status"] for line in events(store)] == ["scheduled"]


def test_a_withdrawn_listing_does_not_keep_out_its_replacement(store):
    old = listing()
    crawl(store, [old])
    crawl(store, [listing("blog")])
    (before,) = events(store)
    twice(store, [replace(old, external_id="2", starts_at=FRIDAY + timedelta(minutes=30))])
    assert groups(store) == [["blog:1", "hall:2"]]
    assert events(store)[0]["id"] == before["id"]


def test_a_show_that_one_source_has_moved_stays_one_event(store):
    crawl(store, [listing("blog")])
    crawl(store, [listing()])
    (before,) = events(store)
    crawl(store, [listing(starts_at=FRIDAY + 7 * DAY)])
    (after,) = events(store)
    assert (after["id"], after["starts_at"]) == (before["id"], "2027-03-12T19:00:00Z")
    assert "time" in after["conflicts"]


def test_a_stale_guide_does_not_bring_back_a_show_that_was_moved_twice(store):
    event_id = put(store, listing("guide"), listing())[0]
    for days in (7, 21):
        put(store, listing(starts_at=FRIDAY + days * DAY))
    (line,) = events(store)
    assert (line["id"], line["starts_at"]) == (event_id, "2027-03-26T19:00:00Z")
    assert line["previous_starts_at"] == "2027-03-12T19:00:00Z"
    assert list(line["metadata"]) == ["previous_starts_at"]
