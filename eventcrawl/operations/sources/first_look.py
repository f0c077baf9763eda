"""What a trial crawl of an address found, as plain data that can leave a worker process."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from eventcrawl.engine.proposal import propose_empty
from eventcrawl.extract.discovery import find_feeds
from eventcrawl.model.failures import Cause
from eventcrawl.model.run import Rejection
from eventcrawl.parsing.text import fold
from eventcrawl.recipe.document import Document

if TYPE_CHECKING:
    from eventcrawl.engine.auto import Found
    from eventcrawl.runner.trials import TrialResult

SHOWN = 100
_SHOWN_FIELDS = (
    *("title", "starts_at", "ends_at", "all_day", "timezone", "status", "sold_out", "source_url"),
    *("venue_data", "is_free", "min_price", "max_price", "currency"),
)
_DOUBTFUL_SHARE = 0.2  # of rows that were rejected


@dataclass(frozen=True, kw_only=True)
class FirstLook:
    """With no `recipe`, `cause` and `message` say why."""

    name: str
    recipe: str | None
    count: int
    events: list[dict[str, Any]]  # the soonest
    cause: str | None
    message: str
    rejections: list[Rejection]
    confidence: float
    doubts: list[str]  # why a person should check the events against the site
    addresses: list[str]  # as asked, as redirected, and the feed that was read instead
    feeds: list[str]  # all that the page offers
    marks: frozenset[tuple[str, str]]  # each event's title and day


def first_look(result: TrialResult) -> FirstLook:
    """Summarise the trial of a bare address."""
    plan, report, listings = result.spider.asked_plan, result.report, result.listings
    found = result.spider.walk.auto.first
    recipe = None if report.failed else result.proposed_recipe()
    if report.cause is Cause.EMPTY:
        recipe = result.proposed_recipe() or propose_empty(plan)
    assessment = result.assessment()
    soonest = sorted(listings, key=lambda listing: listing.starts_at)[:SHOWN]
    readings = [found.step.fallback, found] if found else []
    pages = [each.page for each in readings if each]
    asked = [
        plan.recipe.endpoints["events"].url,
        *(x.step.url for x in readings if x and x.step.url),
    ]
    return FirstLook(
        name=_name(result, recipe),
        recipe=recipe,
        count=len(listings),
        events=[{x: line[x] for x in _SHOWN_FIELDS} for line in (y.to_json() for y in soonest)],
        cause=report.cause and report.cause.value,
        message=report.message,
        rejections=report.rejections,
        confidence=assessment.confidence,
        doubts=[each.message for each in assessment.warnings] + _doubts(result, found),
        addresses=list(dict.fromkeys([*asked, *(page.url for page in pages)])),
        feeds=find_feeds(pages[0], plan.platforms) if pages else [],
        marks=frozenset((fold(x.title), str(x.local_start.date())) for x in listings),
    )


def _name(result: TrialResult, recipe: str | None) -> str:
    """Return what the site calls itself, else the one place of all its events, else its host."""
    host = result.spider.plan.recipe.name
    name = str(Document.parse(recipe.encode(), host).data["name"]) if recipe else host
    venues = {listing.venue_data.name for listing in result.listings}
    hosts = (host, urlsplit(result.spider.plan.recipe.base_url).hostname)
    return venues.pop() if name in hosts and len(venues) == 1 and venues != {"TBA"} else name


def _doubts(result: TrialResult, found: Found | None) -> list[str]:
    """Return what is doubtful in the address as a source, beyond the reading of its page."""
    report, listings = result.report, result.listings
    if not (found and listings):
        return []
    doubts = []
    rejected = report.rejected - Counter(too_far_ahead=report.rejected["too_far_ahead"])
    rows = rejected.total() + len(listings)
    if rejected.total() >= _DOUBTFUL_SHARE * rows:
        reason = rejected.most_common(1)[0][0]
        detail = next((f": {x.detail}" for x in report.rejections if x.reason == reason), "")
        doubts.append(f"{rejected.total()} of {rows} rows were rejected ({reason}{detail}).")
    if len(listings) == 1 and listings[0].source_url == found.page.url:
        doubts.append("This looks like one event's page; the page that lists them all is better.")
    if not result.spider.plan.recipe.timezone and any(x.timezone == "UTC" for x in listings):
        doubts.append("No time zone is known, so times are shown in UTC; give its timezone.")
    return doubts
