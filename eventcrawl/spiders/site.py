"""The spider that walks a site and gives its pages."""

from __future__ import annotations

import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from dataclasses import replace
from datetime import datetime, timedelta
from functools import partial
from typing import TYPE_CHECKING, Any, Self

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.http import HtmlResponse, Response, TextResponse
from scrapy.settings import BaseSettings
from twisted.python.failure import Failure

from eventcrawl.download import compat
from eventcrawl.download.browser.job import RenderJob
from eventcrawl.download.responses import error_for_exception, error_for_status, header, page_of
from eventcrawl.engine.frontier import Frontier, normal_url
from eventcrawl.engine.refusals import Refusals
from eventcrawl.engine.site.options import PlaceOptions, SiteOptions, most_pages
from eventcrawl.engine.site.reading import PageCounts, PageReader, failure_of, without
from eventcrawl.engine.steps import Entry
from eventcrawl.extensions.stopping import stop_crawl
from eventcrawl.extract.page import MAX_BYTES, Page
from eventcrawl.model.api import CrawledPage, CrawlStats
from eventcrawl.model.context import Context
from eventcrawl.model.failures import Cause, CrawlError, Rejected
from eventcrawl.model.instants import current_time
from eventcrawl.model.run import RunStart
from eventcrawl.parsing.durations import parse_duration
from eventcrawl.parsing.settings import duration_setting
from eventcrawl.parsing.text import shorten
from eventcrawl.spiders.base import ProjectSpider
from eventcrawl.spiders.run import Run

if TYPE_CHECKING:
    from eventcrawl.spiders.site_job import JobRecorder
    from eventcrawl.spiders.site_quota import PageBudget
    from eventcrawl.storage.store import Store

logger = logging.getLogger(__name__)

WINDOW = 32
"""Pages that may be on their way at once. A reader that stalls holds the crawl at this many."""
SAVING_DEADLINE = timedelta(days=2)


class SiteSpider(ProjectSpider):
    """Takes the arguments of SiteOptions and `rate_limit`, or a stored crawl's id as `job`.

    For other parts of the project: `_deliver`, a coroutine function, gets the pages in place of
    the feed, and `_store` is an open database through which to share rate limits and to save.
    `_quota`, which a job has among its options, is the Quota that pays for the pages.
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
    _budget: PageBudget | None = None
    _saver: _EventSaver | None = None
    _frontier: Frontier
    _reader: PageReader
    _counts: PageCounts
    _first_failure: CrawlError | None = None
    _refusals: Refusals

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **kwargs: Any) -> Self:
        """Raise CrawlError if an argument is wrong."""
        spider, settings = super().from_crawler(crawler), crawler.settings
        spider._deliver, spider.store = kwargs.get("_deliver"), kwargs.get("_store")
        given = {name: value for name, value in kwargs.items() if not name.startswith("_")}
        spider.rate_limit = _rate_limit_from(given.pop("rate_limit", None))
        spider._counts = PageCounts()
        spider._refusals = Refusals()
        quota = kwargs.get("_quota")
        if job_id := given.pop("job", None):
            from eventcrawl.spiders.site_job import JobRecorder

            recorder = spider._recorder = JobRecorder(spider, job_id, given)
            given, spider.store, spider._deliver = recorder.options, recorder.store, recorder.add
            quota = given.pop("_quota", None)
        if quota and spider.store:
            from eventcrawl.spiders.site_quota import PageBudget

            clock = partial(current_time, settings["EVENTCRAWL_NOW"])
            spider._budget = PageBudget(crawler, spider.store.database, quota, clock)
        options = spider.options = SiteOptions.from_arguments(given)
        _tune(settings, options)
        max_pages = options.max_pages or most_pages(settings)
        depth = spider.depth_limit if options.depth is None else options.depth
        spider._frontier = Frontier(options.seeds, options.scope.boundary(), depth, max_pages)
        now = current_time(settings["EVENTCRAWL_NOW"])
        spider._reader = PageReader(options, now, robots_obeyed=settings.getbool("ROBOTSTXT_OBEY"))
        if options.save:
            spider._saver = _EventSaver(crawler, options, spider.store, now)
            spider.run = spider._saver.run
        crawler.signals.connect(spider._crashed, signals.spider_error)
        if spider._deliver is None:
            for name in compat.ERROR_LOGGERS:
                logging.getLogger(name).addFilter(spider._logged)
        crawler.signals.connect(spider._stopped, signals.engine_stopped)
        return spider

    @property
    def failed(self) -> bool:
        return self.error is not None

    def stats(self) -> CrawlStats:
        stats = self._counts.stats(self.stop_reason, self.error)
        if self._saver:
            stats["saved"] = self._saver.counts()
        return stats

    def stop(self, reason: str, error: CrawlError | None = None) -> None:
        if self.stop_reason is None:
            self.stop_reason, self.error = reason, error
            stop_crawl(self.crawler)

    async def start(self) -> AsyncIterator[Any]:
        for request in await self._requests():
            yield request

    async def parse(self, response: Response, **_: Any) -> AsyncIterator[Any]:
        url, depth = response.meta["page"]
        record, links = self._reader.blank(url, depth), []
        if response.url != url and (final_url := normal_url(response.url)):
            self._frontier.redirected(final_url, depth)
        if page := _describe(record, response):
            is_html, follow = isinstance(response, HtmlResponse), self._frontier.follows(depth)
            read = partial(self._reader.read, record, page, is_html=is_html, follow=follow)
            links = await self.read_aside(page, read, finds_events=self._reader.finds_events)
            if self._saver and record["is_detail"]:
                for entry in await self._saver.entries(page, self):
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
        self._counts.add(record)
        if self._budget:
            self._budget.finished(record["url"])
        page = without(record, self.options.exclude if self._deliver is None else ())
        if self._deliver:
            await self._deliver(page)
        else:
            yield page
        self._note(failure_of(record))
        self._frontier.finish(record["depth"], links)
        for request in await self._requests():
            yield request

    async def _requests(self) -> list[Request]:
        pages = list(self._frontier.take(WINDOW))
        if self._budget and pages:
            try:
                granted = await self._budget.grant(len(pages), min(self._frontier.waiting, WINDOW))
            except CrawlError as error:
                self.stop("failed", error)
                granted = 0
            del pages[granted:]
        return [self._request(url, depth) for url, depth in pages]

    def _request(self, url: str, depth: int) -> Request:
        meta: dict[str, Any] = {"page": (url, depth), "skip_media": True}
        if self.options.render:
            meta |= {"render": RenderJob(), "dont_cache": True}
        return Request(url, self.parse, meta=meta, errback=self._failed, dont_filter=True)

    def _note(self, failure: CrawlError | None) -> None:
        self._first_failure = self._first_failure or failure
        if self.options.depth != 0:  # seeds alone need not be of one site
            self._refusals.note(failure)
        if self._refusals.must_stop:
            self.stop("failed", failure)

    def _crashed(self, failure: Failure) -> None:
        self.stop("failed", CrawlError(Cause.INTERNAL, repr(failure.value)))

    def _logged(self, record: logging.LogRecord) -> bool:
        """Stop for a feed's error, of which Scrapy would only log a traceback for every page."""
        if not (compat.is_error_of(record, self) and compat.is_about_a_feed(record)):
            return True
        error = compat.feed_error(record)
        self.stop("failed", error)
        self.stop_reason, self.error = "failed", self.error or error  # it may have closed already
        return False

    async def closed(self, reason: str) -> None:
        if self.stop_reason is None:
            self.stop_reason, self.error = self._outcome(reason)
        if self.run and self.error:
            self.run.reporter.fail(self.error)
        if self._budget:
            await self._budget.close()
        if self._recorder:
            await self._recorder.close()

    def _stopped(self) -> None:
        for name in compat.ERROR_LOGGERS:
            logging.getLogger(name).removeFilter(self._logged)
        counts = self._counts
        figures = f"{counts.crawled} pages, {counts.failed} failed, {counts.disallowed} disallowed"
        logger.info("site: %s (%s)", figures, self.stop_reason)
        if self.error:
            logger.error("site failed (%s): %s", self.error.cause, self.error)

    def _outcome(self, reason: str) -> tuple[str, CrawlError | None]:
        if self.run and (report := self.run.reporter.report).failed:
            return "failed", CrawlError(report.cause or Cause.INTERNAL, report.message)
        if reason == "shutdown":
            return reason, CrawlError(Cause.INTERRUPTED, "the crawl was stopped before its end")
        if self._budget and self._budget.shortfall:
            return "quota", self._budget.shortfall
        if not self._counts.crawled and self._first_failure:
            return "failed", self._first_failure
        if block := self._refusals.block():
            return "failed", block
        return "max_pages" if self._frontier.capped else reason, None


class _EventSaver:
    """Sends the events of detail pages through the listing pipelines.

    The source is the one that `-a url=` would use for the first seed.
    The run is never complete, so it withdraws nothing.
    """

    def __init__(
        self, crawler: Crawler, options: SiteOptions, store: Store | None, now: datetime
    ) -> None:
        from eventcrawl.recipe.plan import recipe_for_url

        if store is None or not options.details_only:
            raise CrawlError(
                Cause.BAD_INPUT, "save: to store events, use `crawl recipe -a url=… -a follow=…`"
            )
        recipe = recipe_for_url(options.seeds[0]).recipe
        start = RunStart(
            source=recipe.slug,
            name=recipe.name,
            priority=store.priorities().get(recipe.slug, recipe.priority),
            started_at=now,
            params={"spider": "site"},
            deadline_at=now + SAVING_DEADLINE,
        )
        self.run = Run(crawler, start, store)
        self.run.reporter.report.complete = False
        place = {name: getattr(options, name) for name in PlaceOptions.model_fields}
        self._context = Context(source=recipe.slug, now=now, **place)
        self._keeps_all = options.detail_pattern is not None

    async def entries(self, page: Page, spider: ProjectSpider) -> list[Entry]:
        from eventcrawl.extract.page_reader import read_page
        from eventcrawl.extract.page_subject import own_listings

        context, reporter = replace(self._context, url=page.url), self.run.reporter
        reporter.report.counts["requests"] += 1
        try:
            reading = await spider.read_aside(
                page, partial(read_page, page, context), finds_events=True
            )
        except CrawlError as error:
            reporter.reject(Rejected(error.cause, error.message), page.url, {})
            return []
        reporter.count_reading(reading, context)
        listings = reading.listings if self._keeps_all else own_listings(page, reading.listings)
        return [Entry(context=context, url=page.url, listing=listing) for listing in listings]

    def counts(self) -> dict[str, int]:
        report = self.run.reporter.report
        counts = {name: report.counts[name] for name in ("created", "updated", "unchanged")}
        return counts | {"rejected": report.rejected.total()}


def _describe(record: CrawledPage, response: Response) -> Page | None:
    """Put the facts of the fetch in the record, and return the page if it has text to read."""
    content_type = header(response.headers, "Content-Type")
    record["final_url"] = response.url
    record["status_code"] = response.status
    record["mime"] = shorten(content_type.partition(";")[0].lower()) or None
    record["fetch_time_ms"] = round(1000 * response.meta.get("download_latency", 0))
    if error := error_for_status(response):
        record["fetch_error"] = f"{error.cause}: {error}"
        return None
    if not isinstance(response, TextResponse) or "download_stopped" in response.flags:
        return None
    if len(response.body) > MAX_BYTES:
        record["parse_error"] = f"{Cause.TOO_LARGE}: the page is over {MAX_BYTES >> 20} MB"
        return None
    page = page_of(response)
    record["charset"] = page.encoding
    return page


def _rate_limit_from(given: str | None) -> timedelta | None:
    try:
        return parse_duration(given) if given else None
    except ValueError as error:
        raise CrawlError(Cause.BAD_INPUT, f"rate_limit: {error}") from None


def _tune(settings: BaseSettings, options: SiteOptions) -> None:
    timeout = duration_setting("SCRAPE_TIMEOUT", settings["SCRAPE_TIMEOUT"])
    tuned = {
        "DOWNLOAD_TIMEOUT": timeout.total_seconds(),
        "CONCURRENT_ITEMS": 1,  # Scrapy starts this many tasks for every page
        "COOKIES_ENABLED": False,
        "METAREFRESH_ENABLED": False,
        "DOWNLOADER_STATS": False,
    }
    if options.render:
        tuned["CONCURRENT_REQUESTS"] = 4  # no more than the browser takes, so none waits for it
    settings.setdict(tuned, priority="spider")
