"""Starting a crawl in this process. Commands, forks, scrapyd jobs and workers all come here."""

from __future__ import annotations

import asyncio
import gc
import os
from collections.abc import Awaitable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from scrapy.crawler import Crawler, CrawlerProcessBase, CrawlerRunnerBase
from scrapy.settings import BaseSettings

from eventcrawl.model.failures import Cause, CrawlError
from eventcrawl.model.instants import current_time
from eventcrawl.model.run import RunReport, RunStart
from eventcrawl.recipe.secrets import mask
from eventcrawl.runner.logs import install_logging
from eventcrawl.runner.watchdog import Watchdog
from eventcrawl.spiders.run import find_run
from eventcrawl.spiders.trial import Trial


@contextmanager
def launch(
    scrapy: CrawlerRunnerBase,
    crawler: Crawler,
    arguments: dict[str, Any],
    trial: Trial | None = None,
) -> Iterator[Awaitable[None]]:
    """Start a crawl under the watchdog, and give its task, which the block must wait for.

    Raises CrawlError, with secrets masked, if the crawl could not begin. Ctrl-C is handled only
    if the crawl has the process to itself, which a CrawlerProcess means.
    """
    try:
        _check_feeds(crawler)
        with Watchdog(crawler, interrupts=isinstance(scrapy, CrawlerProcessBase)):
            yield scrapy.crawl(crawler, trial, **arguments)
    except CrawlError as error:
        error.message = mask(error.message)
        _record_failure(crawler, arguments, error)
        raise


def crawl_to_end(
    process: CrawlerProcessBase,
    crawler: Crawler,
    arguments: dict[str, Any],
    trial: Trial | None = None,
) -> int:
    """Launch this process's only crawl, wait for it, and return an exit status."""
    prepare_process(crawler.settings)
    with launch(process, crawler, arguments, trial) as task:
        process.start()
        if isinstance(task, asyncio.Future) and task.done():
            task.result()
    return int(_has_failed(crawler))


def prepare_process(settings: BaseSettings) -> None:
    """Set up the log and the garbage collector, once in each process that crawls."""
    install_logging(settings)
    # Most objects made so far live for ever; the collector need not look at them again and again.
    gc.freeze()
    gc.set_threshold(50_000)


def _has_failed(crawler: Crawler) -> bool:
    """A spider without a run may say that it failed by having a true `failed`."""
    if run := find_run(crawler):
        return bool(run.reporter.report.failed or not run.finished)
    crashed = crawler.spider is None or crawler.stats.get_value("spider_exceptions/count")
    return bool(crashed or getattr(crawler.spider, "failed", False))


def _check_feeds(crawler: Crawler) -> None:
    """Refuse a feed that cannot be written before any site is asked for anything."""
    for uri in map(str, crawler.settings.getdict("FEEDS")):
        if len(urlsplit(uri).scheme) > 1 or "%(" in uri:
            continue
        path = Path(uri).absolute()
        nearest = next(place for place in (path, *path.parents) if place.exists())
        if nearest.is_dir() == (nearest == path) or not os.access(nearest, os.W_OK):
            raise CrawlError(
                Cause.FEED, f"cannot write the feed {uri}: {nearest} is in the way or read-only"
            )


def _record_failure(crawler: Crawler, arguments: dict[str, Any], error: CrawlError) -> None:
    """Store a job's failure to begin as a failed run, since nobody reads a job's output."""
    if run := find_run(crawler):
        run.reporter.fail(error)
        run.finish()
        return
    names = (arguments.get(key) for key in ("_source", "name", "_recipe"))
    name = next(filter(None, names), getattr(crawler.spidercls, "recipe_name", None))
    if "_job" not in arguments or not name or error.cause is Cause.DATABASE:
        return
    from eventcrawl.storage.store import Store

    with suppress(CrawlError), Store.from_settings(crawler.settings) as store:
        now = current_time(crawler.settings["EVENTCRAWL_NOW"])
        priority = store.priorities().get(name, 0)
        start = RunStart(
            source=name, name=name, priority=priority, started_at=now, job_id=arguments["_job"]
        )
        report = RunReport(cause=error.cause, message=error.message, complete=False)
        store.finish_run(store.begin_run(start), report, now=now)
