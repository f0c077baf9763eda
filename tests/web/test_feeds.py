"""When a feed is built again, and how many are kept."""

import asyncio
import logging
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest

from eventcrawl.storage.events.calendar import EVERYTHING, EventFilter
from eventcrawl.storage.store import Store
from eventcrawl.web import feeds as module
from eventcrawl.web.feeds import Feeds
from tests.support.listings import DAY, FRIDAY, listing, put

HOUR = timedelta(hours=1)


@pytest.fixture
def store(database_url):
    with Store.open(database_url) as store:
        yield store


@pytest.fixture
def builds(caplog):
    caplog.set_level(logging.INFO, module.__name__)
    return lambda: sum(message.startswith("Built a feed") for message in caplog.messages)


def ask(feeds, *filters):
    async def together():
        return await asyncio.gather(*map(feeds.current, filters))

    with ThreadPoolExecutor(1) as thread:  # this one runs the tests' reactor
        return thread.submit(asyncio.run, together()).result()


def events_in(feed):
    return b"".join(feed.chunks(gzipped=False)).count(b"BEGIN:VEVENT")


def test_a_thousand_subscribers_share_one_build_of_each_filter(store, builds):
    put(store, listing("hall", "1", "Jazz"), listing("hall", "2", "Chess", starts_at=FRIDAY + DAY))
    feeds = Feeds(store, lambda: FRIDAY - DAY)
    answers = ask(feeds, *[EVERYTHING, EventFilter(text="jazz")] * 500)
    assert (builds(), [events_in(feed) for feed in answers]) == (2, [2, 1] * 500)
    put(store, listing("hall", "3", "Poetry", starts_at=FRIDAY + 2 * DAY))
    everything, jazz = ask(feeds, EVERYTHING, EventFilter(text="jazz"))
    assert (builds(), events_in(everything)) == (4, 3)
    assert everything.etag != answers[0].etag and jazz.etag == answers[1].etag


def test_a_feed_lasts_until_an_event_ends(store, builds):
    put(store, listing("hall", "1", "Jazz", starts_at=FRIDAY, ends_at=FRIDAY + HOUR))
    now, seen = FRIDAY - DAY, []
    feeds = Feeds(store, lambda: now)
    for now in (FRIDAY - DAY, FRIDAY + HOUR / 2, FRIDAY + HOUR, FRIDAY + DAY):  # noqa: B007
        seen.append((events_in(*ask(feeds, EVERYTHING)), builds()))
    assert seen == [(1, 1), (1, 1), (0, 2), (0, 2)]


@pytest.mark.parametrize("limit", ["MAX_FEEDS", "MAX_KEPT_BYTES"])
def test_past_a_limit_the_feed_asked_for_longest_ago_goes(store, builds, monkeypatch, limit):
    feeds = Feeds(store, lambda: FRIDAY)
    (first,) = ask(feeds, EventFilter(city="a"))
    monkeypatch.setattr(module, limit, 2 if limit == "MAX_FEEDS" else 2.5 * len(first.gzipped))
    counts = [ask(feeds, EventFilter(city=city)) and builds() for city in "bacab"]
    assert counts == [2, 2, 3, 3, 4]
