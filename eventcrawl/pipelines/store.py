"""The pipeline that stores listings in batches, and passes each on once it is committed."""

from __future__ import annotations

import asyncio
from functools import partial
from time import monotonic
from typing import Any, NamedTuple

from scrapy.crawler import Crawler
from scrapy.exceptions import DropItem

from eventcrawl.model import signals
from eventcrawl.model.failures import Cause, CrawlError
from eventcrawl.model.listing import Listing
from eventcrawl.model.run import Written
from eventcrawl.pipelines.base import EntryPipeline

BATCH = 100
LINGER = 0.25
"""Seconds that a small batch waits for more while pages are still coming in."""
BACKLOG = 500
"""With so many listings waiting to be stored, no further page is asked for."""


class Waiting(NamedTuple):
    listing: Listing
    replayed: bool
    written: asyncio.Future[Written | None]


class StorePipeline(EntryPipeline):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._queue: list[Waiting] = []
        self._writer: asyncio.Task[None] | None = None
        self._broken = False

    async def process_item(self, item: Any) -> Any:
        if (entry := self.entry(item)) is None:
            return item
        listing: Listing = entry["listing"]
        event_id = await self._store(listing, entry["replayed"]) if self.run.store else None
        self.run.reporter.accept(listing)
        self.crawler.signals.send_catch_log(signals.entry_accepted, entry=item)
        return listing.to_json() | {"event_id": event_id}

    async def _store(self, listing: Listing, replayed: bool) -> str:
        waiting = Waiting(listing, replayed, asyncio.get_running_loop().create_future())
        self._queue.append(waiting)
        if len(self._queue) > BACKLOG:
            self.crawler.engine.pause()
        if self._writer is None or self._writer.done():
            self._writer = asyncio.create_task(self._drain())
        if (written := await waiting.written) is None:
            raise DropItem("not stored")
        report = self.run.reporter.report
        report.counts[written.change] += 1
        report.counts["venues_created"] += written.venue_created
        if written.shift_minutes:
            report.shifts[written.shift_minutes] += 1
        return written.event_id

    async def _drain(self) -> None:
        while self._queue:
            await self._linger()
            batch, self._queue = self._queue[:BATCH], self._queue[BATCH:]
            if len(self._queue) <= BACKLOG:
                self.crawler.engine.unpause()
            results = await self._write(batch)
            for number, waiting in enumerate(batch):
                waiting.written.set_result(results[number] if results else None)

    async def _linger(self) -> None:
        until = monotonic() + LINGER
        await asyncio.sleep(0.001)  # for the rest of the page's rows
        downloads = self.crawler.engine.downloader.active
        while len(self._queue) < BATCH and downloads and monotonic() < until:
            await asyncio.sleep(LINGER / 10)

    async def _write(self, batch: list[Waiting]) -> list[Written] | None:
        run = self.run
        if self._broken or run.store is None:
            return None
        replayed = {waiting.listing.external_id for waiting in batch if waiting.replayed}
        listings = [waiting.listing for waiting in batch]
        try:
            write = partial(
                run.store.write, listings, run_id=run.id, now=run.clock, replayed=replayed
            )
            return await run.call(write)
        except Exception as error:
            self._broken = True
            run.stop(
                error
                if isinstance(error, CrawlError)
                else CrawlError(Cause.INTERNAL, f"storing failed: {error!r}")
            )
            return None
