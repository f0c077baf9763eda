"""A run's deadline, its failure on any error inside Scrapy, and its end."""

from __future__ import annotations

import asyncio
import logging
from typing import Self

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.extensions.feedexport import FeedExporter
from twisted.python.failure import Failure

from eventcrawl.download import compat
from eventcrawl.model.failures import Cause, CrawlError
from eventcrawl.parsing.text import shorten
from eventcrawl.spiders.run import Run, run_of

logger = logging.getLogger(__name__)

_ALWAYS = ("processed", "created", "updated", "unchanged", "venues_created")
_IF_ANY = {
    "past": "past",
    "private": "private",
    "skipped_fresh": "requests skipped as fresh",
    "not_modified": "not modified",
}
_FOLDS = {
    "repeated": "repeated",
    "day_only": "repeated without a time",
    "moved": "repeated on the date they were moved from",
}


class LifecycleExtension:
    """Stops the run at its deadline. When the engine stops, finishes it and logs a summary."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._run = run_of(crawler)
        self._deadline: asyncio.TimerHandle | None = None
        crawler.signals.connect(self._opened, signals.spider_opened)
        crawler.signals.connect(self._closed, signals.spider_closed)
        crawler.signals.connect(self._stopped, signals.engine_stopped)
        crawler.signals.connect(self._crashed, signals.spider_error)
        crawler.signals.connect(self._crashed, signals.item_error)
        for name in compat.ERROR_LOGGERS:
            logging.getLogger(name).addFilter(self._logged)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def _opened(self) -> None:
        feeds = self._crawler.settings.getdict("FEEDS")
        if feeds and self._crawler.get_extension(FeedExporter) is None:
            self._run.stop(CrawlError(Cause.FEED, "the feed's format or scheme is unknown"))
        if (seconds := self._run.seconds_allowed) is not None:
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
        """Fail the run for an error that Scrapy only logs. A feed's is kept out of the log."""
        if not compat.is_error_of(record, self._crawler.spider):
            return True
        if compat.is_about_a_feed(record):
            self._run.stop(compat.feed_error(record))
            return False
        error = record.exc_info[1] if record.exc_info else record.getMessage()
        self._run.reporter.fail(CrawlError(Cause.INTERNAL, shorten(repr(error), 200)))
        return True

    def _closed(self, reason: str) -> None:
        if self._deadline:
            self._deadline.cancel()
        reporter = self._run.reporter
        if reason == "shutdown" and not reporter.report.failed:
            reporter.fail(CrawlError(Cause.INTERRUPTED, "the run was stopped before its end"))
        elif reason not in ("finished", "shutdown"):
            reporter.leave_gap(f"Scrapy closed the crawl: {reason}")

    async def _stopped(self) -> None:
        for name in compat.ERROR_LOGGERS:
            logging.getLogger(name).removeFilter(self._logged)
        await self._run.call(self._run.finish)
        report, stats = self._run.reporter.report, self._crawler.stats
        for name, count in report.counts.items():
            stats.set_value(f"eventcrawl/{name}", count)
        stats.set_value("eventcrawl/cause", report.cause)
        _log_summary(self._run)


def _log_summary(run: Run) -> None:
    report, source = run.reporter.report, run.start.source
    counts = report.counts
    shown = _ALWAYS if run.store else _ALWAYS[:1]
    figures = [f"{counts[name]} {name.replace('_', ' ')}" for name in shown]
    figures += [f"{counts[name]} {words}" for name, words in _IF_ANY.items() if counts[name]]
    figures += [f"{count} {_FOLDS[why]}" for why, count in sorted(report.folded.items())]
    figures.append(f"{report.rejected.total()} rejected")
    logger.info("%s: %s (%d requests)", source, ", ".join(figures), counts["requests"])
    for reason, count in report.rejected.most_common():
        details = (f", such as: {row.detail}" for row in report.rejections if row.reason == reason)
        logger.warning("%d rejected for %s%s", count, reason, next(details, ""))
    for warning in report.warnings:
        logger.warning("%s", warning)
    for gap, _ in run.reporter.gaps.most_common(5):
        logger.warning("incomplete, so nothing is withdrawn: %s", gap)
    settlement = run.settlement
    if settlement.missing or settlement.withdrawn:
        logger.info("%d no longer listed, %d withdrawn", settlement.missing, settlement.withdrawn)
    if settlement.held:
        logger.warning(
            "%d listings vanished at once; they are held, not withdrawn", settlement.held
        )
    if report.failed:
        more = f" (and {counts['failures'] - 1} more failures)" if counts["failures"] > 1 else ""
        logger.error("%s failed (%s): %s%s", source, report.cause, report.message, more)
    elif report.cause:
        logger.warning("%s (%s): %s", source, report.cause, report.message)
