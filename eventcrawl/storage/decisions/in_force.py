"""Stored decisions, and the combined effect of those that are in force."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from itertools import product
from typing import Any, Literal, TypedDict

from sqlalchemy import Connection, Row, func, select

from eventcrawl.storage.sql.encoding import VENUE_PREFIX
from eventcrawl.storage.tables.claims import decisions

Kind = Literal["same", "different", "override", "hide"]

_VERSION = select(func.count(), func.count(decisions.c.revoked_at)).select_from(decisions)


class SeriesTarget(TypedDict):
    """Every date of any of the titles at any of the venues."""

    venues: list[str]
    titles: list[str]


@dataclass(frozen=True, slots=True, kw_only=True)
class Decision:
    """A person's decision about listings or venue listings, which it names by public id.

    Public ids are the same in every database. `same` and `different` hold between each of `targets`
    and each of `others`. With a `series`, the targets are only the date that was named.
    """

    id: str
    kind: Kind
    targets: list[str]
    others: list[str] = field(default_factory=list)
    fields: dict[str, Any] = field(default_factory=dict)
    about: str = ""  # the targets in words
    reason: str = ""
    made_at: datetime
    revoked_at: datetime | None = None
    series: SeriesTarget | None = None
    claims: dict[str, list[str]] | None = None  # what the sources then said of `fields`

    @property
    def ids(self) -> list[str]:
        return self.targets + self.others

    @property
    def series_venues(self) -> list[str]:
        return self.series["venues"] if self.series else []

    @property
    def new_venue(self) -> str | None:
        """The id of the venue to which it moves an event."""
        venue = self.fields.get("venue") or ""
        return venue if venue.startswith(VENUE_PREFIX) else None

    @classmethod
    def from_row(cls, row: Row[Any]) -> Decision:
        return cls(**{name: getattr(row, name) for name in cls.__slots__})


def stored_decisions(connection: Connection) -> list[Decision]:
    """Return every decision, revoked ones too, oldest first."""
    query = select(decisions).order_by(decisions.c.made_at, decisions.c.position)
    return [Decision.from_row(row) for row in connection.execute(query)]


def decisions_version(connection: Connection) -> tuple[int, ...]:
    """Return a value that changes with any decision, as none is erased or reinstated."""
    return tuple(connection.execute(_VERSION).one())


def fields_of(made: Iterable[Decision]) -> dict[str, Any]:
    """Return what some overrides set together. A later time of day replaces an earlier instant."""
    fields: dict[str, Any] = {}
    for decision in made:
        if "end_time" in decision.fields:
            fields.pop("ends_at", None)
        fields |= decision.fields
    return fields


class Rulebook:
    """The decisions in force. Where two contradict each other, the newer one holds."""

    def __init__(self, history: Sequence[Decision]) -> None:
        in_force = [decision for decision in history if not decision.revoked_at]
        self.about_series = [decision for decision in in_force if decision.series]
        self.moves = [decision for decision in in_force if decision.new_venue]
        in_force = [decision for decision in in_force if not decision.series]
        self.same: defaultdict[str, set[str]] = defaultdict(set)
        self.different: defaultdict[str, set[str]] = defaultdict(set)
        self.hidden: set[str] = set()
        self._overrides: defaultdict[str, list[tuple[int, Decision]]] = defaultdict(list)
        self._fellows: defaultdict[str, set[str]] = defaultdict(set)
        for age, decision in enumerate(in_force):
            for public_id in decision.ids:
                self._fellows[public_id].update(decision.ids)
                if decision.kind == "hide":
                    self.hidden.add(public_id)
                elif decision.kind == "override":
                    self._overrides[public_id].append((age, decision))
        self._settle_pairs(reversed(in_force))

    def _settle_pairs(self, newest_first: Iterable[Decision]) -> None:
        joined: dict[str, set[str]] = {}
        for decision in newest_first:
            for a, b in product(decision.targets, decision.others):
                left, right = joined.setdefault(a, {a}), joined.setdefault(b, {b})
                if decision.kind == "different":
                    if left is right:
                        continue
                    pairs = self.different
                elif any(not right.isdisjoint(self.different.get(each, ())) for each in left):
                    continue
                else:
                    pairs = self.same
                    joined.update(dict.fromkeys(left | right, left | right))
                pairs[a].add(b)
                pairs[b].add(a)

    def is_paired(self, public_id: str) -> bool:
        return public_id in self.same or public_id in self.different

    def fellows(self, public_ids: Iterable[str]) -> set[str]:
        """Return every id that a chain of decisions ties to one of these, itself included."""
        found: set[str] = set()
        waiting = self._fellows.keys() & public_ids if self._fellows else set()
        while waiting:
            found |= waiting
            waiting = {fellow for each in waiting for fellow in self._fellows[each]} - found
        return found

    def overrides(self, members: Collection[str], stored: Collection[str]) -> dict[str, Any]:
        """Return the fields set by hand on a group."""
        return fields_of(self.overriding(members, stored))

    def overriding(self, members: Collection[str], stored: Collection[str]) -> list[Decision]:
        """Return a group's overrides, oldest first.

        An override follows the first of its targets that is `stored`, so after a split it stays
        with the part that kept the id.
        """
        if not self._overrides:
            return []
        found = dict(entry for member in members for entry in self._overrides.get(member, ()))
        return [
            decision
            for _, decision in sorted(found.items())
            if next(target for target in decision.targets if target in stored) in members
        ]
