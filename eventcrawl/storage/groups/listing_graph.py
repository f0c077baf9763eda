"""Listings as a graph."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache
from typing import Any

from sqlalchemy import Connection

from eventcrawl.matching import (
    Comparison,
    Grouping,
    ListingRecord,
    VenueRulings,
    compare_events,
    group_events,
    prepare_listing,
)
from eventcrawl.matching.lessons import Lesson
from eventcrawl.matching.listing_records import EARLIER_STARTS
from eventcrawl.model.listing import Listing
from eventcrawl.storage.decisions.in_force import Rulebook
from eventcrawl.storage.groups.graph import CHUNK, Graph, KeyPairs, Node
from eventcrawl.storage.groups.lessons import read_traits, store_traits
from eventcrawl.storage.sql.bulk import chunks, columns, run_among
from eventcrawl.storage.sql.encoding import load
from eventcrawl.storage.tables.claims import listings
from eventcrawl.storage.tables.derived import listing_keys, listing_pairs

_NODE_COLUMNS = (
    "id",
    "public_id",
    "event_id",
    "venue_listing_id",
    "movie_id",
    "former_starts",
    "gone_at",
    "payload",
)
_MAX_CACHED_PAYLOAD = 8000


class _Decoded:
    """A stored listing. Preparing it for matching is slow, so that is done on first use."""

    def __init__(self, payload: str, former_starts: str | None) -> None:
        self.listing = Listing.from_json(load(payload))
        if former_starts:
            previous, *earlier = former_starts.split()
            self.listing.metadata |= {"previous_starts_at": previous, EARLIER_STARTS: earlier}
        self.record: ListingRecord | None = None


_decode_cached = lru_cache(maxsize=4096)(_Decoded)


@dataclass(slots=True, eq=False, kw_only=True)
class ListingNode(Node):
    decoded: _Decoded
    listing: Listing  # shared between transactions, so never changed
    venue_listing_id: int
    movie_id: str | None

    @property
    def record(self) -> ListingRecord:
        if self.decoded.record is None:
            self.decoded.record = prepare_listing(self.listing)
        return self.decoded.record


class ListingGraph(Graph[ListingNode]):
    table = listings
    keys = listing_keys
    pairs = listing_pairs
    group_column = "event_id"

    def __init__(self, connection: Connection, rulebook: Rulebook, venues: VenueRulings) -> None:
        super().__init__(connection, rulebook)
        self._venues = venues

    def read(self, ids: Collection[int]) -> Iterable[ListingNode]:
        query = columns(listings, *_NODE_COLUMNS)
        return [_node(*row) for row in run_among(self.connection, query, listings.c.id, ids)]

    def compare(self, a: ListingNode, b: ListingNode) -> Comparison:
        return compare_events(a.record, b.record, self._venues, self.lessons)

    def _group(self, records: list[Any], same: KeyPairs, different: KeyPairs) -> Grouping[Any]:
        return group_events(records, same, different, self._venues, self.lessons)

    def _load_to_link(self, ids: Collection[int]) -> dict[int, ListingNode]:
        nodes = super()._load_to_link(ids)
        store_traits(self.connection, {each: node.record for each, node in nodes.items()})
        return nodes

    def describe(self, ids: Iterable[int]) -> None:
        """Store these listings' traits without linking them."""
        for chunk in chunks(ids, CHUNK):
            self._load_to_link(chunk)

    def pairs_about(self, lessons: Iterable[Lesson]) -> list[tuple[int, int]]:
        """Return the stored pairs on which these lessons may bear, directly or in a group."""
        subjects = {subject for lesson in lessons for subject in lesson.subjects}
        pairs = self.stored_pairs()
        traits = read_traits(self.connection, {end for pair in pairs for end in pair})
        concerned = {n for n, each in traits.items() if not subjects.isdisjoint(each.subjects())}
        return [pair for pair in pairs if not concerned.isdisjoint(pair)]


def _node(
    row_id: int,
    public_id: str,
    event_id: int,
    venue_listing_id: int,
    movie_id: str | None,
    former_starts: str | None,
    gone_at: datetime | None,
    payload: str,
) -> ListingNode:
    decode = _decode_cached if len(payload) < _MAX_CACHED_PAYLOAD else _Decoded
    decoded = decode(payload, former_starts)
    return ListingNode(
        id=row_id,
        public_id=public_id,
        group_id=event_id,
        live=gone_at is None,
        decoded=decoded,
        listing=decoded.listing,
        venue_listing_id=venue_listing_id,
        movie_id=movie_id,
    )
