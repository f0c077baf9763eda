"""One integer that orders the calendar, so that every query is a few range scans.

From the highest bits down, a position holds the event's length class, the minute that it starts
and its row id. An event of one class that is still on started at most that class's length ago,
so a query for current events never reads through the past.
"""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator
from datetime import UTC, datetime

_ID_BITS = 31
_MINUTE_BITS = 29
_CLASS_SHIFT = _ID_BITS + _MINUTE_BITS
_LAST_MINUTE = (1 << _MINUTE_BITS) - 1
_FIRST_SECOND = datetime(1900, 1, 1, tzinfo=UTC).timestamp()
_LENGTHS = (4 * 60, 26 * 60, 16 * 1440, 128 * 1440, _LAST_MINUTE)  # minutes

ID_MASK = (1 << _ID_BITS) - 1
ORDER_MASK = (1 << _CLASS_SHIFT) - 1
"""Leaves out the class: what remains sorts events by start."""


def position_of(row_id: int, starts_at: datetime, over_at: datetime) -> int:
    start = _minute(starts_at.timestamp())
    length_class = bisect_left(_LENGTHS, _minute(over_at.timestamp()) - start)
    return length_class << _CLASS_SHIFT | start << _ID_BITS | row_id


def ranges(on_after: float | None, until: float | None) -> Iterator[tuple[int, int, int]]:
    """Yield each class's base position, and the lowest and highest order worth reading in it.

    They cover the events that end after `on_after` and start by `until`, both in epoch seconds.
    """
    high = ORDER_MASK if until is None else _minute(until) << _ID_BITS | ID_MASK
    for length_class, length in enumerate(_LENGTHS):
        first = 0 if on_after is None else max(0, _minute(on_after) - length)
        yield length_class << _CLASS_SHIFT, first << _ID_BITS, high


def _minute(second: float) -> int:
    return min(max(int(second - _FIRST_SECOND) // 60, 0), _LAST_MINUTE)
