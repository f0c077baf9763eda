"""Finding the row that another row repeats, and the reason for folding them into one listing."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from datetime import date
from itertools import chain, islice

from eventcrawl.identity.ids import own_id
from eventcrawl.identity.occurrences import Occurrence
from eventcrawl.model.run import Fold

MAX_COMPARED = 200
"""How many rows of one title, day and venue a row is compared with."""


class KeptRows:
    """The rows that stand so far.

    With `trust_marks`, rows that their ids or links tell apart stay apart, as two screens of a
    cinema must. Without, as where a reader has only guessed at ids, a different status does that.
    """

    def __init__(self, *, trust_marks: bool) -> None:
        self._trust_marks = trust_marks
        self._rows: dict[tuple[str, date], dict[str, list[Occurrence]]] = defaultdict(dict)

    def add(self, row: Occurrence) -> None:
        for day in _days(row):
            self._rows[row.title, day].setdefault(row.place.name, []).append(row)

    def remove(self, row: Occurrence) -> None:
        for day in _days(row):
            self._rows[row.title, day][row.place.name].remove(row)

    def repeated_by(self, row: Occurrence) -> tuple[Occurrence, Fold] | None:
        """Return the kept row that is one listing with this row, and why."""
        found = [(kept, why) for kept in self._near(row) if (why := self._reason(kept, row))]
        return min(found, key=lambda each: each[0].external_id != row.external_id, default=None)

    def _near(self, row: Occurrence) -> Iterator[Occurrence]:
        for day in _days(row):
            venues = self._rows.get((row.title, day), {})
            names = (row.place.name, "") if row.place.name else venues
            rows = chain.from_iterable(reversed(venues.get(name, ())) for name in names)
            yield from islice(rows, MAX_COMPARED)

    def _reason(self, kept: Occurrence, row: Occurrence) -> Fold | None:
        if replaces(kept, row) or replaces(row, kept):
            return "moved"
        if not kept.is_same(row) or self._are_marked_apart(kept, row):
            return None
        return "repeated" if kept.day_only == row.day_only else "day_only"

    def _are_marked_apart(self, one: Occurrence, other: Occurrence) -> bool:
        if one.external_id == other.external_id:
            return False
        ids = own_id(one.external_id), own_id(other.external_id)
        if all(ids):
            return ids[0] != ids[1] and (self._trust_marks or one.status != other.status)
        return self._trust_marks and bool(one.link and other.link) and one.link != other.link


def replaces(new: Occurrence, old: Occurrence) -> bool:
    """Whether `new` says that it was moved from the date on which `old` still stands."""
    return (
        new.moved_from is not None
        and new.status != "scheduled"
        and old.status in ("scheduled", "rescheduled")
        and (old.day == new.moved_from.date() if old.day_only else old.starts_at == new.moved_from)
        and old.moved_from is None  # some templates name a series' previous date on every row
        and new.title == old.title
        and new.place.fits(old.place)
    )


def _days(row: Occurrence) -> set[date]:
    return {row.day, row.moved_from.date()} if row.moved_from else {row.day}
