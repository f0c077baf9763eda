"""The sets of elements that might be a page's rows."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from eventcrawl.extract.plain.outline import Box, Outline
from eventcrawl.extract.plain.selectors import TELLING, names_of
from eventcrawl.extract.plain.texts import Texts, clock_pattern

MAX_GROUPS = 60
MAX_CLIMB = 12
SAMPLE = 16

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
        """Rows spread over the group, and a few that are built unlike those."""
        rows = self.rows
        if len(rows) <= SAMPLE + 4:
            return rows
        picked = {round(n * (len(rows) - 1) / (SAMPLE - 1)) for n in range(SAMPLE)}
        seen = {box.tag for n in picked for box in rows[n].descendants(60)}
        for number, row in enumerate(rows[:500]):
            tags = {box.tag for box in row.descendants(60)}
            if len(picked) < SAMPLE + 4 and not tags <= seen:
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


def find_groups(seeds: list[Box], texts: Texts) -> list[Group]:
    """Sort the seeds by kind and widen each kind to its rows. The largest group comes first."""
    kinds: dict[object, list[Box]] = defaultdict(list)
    for seed in seeds:
        path = (seed.tag, *(box.tag for box in seed.ancestors(40)))
        kinds[path].append(seed)
        # The nearest telling names part lists that share a path, and join rows that do not.
        named = (names_of(box)[0] for box in (seed, *seed.ancestors(6)))
        for name in [name for cost, name in named if cost <= TELLING][:3]:
            kinds[path, name].append(seed)
            kinds[path[:2], name].append(seed)
    distinct = dict.fromkeys(tuple(dict.fromkeys(members)) for members in kinds.values())
    largest = sorted(distinct, key=len, reverse=True)[: MAX_GROUPS * 3]
    widened = dict.fromkeys(tuple(widen(list(members))) for members in largest)
    # A card that gives a second date or time stops the climb early for all the cards.
    widened |= dict.fromkeys(tuple(widen(_parents(rows))) for rows in widened)
    groups = [Group(list(rows)) for rows in widened if len(rows) > 1]
    groups += filter(None, (_split(list(members), texts) for members in largest))
    return sorted(groups, key=lambda group: -len(group.rows))[:MAX_GROUPS]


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


def _parents(boxes: tuple[Box, ...]) -> list[Box]:
    return sorted({box.parent for box in boxes if box.parent}, key=lambda box: box.order)


def _split(boxes: list[Box], texts: Texts) -> Group | None:
    """Make rows of text that has no element for each: dated lines, or a run of showtimes."""
    runs = [box.text[:200] for box in boxes[:SAMPLE]]
    clock = clock_pattern(runs)
    if all(run and not re.sub(clock, "", run).strip(" \n,;|/·•") for run in runs):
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


def _is_event_line(text: str, texts: Texts) -> bool:
    shape = texts.shape(text[:50])
    return (shape.has_date or shape.has_time) and texts.shape(text).coverage < 0.9
