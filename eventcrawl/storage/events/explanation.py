"""Why an event or a venue is what it is, and why two things were or were not joined."""

from __future__ import annotations

import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from datetime import datetime
from typing import TYPE_CHECKING, Any

from sqlalchemy import Connection, Text, or_, select, type_coerce

from eventcrawl.matching import Verdict
from eventcrawl.storage.decisions.in_force import Decision
from eventcrawl.storage.decisions.series import SeriesFinder
from eventcrawl.storage.events.calendar import Line, Snapshot
from eventcrawl.storage.events.finder import Finder, Subject, Target, describe, reference_of
from eventcrawl.storage.groups.graph import Graph, Node
from eventcrawl.storage.groups.listing_graph import ListingNode
from eventcrawl.storage.groups.venue_graph import VenueNode
from eventcrawl.storage.rules.reasons import RuleReason, rule_reasons
from eventcrawl.storage.sql.bulk import among
from eventcrawl.storage.tables.claims import decisions, listings
from eventcrawl.storage.tables.derived import venues

if TYPE_CHECKING:
    from eventcrawl.storage.store import Store

_MOST_SEARCHED = 100  # SQLite limits the depth of an expression
_FOLLOWS = "no longer listed, so it only follows its best match"


@dataclass(frozen=True, slots=True, kw_only=True)
class Member:
    """A listing or a venue listing. `reference` names it alone; `group` is its event or venue."""

    reference: str
    group: str
    source: str
    label: str
    live: bool
    data: dict[str, Any]  # a feed line, or its venue_data
    fetched_at: datetime | None = None
    last_seen_at: datetime | None = None
    gone_at: datetime | None = None


@dataclass(frozen=True, slots=True)
class Link:
    """How two members compare."""

    a: Member
    b: Member
    verdict: Verdict
    score: float
    reasons: tuple[str, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class Explanation:
    """How an event or a venue was derived. `line` is its export line or its venue_data."""

    subject: Subject
    line: Line
    members: list[Member]
    joins: list[Link]  # what holds the members together
    near: list[Link]  # outsiders that matched, or nearly; `b` is the outsider
    decisions: list[Decision]
    rules: list[RuleReason]


@dataclass(frozen=True, slots=True, kw_only=True)
class PairExplanation:
    subject: Subject
    joined: bool
    closest: Link  # the two members that compare best
    grouping: list[Link]  # the joins that made them one, or the refusals that keep them apart
    decisions: list[Decision]


def explain(store: Store, reference: str) -> Explanation:
    """Explain the event or venue that an id or a `SOURCE:ID` belongs to."""

    def read(connection: Connection) -> Explanation:
        target = Finder(connection, store.rulebook(connection)).find(reference)
        joins, near = _links(target)
        return Explanation(
            subject=target.subject,
            line=line_of(store, target),
            members=list(members_of(target.graph, target.group).values()),
            joins=joins,
            near=near,
            decisions=decisions_about(connection, target.group),
            rules=rule_reasons(connection, target.group[0].id) if target.subject == "event" else [],
        )

    return store.database.read(read)


def explain_pair(store: Store, first: str, second: str) -> PairExplanation:
    """Compare any two events, venues or listings, however unlike."""

    def read(connection: Connection) -> PairExplanation:
        a, b = Finder(connection, store.rulebook(connection)).find_two(first, second)
        joined = a.id == b.id
        left, right = ([a.node], [b.node]) if joined else (a.named, b.named)
        joins, near = _links(a)
        refusals = [x for x in near if x.b.group == b.id and x.verdict is Verdict.SAME]
        return PairExplanation(
            subject=a.subject,
            joined=joined,
            closest=_closest(a.graph, left, right),
            grouping=joins if joined else refusals,
            decisions=[
                decision
                for decision in decisions_about(connection, a.group)
                if decision.others and _concerns(decision, b.group)
            ],
        )

    return store.database.read(read)


def line_of(store: Store, target: Target) -> Line:
    connection = target.graph.connection
    if target.subject == "event":
        line = Snapshot(connection, store.require_coordinates).event(target.id)
        assert line is not None
        return line
    row = connection.execute(select(venues).where(venues.c.id == target.group[0].id)).one()
    return {**json.loads(row.line), "hidden": row.hidden, "provenance": json.loads(row.provenance)}


def members_of(graph: Graph[Any], nodes: Iterable[Node]) -> dict[int, Member]:
    by_id = {node.id: node for node in nodes}
    firsts = graph.load({node.group_id for node in by_id.values()})
    clocks: dict[int, dict[str, Any]] = {}
    if graph.table is listings:
        names = ("fetched_at", "last_seen_at", "gone_at")
        query = select(listings.c.id, *(listings.c[name] for name in names))
        rows = graph.connection.execute(query.where(among(graph.connection, listings.c.id, by_id)))
        clocks = {each: dict(zip(names, times, strict=True)) for each, *times in rows}
    members = {}
    for node in by_id.values():
        if isinstance(node, ListingNode):
            source, data = node.listing.source, node.listing.to_json()
        else:
            assert isinstance(node, VenueNode)
            source, data = node.source, asdict(node.data)
        members[node.id] = Member(
            reference=reference_of(node),
            group=firsts[node.group_id].public_id,
            source=source,
            label=describe(node),
            live=node.live,
            data=json.loads(json.dumps(data)),  # a copy, as prepared listings are shared
            **clocks.get(node.id, {}),
        )
    return members


def _links(target: Target) -> tuple[list[Link], list[Link]]:
    """Group the target's surroundings again, this time keeping the reasons."""
    graph, own = target.graph, {node.id for node in target.group}
    nodes, edges = graph.reach(own)
    grouping = graph.grouping([node for node in nodes.values() if graph.takes_part(node)])
    doubts = [edge for edge in edges if not edge.same and (edge.a in own) != (edge.b in own)]
    nodes |= graph.load({end for edge in doubts for end in (edge.a, edge.b)})
    members = members_of(graph, nodes.values())
    id_of = {node.record.key: node.id for node in nodes.values()}

    def link(a: int, b: int, verdict: Verdict, score: float, reasons: tuple[str, ...]) -> Link:
        a, b = (a, b) if a in own else (b, a)
        return Link(members[a], members[b], verdict, score, reasons)

    joins, near = (
        [
            link(id_of[pair.a], id_of[pair.b], Verdict.SAME, pair.score, pair.reasons)
            for pair in pairs
            if own & {id_of[pair.a], id_of[pair.b]}
        ]
        for pairs in (grouping.joins, grouping.refused)
    )
    near += [link(e.a, e.b, *graph.compare(nodes[e.a], nodes[e.b])) for e in doubts]
    for node in target.group:
        if not graph.takes_part(node) and len(own) > 1:
            best = _closest(graph, [node], [mate for mate in target.group if mate is not node])
            joins.append(Link(best.a, best.b, best.verdict, best.score, (*best.reasons, _FOLLOWS)))
    return joins, sorted(near, key=lambda each: (-each.score, each.b.reference))


def _closest(graph: Graph[Any], left: list[Node], right: list[Node]) -> Link:
    compared = [(graph.compare(a, b), a, b) for a in left for b in right]
    comparison, a, b = max(compared, key=lambda each: each[0].score)
    members = members_of(graph, (a, b))
    return Link(members[a.id], members[b.id], *comparison)


def decisions_about(connection: Connection, nodes: list[Node]) -> list[Decision]:
    """Return the decisions that name these rows or their series, oldest first."""
    named = type_coerce(decisions.c.targets, Text) + type_coerce(decisions.c.others, Text)
    query = select(decisions).order_by(decisions.c.made_at, decisions.c.position)
    if len(nodes) <= _MOST_SEARCHED:
        query = query.where(
            or_(
                decisions.c.series.is_not(None), *(named.contains(node.public_id) for node in nodes)
            )
        )
    found = list(map(Decision.from_row, connection.execute(query)))
    dates = [node for node in nodes if isinstance(node, ListingNode)]
    of_series = SeriesFinder(connection, found).about(dates)
    return [decision for decision in found if decision in of_series or _concerns(decision, nodes)]


def _concerns(decision: Decision, nodes: list[Node]) -> bool:
    return any(node.public_id in decision.ids for node in nodes)
