"""Rendering that always ends: a stuck script or a dead browser costs one attempt."""

from __future__ import annotations

import asyncio
import re
from contextlib import suppress

from playwright.async_api import Page
from playwright.async_api import TimeoutError as BrowserTimeout
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response

from eventcrawl.download.browser.bridge import Bridge
from eventcrawl.download.browser.chromium import CHROMIUM, PATIENCE
from eventcrawl.model.failures import Cause, CrawlError
from eventcrawl.parsing.settings import duration_setting
from eventcrawl.parsing.text import shorten

MAX_PAGES = 4
LAUNCH_TIMEOUT = 60

_NETWORK_CAUSES = {
    "NAME_NOT_RESOLVED|NAME_RESOLUTION": Cause.DNS,
    "CERT|SSL": Cause.TLS,
    "TOO_MANY_REDIRECTS": Cause.REDIRECTS,
    "TIMED_OUT": Cause.TIMEOUT,
    "HTTP_RESPONSE_CODE_FAILURE": Cause.HTTP_ERROR,
    "UNSAFE|BLOCKED_BY": Cause.FORBIDDEN_ADDRESS,
    "": Cause.CONNECTION,
}


class Renderer:
    """With EVENTCRAWL_KEEP_BROWSER, Chromium outlives the crawl for the process's next one."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        name = "POOL_PAGE_TIMEOUT"
        self._page_timeout = duration_setting(name, crawler.settings[name]).total_seconds()
        self._bridge: Bridge | None = None
        self._pages = asyncio.Semaphore(MAX_PAGES)
        CHROMIUM.users += 1

    async def render(self, request: Request) -> Response:
        async with self._pages:
            bridge = page = None
            try:
                async with asyncio.timeout(LAUNCH_TIMEOUT):
                    bridge = await self._connect()
                async with asyncio.timeout(request.meta["download_timeout"]):
                    page = await bridge.take_page(request, request.meta["render"])
                    return await bridge.load(request, request.meta["render"], page)
            except Exception as error:
                if bridge:
                    await _drop(bridge, page)
                raise _named(error, request) from error

    async def close(self) -> None:
        CHROMIUM.users -= 1
        if not CHROMIUM.users and not self._crawler.settings.getbool("EVENTCRAWL_KEEP_BROWSER"):
            await CHROMIUM.discard()
        elif self._bridge:
            with suppress(Exception):
                await asyncio.wait_for(self._bridge.close_contexts(), PATIENCE)

    async def _connect(self) -> Bridge:
        settings = self._crawler.settings
        browser = await CHROMIUM.get(
            settings["EVENTCRAWL_CHROMIUM"], settings.getdict("PLAYWRIGHT_LAUNCH_OPTIONS")
        )
        if self._bridge is None or self._bridge.browser is not browser:
            self._bridge = Bridge(self._crawler, browser, self._page_timeout)
        return self._bridge


async def _drop(bridge: Bridge, page: Page | None) -> None:
    """Close a page that failed. A browser that then does not answer is replaced."""
    try:
        async with asyncio.timeout(PATIENCE):
            if page:
                await page.close()
            await (await bridge.browser.new_browser_cdp_session()).detach()
    except Exception:
        await CHROMIUM.discard(bridge.browser)


def _named(error: Exception, request: Request) -> CrawlError:
    if isinstance(error, CrawlError):
        return error
    if isinstance(error, TimeoutError | BrowserTimeout):
        limit = "POOL_PAGE_TIMEOUT" if isinstance(error, BrowserTimeout) else "SCRAPE_TIMEOUT"
        return CrawlError(Cause.TIMEOUT, f"rendering {request.url} took longer than {limit}")
    if code := re.search(r"net::ERR_(\w+)", str(error)):
        cause = next(cause for words, cause in _NETWORK_CAUSES.items() if re.search(words, code[1]))
        return CrawlError(cause, f"the browser could not load {request.url} ({code[0]})")
    return CrawlError(
        Cause.BROWSER, f"the browser failed on {request.url}: {shorten(str(error), 200)}"
    )
