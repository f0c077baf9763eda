"""Venue listings as a graph, and the venues derived from its groups."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from sqlalchemy import Row, select

from eventcrawl.matching import (
    Comparison,
    Grouping,
    VenueRecord,
    VenueRulings,
    choose_venue,
    compare_venues,
    group_venues,
    prepare_venue,
)
from eventcrawl.model.event import BY_HAND
from eventcrawl.model.listing import ASSUMED, TOWN_CENTRE, VenueData
from eventcrawl.storage.groups.graph import Graph, KeyPairs, Node
from eventcrawl.storage.sql.bulk import among, columns, delete_among, run_among, upsert
from eventcrawl.storage.sql.encoding import VENUE_PREFIX, dump, load
from eventcrawl.storage.tables.claims import locations, venue_listings
from eventcrawl.storage.tables.derived import venue_keys, venue_pairs, venues

_NODES = select(
    venue_listings, *locations.c["latitude", "longitude", "place_id", "origin"]
).outerjoin(locations, locations.c.public_id == venue_listings.c.public_id)


@dataclass(slots=True, eq=False, kw_only=True)
class VenueNode(Node):
    source: str
    key: str
    data: VenueData  # with what a geocoder added
    located_by: str | None
    prepared: VenueRecord | None = None

    @property
    def record(self) -> VenueRecord:
        self.prepared = self.prepared or prepare_venue(self.source, self.data, key=self.key)
        return self.prepared


class VenueGraph(Graph[VenueNode]):
    table = venue_listings
    keys = venue_keys
    pairs = venue_pairs
    group_column = "venue_id"

    def read(self, ids: Collection[int]) -> Iterable[VenueNode]:
        return [_node(row) for row in run_among(self.connection, _NODES, self.table.c.id, ids)]

    def compare(self, a: VenueNode, b: VenueNode) -> Comparison:
        return compare_venues(a.record, b.record, self.lessons)

    def _group(self, records: list[Any], same: KeyPairs, different: KeyPairs) -> Grouping[Any]:
        return group_venues(records, same, different, self.lessons)

    def ruled_groups(self) -> list[Row[Any]]:
        """Return the members of the venues that a person merged or split."""
        paired = [*self.rulebook.same, *self.rulebook.different]
        named = [each for each in paired if each.startswith(VENUE_PREFIX)]
        if not named:
            return []
        field = venue_listings.c
        groups = select(field.venue_id).where(among(self.connection, field.public_id, named))
        query = select(field.id, field.public_id, field.key, field.venue_id)
        return list(self.connection.execute(query.where(field.venue_id.in_(groups))))

    def rulings(self) -> VenueRulings:
        members = self.ruled_groups()
        key_of = {row.public_id: row.key for row in members}
        same, different = (
            [(key_of[a], key_of[b]) for a in key_of for b in pairs.get(a, ()) if b in key_of]
            for pairs in (self.rulebook.same, self.rulebook.different)
        )
        return VenueRulings(same, different, {row.key: row.venue_id for row in members})

    def publish(self, groups: list[list[VenueNode]], priorities: Mapping[str, int]) -> set[int]:
        """Store these groups' venues. Return the venue listings whose venue reads differently."""
        members = [node for group in groups for node in group]
        found = run_among(self.connection, columns(venues), venues.c.id, [n.id for n in members])
        before = {row.id: row._asdict() for row in found}
        stored = {node.public_id for node in members}
        rows = []
        changed: set[int] = set()
        for group in groups:
            row = self._derive(group, priorities, stored)
            old = before.pop(row["id"], {})
            if row != old:
                rows.append(row)
            if (row["line"], row["hidden"]) != (old.get("line"), old.get("hidden")):
                changed.update(node.id for node in group)
        upsert(self.connection, venues, rows)
        delete_among(self.connection, venues.c.id, before)
        return changed

    def _derive(
        self, group: list[VenueNode], priorities: Mapping[str, int], stored: set[str]
    ) -> dict[str, Any]:
        speaking = [node for node in group if node.live] or group
        venue = choose_venue([(node.source, node.data) for node in speaking], priorities)
        public_ids = [node.public_id for node in group]
        overrides = self.rulebook.overrides(public_ids, stored)
        chosen = replace(venue.chosen, **overrides)
        chosen.metadata = _without_overruled_marks(chosen, overrides)
        line = {"id": public_ids[0]} | chosen.without_room()
        point = (chosen.latitude, chosen.longitude)
        origins = {n.located_by for n in speaking if (n.data.latitude, n.data.longitude) == point}
        if origins and None not in origins:
            line["metadata"] = chosen.metadata | {"located_by": min(map(str, origins))}
        return {
            "id": group[0].id,
            "located": None not in point,
            "placeholder": venue.placeholder,
            "hidden": not self.rulebook.hidden.isdisjoint(public_ids),
            "line": dump(line),
            "provenance": dump(venue.provenance | dict.fromkeys(overrides, BY_HAND)),
        }


def _without_overruled_marks(venue: VenueData, overrides: Collection[str]) -> dict[str, Any]:
    """Return the venue's metadata. What a person set is not assumed."""
    dropped = (ASSUMED, TOWN_CENTRE) if "city" in overrides else (ASSUMED,)
    metadata = {key: value for key, value in venue.metadata.items() if key not in dropped}
    assumed = sorted(venue.assumed.difference(overrides))
    return metadata | {ASSUMED: assumed} if assumed else metadata


def _node(row: Row[Any]) -> VenueNode:
    data = VenueData(**load(row.payload))
    data.place_id = data.place_id or row.place_id
    looked_up = data.latitude is None and row.latitude is not None
    if looked_up:
        data.latitude, data.longitude = row.latitude, row.longitude
    return VenueNode(
        id=row.id,
        public_id=row.public_id,
        group_id=row.venue_id,
        live=not row.retired,
        key=row.key,
        source=row.source,
        data=data,
        located_by=row.origin if looked_up else None,
    )
