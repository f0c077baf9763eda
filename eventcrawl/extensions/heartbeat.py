"""A stored run's sign of life, by which others tell it from a run whose process died."""

from __future__ import annotations

import asyncio
import threading
from contextlib import suppress
from typing import TYPE_CHECKING, Self

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.settings import BaseSettings

from eventcrawl.model.failures import Cause, CrawlError
from eventcrawl.parsing.durations import duration_setting
from eventcrawl.spiders.run import Run, run_of

if TYPE_CHECKING:
    from eventcrawl.storage.store import Store

DUE_JOB, ASKED_JOB = LEASED_JOBS = ("schedule-", "now-")
"""How the ids of the schedule's jobs begin."""

BEATS_PER_LEASE = 6


def lease_seconds(settings: BaseSettings) -> float:
    """How long a silent run or scheduler is waited for."""
    name = "EVENTCRAWL_LEASE"
    seconds = duration_setting(name, settings.get(name, "60s")).total_seconds()
    if seconds < 1:
        raise CrawlError(Cause.BAD_INPUT, f"{name} must be at least 1s")
    return seconds


class HeartbeatExtension:
    """Also ends a run that the schedule has given up, since its source may be running elsewhere."""

    def __init__(self, crawler: Crawler, run: Run, store: Store, run_id: int) -> None:
        from eventcrawl.storage.crawls.liveness import begin_pulse
        from eventcrawl.storage.crawls.processes import own_name

        self._run, self._store, self._id = run, store, run_id
        self._interval = lease_seconds(crawler.settings) / BEATS_PER_LEASE
        self._closed = threading.Event()
        job = run.start.job_id or ""
        if not begin_pulse(store, run_id, own_name(), job if job.startswith(LEASED_JOBS) else None):
            run.id = None
            raise CrawlError(Cause.INTERRUPTED, f"the schedule no longer waits for the job {job}")
        crawler.signals.connect(self._opened, signals.spider_opened)
        crawler.signals.connect(self._stopped, signals.engine_stopped)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        run = run_of(crawler)
        if run.store is None or run.id is None or run.offline:
            raise NotConfigured
        return cls(crawler, run, run.store, run.id)

    def _opened(self) -> None:
        # A thread, so that a page that is slow to read does not look like death.
        threading.Thread(target=self._beat, args=[asyncio.get_running_loop()], daemon=True).start()

    def _stopped(self) -> None:
        self._closed.set()

    def _beat(self, loop: asyncio.AbstractEventLoop) -> None:
        from eventcrawl.storage.crawls.liveness import beat

        while not self._closed.wait(self._interval):
            with suppress(CrawlError):  # the run's own writes report a database that is down
                if not beat(self._store, self._id):
                    loop.call_soon_threadsafe(self._give_up)
                    return

    def _give_up(self) -> None:
        if not self._run.finished:
            self._run.stop(CrawlError(Cause.LOST, "the run was silent for too long, so it ended"))
