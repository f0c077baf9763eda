"""Keeping the website in EVENTCRAWL_PUBLISH up to date while the schedule runs."""

from __future__ import annotations

import logging
from datetime import datetime
from math import inf
from pathlib import Path
from time import monotonic

from eventcrawl.model.failures import CrawlError
from eventcrawl.storage.events.calendar import revision
from eventcrawl.storage.store import Store

logger = logging.getLogger(__name__)

IDLE_SECONDS = 60
"""The least time between publications, when the calendar has changed and nothing is running."""

BUSY_SECONDS = 900
"""How long a change waits for a round of runs to end."""


class Republisher:
    """Publishes when the events or the calendar file change, and hourly, since events end."""

    def __init__(self, store: Store, folder: Path) -> None:
        self._store, self._folder = store, folder
        self._published: tuple[object, ...] | None = None
        self._published_at, self._idle_at = -inf, monotonic()
        self._warned: set[str] = set()

    def publish_in_time(self, now: datetime, *, is_busy: bool) -> None:
        if not is_busy:
            self._idle_at = monotonic()
        elif monotonic() < max(self._idle_at, self._published_at) + BUSY_SECONDS:
            return
        if monotonic() >= self._published_at + IDLE_SECONDS and self._state(now) != self._published:
            self.publish(now)

    def publish(self, now: datetime) -> bool:
        """Return whether it worked. A failure is logged, and tried again like a success."""
        from eventcrawl.operations.publishing import publish  # late: every run is forked from here

        try:
            self._store.curator.keep_up(now)
            self._published = self._state(now)
            done = publish(self._store, self._folder, now)
        except CrawlError as error:
            logger.error("The website was not published: %s", error)
            return False
        finally:
            self._published_at = monotonic()
        for warning in sorted(set(done.warnings) - self._warned):
            logger.warning("%s", warning)
        self._warned = set(done.warnings)
        logger.info("%s", done)
        return True

    def _state(self, now: datetime) -> tuple[object, ...]:
        hour = now.replace(minute=0, second=0, microsecond=0)
        return revision(self._store), self._store.curator.calendar, hour
