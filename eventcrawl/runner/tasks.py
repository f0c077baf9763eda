"""What workers do."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from scrapy import signals as scrapy_signals

from eventcrawl.engine.proposal import propose
from eventcrawl.engine.steps import Entry, PagingState
from eventcrawl.model import signals
from eventcrawl.model.api import CrawlStats
from eventcrawl.model.failures import CrawlError
from eventcrawl.runner.worker import WorkerProcess
from eventcrawl.spiders.recipe import RecipeSpider
from eventcrawl.spiders.site import SiteSpider
from eventcrawl.spiders.trial import FIRST_LOOK, Trial

Summarise = Callable[[RecipeSpider, list[Entry]], Any]


async def crawl_site(worker: WorkerProcess, options: dict[str, Any]) -> CrawlStats:
    """Emit each page."""
    return await _site(worker, options | {"_deliver": worker.emit})


async def run_job(worker: WorkerProcess, job_id: str) -> None:
    await _site(worker, {"job": job_id})


async def try_recipe(worker: WorkerProcess, arguments: dict[str, Any], summarise: Summarise) -> Any:
    spider, entries, _ = await _recipe(worker, FIRST_LOOK, arguments)
    return summarise(spider, entries)


async def scrape(
    worker: WorkerProcess, arguments: dict[str, Any]
) -> tuple[list[dict[str, Any]], PagingState]:
    """Return one page's rows as they were extracted, and what is known of the other pages."""
    # The caller is waiting, and can ask again.
    spider, _, rows = await _recipe(worker, Trial(raw=True), arguments, RETRY_TIMES=0)
    report, plan = spider.run.reporter.report, spider.plan
    # Any other list may simply be empty, but the first page of a list of events must say so.
    unexplained = report.failed and not rows and plan.is_event_recipe and plan.page == 1
    if report.cause and (report.counts["failures"] or unexplained):
        raise CrawlError(report.cause, report.message)
    return rows, spider.walk.paging


def proposal_of(spider: RecipeSpider, entries: list[Entry]) -> dict[str, Any]:
    report, found = spider.run.reporter.report, spider.walk.auto.first
    listings = [entry.listing for entry in entries if entry.listing]
    usable = listings and not report.failed
    return {
        "recipe": propose(spider.plan, found, listings) if found and usable else None,
        "events": [listing.to_json() for listing in listings],
        "error": report.cause and {"code": report.cause, "message": report.message},
    }


async def _site(worker: WorkerProcess, arguments: dict[str, Any]) -> CrawlStats:
    crawler = worker.crawler(SiteSpider)
    await worker.crawl(crawler, arguments | {"_store": worker.store})
    assert isinstance(crawler.spider, SiteSpider)
    return crawler.spider.stats()


async def _recipe(
    worker: WorkerProcess, trial: Trial, arguments: dict[str, Any], **settings: Any
) -> tuple[RecipeSpider, list[Entry], list[dict[str, Any]]]:
    entries: list[Entry] = []
    rows: list[dict[str, Any]] = []

    def keep_entry(entry: Entry) -> None:
        entries.append(entry)

    def keep_row(item: dict[str, Any]) -> None:
        rows.append(item)

    crawler = worker.crawler(RecipeSpider, **settings)
    crawler.signals.connect(keep_entry, signals.entry_accepted)
    crawler.signals.connect(keep_row, scrapy_signals.item_scraped)
    await worker.crawl(crawler, arguments, replace(trial, pacing_store=worker.store))
    assert isinstance(crawler.spider, RecipeSpider)
    return crawler.spider, entries, rows
