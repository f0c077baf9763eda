"""What waits for a person: doubtful pairs, and listings held after a mass disappearance."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import islice
from typing import TYPE_CHECKING, Any

from sqlalchemy import Connection, Row, func, select

from eventcrawl.matching import Verdict
from eventcrawl.model.failures import Cause, CrawlError
from eventcrawl.parsing.text import shorten
from eventcrawl.storage.decisions.in_force import Decision
from eventcrawl.storage.events.explanation import Link, members_of
from eventcrawl.storage.events.finder import Finder, Subject
from eventcrawl.storage.groups.graph import Graph
from eventcrawl.storage.listings.lifecycle import HOLD_TIME, held_listings, release_held
from eventcrawl.storage.sql.bulk import among
from eventcrawl.storage.tables.claims import decisions

if TYPE_CHECKING:
    from eventcrawl.storage.store import Store

_STEP = 100


@dataclass(frozen=True, slots=True, kw_only=True)
class Hold:
    """Listings that vanished from a source together, and are still on the calendar."""

    source: str
    count: int
    since: datetime
    until: datetime  # the first complete run after this withdraws them


def doubtful_pairs(store: Store, subject: Subject, now: datetime, *, limit: int = 50) -> list[Link]:
    """Return the likeliest duplicates that nobody has decided on, one link per two groups.

    Answer one with `merge` or `split` on `a.group` and `b.group`.
    """

    def read(connection: Connection) -> list[Link]:
        graph = Finder(connection, store.rulebook(connection)).graphs[subject]
        rows = list(islice(_undecided(graph, subject, now), limit))
        members = members_of(graph, graph.load({end for r in rows for end in (r.a, r.b)}).values())
        return [
            Link(members[row.b], members[row.a], Verdict.DOUBTFUL, row.score, tuple(row.reasons))
            for row in rows
        ]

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


def _undecided(graph: Graph[Any], subject: Subject, now: datetime) -> Iterator[Row[Any]]:
    pairs, a, b = graph.pairs, graph.table.alias("x"), graph.table.alias("y")
    groups = (a.c[graph.group_column].label("group_a"), b.c[graph.group_column].label("group_b"))
    query = select(pairs, *groups).join(a, a.c.id == pairs.c.a).join(b, b.c.id == pairs.c.b)
    for end in (a, b):
        current = (end.c.gone_at.is_(None), end.c.over_at > now) if subject == "event" else ()
        query = query.where(*current or (~end.c.retired,))
    order = (pairs.c.score.desc(), pairs.c.a.desc(), pairs.c.b.desc())
    query = query.where(pairs.c.apart == True, ~pairs.c.same).order_by(*order)  # noqa: E712
    seen = set()
    with graph.connection.execute(query.execution_options(yield_per=_STEP)) as result:
        for rows in result.partitions():
            members = _members(graph, rows)
            for row in rows:
                both = frozenset((row.group_a, row.group_b))
                if both not in seen and _is_open(graph, members[row.group_a], members[row.group_b]):
                    seen.add(both)
                    yield row


def _members(graph: Graph[Any], rows: Sequence[Row[Any]]) -> dict[int, set[str]]:
    group = graph.table.c[graph.group_column]
    ids = {each for row in rows for each in (row.group_a, row.group_b)}
    query = select(group, graph.table.c.public_id).where(among(graph.connection, group, ids))
    members: defaultdict[int, set[str]] = defaultdict(set)
    for group_id, public_id in graph.connection.execute(query):
        members[group_id].add(public_id)
    return members


def _is_open(graph: Graph[Any], left: set[str], right: set[str]) -> bool:
    rulebook = graph.rulebook
    was_split = any(right.intersection(rulebook.different.get(each, ())) for each in left)
    return not was_split and rulebook.hidden.isdisjoint(left | right)
