"""Which stored listing each new or changed row continues.

Ties are tried from the strongest to the weakest. A tie that lets the start change holds only where
it is clear: the new start is nearer to the old one than half the way to any other date of that
show. So a series that moves by half an hour keeps its ids, and next week never inherits this
week's.
"""

from __future__ import annotations

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from rapidfuzz.fuzz import token_set_ratio

from eventcrawl.identity.folding import MAX_COMPARED
from eventcrawl.identity.ids import own_id, series_id
from eventcrawl.identity.occurrences import Occurrence

ALIKE_TITLES = 85
"""The least likeness, of 100, at which a title counts as edited rather than replaced."""


@dataclass(slots=True, eq=False)
class Known:
    """A stored listing, as one run sees it."""

    occurrence: Occurrence
    withdrawn: bool = False
    in_scope: bool = True  # no run with other params answers for it instead of this one
    reached: bool = True  # this run would have read its row, were it still listed
    claimed: bool = False  # a row of this run is this listing


Mark = Callable[[Occurrence], str]
Key = Callable[[Occurrence], Hashable]
Test = Callable[[Occurrence, Known], bool]


class Tie(NamedTuple):
    """Rows and listings with the same true `key` pair if `test` passes."""

    key: Key
    test: Test
    must_be_clear: bool = True


def pair_rows(
    rows: list[Occurrence], stored: list[Known], now: datetime, today: date
) -> dict[Occurrence, Known]:
    """Return the listing that each row continues, if any, and mark those as claimed."""
    return _Pairing(rows, stored, now, today).pairs()


class _Pairing:
    def __init__(
        self, rows: list[Occurrence], stored: list[Known], now: datetime, today: date
    ) -> None:
        self._rows, self._stored, self._now, self._today = rows, stored, now, today
        self._pairs: dict[Occurrence, Known] = {}
        sides = (rows, [known.occurrence for known in stored if not known.withdrawn])
        self._own_id = _unshared(_own_id, sides)
        self._own_link = _unshared(_link, sides)
        self._at_several_places: dict[Mark, set[Hashable]] = {
            mark: _having_several(sides, mark, lambda x: x.place.name)
            for mark in (_own_id, _link, _title)
        }

    def pairs(self) -> dict[Occurrence, Known]:
        for tie in self._ties_at_one_start():
            self._apply(tie, withdrawn=False)
            self._apply(tie, withdrawn=True)
        self._follow_announced_moves()
        for withdrawn in (False, True):
            for tie in self._ties_across_changes():
                self._apply(tie, withdrawn=withdrawn)
        self._pair_rescheduled_in_order()
        return self._pairs

    def _ties_at_one_start(self) -> Iterator[Tie]:
        def same(row: Occurrence, known: Known) -> bool:
            old = known.occurrence
            two_ids = own_id(row.external_id) and own_id(old.external_id)
            return row.is_same(old) and (known.in_scope or not two_ids)

        def renamed_place(row: Occurrence, known: Known) -> bool:
            words = sorted((_place_words(row), _place_words(known.occurrence)), key=len)
            return known.in_scope and row.place != known.occurrence.place and words[0] <= words[1]

        yield Tie(lambda x: x.external_id, lambda row, old: row.is_same(old.occurrence), False)
        yield Tie(lambda x: (x.title, x.starts_at, x.place, x.link), same, False)
        yield Tie(lambda x: (x.title, x.starts_at, x.place.name), same, False)
        yield Tie(lambda x: (x.title, x.day), same, False)
        if not self._ids_are_reassigned():
            yield Tie(_at_start(self._own_id), partial(self._may_be_there, _own_id))
        yield Tie(_at_start(self._own_link), partial(self._may_be_there, _link))
        yield Tie(_at_start(_title), renamed_place, False)

    def _ties_across_changes(self) -> Iterator[Tie]:
        def by_id(row: Occurrence, known: Known) -> bool:
            old = known.occurrence
            linked = self._own_link(row) and row.link == old.link
            return (
                self._may_be_there(_own_id, row, known)
                and bool(linked or _are_alike(row, old))
                and self._may_have_moved(row, old, by_id=True)
            )

        def by_link(row: Occurrence, known: Known) -> bool:
            old = known.occurrence
            return (
                known.in_scope
                and self._may_be_there(_link, row, known)
                and _are_alike(row, old)
                and self._may_have_moved(row, old)
            )

        def at_one_place(row: Occurrence, known: Known) -> bool:
            old = known.occurrence
            has_vanished = known.reached or (row.title, row.day) == (old.title, old.day)
            return has_vanished and row.is_at(old) and by_link(row, known)

        def at_its_only_place(row: Occurrence, known: Known) -> bool:
            return known.reached and self._may_be_there(_title, row, known)

        if not self._ids_are_reassigned():
            yield Tie(self._own_id, by_id)
            yield Tie(lambda x: series_id(x.external_id), at_one_place)
        yield Tie(self._own_link, by_link)
        yield Tie(lambda x: (x.title, x.place.name, x.place.town), at_one_place)
        yield Tie(lambda x: (x.title, x.written), at_one_place)
        yield Tie(_at_start(lambda x: x.place.name), at_one_place, False)
        yield Tie(_at_start(_title), at_its_only_place)

    def _apply(self, tie: Tie, *, withdrawn: bool) -> None:
        if not any(x.withdrawn == withdrawn and not x.claimed for x in self._stored):
            return
        for rows, stored in self._groups(tie.key):
            free = [each for each in stored if not each.claimed and each.withdrawn == withdrawn]
            waiting = [row for row in rows if row not in self._pairs]
            if tie.must_be_clear:
                dates = [each.occurrence for each in stored if not each.withdrawn]
                candidates = _clear_pairs(waiting, free, [*rows, *dates], _usual_gap(dates))
            else:
                candidates = ((row, each) for row in waiting for each in free[:MAX_COMPARED])
            for row, known in candidates:
                if row not in self._pairs and not known.claimed and tie.test(row, known):
                    self._claim(row, known)

    def _follow_announced_moves(self) -> None:
        """Pair each row that names its former date with the show's listing on that date."""
        for key in (self._own_id, self._own_link, lambda x: (x.title, x.place.name)):
            for rows, stored in self._groups(key):
                for row in rows:
                    if (before := row.moved_from) is None or row in self._pairs:
                        continue
                    day = before.date()
                    there = [x for x in stored if not x.claimed and x.occurrence.day == day]
                    there = [x for x in there if self._may_be_there(_title, row, x)]
                    if there:
                        nearest = min(there, key=lambda x: abs(x.occurrence.starts_at - before))
                        self._claim(row, nearest)

    def _pair_rescheduled_in_order(self) -> None:
        """Several dates that are all called rescheduled replace as many that have vanished."""
        for rows, stored in self._groups(lambda x: (x.title, x.place.name, x.place.town)):
            new = [row for row in rows if row not in self._pairs and row.status == "rescheduled"]
            old = [
                known
                for known in stored
                if known.reached
                and not (known.claimed or known.withdrawn)
                and (known.occurrence.over_at > self._now or known.occurrence.status == "postponed")
            ]
            if len(new) == len(old):
                new.sort(key=lambda row: row.starts_at)
                old.sort(key=lambda known: known.occurrence.starts_at)
                for row, known in zip(new, old, strict=True):
                    self._claim(row, known)

    def _groups(self, key: Key) -> Iterable[tuple[list[Occurrence], list[Known]]]:
        """Return the rows and listings of each key that a row without a listing has."""
        groups: dict[Hashable, tuple[list[Occurrence], list[Known]]] = {
            each: ([], []) for row in self._rows if row not in self._pairs and (each := key(row))
        }
        for row in self._rows if groups else ():
            if group := groups.get(key(row)):
                group[0].append(row)
        for known in self._stored if groups else ():
            if group := groups.get(key(known.occurrence)):
                group[1].append(known)
        return [group for group in groups.values() if group[1]]

    def _claim(self, row: Occurrence, known: Known) -> None:
        self._pairs[row] = known
        known.claimed = True

    def _ids_are_reassigned(self) -> bool:
        """Whether a show has come with another's id, as where a feed numbers its rows."""
        stored = {_own_id(known.occurrence) for known in self._stored} - {""}
        return any(
            _own_id(row) in stored and _own_id(row) != _own_id(known.occurrence)
            for row, known in self._pairs.items()
        )

    def _may_be_there(self, mark: Mark, row: Occurrence, known: Known) -> bool:
        """A mark follows a show to another place, unless branches or other params share it."""
        return row.is_at(known.occurrence) or (
            known.in_scope and mark(row) not in self._at_several_places[mark]
        )

    def _may_have_moved(self, row: Occurrence, old: Occurrence, *, by_id: bool = False) -> bool:
        """A page that goes on to its next date, once a show is on or off, has moved nothing."""
        if row.status == "rescheduled" or old.status == "postponed":
            return True
        if old.starts_at <= self._now:
            return row.starts_at < old.over_at and old.starts_at < row.over_at
        return by_id or row.day == old.day or (old.day > self._today and old.status != "cancelled")


def _clear_pairs(
    rows: list[Occurrence], free: list[Known], dates: list[Occurrence], usual_gap: timedelta
) -> Iterator[tuple[Occurrence, Known]]:
    """Yield each listing with the row nearest to it, if all other dates are over twice as far."""
    dates = sorted(dates, key=lambda each: each.starts_at)
    starts, waiting = [each.starts_at for each in dates], set(rows)
    for known in free:
        start = known.occurrence.starts_at
        at = bisect_left(starts, start)
        near = [each for each in dates[max(at - 2, 0) : at + 3] if each is not known.occurrence]
        nearest, *others = sorted(near, key=lambda each: abs(each.starts_at - start))
        shift = abs(nearest.starts_at - start)
        gaps = [usual_gap, *(abs(other.starts_at - start) for other in others)]
        if nearest in waiting and 2 * shift < min(gaps):
            yield nearest, known


def _usual_gap(dates: list[Occurrence]) -> timedelta:
    """A series with a few dates missing is as regular as ever."""
    starts = sorted({each.starts_at for each in dates})
    gaps = sorted(later - earlier for earlier, later in pairwise(starts))
    return gaps[len(gaps) // 2] if gaps else timedelta.max


def _unshared(mark: Mark, sides: Iterable[list[Occurrence]]) -> Mark:
    """An id or a link that several shows share says nothing about which one a row is."""
    shared = _having_several(sides, mark, _title)
    return lambda row: "" if (value := mark(row)) in shared else value


def _having_several(sides: Iterable[list[Occurrence]], key: Key, value: Key) -> set[Hashable]:
    """Return the keys that have several values among the rows, or among the stored listings."""
    found = set()
    for side in sides:
        values = defaultdict(set)
        for each in side:
            values[key(each)].add(value(each))
        found |= {name for name, several in values.items() if len(several) > 1}
    return found


def _at_start(key: Mark) -> Key:
    return lambda x: (each := key(x)) and (each, x.starts_at)


def _own_id(row: Occurrence) -> str:
    return own_id(row.external_id)


def _link(row: Occurrence) -> str:
    return row.link


def _title(row: Occurrence) -> str:
    return row.title


def _are_alike(one: Occurrence, other: Occurrence) -> bool:
    return token_set_ratio(one.title, other.title) >= ALIKE_TITLES


def _place_words(row: Occurrence) -> set[str]:
    return {*row.place.name.split(), *row.place.address.split()}
