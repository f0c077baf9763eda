"""scrapy-playwright, on a browser that it does not own, with pages that are used again."""

from __future__ import annotations

from collections import defaultdict
from typing import Any, NamedTuple

from playwright.async_api import Browser, Error, Page
from playwright.async_api import Request as BrowserRequest
from playwright.async_api import Response as BrowserResponse
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response, TextResponse
from scrapy_playwright.handler import ScrapyPlaywrightDownloadHandler

from eventcrawl.download import compat
from eventcrawl.download.browser.actions import prepare, run_script
from eventcrawl.download.browser.job import RenderJob
from eventcrawl.download.responses import header
from eventcrawl.parsing.links import origin

_BROWSERS_OWN = ("accept", "accept-encoding", "accept-language", "cookie", "user-agent")


class _Context(NamedTuple):
    """What the pages of one browser context have in common."""

    session: str | None
    user_agent: str
    language: str

    @classmethod
    def of(cls, request: Request, job: RenderJob) -> _Context:
        headers = request.headers.to_unicode_dict()
        return cls(job.session, headers.get("User-Agent", ""), headers.get("Accept-Language", ""))


class Bridge(ScrapyPlaywrightDownloadHandler):  # type: ignore[misc]
    def __init__(self, crawler: Crawler, browser: Browser, page_timeout: float) -> None:
        super().__init__(crawler)
        assert crawler.spider
        self.spider = crawler.spider
        self.browser = browser
        self.config.navigation_timeout_ms = page_timeout * 1000
        self.config.target_closed_max_retries = 0
        self.process_request_headers = _headers_for
        self._idle: dict[tuple[_Context, bool], list[Page]] = defaultdict(list)
        compat.after_navigation(self, _prepare_if_ok)

    async def take_page(self, request: Request, job: RenderJob) -> Page:
        """A script gets a blank page; anything else may get a used one."""
        context = _Context.of(request, job)
        if (idle := self._idle[context, _is_plain(request)]) and job.script is None:
            return idle.pop()
        options = {
            "user_agent": context.user_agent,
            "extra_http_headers": {"Accept-Language": context.language} if context.language else {},
            "service_workers": "block",
        }
        meta = {"playwright_context": repr(context), "playwright_context_kwargs": options}
        page = await compat.open_page(self, request.replace(meta=meta), self.spider)
        page.set_default_timeout(self.config.navigation_timeout_ms or 0)
        return page

    async def load(self, request: Request, job: RenderJob, page: Page) -> Response:
        if job.script:
            response = await run_script(job.script, page, request.url)
            await page.close()
            return response
        if "#" in request.url:
            await page.goto("about:blank")  # or a change of fragment alone would load nothing
        answers: list[BrowserResponse] = []

        def note(answer: BrowserResponse) -> None:
            if answer.request.is_navigation_request():
                answers.append(answer)

        page.on("response", note)
        try:
            response = await self._visit(request, job, page)
        except Error as error:
            # Chromium takes an error status with no body for a failure to load.
            if "ERR_HTTP_RESPONSE_CODE_FAILURE" not in error.message or not answers:
                raise
            await page.close()
            last = answers[-1]
            return Response(last.url, last.status, last.headers, request=request)
        page.remove_listener("response", note)
        self._idle[_Context.of(request, job), _is_plain(request)].append(page)
        if isinstance(response, TextResponse):
            # The body is the browser's text encoded anew, perhaps not in the server's charset.
            mime = header(response.headers, "Content-Type").partition(";")[0] or "text/html"
            response.headers["Content-Type"] = f"{mime}; charset={response.encoding}"
        return response.replace(request=request)

    async def close_contexts(self) -> None:
        for wrapper in list(self.context_wrappers.values()):
            await wrapper.context.close()

    async def _visit(self, request: Request, job: RenderJob, page: Page) -> Response:
        meta = {"playwright_page": page, "playwright_include_page": True, "render": job}
        sent = request.replace(meta=meta)
        # Intercepting costs a round trip for all that a page loads, and turns its cache off.
        if _is_plain(request):
            return await compat.load_directly(self, sent, page, self.spider)
        return await compat.load_intercepted(self, sent, self.spider)


async def _prepare_if_ok(request: Request, page: Page, response: BrowserResponse | None) -> None:
    # An error page is the answer; waiting there for rows would hide its status.
    if response is not None and response.ok:
        await prepare(page, request.meta["render"])


def _is_plain(request: Request) -> bool:
    """Whether the browser would send this request by itself."""
    names = request.headers.to_unicode_dict()
    return request.method == "GET" and all(name.lower() in _BROWSERS_OWN for name in names)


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
