"""The sets of elements that might be a page's rows."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, pairwise

from eventcrawl.extract.plain.hints import is_prominent
from eventcrawl.extract.plain.outline import HEADINGS, Box, Outline
from eventcrawl.extract.plain.selectors import TELLING, names_of
from eventcrawl.extract.plain.texts import Texts, clock_pattern

MAX_GROUPS = 60
MAX_CLIMB = 12
SAMPLE = 12
FIRST = 4

_DIGIT = re.compile(r"\d")
_LINES = ".+"


@dataclass
class Group:
    """Rows in document order, none inside another. With `split`, they are fragments of `whole`."""

    rows: list[Box]
    split: str | None = None
    whole: list[Box] | None = None

    @cached_property
    def sample(self) -> list[Box]:
        """The first rows, rows spread over the rest, and a few that are built unlike those."""
        rows = self.rows
        if len(rows) <= SAMPLE + 2 * FIRST:
            return rows
        picked = {round(n * (len(rows) - 1) / (SAMPLE - 1)) for n in range(SAMPLE)}
        picked.update(range(FIRST))
        seen = {box.tag for n in picked for box in rows[n].descendants(60)}
        for number, row in enumerate(rows[:500]):
            tags = {box.tag for box in row.descendants(60)}
            if len(picked) < SAMPLE + 2 * FIRST and not tags <= seen:
                picked.add(number)
                seen |= tags
        return [rows[number] for number in sorted(picked)]

    @cached_property
    def _orders(self) -> list[int]:
        return [row.order for row in self.rows]

    def rows_in(self, box: Box) -> int:
        return bisect_left(self._orders, box.last + 1) - bisect_left(self._orders, box.order)

    def row_of(self, box: Box) -> Box | None:
        row = self.rows[bisect_left(self._orders, box.order + 1) - 1]
        return row if row.holds(box) else None


def find_seeds(outline: Outline, texts: Texts) -> list[Box]:
    """Return the elements whose own text starts or ends with a date, a day or a time."""
    return [box for box in outline.boxes if box.tag == "time" or _is_seed(box, texts)]


def _is_seed(box: Box, texts: Texts) -> bool:
    for text in box.own[:6]:
        for part in (text,) if len(text) <= 100 else (text[:50],):
            if _DIGIT.search(part):
                shape = texts.shape(part)
                if shape.has_date or shape.has_time or texts.is_day(part):
                    return True
    return False


def find_groups(outline: Outline, seeds: list[Box], texts: Texts) -> list[Group]:
    """Return the likeliest groups first: the cards around titles, then the rows around dates."""
    orders = [seed.order for seed in seeds]

    def is_dated(row: Box) -> bool:
        return bisect_left(orders, row.last + 1) > bisect_left(orders, row.order)

    titles = [box for box in outline.boxes if 0 < box.size < 200 and _may_be_title(box)]
    cards = [
        widen(kind)
        for kind in _kinds(titles if seeds else [], lambda title: title.text[:1].isdigit())
    ]
    cards = [rows for rows in cards if sum(map(is_dated, rows)) > 0.5 * len(rows)]
    kinds = _kinds(seeds, lambda seed: _says(seed, texts))
    dated = [widen(kind) for kind in kinds]
    # A card that gives a second date or time stops the climb early for all the cards.
    wider = [widen(_parents(rows)) for rows in dated + cards]
    dated += wider + [widen(_parents(rows)) for rows in _by_size(wider)[:4]]
    distinct = dict.fromkeys(tuple(rows) for rows in _by_size(cards)[:4] + _by_size(dated))
    groups = [Group(list(rows)) for rows in distinct if len(rows) > 1][:MAX_GROUPS]
    return list(filter(None, (_split(kind, texts) for kind in kinds[:20])))[:3] + groups


def _may_be_title(box: Box) -> bool:
    return box.tag in HEADINGS or (bool(box.own) and is_prominent(box))


def _by_size(groups: list[list[Box]]) -> list[list[Box]]:
    distinct = dict.fromkeys(map(tuple, groups))
    return [list(rows) for rows in sorted(distinct, key=len, reverse=True)]


def _says(seed: Box, texts: Texts) -> tuple[bool, bool]:
    shape = texts.shape(seed.text[:100])
    return shape.has_date, shape.has_time


def _kinds(boxes: list[Box], content: Callable[[Box], object]) -> list[list[Box]]:
    """Sort boxes into overlapping kinds by their path and content, largest kind first."""
    kinds: dict[object, dict[Box, None]] = defaultdict(dict)
    for box in boxes:
        kinds[box.path][box] = None
        kinds[box.path, content(box)][box] = None
        # The nearest telling names part lists that share a path, and join rows that do not.
        named = (names_of(near)[0] for near in (box, *box.ancestors(6)))
        for name in islice((name for cost, name in named if cost <= TELLING), 3):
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


def _split(boxes: list[Box], texts: Texts) -> Group | None:
    """Make rows of text that has no element for each: dated lines, or a run of showtimes."""
    runs = [box.text[:200] for box in boxes[:SAMPLE]]
    clock = clock_pattern(runs)
    if all(_lists_times(run, clock, texts) for run in runs):
        pattern, least = clock, len(boxes) + 1
    else:
        boxes = [box for box in boxes if any(child.tag == "br" for child in box.children)]
        pattern, least = _LINES, max(len(boxes) + 1, 3)
    rows = [
        box.fragment(text)
        for box in boxes[:500]
        for text in re.findall(pattern, box.outline.text(box.start, box.end))
        if pattern == clock or _is_event_line(text, texts)
    ]
    return Group(rows, pattern, boxes) if len(rows) >= least else None


def day_before(clock: str) -> str:
    """Return a pattern for what a line says before its first time."""
    return rf"^([\s\S]+?)[\s:,|–-]+(?:{clock})"


def _lists_times(text: str, clock: str, texts: Texts) -> bool:
    """Is it a run of times, perhaps after their day? Two with a dash between are a range."""
    day = re.match(day_before(clock), text)
    if day and texts.shape(day[1]).has_date and texts.shape(day[1]).coverage > 0.9:
        text = text[day.end(1) :].lstrip(" \n:,|–-")
        if re.fullmatch(rf"{clock}\s+{clock}", text):  # as likely a start and an end
            return False
    marks = " \n,;|/·•&" + ("-–" if len(re.findall(clock, text)) > 2 else "")
    return bool(text) and not re.sub(clock, "", text).strip(marks)


def _is_event_line(text: str, texts: Texts) -> bool:
    shape = texts.shape(text[:50])
    return (shape.has_date or shape.has_time) and texts.shape(text).coverage < 0.9
