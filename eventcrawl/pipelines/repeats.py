"""The pipeline that drops a listing which the run has already passed on."""

from __future__ import annotations

from datetime import date, datetime
from typing import Any, NamedTuple

from scrapy.crawler import Crawler
from scrapy.exceptions import DropItem

from eventcrawl.extract.identity import DERIVED, derived_id
from eventcrawl.model.failures import Rejected
from eventcrawl.model.listing import Listing
from eventcrawl.pipelines.base import EntryPipeline


class _Start(NamedTuple):
    instant: datetime
    day: date
    all_day: bool

    def agrees_with(self, other: _Start) -> bool:
        vague = self.all_day or other.all_day
        return self.day == other.day if vague else self.instant == other.instant


class RepeatsPipeline(EntryPipeline):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._starts: dict[str, _Start] = {}

    def process_item(self, item: Any) -> Any:
        if (entry := self.entry(item)) is None:
            return item
        listing: Listing = entry["listing"]
        start = _Start(listing.starts_at, listing.local_start.date(), listing.all_day)
        first = self._starts.get(listing.external_id)
        if first and not first.agrees_with(start):
            if not listing.external_id.startswith(DERIVED):
                detail = f"{listing.external_id} has two starts; put the date in external_id"
                raise self.reject(entry, Rejected("id_not_unique", detail))
            # One link, unique on each of two pages, stands for two occurrences.
            listing.external_id = derived_id(f"{listing.external_id}|{start.instant}")
            first = self._starts.get(listing.external_id)
        if entry["fetch"] and not entry["replayed"]:
            entry["fetch"].external_ids.append(listing.external_id)
        if first:
            self.run.reporter.report.counts["repeated"] += 1
            raise DropItem("repeated")
        self._starts[listing.external_id] = start
        return item
