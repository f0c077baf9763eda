"""The pause between requests to one host, kept across every crawl that shares a database."""

from __future__ import annotations

import asyncio
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from time import monotonic
from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.utils.httpobj import urlparse_cached

from eventcrawl.download.responses import host_closed
from eventcrawl.model import signals
from eventcrawl.model.failures import Cause, CrawlError
from eventcrawl.model.instants import current_time
from eventcrawl.parsing.settings import duration_setting
from eventcrawl.spiders.base import ProjectSpider

RECHECK_SECONDS = 1.0
"""How long a crawl may miss that another has been told to leave a host alone."""


@dataclass
class Host:
    free_at: float = 0.0
    closed_until: datetime | None = None  # requests fail until then, rather than wait
    recheck_at: float = 0.0
    crawl_delay: float = 0.0
    to_share: float = 0.0  # a Retry-After that the other crawls have not heard of yet
    turn: asyncio.Lock = field(default_factory=asyncio.Lock)


class PacingMiddleware:
    """A spider's `rate_limit`, if it is a timedelta, stands in for EVENTCRAWL_RATE_LIMIT.

    The project's spiders share the pause through their `store`, or else their `pacing_store`.
    """

    def __init__(self, crawler: Crawler) -> None:
        name, spider = "EVENTCRAWL_RATE_LIMIT", crawler.spider
        limit = getattr(spider, "rate_limit", None)
        if not isinstance(limit, timedelta):
            limit = duration_setting(name, crawler.settings[name])
        self._pause = limit.total_seconds()
        stores = (getattr(spider, each, None) for each in ("store", "pacing_store"))
        self._store = (
            next(filter(None, stores), None) if isinstance(spider, ProjectSpider) else None
        )
        self._clock = crawler.settings["EVENTCRAWL_NOW"]
        self._hosts: dict[str, Host] = defaultdict(Host)
        self._stopping = asyncio.Event()
        crawler.signals.connect(self._stop, signals.stopping)
        crawler.signals.connect(self._defer, signals.host_deferred)
        crawler.signals.connect(self._close, signals.host_closed)
        crawler.signals.connect(self._slow, signals.host_slowed)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def process_request(self, request: Request) -> None:
        name = urlparse_cached(request).netloc
        host = self._hosts[name]
        await self._sleep_until(request.meta.get("not_before", 0.0))
        async with host.turn:
            if self._store and host.to_share:
                seconds, host.to_share = host.to_share, 0.0
                await asyncio.to_thread(self._store.defer_host, name, seconds)
            await self._wait_for(name)
            pause = max(self._pause, host.crawl_delay)
            if self._store and pause:
                wait = await asyncio.to_thread(self._store.reserve_host, name, pause)
                await self._sleep_until(monotonic() + wait)
                await self._wait_for(name)
            host.free_at = monotonic() + pause

    def process_response(self, request: Request, response: Response) -> Response:
        # A browser sends its request at some unknown moment, so count from the end instead.
        if "render" in request.meta and self._pause:
            host = self._hosts[urlparse_cached(request).netloc]
            host.free_at = max(host.free_at, monotonic() + self._pause)
        return response

    async def _wait_for(self, name: str) -> None:
        """Return once the host is free. Raise TooSoon while it is closed."""
        host = self._hosts[name]
        while True:
            if self._store and host.recheck_at <= monotonic():
                stored = await asyncio.to_thread(self._store.host_closed_until, name)
                host.closed_until = max(filter(None, (stored, host.closed_until)), default=None)
                host.recheck_at = monotonic() + RECHECK_SECONDS
            if host.closed_until and host.closed_until > current_time(self._clock):
                raise host_closed(name, host.closed_until)
            if host.free_at <= monotonic():
                return
            await self._sleep_until(host.free_at)

    async def _sleep_until(self, moment: float) -> None:
        if moment > monotonic():
            with suppress(TimeoutError):
                await asyncio.wait_for(self._stopping.wait(), moment - monotonic())
        if self._stopping.is_set():
            raise CrawlError(Cause.INTERRUPTED, "the crawl was stopped")

    def _stop(self) -> None:
        self._stopping.set()

    def _defer(self, host: str, seconds: float) -> None:
        state = self._hosts[host]
        state.free_at = max(state.free_at, monotonic() + seconds)
        state.to_share = seconds

    async def _close(self, host: str, until: datetime) -> None:
        self._hosts[host].closed_until = until
        if self._store:
            await asyncio.to_thread(self._store.close_host, host, until)

    def _slow(self, host: str, seconds: float) -> None:
        state = self._hosts[host]
        state.crawl_delay = seconds
        state.free_at = max(state.free_at, monotonic() + seconds)
