"""Read the calendar and its change feed, as export lines."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, date, datetime, time
from itertools import islice
from typing import TYPE_CHECKING, Any

from sqlalchemy import Connection, Row, func, select, text

from eventcrawl.model.failures import Cause, CrawlError
from eventcrawl.model.instants import format_instant
from eventcrawl.parsing.categories import category_of
from eventcrawl.storage.events import sort_keys
from eventcrawl.storage.events.places import with_place
from eventcrawl.storage.events.search_terms import (
    city_terms,
    name_term,
    pair_term,
    source_term,
    word_terms,
)
from eventcrawl.storage.sql.bulk import among, is_sqlite, next_id
from eventcrawl.storage.sql.encoding import VENUE_PREFIX, load, scrub
from eventcrawl.storage.tables.claims import listings, venue_listings
from eventcrawl.storage.tables.derived import events as table

if TYPE_CHECKING:
    from eventcrawl.storage.store import Store

Line = dict[str, Any]

_STEP = 500
_DAY = 86400
_MAX_OFFSET = 15 * 3600  # of any time zone from UTC
_MAX_REVISION = 2**63 - 1
_NOTHING = "_"  # a term that no event has
_LINE = select(
    *(table.c[n] for n in ("id", "revision", "sequence", "updated_at", "located", "line"))
)


@dataclass(frozen=True, slots=True, kw_only=True)
class EventFilter:
    """Every given condition must hold. Names match whatever their case and accents.

    `start` and `end` keep the events that are on at some time between them. A date means that
    whole day where the event is; an aware datetime is an instant.
    """

    city: str | None = None
    venue: str | None = None  # its id, or its whole name as any source spells it
    category: str | None = None
    source: str | None = None
    start: date | datetime | None = None
    end: date | datetime | None = None
    text: str | None = None  # whole words of the titles, the performers or the venue's name
    include_ended: bool = False


EVERYTHING = EventFilter()


@dataclass(frozen=True, slots=True)
class EventPage:
    events: list[Line]
    next_cursor: str | None
    revision: int


class Snapshot:
    """The calendar as it stood at one revision, however long the reading takes."""

    def __init__(self, connection: Connection, require_coordinates: bool) -> None:
        self._connection = connection
        self._require_coordinates = require_coordinates
        self.revision = next_id(connection, table.c.revision) - 1

    def events(self, wanted: EventFilter, now: datetime) -> Iterator[Line]:
        """Yield the events on the calendar, by start."""
        page = self.page(wanted, now, limit=_STEP)
        yield from page.events
        while page.next_cursor:
            page = self.page(wanted, now, limit=_STEP, cursor=page.next_cursor)
            yield from page.events

    def page(
        self, wanted: EventFilter, now: datetime, *, limit: int, cursor: str | None = None
    ) -> EventPage:
        if cursor and not re.fullmatch("[0-9a-f]{1,15}", cursor):
            raise CrawlError(Cause.BAD_INPUT, "the cursor is not one that an earlier page gave")
        orders = self._find(wanted, now, int(cursor or "0", 16), limit + 1)
        ids = [order & sort_keys.ID_MASK for order in orders[:limit]]
        query = _LINE.where(among(self._connection, table.c.id, ids))
        lines = {row.id: self._line(row) for row in self._connection.execute(query).all()}
        next_cursor = f"{orders[limit]:x}" if len(orders) > limit else None
        return EventPage([lines[each] for each in ids], next_cursor, self.revision)

    def changes(self, since: int, wanted: EventFilter = EVERYTHING) -> Iterator[Line]:
        """Yield each event that changed after a revision, ended or not, in revision order."""
        terms = self._terms(wanted)
        conditions, values = _time_conditions(wanted)
        query = _LINE.add_columns(table.c.terms).where(*map(text, conditions))
        query = query.order_by(table.c.revision).limit(_STEP)
        since = min(max(since, 0), _MAX_REVISION)
        while rows := self._connection.execute(query.where(table.c.revision > since), values).all():
            for row in rows:
                if not any(choice.isdisjoint(row.terms.split()) for choice in terms):
                    yield self._line(row)
            since = rows[-1].revision

    def event(self, event_id: str) -> Line | None:
        """Return an event in any state. A merged one names its successor in `merged_into`."""
        query = _LINE.join(listings, listings.c.id == table.c.id)
        row = self._connection.execute(query.where(listings.c.public_id == scrub(event_id))).first()
        return self._line(row) if row else None

    def next_ending(self, now: datetime) -> datetime | None:
        """Return when an event next leaves the calendar by ending, which makes no revision."""
        query = select(func.min(table.c.over_at)).where(table.c.over_at > now)
        ending: datetime | None = self._connection.scalar(query)
        return ending

    def _line(self, row: Row[Any]) -> Line:
        line: Line = with_place(load(row.line))
        line["revision"] = row.revision
        line["sequence"] = row.sequence
        line["updated_at"] = format_instant(row.updated_at)
        withheld = self._require_coordinates and not row.located
        if withheld and line["status"] not in ("withdrawn", "merged"):
            line |= {"status": "withdrawn", "withdrawn_because": "no_coordinates"}
        return line

    def _find(self, wanted: EventFilter, now: datetime, first: int, limit: int) -> list[int]:
        """Return the sort orders of the first matches from `first` on."""
        conditions, values = _time_conditions(wanted)
        on_after = _second(wanted.start, -_MAX_OFFSET)
        if not wanted.include_ended:
            conditions.append("over_at > :now")
            values["now"] = now.timestamp()
            on_after = max(now.timestamp(), -math.inf if on_after is None else on_after)
        if self._require_coordinates:
            conditions.append("located")
        source, position = "events", "position"
        if terms := self._terms(wanted):
            if is_sqlite(self._connection):
                position = "event_terms.rowid"
                source = f"event_terms CROSS JOIN events ON id = ({position} & {sort_keys.ID_MASK})"
                conditions.append("event_terms MATCH :terms")
                values["terms"] = " AND ".join(f"({' OR '.join(choice)})" for choice in terms)
            else:
                for number, choice in enumerate(terms):
                    conditions.append(f"string_to_array(terms, ' ') && CAST(:t{number} AS text[])")
                    values[f"t{number}"] = list(choice)
        conditions.append(f"{position} BETWEEN :low AND :high")
        query = text(
            f"SELECT position FROM {source} WHERE {' AND '.join(conditions)}"
            f" ORDER BY {position} LIMIT {limit:d}"
        )
        found: list[int] = []
        for base, low, high in sort_keys.ranges(on_after, _second(wanted.end, _DAY + _MAX_OFFSET)):
            last = found[-1] if len(found) == limit else high
            bounds = {"low": base + max(low, first), "high": base + last}
            rows = self._connection.scalars(query, values | bounds).all()
            found = sorted([*found, *(row & sort_keys.ORDER_MASK for row in rows)])[:limit]
        return found

    def _terms(self, wanted: EventFilter) -> list[set[str]]:
        """Return sets of terms; a match has one term of each."""
        terms = []
        if wanted.venue:
            terms.append(self._venue_term(scrub(wanted.venue).strip()))
        if wanted.source:
            terms.append(source_term(wanted.source.strip()))
        if wanted.text and wanted.text.strip():
            terms += word_terms(wanted.text) or [_NOTHING]
        broad = set(city_terms(wanted.city))
        if wanted.category:
            category = name_term("k", category_of(wanted.category) or wanted.category)
            broad = {pair_term(city, category) for city in broad} or {category}
        return [{term} for term in terms] + ([broad] if broad else [])

    def _venue_term(self, venue: str) -> str:
        if not venue.lower().startswith(VENUE_PREFIX):
            return name_term("v", venue)
        first = venue_listings.alias("first")
        query = (
            select(first.c.public_id)
            .join(venue_listings, venue_listings.c.venue_id == first.c.id)
            .where(venue_listings.c.public_id == venue.lower())
        )
        return self._connection.scalar(query) or _NOTHING


def _time_conditions(wanted: EventFilter) -> tuple[list[str], dict[str, Any]]:
    conditions = []
    values: dict[str, Any] = {}
    for name, bound, by_instant, by_day in (
        ("start", wanted.start, "over_at >", "last_day >="),
        ("end", wanted.end, "starts_at <=", "first_day <="),
    ):
        if isinstance(bound, datetime):
            conditions.append(f"{by_instant} :{name}")
            values[name] = bound.timestamp()
        elif bound:
            conditions.append(f"{by_day} :{name}")
            values[name] = bound.toordinal()
    return conditions, values


def _second(bound: date | datetime | None, margin: int) -> float | None:
    """Return a bound in epoch seconds; a date is its midnight in UTC plus `margin`."""
    if isinstance(bound, datetime):
        return bound.timestamp()
    return datetime.combine(bound, time(), UTC).timestamp() + margin if bound else None


@contextmanager
def snapshot(store: Store) -> Iterator[Snapshot]:
    """Stream events or changes together with the revision that they are complete up to."""
    with store.database.snapshot() as connection:
        yield Snapshot(connection, store.require_coordinates)


def events(store: Store, wanted: EventFilter, now: datetime) -> Iterator[Line]:
    with snapshot(store) as calendar:
        yield from calendar.events(wanted, now)


def changes(store: Store, since: int, wanted: EventFilter = EVERYTHING) -> Iterator[Line]:
    with snapshot(store) as calendar:
        yield from calendar.changes(since, wanted)


def page(
    store: Store, wanted: EventFilter, now: datetime, *, limit: int, cursor: str | None = None
) -> EventPage:
    """Return up to `limit` events; pass its `next_cursor` back for the following ones."""
    return store.database.read(
        lambda db: Snapshot(db, store.require_coordinates).page(
            wanted, now, limit=limit, cursor=cursor
        )
    )


def cursor_at(instant: datetime) -> str:
    """Return the cursor of a page that begins with the events starting at an instant."""
    return f"{sort_keys.position_of(0, instant, instant):x}"


def changes_page(store: Store, since: int, *, limit: int) -> EventPage:
    """Return up to `limit` changes. Its `revision` is the `since` to ask for next."""

    def read(connection: Connection) -> EventPage:
        calendar = Snapshot(connection, store.require_coordinates)
        lines = list(islice(calendar.changes(since), limit))
        reached = lines[-1]["revision"] if lines else calendar.revision
        return EventPage(lines, str(reached) if reached < calendar.revision else None, reached)

    return store.database.read(read)


def event(store: Store, event_id: str) -> Line | None:
    return store.database.read(lambda db: Snapshot(db, store.require_coordinates).event(event_id))


def revision(store: Store) -> int:
    return store.database.read(lambda db: next_id(db, table.c.revision) - 1)
