"""A spreadsheet or an iCalendar file, read into listings and series. Nothing is stored."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import PurePath
from typing import Any, Literal

from eventcrawl.exporters.fields import GONE
from eventcrawl.exporters.spreadsheet import CHANGE_COLUMNS, COLUMNS
from eventcrawl.extract.formats.ical_lines import Component, Property, read_calendar
from eventcrawl.extract.formats.ical_revisions import is_private
from eventcrawl.extract.page import Page
from eventcrawl.extract.page_reader import read_page
from eventcrawl.identity.ids import line_id, separate_ids, series_key
from eventcrawl.model.context import Context
from eventcrawl.model.draft import Draft, as_draft
from eventcrawl.model.failures import Cause, CrawlError, Rejected
from eventcrawl.model.listing import Listing
from eventcrawl.operations.imports import cells
from eventcrawl.operations.imports.series import calendar_page, checked_listing, dates_of, define
from eventcrawl.parsing.dates.customs import Order
from eventcrawl.parsing.locations.organisers import lists_many_places
from eventcrawl.parsing.spreadsheets import SheetRow, read_sheet, sheet_text
from eventcrawl.parsing.status import split_status
from eventcrawl.parsing.text import clean, fold, shorten
from eventcrawl.storage.listings.series import KeptSeries

MAX_ROWS = 100_000
MAX_SERIES = 2000
MAX_DATES = 100_000

_PERSONAL = ("ATTENDEE", "ORGANIZER")
_DESCRIPTIVE = ("SUMMARY", "DESCRIPTION", "LOCATION", "URL", "X-ALT-DESC", "CLASS")


@dataclass(slots=True)
class FileEntry:
    """A row or a calendar entry: one listing, a series with its dates, or why it gave neither."""

    place: str
    source: str
    listings: list[Listing] = field(default_factory=list)
    series: KeptSeries | None = None
    is_over: bool = False
    rejected: Rejected | None = None
    has_id: bool = True
    external_id: str | None = None  # of a rejected one, if it has its own


@dataclass(frozen=True, slots=True)
class EventFile:
    kind: Literal["row", "event"]  # what its entries are called
    entries: list[FileEntry]
    ignored: list[str]  # the headings that mean nothing


def source_for(name: str) -> str:
    """Return the source of a file that names none: `Sunday Markets (1).csv` is sunday_markets."""
    stem = re.sub(r" ?\(\d+\)$", "", PurePath(name).stem)
    return fold(stem).replace(" ", "_")[:60] or "imported"


def read_file(content: bytes, name: str, context: Context, encoding: str = "utf-8") -> EventFile:
    """Raises CrawlError for a file that is neither kind, or is past a limit."""
    if re.match(rb"(?i)(?:\xef\xbb\xbf)?\s*BEGIN:VCALENDAR", content):
        content = re.sub(rb"\r?\n[ \t]", b"", content)  # a line may be folded inside a letter
    text, file = sheet_text(content, name, encoding), PurePath(name).name
    if Page(text[:5000].encode()).is_calendar:
        return EventFile("event", _within_limits(_calendar_entries(text, file, context), name), [])
    sheet = read_sheet(text, name, "event_columns", "title")
    if not sheet and not text.strip(' \t\r\n,;"'):
        return EventFile("row", [], [])
    if not sheet or {*cells.START_COLUMNS, "repeats"}.isdisjoint(sheet.columns):
        problem = f"{name} looks like CSV, but has no column headed {'date' if sheet else 'title'}"
        fix = "head its columns title, date and, if you like, time, venue, city and repeats"
        raise CrawlError(Cause.WRONG_FORMAT, f"{problem}; {fix}")
    if len(sheet.rows) > MAX_ROWS:
        raise CrawlError(Cause.TOO_LARGE, f"{name} has over {MAX_ROWS:,} rows; split it")
    ignored = [each for each in sheet.ignored if each not in (*COLUMNS, *CHANGE_COLUMNS)]
    return EventFile(
        "row", _within_limits(_sheet_entries(sheet.rows, file, context), name), ignored
    )


def _within_limits(entries: Iterator[FileEntry], name: str) -> list[FileEntry]:
    found, series, dates = [], 0, 0
    for entry in entries:
        found.append(entry)
        series += bool(entry.series and not entry.is_over)
        dates += len(entry.listings)
        if series > MAX_SERIES or dates > MAX_DATES:
            problem = f"{name} has over {MAX_SERIES:,} series or {MAX_DATES:,} dates"
            raise CrawlError(Cause.TOO_LARGE, f"{problem}; split it")
    return found


def _series_entry(place: str, series: KeptSeries, context: Context) -> FileEntry:
    try:
        dates = dates_of(series, context.now)
    except Rejected as rejected:
        return FileEntry(place, series.source, rejected=rejected)
    return FileEntry(place, series.source, dates.listings, series, dates.is_over)


def _sheet_entries(rows: list[SheetRow], name: str, context: Context) -> Iterator[FileEntry]:
    shown = cells.order_shown(row.cells for row in rows)
    groups: dict[tuple[str, str], list[SheetRow]] = defaultdict(list)
    for row in rows:
        source = clean(row.cells.get("source", "")) or context.source
        title = split_status(clean(row.cells.get("title", "")[:1000]), context.language).title
        place = [row.cells.get(each, "") for each in ("venue", "place", "address", "city")]
        groups[source, _own_id(row) or series_key(title, *place)].append(row)
    for (source, key), group in groups.items():
        own = replace(context, source=source)
        read = [(row, _read_row(row, own, shown)) for row in group]
        sound = [each for _, each in read if not isinstance(each, Rejected)]
        if not any("repeats" in each for each in sound):
            yield from _dated_apart([_single_entry(row, each, own) for row, each in read])
        elif bad := [(row, each) for row, each in read if isinstance(each, Rejected)]:
            # Without its bad row the series would lose dates, so it stays as it was.
            waits = Rejected("bad_recurrence", f"line {bad[0][0].line} of the same series is bad")
            for row, each in read:
                yield _single_entry(row, each if isinstance(each, Rejected) else waits, own)
        else:
            title = shorten(group[0].cells.get("title", ""), 200)
            series = define(key, title, own, rows=sound, file=name)
            yield _series_entry(f"line {group[0].line}", series, own)


def _dated_apart(entries: list[FileEntry]) -> list[FileEntry]:
    """Add its day to the id of each row, if rows on several dates share one."""
    listings = [each for entry in entries if entry.has_id for each in entry.listings]
    drafts: list[Draft] = [
        {"external_id": x.external_id, "starts_at": x.local_start} for x in listings
    ]
    separate_ids(drafts)
    for listing, draft in zip(listings, drafts, strict=True):
        listing.external_id = str(draft["external_id"])
    return entries


def _own_id(row: SheetRow) -> str:
    return clean(row.cells.get("id", "")[:1000])


def _read_row(row: SheetRow, context: Context, shown: set[Order]) -> dict[str, Any] | Rejected:
    try:
        if row.problem:
            raise Rejected("bad_value", row.problem)
        if cells.is_ticked(row.cells, "private"):
            raise Rejected("private")
        if row.cells.get("status", "").lower() in GONE:
            raise Rejected("withdrawn")
        if "title" not in row.cells:
            raise Rejected("no_title", "give a title")
        return cells.read_cells(row.cells, context, shown)
    except Rejected as rejected:
        return rejected


def _single_entry(row: SheetRow, read: dict[str, Any] | Rejected, context: Context) -> FileEntry:
    entry = FileEntry(f"line {row.line}", context.source, has_id=bool(_own_id(row)))
    try:
        if isinstance(read, Rejected):
            raise read
        listing = checked_listing(as_draft(read["draft"]), context)
    except Rejected as rejected:
        return replace(entry, rejected=rejected, external_id=_own_id(row))
    listing.external_id = _own_id(row) or line_id(listing)
    return replace(entry, listings=[listing])


def _calendar_entries(text: str, name: str, context: Context) -> Iterator[FileEntry]:
    """Each series is cut out as a calendar of its own, which is what rolls forward."""
    calendar = read_calendar(calendar_page(text).text)
    events = [each for each in calendar.children if each.name == "VEVENT"]
    if text.upper().count("BEGIN:VEVENT") > len(events) or "END:VCALENDAR" not in text.upper():
        raise CrawlError(Cause.WRONG_FORMAT, f"{name} is iCalendar, but is cut off; save it again")
    if lists_many_places([each.text("LOCATION") for each in events]):
        calendar.properties.pop("X-WR-CALNAME", None)  # it is then no place's name
    zones = [each for each in calendar.children if each.name == "VTIMEZONE"]

    def text_of(chosen: list[Component]) -> str:
        return "\r\n".join(_lines(replace(calendar, children=zones + chosen))) + "\r\n"

    groups: dict[str, list[Component]] = defaultdict(list)
    for event in events:
        if not event.text("UID") and _repeats(event):
            key = series_key(*map(event.text, ("SUMMARY", "LOCATION", "DTSTART")))
            event.properties["UID"] = [Property(f"UID:{key}")]
        groups[event.text("UID")].append(event)
    single = []
    for uid, group in groups.items():
        if master := next((x for x in group if _repeats(x) and not is_private(x)), None):
            title = shorten(master.text("SUMMARY"), 200)
            series = define(clean(uid), title, context, calendar=text_of(group), file=name)
            yield _series_entry(repr(title), series, context)
        elif any(map(_repeats, group)):
            yield FileEntry("", context.source, rejected=Rejected("private"))
        else:
            single += group
    reading = read_page(calendar_page(text_of(single)), context)
    yield from (FileEntry("", context.source, [each]) for each in reading.listings)
    for each in reading.rejections:
        place = repr(shorten(str(each.row.get("title") or each.row.get("external_id") or "")))
        rejected, given = Rejected(each.reason, each.detail), each.row.get("external_id")
        yield FileEntry(place, context.source, rejected=rejected, external_id=given)


def _repeats(event: Component) -> bool:
    return bool(event.text("RRULE") or event.text("RDATE"))


def _lines(component: Component) -> Iterator[str]:
    """Yield a component's text, without who is invited or what a private entry says."""
    hidden = component.name == "VEVENT" and is_private(component)
    yield f"BEGIN:{component.name}"
    if hidden:
        yield "CLASS:PRIVATE"
    for name, found in component.properties.items():
        if name not in _PERSONAL and not (hidden and name in _DESCRIPTIVE):
            yield from (each.line for each in found)
    for child in component.children:
        if child.name != "VALARM":
            yield from _lines(child)
    yield f"END:{component.name}"
