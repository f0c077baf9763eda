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
from eventcrawl.web.errors import Refusal, overloaded

_DAY = 86400


class Quotas:
    """Counts each token's pages and running crawls. A caller without a token has no quota."""

    def __init__(self, database: Database, crawls: int, now: Callable[[], datetime]) -> None:
        self._database, self._crawls, self._now = database, crawls, now
        self._running: Counter[str] = Counter()

    async def allowance(self, caller: Caller, wanted: int) -> int:
        """Return how many of the pages are left today, taking none. Raise Refusal if none is."""
        if (quota := quota_of(caller)) is None:
            return wanted
        used = await asyncio.to_thread(
            self._database.read, lambda db: usage.used(db, caller.name, self._now())
        )
        if used >= quota["pages_a_day"]:
            raise self._spent(quota)
        return min(wanted, quota["pages_a_day"] - used)

    async def take_page(self, caller: Caller) -> None:
        """Pay for one page, or raise Refusal. A site crawl pays for its own as it goes."""
        if (quota := quota_of(caller)) and not await asyncio.to_thread(
            self._database.write, lambda db: usage.take(db, quota, 1, self._now()), lock=False
        ):
            raise self._spent(quota)

    async def give_back_page(self, caller: Caller) -> None:
        if caller.name:
            await asyncio.to_thread(
                self._database.write,
                lambda db: usage.give_back(db, caller.name, 1, self._now()),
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

    def _spent(self, quota: usage.Quota) -> Refusal:
        seconds = _DAY - int(self._now().timestamp()) % _DAY
        return overloaded(usage.used_up(quota), "QUOTA_EXCEEDED", seconds)


def quota_of(caller: Caller) -> usage.Quota | None:
    if caller.pages_a_day is None:
        return None
    return {"owner": caller.name, "pages_a_day": caller.pages_a_day}
