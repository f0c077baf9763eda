"""What waits for a person: doubtful pairs, outdated corrections, and held listings."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime
from typing import TYPE_CHECKING, Any

from sqlalchemy import Connection, Row, func, select

from eventcrawl.model.failures import Cause, CrawlError
from eventcrawl.parsing.text import shorten
from eventcrawl.storage.decisions.claims import outdated_fields
from eventcrawl.storage.decisions.in_force import Decision
from eventcrawl.storage.decisions.questions import OpenPair, Queue, open_questions
from eventcrawl.storage.decisions.series import dates_of
from eventcrawl.storage.events.calendar import Line
from eventcrawl.storage.events.finder import Finder, Subject
from eventcrawl.storage.groups.listing_graph import ListingGraph
from eventcrawl.storage.listings.lifecycle import HOLD_TIME, end_hold, held_listings, hold_again
from eventcrawl.storage.rules.ruled_lines import as_exported
from eventcrawl.storage.sql.bulk import among
from eventcrawl.storage.sql.encoding import load
from eventcrawl.storage.tables.claims import decisions, listings
from eventcrawl.storage.tables.derived import events

if TYPE_CHECKING:
    from eventcrawl.storage.store import Store


@dataclass(frozen=True, slots=True, kw_only=True)
class Hold:
    """Listings that vanished from a source together, and are still on the calendar."""

    source: str
    count: int
    since: datetime
    until: datetime  # the first complete run after this withdraws them


@dataclass(frozen=True, slots=True)
class EndedHold:
    """What `undo_hold` needs."""

    sightings: list[Row[Any]]

    @property
    def count(self) -> int:
        return len({row.id for row in self.sightings})


def doubtful_pairs(
    store: Store, subject: Subject, now: datetime, *, limit: int = 50
) -> list[OpenPair]:
    """Return the likely duplicates that nobody has decided on, those that settle most first.

    Answer one with `merge` or `split` on `a.group` and `b.group`.
    """
    return queue(store, subject, now, limit=limit).pairs


def queue(store: Store, subject: Subject, now: datetime, *, limit: int) -> Queue:
    def read(connection: Connection) -> Queue:
        graph = Finder(connection, store.rulebook(connection)).graphs[subject]
        return open_questions(graph, subject, now, limit)

    return store.database.read(read)


def outdated_corrections(store: Store, now: datetime) -> list[Line]:
    """Return the coming events whose time or status was set by hand before a source changed it."""

    def read(connection: Connection) -> list[Line]:
        graph = Finder(connection, store.rulebook(connection)).graphs["event"]
        assert isinstance(graph, ListingGraph)
        in_force = decisions.c.revoked_at.is_(None), decisions.c.kind == "override"
        made = map(Decision.from_row, connection.execute(select(decisions).where(*in_force)))
        ids = {
            public_id
            for each in made
            if each.claims
            for public_id in (*each.targets, *(x.public_id for x in dates_of(graph, each)))
        }
        # The sources' new date may be ahead though the one set by hand has passed.
        coming = (listings.c.over_at > now) | (events.c.over_at > now)
        query = select(events.c.line).join(listings, listings.c.event_id == events.c.id)
        query = query.where(among(connection, listings.c.public_id, ids), coming)
        texts = set(connection.scalars(query.where(events.c.position.is_not(None))))
        return [as_exported(load(text)) for text in texts]

    lines = filter(outdated_fields, store.database.read(read))
    return sorted(lines, key=lambda line: (line["starts_at"], line["id"]))


def holds(store: Store, now: datetime) -> list[Hold]:
    by_source: defaultdict[str, dict[int, datetime]] = defaultdict(dict)
    for row in store.database.read(lambda connection: held_listings(connection, now)):
        by_source[row.source][row.id] = row.held_at
    return [
        Hold(source=source, count=len(held), since=since, until=since + HOLD_TIME)
        for source, held in sorted(by_source.items())
        for since in [min(held.values())]
    ]


def held(store: Store, source: str, now: datetime) -> dict[str, Line]:
    """Return a source's held listings by their public ids, soonest first."""

    def read(connection: Connection) -> dict[str, Line]:
        ids = {row.id for row in held_listings(connection, now) if row.source == source}
        query = select(listings.c.public_id, listings.c.payload).order_by(listings.c.starts_at)
        rows = connection.execute(query.where(among(connection, listings.c.id, ids)))
        return {public_id: load(payload) for public_id, payload in rows}

    return store.database.read(read)


def release(store: Store, source: str, *, now: datetime) -> int:
    """Accept that a source's held listings are gone, withdraw them, and count them."""
    return answer_hold(store, source, keep=False, now=now).count


def answer_hold(
    store: Store, source: str, *, keep: bool, now: datetime, only: Collection[str] | None = None
) -> EndedHold:
    """Keep or withdraw a source's held listings, or `only` those with these public ids."""

    def work(connection: Connection) -> EndedHold:
        rows = [row for row in held_listings(connection, now) if row.source == source]
        rows = [row for row in rows if only is None or row.public_id in only]
        if not rows:
            message = f"no listings of {shorten(source)!r} are held; `eventcrawl review` shows any"
            raise CrawlError(Cause.BAD_INPUT, message)
        end_hold(store.derivation(connection, now), rows, keep=keep)
        return EndedHold(rows)

    return store.database.write(work)


def undo_hold(store: Store, ended: EndedHold, *, now: datetime) -> int:
    """Hold the listings again, and count them."""
    return store.database.write(lambda db: hold_again(store.derivation(db, now), ended.sightings))


def count_decisions(store: Store) -> int:
    return store.database.read(lambda db: db.scalar(select(func.count(decisions.c.position))) or 0)


def latest_decisions(store: Store, *, limit: int, offset: int) -> list[Decision]:
    """Return decisions, revoked ones too, the last stored first."""
    query = select(decisions).order_by(decisions.c.position.desc()).limit(limit).offset(offset)
    return store.database.read(lambda db: [Decision.from_row(row) for row in db.execute(query)])
