"""robots.txt, as RFC 9309 has it. Scrapy's own middleware goes ahead when it is unreachable."""

from __future__ import annotations

import asyncio
from typing import Self

from protego import Protego
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import IgnoreRequest, NotConfigured
from scrapy.http.request import NO_CALLBACK
from scrapy.utils.httpobj import urlparse_cached

from eventcrawl.download.responses import error_for_exception, error_for_status
from eventcrawl.model import signals
from eventcrawl.model.failures import Cause, CrawlError, FinalError, TooSoon

MAX_BYTES = 512 * 1024
_AS_IF_ABSENT = (Cause.REDIRECTS, Cause.TOO_LARGE, Cause.WRONG_FORMAT)


class Disallowed(CrawlError, IgnoreRequest):
    """Scrapy drops such a request quietly if it has no errback."""


class RobotsMiddleware:
    """Raises CrawlError for a disallowed address, and for any on a site whose rules are unknown."""

    def __init__(self, crawler: Crawler) -> None:
        if not crawler.settings.getbool("ROBOTSTXT_OBEY"):
            raise NotConfigured
        self._crawler = crawler
        # Rules for eventcrawl hold under any User-Agent, as do those for the name that it gives.
        both_names = f"{crawler.settings['USER_AGENT']} eventcrawl"
        self._agent = crawler.settings["ROBOTSTXT_USER_AGENT"] or both_names
        self._rules: dict[str, asyncio.Task[Protego | CrawlError]] = {}

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def process_request(self, request: Request) -> None:
        if request.meta.get("dont_obey_robotstxt") or request.meta.get("subscription"):
            return
        url = urlparse_cached(request)
        site = f"{url.scheme}://{url.netloc}"
        if site not in self._rules:
            self._rules[site] = asyncio.create_task(self._fetch(site, url.netloc))
        rules = await self._rules[site]
        if isinstance(rules, TooSoon):
            raise TooSoon(rules.message, rules.until)
        if isinstance(rules, CrawlError):
            raise FinalError(rules.cause, rules.message)
        if not rules.can_fetch(request.url, self._agent):
            self._crawler.stats.inc_value("robotstxt/forbidden")
            raise Disallowed(Cause.ROBOTS, f"{site}/robots.txt disallows {request.url}")

    async def _fetch(self, site: str, host: str) -> Protego | CrawlError:
        address = f"{site}/robots.txt"
        request = Request(address, meta={"dont_obey_robotstxt": True}, callback=NO_CALLBACK)
        try:
            response = await self._crawler.engine.download_async(request)
        except Exception as exception:
            error = error_for_exception(exception, address)
            return Protego.parse("") if error.cause in _AS_IF_ABSENT else error
        refusal = error_for_status(response)
        if refusal and (response.status >= 500 or refusal.cause is Cause.RATE_LIMITED):
            return refusal
        text = "" if refusal else response.body[:MAX_BYTES].decode("utf-8-sig", errors="replace")
        rules = Protego.parse(text)
        if delay := rules.crawl_delay(self._agent):
            self._crawler.signals.send_catch_log(signals.host_slowed, host=host, seconds=delay)
        return rules
