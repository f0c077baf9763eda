"""One event or series at a time, as typed in a form whose fields are a spreadsheet's columns."""

from __future__ import annotations

import secrets
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime

from eventcrawl.model.context import Context
from eventcrawl.model.failures import Cause, CrawlError, Rejected
from eventcrawl.model.listing import Listing
from eventcrawl.model.run import RunReport, RunStart
from eventcrawl.operations.imports.cells import order_shown, read_cells
from eventcrawl.operations.imports.series import dates_of, define
from eventcrawl.parsing import words
from eventcrawl.parsing.text import printable, shorten
from eventcrawl.storage.listings.series import KeptSeries, series_of, store_series
from eventcrawl.storage.listings.sources import name_and_priority
from eventcrawl.storage.store import Store

BY_HAND = "by_hand"
MAX_CELL = 20_000


@dataclass(frozen=True, slots=True)
class KeptEntry:
    key: str
    title: str
    cells: dict[str, str]  # as typed; none for a series from a file, which is edited there
    file: str | None


def preview_entry(cells: Mapping[str, str], context: Context) -> list[Listing]:
    """Return the coming dates of what was typed. Raises CrawlError if it has none."""
    return _read("preview", cells, context)[1]


def save_entry(
    store: Store, cells: Mapping[str, str], context: Context, key: str | None = None
) -> KeptEntry:
    """Add an entry or, given its key, change it or bring it back. Its dates keep their ids."""
    series, dates = _read(key or f"hand_{secrets.token_hex(8)}", cells, context)
    name, priority = name_and_priority(store, context.source)
    name = "Added by hand" if name == BY_HAND else name
    # As with a file, a run is what brings a removed source back.
    start = RunStart(
        source=context.source,
        name=name,
        priority=priority,
        started_at=context.now,
        params={"import": BY_HAND},
    )
    store.finish_run(store.begin_run(start), RunReport(complete=False), now=context.now)
    store_series(store, series, dates, context.now)
    return _entry(series)


def entries(store: Store, source: str | None = BY_HAND) -> list[KeptEntry]:
    """Return a source's entries by title. One leaves this list after its last date."""
    return list(map(_entry, series_of(store, source)))


def entry(store: Store, key: str) -> KeptEntry:
    return _entry(_find(store, key, BY_HAND))


def coming_dates(store: Store, key: str, now: datetime) -> list[Listing]:
    return _by_start(dates_of(_find(store, key, BY_HAND), now).listings)


def end_entry(store: Store, key: str, now: datetime, source: str = BY_HAND) -> int:
    """Forget an entry, and return how many coming dates that withdraws."""
    return store_series(store, _find(store, key, source), [], now, ends=True)[1]


def _read(key: str, typed: Mapping[str, str], context: Context) -> tuple[KeptSeries, list[Listing]]:
    texts = (
        (x, printable(typed.get(x, "")[:MAX_CELL]).strip()) for x in words.keys("event_columns")
    )
    cells = {column: text for column, text in texts if text}
    try:
        row = read_cells(cells, context, order_shown([cells]))
        series = define(key, shorten(cells.get("title", ""), 200), context, rows=[row], cells=cells)
        dates = dates_of(series, context.now).listings
    except Rejected as rejected:
        if rejected.reason == "ends_before_start":
            raise CrawlError(Cause.BAD_INPUT, "its end is before its start") from None
        detail = rejected.detail.replace("venue_data.city, or the source's city", "its town")
        raise CrawlError(Cause.BAD_INPUT, detail.replace(", or give --country", "")) from None
    if not dates:
        raise CrawlError(Cause.BAD_INPUT, "it has no date in the next 400 days")
    return series, _by_start(dates)


def _by_start(dates: list[Listing]) -> list[Listing]:
    return sorted(dates, key=lambda listing: listing.starts_at)


def _find(store: Store, key: str, source: str) -> KeptSeries:
    if found := next((each for each in series_of(store, source) if each.id == key), None):
        return found
    raise CrawlError(Cause.BAD_INPUT, f"{source} has no entry {shorten(key)!r}; it may have ended")


def _entry(series: KeptSeries) -> KeptEntry:
    definition = series.definition
    return KeptEntry(series.id, series.title, definition.get("cells", {}), definition.get("file"))
