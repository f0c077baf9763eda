"""Deleting what a removed source said.

Its rows of listings and venue listings stay, since they carry the ids of events and venues. One
that shares its group with another source's takes a copy of that, so that it goes on matching and
the group keeps its id. Any other is blanked.
"""

from __future__ import annotations

from typing import Any

from sqlalchemy import Connection, Row, select

from eventcrawl.model.listing import Listing, VenueData
from eventcrawl.storage.groups.derivation import Derivation
from eventcrawl.storage.groups.revisions import merged_row
from eventcrawl.storage.sql.bulk import among, delete_among, update_rows
from eventcrawl.storage.sql.encoding import dump, load, venue_listing_id
from eventcrawl.storage.tables.claims import (
    appearances,
    decisions,
    listings,
    locations,
    movies,
    performers,
    venue_listings,
)
from eventcrawl.storage.tables.crawling import runs
from eventcrawl.storage.tables.derived import events
from eventcrawl.storage.tables.upkeep import kept_series, removals

_ERASED = "erased"  # in place of a listing's hash


def erase_source(derivation: Derivation, source: str) -> None:
    """Erase a source whose listings are withdrawn, and run the derivation."""
    connection = derivation.connection
    _erase_quotations(connection, source)
    group_mates = _erase_listings(derivation, source)
    _erase_venues(derivation, source)
    for table in (performers, movies, kept_series):
        connection.execute(table.delete().where(table.c.source == source))
    # A run's id must not come round again, so its row stays.
    connection.execute(runs.update().where(runs.c.source == source).values(detail=None, message=""))
    derivation.run()
    _rewrite_merged(connection, group_mates)


def _erase_quotations(connection: Connection, source: str) -> None:
    """A decision stays, but not its note of the titles or names that it was about."""
    own: set[str] = set()
    for table in (listings, venue_listings):
        own.update(connection.scalars(select(table.c.public_id).where(table.c.source == source)))
    found = connection.execute(select(decisions))
    quoting = [row.position for row in found if not own.isdisjoint(row.targets + row.others)]
    update_rows(connection, decisions, [{"position": each, "about": _ERASED} for each in quoting])


def _erase_listings(derivation: Derivation, source: str) -> list[int]:
    """Return the ids of all listings in the groups that this touches."""
    connection = derivation.connection
    groups = select(listings.c.event_id).where(listings.c.source == source)
    rows = connection.execute(select(listings).where(listings.c.event_id.in_(groups))).all()
    live = {row.event_id: row for row in rows if not row.gone_at}
    changes: list[dict[str, Any]] = []
    # An earlier erasure may have taken its copy from this source.
    for row in (row for row in rows if row.source == source or row.hash == _ERASED):
        said = live.get(row.event_id, row)
        line = _blank_listing(row) if said is row else load(said.payload)
        line |= {"source": row.source, "external_id": load(row.payload)["external_id"]}
        changes.append(
            {"id": row.id, "hash": _ERASED, "payload": dump(line), "movie_id": None}
            | {"starts_at": said.starts_at, "over_at": said.over_at, "former_starts": None}
        )
    update_rows(connection, listings, changes)
    ids = {row["id"] for row in changes}
    delete_among(connection, appearances.c.listing_id, ids)
    derivation.listings.edited |= ids
    return [row.id for row in rows]


def _blank_listing(row: Row[Any]) -> dict[str, Any]:
    """Its id stands for its texts, since no other listing can match that."""
    return Listing(
        source=row.source,
        external_id="",
        title=row.public_id,
        starts_at=row.starts_at,
        timezone="UTC",
        venue_data=VenueData(name=row.public_id),
    ).to_json()


def _erase_venues(derivation: Derivation, source: str) -> None:
    connection, field = derivation.connection, venue_listings.c
    groups = select(field.venue_id).where(field.source == source)
    rows = connection.execute(select(venue_listings).where(field.venue_id.in_(groups))).all()
    live = {row.venue_id: row for row in rows if not row.retired}
    sources = set(connection.scalars(select(removals.c.source).where(removals.c.erased)))
    erased = [row for row in rows if row.retired and row.source in sources]
    changes = []
    for row in erased:
        if other := live.get(row.venue_id):
            key, public_id, payload = row.key, row.public_id, other.payload
        else:
            key = f"{_ERASED} {row.id}"  # a key spells out the name and the address
            public_id = venue_listing_id(key)
            payload = dump(dict.fromkeys(load(row.payload)) | {"name": public_id, "metadata": {}})
        changes.append({"id": row.id, "key": key, "public_id": public_id, "payload": payload})
    update_rows(connection, venue_listings, changes)
    delete_among(connection, locations.c.public_id, [row.public_id for row in erased])
    derivation.venues.edited.update(row.id for row in erased)


def _rewrite_merged(connection: Connection, ids: list[int]) -> None:
    """A merged event keeps its last line. Give it that of the event that it became."""
    survivor = events.alias()
    query = (
        select(survivor, listings.c.public_id, listings.c.id.label("merged_id"))
        .join(listings, listings.c.event_id == survivor.c.id)
        .join(events, events.c.id == listings.c.id)
        .where(among(connection, listings.c.id, ids), listings.c.id != listings.c.event_id)
    )
    changes = []
    for row in connection.execute(query):
        merged = merged_row(row, load(row.line)["id"], id=row.public_id)
        changes.append({"id": row.merged_id} | {x: merged[x] for x in ("line", "hash", "terms")})
    update_rows(connection, events, changes)
