"""The extension that runs lookups at the end of a crawl, in what is left of its time."""

from __future__ import annotations

import logging
import math
import time
from typing import TYPE_CHECKING, Self

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured

from eventcrawl.model.failures import CrawlError
from eventcrawl.spiders.run import run_of

if TYPE_CHECKING:
    from eventcrawl.storage.store import Store

logger = logging.getLogger(__name__)

_MARGIN = 10  # seconds before the deadline, in which to store the last answers and end the run


class LookupExtension:
    """Runs a lookup pass when the spider closes. A failure is logged, and never fails the run."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._run = run = run_of(crawler)
        if run.store is None or run.offline:
            raise NotConfigured
        deadline = run.start.deadline_at
        allowed = (deadline - run.start.started_at).total_seconds() if deadline else math.inf
        self._deadline = time.monotonic() + allowed - _MARGIN
        crawler.signals.connect(self._closed, signals.spider_closed)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def _closed(self) -> None:
        try:
            await self._run.call(self._look_up, self._run.store)
        except CrawlError as error:
            logger.warning("Lookups were skipped: %s", error)

    def _look_up(self, store: Store) -> None:
        from eventcrawl.lookups.passes import run_pass  # late: it loads SQLAlchemy

        for totals in run_pass(store, self._crawler.settings, time_left=self._time_left):
            for name in ("found", "not_found", "waiting", "requests"):
                key = f"lookups/{totals.service.name}/{name}"
                self._crawler.stats.set_value(key, getattr(totals, name))
            if totals.failed:
                logger.warning("%s; stopped: %s", totals, totals.problem)
            elif totals.found or totals.requests or totals.waiting:
                logger.info("%s", totals)

    def _time_left(self) -> float:
        """Return the seconds left for lookups: 0 once the crawl is told to stop."""
        return self._deadline - time.monotonic() if self._crawler.crawling else 0
