"""Work out every group, venue and event again from the listings and decisions."""

from __future__ import annotations

from sqlalchemy import Connection, select

from eventcrawl.matching import KEYS_VERSION
from eventcrawl.storage.groups.derivation import Derivation, read_priorities
from eventcrawl.storage.groups.listing_graph import ListingGraph
from eventcrawl.storage.groups.revisions import Publisher
from eventcrawl.storage.groups.venue_graph import VenueGraph
from eventcrawl.storage.sql.bulk import next_id, upsert
from eventcrawl.storage.tables.derived import state


def rebuild(derivation: Derivation) -> int:
    """Return the number of events that changed; the others keep their revisions."""
    connection, rulebook = derivation.connection, derivation.rulebook
    priorities = read_priorities(connection)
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
    ids = range(1, next_id(graph.connection, graph.table.c.id))  # rows are never deleted
    graph.link(ids)
    return ids
