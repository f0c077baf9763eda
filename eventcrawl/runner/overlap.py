"""Refusing a crawl that is started by hand while its source is running."""

from __future__ import annotations

from typing import TYPE_CHECKING, Self

from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured

from eventcrawl.extensions.heartbeat import lease_seconds
from eventcrawl.model.failures import Cause, CrawlError
from eventcrawl.spiders.run import Run, run_of

if TYPE_CHECKING:
    from eventcrawl.storage.store import Store


class OverlapExtension:
    """Raises CrawlError, leaving no run behind, if a live process runs or has leased the source.

    It must come after HeartbeatExtension, whose pulse shows this run to those that start later.
    """

    def __init__(self, run: Run, store: Store, run_id: int, lease: float) -> None:
        from eventcrawl.runner.liveness import is_dead
        from eventcrawl.storage.crawls.liveness import give_way
        from eventcrawl.storage.crawls.processes import describe

        rival = give_way(store, run_id, lambda process, silence: is_dead(process, silence, lease))
        if rival:
            run.id = None
            raise CrawlError(
                Cause.ALREADY_RUNNING,
                f"{run.start.source} is already running, under {describe(rival)};"
                " wait for that run to end, or stop it",
            )

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        run = run_of(crawler)
        # Jobs of the schedule and of scrapyd have an id, and the API's crawls save as `site`.
        by_hand = run.start.job_id is None and crawler.spidercls.name != "site"
        if run.store is None or run.id is None or run.offline or not by_hand:
            raise NotConfigured
        return cls(run, run.store, run.id, lease_seconds(crawler.settings))
