"""Listings from another scraper, taken through the steps of a crawl."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from eventcrawl.exporters.fields import GONE
from eventcrawl.extract.unify import unify
from eventcrawl.extract.validate import validate
from eventcrawl.identity.ids import line_id
from eventcrawl.model.context import Context
from eventcrawl.model.draft import Draft, as_draft
from eventcrawl.model.failures import Cause, CrawlError, Rejected
from eventcrawl.model.listing import Listing
from eventcrawl.model.run import Rejection, RunReport, RunStart, Written
from eventcrawl.operations.import_lines import read_draft
from eventcrawl.parsing.locations.venues import name_venue
from eventcrawl.parsing.text import shorten
from eventcrawl.storage.listings.sources import name_and_priority
from eventcrawl.storage.store import Store

MAX_SOURCES = 1000
MAX_SOURCE_NAME = 100
MAX_IGNORED_KEYS = 20

_BATCH_LISTINGS = 2000
_BATCH_CHARACTERS = 8_000_000
_KEPT_REJECTIONS = 20
_DAY_OR_MONTH = re.compile(r"\s*0?([1-9]|1[0-2])[/-]0?([1-9]|1[0-2])[/-]\d{4}")


@dataclass(slots=True)
class _SourceRun:
    id: int
    report: RunReport = field(default_factory=lambda: RunReport(complete=False))


class Importer:
    """Stores a file's lines in batches, under one run for each source in it.

    The runs are never complete, so they withdraw nothing. `counts` holds the file's totals.
    """

    def __init__(
        self,
        store: Store,
        context: Context,
        *,
        name: str,
        priority: int | None,
        clock: Callable[[], datetime],
        on_bad_line: Callable[[str, Rejected], None],
    ) -> None:
        self.counts: Counter[str] = Counter()
        self.ignored_keys: set[str] = set()
        self._store = store
        self._context = context
        self._name = name
        self._priority = priority
        self._clock = clock
        self._on_bad_line = on_bad_line
        self._runs: dict[str, _SourceRun] = {}
        self._waiting: dict[tuple[str, str], Listing] = {}
        self._characters = 0  # of the lines that are waiting

    @property
    def sources(self) -> list[str]:
        return list(self._runs)

    def load(self, lines: Iterable[tuple[int, str]]) -> None:
        with self._runs_closed():
            self._read(lines)

    @contextmanager
    def _runs_closed(self) -> Iterator[None]:
        """After an error or interruption, what is stored stays and the runs close."""
        try:
            yield
        except CrawlError as error:
            self._finish(error.cause, error.message)
            raise
        except KeyboardInterrupt:
            message = "the import was interrupted; it is safe to run it again"
            self._finish(Cause.INTERRUPTED, message)
            raise CrawlError(Cause.INTERRUPTED, message) from None
        self._finish()

    def _read(self, lines: Iterable[tuple[int, str]]) -> None:
        for number, line in lines:
            self._take(number, line)
            self._characters += len(line)
            if self._characters >= _BATCH_CHARACTERS:
                self._write()
        self._write()

    def _take(self, number: int, line: str) -> None:
        self.counts["rows"] += 1
        draft: Draft = {}
        full = len(self.ignored_keys) >= MAX_IGNORED_KEYS
        try:
            draft = as_draft(read_draft(line, set() if full else self.ignored_keys))
            if isinstance(status := draft.get("status"), str) and status.lower() in GONE:
                self.counts["gone"] += 1
                return
            if not self._context.country:
                _refuse_ambiguous_dates(draft)
            listing = unify(draft, self._context, fill_name=False)
            written = listing.venue_data.as_written
            if written.name or written.address or written.room or self._context.venue:
                name_venue(listing.venue_data, self._context.venue)
            run = self._run_of(listing.source)
            validate(listing, self._context.now, scraped=False)
        except Rejected as rejected:
            row = {"line": number, "text": shorten(line, 500)}
            self._reject(f"line {number}", row, draft.get("source"), rejected)
            return
        run.report.counts["rows"] += 1
        if not listing.external_id:
            self.counts["without_id"] += 1
            listing.external_id = line_id(listing)
        self._queue(run, listing)

    def _queue(self, run: _SourceRun, listing: Listing) -> None:
        key = (listing.source, listing.external_id)
        if key in self._waiting:
            self._count(run, "repeated")
        self._waiting[key] = listing
        if len(self._waiting) >= _BATCH_LISTINGS:
            self._write()

    def _run_of(self, source: str) -> _SourceRun:
        if run := self._runs.get(source):
            return run
        if not source:
            raise Rejected("no_source", "give source, or --source for the whole file")
        if len(source) > MAX_SOURCE_NAME:
            raise Rejected("bad_value", f"source is over {MAX_SOURCE_NAME} characters")
        if len(self._runs) >= MAX_SOURCES:
            raise Rejected("too_many_sources", f"a file may name {MAX_SOURCES:,} sources")
        name, priority = name_and_priority(self._store, source)
        start = RunStart(
            source=source,
            name=name,
            priority=priority if self._priority is None else self._priority,
            started_at=self._clock(),
            params={"import": self._name},
        )
        run = self._runs[source] = _SourceRun(self._store.begin_run(start))
        return run

    def _reject(self, place: str, row: dict[str, Any], source: object, rejected: Rejected) -> None:
        source = source or self._context.source
        run = self._runs.get(source) if isinstance(source, str) else None
        if run:
            run.report.counts["rows"] += 1
        if rejected.reason == "past":
            self._count(run, "past")
            return
        self.counts["bad"] += 1
        self._on_bad_line(place, rejected)
        if run:
            run.report.rejected[rejected.reason] += 1
            if len(run.report.rejections) < _KEPT_REJECTIONS:
                run.report.rejections.append(
                    Rejection(reason=rejected.reason, detail=rejected.detail, url="", row=row)
                )

    def _write(self) -> None:
        listings, self._waiting, self._characters = list(self._waiting.values()), {}, 0
        # A batch mixes sources, and no later run is judged by what an import saw.
        self._tally(listings, self._store.write(listings, run_id=None, now=self._context.now))

    def _tally(self, listings: Sequence[Listing], outcomes: Sequence[Written]) -> None:
        for listing, written in zip(listings, outcomes, strict=True):
            run = self._runs[listing.source]
            self._count(run, "processed")
            self._count(run, written.change)
            if written.venue_created:
                self._count(run, "venues_created")
            run.report.furthest = max(listing.starts_at, run.report.furthest or listing.starts_at)

    def _count(self, run: _SourceRun | None, name: str) -> None:
        self.counts[name] += 1
        if run:
            run.report.counts[name] += 1

    def _finish(self, cause: Cause | None = None, message: str = "") -> None:
        for run in self._runs.values():
            report = run.report
            report.cause, report.message = cause, message
            bad, rows = report.rejected.total(), report.counts["rows"]
            if not cause and is_mostly_bad(bad, rows):
                report.cause, report.message = Cause.ROWS_REJECTED, f"{bad} of {rows} lines are bad"
            self._store.finish_run(run.id, report, now=self._clock())
        self._store.learn(now=self._clock(), sparing=True)


def is_mostly_bad(bad: int, rows: int) -> bool:
    return 2 * bad > rows


def _refuse_ambiguous_dates(draft: Draft) -> None:
    """Raise Rejected for a date such as 03/05, whose order an imported file does not tell."""
    for key in ("starts_at", "ends_at"):
        found = _DAY_OR_MONTH.match(text) if isinstance(text := draft.get(key), str) else None
        if found and found[1] != found[2]:
            problem = f"{key} {found[0].strip()!r} may have the day or the month first"
            fix = "write it like 2027-03-05, or give --country"
            raise Rejected("unreadable_date", f"{problem}; {fix}")
