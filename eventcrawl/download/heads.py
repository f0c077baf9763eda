"""A limit on a reply's headers. DOWNLOAD_MAXSIZE counts only its body."""

from __future__ import annotations

from typing import Any

from scrapy.core.downloader.handlers import http11
from twisted.python.failure import Failure

from eventcrawl.model.failures import Cause, CrawlError

MAX_BYTES = 1024 * 1024


class _Protocol(http11._LenientHTTP11ClientProtocol):
    _head_bytes = 0

    def request(self, request: Any) -> Any:
        self._head_bytes = 0
        return super().request(request)

    def dataReceived(self, bytes: bytes) -> None:
        super().dataReceived(bytes)  # type: ignore[no-untyped-call]
        if self._parser is not None and self._parser.state in ("STATUS", "HEADER"):
            self._head_bytes += len(bytes)
            if self._head_bytes > MAX_BYTES:
                error = CrawlError(Cause.TOO_LARGE, "a reply has over 1 MB of headers")
                self._giveUp(Failure(error))  # type: ignore[no-untyped-call]


class BoundedHeads(http11._LenientHTTP11ClientFactory):
    """For a connection pool's `_factory`."""

    def buildProtocol(self, addr: Any) -> _Protocol:
        return _Protocol(self._quiescentCallback)  # type: ignore[no-untyped-call]
