"""The settings, database, quotas and workers that every route shares."""

from __future__ import annotations

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import datetime, timedelta
from typing import Annotated, Any

from fastapi import Depends, Request
from fastapi.security import HTTPBearer
from scrapy.settings import BaseSettings

from eventcrawl.curation.appearance import Appearance
from eventcrawl.engine.site.options import most_pages
from eventcrawl.exporters.public import Extent
from eventcrawl.model.failures import Cause, CrawlError
from eventcrawl.model.instants import current_time
from eventcrawl.parsing.networks import AddressPolicy
from eventcrawl.parsing.settings import count_setting, duration_setting
from eventcrawl.runner.jobs import NoRoom
from eventcrawl.runner.pool import Pool, Worker
from eventcrawl.runner.worker import Task
from eventcrawl.storage.crawls.jobs import StoredJobs
from eventcrawl.storage.store import Store
from eventcrawl.web.access import Access, Caller, token_in
from eventcrawl.web.errors import overloaded
from eventcrawl.web.feeds import Feeds
from eventcrawl.web.quotas import Quotas


class Service:
    """Raises CrawlError for a bad setting, so that the server stops before any crawl would."""

    def __init__(self, settings: BaseSettings) -> None:
        self.settings = settings
        self.access = Access(settings)
        self.policy = AddressPolicy.parse(settings["EVENTCRAWL_ALLOW_NETWORKS"])
        self.max_pages = most_pages(settings)
        self.retention = self.duration("EVENTCRAWL_JOB_RETENTION", "7d")
        self.heartbeat = self.duration("EVENTCRAWL_STREAM_HEARTBEAT", "5s").total_seconds() or None
        self.recipe_cache = self.duration("EVENTCRAWL_RECIPE_CACHE", "0s").total_seconds()
        self.scrape_timeout = self.duration("SCRAPE_TIMEOUT").total_seconds()
        self.client_timeout = self.duration("EVENTCRAWL_CLIENT_TIMEOUT", "30s").total_seconds()
        if self.client_timeout < 1:
            raise CrawlError(Cause.BAD_INPUT, "EVENTCRAWL_CLIENT_TIMEOUT must be at least 1s")
        self.duration("POOL_PAGE_TIMEOUT")
        self.duration("EVENTCRAWL_RATE_LIMIT")
        self.now()
        self.pool = Pool(settings, count_setting(settings, "EVENTCRAWL_WORKERS", 8))
        crawls = count_setting(settings, "EVENTCRAWL_TOKEN_CRAWLS", 4)
        self.store = Store.from_settings(settings)
        try:
            self.store.curator.follow(self.now())
        except CrawlError:
            self.store.close()
            raise
        self.jobs = StoredJobs(self.store.database)
        self.jobs_changed = asyncio.Event()
        self.quotas = Quotas(self.store.database, crawls, self.now)
        self.feeds = Feeds(self.store, self.now)

    @asynccontextmanager
    async def worker(self, task: Task, *arguments: Any, browser: bool) -> AsyncIterator[Worker]:
        """Run a task for the length of the block. Raise Refusal if no worker comes free."""
        try:
            async with self.pool.run(task, *arguments, browser=browser) as worker:
                yield worker
        except NoRoom as error:
            raise overloaded(error.message) from None

    def keep_up(self) -> None:
        """Put edited rules in force. This blocks, and comes before any reading of events."""
        self.store.curator.keep_up(self.now())

    def extent_for(self, caller: Caller) -> Extent | None:
        """Return how much a public key sees. Any other caller gets whole lines."""
        if not caller.is_public:
            return None
        look = file.site if (file := self.store.curator.calendar) else Appearance()
        return Extent(look.excerpt, look.images)

    def now(self) -> datetime:
        return current_time(self.settings["EVENTCRAWL_NOW"])

    def duration(self, name: str, default: str | None = None) -> timedelta:
        return duration_setting(name, self.settings.get(name, default))


def service_of(request: Request) -> Service:
    service: Service = request.app.state.service
    return service


async def _service(request: Request) -> Service:
    return service_of(request)


async def _caller(
    request: Request, _: Annotated[object, Depends(HTTPBearer(auto_error=False))]
) -> Caller:
    """The second parameter gives /docs its Authorize button."""
    return service_of(request).access.identify(request, token_in(request))


Served = Annotated[Service, Depends(_service)]
Asker = Annotated[Caller, Depends(_caller)]
