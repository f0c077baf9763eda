"""The signs that a page was misread, each as a warning. No crawl waits for them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from statistics import fmean

from eventcrawl.extract.discovery import names_a_page
from eventcrawl.extract.page import Page
from eventcrawl.extract.page_reader import Reading
from eventcrawl.model.assessment import Assessment, Doubt
from eventcrawl.model.context import Context
from eventcrawl.model.listing import Listing


def assess_reading(
    reading: Reading, page: Page, context: Context, listings: Sequence[Listing] | None = None
) -> Assessment:
    """Judge a page's reading. `listings` are its listings as a crawl completed them."""
    return assess_listings(reading.listings if listings is None else listings)


def assess_listings(listings: Sequence[Listing]) -> Assessment:
    """Judge listings by themselves, as for a recipe that has selectors."""
    if not listings:
        return Assessment(0, (Doubt("nothing", "No coming events were found."),))
    warnings = tuple(_doubts(listings))
    quality = fmean(listing.metadata.get("quality", 1) for listing in listings)
    return Assessment(round(quality / (1 + len(warnings)), 2), warnings)


def _doubts(listings: Sequence[Listing]) -> Iterator[Doubt]:
    if title := next((x.title for x in listings if names_a_page(x.title)), None):
        yield Doubt("titles", f"“{title}” looks like a heading of the page, not an event's title.")
    if all(x.all_day and not x.ends_at for x in listings):
        yield Doubt("times", "No event has a time of day, so all would be listed as all-day.")
