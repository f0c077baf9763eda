"""A site crawl whose caller waits for its pages: gathered, or streamed as NDJSON or SSE."""

from __future__ import annotations

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import Any

from starlette.requests import Request
from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from eventcrawl.engine.site.options import SiteOptions
from eventcrawl.engine.site.reading import PageCounts
from eventcrawl.model.api import API_VERSION, CrawledPage, CrawlStats, Problem
from eventcrawl.runner.pool import Worker
from eventcrawl.runner.tasks import crawl_site
from eventcrawl.web.access import Caller, note
from eventcrawl.web.connections import allow_stalling
from eventcrawl.web.disconnects import while_connected
from eventcrawl.web.errors import Refusal, encode
from eventcrawl.web.quotas import quota_of
from eventcrawl.web.service import service_of

MAX_RESPONSE_BYTES = 64 * 1024 * 1024

NDJSON, SSE = "application/x-ndjson", "text/event-stream"
STALL_SECONDS = 600
"""A client that reads nothing for this long loses its worker."""


class LiveCrawl:
    """A crawl in a worker. Pages are counted here, so the totals hold even if the worker dies."""

    def __init__(self, worker: Worker) -> None:
        self.tally = PageCounts()
        self._worker = worker
        self._stopped: tuple[str, Problem] | None = None

    async def pages(self, patience: float | None) -> AsyncIterator[CrawledPage | None]:
        """Yield each page, and None whenever `patience` seconds pass without one."""
        while self._stopped is None:
            try:
                async with asyncio.timeout(patience):
                    page: CrawledPage | None = await self._worker.receive()
            except TimeoutError:
                yield None
                continue
            if page is None:
                return
            self.tally.add(page)
            yield page

    async def gather(self) -> list[CrawledPage]:
        """Return the pages, or as many as one response can hold."""
        gathered, size = [], 0
        async for page in self.pages(None):
            assert page is not None
            gathered.append(page)
            if (size := size + len(encode(page))) > MAX_RESPONSE_BYTES:
                message = f"the pages are over {MAX_RESPONSE_BYTES >> 20} MB; use store or stream"
                self._stop("response_size", "too_large", message)
        return gathered

    def stats(self) -> CrawlStats:
        stats, ended = self.tally.stats(), self._worker.ended
        if self._stopped:
            stats["stop_reason"], stats["error"] = self._stopped
        elif ended and ended.error:
            stats = self.tally.stats("failed", ended.error)
        elif ended:
            stats = ended.result
        return stats

    def _stop(self, reason: str, code: str, message: str) -> None:
        self._stopped = reason, {"code": code, "message": message}


async def admit(request: Request, caller: Caller, options: SiteOptions) -> dict[str, Any]:
    """Return the spider's arguments, with the caller's quota. Raise Refusal if that is spent."""
    service = service_of(request)
    note(request, urls=[seed.partition("?")[0] for seed in options.seeds[:5]])
    allowed = await service.quotas.allowance(caller, options.max_pages or service.max_pages)
    return options.model_dump() | {"max_pages": allowed, "_quota": quota_of(caller)}


@asynccontextmanager
async def crawling(
    request: Request, caller: Caller, options: SiteOptions
) -> AsyncIterator[LiveCrawl]:
    """Raise Refusal if there is no room for the crawl. Leaving the block stops it."""
    service = service_of(request)
    arguments = await admit(request, caller, options)
    with service.quotas.crawling(caller):
        async with service.worker(crawl_site, arguments, browser=options.render) as worker:
            crawl = LiveCrawl(worker)
            try:
                yield crawl
            finally:
                note(request, pages=crawl.tally.pages)


Lines = Callable[[LiveCrawl, float | None], AsyncIterator[Any]]
"""Yields the data of each `page` line, and None when a heartbeat is due."""


def accepts_stream(request: Request) -> bool:
    accept = request.headers.get("Accept", "").lower()
    return "ndjson" in accept or "event-stream" in accept


class CrawlStream(Response):
    """A response that runs a crawl at its reader's pace, and stops it when the reader leaves."""

    def __init__(
        self, request: Request, caller: Caller, options: SiteOptions, lines: Lines
    ) -> None:
        self._request, self._caller, self._options, self._lines = request, caller, options, lines
        self._is_sse = "event-stream" in request.headers.get("Accept", "").lower()
        self._started = False
        self.status_code, self.background = 200, None
        self.media_type = SSE if self._is_sse else NDJSON
        self.init_headers({"Cache-Control": "no-store", "X-Accel-Buffering": "no"})

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            await while_connected(self._request, self._run(send))
        except Refusal:
            if not self._started:
                raise

    async def _run(self, send: Send) -> None:
        async def write(kind: str, data: Any) -> None:
            body, more = self._line(kind, data), kind != "stats"
            await send({"type": "http.response.body", "body": body, "more_body": more})

        async with crawling(self._request, self._caller, self._options) as crawl:
            self._started = True
            allow_stalling(self._request, STALL_SECONDS)
            await send({"type": "http.response.start", "status": 200, "headers": self.raw_headers})
            async for data in self._lines(crawl, service_of(self._request).heartbeat):
                await (write("page", data) if data else write("heartbeat", crawl.stats()))
        await write("stats", {"api_version": API_VERSION} | crawl.stats())

    def _line(self, kind: str, data: Any) -> bytes:
        line = encode({"type": kind, "data": data})
        return b"event: %s\ndata: %s\n\n" % (kind.encode(), line) if self._is_sse else line + b"\n"
