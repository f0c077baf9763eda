"""The download handler of guarded crawls. Pages, redirects and robots.txt all connect here."""

from __future__ import annotations

import asyncio
from typing import Any

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.utils.defer import deferred_from_coro
from twisted.internet.defer import Deferred
from twisted.internet.endpoints import TCP4ClientEndpoint, TCP6ClientEndpoint, wrapClientTLS
from twisted.internet.interfaces import IStreamClientEndpoint
from zope.interface import implementer  # type: ignore[import-untyped]

from eventcrawl.download import compat
from eventcrawl.download.guard.proxy import PROXY
from eventcrawl.download.guard.resolving import connect
from eventcrawl.download.handler import DownloadHandler
from eventcrawl.model.failures import CrawlError
from eventcrawl.parsing.networks import AddressPolicy


class GuardedHandler(DownloadHandler):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._policy = AddressPolicy.parse(crawler.settings["EVENTCRAWL_ALLOW_NETWORKS"])

    def endpoint_for(self, scheme: bytes, host: bytes, port: int, usual: Any) -> Any:
        guarded: Any = _GuardedEndpoint(self._policy, host.decode("ascii"), port)
        if scheme == b"https":
            return wrapClientTLS(compat.tls_policy(self).creatorForNetloc(host, port), guarded)
        return guarded

    async def download_request(self, request: Request) -> Response:
        if "render" not in request.meta:
            return await super().download_request(request)
        await PROXY.start(self._policy)
        earlier = PROXY.last_failure
        try:
            return await super().download_request(request)
        except CrawlError as error:
            # The browser says only that its proxy would not connect; the proxy knows why.
            failure = PROXY.last_failure
            if "ERR_SOCKS" in error.message and failure and failure is not earlier:
                raise CrawlError(failure.cause, f"{request.url}: {failure}") from None
            raise


@implementer(IStreamClientEndpoint)
class _GuardedEndpoint:
    def __init__(self, policy: AddressPolicy, host: str, port: int) -> None:
        self._policy = policy
        self._host = host
        self._port = port

    def connect(self, protocolFactory: Any) -> Deferred[Any]:
        from twisted.internet import reactor  # importing it any earlier would install one

        def dial(address: str) -> asyncio.Future[Any]:
            kind: Any = TCP6ClientEndpoint if ":" in address else TCP4ClientEndpoint
            attempt: Deferred[Any] = kind(reactor, address, self._port).connect(protocolFactory)
            return attempt.asFuture(asyncio.get_running_loop())

        return deferred_from_coro(connect(self._policy, self._host, dial))
