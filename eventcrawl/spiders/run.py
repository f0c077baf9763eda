"""A run under way. A spider that has one, as `spider.run`, gives listings."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import datetime
from typing import TYPE_CHECKING, Any, TypeVar

from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured

from eventcrawl.engine.outcome import judge
from eventcrawl.engine.reporter import Reporter
from eventcrawl.extensions.stopping import stop_crawl
from eventcrawl.model.failures import CrawlError
from eventcrawl.model.instants import current_time
from eventcrawl.model.run import FailedResponse, RunStart, Settlement
from eventcrawl.recipe.secrets import mask

if TYPE_CHECKING:
    from eventcrawl.recipe.schema import Expect
    from eventcrawl.storage.store import Store

T = TypeVar("T")


class Run:
    """Holds the run's report and its database, where it is recorded as soon as it is built.

    With no `store`, listings reach the feed and nothing else.
    An `offline` run replays a fixture, and must ask no outside service.
    """

    def __init__(
        self,
        crawler: Crawler,
        start: RunStart,
        store: Store | None,
        *,
        expect: Expect | None = None,
        offline: bool = False,
    ) -> None:
        self.start = start
        self.now = start.started_at
        self.store = store
        self.offline = offline
        self.reporter = Reporter()
        self.settlement = Settlement()
        self.finished = False
        self.id = store.begin_run(start) if store else None
        self._crawler = crawler
        self._expect = expect
        self._thread = ThreadPoolExecutor(1, "eventcrawl-store")

    @property
    def clock(self) -> datetime:
        return self.now if self.offline else current_time(self._crawler.settings["EVENTCRAWL_NOW"])

    @property
    def seconds_allowed(self) -> float | None:
        """From the start to the deadline, if there is one."""
        deadline = self.start.deadline_at
        return (deadline - self.start.started_at).total_seconds() if deadline else None

    async def call(self, function: Callable[..., T], *args: Any) -> T:
        """Run a blocking function on the one thread that writes to the database."""
        return await asyncio.get_running_loop().run_in_executor(self._thread, function, *args)

    def stop(self, error: CrawlError, evidence: FailedResponse | None = None) -> None:
        """Fail, and send no further request."""
        self.reporter.fail(error, evidence)
        stop_crawl(self._crawler)

    def finish(self) -> None:
        """Judge the run and store its report. This blocks."""
        if self.finished:
            return
        self.finished = True
        judge(self.reporter, self._expect)
        self.reporter.close()
        report = self.reporter.report
        report.rejections = [replace(each, row=mask(each.row)) for each in report.rejections]
        if self.store and self.id is not None:
            try:
                self.settlement = self.store.finish_run(self.id, report, now=self.clock)
                if not self.start.is_scheduled:  # the schedule learns once for all its runs
                    self.store.learn(now=self.clock, sparing=True)
            except CrawlError as error:
                self.reporter.fail(error)
            self.store.close()
        self._thread.shutdown(wait=False)


def find_run(crawler: Crawler) -> Run | None:
    """Return the spider's run. A user's spider has none, whatever its attributes are called."""
    run = getattr(crawler.spider, "run", None)
    return run if isinstance(run, Run) else None


def run_of(crawler: Crawler) -> Run:
    """Return the spider's run. If it has none, raise NotConfigured, which turns a component off."""
    if (run := find_run(crawler)) is None:
        raise NotConfigured
    return run
