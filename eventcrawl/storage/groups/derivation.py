"""Bring venues and events in line with what is stored: after a change, or all afresh."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime

from sqlalchemy import Connection, select

from eventcrawl.matching import KEYS_VERSION
from eventcrawl.matching.lessons import ABOUT_PLACES
from eventcrawl.matching.rulings import NO_RULINGS
from eventcrawl.storage.decisions.in_force import Decision, Rulebook
from eventcrawl.storage.decisions.series import venue_mates
from eventcrawl.storage.groups.lessons import count_changes, draw_answers, draw_lessons
from eventcrawl.storage.groups.listing_graph import ListingGraph
from eventcrawl.storage.groups.revisions import Publisher
from eventcrawl.storage.groups.venue_graph import VenueGraph
from eventcrawl.storage.sql.bulk import columns, next_id, upsert
from eventcrawl.storage.tables.crawling import sources
from eventcrawl.storage.tables.derived import state


@dataclass(slots=True)
class Touched:
    """Row ids, by how much has to be worked out again."""

    added: set[int] = field(default_factory=set)
    edited: set[int] = field(default_factory=set)  # to be compared again
    affected: set[int] = field(default_factory=set)  # only to be regrouped and published

    def all(self) -> set[int]:
        return self.added | self.edited | self.affected


class Derivation:
    """Collects what a transaction touched; `run` then does all that follows from it."""

    def __init__(self, connection: Connection, rulebook: Rulebook, now: datetime) -> None:
        self.connection = connection
        self.rulebook = rulebook
        self.now = now
        self.listings = Touched()
        self.venues = Touched()
        self.new_venues: set[int] = set()
        self._decided: set[str] = set()
        self._series_venues: set[str] = set()
        self._regrouped_venues: set[int] = set()

    def reconsider(self, decisions: Iterable[Decision]) -> None:
        """Note that these decisions were made or revoked."""
        for decision in decisions:
            self._decided.update(decision.ids)
            self._series_venues.update(decision.series_venues)

    def run(self, *, learn: bool = False) -> int:
        """Update the venues and events affected, and return how many events got a new revision.

        With `learn`, first draw the lessons anew from what is stored.
        """
        priorities = read_priorities(self.connection)
        count_changes(self.connection, len(self.listings.all()))
        news = draw_answers(self.connection) if self._decided else set()
        news |= draw_lessons(self.connection) if learn else set()
        venues = VenueGraph(self.connection, self.rulebook)
        if any(lesson.topic in ABOUT_PLACES for lesson in news):
            self.venues.affected |= venues.compare_again(venues.stored_pairs())
        decided = self._decided | self.rulebook.fellows(self._decided)
        decided_venues = venues.ids_where("public_id", decided)
        self.venues.affected |= decided_venues
        changed, ruled = self._update_venues(venues, priorities, bool(decided_venues))

        graph = ListingGraph(self.connection, self.rulebook, venues.rulings())
        touched = self.listings
        touched.edited |= graph.ids_where("venue_listing_id", ruled) - touched.added
        touched.affected |= graph.ids_where("venue_listing_id", changed - self.venues.added)
        touched.affected |= graph.ids_where("public_id", decided)
        touched.affected |= self._decided_by_venue(graph, changed)
        graph.unlink(touched.edited)
        graph.link(touched.added | touched.edited)
        if news:
            touched.affected |= graph.compare_again(graph.pairs_about(news))
        return sum(
            Publisher(self.connection, self.rulebook, priorities, groups).publish(self.now)
            for groups in graph.regroup(touched.all())
        )

    def _decided_by_venue(self, graph: ListingGraph, changed: set[int]) -> set[int]:
        """Return the listings of each series decided on, and of events moved to a changed venue."""
        decisions = [*self.rulebook.about_series, *self.rulebook.moves] if changed else []
        if not (decisions or self._series_venues):
            return set()
        named = {x for each in decisions for x in (*each.series_venues, each.new_venue) if x}
        mates = venue_mates(self.connection, named | self._series_venues)
        altered = {venue for venue, ids in mates.items() if not changed.isdisjoint(ids)}
        stale = [x for x in decisions if altered.intersection([*x.series_venues, x.new_venue])]
        venues = self._series_venues.union(*(decision.series_venues for decision in stale))
        at = {mate for venue in venues for mate in mates.get(venue, ())}
        if any(decision.series for decision in stale):
            at |= self._regrouped_venues  # a split may have taken some out of the series
        targets = {target for decision in stale for target in decision.targets}
        return graph.ids_where("venue_listing_id", at) | graph.ids_where("public_id", targets)

    def _update_venues(
        self, graph: VenueGraph, priorities: dict[str, int], newly_ruled: bool
    ) -> tuple[set[int], set[int]]:
        """Return the venue listings whose venue changed, and those under a changed ruling."""
        if not self.venues.all():
            return set(), set()
        ruled_before = {row.id: row.venue_id for row in graph.ruled_groups()}
        graph.unlink(self.venues.edited)
        graph.link(self.venues.added | self.venues.edited)
        changed: set[int] = set()
        reached = self._regrouped_venues
        for groups in graph.regroup(self.venues.all()):
            changed |= graph.publish(groups, priorities) | graph.moved
            reached.update(node.id for group in groups for node in group)
            self.new_venues.update(self.venues.added.intersection(group[0].id for group in groups))
        ruled = {row.id: row.venue_id for row in graph.ruled_groups()}
        if newly_ruled:
            return changed, reached
        if ruled == ruled_before and self.venues.added.isdisjoint(ruled):
            return changed, set()
        return changed, reached & (ruled.keys() | ruled_before.keys())


def read_priorities(connection: Connection) -> dict[str, int]:
    rows = connection.execute(columns(sources, "slug", "priority")).all()
    return {slug: priority for slug, priority in rows}  # noqa: C416


def rebuild(derivation: Derivation) -> int:
    """Derive every group, venue and event afresh, and return how many events changed.

    The others keep their revisions.
    """
    connection, rulebook = derivation.connection, derivation.rulebook
    priorities = read_priorities(connection)
    undecided = ListingGraph(connection, rulebook, NO_RULINGS)
    undecided.describe(_all_ids(undecided))
    draw_lessons(connection)
    venues = VenueGraph(connection, rulebook)
    for venue_groups in venues.regroup(_relink_all(venues)):
        venues.publish(venue_groups, priorities)
    listings = ListingGraph(connection, rulebook, venues.rulings())
    changed = sum(
        Publisher(connection, rulebook, priorities, groups).publish(derivation.now)
        for groups in listings.regroup(_relink_all(listings))
    )
    upsert(connection, state, [{"name": "keys_version", "value": KEYS_VERSION}])
    return changed


def is_outdated(connection: Connection) -> bool:
    """Whether the stored keys are an earlier release's, which this one's probes would miss."""
    query = select(state.c.value).where(state.c.name == "keys_version")
    return (connection.scalar(query) or 0) < KEYS_VERSION


def _relink_all(graph: VenueGraph | ListingGraph) -> range:
    graph.connection.execute(graph.keys.delete())
    graph.connection.execute(graph.pairs.delete())
    ids = _all_ids(graph)
    graph.link(ids)
    return ids


def _all_ids(graph: VenueGraph | ListingGraph) -> range:
    return range(1, next_id(graph.connection, graph.table.c.id))  # rows are never deleted
