"""A site crawl as a stored job: its options, pages and cancellation go through the database."""

from __future__ import annotations

import asyncio
from contextlib import suppress
from datetime import datetime
from typing import TYPE_CHECKING, Any

from scrapy import signals

from eventcrawl.download.guard import install_guard
from eventcrawl.extensions.heartbeat import Heartbeat
from eventcrawl.model.api import CrawledPage, JobStatus
from eventcrawl.model.failures import Cause, CrawlError
from eventcrawl.model.instants import current_time
from eventcrawl.storage.crawls.jobs import StoredJobs
from eventcrawl.storage.crawls.processes import own_name
from eventcrawl.storage.store import Store

if TYPE_CHECKING:
    from eventcrawl.spiders.site import SiteSpider

BATCH = 50
BEAT_SECONDS = 0.5
"""The longest that a page waits to be stored, and a cancellation to be noticed."""


class JobRecorder:
    """Claims the job and puts the crawl behind the guard. Raises CrawlError unless it is queued."""

    def __init__(self, spider: SiteSpider, job_id: str, others: dict[str, Any]) -> None:
        if others:
            raise CrawlError(Cause.BAD_INPUT, f"{min(others)}: a job has its options already")
        self._spider = spider
        self._settings = spider.crawler.settings
        self.store = spider.store or Store.from_settings(self._settings)
        self._jobs = StoredJobs(self.store.database)
        if (job := self._jobs.claim(job_id, own_name())) is None:
            raise CrawlError(Cause.BAD_INPUT, f"job: {job_id} is not a queued job")
        self.options = job.options
        self._id = job.id
        self._batch: list[CrawledPage] = []
        self._writing = asyncio.Lock()
        self._loop = asyncio.get_event_loop()
        self._heartbeat = Heartbeat(BEAT_SECONDS, self._beat)
        install_guard(self._settings)
        spider.crawler.signals.connect(self._heartbeat.start, signals.engine_started)

    async def add(self, page: CrawledPage) -> None:
        self._batch.append(page)
        if len(self._batch) >= BATCH:
            await self._flush()

    async def close(self) -> None:
        """Store the last pages, and end the job."""
        self._heartbeat.stop()
        await self._flush()
        stats = self._spider.stats()
        status: JobStatus = "failed" if stats["error"] else "done"
        ending = (status, stats["stop_reason"] or status, stats["error"], self._now())
        with suppress(CrawlError):  # the server will find the job silent, and end it
            await asyncio.to_thread(self._jobs.end, self._id, *ending)

    def _beat(self) -> None:
        # Through the event loop: a job has no deadline, so only silence can show that it hangs.
        asyncio.run_coroutine_threadsafe(self._flush(), self._loop).result()

    async def _flush(self) -> None:
        async with self._writing:
            batch, self._batch = self._batch, []
            stats = self._spider.stats() | {"stop_reason": None, "error": None}
            try:
                if not await asyncio.to_thread(self._jobs.append, self._id, batch, stats):
                    self._spider.stop("canceled")
            except CrawlError as error:
                self._spider.stop("failed", error)
                self._spider.stop_reason, self._spider.error = "failed", error

    def _now(self) -> datetime:
        return current_time(self._settings["EVENTCRAWL_NOW"])
