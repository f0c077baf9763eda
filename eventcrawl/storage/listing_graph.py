"""Listings as a graph."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache
from typing import Any

from sqlalchemy import ColumnElement, Connection, select

from eventcrawl.matching import (
    Comparison,
    Grouping,
    ListingRecord,
    VenueRulings,
    compare_events,
    group_events,
    prepare_listing,
)
from eventcrawl.model.instants import format_instant
from eventcrawl.model.listing import Listing
from eventcrawl.storage.decisions import Rulebook
from eventcrawl.storage.encoding import load
from eventcrawl.storage.graph import Graph, KeyPairs, Node
from eventcrawl.storage.tables.claims import listings
from eventcrawl.storage.tables.derived import listing_keys, listing_pairs

NODE_COLUMNS = (
    "id",
    "public_id",
    "event_id",
    "venue_listing_id",
    "movie_id",
    "previous_starts_at",
    "gone_at",
    "payload",
)
_MAX_CACHED_PAYLOAD = 8000


@dataclass(slots=True, eq=False, kw_only=True)
class ListingNode(Node):
    listing: Listing  # shared between transactions, so never changed
    venue_listing_id: int
    movie_id: str | None


class ListingGraph(Graph[ListingNode]):
    table = listings
    keys = listing_keys
    pairs = listing_pairs
    group_column = "event_id"

    def __init__(self, connection: Connection, rulebook: Rulebook, venues: VenueRulings) -> None:
        super().__init__(connection, rulebook)
        self._venues = venues

    def read(self, condition: ColumnElement[bool]) -> Iterable[ListingNode]:
        query = select(*(listings.c[name] for name in NODE_COLUMNS)).where(condition)
        return [_node(*row) for row in self.connection.execute(query).all()]

    def compare(self, a: ListingNode, b: ListingNode) -> Comparison:
        return compare_events(a.record, b.record, self._venues)

    def _group(self, records: list[Any], same: KeyPairs, different: KeyPairs) -> Grouping[Any]:
        return group_events(records, same, different, self._venues)


def _node(
    row_id: int,
    public_id: str,
    event_id: int,
    venue_listing_id: int,
    movie_id: str | None,
    previous_starts_at: datetime | None,
    gone_at: datetime | None,
    payload: str,
) -> ListingNode:
    prepare = _cached_prepare if len(payload) < _MAX_CACHED_PAYLOAD else _prepare
    listing, record = prepare(payload, previous_starts_at)
    return ListingNode(
        id=row_id,
        public_id=public_id,
        group_id=event_id,
        live=gone_at is None,
        record=record,
        listing=listing,
        venue_listing_id=venue_listing_id,
        movie_id=movie_id,
    )


def _prepare(payload: str, previous_starts_at: datetime | None) -> tuple[Listing, ListingRecord]:
    listing = Listing.from_json(load(payload))
    if previous_starts_at:
        listing.metadata["previous_starts_at"] = format_instant(previous_starts_at)
    return listing, prepare_listing(listing)


_cached_prepare = lru_cache(maxsize=4096)(_prepare)
