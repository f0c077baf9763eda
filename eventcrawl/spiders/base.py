"""What the recipe and site spiders share, and what sets them apart from a stock spider."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, Self, TypeVar

from scrapy import Request, Spider, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import StopDownload
from scrapy.http import Headers
from scrapy.settings import default_settings
from scrapy.utils.python import global_object_name

from eventcrawl.download.responses import header
from eventcrawl.extensions.addon import Addon, add_missing, warn_of_ignored
from eventcrawl.extract.page import Page
from eventcrawl.parsing.links import MAX_URL_LENGTH
from eventcrawl.parsing.settings import count_setting

T = TypeVar("T")

SLOW_TO_PARSE = 500_000
SLOW_TO_SEARCH = 100_000
"""Bytes of a page. Reading even the small ones on a thread would cost a crawl more time."""

_MEDIA = ("image/", "audio/", "video/", "font/", "application/pdf", "application/zip")
_READING = ThreadPoolExecutor(1, "eventcrawl-reading")
_IGNORED = {
    name: advice
    for names, advice in {
        "DEPTH_PRIORITY DEPTH_STATS_VERBOSE": "links are followed breadth first, to DEPTH_LIMIT",
        "DUPEFILTER_CLASS DUPEFILTER_DEBUG": "each link is always followed once",
        "HTTPERROR_ALLOW_ALL HTTPERROR_ALLOWED_CODES": (
            "an error page is reported and never read; `crawl site` lists each page's status"
        ),
        "JOBDIR SCHEDULER_DISK_QUEUE SCHEDULER_START_DISK_QUEUE": (
            "a crawl cannot be resumed; run it again, and a recipe skips its fresh detail pages"
        ),
        "REFERER_ENABLED REFERRER_POLICY REFERRER_POLICIES": (
            "no Referer is sent; give one in a recipe's `headers` or in DEFAULT_REQUEST_HEADERS"
        ),
        "SCHEDULER_START_MEMORY_QUEUE": "first requests wait in SCHEDULER_MEMORY_QUEUE",
        "URLLENGTH_LIMIT": f"it is always {MAX_URL_LENGTH}; use `follow` or `scope`",
    }.items()
    for name in names.split()
}


class ProjectSpider(Spider):
    """Judges order, statuses, depth and repeats itself, so Scrapy's components for them are off.

    A request with `meta["skip_media"]` ends after its headers if it is a picture or the like.
    """

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **kwargs: Any) -> Self:
        settings = crawler.settings
        warn_of_ignored(settings, _IGNORED)
        add_missing(settings, "ADDONS", {global_object_name(Addon): 0})
        stock = default_settings.SPIDER_MIDDLEWARES_BASE
        add_missing(settings, "SPIDER_MIDDLEWARES", dict.fromkeys(stock))
        offsite = "scrapy.downloadermiddlewares.offsite.OffsiteMiddleware"
        add_missing(settings, "DOWNLOADER_MIDDLEWARES", {offsite: None})
        # First in, first out: rows keep their page's order, and pages their list's.
        settings.set("SCHEDULER_MEMORY_QUEUE", "scrapy.squeues.FifoMemoryQueue", "addon")
        settings.set("SCHEDULER_PRIORITY_QUEUE", "scrapy.pqueues.ScrapyPriorityQueue", "addon")
        # Requests share state with their spider, which a queue on disk would copy and lose.
        settings.set("JOBDIR", None, "cmdline")
        crawler.signals.connect(_skip_media, signals.headers_received)
        return super().from_crawler(crawler, *args, **kwargs)

    @property
    def depth_limit(self) -> int | None:
        """DEPTH_LIMIT, or None for no limit. Raise CrawlError if it is no whole number."""
        unlimited = str(self.settings["DEPTH_LIMIT"]).strip() in ("0", "", "None")
        return None if unlimited else count_setting(self.settings, "DEPTH_LIMIT", 0)

    async def read_aside(self, page: Page, read: Callable[[], T], *, finds_events: bool) -> T:
        """Call `read`; on a thread if it may be slow, so that downloads and heartbeats go on.

        It must change no shared state. Nor may it run a recipe's regular expressions: only the
        main thread can be interrupted in one that runs away.
        """
        if len(page.body) > (SLOW_TO_SEARCH if finds_events else SLOW_TO_PARSE):
            return await asyncio.get_running_loop().run_in_executor(_READING, read)
        return read()


def _skip_media(headers: Headers, request: Request) -> None:
    kind = header(headers, "Content-Type").lower()
    if kind.startswith(_MEDIA) and request.meta.get("skip_media"):
        raise StopDownload(fail=False)
