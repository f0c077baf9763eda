"""A pass over everything that waits for a lookup, outside any transaction."""

from __future__ import annotations

import math
import os
import time
from collections.abc import Callable, Iterator
from datetime import datetime
from typing import TYPE_CHECKING

from scrapy.settings import BaseSettings

from eventcrawl.model.instants import current_time
from eventcrawl.storage.lookups import cache, locations
from eventcrawl.storage.store import Store

if TYPE_CHECKING:
    from eventcrawl.lookups.questions import LookupTotals

AFTER_A_RUN = 30.0  # seconds


def is_on(settings: BaseSettings) -> bool:
    """Whether a geocoder or a TMDB key is set. The values are not checked."""
    return any(
        (settings.get("EVENTCRAWL_GEOCODER"), settings.get("TMDB_KEY"), os.getenv("TMDB_KEY"))
    )


def run_pass(
    store: Store,
    settings: BaseSettings,
    *,
    time_left: Callable[[], float] = lambda: math.inf,
    default_time: float = AFTER_A_RUN,
) -> Iterator[LookupTotals]:
    """Erase what has expired, then ask each service that is turned on, and yield what it did.

    The pass lasts EVENTCRAWL_LOOKUP_TIME, else `default_time`, and ends when `time_left` is 0.
    A service's failure is told in its totals. CrawlError means bad settings or database trouble.
    """

    def clock() -> datetime:
        return current_time(settings.get("EVENTCRAWL_NOW"))

    # The terms of use outlast the settings, so this is done even when lookups are off.
    locations.expire(store, now=clock())
    cache.erase_expired(store, clock())
    if not is_on(settings):
        return
    # Imported late: most runs have lookups off, and need not load httpx.
    from eventcrawl.lookups.config import choose_geocoder, seconds, tmdb_config
    from eventcrawl.lookups.films import match_films
    from eventcrawl.lookups.questions import LookupClient
    from eventcrawl.lookups.venues import locate_venues

    geocoding, tmdb = choose_geocoder(settings), tmdb_config(settings)
    allowed = min(time_left(), seconds(settings, "EVENTCRAWL_LOOKUP_TIME", default_time))
    began = time.monotonic()

    def within(share: float) -> Callable[[], float]:
        return lambda: min(time_left(), began + share * allowed - time.monotonic())

    if tmdb:
        client = LookupClient(store, tmdb, clock, within(0.5 if geocoding else 1))
        match_films(client)
        yield client.totals
    if geocoding:
        geocoder, config = geocoding
        client = LookupClient(store, config, clock, within(1))
        locate_venues(client, geocoder)
        yield client.totals
