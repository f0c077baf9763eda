"""Filling in a run's report as it goes: what was read, rejected and missed."""

from __future__ import annotations

import logging
import re
from collections import Counter, defaultdict
from datetime import datetime
from typing import TYPE_CHECKING, Any

from eventcrawl.extract import draft_values
from eventcrawl.extract.draft_values import storable
from eventcrawl.extract.page import Page
from eventcrawl.extract.unify import called_off
from eventcrawl.identity.ids import own_id, series_id
from eventcrawl.identity.mentions import Mention, News
from eventcrawl.identity.occurrences import comparable, link_key
from eventcrawl.model.context import Context
from eventcrawl.model.draft import Draft, as_draft
from eventcrawl.model.failures import Cause, CrawlError, Rejected, TooSoon
from eventcrawl.model.listing import Listing
from eventcrawl.model.run import FailedResponse, Fetch, Fold, Rejection, RunReport
from eventcrawl.parsing.status import split_status
from eventcrawl.parsing.text import clean, printable, shorten
from eventcrawl.recipe.secrets import mask

if TYPE_CHECKING:
    from eventcrawl.extract.page_reader import Reading

logger = logging.getLogger(__name__)

KEPT_REJECTIONS = 50
KEPT_WARNINGS = 5
EVIDENCE_LENGTH = 200_000
DETAIL_PAGES_KEPT = 3
LEFT_OUT = ("past", "private")
"""Rows that were read correctly, and are not for the calendar."""

# A calendar may hold private entries, so only these of its lines are kept as evidence.
_CALENDAR_FRAME = re.compile(
    r"(?<![^\r\n])(?:BEGIN|END|VERSION|PRODID|METHOD|X-WR-TIMEZONE|TZ[A-Z]+|DTSTART|DTEND|DURATION"
    r"|RRULE|RDATE|EXDATE|RECURRENCE-ID|SEQUENCE|STATUS|CLASS)[;:][^\r\n]*"
)


class Reporter:
    """Collects a run's counts, failures and gaps in `report`. Secrets are masked on the way in."""

    def __init__(self) -> None:
        self.report = RunReport()
        self.fetches: dict[str, Fetch] = {}
        self.gaps: Counter[str] = Counter()  # why the run is not complete
        self.nothing: CrawlError | None = None  # why the first page without rows had none
        self.read_keys: set[str] = set()  # of the replies that were read, and not replayed
        self.first_page: FailedResponse | None = None
        self.detail_pages: list[FailedResponse] = []  # the first few
        self.mentions: list[Mention] = []
        self.series: set[tuple[str, str]] = set()  # the id and title of each that was read whole
        self._rejected_news: dict[Mention, list[tuple[str, Rejection | None]]] = defaultdict(list)

    def fail(self, error: CrawlError, evidence: FailedResponse | None = None) -> None:
        """The first failure is the run's cause."""
        self.report.complete = False
        self.report.counts["failures"] += 1
        if isinstance(error, TooSoon):
            self.come_back_at(error.until)
        if self.report.failed:
            logger.debug("Also failed (%s): %s", error.cause, error)
            return
        self.report.cause, self.report.message = error.cause, mask(clean(error.message))
        self.report.evidence = evidence

    def come_back_at(self, moment: datetime) -> None:
        """Keep the schedule from running the source again any sooner."""
        self.report.not_before = max(moment, self.report.not_before or moment)

    def warn(self, warning: str) -> None:
        """Tell the user of something unread that leaves the list of events whole."""
        said, warnings = mask(clean(warning)), self.report.warnings
        if said not in warnings and len(warnings) < KEPT_WARNINGS:
            warnings.append(said)

    def leave_gap(self, reason: str) -> None:
        """Part of the source was not read, so nothing may be counted as missing."""
        self.report.complete = False
        self.gaps[mask(reason)] += 1

    def miss_refused_page(self, refusal: CrawlError) -> None:
        """Leave a gap for a linked page. If the run finds nothing, the refusal is the reason."""
        self.leave_gap(clean(refusal.message))
        self.blame(refusal)

    def blame(self, refusal: CrawlError) -> None:
        """Make a refusal the reason, should the run find nothing."""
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
        about: tuple[Draft, Context] | None = None,
        fetch: Fetch | None = None,
    ) -> None:
        """Count a row that gave no listing. `about` is what it says, which may still be news."""
        reason = rejected.reason
        mention = self._note_mention(reason, *about) if about else None
        if fetch and reason != "past":
            self.fetches.pop(fetch.key, None)  # so that the next run reads the page again
        if reason in LEFT_OUT:
            self.report.counts[reason] += 1
            return
        key = mention.external_id if mention else ""
        if reason == "garbled_text" and not (own_id(key) and key.isascii()):
            self.leave_gap("a row with garbled text may be any stored listing")
        self.report.rejected[reason] += 1
        rejection = None
        if len(self.report.rejections) < KEPT_REJECTIONS:
            brief = {printable(str(key)): _brief(value) for key, value in list(row.items())[:40]}
            detail = mask(clean(rejected.detail))
            rejection = Rejection(reason=reason, detail=detail, url=mask(url), row=brief)
            self.report.rejections.append(rejection)
        if mention and mention.news != "unreadable":
            self._rejected_news[mention].append((reason, rejection))

    def understood(self, mention: Mention) -> None:
        """Stop counting as rejected the rows that have given a stored listing its status."""
        for reason, rejection in self._rejected_news.pop(mention, ()):
            self.report.rejected -= Counter([reason])
            self.report.rejections = [x for x in self.report.rejections if x is not rejection]

    def count_reading(self, reading: Reading, context: Context) -> None:
        """Count the rows of a page that its readers refused or folded."""
        for each in reading.rejections:
            about = as_draft(each.row), context
            self.reject(Rejected(each.reason, each.detail), each.url, each.row, about=about)
        self.count_folds(reading.folded)

    def count_folds(self, folds: Counter[Fold]) -> None:
        self.report.folded.update(folds)
        self.report.counts += Counter(repeated=folds.total())

    def note_series(self, external_id: str, title: str, metadata: dict[str, Any]) -> None:
        """An iCalendar feed holds the whole of a series, so a date that it lacks is gone."""
        if metadata.get("reader") == "icalendar" and (key := series_id(mask(external_id))):
            self.series.add((key, comparable(title)))

    def _note_mention(self, reason: str, draft: Draft, context: Context) -> Mention | None:
        key, title = str(draft.get("external_id") or ""), draft.get("title")
        title = title if isinstance(title, str) else ""
        if reason == "past":
            self.note_series(key, title, draft.get("metadata") or {})
            # Some sites give a show that has lost its date the first day of 1970.
            if draft.get("status") not in ("cancelled", "postponed") or not own_id(key):
                return None
        news: News = "private" if reason == "private" else "unreadable"
        if news != "private" and (status := called_off(draft, context.language)):
            news = "cancelled" if status == "cancelled" else "postponed"
        elif reason == "too_far_ahead":
            news = "postponed"
        link = draft_values.link(draft.get("source_url"), context.url)
        title = split_status(title, context.language).title or title
        mention = Mention(news, mask(key), link_key(mask(link or "")), comparable(title))
        self.mentions.append(Mention(news, mention.external_id) if reason in LEFT_OUT else mention)
        return mention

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
            self.report.stale_fetches = self.read_keys - {x.key for x in self.report.fetches}
        if (
            self.report.failed
            and self.report.evidence is None
            and self.report.counts["failures"] == 0
        ):
            self.report.evidence, self.report.unread_pages = self.first_page, self.detail_pages


def evidence_of(page: Page, status: int = 200) -> FailedResponse:
    text = page.text[:EVIDENCE_LENGTH]
    body = mask(printable("\n".join(_CALENDAR_FRAME.findall(text)) if page.is_calendar else text))
    return FailedResponse(
        url=mask(page.url), status=status, content_type=page.content_type, body=body
    )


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
