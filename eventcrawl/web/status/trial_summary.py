"""What a trial crawl of an address found, as plain data that can leave a worker process."""

from __future__ import annotations

from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from eventcrawl.engine.proposal import propose

if TYPE_CHECKING:
    from eventcrawl.engine.steps import Entry
    from eventcrawl.spiders.recipe import RecipeSpider

SHOWN = 100
_SHOWN_FIELDS = (
    *("title", "starts_at", "ends_at", "all_day", "timezone", "status", "sold_out", "source_url"),
    *("venue_data", "is_free", "min_price", "max_price", "currency"),
)


def summarise(spider: RecipeSpider, entries: list[Entry]) -> dict[str, Any]:
    """Return the first events, why any rows failed, and the recipe if the crawl was healthy."""
    report, found = spider.run.reporter.report, spider.walk.auto.first
    listings = [entry.listing for entry in entries if entry.listing]
    soonest = sorted(listings, key=lambda listing: listing.starts_at)[:SHOWN]
    lines = [listing.to_json() for listing in soonest]
    usable = listings and not report.failed
    return {
        "slug": spider.plan.recipe.slug,
        "name": spider.plan.recipe.name,
        "recipe": propose(spider.plan, found, listings) if found and usable else None,
        "count": len(listings),
        "events": [{name: line[name] for name in _SHOWN_FIELDS} for line in lines],
        "cause": report.cause and report.cause.value,
        "message": report.message,
        "rejections": [asdict(rejection) for rejection in report.rejections],
    }
