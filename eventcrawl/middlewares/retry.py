"""Three attempts for a transient failure, one for a permanent one."""

from __future__ import annotations

import logging
import time
from email.utils import mktime_tz, parsedate_tz
from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http import Response
from scrapy.utils.httpobj import urlparse_cached

from eventcrawl.download.responses import (
    TRANSIENT_CAUSES,
    TRANSIENT_STATUSES,
    error_for_exception,
    error_for_status,
)
from eventcrawl.model import signals
from eventcrawl.model.failures import Cause, FinalError
from eventcrawl.parsing.durations import duration_setting

logger = logging.getLogger(__name__)

LONGEST_WAIT = 120
"""Seconds. If a host asks for more, the request fails rather than come back too soon."""


class RetryMiddleware:
    def __init__(self, crawler: Crawler) -> None:
        if not crawler.settings.getbool("RETRY_ENABLED"):
            raise NotConfigured
        name = "EVENTCRAWL_RETRY_BACKOFF"
        self._backoff = duration_setting(name, crawler.settings[name]).total_seconds()
        self._retries = crawler.settings.getint("RETRY_TIMES")
        self._crawler = crawler

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def process_response(self, request: Request, response: Response) -> Request | Response:
        if response.status not in TRANSIENT_STATUSES or request.meta.get("dont_retry"):
            return response
        error = error_for_status(response)
        if error and error.cause is Cause.BLOCKED:
            return response
        wait = _retry_after(response)
        out_of_quota = response.status == 429 and not wait and b"quota" in response.body.lower()
        if wait > LONGEST_WAIT or out_of_quota:
            return response
        if wait or response.status == 429:
            host, seconds = urlparse_cached(request).netloc, max(wait, self._pause(request))
            self._crawler.signals.send_catch_log(signals.host_deferred, host=host, seconds=seconds)
        return self._again(request, f"HTTP {response.status}") or response

    def process_exception(self, request: Request, exception: Exception) -> Request | None:
        error = error_for_exception(exception, request.url)
        transient = error.cause in TRANSIENT_CAUSES and not isinstance(error, FinalError)
        if transient and not request.meta.get("dont_retry"):
            return self._again(request, error.cause)
        return None

    def _pause(self, request: Request) -> float:
        return float(self._backoff * 3 ** request.meta.get("retry_times", 0))

    def _again(self, request: Request, reason: str) -> Request | None:
        retries = request.meta.get("retry_times", 0)
        if retries >= self._retries or not self._crawler.crawling:
            return None
        logger.info("Trying %s again after %s", request.url, reason)
        self._crawler.stats.inc_value("retry/count")
        meta = {"retry_times": retries + 1, "not_before": time.monotonic() + self._pause(request)}
        return request.replace(meta=request.meta | meta, dont_filter=True)


def _retry_after(response: Response) -> float:
    text = (response.headers.get("Retry-After") or b"").decode("latin-1").strip()
    if text.replace(".", "", 1).isdecimal():
        return float(text)
    date = parsedate_tz(text)
    return max(0.0, mktime_tz(date) - time.time()) if date and 1970 < date[0] < 9999 else 0.0
