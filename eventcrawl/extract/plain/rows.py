"""The sets of elements that might be a page's rows."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, pairwise

from eventcrawl.extract.dom import HEADINGS
from eventcrawl.extract.plain.outline import Box, Outline, is_prominent
from eventcrawl.extract.plain.scanner import (
    LINE_OPENING,
    MAX_WHEN,
    SCANNED,
    DateScanner,
    clock_pattern,
)
from eventcrawl.extract.plain.selectors import names_of
from eventcrawl.extract.plain.weights import COSTS, THRESHOLDS

MAX_GROUPS = 60
MAX_CLIMB = 12  # ancestors from a date to its row
SAMPLE = 12  # rows spread over a list, on which its columns are judged
FIRST = 4  # its first rows are judged too, and as many unusual ones
ROW_GLANCE = 60  # elements of a row that show how it is built
MAX_SCANNED_ROWS = 500
MAX_OWN_TEXTS = 6  # of one element, searched for a date
MAX_SPLIT_KINDS = 20
MAX_SPLIT_GROUPS = 3
MAX_CARD_GROUPS = 4
MAX_WIDEST_GROUPS = 4
MAX_TITLE = 200  # characters
NAME_REACH = 6  # ancestors whose names tell kinds of row apart
MAX_KIND_NAMES = 3
LEAST_LINES = 3  # that make a list

_DIGIT = re.compile(r"\d")
_LINES = ".+"


@dataclass
class RowGroup:
    """Rows in document order, none inside another. With `split`, they are fragments of `whole`."""

    rows: list[Box]
    split: str | None = None
    whole: list[Box] | None = None
    by_title: bool = False  # the rows were found by their titles, and need no date of their own

    @cached_property
    def sample(self) -> list[Box]:
        """The first rows, rows spread over the rest, and a few that are built unlike those."""
        rows = self.rows
        if len(rows) <= SAMPLE + 2 * FIRST:
            return rows
        picked = {round(n * (len(rows) - 1) / (SAMPLE - 1)) for n in range(SAMPLE)}
        picked.update(range(FIRST))
        seen = {box.tag for n in picked for box in rows[n].descendants(ROW_GLANCE)}
        for number, row in enumerate(rows[:MAX_SCANNED_ROWS]):
            tags = {box.tag for box in row.descendants(ROW_GLANCE)}
            if len(picked) < SAMPLE + 2 * FIRST and not tags <= seen:
                picked.add(number)
                seen |= tags
        return [rows[number] for number in sorted(picked)]

    @cached_property
    def _orders(self) -> list[int]:
        return [row.order for row in self.rows]

    def rows_in(self, box: Box) -> int:
        """Return how many rows the box holds."""
        return bisect_left(self._orders, box.last + 1) - bisect_left(self._orders, box.order)

    def row_of(self, box: Box) -> Box | None:
        """Return the row that holds the box, if one does."""
        row = self.rows[bisect_left(self._orders, box.order + 1) - 1]
        return row if row.holds(box) else None


def find_seeds(outline: Outline, scanner: DateScanner) -> list[Box]:
    """Return the elements whose own text starts or ends with a date, a day or a time."""
    return [box for box in outline.boxes if box.tag == "time" or _is_seed(box, scanner)]


def _is_seed(box: Box, scanner: DateScanner) -> bool:
    for text in box.own[:MAX_OWN_TEXTS]:
        for part in (text,) if len(text) <= SCANNED else (text[:LINE_OPENING],):
            if _DIGIT.search(part):
                shape = scanner.shape(part)
                if shape.has_date or shape.has_time or scanner.is_day(part):
                    return True
    return False


class _RowClues:
    """The dates and likely titles of a page, and the rows around each kind of them."""

    def __init__(self, outline: Outline, seeds: list[Box], scanner: DateScanner) -> None:
        self.scanner = scanner
        self._orders = [seed.order for seed in seeds]
        self.date_kinds = _kinds(seeds, lambda seed: _says(seed, scanner))
        titles = filter(_may_be_title, outline.boxes) if seeds else ()
        cards = map(widen, _kinds(list(titles), lambda title: title.text[:1].isdigit()))
        least = THRESHOLDS["rows: cards with a date"]
        self.cards = [rows for rows in cards if sum(map(self._is_dated, rows)) > least * len(rows)]

    def _is_dated(self, row: Box) -> bool:
        return bisect_left(self._orders, row.last + 1) > bisect_left(self._orders, row.order)


def find_groups(outline: Outline, seeds: list[Box], scanner: DateScanner) -> list[RowGroup]:
    """Return each set of two or more rows that ROW_PROPOSERS offer, once, in their order."""
    clues = _RowClues(outline, seeds, scanner)
    proposed = (group for propose in ROW_PROPOSERS for group in propose(clues))
    groups = {tuple(group.rows): group for group in proposed if len(group.rows) > 1}
    return list(groups.values())[: MAX_GROUPS + sum(bool(g.split) for g in groups.values())]


def _rows_of_text(clues: _RowClues) -> list[RowGroup]:
    groups = (_split(kind, clues.scanner) for kind in clues.date_kinds[:MAX_SPLIT_KINDS])
    return list(filter(None, groups))[:MAX_SPLIT_GROUPS]


def _rows_around_titles(clues: _RowClues) -> list[RowGroup]:
    return [RowGroup(rows) for rows in _by_size(clues.cards)[:MAX_CARD_GROUPS]]


def _rows_around_dates(clues: _RowClues) -> list[RowGroup]:
    dated = [widen(kind) for kind in clues.date_kinds]
    # A card that gives a second date or time stops the climb early for all the cards.
    wider = [widen(_parents(rows)) for rows in dated + clues.cards]
    widest = [widen(_parents(rows)) for rows in _by_size(wider)[:MAX_WIDEST_GROUPS]]
    return [RowGroup(rows) for rows in _by_size(dated + wider + widest)]


def _may_be_title(box: Box) -> bool:
    is_short = 0 < box.size < MAX_TITLE
    return is_short and (box.tag in HEADINGS or (bool(box.own) and is_prominent(box)))


def _by_size(groups: list[list[Box]]) -> list[list[Box]]:
    distinct = dict.fromkeys(map(tuple, groups))
    return [list(rows) for rows in sorted(distinct, key=len, reverse=True)]


def _says(seed: Box, scanner: DateScanner) -> tuple[bool, bool]:
    shape = scanner.shape(seed.text[:SCANNED])
    return shape.has_date, shape.has_time


def _kinds(boxes: list[Box], content: Callable[[Box], object]) -> list[list[Box]]:
    """Sort boxes into overlapping kinds by their path and content, largest kind first."""
    kinds: dict[object, dict[Box, None]] = defaultdict(dict)
    for box in boxes:
        kinds[box.path][box] = None
        kinds[box.path, content(box)][box] = None
        # The nearest telling names part lists that share a path, and join rows that do not.
        named = (names_of(near)[0] for near in (box, *box.ancestors(NAME_REACH)))
        telling = (name for cost, name in named if cost <= COSTS["telling"])
        for name in islice(telling, MAX_KIND_NAMES):
            kinds[box.path, name][box] = None
            kinds[box.tag, box.parent and box.parent.tag, name][box] = None
    return _by_size([list(kind) for kind in kinds.values()])[: MAX_GROUPS * 2]


def widen(boxes: list[Box]) -> list[Box]:
    """Climb from the boxes for as long as each has an ancestor to itself."""
    rows = boxes[:1]
    for box in boxes[1:]:
        if not rows[-1].holds(box):
            rows.append(box)
    for _ in range(MAX_CLIMB if len(rows) > 1 else 0):
        parents = list(dict.fromkeys(row.parent for row in rows if row.parent))
        if len(parents) < len(rows) or any(a.last >= b.order for a, b in pairwise(parents)):
            break
        rows = parents
    return rows


def _parents(boxes: list[Box]) -> list[Box]:
    return sorted({box.parent for box in boxes if box.parent}, key=lambda box: box.order)


def _split(boxes: list[Box], scanner: DateScanner) -> RowGroup | None:
    """Make rows of text that has no element for each: dated lines, or a run of showtimes."""
    runs = [box.text[:MAX_WHEN] for box in boxes[:SAMPLE]]
    clock = clock_pattern(runs)
    if all(_lists_times(run, clock, scanner) for run in runs):
        pattern, least = clock, len(boxes) + 1
    else:
        boxes = [box for box in boxes if any(child.tag == "br" for child in box.children)]
        pattern, least = _LINES, max(len(boxes) + 1, LEAST_LINES)
    rows = [
        box.fragment(text)
        for box in boxes[:MAX_SCANNED_ROWS]
        for text in re.findall(pattern, box.outline.text(box.start, box.end))
        if pattern == clock or _is_event_line(text, scanner)
    ]
    return RowGroup(rows, pattern, boxes) if len(rows) >= least else None


def day_before(clock: str) -> str:
    """Return a pattern for what a line says before its first time."""
    return rf"^([\s\S]+?)[\s:,|–-]+(?:{clock})"


def _lists_times(text: str, clock: str, scanner: DateScanner) -> bool:
    """Is it a run of times, perhaps after their day? Two with a dash between are a range."""
    day = re.match(day_before(clock), text)
    least = THRESHOLDS["text: coverage of a bare date"]
    if day and scanner.shape(day[1]).has_date and scanner.shape(day[1]).coverage > least:
        text = text[day.end(1) :].lstrip(" \n:,|–-")
        if re.fullmatch(rf"{clock}\s+{clock}", text):  # as likely a start and an end
            return False
    marks = " \n,;|/·•&" + ("-–" if len(re.findall(clock, text)) > 2 else "")
    return bool(text) and not re.sub(clock, "", text).strip(marks)


def _is_event_line(text: str, scanner: DateScanner) -> bool:
    """Whether a line opens with a date or a time, and says more than that."""
    shape = scanner.shape(text[:LINE_OPENING])
    most = THRESHOLDS["text: coverage of a bare date"]
    return (shape.has_date or shape.has_time) and scanner.shape(text).coverage < most


ROW_PROPOSERS = (_rows_of_text, _rows_around_titles, _rows_around_dates)
