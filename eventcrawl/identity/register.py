"""The identity of one source's rows in one run, whatever order they arrive in.

A row that is exactly as stored goes on at once, and so does one that no stored listing could be.
Any other waits for the end of the run, when it is known which listings no row has claimed.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from datetime import date, datetime
from typing import Generic, NamedTuple, TypeVar

from eventcrawl.identity.folding import KeptRows, replaces
from eventcrawl.identity.ids import free_id, series_id
from eventcrawl.identity.occurrences import Occurrence
from eventcrawl.identity.pairing import Known, pair_rows
from eventcrawl.model.listing import Listing, Status, gravest
from eventcrawl.model.run import Fold

T = TypeVar("T")


@dataclass(slots=True, eq=False)
class RunRow(Generic[T]):
    """A row on its way to an id. `fullness` orders the accounts that pages give of one listing."""

    listing: Listing
    fullness: tuple[int, str]
    origin: T


@dataclass(slots=True)
class _Kept(Generic[T]):
    fullness: tuple[int, str]
    origin: T  # of the best account
    others: tuple[T, ...] = ()  # of equal accounts


class Amendment(NamedTuple):
    """What a later row added to a listing that has gone on: a better account, or a status."""

    listing: Listing | None
    status: Status


class Register(Generic[T]):
    """A row's `origin` says where it came from, so that `origins` can say which pages it needs."""

    def __init__(self) -> None:
        self.folds: Counter[Fold] = Counter()
        self.amendments: dict[str, Amendment] = {}  # by external id
        self.outranked: list[T] = []  # origins of rows that lost to a better account
        self.waiting: list[RunRow[T]] = []
        self._index = KeptRows(trust_marks=True)
        self._kept: dict[Occurrence, _Kept[T]] = {}
        self._pending: dict[Occurrence, RunRow[T]] = {}  # kept, but still without an id
        self._related: list[RunRow[T]] = []
        self._stored: dict[str, Known] = {}
        self._stored_marks: set[Hashable] = set()
        self._taken: set[str] = set()  # ids that are stored or have gone on
        self.passed: set[str] = set()  # ids that have gone on

    @property
    def stored(self) -> list[Known]:
        return [self._stored[key] for key in sorted(self._stored)]

    def learn(self, stored: list[Known]) -> None:
        """Take note of stored listings. Waiting rows need those under their own ids too."""
        for known in stored:
            if self._stored.setdefault(known.occurrence.external_id, known) is known:
                self._stored_marks.update(_marks(known.occurrence))
                self._taken.add(known.occurrence.external_id)

    def admit_unchanged(self, row: RunRow[T]) -> bool:
        """Take a row that is exactly as stored, and say whether it goes on or is folded."""
        occurrence = Occurrence.of(row.listing)
        if occurrence.external_id in self.passed:
            return self.admit_new(row)
        self._keep(occurrence, row)
        self._pass(occurrence, row, occurrence.external_id)
        return True

    def admit_new(self, row: RunRow[T]) -> bool:
        """Take a row that no stored listing could be, and say whether it goes on or is folded."""
        occurrence = Occurrence.of(row.listing)
        if self._fold(occurrence, row):
            return False
        self._keep(occurrence, row)
        self._pass(occurrence, row, free_id(occurrence, self._taken))
        return True

    def release_unrelated(self) -> list[RunRow[T]]:
        """Return, with their ids, the waiting rows that no stored listing could be."""
        waiting, self.waiting, released = self.waiting, [], []
        for row in waiting:
            if not self._stored_marks.isdisjoint(_marks(Occurrence.of(row.listing))):
                self._related.append(row)
            elif self.admit_new(row):
                released.append(row)
        return released

    def release_all(self, now: datetime, today: date) -> list[RunRow[T]]:
        """Return, with their ids, all the rows that still wait. No row may follow."""
        rows = {Occurrence.of(row.listing): row for row in self._related + self.waiting}
        self._related, self.waiting = [], []
        best_first = sorted(rows, key=lambda x: _rank(x, rows[x].fullness), reverse=True)
        for occurrence in best_first:
            if not self._fold(occurrence, rows[occurrence]):
                self._keep(occurrence, rows[occurrence])
                self._pending[occurrence] = rows[occurrence]
        for key, known in self._stored.items():
            known.claimed = key in self.passed
        pending = sorted(self._pending, key=lambda x: (x.starts_at, self._kept[x].fullness))
        pairs = pair_rows(pending, self.stored, now, today)
        for occurrence in pending:
            old = pairs.get(occurrence)
            key = old.occurrence.external_id if old else free_id(occurrence, self._taken)
            self._pass(occurrence, self._pending[occurrence], key)
        released = {self._pending.pop(occurrence) for occurrence in pending}
        return [row for row in rows.values() if row in released]

    def origins(self) -> Iterator[tuple[T, str]]:
        """Yield the origin of each row that is its listing's best account, with that one's id."""
        for occurrence, kept in self._kept.items():
            for origin in (kept.origin, *kept.others):
                yield origin, occurrence.external_id

    def _keep(self, occurrence: Occurrence, row: RunRow[T]) -> None:
        self._index.add(occurrence)
        self._kept[occurrence] = _Kept(row.fullness, row.origin)

    def _pass(self, occurrence: Occurrence, row: RunRow[T], external_id: str) -> None:
        occurrence.external_id = row.listing.external_id = external_id
        self._taken.add(external_id)
        self.passed.add(external_id)

    def _fold(self, occurrence: Occurrence, row: RunRow[T]) -> bool:
        """Fold a row into the one that it repeats: the better account, with the graver status."""
        if (found := self._index.repeated_by(occurrence)) is None:
            return False
        first, reason = found
        self.folds[reason] += 1
        kept = self._kept[first]
        if reason == "moved":
            better = replaces(occurrence, first)
            status = (occurrence if better else first).status
        else:
            better = _rank(occurrence, row.fullness) > _rank(first, kept.fullness)
            status = gravest(first.status, occurrence.status)
        if better:
            self._replace(first, occurrence, row)
            first = occurrence
        elif row.fullness == kept.fullness:
            kept.others += (row.origin,)
        else:
            self.outranked.append(row.origin)
        if better or status != first.status:
            self._amend(first, row.listing if better else None, status)
        return True

    def _replace(self, old: Occurrence, new: Occurrence, row: RunRow[T]) -> None:
        kept = self._kept.pop(old)
        self.outranked += (kept.origin, *kept.others)
        self._index.remove(old)
        self._keep(new, row)
        if self._pending.pop(old, None):
            self._pending[new] = row
        else:
            new.external_id = row.listing.external_id = old.external_id

    def _amend(self, occurrence: Occurrence, better: Listing | None, status: Status) -> None:
        occurrence.status = status
        if row := self._pending.get(occurrence):
            row.listing.status = status
        else:
            before = self.amendments.get(occurrence.external_id)
            listing = better or (before.listing if before else None)
            self.amendments[occurrence.external_id] = Amendment(listing, status)


def _rank(row: Occurrence, fullness: tuple[int, str]) -> tuple[bool, bool, int, tuple[int, str]]:
    return row.moved_from is not None, not row.day_only, sum(map(bool, row.place)), fullness


def _marks(row: Occurrence) -> list[Hashable]:
    """What a row shares with any listing that it could continue."""
    marks = (row.title, row.link, series_id(row.external_id), (row.place.name, row.starts_at))
    return [(number, mark) for number, mark in enumerate(marks) if mark]
