"""A crawl that has a process to itself always ends, even if a database or a pattern is stuck.

Ending the process at any moment loses nothing, so that is the last resort.
"""

from __future__ import annotations

import asyncio
import logging
import os
import signal
import sys
import threading
from typing import Any

from scrapy import signals as scrapy_signals
from scrapy.crawler import Crawler

from eventcrawl.model import signals
from eventcrawl.model.failures import Cause, CrawlError

logger = logging.getLogger(__name__)

GRACE = 90.0
"""Seconds between the order to stop and the end. They outlast the wait for a restarting server."""

LAST_WRITE = 3


class Interrupts:
    """The first Ctrl-C or SIGTERM closes the run. One before it begins, or a second, is the end.

    Scrapy's own handlers wait for the event loop, and then for every thread.
    """

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._loop = asyncio.get_event_loop()
        self._stopper: asyncio.Task[None] | None = None
        self._error = CrawlError(Cause.DEADLINE, "not done by the recipe's deadline")
        self._loop.call_soon(_handle_with, signal.SIG_DFL)  # once Scrapy has set its own
        crawler.signals.connect(self._started, scrapy_signals.engine_started)
        crawler.signals.connect(self._stopping, signals.stopping)

    def _started(self) -> None:
        _handle_with(self._interrupted)
        run = getattr(self._crawler.spider, "run", None)
        if run and run.start.deadline_at:
            self._end_within((run.start.deadline_at - run.start.started_at).total_seconds() + GRACE)

    def _interrupted(self, *_: Any) -> None:
        _handle_with(signal.SIG_DFL)
        self._error = CrawlError(Cause.INTERRUPTED, "the run was stopped before its end")
        self._stopping()
        self._loop.call_soon_threadsafe(self._stop)

    def _stop(self) -> None:
        logger.info("Stopping; press Ctrl-C again to end at once")
        self._stopper = asyncio.create_task(self._crawler.stop_async())

    def _stopping(self) -> None:
        self._end_within(GRACE)

    def _end_within(self, seconds: float) -> None:
        # A signal, because a regular expression that runs away lets no other thread run.
        if sys.platform != "win32" and not 0 < signal.getitimer(signal.ITIMER_REAL)[0] < seconds:
            signal.signal(signal.SIGALRM, self._end)
            signal.setitimer(signal.ITIMER_REAL, min(seconds, 10**8))

    def _end(self, *_: Any) -> None:
        try:
            cause, spider = self._error.cause, self._crawler.spider
            if run := getattr(spider, "run", None):
                run.reporter.fail(self._error)
                cause = run.reporter.report.cause
                closer = threading.Thread(target=run.finish)
                closer.start()
                closer.join(LAST_WRITE)
            stuck = "it was stuck on the database or in a page, so its process was ended"
            logger.error("%s failed (%s): %s", spider and spider.name, cause, stuck)
        finally:
            os._exit(1)


def _handle_with(handler: Any) -> None:
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, handler)
