"""What a trial of a recipe found."""

from __future__ import annotations

from typing import Any

from scrapy import signals as scrapy_signals
from scrapy.crawler import Crawler

from eventcrawl.engine.steps import Entry
from eventcrawl.model import signals
from eventcrawl.model.assessment import Assessment
from eventcrawl.model.failures import Cause
from eventcrawl.model.listing import Listing
from eventcrawl.model.run import RunReport
from eventcrawl.spiders.recipe import RecipeSpider


class TrialResult:
    """Collects a recipe crawl's output. Build it before the launch, and read it afterwards."""

    def __init__(self, crawler: Crawler) -> None:
        self.entries: list[Entry] = []  # each accepted listing, with the row that it came from
        self.lines: list[dict[str, Any]] = []  # the feed
        self._crawler = crawler
        crawler.signals.connect(self._keep_entry, signals.entry_accepted)
        crawler.signals.connect(self._keep_line, scrapy_signals.item_scraped)

    @property
    def spider(self) -> RecipeSpider:
        assert isinstance(self._crawler.spider, RecipeSpider)
        return self._crawler.spider

    @property
    def report(self) -> RunReport:
        return self.spider.run.reporter.report

    @property
    def listings(self) -> list[Listing]:
        return [entry.listing for entry in self.entries if entry.listing]

    def assessment(self) -> Assessment:
        """Return the confidence in the listings, and what an editor should check."""
        from eventcrawl.extract.doubts import assess_listings, assess_reading

        if found := self.spider.walk.auto.first:
            return assess_reading(found.reading, found.page, found.context, self.listings)
        return assess_listings(self.listings)

    def proposed_recipe(self) -> str | None:
        """Return the shortest recipe that reads the address that was tried, if it gave events.

        A platform's recipe is also given for an empty calendar, and if only its key is missing.
        """
        from eventcrawl.engine.proposal import propose, propose_platform

        found, listings = self.spider.walk.auto.first, self.listings
        if (recogniser := self.spider.recogniser) and (platform := recogniser.result):
            is_read = bool(listings) or self.report.cause is Cause.EMPTY
            if not listings if platform.lacks_key else is_read:
                return propose_platform(self.spider.asked_plan, platform, listings)
        return propose(self.spider.plan, found, listings) if found and listings else None

    def _keep_entry(self, entry: Entry) -> None:
        self.entries.append(entry)

    def _keep_line(self, item: dict[str, Any]) -> None:
        self.lines.append(item)
