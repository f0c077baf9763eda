"""The download handler. Playwright is not even imported until a request is to be rendered."""

from __future__ import annotations

import asyncio
from typing import TYPE_CHECKING

from scrapy import Request
from scrapy.core.downloader.handlers.http11 import HTTP11DownloadHandler
from scrapy.crawler import Crawler
from scrapy.http import Response

from eventcrawl.download.heads import BoundedHeads
from eventcrawl.model import signals
from eventcrawl.model.failures import Cause, CrawlError

if TYPE_CHECKING:
    from eventcrawl.download.browser.renderer import Renderer


class DownloadHandler(HTTP11DownloadHandler):
    """Plain HTTP, or the browser for a request with `meta["render"]`."""

    lazy = True

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._pool._factory = BoundedHeads
        self._renderer: Renderer | None = None
        self._in_flight: set[asyncio.Timeout] = set()
        crawler.signals.connect(self._give_up, signals.stopping)

    async def download_request(self, request: Request) -> Response:
        limit = asyncio.timeout(None)
        try:
            async with limit:
                self._in_flight.add(limit)
                return await self._download(request)
        except Exception:
            if limit.expired():
                raise CrawlError(Cause.INTERRUPTED, "the crawl was stopped") from None
            raise
        finally:
            self._in_flight.discard(limit)

    async def close(self) -> None:
        await super().close()
        if self._renderer:
            await self._renderer.close()

    async def _download(self, request: Request) -> Response:
        if "render" not in request.meta:
            return await super().download_request(request)
        if self._renderer is None:
            from eventcrawl.download.browser.renderer import Renderer

            self._renderer = Renderer(self._crawler)
        return await self._renderer.render(request)

    def _give_up(self) -> None:
        for limit in self._in_flight:
            if not limit.expired():
                limit.reschedule(0)
