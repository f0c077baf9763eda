"""What a token may use: pages in a day, and crawls at once."""

from __future__ import annotations

import asyncio
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime

from eventcrawl.storage.crawls import usage
from eventcrawl.storage.sql.database import Database
from eventcrawl.web.access import Caller
from eventcrawl.web.errors import overloaded

_DAY = 86400


class Quotas:
    """Counts each token's pages and running crawls. A caller without a token has no quota."""

    def __init__(self, database: Database, crawls: int, now: Callable[[], datetime]) -> None:
        self._database, self._crawls, self._now = database, crawls, now
        self._running: Counter[str] = Counter()

    async def left(self, caller: Caller) -> int | None:
        if caller.pages_a_day is None:
            return None
        used = await asyncio.to_thread(
            self._database.read, lambda db: usage.used(db, caller.name, self._now())
        )
        return max(0, caller.pages_a_day - used)

    async def allowance(self, caller: Caller, wanted: int) -> int:
        """Return how many of the pages may be fetched. Raise Refusal if none may."""
        left = await self.left(caller)
        if left == 0:
            seconds = _DAY - int(self._now().timestamp()) % _DAY
            raise overloaded(used_up(caller), "QUOTA_EXCEEDED", seconds)
        return wanted if left is None else min(wanted, left)

    async def charge(self, caller: Caller, pages: int) -> None:
        if caller.name and pages:
            await asyncio.to_thread(
                self._database.write,
                lambda db: usage.charge(db, caller.name, pages, self._now()),
                lock=False,
            )

    @contextmanager
    def crawling(self, caller: Caller) -> Iterator[None]:
        if caller.name and self._running[caller.name] >= self._crawls:
            message = (
                f"a token may wait for {self._crawls} crawls at once (EVENTCRAWL_TOKEN_CRAWLS)"
            )
            raise overloaded(message, "QUOTA_EXCEEDED")
        self._running[caller.name] += 1
        try:
            yield
        finally:
            self._running[caller.name] -= 1


def used_up(caller: Caller) -> str:
    return f"the token {caller.name} has had its {caller.pages_a_day} pages for today (UTC)"
