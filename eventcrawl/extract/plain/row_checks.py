"""A layout's rows, checked against the dated lines that they hold."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from dataclasses import dataclass, replace
from typing import Any

from eventcrawl.extract.plain.layout import TriedLayout
from eventcrawl.extract.plain.lines import wording
from eventcrawl.extract.plain.lines.events import LineEvent
from eventcrawl.extract.plain.outline import Box
from eventcrawl.extract.plain.scanner import DateScanner, has_year, is_about_opening, local_day
from eventcrawl.parsing.dates import When
from eventcrawl.parsing.status import read_status
from eventcrawl.parsing.text import clean

MOVED_WORDS = 2  # "New date" replaces one; "New date added" does not
MAX_RUN = 40  # elements after the last row of a flat list that may be its own

_STORED_DAY = re.compile(r"T12:00:00Z$")  # as date pickers store a day with no time


@dataclass(frozen=True, eq=False)
class PlainRow:
    """A draft and its start. `line` is the dated line that gave it, or that corrected it."""

    draft: dict[str, Any]
    when: When | None
    line: LineEvent | None = None
    inside: tuple[LineEvent, ...] = ()  # what the lines in a layout's row give

    @property
    def title(self) -> str:
        return clean(self.draft.get("title") or "")

    @property
    def written(self) -> str:
        return clean(self.draft.get("when") or "")


def checked_rows(
    tried: TriedLayout, events: list[LineEvent], scanner: DateScanner
) -> list[PlainRow]:
    """Return a row for each start, corrected by its lines; none for a closure or a wrong day."""
    events = sorted(events, key=_order)
    shares_titles = tried.candidate.title.field.context == "heading"
    # "Deadlines" over bare days is no event, but a card's own title may have any word.
    is_headed = shares_titles and not tried.candidate.starts.timed
    denies = wording.denies_an_event if is_headed else wording.says_closed
    rows = []
    for draft, when, (first, last) in zip(tried.drafts, tried.whens, _spans(tried), strict=True):
        own = events[
            bisect_left(events, first, key=_order) : bisect_right(events, last, key=_order)
        ]
        row = PlainRow(draft, when, inside=tuple(own))
        is_timed = when and not when.all_day
        is_none = wording.says_only_closed(row.title) if is_timed else denies(row.title)
        if not (is_none or is_about_opening(row.title)):
            listed = [] if when else scanner.listed_days([row.written])[0]
            rows += [replace(row, when=each) for each in listed] or [row]
    if any(_is_in_another_cell(row, scanner) for row in rows):
        rows = [row for row in rows if not any(each.is_in_grid for each in row.inside)]
    for correct in (_with_its_year, _with_its_new_date, _with_its_time):
        rows = [(row.when and correct(row, row.when, scanner)) or row for row in rows]
    return _without_old_dates(rows, scanner) if shares_titles else rows


def _without_old_dates(rows: list[PlainRow], scanner: DateScanner) -> list[PlainRow]:
    """Let a row that gives a "new date" replace the one before it, if that has the same title."""
    kept: list[PlainRow] = []
    for row in rows:
        said = [text for each in row.inside[:1] for text in _words_before_date(each)]
        said = [text for text in said if len(text.split()) <= MOVED_WORDS]
        if kept and kept[-1].title == row.title and "rescheduled" in _statuses(said, scanner):
            kept[-1] = replace(row, draft=row.draft | {"status": "rescheduled"})
        else:
            kept.append(row)
    return kept


def _words_before_date(event: LineEvent) -> list[str]:
    return [wording.trimmed(event.row.line.text[: date.start]) for date in event.row.dates[:1]]


def _statuses(texts: list[str], scanner: DateScanner) -> set[str | None]:
    return {read_status(text, scanner.context.language).status for text in texts}


def _order(event: LineEvent) -> int:
    return event.row.line.box.order


def _spans(tried: TriedLayout) -> list[tuple[int, int]]:
    """Return the first and the last element of each row; in a flat list, up to the next row."""
    contexts = {field.context for field in tried.layout.fields.values()}
    is_flat = bool(contexts & {"following", "next_sibling"}) or _are_headings(tried.boxes)

    def span(box: Box | None, after: Box | None) -> tuple[int, int]:
        if box is None:
            return 0, -1
        end = after.order - 1 if after else box.last + MAX_RUN
        return box.order, max(box.last, end if is_flat else 0)

    return list(map(span, tried.boxes, [*tried.boxes[1:], None]))


def _are_headings(boxes: list[Box | None]) -> bool:
    return all(box and box.tag in ("h1", "h2", "h3", "h4", "dt") for box in boxes)


def _is_in_another_cell(row: PlainRow, scanner: DateScanner) -> bool:
    days = {each.day for each in row.inside if each.is_in_grid}
    return bool(days and row.when and local_day(row.when, scanner) not in days)


def _same_day(row: PlainRow, when: When, scanner: DateScanner) -> list[LineEvent]:
    """Return the row's lines that name its day, in whatever year."""
    day = local_day(when, scanner)
    return [each for each in row.inside if (each.day.month, each.day.day) == (day.month, day.day)]


def _with_its_year(row: PlainRow, when: When, scanner: DateScanner) -> PlainRow | None:
    """Take the year from the row's heading, or from a line that has it."""
    if has_year(row.written) or scanner.shape(row.written).has_weekday:
        return None
    same = [each for each in _same_day(row, when, scanner) if each.year != "guessed"]
    if not same or any(each.day == local_day(when, scanner) for each in same):
        return None
    in_its_year = scanner.listed_days([row.written], (same[0].day.year,))[0]
    return replace(row, when=in_its_year[0] if in_its_year else same[0].when, line=same[0])


def _with_its_new_date(row: PlainRow, when: When, scanner: DateScanner) -> PlainRow | None:
    """Move a row that is marked as moved to the one later day that it names."""
    day = local_day(when, scanner)
    later = {each.day: each for each in row.inside if each.day > day and each.year == "written"}
    if len(later) != 1 or when.ends_at:
        return None
    marks = row.draft.get("status") or []
    marked = _statuses([" ".join(marks) if isinstance(marks, list) else marks], scanner)
    (lead,) = _words_before_date(*later.values()) or [""]
    said = _statuses([lead], scanner) if lead else marked
    if "cancelled" in marked or not said & {"postponed", "rescheduled"}:
        return None
    new = later.popitem()[1]
    return replace(row, draft=row.draft | {"status": "rescheduled"}, when=new.when, line=new)


def _with_its_time(row: PlainRow, when: When, scanner: DateScanner) -> PlainRow | None:
    """Add a time that the row's columns missed, or that is stated once for the whole list."""
    if not (when.all_day or _STORED_DAY.search(row.written)) or when.ends_at:
        return None
    same = [each for each in _same_day(row, when, scanner) if each.time != "none"]
    if len(row.inside) > 1:  # a row cut from an element's text holds the lines of its neighbours
        same = [x for x in same if not x.has_own_title or x.stands_by(row.title)]
    timed = {each.when: each for each in same if each.day == local_day(when, scanner)}
    if len(timed) != 1:
        return None
    start, event = timed.popitem()
    return None if start.starts_at == when.starts_at else replace(row, when=start, line=event)
