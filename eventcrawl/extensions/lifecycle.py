"""A run's deadline and end. Whatever goes wrong anywhere in Scrapy fails the run by name."""

from __future__ import annotations

import asyncio
import logging
from typing import Self

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.extensions.feedexport import FeedExporter
from twisted.python.failure import Failure

from eventcrawl.extensions.summary import log_summary
from eventcrawl.model.failures import Cause, CrawlError
from eventcrawl.parsing.text import shorten
from eventcrawl.spiders.run import run_of

# Scrapy reports a feed's trouble, and any signal handler's, only by logging it here.
_WATCHED = [
    logging.getLogger(name) for name in ("scrapy.utils.signal", "scrapy.extensions.feedexport")
]


class LifecycleExtension:
    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._run = run_of(crawler)
        self._deadline: asyncio.TimerHandle | None = None
        crawler.signals.connect(self._opened, signals.spider_opened)
        crawler.signals.connect(self._closed, signals.spider_closed)
        crawler.signals.connect(self._stopped, signals.engine_stopped)
        crawler.signals.connect(self._crashed, signals.spider_error)
        crawler.signals.connect(self._crashed, signals.item_error)
        for logger in _WATCHED:
            logger.addFilter(self._logged)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def _opened(self) -> None:
        feeds = self._crawler.settings.getdict("FEEDS")
        if feeds and self._crawler.get_extension(FeedExporter) is None:
            self._run.stop(CrawlError(Cause.FEED, "the feed's format or scheme is unknown"))
        start = self._run.start
        if start.deadline_at:
            seconds = (start.deadline_at - start.started_at).total_seconds()
            error = CrawlError(
                Cause.DEADLINE, f"not done after {seconds:g}s; raise the recipe's deadline"
            )
            self._deadline = asyncio.get_running_loop().call_later(seconds, self._run.stop, error)

    def _crashed(self, failure: Failure) -> None:
        error = failure.value
        self._run.reporter.fail(
            CrawlError(Cause.INTERNAL, f"{type(error).__name__}: {shorten(str(error), 200)}")
        )

    def _logged(self, record: logging.LogRecord) -> bool:
        if (
            record.levelno < logging.ERROR
            or getattr(record, "spider", None) is not self._crawler.spider
        ):
            return True
        error = record.exc_info[1] if record.exc_info else record.getMessage()
        if "feedexport" not in f"{record.name} {record.args}":
            self._run.reporter.fail(CrawlError(Cause.INTERNAL, shorten(repr(error), 200)))
            return True
        self._run.stop(CrawlError(Cause.FEED, f"the feed could not be written: {error}"))
        return False

    def _closed(self, reason: str) -> None:
        if self._deadline:
            self._deadline.cancel()
        reporter = self._run.reporter
        if reason == "shutdown" and not reporter.report.failed:
            reporter.fail(CrawlError(Cause.INTERRUPTED, "the run was stopped before its end"))
        elif reason not in ("finished", "shutdown"):
            reporter.leave_gap(f"Scrapy closed the crawl: {reason}")

    async def _stopped(self) -> None:
        for logger in _WATCHED:
            logger.removeFilter(self._logged)
        await self._run.call(self._run.finish)
        report, stats = self._run.reporter.report, self._crawler.stats
        for name, count in report.counts.items():
            stats.set_value(f"eventcrawl/{name}", count)
        stats.set_value("eventcrawl/cause", report.cause)
        log_summary(self._run)
