"""Read the places of the listings that 0.1.0 stored, which cut a place at its first comma."""

from __future__ import annotations

from dataclasses import replace

from sqlalchemy import Connection

from eventcrawl.model.listing import HYBRID, Listing, VenueData
from eventcrawl.parsing.locations.venues import reread_venue
from eventcrawl.storage.sql.bulk import chunks, columns, next_id, run_among, update_rows
from eventcrawl.storage.sql.encoding import digest, dump, load
from eventcrawl.storage.tables.claims import listings, venue_listings

_GIVE_ONE_TEXT = ("icalendar", "rss")  # these readers had no field for a town
_BATCH = 1000


def read_stored_places(connection: Connection) -> None:
    """Rewrite those listings and their venue listings. Both keep their ids; derive all after."""
    origins: dict[int, tuple[str, bool]] = {}
    query = columns(listings, "id", "venue_listing_id", "payload")
    for ids in chunks(range(1, next_id(connection, listings.c.id)), _BATCH):
        changes = []
        for row in run_among(connection, query, listings.c.id, ids):
            line = load(row.payload)
            if "online" in line:  # every later release stores this key
                continue
            listing = Listing.from_json(line)
            written = listing.metadata.get("reader") in _GIVE_ONE_TEXT
            origins[row.venue_listing_id] = listing.timezone, written
            venue, online, hybrid = reread_venue(listing.venue_data, listing.timezone, written)
            metadata = listing.metadata | {HYBRID: True} if hybrid else listing.metadata
            listing = replace(listing, venue_data=venue, online=online, metadata=metadata)
            payload = dump(listing.to_json())
            changes.append({"id": row.id, "payload": payload, "hash": digest(payload)})
        update_rows(connection, listings, changes)

    query = columns(venue_listings, "id", "payload")
    venues = {
        row.id: reread_venue(VenueData(**load(row.payload)), *origins[row.id]).venue
        for row in run_among(connection, query, venue_listings.c.id, origins)
    }
    changes = [{"id": key, "payload": dump(x.without_room())} for key, x in venues.items()]
    update_rows(connection, venue_listings, changes)
