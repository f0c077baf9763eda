"""The tasks that the server gives to the pool's workers."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from eventcrawl.engine.steps import PagingState
from eventcrawl.model.api import CrawlStats
from eventcrawl.model.failures import CrawlError
from eventcrawl.runner.trials import TrialResult
from eventcrawl.runner.worker import WorkerProcess
from eventcrawl.spiders.recipe import RecipeSpider
from eventcrawl.spiders.site import SiteSpider
from eventcrawl.spiders.trial import FIRST_LOOK, Trial

Summarise = Callable[[TrialResult], Any]
"""A module-level function. It runs in the worker, since a spider cannot leave its process."""


async def crawl_site(worker: WorkerProcess, options: dict[str, Any]) -> CrawlStats:
    """Emit each page of a site crawl, and return its totals."""
    return await _site(worker, options | {"_deliver": worker.emit})


async def run_job(worker: WorkerProcess, job_id: str) -> None:
    """Run a stored job, whose pages go to the database."""
    await _site(worker, {"job": job_id})


async def try_recipe(worker: WorkerProcess, arguments: dict[str, Any], summarise: Summarise) -> Any:
    """Take a first look at a recipe or an address, and return what `summarise` makes of it."""
    return summarise(await _try(worker, FIRST_LOOK, arguments))


async def scrape(
    worker: WorkerProcess, arguments: dict[str, Any]
) -> tuple[list[dict[str, Any]], PagingState]:
    """Return one page's rows as they were extracted, and what is known of the other pages."""
    # No retries: the caller is waiting, and can ask again.
    result = await _try(worker, Trial(raw=True), arguments, RETRY_TIMES=0)
    report, plan = result.report, result.spider.plan
    # Any other list may simply be empty, but the first page of a list of events must say so.
    unexplained = report.failed and not result.lines and plan.is_event_recipe and plan.page == 1
    if report.cause and (report.counts["failures"] or unexplained):
        raise CrawlError(report.cause, report.message)
    return result.lines, result.spider.walk.paging


def proposal_of(result: TrialResult) -> dict[str, Any]:
    """Summarise a trial as its events, its error, its warnings and, unless it failed, a recipe."""
    report = result.report
    return {
        "recipe": None if report.failed else result.proposed_recipe(),
        "events": [listing.to_json() for listing in result.listings],
        "error": report.cause and {"code": report.cause, "message": report.message},
        **result.assessment().to_json(),
    }


async def _site(worker: WorkerProcess, arguments: dict[str, Any]) -> CrawlStats:
    crawler = worker.crawler(SiteSpider)
    await worker.crawl(crawler, arguments | {"_store": worker.store})
    assert isinstance(crawler.spider, SiteSpider)
    return crawler.spider.stats()


async def _try(
    worker: WorkerProcess, trial: Trial, arguments: dict[str, Any], **settings: Any
) -> TrialResult:
    crawler = worker.crawler(RecipeSpider, **settings)
    result = TrialResult(crawler)
    await worker.crawl(crawler, arguments, replace(trial, pacing_store=worker.store))
    return result
