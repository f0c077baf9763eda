"""Further attempts after a transient failure, no sooner than the host asks."""

from __future__ import annotations

import logging
import time
from datetime import timedelta
from math import ceil
from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.utils.httpobj import urlparse_cached

from eventcrawl.download.responses import (
    error_for_exception,
    error_for_status,
    host_closed,
)
from eventcrawl.model import signals
from eventcrawl.model.failures import Cause, CrawlError, FinalError
from eventcrawl.model.instants import current_time
from eventcrawl.parsing.retry_after import parse_retry_after
from eventcrawl.parsing.settings import duration_setting

logger = logging.getLogger(__name__)

LONGEST_WAIT = 120
"""Seconds. If a host asks for more, its requests fail rather than come back too soon."""
LONGEST_CLOSURE = 7 * 86400
"""Seconds. A wrong header must not shut a host for good."""

_TRANSIENT = (Cause.DNS, Cause.CONNECTION, Cause.TIMEOUT, Cause.BROWSER)
_BUSY = (429, 503)


class RetryMiddleware:
    """Heeds RETRY_ENABLED, RETRY_TIMES and RETRY_HTTP_CODES. None of them turns Retry-After off."""

    def __init__(self, crawler: Crawler) -> None:
        settings = crawler.settings
        try:
            self._statuses = {int(code) for code in settings.getlist("RETRY_HTTP_CODES")}
            self._retries = settings.getint("RETRY_TIMES")
        except ValueError:
            message = "RETRY_TIMES is a whole number, and RETRY_HTTP_CODES a list such as 500,503"
            raise CrawlError(Cause.BAD_INPUT, message) from None
        self._enabled = settings.getbool("RETRY_ENABLED")
        name = "EVENTCRAWL_RETRY_BACKOFF"
        self._backoff = duration_setting(name, settings[name]).total_seconds()
        self._crawler = crawler

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def process_response(self, request: Request, response: Response) -> Request | Response:
        status = response.status
        if status not in self._statuses and status not in _BUSY:
            return response
        error = error_for_status(response)
        if error and error.cause is Cause.BLOCKED:
            return response
        wait = parse_retry_after(response.headers.get("Retry-After")) or 0.0
        host, send = urlparse_cached(request).netloc, self._crawler.signals.send_catch_log_async
        if wait > LONGEST_WAIT:
            now = current_time(self._crawler.settings["EVENTCRAWL_NOW"])
            until = now + timedelta(seconds=ceil(min(wait, LONGEST_CLOSURE)))
            request.meta["refusal"] = host_closed(host, until, status)
            await send(signals.host_closed, host=host, until=until)
            return response
        if status == 429 and not wait and b"quota" in response.body.lower():
            return response
        if wait or status == 429:
            await send(signals.host_deferred, host=host, seconds=max(wait, self._pause(request)))
        return (status in self._statuses and self._again(request, f"HTTP {status}")) or response

    def process_exception(self, request: Request, exception: Exception) -> Request | None:
        error = error_for_exception(exception, request.url)
        transient = error.cause in _TRANSIENT and not isinstance(error, FinalError)
        return self._again(request, error.cause) if transient else None

    def _pause(self, request: Request) -> float:
        return float(self._backoff * 3 ** request.meta.get("retry_times", 0))

    def _again(self, request: Request, reason: str) -> Request | None:
        retries = request.meta.get("retry_times", 0)
        allowed = self._enabled and self._crawler.crawling and not request.meta.get("dont_retry")
        if not allowed or retries >= request.meta.get("max_retry_times", self._retries):
            return None
        logger.info("Trying %s again after %s", request.url, reason)
        self._crawler.stats.inc_value("retry/count")
        meta = {"retry_times": retries + 1, "not_before": time.monotonic() + self._pause(request)}
        return request.replace(meta=request.meta | meta, dont_filter=True)
