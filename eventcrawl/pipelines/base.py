"""The base class of the pipelines that work on listings."""

from __future__ import annotations

from typing import Any, Self

from itemadapter import ItemAdapter
from scrapy.crawler import Crawler
from scrapy.exceptions import DropItem

from eventcrawl.model.failures import Rejected
from eventcrawl.spiders.run import run_of


class EntryPipeline:
    """Works on entries (see engine.steps). Any other item, such as a flat row, passes by."""

    def __init__(self, crawler: Crawler) -> None:
        self.crawler = crawler
        self.run = run_of(crawler)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def entry(self, item: Any) -> ItemAdapter | None:
        return None if isinstance(item, dict) else ItemAdapter(item)

    def reject(self, entry: ItemAdapter, rejected: Rejected) -> DropItem:
        """Count the row, and return the exception that drops it."""
        listing = entry["listing"]
        draft = listing.to_json() if listing else entry["draft"]
        self.run.reporter.reject(
            rejected,
            entry["url"] or entry["context"].url,
            entry["row"] or entry["draft"] or draft,
            about=(draft, entry["context"]),
            fetch=entry["fetch"],
        )
        return DropItem(str(rejected))
