"""What a recipe does in a page: its actions, the wait for its rows, or its scraper.py."""

from __future__ import annotations

import asyncio
import json
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from typing import Any

from playwright.async_api import Error, Page
from playwright.async_api import TimeoutError as BrowserTimeout
from scrapy.http import Response

from eventcrawl.download.browser.job import RenderJob
from eventcrawl.extract.challenges import challenge_error
from eventcrawl.model.failures import Cause, CrawlError, FinalError
from eventcrawl.parsing.text import shorten
from eventcrawl.recipe.endpoint_schema import Action

QUIET_LIMIT = 5000
"""Milliseconds to wait for the network to go quiet; some pages poll for ever."""
GRACE = 1000
"""Milliseconds more for rows that a timer adds."""

_WHEN_PRESENT = """selector => new Promise(resolve => {
    const look = () => document.querySelector(selector) && (observer.disconnect(), resolve());
    const observer = new MutationObserver(look);
    look();
    observer.observe(document, {childList: true, subtree: true, attributes: true});
})"""


async def prepare(page: Page, job: RenderJob) -> None:
    if not job.actions:
        await _settle(page, job.ready)
    for number, action in enumerate(job.actions, 1):
        try:
            await _perform(page, action)
        except BrowserTimeout:
            if block := challenge_error(page.url, await page.content()):
                raise block from None
            if job.may_be_empty and action.type == "wait":
                await page.wait_for_load_state("networkidle", timeout=GRACE)
                return
            message = f"action {number} ({action.type} {action.selector!r}) timed out on {page.url}"
            raise CrawlError(Cause.TIMEOUT, message) from None
        except Error as error:
            if page.is_closed() or "crashed" in error.message or "has been closed" in error.message:
                raise
            message = f"action {number} ({action.type}) failed: {shorten(error.message, 200)}"
            raise FinalError(Cause.BROWSER, message) from None


async def _perform(page: Page, action: Action) -> None:
    selector, timeout = action.selector or "", action.timeout
    match action.type:
        case "wait":
            await page.locator(selector).first.wait_for(timeout=timeout)
        case "click":
            await page.click(selector, timeout=timeout)
            await page.wait_for_load_state()
        case "type":
            await page.fill(selector, action.text or "", timeout=timeout)
        case "sleep":
            await asyncio.sleep((action.ms or 0) / 1000)
        case "evaluate":
            await page.evaluate(action.script or "")
        case "scroll":
            pixels = action.amount if isinstance(action.amount, int) else 10**9
            up = action.direction == "up" and action.amount != "bottom"
            await page.evaluate("top => window.scrollBy(0, top)", -pixels if up else pixels)


async def _settle(page: Page, ready: str) -> None:
    """Wait for the rows, or until it is clear that none will come."""

    async def quiet() -> None:
        with suppress(BrowserTimeout):
            await page.wait_for_load_state("networkidle", timeout=QUIET_LIMIT)
        await asyncio.sleep(GRACE / 1000 if ready else 0)

    async def rows() -> None:
        # Playwright's own wait first loads its whole selector engine into the page.
        with suppress(Error):
            await page.evaluate(_WHEN_PRESENT, ready)
            return
        try:
            await page.locator(ready).first.wait_for(state="attached")
        except Error:  # a selector that only the extractor knows
            await quiet()

    waits = [asyncio.create_task(wait()) for wait in ((quiet, rows) if ready else (quiet,))]
    try:
        await asyncio.wait(waits, return_when=asyncio.FIRST_COMPLETED)
    finally:
        for wait in waits:
            wait.cancel()
        await asyncio.gather(*waits, return_exceptions=True)


async def run_script(script: Callable[[Page], Awaitable[Any]], page: Page, url: str) -> Response:
    """The method returns a ScrapeResult, a mapping with its keys, or just the items."""
    try:
        result = await script(page)
        fields = {"items": result} if isinstance(result, list) else result
        fields = fields if isinstance(fields, Mapping) else vars(fields)
        data = {
            "items": [dict(item) for item in fields["items"]],
            "has_next": bool(fields.get("has_next")),
            "total_items": fields.get("total_items"),
            "total_pages": fields.get("total_pages"),
        }
        body = json.dumps(data, default=str).encode()
    except Exception as error:
        in_browser = isinstance(error, Error) and (page.is_closed() or "net::" in error.message)
        if in_browser or isinstance(error, BrowserTimeout):
            raise
        message = f"scraper.py failed: {type(error).__name__}: {shorten(str(error), 300)}"
        raise CrawlError(Cause.SCRAPER, message) from error
    reached = page.url if page.url.startswith("http") else url
    return Response(reached, body=body, headers={"Content-Type": "application/json"})
