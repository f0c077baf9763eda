"""The spider that walks a site and gives its pages."""

from __future__ import annotations

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from functools import partial
from typing import TYPE_CHECKING, Any, Self

from scrapy import Request, Spider, signals
from scrapy.crawler import Crawler
from scrapy.http import Response
from twisted.python.failure import Failure

from eventcrawl.download.browser.job import RenderJob
from eventcrawl.download.causes import error_for_exception
from eventcrawl.engine.site.addresses import normal_url
from eventcrawl.engine.site.frontier import Frontier
from eventcrawl.engine.site.options import SiteOptions
from eventcrawl.engine.site.reading import PageReader, failure_of, without
from eventcrawl.engine.site.tally import Tally
from eventcrawl.model.api import CrawledPage, CrawlStats
from eventcrawl.model.failures import Cause, CrawlError
from eventcrawl.model.instants import current_time
from eventcrawl.spiders import site_responses, site_setup

if TYPE_CHECKING:
    from eventcrawl.spiders.run import Run
    from eventcrawl.spiders.site_job import JobRecorder
    from eventcrawl.spiders.site_saving import Saver
    from eventcrawl.storage.store import Store

logger = logging.getLogger(__name__)

WINDOW = 32
"""Pages that may be on their way at once. A reader that stalls holds the crawl at this many."""
MAX_REFUSALS = 10
"""After this many blocks in a row, a crawl that follows links stops asking."""

# Slow pages are read here, so that they stop neither the downloads nor a job's heartbeat.
_READING = ThreadPoolExecutor(1, "eventcrawl-reading")


class SiteSpider(Spider):
    """Takes the arguments of SiteOptions and `rate_limit`, or a stored crawl's id as `job`.

    For other parts of the project: `_deliver`, a coroutine function, gets the pages in place of
    the feed, and `_store` is an open database through which to share rate limits and to save.
    """

    name = "site"

    options: SiteOptions
    rate_limit: timedelta | None
    store: Store | None
    run: Run | None = None  # only when listings are saved
    stop_reason: str | None = None
    error: CrawlError | None = None
    _deliver: Callable[[CrawledPage], Awaitable[None]] | None
    _recorder: JobRecorder | None = None
    _saver: Saver | None = None
    _frontier: Frontier
    _reader: PageReader
    _tally: Tally
    _first_failure: CrawlError | None = None
    _refusals = 0
    _stopper: asyncio.Task[None] | None = None

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **kwargs: Any) -> Self:
        """Raise CrawlError if an argument is wrong."""
        spider, settings = super().from_crawler(crawler), crawler.settings
        spider._deliver, spider.store = kwargs.get("_deliver"), kwargs.get("_store")
        given = {name: value for name, value in kwargs.items() if not name.startswith("_")}
        spider.rate_limit = site_setup.rate_limit_from(given.pop("rate_limit", None))
        spider._tally = Tally()
        if job_id := given.pop("job", None):
            from eventcrawl.spiders.site_job import JobRecorder

            recorder = spider._recorder = JobRecorder(spider, job_id, given)
            given, spider.store, spider._deliver = recorder.options, recorder.store, recorder.add
        options = spider.options = SiteOptions.from_arguments(given)
        site_setup.tune(settings, options)
        max_pages = options.max_pages or site_setup.most_pages(settings)
        spider._frontier = Frontier(options.seeds, options.scope, options.depth, max_pages)
        now = current_time(settings["EVENTCRAWL_NOW"])
        spider._reader = PageReader(options, now, robots_obeyed=settings.getbool("ROBOTSTXT_OBEY"))
        if options.save:
            from eventcrawl.spiders.site_saving import Saver

            spider._saver = Saver(crawler, options, spider.store, now)
            spider.run = spider._saver.run
        crawler.signals.connect(site_responses.skip_media, signals.headers_received)
        crawler.signals.connect(spider._crashed, signals.spider_error)
        return spider

    @property
    def failed(self) -> bool:
        return self.error is not None

    def stats(self) -> CrawlStats:
        stats = self._tally.stats(self.stop_reason, self.error)
        if self._saver:
            stats["saved"] = self._saver.counts()
        return stats

    def stop(self, reason: str, error: CrawlError | None = None) -> None:
        if self.stop_reason is None:
            self.stop_reason, self.error = reason, error
            self._stopper = asyncio.create_task(self.crawler.stop_async())

    async def start(self) -> AsyncIterator[Any]:
        for request in list(self._requests()):
            yield request

    async def parse(self, response: Response, **_: Any) -> AsyncIterator[Any]:
        url, depth = response.meta["page"]
        record, links = self._reader.blank(url, depth), []
        if response.url != url and (final_url := normal_url(response.url)):
            self._frontier.redirected(final_url, depth)
        if page := site_responses.describe(record, response):
            is_html, follow = site_responses.is_html(response), self._frontier.follows(depth)
            read = partial(self._reader.read, record, page, is_html=is_html, follow=follow)
            if self._reader.may_be_slow(page):
                links = await asyncio.get_running_loop().run_in_executor(_READING, read)
            else:
                links = read()
            for entry in self._saver.entries(page) if self._saver and record["is_detail"] else ():
                yield entry
        async for output in self._pass_on(record, links):
            yield output

    async def _failed(self, failure: Failure) -> AsyncIterator[Any]:
        request: Request = failure.request  # type: ignore[attr-defined]
        assert failure.value
        error = error_for_exception(failure.value, request.url)
        if error.cause is Cause.DATABASE:
            self.stop("failed", error)
        elif error.cause is not Cause.INTERRUPTED:
            record = self._reader.blank(*request.meta["page"])
            record["disallowed"] = error.cause is Cause.ROBOTS
            record["fetch_error"] = f"{error.cause}: {error}"
            async for output in self._pass_on(record, []):
                yield output

    async def _pass_on(self, record: CrawledPage, links: list[str]) -> AsyncIterator[Any]:
        if not self.crawler.crawling:
            return
        self._tally.add(record)
        page = without(record, self.options.exclude if self._deliver is None else ())
        if self._deliver:
            await self._deliver(page)
        else:
            yield page
        self._note(failure_of(record))
        self._frontier.finish(record["depth"], links)
        for request in list(self._requests()):
            yield request

    def _requests(self) -> Iterator[Request]:
        for url, depth in self._frontier.take(WINDOW):
            meta: dict[str, Any] = {"page": (url, depth)}
            if self.options.render:
                meta["render"] = RenderJob()
            yield Request(url, self.parse, meta=meta, errback=self._failed, dont_filter=True)

    def _note(self, failure: CrawlError | None) -> None:
        self._first_failure = self._first_failure or failure
        refused = failure is not None and failure.cause in (Cause.BLOCKED, Cause.RATE_LIMITED)
        self._refusals = self._refusals + 1 if refused else 0
        if self._refusals >= MAX_REFUSALS and self.options.depth != 0:
            self.stop("failed", failure)

    def _crashed(self, failure: Failure) -> None:
        self.stop("failed", CrawlError(Cause.INTERNAL, repr(failure.value)))

    async def closed(self, reason: str) -> None:
        if self.stop_reason is None:
            self.stop_reason, self.error = self._outcome(reason)
        if self.run and self.error:
            self.run.account.fail(self.error)
        if self._recorder:
            await self._recorder.close()
        tally = self._tally
        figures = f"{tally.crawled} pages, {tally.failed} failed, {tally.disallowed} disallowed"
        logger.info("site: %s (%s)", figures, self.stop_reason)
        if self.error:
            logger.error("site failed (%s): %s", self.error.cause, self.error)

    def _outcome(self, reason: str) -> tuple[str, CrawlError | None]:
        if self.run and (report := self.run.account.report).failed:
            return "failed", CrawlError(report.cause or Cause.INTERNAL, report.message)
        if reason == "shutdown":
            return reason, CrawlError(Cause.INTERRUPTED, "the crawl was stopped before its end")
        if not self._tally.crawled and self._first_failure:
            return "failed", self._first_failure
        return "max_pages" if self._frontier.capped else reason, None
