"""A run's progress: one line that changes in a terminal, a line each half minute in a log."""

from __future__ import annotations

import logging
import sys
from time import monotonic
from typing import Self

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.utils.asyncio import create_looping_call

from eventcrawl.spiders.run import run_of

logger = logging.getLogger(__name__)

ERASE_LINE = "\r\x1b[K"


class ProgressExtension:
    def __init__(self, crawler: Crawler) -> None:
        self._run = run_of(crawler)
        logs_here = crawler.settings.getbool("LOG_ENABLED") and not crawler.settings["LOG_FILE"]
        self._terminal = logs_here and sys.stderr.isatty()
        self._began = monotonic()
        self._timer = create_looping_call(self._show)
        crawler.signals.connect(self._start, signals.spider_opened)
        crawler.signals.connect(self._end, signals.spider_closed)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def _start(self) -> None:
        self._timer.start(0.25 if self._terminal else 30, now=self._terminal)

    def _show(self) -> None:
        report = self._run.reporter.report
        line = (
            f"{self._run.start.source}: {report.counts['requests']} requests, "
            f"{report.counts['processed']} processed, {report.rejected.total()} rejected, "
            f"{monotonic() - self._began:.0f}s"
        )
        if self._terminal:
            print(ERASE_LINE + line, end="", file=sys.stderr, flush=True)
        else:
            logger.info(line)

    def _end(self) -> None:
        if self._timer.running:
            self._timer.stop()
        if self._terminal:
            print(ERASE_LINE, end="", file=sys.stderr, flush=True)
