"""What a trial crawl of an address found, as plain data that can leave a worker process."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import datetime
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

from eventcrawl.engine.proposal import propose_empty
from eventcrawl.extract.discovery import find_feeds, kind_of
from eventcrawl.extract.doubts import assess_listings
from eventcrawl.model.context import Context
from eventcrawl.model.failures import Cause
from eventcrawl.model.listing import Listing
from eventcrawl.model.run import Rejection, RunReport
from eventcrawl.parsing.countries import zone_of_country
from eventcrawl.parsing.locations.reading import towns_meant
from eventcrawl.parsing.text import fold
from eventcrawl.recipe.document import Document

if TYPE_CHECKING:
    from eventcrawl.engine.auto import Found
    from eventcrawl.runner.trials import TrialResult

SHOWN = 100
MOST_KEPT_BYTES = 3_000_000
_SHOWN_FIELDS = (
    *("title", "starts_at", "ends_at", "all_day", "timezone", "status", "sold_out", "source_url"),
    *("venue_data", "is_free", "min_price", "max_price", "currency", "description"),
)
_ASKED = {
    "no_city": "give their city",
    "no_timezone": "give their city and country, and a time zone if the country has several",
}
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
    zone_doubts: list[str]  # those of them that no other recipe would mend
    addresses: list[str]  # as asked, as redirected, and the feed that was read instead
    feeds: list[str]  # all that the page offers
    lacks_place: bool
    marks: frozenset[tuple[str, str]]  # each event's title and day
    page: bytes = b""  # in UTF-8, if the events were read from the address's own HTML


def first_look(result: TrialResult) -> FirstLook:
    """Summarise the trial of a bare address."""
    plan, report, listings = result.spider.asked_plan, result.report, result.listings
    found = result.spider.walk.auto.first
    recipe = None if report.failed else result.proposed_recipe()
    if report.cause is Cause.EMPTY:
        recipe = result.proposed_recipe() or propose_empty(plan)
    assessment = result.assessment()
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
        events=_shown(listings),
        cause=report.cause and report.cause.value,
        message=_lack_of_place(report) or report.message,
        rejections=report.rejections,
        confidence=assessment.confidence,
        doubts=[each.message for each in assessment.warnings] + _doubts(result, found),
        zone_doubts=_zone_doubts(plan.context),
        addresses=list(dict.fromkeys([*asked, *(page.url for page in pages)])),
        feeds=find_feeds(pages[0], plan.platforms) if pages else [],
        lacks_place=bool(_lack_of_place(report)),
        marks=marks_of(listings),
    )


def look_with_page(result: TrialResult) -> FirstLook:
    """As `first_look`, with the page in which a person could choose other fields."""
    look, found = first_look(result), result.spider.walk.auto.first
    if not (found and look.recipe) or "\nextends:" in look.recipe or found.step.role != "page":
        return look
    is_fit = kind_of(found.page) == "html" and len(found.page.body) <= MOST_KEPT_BYTES
    return replace(look, page=found.page.text.encode(errors="replace")) if is_fit else look


def with_listings(look: FirstLook, recipe: str, listings: list[Listing]) -> FirstLook:
    """Return the look as another recipe reads its page."""
    assessment = assess_listings(listings)
    return replace(
        look,
        recipe=recipe if listings else None,
        count=len(listings),
        events=_shown(listings),
        message="" if listings else "with these choices, no event can be read",
        rejections=[],
        confidence=assessment.confidence,
        doubts=[each.message for each in assessment.warnings] + look.zone_doubts,
        marks=marks_of(listings),
    )


def _shown(listings: list[Listing]) -> list[dict[str, Any]]:
    soonest = sorted(listings, key=lambda listing: listing.starts_at)[:SHOWN]
    return [{x: line[x] for x in _SHOWN_FIELDS} for line in (y.to_json() for y in soonest)]


def marks_of(listings: Iterable[Listing]) -> frozenset[tuple[str, str]]:
    return frozenset((fold(x.title), str(x.local_start.date())) for x in listings)


def _lack_of_place(report: RunReport) -> str | None:
    if not report.failed or not (lacking := report.rejected.keys() & _ASKED.keys()):
        return None
    return f"events were found, but the page does not say where they are; {_ASKED[max(lacking)]}"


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
    return doubts + _zone_doubts(result.spider.plan.context)


def _zone_doubts(given: Context) -> list[str]:
    towns = towns_meant(given.city, given.country, given.timezone) or towns_meant(given.city, None)
    zones = [town.zone for town in towns] or list(filter(None, [zone_of_country(given.country)]))
    used = given.timezone or zone_of_country(given.country)

    def offsets(zone: str) -> list[object]:
        return [ZoneInfo(zone).utcoffset(datetime(given.now.year, month, 15)) for month in (1, 7)]

    if not (used and zones) or offsets(used) in map(offsets, zones):
        return []
    place = given.city if towns else given.country
    return [f"The time zone is {used}, but {place} is in {zones[0]}. Times may be wrong."]
