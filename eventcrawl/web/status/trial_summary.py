"""What a trial crawl of an address found, as plain data that can leave a worker process."""

from __future__ import annotations

from dataclasses import asdict
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from eventcrawl.runner.trials import TrialResult

SHOWN = 100
_SHOWN_FIELDS = (
    *("title", "starts_at", "ends_at", "all_day", "timezone", "status", "sold_out", "source_url"),
    *("venue_data", "is_free", "min_price", "max_price", "currency"),
)


def summarise(result: TrialResult) -> dict[str, Any]:
    """Return the first events, why any rows failed, and the recipe if the crawl was healthy."""
    spider, report, listings = result.spider, result.report, result.listings
    soonest = sorted(listings, key=lambda listing: listing.starts_at)[:SHOWN]
    lines = [listing.to_json() for listing in soonest]
    return {
        "slug": spider.plan.recipe.slug,
        "name": spider.plan.recipe.name,
        "recipe": None if report.failed else result.proposed_recipe(),
        "count": len(listings),
        "events": [{name: line[name] for name in _SHOWN_FIELDS} for line in lines],
        "cause": report.cause and report.cause.value,
        "message": report.message,
        "rejections": [asdict(rejection) for rejection in report.rejections],
        **result.assessment().to_json(),
    }
