"""A site crawl's share of a token's daily pages."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime

from scrapy import Request, signals
from scrapy.crawler import Crawler

from eventcrawl.model.failures import Cause, CrawlError
from eventcrawl.storage.crawls import usage
from eventcrawl.storage.sql.database import Database


class PageBudget:
    """Pays for each page before it is asked for, so crawls cannot overrun a quota together."""

    def __init__(
        self, crawler: Crawler, database: Database, quota: usage.Quota, now: Callable[[], datetime]
    ) -> None:
        self.shortfall: CrawlError | None = None  # set once a page could not be paid for
        self._database, self._quota, self._now = database, quota, now
        self._paying = asyncio.Lock()
        self._credit = 0  # paid for, and not yet granted
        self._unused = 0  # paid for, and not yet fetched
        self._paid_at = now()
        self._paid_that_day = 0
        self._under_way: set[str] = set()
        crawler.signals.connect(self._sent, signals.request_reached_downloader)

    async def grant(self, wanted: int, next_up: int) -> int:
        """Return how many of the wanted pages may be fetched. Raise CrawlError for the database.

        The pages that are `next_up` are paid for with them, which saves a write for each.
        """
        async with self._paying:
            if wanted > self._credit and not self.shortfall:
                await self._pay(wanted - self._credit + next_up)
            if wanted > self._credit:
                self.shortfall = CrawlError(Cause.QUOTA, usage.used_up(self._quota))
            granted = min(wanted, self._credit)
            self._credit -= granted
            return granted

    def finished(self, url: str) -> None:
        self._under_way.discard(url)
        self._unused -= 1

    async def close(self) -> None:
        """Give back what was paid for pages that the site was never asked for."""
        async with self._paying:
            owner, day = self._quota["owner"], self._paid_at
            if pages := min(self._unused - len(self._under_way), self._paid_that_day):
                with suppress(CrawlError):
                    await asyncio.to_thread(
                        self._database.write,
                        lambda db: usage.give_back(db, owner, pages, day),
                        lock=False,
                    )

    async def _pay(self, pages: int) -> None:
        now = self._now()
        paid = await asyncio.to_thread(
            self._database.write, lambda db: usage.take(db, self._quota, pages, now), lock=False
        )
        earlier = self._paid_that_day if now.date() == self._paid_at.date() else 0
        self._paid_at, self._paid_that_day = now, earlier + paid
        self._credit += paid
        self._unused += paid

    def _sent(self, request: Request) -> None:
        if page := request.meta.get("page"):
            self._under_way.add(page[0])
