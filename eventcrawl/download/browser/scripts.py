"""Running a method of scraper.py, and passing its items on as a JSON response."""

from __future__ import annotations

import json
from collections.abc import Awaitable, Callable, Mapping
from typing import Any

from playwright.async_api import Error, Page
from playwright.async_api import TimeoutError as BrowserTimeout
from scrapy.http import Response

from eventcrawl.model.failures import Cause, CrawlError
from eventcrawl.parsing.text import shorten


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
