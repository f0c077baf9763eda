"""Several times under one title: showtimes, or only the doors, start and end of one event?"""

from __future__ import annotations

import re
from bisect import bisect_right
from collections import Counter

from eventcrawl.extract.dom import BLOCKS
from eventcrawl.extract.plain.columns import Column
from eventcrawl.extract.plain.groups import Group
from eventcrawl.extract.plain.hints import roles_of
from eventcrawl.extract.plain.outline import Box
from eventcrawl.extract.plain.schedule import Schedule
from eventcrawl.extract.plain.texts import Texts

_NOT_A_START = frozenset(("end", "doors", "length"))
_RUNNING_TIME = re.compile(r"[1-3] ?h ?\d\d")


def are_alike(group: Group, texts: Texts) -> bool:
    """Showtimes all say the same kind of thing, and none is the doors or the end."""
    kinds: Counter[tuple[bool, bool]] = Counter()
    for row in group.sample:
        text = row.text[:100]
        shape = texts.shape(text)
        kinds[shape.has_date, shape.has_time] += 1
        when = shape.has_time and texts.when(text if shape.has_date else f"2030-01-01 {text}")
        if (when and when.doors_at == when.starts_at) or roles_of(row) & _NOT_A_START:
            return False
        if _RUNNING_TIME.fullmatch(text):
            return False
    return max(kinds.values()) >= 0.85 * len(group.sample)


def are_showtimes(group: Group, title: Column, schedule: Schedule, texts: Texts) -> bool:
    """Is each row an event, though its title stands above it?"""
    orders = [box.order for box in group.rows[0].outline.select(title.rule.selector)]
    per_title = Counter(bisect_right(orders, row.order) for row in group.rows)
    if max(per_title.values()) == 1:
        return True
    if not are_alike(group, texts) or _repeat(title, schedule):
        return False
    in_prose = any(part.rule.regex and part.rule.attribute == "text" for part in schedule.own)
    if in_prose and any(row.size > 80 for row in group.sample):
        return False
    if group.split or all(map(_can_be_booked, group.sample)):
        return True
    # With no link to go by, a pair is more often a start and an end.
    blocks = all(row.tag in BLOCKS for row in group.sample)
    whole = len(schedule.own) == len(schedule.parts) and schedule.timed > 0.8
    return max(per_title.values()) > 2 or (blocks and whole and set(per_title.values()) != {2})


def _repeat(title: Column, schedule: Schedule) -> bool:
    """Sites write a time twice, for two clocks or two sizes of screen."""
    pairs = zip(title.boxes, schedule.whens, strict=True)
    starts = [(box, when.starts_at) for box, when in pairs if when]
    return len(starts) - len(set(starts)) > (len(starts) > 8)


def _can_be_booked(row: Box) -> bool:
    return any(box.tag in ("a", "button", "tr") for box in [row, *row.descendants(20)])
