"""Ending the process of a crawl that cannot end itself, because a database or a pattern is stuck.

LifecycleExtension stops a run at its deadline. This is the last resort, and loses nothing: the
database is safe against a kill at any moment.
"""

from __future__ import annotations

import asyncio
import logging
import os
import signal
import sys
import threading
from typing import Any, Self

from scrapy import signals as scrapy_signals
from scrapy.crawler import Crawler

from eventcrawl.extensions.stopping import stop_crawl
from eventcrawl.model import signals
from eventcrawl.model.failures import Cause, CrawlError
from eventcrawl.spiders.run import find_run

logger = logging.getLogger(__name__)

GRACE = 90.0
"""Seconds between the order to stop and the end. They outlast the wait for a restarting server."""

LAST_WRITE = 3
"""Seconds in which to store why the run ended."""


class Watchdog:
    """Ends the process if its block lasts GRACE seconds past the deadline, or past any stop.

    With `interrupts`, the first Ctrl-C or SIGTERM stops the crawl; one before the crawl begins,
    or a second, ends the process. Scrapy's handlers would wait for the loop and for every thread.
    """

    def __init__(self, crawler: Crawler, *, interrupts: bool) -> None:
        self._crawler, self._interrupts = crawler, interrupts
        self._loop = asyncio.get_event_loop()
        self._error = CrawlError(Cause.DEADLINE, "not done by the recipe's deadline")

    def __enter__(self) -> Self:
        self._loop.call_soon(self._on_interrupt, signal.SIG_DFL)  # once Scrapy has set its own
        self._crawler.signals.connect(self._started, scrapy_signals.engine_started)
        self._crawler.signals.connect(self._stopping, signals.stopping)
        return self

    def __exit__(self, *_: object) -> None:
        self._crawler.signals.disconnect(self._stopping, signals.stopping)
        self._on_interrupt(signal.SIG_DFL)
        if sys.platform != "win32":
            signal.setitimer(signal.ITIMER_REAL, 0)

    def _on_interrupt(self, handler: Any) -> None:
        if self._interrupts:
            signal.signal(signal.SIGINT, handler)
            signal.signal(signal.SIGTERM, handler)

    def _started(self) -> None:
        self._on_interrupt(self._interrupted)
        run = find_run(self._crawler)
        if run and run.seconds_allowed is not None:
            self._end_within(run.seconds_allowed + GRACE)

    def _interrupted(self, *_: Any) -> None:
        self._on_interrupt(signal.SIG_DFL)
        self._error = CrawlError(Cause.INTERRUPTED, "the run was stopped before its end")
        self._stopping()  # the event loop may be the thing that is stuck
        self._loop.call_soon_threadsafe(self._stop)

    def _stop(self) -> None:
        logger.info("Stopping; press Ctrl-C again to end at once")
        stop_crawl(self._crawler)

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
            if run := find_run(self._crawler):
                run.reporter.fail(self._error)
                cause = run.reporter.report.cause or cause
                closer = threading.Thread(target=run.finish)
                closer.start()
                closer.join(LAST_WRITE)
            stuck = "it was stuck on the database or in a page, so its process was ended"
            logger.error("%s failed (%s): %s", spider and spider.name, cause, stuck)
        finally:
            os._exit(1)


def exit_within_grace(status: int) -> None:
    """For a process whose work is done: Python's own exit waits for every thread, however stuck."""
    timer = threading.Timer(GRACE, os._exit, [status])
    timer.daemon = True
    timer.start()
