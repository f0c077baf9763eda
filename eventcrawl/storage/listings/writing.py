"""The write transaction: store what a source said, then derive what follows from it."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import Connection, Row, select

from eventcrawl.matching.listing_records import MAX_EARLIER_STARTS
from eventcrawl.model.instants import format_instant
from eventcrawl.model.listing import Listing
from eventcrawl.model.run import Written
from eventcrawl.storage.groups.derivation import Derivation
from eventcrawl.storage.listings.lifecycle import record_sightings
from eventcrawl.storage.listings.movies import movie_id, store_movies
from eventcrawl.storage.listings.performers import store_performers
from eventcrawl.storage.listings.sources import add_sources
from eventcrawl.storage.listings.venue_listings import VenueListings
from eventcrawl.storage.sql.bulk import columns, next_id, run_among, upsert
from eventcrawl.storage.sql.encoding import digest, dump, listing_id, load, scrub
from eventcrawl.storage.tables.claims import listings

_FIRST = listings.alias("first")
_EVENT_IDS = select(listings.c.public_id, _FIRST.c.public_id.label("event")).join(
    _FIRST, _FIRST.c.id == listings.c.event_id
)
_STORED = _EVENT_IDS.add_columns(*(c for c in listings.c if c.name not in ("public_id", "payload")))
_UPDATE = listings.update()


@dataclass(slots=True)
class _Entry:
    listing: Listing
    payload: str
    hash: str


class ListingBatch:
    """Listings encoded for storing, which is done before the writer lock is taken.

    If one comes twice, the later version is stored.
    """

    def __init__(self, batch: Sequence[Listing], replayed: Collection[str]) -> None:
        self._order = [listing_id(each.source, each.external_id) for each in batch]
        self._replayed = replayed
        self._entries = {}
        for public_id, listing in zip(self._order, batch, strict=True):
            payload = dump(listing.to_json())
            self._entries[public_id] = _Entry(listing, payload, digest(payload))

    def write(
        self,
        connection: Connection,
        derive: Callable[[], Derivation],
        run_id: int | None,
        now: datetime,
    ) -> list[Written]:
        before = self._read_stored(connection)
        changed = self._changed(connection, before)
        unchanged = [row for public_id, row in before.items() if public_id not in changed]
        self._touch(connection, unchanged, run_id, now)
        ids = {public_id: row.id for public_id, row in before.items()}
        event_ids = {public_id: row.event for public_id, row in before.items()}
        outcomes: dict[str, Written] = {}
        if changed:
            derivation = derive()
            rows = self._store(derivation, changed, before, run_id)
            derivation.run()
            ids |= {row["public_id"]: row["id"] for row in rows}
            found = run_among(connection, _EVENT_IDS, listings.c.id, ids.values())
            event_ids = {row[0]: row[1] for row in found}
            outcomes = _outcomes(rows, before, event_ids, derivation.new_venues)
        seen = {ids[public_id]: entry.listing.source for public_id, entry in self._entries.items()}
        record_sightings(connection, run_id, seen)
        return [outcomes.pop(x, Written(event_ids[x], "unchanged")) for x in self._order]

    def _read_stored(self, connection: Connection) -> dict[str, Row[Any]]:
        rows = run_among(connection, _STORED, listings.c.public_id, self._entries)
        return {row.public_id: row for row in rows}

    def _changed(
        self, connection: Connection, before: dict[str, Row[Any]]
    ) -> dict[str, dict[str, Any] | None]:
        """Return the new and the changed listings, with what the changed ones said before."""
        suspects = [
            row.id
            for public_id, row in before.items()
            if row.gone_at or row.hash != self._entries[public_id].hash
        ]
        said = {}
        query = columns(listings, "public_id", "payload")
        for row in run_among(connection, query, listings.c.id, suspects):
            line = load(row.payload)
            # The same line with its metadata in another order is no change.
            edited = line != load(self._entries[row.public_id].payload)
            if edited or before[row.public_id].gone_at:
                said[row.public_id] = line
        return {
            each: said.get(each) for each in self._entries if each in said or each not in before
        }

    def _touch(
        self, connection: Connection, rows: list[Row[Any]], run_id: int | None, now: datetime
    ) -> None:
        seen = {"last_seen_at": now, "last_run_id": run_id}
        replayed = {row.id for row in rows if self._was_replayed(row.public_id)}
        fetched = {row.id for row in rows} - replayed
        run_among(connection, _UPDATE, listings.c.id, replayed, **seen)
        run_among(connection, _UPDATE, listings.c.id, fetched, **seen, fetched_at=now)

    def _was_replayed(self, public_id: str) -> bool:
        return self._entries[public_id].listing.external_id in self._replayed

    def _store(
        self,
        derivation: Derivation,
        changed: dict[str, dict[str, Any] | None],
        before: dict[str, Row[Any]],
        run_id: int | None,
    ) -> list[dict[str, Any]]:
        connection, now, touched = derivation.connection, derivation.now, derivation.listings
        batch = [self._entries[public_id].listing for public_id in changed]
        add_sources(connection, {listing.source for listing in batch})
        venues = VenueListings(connection, derivation.venues)
        first_id = next_id(connection, listings.c.id)
        rows: list[dict[str, Any]] = []
        left = set()
        for (public_id, said), venue in zip(changed.items(), venues.assign(batch), strict=True):
            entry, old = self._entries[public_id], before.get(public_id)
            listing = entry.listing
            row_id = old.id if old else first_id + len(touched.added)
            (touched.edited if old else touched.added).add(row_id)
            if old and old.venue_listing_id != venue:
                left.add(old.venue_listing_id)
            rows.append(
                {
                    "id": row_id,
                    "public_id": public_id,
                    "source": scrub(listing.source),
                    "hash": entry.hash,
                    "event_id": old.event_id if old else row_id,
                    "venue_listing_id": venue,
                    "movie_id": listing.movie and movie_id(listing.source, listing.movie),
                    "starts_at": listing.starts_at,
                    "over_at": listing.over_at,
                    "former_starts": old and said and _former_starts(old, said, listing, now),
                    "fetched_at": old.fetched_at if old and self._was_replayed(public_id) else now,
                    "last_seen_at": now,
                    "last_run_id": run_id,
                    "gone_at": None,
                    "payload": entry.payload,
                }
            )
        upsert(connection, listings, rows)
        venues.settle(left)
        by_id = {row["id"]: listing for row, listing in zip(rows, batch, strict=True)}
        store_performers(connection, by_id, touched.edited)
        store_movies(connection, batch)
        return rows


def _former_starts(
    old: Row[Any], said: dict[str, Any], listing: Listing, now: datetime
) -> str | None:
    """Return the starts that a stored listing was moved from, now or earlier.

    More than one is kept, as a stale guide may still give the first date of a show moved twice.
    """
    was = Listing.from_json(said)
    kept: str | None = old.former_starts
    same_day = was.local_start.date() == listing.local_start.date()
    if was.starts_at == listing.starts_at or (same_day and was.all_day != listing.all_day):
        return kept
    # A page that goes on to its next date once a show has begun has moved nothing.
    called_off = was.status == "postponed" or listing.status == "rescheduled"
    if was.starts_at <= now and not called_off:
        return None
    starts = dict.fromkeys([said["starts_at"], *(kept or "").split()])
    return " ".join(list(starts)[: 1 + MAX_EARLIER_STARTS])


def _outcomes(
    rows: list[dict[str, Any]],
    before: dict[str, Row[Any]],
    event_ids: dict[str, str],
    new_venues: set[int],
) -> dict[str, Written]:
    outcomes = {}
    for row in rows:
        public_id = row["public_id"]
        old = before.get(public_id)
        venue_created = row["venue_listing_id"] in new_venues
        new_venues.discard(row["venue_listing_id"])
        shift = 0
        if old and (row["former_starts"] or "").startswith(format_instant(old.starts_at)):
            shift = round((row["starts_at"] - old.starts_at).total_seconds() / 60)
        change: Any = "updated" if old else "created"
        outcomes[public_id] = Written(event_ids[public_id], change, venue_created, shift)
    return outcomes
