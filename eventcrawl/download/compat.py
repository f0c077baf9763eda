"""Every use of a private or undocumented name of Scrapy, Twisted or scrapy-playwright.

Check this file first when one of them is upgraded; tests/download/test_compat.py fails when a
name is gone. It imports nothing slow, since the settings import it.
"""

from __future__ import annotations

import logging
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, Any

from scrapy.exceptions import IgnoreRequest
from scrapy.settings import default_settings

if TYPE_CHECKING:
    from playwright.async_api import Page
    from playwright.async_api import Response as BrowserResponse
    from scrapy import Request, Spider
    from scrapy.core.downloader.handlers.http11 import HTTP11DownloadHandler
    from scrapy.http import Response

from eventcrawl.model.failures import Cause, CrawlError

ERROR_LOGGERS = ("scrapy.utils.signal", "scrapy.extensions.feedexport")
"""Scrapy reports the failure of a signal handler, or of a feed, only by logging it to these."""


def is_error_of(record: logging.LogRecord, spider: Spider | None) -> bool:
    """Whether a record of ERROR_LOGGERS is an error in this spider's crawl."""
    return record.levelno >= logging.ERROR and getattr(record, "spider", None) is spider


def is_about_a_feed(record: logging.LogRecord) -> bool:
    """Whether the feed exporter logged the record, or is the signal handler that failed."""
    receiver = record.args.get("receiver") if isinstance(record.args, dict) else None
    return ERROR_LOGGERS[1] in (record.name, getattr(receiver, "__module__", None))


def feed_error(record: logging.LogRecord) -> CrawlError:
    """Return the failure that a record about a feed stands for."""
    error = record.exc_info[1] if record.exc_info else record.getMessage()
    return CrawlError(Cause.FEED, f"the feed could not be written: {error}")


def extensions_base_without(path: str) -> dict[str, int]:
    """Return a value for EXTENSIONS_BASE, which Scrapy asks projects to leave alone.

    The documented way, None in EXTENSIONS, still imports the extension.
    """
    return {each: n for each, n in default_settings.EXTENSIONS_BASE.items() if each != path}


def is_redirect_limit(error: BaseException) -> bool:
    """Whether Scrapy gave up at REDIRECT_MAX_TIMES. Only the message tells."""
    return isinstance(error, IgnoreRequest) and "max redirections" in str(error)


def choose_endpoints(handler: HTTP11DownloadHandler, choose: Callable[..., Any]) -> None:
    """Make each connection through `choose(scheme, host, port, Scrapy's own endpoint)`."""
    pool: Any = handler._pool
    connect = pool.getConnection
    pool.getConnection = lambda key, endpoint: connect(key, choose(*key[:3], endpoint))


def tls_policy(handler: HTTP11DownloadHandler) -> Any:
    """Return the IPolicyForHTTPS that the handler made from the TLS settings."""
    return handler._contextFactory


async def open_page(handler: Any, request: Request, spider: Spider) -> Page:
    """Have scrapy-playwright open a blank page, in the context that the request's meta names."""
    page: Page = await handler._create_page(request, spider)
    return page


async def load_directly(handler: Any, request: Request, page: Page, spider: Spider) -> Response:
    """Load the address as the browser would by itself, with no request intercepted."""
    response: Response = await handler._download_request_with_page(request, page, spider)
    return response


async def load_intercepted(handler: Any, request: Request, spider: Spider) -> Response:
    """Load the request in the page that its meta holds, with its method, headers and body."""
    response: Response = await handler._download_request_with_retry(request, spider)
    return response


def after_navigation(
    handler: Any, hook: Callable[[Request, Page, BrowserResponse | None], Awaitable[None]]
) -> None:
    """Await `hook` between loading a page and reading it. A PageMethod is not told the status."""
    navigate = handler._get_response_and_download

    async def navigate_then_hook(request: Request, page: Page, spider: Spider) -> Any:
        response, download = await navigate(request, page, spider)
        await hook(request, page, response)
        return response, download

    handler._get_response_and_download = navigate_then_hook
