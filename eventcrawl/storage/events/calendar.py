"""Read the calendar and its change feed, as export lines."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, date, datetime, time
from itertools import islice
from typing import TYPE_CHECKING, Any
from zoneinfo import ZoneInfo

from sqlalchemy import Connection, Row, func, select, text

from eventcrawl.model.failures import Cause, CrawlError
from eventcrawl.model.instants import format_instant
from eventcrawl.model.listing import NIGHT
from eventcrawl.parsing.categories import category_of
from eventcrawl.storage.events import sort_keys
from eventcrawl.storage.events.histories import changes_since
from eventcrawl.storage.events.search_terms import (
    NOTHING,
    city_terms,
    name_term,
    pair_term,
    source_term,
    word_terms,
)
from eventcrawl.storage.rules.ruled_lines import as_exported
from eventcrawl.storage.sql.bulk import among, is_sqlite, next_id
from eventcrawl.storage.sql.encoding import VENUE_PREFIX, load, scrub
from eventcrawl.storage.tables.claims import listings, venue_listings
from eventcrawl.storage.tables.derived import events as table

if TYPE_CHECKING:
    from eventcrawl.curation.filters import Filter
    from eventcrawl.storage.store import Store

Line = dict[str, Any]
Choice = str | tuple[str, ...] | None
"""One value, or several of which any will do."""

_STEP = 500
_DAY = 86400
_MAX_OFFSET = 15 * 3600  # of any time zone from UTC
_MAX_REVISION = 2**63 - 1
_LINE = select(
    *(table.c[n] for n in ("id", "revision", "sequence", "updated_at", "located", "line"))
)


@dataclass(frozen=True, slots=True, kw_only=True)
class EventFilter:
    """Every given condition must hold. Names match whatever their case and accents.

    `start` and `end` keep the events that are on at some time between them. A date means that
    whole day where the event is; an aware datetime is an instant.
    """

    city: Choice = None
    venue: Choice = None  # its id, its whole name as any source spells it, or else words of it
    category: Choice = None
    source: Choice = None
    start: date | datetime | None = None
    end: date | datetime | None = None
    text: str | None = None  # whole words of the titles, the performers or the venue's name
    terms: tuple[frozenset[str], ...] = ()  # from a Vocabulary; a match has one of each set
    with_night: bool = False  # the day `end` goes on into the small hours
    include_ended: bool = False
    conditions: tuple[tuple[Filter, ...], ...] = ()  # a match passes one filter of each


EVERYTHING = EventFilter()
_EVER = EventFilter(include_ended=True)
_NEVER = datetime.fromtimestamp(0, UTC)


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
        return (line for _, line in self._ordered(wanted, now, 0, _STEP))

    def page(
        self, wanted: EventFilter, now: datetime, *, limit: int, cursor: str | None = None
    ) -> EventPage:
        if cursor and not re.fullmatch("[0-9a-f]{1,15}", cursor):
            raise CrawlError(Cause.BAD_INPUT, "the cursor is not one that an earlier page gave")
        found = list(
            islice(self._ordered(wanted, now, int(cursor or "0", 16), limit + 1), limit + 1)
        )
        next_cursor = f"{found[limit][0]:x}" if len(found) > limit else None
        return EventPage([line for _, line in found[:limit]], next_cursor, self.revision)

    def changes(
        self, since: int, wanted: EventFilter = EVERYTHING, *, described: bool = False
    ) -> Iterator[Line]:
        """Yield each event that changed after a revision, ended or not, in revision order.

        If `described`, each says how it differs from the calendar at `since`. That is of use only
        to a reader who has had all changes up to `since`, which one who reads by pages has not.
        """
        terms, test = self._plan(wanted)
        conditions, values = _time_conditions(wanted)
        query = _LINE.add_columns(table.c.terms, table.c.position).where(*map(text, conditions))
        query = query.order_by(table.c.revision).limit(_STEP)
        located_only = self._require_coordinates
        after = since = min(max(since, 0), _MAX_REVISION)
        while rows := self._connection.execute(query.where(table.c.revision > after), values).all():
            news = changes_since(self._connection, rows if described else [], since, located_only)
            for row in rows:
                if not any(choice.isdisjoint(row.terms.split()) for choice in terms):
                    line = self._line(row)
                    if not test or test(line):
                        yield line | news.get(row.id, {})
            after = rows[-1].revision

    def event(self, event_id: str) -> Line | None:
        """Return an event in any state. A merged one names its successor in `merged_into`."""
        query = _LINE.join(listings, listings.c.id == table.c.id)
        row = self._connection.execute(query.where(listings.c.public_id == scrub(event_id))).first()
        return self._line(row) if row else None

    def merged_ids(self, now: datetime) -> dict[str, str]:
        """Map each id that was once an event's to the upcoming event that it is now part of."""
        old, first, kept = listings.alias("old"), listings.alias("first"), table.alias("kept")
        query = (
            select(old.c.public_id, first.c.public_id)
            .join_from(kept, old, old.c.event_id == kept.c.id)
            .join(table, table.c.id == old.c.id)
            .join(first, first.c.id == kept.c.id)
            .where(kept.c.position.is_not(None), kept.c.over_at > now, old.c.id != kept.c.id)
            .order_by(old.c.id)
        )
        return {row[0]: row[1] for row in self._connection.execute(query)}

    def next_ending(self, now: datetime) -> datetime | None:
        """Return when an event next leaves the calendar by ending, which makes no revision."""
        query = select(func.min(table.c.over_at)).where(table.c.over_at > now)
        ending: datetime | None = self._connection.scalar(query)
        return ending

    def _line(self, row: Row[Any]) -> Line:
        line: Line = as_exported(load(row.line))
        line["revision"] = row.revision
        line["sequence"] = row.sequence
        line["updated_at"] = format_instant(row.updated_at)
        withheld = self._require_coordinates and not row.located
        if withheld and line["status"] not in ("withdrawn", "merged"):
            line |= {"status": "withdrawn", "withdrawn_because": "no_coordinates"}
        return line

    def _ordered(
        self, wanted: EventFilter, now: datetime, first: int, step: int
    ) -> Iterator[tuple[int, Line]]:
        """Yield the matches from the sort order `first` on, each with its own."""
        terms, test = self._plan(wanted)
        step = max(step, _STEP) if test else step
        while True:
            orders = self._find(wanted, terms, now, first, step)
            ids = [order & sort_keys.ID_MASK for order in orders]
            query = _LINE.where(among(self._connection, table.c.id, ids))
            rows = {row.id: row for row in self._connection.execute(query).all()}
            for order, line in zip(orders, (self._line(rows[each]) for each in ids), strict=True):
                if not test or test(line):
                    yield order, line
            if len(orders) < step:
                return
            first = orders[-1] + 1

    def _find(
        self, wanted: EventFilter, terms: list[set[str]], now: datetime, first: int, limit: int
    ) -> list[int]:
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
        if terms:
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
        for base, low, high in sort_keys.ranges(
            on_after, _second(wanted.end, 2 * _DAY + _MAX_OFFSET)
        ):
            last = found[-1] if len(found) == limit else high
            bounds = {"low": base + max(low, first), "high": base + last}
            rows = self._connection.scalars(query, values | bounds).all()
            found = sorted([*found, *(row & sort_keys.ORDER_MASK for row in rows)])[:limit]
        return found

    def _plan(self, wanted: EventFilter) -> tuple[list[set[str]], Callable[[Line], bool] | None]:
        """Return sets of terms, of each of which a match has one, and a test of what is left."""
        terms = [set(map(source_term, _each(wanted.source))), *map(set, wanted.terms)]
        conditions = list(wanted.conditions)
        if venues := _each(wanted.venue):
            known = {venue: self._venue_term(venue) for venue in venues}
            if all(known.values()):
                terms.append(set(filter(None, known.values())))
            else:
                conditions.append(_venue_filter(venues))
        if wanted.text and wanted.text.strip():
            terms += [{term} for term in word_terms(wanted.text) or [NOTHING]]
        cities = {term for city in _each(wanted.city) for term in city_terms(city)}
        kinds = {name_term("k", category_of(each) or each) for each in _each(wanted.category)}
        terms.append(
            {pair_term(city, kind) for city in cities for kind in kinds} or cities or kinds
        )

        def test(line: Line) -> bool:
            if wanted.with_night and not _begins_by_night_of(line, wanted.end):
                return False
            return all(any(each.matches(line) for each in choice) for choice in conditions)

        return list(filter(None, terms)), test if conditions or wanted.with_night else None

    def _venue_term(self, venue: str) -> str | None:
        """Return the term for an id, or for a name that is some venue's whole name."""
        if not venue.lower().startswith(VENUE_PREFIX):
            term = name_term("v", venue)
            is_plain = venue[0] not in "/*" and venue[-1] != "*"
            return term if is_plain and self._find(_EVER, [{term}], _NEVER, 0, 1) else None
        first = venue_listings.alias("first")
        query = (
            select(first.c.public_id)
            .join(venue_listings, venue_listings.c.venue_id == first.c.id)
            .where(venue_listings.c.public_id == venue.lower())
        )
        unlisted = venue.lower() if re.fullmatch(r"ven_[0-9a-f]{16}", venue.lower()) else NOTHING
        return self._connection.scalar(query) or unlisted


def _each(given: Choice) -> tuple[str, ...]:
    texts = (scrub(text).strip() for text in ([given] if isinstance(given, str) else given or ()))
    return tuple(filter(None, texts))


def _venue_filter(venues: tuple[str, ...]) -> tuple[Filter, ...]:
    from eventcrawl.curation.filters import Filter

    try:
        return (Filter(venue=venues),)
    except ValueError:
        message = "venue: give an id, words of a name, or a valid /regular expression/"
        raise CrawlError(Cause.BAD_INPUT, message) from None


def _begins_by_night_of(line: Line, day: date | None) -> bool:
    start = datetime.fromisoformat(line["starts_at"]).astimezone(ZoneInfo(line["timezone"]))
    return not day or (start if line["all_day"] else start - NIGHT).date() <= day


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
            values[name] = bound.toordinal() + (name == "end" and wanted.with_night)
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
