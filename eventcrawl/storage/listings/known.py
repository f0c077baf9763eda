"""A source's stored listings, read so that a run can tell which of them its rows are."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import Connection, select

from eventcrawl.model.listing import Listing
from eventcrawl.storage.sql.bulk import among
from eventcrawl.storage.sql.encoding import listing_id, load, scrub
from eventcrawl.storage.tables.claims import listings
from eventcrawl.storage.tables.crawling import runs, sightings


class StoredListing(NamedTuple):
    listing: Listing
    withdrawn: bool
    in_scope: bool  # runs with the asking run's params have listed it, or no others have


def current_hashes(connection: Connection, source: str, now: datetime) -> dict[str, str] | None:
    """Return the hash of each listing that has not ended, by public id; None for a new source."""
    own = listings.c.source == scrub(source)
    query = select(listings.c.public_id, listings.c.hash).where(own, listings.c.over_at > now)
    found = {row.public_id: row.hash for row in connection.execute(query)}
    is_known = found or connection.scalar(select(listings.c.id).where(own).limit(1)) is not None
    return found if is_known else None


def known_listings(
    connection: Connection,
    source: str,
    run_id: int | None,
    since: datetime | None,
    external_ids: Collection[str],
) -> list[StoredListing]:
    """Return the source's listings that ended after `since` or will, and those with these ids."""
    named = [listing_id(source, each) for each in external_ids]
    choices = [among(connection, listings.c.public_id, named)] if named else []
    if since:
        choices.append((listings.c.source == scrub(source)) & (listings.c.over_at > since))
    columns = select(listings.c.id, listings.c.gone_at, listings.c.payload)
    rows = {row.id: row for each in choices for row in connection.execute(columns.where(each))}
    own = connection.scalar(select(runs.c.scope).where(runs.c.id == run_id))
    scopes = defaultdict(set)
    seen = select(sightings.c.listing_id, sightings.c.scope).where(
        sightings.c.scope.in_(select(runs.c.scope).where(runs.c.source == scrub(source))),
        among(connection, sightings.c.listing_id, rows),
    )
    for key, scope in connection.execute(seen):
        scopes[key].add(scope)
    return [
        StoredListing(
            Listing.from_json(load(row.payload)),
            withdrawn=row.gone_at is not None,
            in_scope=key not in scopes or own in scopes[key],
        )
        for key, row in rows.items()
    ]
