"""What waits for a person: doubtful pairs, and listings held after a mass disappearance."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime
from typing import TYPE_CHECKING

from sqlalchemy import Connection, func, select

from eventcrawl.model.failures import Cause, CrawlError
from eventcrawl.parsing.text import shorten
from eventcrawl.storage.decisions.in_force import Decision
from eventcrawl.storage.decisions.questions import OpenPair, open_questions
from eventcrawl.storage.events.finder import Finder, Subject
from eventcrawl.storage.listings.lifecycle import HOLD_TIME, held_listings, release_held
from eventcrawl.storage.tables.claims import decisions

if TYPE_CHECKING:
    from eventcrawl.storage.store import Store


@dataclass(frozen=True, slots=True, kw_only=True)
class Hold:
    """Listings that vanished from a source together, and are still on the calendar."""

    source: str
    count: int
    since: datetime
    until: datetime  # the first complete run after this withdraws them


def doubtful_pairs(
    store: Store, subject: Subject, now: datetime, *, limit: int = 50
) -> list[OpenPair]:
    """Return the likely duplicates that nobody has decided on, those that settle most first.

    Answer one with `merge` or `split` on `a.group` and `b.group`.
    """

    def read(connection: Connection) -> list[OpenPair]:
        graph = Finder(connection, store.rulebook(connection)).graphs[subject]
        return open_questions(graph, subject, now, limit)

    return store.database.read(read)


def holds(store: Store, now: datetime) -> list[Hold]:
    by_source: defaultdict[str, dict[int, datetime]] = defaultdict(dict)
    for row in store.database.read(lambda connection: held_listings(connection, now)):
        by_source[row.source][row.id] = row.held_at
    return [
        Hold(source=source, count=len(held), since=since, until=since + HOLD_TIME)
        for source, held in sorted(by_source.items())
        for since in [min(held.values())]
    ]


def release(store: Store, source: str, *, now: datetime) -> int:
    """Accept that a source's held listings are gone, withdraw them, and count them."""

    def work(connection: Connection) -> int:
        count = release_held(store.derivation(connection, now), source)
        if not count:
            message = f"no listings of {shorten(source)!r} are held; `eventcrawl review` shows any"
            raise CrawlError(Cause.BAD_INPUT, message)
        return count

    return store.database.write(work)


def count_decisions(store: Store) -> int:
    return store.database.read(lambda db: db.scalar(select(func.count(decisions.c.position))) or 0)


def latest_decisions(store: Store, *, limit: int, offset: int) -> list[Decision]:
    """Return decisions, revoked ones too, the last stored first."""
    query = select(decisions).order_by(decisions.c.position.desc()).limit(limit).offset(offset)
    return store.database.read(lambda db: [Decision.from_row(row) for row in db.execute(query)])
