"""scrapy-playwright, on a browser that it does not own, with pages that are used again."""

from __future__ import annotations

from collections import defaultdict
from typing import Any

from playwright.async_api import Browser, Page
from playwright.async_api import Request as BrowserRequest
from scrapy import Request, Spider
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy_playwright.handler import ScrapyPlaywrightDownloadHandler

from eventcrawl.browser.actions import prepare
from eventcrawl.browser.job import RenderJob
from eventcrawl.browser.scripts import run_script
from eventcrawl.parsing.links import origin

_BROWSERS_OWN = ("accept", "accept-encoding", "cookie")


class Bridge(ScrapyPlaywrightDownloadHandler):
    def __init__(self, crawler: Crawler, browser: Browser, page_timeout: float) -> None:
        super().__init__(crawler)
        self.browser = browser
        self.config.navigation_timeout_ms = page_timeout * 1000
        self.config.target_closed_max_retries = 0
        self.process_request_headers = _headers_for
        self._context_options = {
            "user_agent": crawler.settings["USER_AGENT"],
            "service_workers": "block",
        }
        self._idle: dict[str, list[Page]] = defaultdict(list)

    async def take_page(self, request: Request, job: RenderJob) -> Page:
        """A script gets a blank page; anything else may get a used one."""
        context = job.session or "default"
        if self._idle[context] and job.script is None:
            return self._idle[context].pop()
        meta = {"playwright_context": context, "playwright_context_kwargs": self._context_options}
        page: Page = await self._create_page(request.replace(meta=meta), self._spider)
        page.set_default_timeout(self.config.navigation_timeout_ms or 0)
        return page

    async def load(self, request: Request, job: RenderJob, page: Page) -> Response:
        if job.script:
            response = await run_script(job.script, page, request.url)
            await page.close()
            return response
        if "#" in request.url:
            await page.goto("about:blank")  # or a change of fragment alone would load nothing
        meta = {"playwright_page": page, "playwright_include_page": True, "render": job}
        response = await self._download_request_with_retry(request.replace(meta=meta), self._spider)
        self._idle[job.session or "default"].append(page)
        return response.replace(request=request)

    async def close_contexts(self) -> None:
        for wrapper in list(self.context_wrappers.values()):
            await wrapper.context.close()

    @property
    def _spider(self) -> Spider:
        assert self._crawler.spider
        return self._crawler.spider

    async def _get_response_and_download(self, request: Request, page: Page, spider: Spider) -> Any:
        response, download = await super()._get_response_and_download(request, page, spider)
        # An error page is the answer; waiting there for rows would hide its status.
        if response is not None and response.ok:
            await prepare(page, request.meta["render"])
        return response, download


def _headers_for(
    *, playwright_request: BrowserRequest, scrapy_request_data: dict[str, Any], **_: Any
) -> dict[str, str]:
    """The recipe's headers go with its own site's pages, and with nothing else that they load."""
    headers = playwright_request.headers
    same_site = origin(playwright_request.url) == origin(scrapy_request_data["url"])
    if not (same_site and playwright_request.is_navigation_request()):
        return headers
    ours = {
        name.lower(): value
        for name, value in scrapy_request_data["headers"].to_unicode_dict().items()
    }
    return headers | {name: value for name, value in ours.items() if name not in _BROWSERS_OWN}
