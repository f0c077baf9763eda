"""The pipeline that gives each row its listing's id, and passes each listing on once."""

from __future__ import annotations

import asyncio
from collections import defaultdict
from dataclasses import replace
from datetime import UTC, timedelta
from functools import partial
from typing import TYPE_CHECKING, Any
from zoneinfo import ZoneInfo

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.exceptions import DropItem

from eventcrawl.engine.steps import Entry
from eventcrawl.identity.mentions import dropped_from_series, mentioned
from eventcrawl.identity.occurrences import Occurrence
from eventcrawl.identity.pairing import Known
from eventcrawl.identity.register import Register, RunRow
from eventcrawl.model.context import Context
from eventcrawl.model.failures import CrawlError
from eventcrawl.model.listing import Listing, Status
from eventcrawl.model.run import Fetch
from eventcrawl.pipelines.base import EntryPipeline
from eventcrawl.storage.sql.encoding import digest, dump, listing_id

if TYPE_CHECKING:
    from eventcrawl.storage.store import Store

RELEASE_EVERY = 200
"""With so many rows waiting, those that no stored listing could be go on."""
SERIES_MEMORY = timedelta(days=36)
"""How long a past date still shows that a show is a series, which may be monthly."""

_Row = RunRow[Fetch | None]


class IdentityPipeline(EntryPipeline):
    """A row that has to wait is dropped, and sent through the pipelines again with its id."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._registers: dict[str, Register[Fetch | None]] = defaultdict(Register)
        self._hashes: dict[str, asyncio.Task[dict[str, str] | None]] = {}
        self._learned: set[str] = set()
        self._waiting: dict[_Row, Entry] = {}
        self._releasing = asyncio.Lock()
        self._zone: ZoneInfo | None = None
        self._came_to_its_end = False
        crawler.signals.connect(self._idle, signals.spider_idle)

    async def process_item(self, item: Any) -> Any:
        if not isinstance(item, Entry) or item.listing is None or item.identified:
            return item
        listing, payload = item.listing, dump(item.listing.to_json())
        row: _Row = RunRow(listing, (len(payload), digest(payload)), item.fetch)
        register, hashes = self._registers[listing.source], await self._stored(listing.source)
        self.run.reporter.note_series(listing.external_id, listing.title, listing.metadata)
        if hashes is None:
            goes_on = register.admit_new(row)
        elif item.replayed or hashes.get(_public_id(listing)) == row.fullness[1]:
            goes_on = register.admit_unchanged(row)
        else:
            await self._hold(row, item)
            raise DropItem("waits for its id")
        if not goes_on:
            raise DropItem("folded")
        return item

    async def close_spider(self) -> None:
        run, reporter = self.run, self.run.reporter
        try:
            for source in dict.fromkeys([run.start.source, *self._registers]):
                await self._settle(source)
        except CrawlError as error:
            reporter.fail(error)
        for register in self._registers.values():
            reporter.count_folds(register.folds)
            for fetch, external_id in register.origins():
                if fetch:
                    fetch.external_ids.append(external_id)
            # Replaying such a page would give the better account, which is another page's.
            for fetch in filter(None, register.outranked):
                reporter.fetches.pop(fetch.key, None)

    def _idle(self) -> None:
        self._came_to_its_end = True

    async def _stored(self, source: str) -> dict[str, str] | None:
        """Return the hashes of a source's current listings; None if it never had any listing."""
        if (store := self.run.store) is None:
            return None
        if source not in self._hashes:
            reading = self.run.call(store.listing_hashes, source, self.run.now)
            self._hashes[source] = asyncio.create_task(reading)
        try:
            return await self._hashes[source]
        except CrawlError as error:
            self.run.stop(error)
            raise DropItem("not stored") from None

    async def _hold(self, row: _Row, entry: Entry) -> None:
        source = row.listing.source
        register = self._registers[source]
        self._waiting[row] = entry
        self._zone = self._zone or ZoneInfo(row.listing.timezone)
        register.waiting.append(row)
        if len(register.waiting) >= RELEASE_EVERY and not self._releasing.locked():
            async with self._releasing:
                try:
                    await self._learn(source)
                except CrawlError as error:
                    self.run.stop(error)
                    return
                released = register.release_unrelated()
            await self._send([self._waiting.pop(each) for each in released])

    async def _learn(self, source: str) -> None:
        """Give the register the stored listings that its waiting rows could be, or collide with."""
        run, register, asked = self.run, self._registers[source], 0
        while run.store and (source not in self._learned or asked < len(register.waiting)):
            ids = [row.listing.external_id for row in register.waiting[asked:]]
            asked += len(ids)
            since = None if source in self._learned else run.now - SERIES_MEMORY
            self._learned.add(source)
            found = await run.call(run.store.known_listings, source, run.id, since, ids)
            register.learn(
                [Known(Occurrence.of(x.listing), x.withdrawn, x.in_scope) for x in found]
            )

    async def _settle(self, source: str) -> None:
        run, reporter, register = self.run, self.run.reporter, self._registers[source]
        is_own = source == run.start.source
        has_news = bool(self._waiting or (is_own and (reporter.mentions or reporter.series)))
        if run.store and has_news and await self._has_unclaimed_or_waiting(source):
            await self._learn(source)
            complete = self._came_to_its_end and reporter.report.complete
            for known in register.stored:
                start, window = known.occurrence.starts_at, run.start.window
                in_window = window is None or window[0] <= start < window[1]
                known.reached = known.in_scope and complete and in_window
        today = run.now.astimezone(self._zone or UTC).date()
        entries = [self._waiting.pop(row) for row in register.release_all(run.now, today)]
        if run.store and is_own:
            entries += await self._follow_mentions(run.store, source, register.stored)
        await self._send(entries)
        if run.store and register.amendments:
            await self._amend(run.store, source)

    async def _has_unclaimed_or_waiting(self, source: str) -> bool:
        """On most days every stored listing is claimed, and none need be read."""
        register, hashes = self._registers[source], await self._stored(source)
        claimed = {listing_id(source, each) for each in register.passed}
        return hashes is not None and bool(self._waiting or hashes.keys() - claimed)

    async def _follow_mentions(self, store: Store, source: str, stored: list[Known]) -> list[Entry]:
        """Act on the rows that gave no listing, and return the listings whose status they give."""
        run, reporter = self.run, self.run.reporter
        statuses: dict[str, Status] = {}
        for mention, known in mentioned(reporter.mentions, stored, run.now):
            key = known.occurrence.external_id
            if mention.news == "unreadable":
                reporter.report.unreadable_ids.add(key)
            elif mention.news == "private":
                reporter.report.removed_ids.add(key)
            else:
                statuses[key] = mention.news
                reporter.understood(mention)
        dropped = dropped_from_series(reporter.series, stored, run.now)
        reporter.report.removed_ids.update(known.occurrence.external_id for known in dropped)
        context = Context(source=source, now=run.now)
        found = await run.call(store.listings, source, statuses) if statuses else []
        return [
            Entry(context=context, listing=replace(x, status=statuses[x.external_id]))
            for x in found
        ]

    async def _amend(self, store: Store, source: str) -> None:
        """Store what later rows added to listings that the feed already holds."""
        run, amendments = self.run, self._registers[source].amendments
        listings = []
        for stored in await run.call(store.listings, source, amendments):
            better, status = amendments[stored.external_id]
            listings.append(replace(better or stored, status=status))
        await run.call(partial(store.write, listings, run_id=run.id, now=run.clock))

    async def _send(self, entries: list[Entry]) -> None:
        scraper = self.crawler.engine.scraper
        for entry in entries:
            entry.identified = True
        await asyncio.gather(*(scraper.start_itemproc_async(x, response=None) for x in entries))


def _public_id(listing: Listing) -> str:
    return listing_id(listing.source, listing.external_id)
