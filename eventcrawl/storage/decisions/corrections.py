"""A person's corrections. Each is stored as a decision, applied at once, and can be undone.

Events, venues and listings are named as `finder.Finder` reads them. A wrong request raises
CrawlError(Cause.BAD_INPUT) and changes nothing. `check` is shown the effect before it is committed.
"""

from __future__ import annotations

import secrets
from collections.abc import Callable, Iterable, Mapping
from dataclasses import asdict, replace
from datetime import datetime
from typing import TYPE_CHECKING, Any

from sqlalchemy import Connection, func, select

from eventcrawl.model.failures import Cause, CrawlError
from eventcrawl.parsing.text import clean, shorten
from eventcrawl.storage.decisions.claims import claims_of
from eventcrawl.storage.decisions.effects import Check, checked
from eventcrawl.storage.decisions.in_force import Decision, Kind, Rulebook, stored_decisions
from eventcrawl.storage.decisions.overrides import read_typed_fields
from eventcrawl.storage.decisions.series import dates_of, series_of
from eventcrawl.storage.events.explanation import decisions_about, line_of, members_of
from eventcrawl.storage.events.finder import Finder, describe
from eventcrawl.storage.groups.derivation import Derivation
from eventcrawl.storage.groups.graph import Node
from eventcrawl.storage.groups.listing_graph import ListingGraph, ListingNode
from eventcrawl.storage.sql.bulk import among
from eventcrawl.storage.sql.encoding import EVENT_PREFIX, VENUE_PREFIX
from eventcrawl.storage.tables.claims import decisions

if TYPE_CHECKING:
    from eventcrawl.storage.store import Store

DECISION_PREFIX = "dec_"

_TIME_FIELDS = frozenset(("starts_at", "ends_at", "end_time", "all_day"))
_Proposal = tuple[list[Node], list[Node], dict[str, Any]]  # targets, others and fields


def merge(
    store: Store,
    first: str,
    second: str,
    *,
    now: datetime,
    reason: str = "",
    check: Check | None = None,
) -> Decision:
    """Make two events, or two venues, one. The older id survives."""

    def propose(finder: Finder) -> _Proposal:
        a, b = finder.find_two(first, second)
        if a.id != b.id:
            return _current(a.group), _current(b.group), {}
        if a.node.id == b.node.id:
            raise CrawlError(Cause.BAD_INPUT, f"both name the same {a.subject}, {a.id}")
        return [a.node], [b.node], {}  # joined already, and now for good

    return _decide(store, "same", propose, now, reason, check)


def split(
    store: Store,
    first: str,
    second: str | None = None,
    *,
    now: datetime,
    reason: str = "",
    check: Check | None = None,
) -> Decision:
    """Keep two things apart, whether or not they are joined now.

    A listing named alone leaves its event; an event or venue named alone falls into its listings.
    """

    def propose(finder: Finder) -> _Proposal:
        if second is None:
            target = finder.find(first)
            if len(target.group) == 1:
                message = f"{target.id} has only one listing; name what to keep it apart from"
                raise CrawlError(Cause.BAD_INPUT, message)
            rest = [node for node in target.group if target.is_whole or node is not target.node]
            return target.named, rest, {}
        a, b = finder.find_two(first, second)
        if a.id != b.id:
            return _current(a.named), _current(b.named), {}
        if a.is_whole != b.is_whole and len(a.group) > 1:
            leaving = b.node if a.is_whole else a.node
            return [leaving], [node for node in a.group if node is not leaving], {}
        if a.node.id == b.node.id:
            raise CrawlError(Cause.BAD_INPUT, f"both name the same {a.subject}, {a.id}")
        return [a.node], [b.node], {}

    return _decide(store, "different", propose, now, reason, check)


def override(
    store: Store,
    reference: str,
    fields: Mapping[str, str],
    *,
    now: datetime,
    reason: str = "",
    series: bool = False,
    check: Check | None = None,
) -> Decision:
    """Set fields of an event, its series or a venue, from text as typed. Times are local."""

    def propose(finder: Finder) -> _Proposal:
        target = finder.find(reference)
        line = line_of(store, target)
        read = read_typed_fields(target.subject, fields, line, series=series)
        if read.get("venue"):
            read["venue"] = _venue_meant(finder, read["venue"], line["venue_data"])
        return target.group, [], read

    return _decide(store, "override", propose, now, reason, check, series=series)


def hide(
    store: Store,
    reference: str,
    *,
    now: datetime,
    reason: str = "",
    series: bool = False,
    check: Check | None = None,
) -> Decision:
    """Take an event, its series, or every event at a venue, off the calendar."""
    return _decide(
        store,
        "hide",
        lambda finder: (finder.find(reference).group, [], {}),
        now,
        reason,
        check,
        series=series,
    )


def undo(
    store: Store, reference: str | None = None, *, now: datetime, check: Check | None = None
) -> Decision:
    """Revoke a decision: by its id, the newest about an event or venue, or the newest of all."""
    chosen: list[Decision] = []  # so that a retried transaction does not revoke a second one

    def work(connection: Connection) -> Decision:
        if not chosen:
            chosen.append(_to_undo(store, connection, reference))
        revoked = replace(chosen[0], revoked_at=now)
        with checked(connection, check, now):
            save(connection, [revoked], now)
        return revoked

    return store.database.write(work)


def follow_sources(store: Store, reference: str, name: str, *, now: datetime) -> bool:
    """Take one field out of an event's own overrides, with those that go with it.

    Their other fields stay. Return whether any had it.
    """
    names = _TIME_FIELDS if name in _TIME_FIELDS else {name}

    def work(connection: Connection) -> bool:
        target = Finder(connection, store.rulebook(connection)).find(reference)
        changes = []
        for each in decisions_about(connection, target.group):
            if name in each.fields and not (each.revoked_at or each.series):
                changes.append(replace(each, revoked_at=now))
                if rest := {key: x for key, x in each.fields.items() if key not in names}:
                    changes.append(replace(each, id=_new_id(), fields=rest))
        return bool(changes and save(connection, changes, now))

    return store.database.write(work)


def history(store: Store) -> list[Decision]:
    """Return every decision, revoked ones too, oldest first."""
    return store.database.read(stored_decisions)


def groups_of(store: Store, decision: Decision) -> dict[str, str]:
    """Return, by id, a label for each event or venue that a decision now concerns."""

    def read(connection: Connection) -> dict[str, str]:
        labels: dict[str, str] = {}
        for graph in Finder(connection, store.rulebook(connection)).graphs.values():
            nodes = list(graph.load(sorted(graph.ids_where("public_id", decision.ids))).values())
            if isinstance(graph, ListingGraph):
                nodes += dates_of(graph, decision)
            for member in members_of(graph, nodes).values():
                labels.setdefault(member.group, member.label)
        return labels

    return store.database.read(read)


def save(connection: Connection, given: Iterable[Decision], now: datetime) -> int:
    """Store new decisions and revocations, apply them, and count them. Nothing is reinstated."""
    by_id = {decision.id: decision for decision in given}
    query = select(decisions).where(among(connection, decisions.c.id, by_id))
    known = {row.id: Decision.from_row(row) for row in connection.execute(query)}
    changed = [decision for each, decision in by_id.items() if each not in known]
    if changed:
        connection.execute(decisions.insert(), [asdict(decision) for decision in changed])
    for each, decision in known.items():
        if by_id[each].revoked_at and not decision.revoked_at:
            statement = decisions.update().where(decisions.c.id == each)
            connection.execute(statement.values(revoked_at=by_id[each].revoked_at))
            changed.append(decision)
    derivation = Derivation(connection, Rulebook(stored_decisions(connection)), now)
    derivation.reconsider(changed)
    derivation.run()
    return len(changed)


def _decide(
    store: Store,
    kind: Kind,
    propose: Callable[[Finder], _Proposal],
    now: datetime,
    reason: str,
    check: Check | None,
    *,
    series: bool = False,
) -> Decision:
    decision_id = _new_id()

    def work(connection: Connection) -> Decision:
        # A commit whose reply was lost with the connection.
        if row := connection.execute(
            select(decisions).where(decisions.c.id == decision_id)
        ).first():
            return Decision.from_row(row)
        targets, others, fields = propose(finder := Finder(connection, store.rulebook(connection)))
        dates = [node for node in targets if isinstance(node, ListingNode)]
        if series and not dates:
            raise CrawlError(Cause.BAD_INPUT, "a venue has no series; name one of its events")
        newest = connection.scalar(select(func.max(decisions.c.made_at)))
        decision = Decision(
            id=decision_id,
            kind=kind,
            targets=[node.public_id for node in targets],
            others=[node.public_id for node in others],
            fields=fields,
            series=series_of(connection, dates) if series else None,
            about="every date of " * series
            + " | ".join(describe(node) for node in targets[:1] + others[-1:]),
            reason=clean(reason),
            made_at=max(now, newest or now),  # the newest must win, even if a clock is behind
        )
        if series and isinstance(graph := finder.graphs["event"], ListingGraph):
            dates = dates_of(graph, decision)
        speaking = [node.listing for node in dates if node.live]
        decision = replace(decision, claims=claims_of(speaking, fields) or None)
        with checked(connection, check, now):
            save(connection, [decision], now)
        return decision

    return store.database.write(work)


def _new_id() -> str:
    return DECISION_PREFIX + secrets.token_hex(5)


def _venue_meant(finder: Finder, typed: str, present: dict[str, Any]) -> str:
    """Return the id of the venue that an id or a whole name means, else the text of a new place."""
    if typed.lower().startswith((VENUE_PREFIX, EVENT_PREFIX)):
        if (target := finder.find(typed)).subject != "venue":
            raise CrawlError(Cause.BAD_INPUT, f"{target.id} is an event; give a venue's id or name")
        return target.id
    named = finder.venues_named(typed)
    named = [venue for venue in named if venue["city"] == present["city"]] or named
    if len(named) > 1:
        choices = "; ".join(f"{x['id']} in {x['address'] or x['city']}" for x in named[:10])
        raise CrawlError(Cause.BAD_INPUT, f"several venues have that name; give an id: {choices}")
    return str(named[0]["id"]) if named else typed


def _current(nodes: list[Node]) -> list[Node]:
    return [node for node in nodes if node.live] or nodes


def _to_undo(store: Store, connection: Connection, reference: str | None) -> Decision:
    candidates = stored_decisions(connection)
    name = (reference or "").strip().lower()
    if name.startswith(DECISION_PREFIX):
        candidates = [decision for decision in candidates if decision.id == name]
        problem = "is undone already" if candidates else "is not stored"
        problem = f"the decision {shorten(name)!r} {problem}"
    elif reference is not None:
        target = Finder(connection, store.rulebook(connection)).find(reference)
        candidates = decisions_about(connection, target.group)
        problem = f"no decision about {target.id} is in force"
    else:
        problem = "no decision is in force"
    in_force = [decision for decision in candidates if not decision.revoked_at]
    if not in_force:
        raise CrawlError(Cause.BAD_INPUT, f"{problem}; `eventcrawl decisions` lists them")
    return in_force[-1]
