"""Sending the events of a site crawl's detail pages through the listing pipelines."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime, timedelta

from scrapy.crawler import Crawler

from eventcrawl.engine.site.options import Place, SiteOptions
from eventcrawl.engine.steps import Entry
from eventcrawl.extract.page import Page
from eventcrawl.extract.page_reader import read_page
from eventcrawl.extract.page_subject import own_listings
from eventcrawl.model.context import Context
from eventcrawl.model.failures import Cause, CrawlError, Rejected
from eventcrawl.model.run import RunStart
from eventcrawl.recipe.plan import recipe_for_url
from eventcrawl.spiders.run import Run
from eventcrawl.storage.store import Store

DEADLINE = timedelta(days=2)


class Saver:
    """The source is the one that `-a url=` would use for the first seed.

    The run is never complete, so it withdraws nothing.
    """

    def __init__(
        self, crawler: Crawler, options: SiteOptions, store: Store | None, now: datetime
    ) -> None:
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
            deadline_at=now + DEADLINE,
        )
        self.run = Run(crawler, start, store)
        self.run.account.report.complete = False
        place = {name: getattr(options, name) for name in Place.model_fields}
        self._context = Context(source=recipe.slug, now=now, **place)
        self._keeps_all = options.detail_pattern is not None

    def entries(self, page: Page) -> Iterator[Entry]:
        context, account = replace(self._context, url=page.url), self.run.account
        account.report.counts["requests"] += 1
        try:
            reading = read_page(page, context)
        except CrawlError as error:
            account.reject(Rejected(error.cause, error.message), page.url, {})
            return
        for row in reading.rejections:
            account.reject(Rejected(row.reason, row.detail), row.url, row.row)
        listings = reading.listings
        for listing in listings if self._keeps_all else own_listings(page, listings):
            yield Entry(context=context, url=page.url, listing=listing)

    def counts(self) -> dict[str, int]:
        report = self.run.account.report
        counts = {name: report.counts[name] for name in ("created", "updated", "unchanged")}
        return counts | {"rejected": report.rejected.total()}
