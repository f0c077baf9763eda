"""The one way to stop a crawl early.

Scrapy's own stop waits for every download, and tells no component that it has begun.
"""

from __future__ import annotations

import asyncio
from typing import Self

from scrapy import signals as scrapy_signals
from scrapy.crawler import Crawler

from eventcrawl.model import signals


def stop_crawl(crawler: Crawler) -> None:
    """Give up all waits and downloads, and close the spider. Safe at any time, and repeatedly."""
    crawler.signals.send_catch_log(signals.stopping)


class StoppingExtension:
    """Stops the engine when `stop_crawl` is called."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._stopper: asyncio.Task[None] | None = None
        crawler.signals.connect(self._stop, signals.stopping)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def _stop(self) -> None:
        crawler = self._crawler
        if self._stopper or not crawler.crawling:
            return
        if crawler.engine.running:
            self._stopper = asyncio.create_task(crawler.stop_async())
        else:
            # Scrapy ignores a stop until its engine runs, which engine_started is too early for.
            # One of these two is the first thing that a running engine sends.
            crawler.signals.connect(self._stop, scrapy_signals.request_scheduled)
            crawler.signals.connect(self._stop, scrapy_signals.scheduler_empty)
