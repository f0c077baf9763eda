"""Keep each venue listing in line with the listings that are held there.

A source may describe one venue in several ways, as when it renames it. The description is then
taken from the listings that start last, so it depends on neither the order of a crawl nor its
batches.
"""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import Any

from sqlalchemy import Connection, exists, select

from eventcrawl.matching import venue_key
from eventcrawl.model.listing import Listing, VenueData
from eventcrawl.storage.groups.derivation import Touched
from eventcrawl.storage.sql.bulk import (
    among,
    columns,
    delete_among,
    next_id,
    run_among,
    update_rows,
    upsert,
)
from eventcrawl.storage.sql.encoding import dump, load, scrub, venue_listing_id
from eventcrawl.storage.tables.claims import listings, locations, venue_listings

_CONSULTED = 25
_ADDRESS = ("name", "address", "city")


class VenueListings:
    """One batch's venue listings: `assign` before its listings are stored, `settle` after."""

    def __init__(self, connection: Connection, touched: Touched) -> None:
        self._connection = connection
        self._touched = touched
        self._varying: set[int] = set()

    def assign(self, batch: Sequence[Listing]) -> list[int]:
        """Return each listing's venue listing, adding those that are new."""
        keys = [scrub(venue_key(listing.source, listing.venue_data)) for listing in batch]
        public_ids = {key: venue_listing_id(key) for key in set(keys)}
        query, field = columns(venue_listings), venue_listings.c.public_id
        stored = run_among(self._connection, query, field, public_ids.values())
        rows = {row.key: row._asdict() for row in stored}
        described: dict[str, VenueData] = {}
        first_id = 0
        added: list[dict[str, Any]] = []
        for key, listing in zip(keys, batch, strict=True):
            venue = listing.venue_data
            if described.get(key) == venue:
                continue
            described[key] = venue
            payload = dump(venue.without_room())
            if key not in rows:
                first_id = first_id or next_id(self._connection, venue_listings.c.id)
                row_id = first_id + len(added)
                rows[key] = {
                    "id": row_id,
                    "public_id": public_ids[key],
                    "key": key,
                    "source": scrub(listing.source),
                    "venue_id": row_id,
                    "varies": False,
                    "retired": False,
                    "payload": payload,
                }
                added.append(rows[key])
            row = rows[key]
            if row["varies"] or row["retired"] or row["payload"] != payload:
                self._varying.add(row["id"])
        upsert(self._connection, venue_listings, added)
        self._touched.added.update(row["id"] for row in added)
        return [rows[key]["id"] for key in keys]

    def settle(self, left: Collection[int]) -> None:
        """Describe the venue listings afresh where needed; `left` have each lost a listing."""
        ids = self._varying.union(left)
        if not ids:
            return
        in_use = exists().where(listings.c.venue_listing_id == venue_listings.c.id)
        query = select(venue_listings, in_use.label("in_use"))
        changes = []
        readdressed = []
        for row in self._connection.execute(
            query.where(among(self._connection, venue_listings.c.id, ids))
        ).all():
            varies = row.varies or row.id in self._varying
            payload = self._description(row.id) if varies and row.in_use else row.payload
            if (varies, payload, row.in_use) != (row.varies, row.payload, not row.retired):
                changes.append(
                    {"id": row.id, "varies": varies, "retired": not row.in_use, "payload": payload}
                )
                if row.id not in self._touched.added:
                    self._touched.edited.add(row.id)
                    if _address(payload) != _address(row.payload):
                        readdressed.append(row.public_id)
        update_rows(self._connection, venue_listings, changes)
        delete_among(self._connection, locations.c.public_id, readdressed)

    def _description(self, row_id: int) -> str:
        query = (
            select(listings.c.payload)
            .where(listings.c.venue_listing_id == row_id)
            .order_by(listings.c.starts_at.desc(), listings.c.public_id)
            .limit(_CONSULTED)
        )
        venue, *others = (
            VenueData(**load(text)["venue_data"]).without_room()
            for text in self._connection.scalars(query)
        )
        for other in others:
            if all(None in (venue[n], other[n]) or venue[n] == other[n] for n in _ADDRESS):
                venue |= {name: other[name] for name in venue if venue[name] is None}
        return dump(venue)


def _address(payload: str) -> list[str | None]:
    venue = VenueData(**load(payload)).as_written
    return [getattr(venue, name) for name in _ADDRESS]
