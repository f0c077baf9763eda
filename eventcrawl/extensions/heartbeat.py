"""Signs of life, written to the database. runner/liveness.py judges them."""

from __future__ import annotations

import asyncio
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, Self

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.settings import BaseSettings

from eventcrawl.model.failures import Cause, CrawlError
from eventcrawl.parsing.settings import duration_setting
from eventcrawl.spiders.run import Run, run_of

if TYPE_CHECKING:
    from eventcrawl.storage.store import Store

BEATS_PER_LEASE = 6


def lease_seconds(settings: BaseSettings) -> float:
    """Return how long a silent run, job or scheduler is waited for."""
    name = "EVENTCRAWL_LEASE"
    seconds = duration_setting(name, settings.get(name, "60s")).total_seconds()
    if seconds < 1:
        raise CrawlError(Cause.BAD_INPUT, f"{name} must be at least 1s")
    return seconds


class Heartbeat:
    """Calls `beat` every so many seconds, from `start` until `stop`.

    It has a thread, so that a busy event loop does not look like death. A CrawlError from `beat`
    is dropped: the owner's other calls report a database that is down.
    """

    def __init__(self, seconds: float, beat: Callable[[], object]) -> None:
        self._seconds, self._beat = seconds, beat
        self._stopped = threading.Event()

    def start(self) -> None:
        threading.Thread(target=self._run, daemon=True).start()

    def stop(self) -> None:
        self._stopped.set()

    def _run(self) -> None:
        while not self._stopped.wait(self._seconds):
            with suppress(CrawlError):
                self._beat()


class HeartbeatExtension:
    """Keeps a stored run's pulse.

    It ends a run that was given up for dead, since its source may be running elsewhere by now.
    """

    def __init__(self, crawler: Crawler, run: Run, store: Store, run_id: int) -> None:
        from eventcrawl.storage.crawls.liveness import begin_pulse
        from eventcrawl.storage.crawls.processes import own_name

        self._run, self._store, self._id = run, store, run_id
        self._loop = asyncio.get_event_loop()
        self._heartbeat = Heartbeat(lease_seconds(crawler.settings) / BEATS_PER_LEASE, self._beat)
        job = run.start.job_id or ""
        if not begin_pulse(store, run_id, own_name(), job if run.start.is_scheduled else None):
            run.id = None
            raise CrawlError(Cause.INTERRUPTED, f"the schedule no longer waits for the job {job}")
        crawler.signals.connect(self._heartbeat.start, signals.spider_opened)
        crawler.signals.connect(self._heartbeat.stop, signals.engine_stopped)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        run = run_of(crawler)
        if run.store is None or run.id is None or run.offline:
            raise NotConfigured
        return cls(crawler, run, run.store, run.id)

    def _beat(self) -> None:
        from eventcrawl.storage.crawls.liveness import beat

        if not beat(self._store, self._id):
            self._heartbeat.stop()
            self._loop.call_soon_threadsafe(self._give_up)

    def _give_up(self) -> None:
        if not self._run.finished:
            self._run.stop(CrawlError(Cause.LOST, "the run was silent for too long, so it ended"))
