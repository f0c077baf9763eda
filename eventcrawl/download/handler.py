"""The download handler. Playwright is not even imported until a request is to be rendered."""

from __future__ import annotations

import asyncio
from typing import TYPE_CHECKING, Any

from scrapy import Request
from scrapy.core.downloader.handlers.http11 import HTTP11DownloadHandler
from scrapy.crawler import Crawler
from scrapy.http import Response
from twisted.internet.defer import Deferred

from eventcrawl.download import compat
from eventcrawl.download.browser.job import RenderJob
from eventcrawl.model import signals
from eventcrawl.model.failures import Cause, CrawlError

if TYPE_CHECKING:
    from eventcrawl.download.browser.renderer import Renderer

MAX_HEAD_BYTES = 1024 * 1024
"""Of a reply's headers. DOWNLOAD_MAXSIZE counts only its body."""


class DownloadHandler(HTTP11DownloadHandler):
    """Plain HTTP, or the browser for a request whose `meta["render"]` is a RenderJob."""

    lazy = True

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        compat.choose_endpoints(self, lambda *to: _HeadLimitingEndpoint(self.endpoint_for(*to)))
        self._renderer: Renderer | None = None
        self._in_flight: set[asyncio.Timeout] = set()
        self._stopped = False
        crawler.signals.connect(self._give_up, signals.stopping)

    def endpoint_for(self, scheme: bytes, host: bytes, port: int, usual: Any) -> Any:
        """Return the Twisted endpoint through which to connect to a host."""
        return usual

    async def download_request(self, request: Request) -> Response:
        limit = asyncio.timeout(0 if self._stopped else None)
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
        if not isinstance(request.meta.get("render"), RenderJob):
            return await super().download_request(request)
        if self._renderer is None:
            from eventcrawl.download.browser.renderer import Renderer

            self._renderer = Renderer(self.crawler)
        return await self._renderer.render(request)

    def _give_up(self) -> None:
        self._stopped = True
        for limit in self._in_flight:
            if not limit.expired():
                limit.reschedule(0)


class _HeadLimitingEndpoint:
    def __init__(self, endpoint: Any) -> None:
        self._endpoint = endpoint

    def connect(self, factory: Any) -> Any:
        return self._endpoint.connect(factory).addCallback(lambda made: _HeadLimit(made).protocol)


class _HeadLimit:
    """Fails a request on this HTTP connection once over MAX_HEAD_BYTES precede its reply's body."""

    def __init__(self, protocol: Any) -> None:
        self.protocol = protocol
        self._head_bytes: int | None = None  # None unless headers are awaited
        self._send, protocol.request = protocol.request, self._request
        self._receive, protocol.dataReceived = protocol.dataReceived, self._received

    def _request(self, request: Any) -> Deferred[Any]:
        self._head_bytes = 0
        headers_read: Deferred[Any] = self._send(request)
        return headers_read.addBoth(self._head_ended)

    def _received(self, data: bytes) -> None:
        self._receive(data)
        if self._head_bytes is not None:
            self._head_bytes += len(data)
            if self._head_bytes > MAX_HEAD_BYTES:
                self.protocol.transport.abortConnection()

    def _head_ended(self, outcome: Any) -> Any:
        count, self._head_bytes = self._head_bytes or 0, None
        if count > MAX_HEAD_BYTES:
            raise CrawlError(Cause.TOO_LARGE, "a reply has over 1 MB of headers")
        return outcome
