"""A crawl as NDJSON or as server-sent events."""

from __future__ import annotations

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from typing import Any

from starlette.requests import Request
from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from eventcrawl.engine.site.options import SiteOptions
from eventcrawl.model.page import API_VERSION
from eventcrawl.web.access import Caller
from eventcrawl.web.api.live import LiveCrawl, crawling
from eventcrawl.web.api.waiting import while_connected
from eventcrawl.web.errors import Refusal, encode
from eventcrawl.web.service import service_of

NDJSON, SSE = "application/x-ndjson", "text/event-stream"
STALL_SECONDS = 600
"""A client that reads nothing for this long loses its worker."""

Lines = Callable[[LiveCrawl, float | None], AsyncIterator[Any]]
"""Yields the data of each `page` line, and None when a heartbeat is due."""


def accepts_stream(request: Request) -> bool:
    accept = request.headers.get("Accept", "").lower()
    return "ndjson" in accept or "event-stream" in accept


class CrawlStream(Response):
    """The crawl lives inside the response, so it can neither outlast nor outrun its reader."""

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
            async with asyncio.timeout(STALL_SECONDS):
                await send({"type": "http.response.body", "body": body, "more_body": more})

        with suppress(TimeoutError):
            async with crawling(self._request, self._caller, self._options) as crawl:
                self._started = True
                await send(
                    {"type": "http.response.start", "status": 200, "headers": self.raw_headers}
                )
                async for data in self._lines(crawl, service_of(self._request).heartbeat):
                    await (write("page", data) if data else write("heartbeat", crawl.stats()))
            await write("stats", {"api_version": API_VERSION} | crawl.stats())

    def _line(self, kind: str, data: Any) -> bytes:
        line = encode({"type": kind, "data": data})
        return b"event: %s\ndata: %s\n\n" % (kind.encode(), line) if self._is_sse else line + b"\n"
