"""The named reasons to refuse rows that would otherwise be read as events."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable
from itertools import pairwise
from typing import TYPE_CHECKING, TypeVarTuple

from eventcrawl.extract.dom import BLOCKS
from eventcrawl.extract.plain.columns import Column
from eventcrawl.extract.plain.outline import Box, roles_of
from eventcrawl.extract.plain.rows import RowGroup
from eventcrawl.extract.plain.scanner import (
    SCANNED,
    DateScanner,
    has_year,
    is_about_opening,
    local_day,
)
from eventcrawl.extract.plain.selectors import names_of
from eventcrawl.extract.plain.weights import THRESHOLDS, share
from eventcrawl.parsing.text import clean, fold
from eventcrawl.parsing.words import listed

if TYPE_CHECKING:
    from eventcrawl.extract.plain.candidates import Candidate
    from eventcrawl.extract.plain.layout import TriedLayout
    from eventcrawl.extract.plain.starts import Starts

Evidence = TypeVarTuple("Evidence")
Vetoes = dict[str, Callable[[*Evidence], bool]]

MAX_SHOWTIME = 80  # characters in a row that is cut from prose
MANY_SHOWTIMES = 8  # among more than these, one may repeat
LINK_SEARCH = 20  # elements of a showtime
FEW_ROWS = 3  # so few may be the parts of one event
BUILD_ELEMENTS = 40  # of a row, that are compared with the next row's
POST_REACH = 4  # ancestors of a date that may name it a post's
YEAR = 365  # days
HOURS_HEADING_REACH = 12  # elements before the first row
MONTH = 31  # days
WEEK = 7  # days

_EVENT_CLASS = re.compile(
    rf"\b(?:{'|'.join(map(fold, listed('roles', 'event_row')))})(?:\b|_)", re.I
)
_NOT_A_START = frozenset(("end", "doors", "length"))
_RUNNING_TIME = re.compile(r"[1-3] ?h ?\d\d")


def first_veto(vetoes: Vetoes[*Evidence], *evidence: *Evidence) -> str | None:
    """Return the name of the first veto that applies."""
    return next((name for name, applies in vetoes.items() if applies(*evidence)), None)


def _are_unlike(group: RowGroup) -> bool:
    """Whether a few rows share little but a class, as the sections of one event's page do."""
    if len(group.rows) > FEW_ROWS:
        return False
    rows = ([row, *row.descendants(BUILD_ELEMENTS)] for row in group.rows)
    builds = [{names_of(box)[0][1] for box in row} for row in rows]
    least = THRESHOLDS["veto: names that few rows share"]
    return any(len(a & b) / len(a | b) < least for a, b in pairwise(builds))


def _only_stand_below_a_date(group: RowGroup, starts: Starts, scanner: DateScanner) -> bool:
    """Whether the rows take their day from a heading and do not give a time of their own."""
    date = starts.date
    if group.by_title or date.field.context != "heading":
        return False
    days = len(set(date.filled))
    if any(map(group.row_of, date.examples)):
        return days <= 1
    dated = sum(scanner.shape(row.text[:SCANNED]).has_date for row in group.sample)
    if dated > THRESHOLDS["veto: most dated rows under a day"] * len(group.sample):
        return True
    if days == 1 and len(group.rows) < FEW_ROWS:
        return True
    return len(starts.parts) == 1 or starts.timed < THRESHOLDS["starts: timed rows of a timed list"]


def _hold_one_event(group: RowGroup, starts: Starts, scanner: DateScanner) -> bool:
    return len(group.rows) <= FEW_ROWS and round(starts.read * len(group.rows)) <= 1


def _repeat_one_event(group: RowGroup, starts: Starts, scanner: DateScanner) -> bool:
    """Whether a few rows have one start and one heading, as layouts for two screens have."""
    if len(group.rows) > FEW_ROWS or len(set(starts.whens)) > 1:
        return False
    inside = (row.descendants(BUILD_ELEMENTS) for row in group.rows)
    headings = {next((box.text for box in each if box.tag == "h1"), None) for each in inside}
    return len(headings) == 1 and None not in headings


def _are_bare_days(candidate: Candidate, scanner: DateScanner) -> bool:
    """Whether the rows are the numbers of a month's grid, titled by whatever stands before them."""
    rows = candidate.group.sample
    is_borrowed = candidate.title.field.context != "self"
    return is_borrowed and len(rows) > WEEK and all(row.text.strip().isdigit() for row in rows)


def _are_times_of_one_event(candidate: Candidate, scanner: DateScanner) -> bool:
    """Whether the rows under one title are its doors, start and end, and not showtimes."""
    if candidate.title.field.context != "heading":
        return False
    return not _are_showtimes(candidate.group, candidate.title, candidate.starts, scanner)


def _has_dates_for_titles(extraction: TriedLayout, scanner: DateScanner) -> bool:
    dated = extraction.dated
    wrong = sum(scanner.is_when(draft["title"]) for draft, _ in dated)
    return wrong > THRESHOLDS["veto: most titles that are dates"] * len(dated) + 1


def _is_news(extraction: TriedLayout, scanner: DateScanner) -> bool:
    """Whether the rows are posts: past or with no year, and newest first or marked as posted."""
    dated = extraction.dated
    written = [clean(draft["when"]) for draft, _ in dated]
    certain = any(has_year(text) or scanner.shape(text).has_weekday for text in written)
    ahead = any(scanner.is_upcoming(when) for _, when in dated)
    if ahead and certain:
        return False
    timed = 2 * sum(not when.all_day for _, when in dated) > len(dated)
    column = extraction.candidate.starts.date
    around = [box for first in column.examples[:1] for box in (first, *first.ancestors(POST_REACH))]
    if any("posted" in roles_of(box) for box in around):
        return True
    days = [local_day(when, scanner).timetuple().tm_yday for _, when in dated]
    steps = [(later - earlier) % YEAR for earlier, later in pairwise(days) if later != earlier]
    backwards = (
        share(step > YEAR // 2 for step in steps) > THRESHOLDS["veto: dates that run backwards"]
    )
    eventful = any(name in extraction.layout.fields for name in ("price", "tickets", "venue"))
    if len(dated) == 1:
        eventful = eventful or (ahead and any(_EVENT_CLASS.search(b.get("class")) for b in around))
        return not (eventful or (ahead and timed)) or not (ahead or timed)
    return backwards or not (ahead or timed or eventful)


def _is_opening_hours(extraction: TriedLayout, scanner: DateScanner) -> bool:
    """Whether the heading before the first row speaks of opening hours."""
    first = extraction.candidate.group.rows[0]
    before = first.outline.boxes[max(first.order - HOURS_HEADING_REACH, 0) : first.order]
    headings = [box for box in before if box.tag in ("h1", "h2", "h3", "h4", "caption")]
    return bool(headings) and is_about_opening(headings[-1].text)


def _leaves_its_month(extraction: TriedLayout, scanner: DateScanner) -> bool:
    """Whether days under a month's heading start again, as in a grid with its neighbours' days."""
    month = extraction.candidate.starts.parts.get("month")
    if month is None or month.field.context != "heading":
        return False
    times = [when.starts_at for _, when in extraction.dated]
    falls = [(earlier - later).days for earlier, later in pairwise(times)]
    return any(MONTH // 2 < fall < MONTH for fall in falls)


def are_alike(group: RowGroup, scanner: DateScanner) -> bool:
    """Whether the rows all say the same kind of thing, and none is the doors or the end."""
    kinds: Counter[tuple[bool, bool]] = Counter()
    for row in group.sample:
        text = row.text[:SCANNED]
        shape = scanner.shape(text)
        kinds[shape.has_date, shape.has_time] += 1
        when = shape.has_time and scanner.when(text if shape.has_date else f"2030-01-01 {text}")
        if (when and when.doors_at == when.starts_at) or roles_of(row) & _NOT_A_START:
            return False
        if _RUNNING_TIME.fullmatch(text):
            return False
    return max(kinds.values()) >= THRESHOLDS["showtimes: rows of one kind"] * len(group.sample)


def _are_showtimes(group: RowGroup, title: Column, starts: Starts, scanner: DateScanner) -> bool:
    """Is each row an event, though its title stands above it?"""
    orders = [box.order for box in group.rows[0].outline.select(title.field.selector)]
    per_title = Counter(bisect_right(orders, row.order) for row in group.rows)
    if max(per_title.values()) == 1:
        return True
    if not are_alike(group, scanner) or _repeats_its_times(title, starts):
        return False
    in_prose = any(part.field.regex and part.field.attribute == "text" for part in starts.own)
    if in_prose and any(row.size > MAX_SHOWTIME for row in group.sample):
        return False
    if group.split or all(map(_can_be_booked, group.sample)):
        return True
    # With no link to go by, a pair is more often a start and an end.
    blocks = all(row.tag in BLOCKS for row in group.sample)
    is_timed = starts.timed > THRESHOLDS["showtimes: timed rows"]
    whole = is_timed and len(starts.own) == len(starts.parts)
    return max(per_title.values()) > 2 or (blocks and whole and set(per_title.values()) != {2})


def _repeats_its_times(title: Column, starts: Starts) -> bool:
    """Whether a title has a time twice, as for two clocks or two sizes of screen."""
    pairs = zip(title.boxes, starts.whens, strict=True)
    times = [(box, when.starts_at) for box, when in pairs if when]
    return len(times) - len(set(times)) > (len(times) > MANY_SHOWTIMES)


def _can_be_booked(row: Box) -> bool:
    return any(box.tag in ("a", "button", "tr") for box in [row, *row.descendants(LINK_SEARCH)])


# Each list is asked as soon as its evidence is there, since the next step costs more.
ROW_VETOES: Vetoes[RowGroup] = {"unlike rows": _are_unlike}
DATED_ROW_VETOES: Vetoes[RowGroup, Starts, DateScanner] = {
    "only below a date": _only_stand_below_a_date,
    "one event": _hold_one_event,
    "one event repeated": _repeat_one_event,
}
CANDIDATE_VETOES: Vetoes[Candidate, DateScanner] = {
    "times of one event": _are_times_of_one_event,
    "bare days": _are_bare_days,
}
EXTRACTION_VETOES: Vetoes[TriedLayout, DateScanner] = {
    "dates for titles": _has_dates_for_titles,
    "news": _is_news,
    "opening hours": _is_opening_hours,
    "days of another month": _leaves_its_month,
}
