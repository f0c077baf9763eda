"""Telling every component that the crawl is being stopped; Scrapy itself only waits for them."""

from __future__ import annotations

from typing import Self

from scrapy import signals as scrapy_signals
from scrapy.crawler import Crawler
from scrapy.utils.asyncio import create_looping_call

from eventcrawl.model import signals

INTERVAL = 0.1


class StoppingExtension:
    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._watch = create_looping_call(self._look)
        crawler.signals.connect(self._start, scrapy_signals.spider_opened)
        crawler.signals.connect(self._end, scrapy_signals.spider_closed)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def _start(self) -> None:
        self._watch.start(INTERVAL, now=False)

    def _look(self) -> None:
        if not self._crawler.crawling:
            self._crawler.signals.send_catch_log(signals.stopping)

    def _end(self) -> None:
        if self._watch.running:
            self._watch.stop()
