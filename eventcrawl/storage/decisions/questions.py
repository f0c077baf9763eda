"""Doubtful pairs as questions: each asked once, and ordered by how many events it settles."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import Connection, Row, select

from eventcrawl.matching import Verdict
from eventcrawl.matching.venue_evidence import ROOM_AND_BUILDING
from eventcrawl.matching.verdicts import DOUBTFUL_FROM, SAME_FROM
from eventcrawl.storage.events.explanation import Link, members_of
from eventcrawl.storage.events.finder import Subject
from eventcrawl.storage.groups.graph import Graph
from eventcrawl.storage.groups.lessons import read_traits
from eventcrawl.storage.sql.bulk import among
from eventcrawl.storage.tables.claims import listings, venue_listings

_Doubts = list[Row[Any]]  # the doubtful pairs between two groups, likeliest first


@dataclass(frozen=True, slots=True)
class OpenPair(Link):
    """`events` counts the upcoming dates of a series, or the events at the less used venue."""

    events: int


class Queue(NamedTuple):
    pairs: list[OpenPair]  # the first ones
    waiting: int


def open_questions(graph: Graph[Any], subject: Subject, now: datetime, limit: int) -> Queue:
    doubts = _undecided(graph, subject, now)
    if subject == "event":
        asked = _by_series(graph.connection, doubts)
    else:
        asked = _by_venue(graph.connection, doubts, now)
    waiting = len(asked)
    asked = sorted(asked, key=lambda each: (-each[1], -each[0].score))[:limit]
    members = members_of(graph, graph.load({n for r, _ in asked for n in (r.a, r.b)}).values())
    pairs = [
        OpenPair(members[r.b], members[r.a], Verdict.DOUBTFUL, r.score, tuple(r.reasons), events)
        for r, events in asked
    ]
    return Queue(pairs, waiting)


def _undecided(graph: Graph[Any], subject: Subject, now: datetime) -> list[_Doubts]:
    pairs, a, b = graph.pairs, graph.table.alias("x"), graph.table.alias("y")
    groups = (a.c[graph.group_column].label("group_a"), b.c[graph.group_column].label("group_b"))
    query = select(pairs, *groups).join(a, a.c.id == pairs.c.a).join(b, b.c.id == pairs.c.b)
    for end in (a, b):
        current = (end.c.gone_at.is_(None), end.c.over_at > now) if subject == "event" else ()
        query = query.where(*current or (~end.c.retired,))
    doubtful = (pairs.c.apart == True, pairs.c.score >= DOUBTFUL_FROM, ~pairs.c.same)  # noqa: E712
    query = query.where(*doubtful).order_by(pairs.c.score.desc(), pairs.c.a, pairs.c.b)
    between: defaultdict[frozenset[int], _Doubts] = defaultdict(list)
    for row in graph.connection.execute(query):
        between[frozenset((row.group_a, row.group_b))].append(row)
    members = _members(graph, {group for both in between for group in both})
    return [rows for both, rows in between.items() if _is_open(graph, *(members[n] for n in both))]


def _members(graph: Graph[Any], ids: Collection[int]) -> dict[int, set[str]]:
    group = graph.table.c[graph.group_column]
    query = select(group, graph.table.c.public_id).where(among(graph.connection, group, ids))
    members: defaultdict[int, set[str]] = defaultdict(set)
    for group_id, public_id in graph.connection.execute(query):
        members[group_id].add(public_id)
    return members


def _is_open(graph: Graph[Any], left: set[str], right: set[str]) -> bool:
    rulebook = graph.rulebook
    was_split = any(right.intersection(rulebook.different.get(each, ())) for each in left)
    return not was_split and rulebook.hidden.isdisjoint(left | right)


def _by_series(connection: Connection, doubts: list[_Doubts]) -> list[tuple[Row[Any], int]]:
    """Ask about one date of each two series: the one on which most of their sources speak."""
    traits = read_traits(connection, {n for rows in doubts for row in rows for n in (row.a, row.b)})
    asked: list[Row[Any]] = []
    settled: list[int] = []
    question_of: dict[frozenset[str], int] = {}
    for rows in sorted(doubts, key=lambda rows: (-len(rows), traits[rows[0].a].day)):
        series = [frozenset((traits[row.a].series, traits[row.b].series)) for row in rows]
        number = next((question_of[each] for each in series if each in question_of), len(asked))
        if number == len(asked):
            asked.append(rows[0])
            settled.append(0)
            question_of |= dict.fromkeys(series, number)
        settled[number] += 1
    return list(zip(asked, settled, strict=True))


def _by_venue(
    connection: Connection, doubts: list[_Doubts], now: datetime
) -> list[tuple[Row[Any], int]]:
    """Ask about a room and its building, or an unlikely pair, only if both list one show."""
    best = [rows[0] for rows in doubts]
    venue = venue_listings.c.venue_id
    query = select(venue, listings.c.event_id).join(
        listings, listings.c.venue_listing_id == venue_listings.c.id
    )
    wanted = among(connection, venue, {n for row in best for n in (row.group_a, row.group_b)})
    held: defaultdict[int, set[int]] = defaultdict(set)
    for venue_id, event_id in connection.execute(
        query.where(wanted, listings.c.gone_at.is_(None), listings.c.over_at > now)
    ):
        held[venue_id].add(event_id)
    return [
        (row, min(len(held[row.group_a]), len(held[row.group_b])))
        for row in best
        if (ROOM_AND_BUILDING not in row.reasons and row.score >= SAME_FROM)
        or held[row.group_a] & held[row.group_b]
    ]
