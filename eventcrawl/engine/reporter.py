"""Filling in a run's report as it goes: what was read, rejected and missed."""

from __future__ import annotations

import logging
from collections import Counter
from typing import Any

from eventcrawl.extract.draft_values import storable
from eventcrawl.extract.identity import DERIVED
from eventcrawl.extract.page import Page
from eventcrawl.model.failures import Cause, CrawlError, Rejected
from eventcrawl.model.listing import Listing
from eventcrawl.model.run import FailedResponse, Fetch, Rejection, RunReport
from eventcrawl.parsing.text import clean, printable, shorten
from eventcrawl.recipe.secrets import mask

logger = logging.getLogger(__name__)

KEPT_REJECTIONS = 50
EVIDENCE_LENGTH = 200_000
OUT_OF_RANGE = ("past", "too_far_ahead")
"""Rows that were read correctly, and are not for today's calendar."""


class Reporter:
    """Collects a run's counts, failures and gaps in `report`. Secrets are masked on the way in."""

    def __init__(self) -> None:
        self.report = RunReport()
        self.fetches: dict[str, Fetch] = {}
        self.gaps: Counter[str] = Counter()  # why the run is not complete
        self.nothing: CrawlError | None = None  # why the first page without rows had none
        self.first_page: FailedResponse | None = None

    def fail(self, error: CrawlError, evidence: FailedResponse | None = None) -> None:
        """The first failure is the run's cause."""
        self.report.complete = False
        self.report.counts["failures"] += 1
        if self.report.failed:
            logger.debug("Also failed (%s): %s", error.cause, error)
            return
        self.report.cause, self.report.message = error.cause, mask(clean(error.message))
        self.report.evidence = evidence

    def leave_gap(self, reason: str) -> None:
        """Part of the source was not read, so nothing may be counted as missing."""
        self.report.complete = False
        self.gaps[mask(reason)] += 1

    def miss_refused_page(self, refusal: CrawlError) -> None:
        """Leave a gap for a linked page. If the run finds nothing, the refusal is the reason."""
        self.leave_gap(clean(refusal.message))
        if self.nothing is None or self.nothing.cause is Cause.NO_MATCH:
            self.nothing = CrawlError(refusal.cause, mask(clean(refusal.message)))

    def found_nothing(self, why: CrawlError) -> None:
        self.report.counts["empty_pages"] += 1
        self.nothing = self.nothing or why

    def reject(
        self,
        rejected: Rejected,
        url: str,
        row: dict[str, Any],
        *,
        external_id: str | None = None,
        fetch: Fetch | None = None,
    ) -> None:
        report = self.report
        if rejected.reason == "past":
            report.counts["past"] += 1
            return
        report.rejected[rejected.reason] += 1
        if external_id:
            report.unreadable_ids.add(external_id)
        if rejected.reason == "garbled_text" and not _is_own_id(external_id):
            self.leave_gap("a row with garbled text may be any stored listing")
        if fetch and rejected.reason not in OUT_OF_RANGE:
            self.fetches.pop(fetch.key, None)  # so that the next run reads the page again
        if len(report.rejections) < KEPT_REJECTIONS:
            brief = {printable(str(key)): _brief(value) for key, value in list(row.items())[:40]}
            detail = mask(clean(rejected.detail))
            report.rejections.append(
                Rejection(reason=rejected.reason, detail=detail, url=mask(url), row=brief)
            )

    def accept(self, listing: Listing) -> None:
        report = self.report
        report.counts["processed"] += 1
        report.filled.update(_filled(listing))
        if not listing.all_day:
            report.start_hours[listing.local_start.hour] += 1
        report.furthest = max(report.furthest or listing.starts_at, listing.starts_at)

    def close(self) -> None:
        """Hand the fetches to the report, unless their listings may not all have been stored."""
        if self.report.cause not in (Cause.DATABASE, Cause.INTERNAL):
            self.report.fetches = [fetch for fetch in self.fetches.values() if fetch.external_ids]
        if (
            self.report.failed
            and self.report.evidence is None
            and self.report.counts["failures"] == 0
        ):
            self.report.evidence = self.first_page


def evidence_of(page: Page, status: int = 200) -> FailedResponse:
    body = mask(printable(page.text[:EVIDENCE_LENGTH]))
    return FailedResponse(
        url=mask(page.url), status=status, content_type=page.content_type, body=body
    )


def _is_own_id(external_id: str | None) -> bool:
    """An id made from a row's text changes when the text is garbled."""
    return bool(external_id and external_id.isascii() and not external_id.startswith(DERIVED))


def _brief(value: Any) -> Any:
    if value is None or isinstance(value, int | float):
        return storable(value)
    return shorten(mask(str(value)), 300)


def _filled(listing: Listing) -> list[str]:
    venue = listing.venue_data
    names = [name for name in listing.__slots__ if _has(getattr(listing, name))]
    return names + [f"venue_data.{name}" for name in venue.__slots__ if _has(getattr(venue, name))]


def _has(value: Any) -> bool:
    return bool(value) or isinstance(value, float)
