"""Coordinates and place ids that a geocoder found for venue listings.

They are kept beside what the source said, so they outlast crawls and rebuilds. A source's own
coordinates win, and a location is dropped when its venue's name, address or city changes.
"""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import asdict, dataclass
from datetime import datetime
from typing import TYPE_CHECKING

from sqlalchemy import Connection, Exists, exists, select

from eventcrawl.matching import prepare_venue, venue_key
from eventcrawl.model.listing import VenueData
from eventcrawl.storage.sql.bulk import among, upsert
from eventcrawl.storage.sql.encoding import load, scrub, venue_listing_id
from eventcrawl.storage.tables.claims import listings, locations, venue_listings
from eventcrawl.storage.tables.derived import venues

if TYPE_CHECKING:
    from eventcrawl.storage.store import Store


@dataclass(frozen=True, slots=True, kw_only=True)
class Location:
    latitude: float
    longitude: float
    place_id: str | None = None
    origin: str  # the geocoder, shown as the venue's `metadata.located_by`
    expires_at: datetime | None = None


def id_of(source: str, venue: VenueData) -> str:
    """Return a venue listing's id, whether or not it is stored yet."""
    return venue_listing_id(scrub(venue_key(source, venue)))


def in_use(now: datetime) -> Exists:
    """The condition that a venue listing has current events."""
    return exists().where(
        listings.c.venue_listing_id == venue_listings.c.id,
        listings.c.over_at > now,
        listings.c.gone_at.is_(None),
    )


def unlocated(store: Store, now: datetime, source: str | None = None) -> dict[str, VenueData]:
    """Return, by id, the venue listings with current events whose venue has no coordinates.

    Placeholders such as "TBA" are left out.
    """
    query = (
        select(venue_listings.c.public_id, venue_listings.c.payload)
        .join(venues, venues.c.id == venue_listings.c.venue_id)
        .where(~venues.c.located, ~venues.c.placeholder, ~venues.c.hidden, in_use(now))
        .order_by(venue_listings.c.id)
    )
    if source:
        query = query.where(venue_listings.c.source == source)
    rows = store.database.read(lambda connection: connection.execute(query).all())
    found = {row.public_id: VenueData(**load(row.payload)) for row in rows}
    # A person may have merged a placeholder with a real venue.
    return {key: x for key, x in found.items() if not prepare_venue("", x).placeholder}


def attach(store: Store, found: Mapping[str, Location], *, now: datetime) -> None:
    """Give venue listings, by id, a location in place of any earlier one."""
    rows = [
        {"public_id": each, **asdict(location)}
        | {"place_id": location.place_id and scrub(location.place_id)}
        for each, location in found.items()
    ]

    def work(connection: Connection) -> None:
        upsert(connection, locations, rows)
        _rederive(store, connection, list(found), now)

    if rows:
        store.database.write(work)


def expire(store: Store, *, now: datetime) -> int:
    """Erase the coordinates that may no longer be kept, and count them. Place ids stay."""
    due = locations.c.expires_at <= now

    def find(connection: Connection) -> Collection[str]:
        return connection.scalars(select(locations.c.public_id).where(due)).all()

    def work(connection: Connection) -> int:
        public_ids = find(connection)
        erased = {"latitude": None, "longitude": None, "expires_at": None}
        connection.execute(locations.update().where(due).values(erased))
        _rederive(store, connection, public_ids, now)
        return len(public_ids)

    return store.database.write(work) if store.database.read(find) else 0


def _rederive(store: Store, connection: Connection, ids: Collection[str], now: datetime) -> None:
    derivation = store.derivation(connection, now)
    query = select(venue_listings.c.id).where(among(connection, venue_listings.c.public_id, ids))
    derivation.venues.edited.update(connection.scalars(query))
    derivation.run()
