"""Taking a source off the calendar, and putting it back."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import UTC, datetime
from typing import TYPE_CHECKING

from sqlalchemy import Connection, exists, func, select

from eventcrawl.storage.groups.derivation import Derivation
from eventcrawl.storage.listings.erasure import erase_source
from eventcrawl.storage.listings.venue_listings import VenueListings
from eventcrawl.storage.sql.bulk import among, next_id, upsert
from eventcrawl.storage.tables.claims import listings, venue_listings
from eventcrawl.storage.tables.crawling import fetches, runs, sources
from eventcrawl.storage.tables.derived import events
from eventcrawl.storage.tables.operations import snoozes
from eventcrawl.storage.tables.upkeep import kept_series, removals

if TYPE_CHECKING:
    from eventcrawl.storage.store import Store


@dataclass(frozen=True, slots=True)
class SourceShare:
    """What a source has on the calendar."""

    leaving: int  # events that no other source lists
    staying: int  # events that another lists too
    series: int  # repeating events that roll forward


@dataclass(frozen=True, slots=True)
class StoredSource:
    slug: str
    name: str
    removed_at: datetime | None  # None unless it was removed, and has not run since
    erased: bool


def stored_sources(store: Store) -> dict[str, StoredSource]:
    """Return every source that has run or been imported, or was removed."""
    ran_since = exists().where(runs.c.source == sources.c.slug, runs.c.id > removals.c.last_run_id)
    joined = sources.outerjoin(removals, (removals.c.source == sources.c.slug) & ~ran_since)
    query = select(sources.c.slug, sources.c.name, removals.c.removed_at, removals.c.erased)
    rows = store.database.read(lambda db: db.execute(query.select_from(joined)).all())
    return {
        row.slug: StoredSource(row.slug, row.name, row.removed_at, bool(row.erased)) for row in rows
    }


def share_of(store: Store, source: str, now: datetime) -> SourceShare:
    other = listings.alias()
    shared = exists().where(
        other.c.event_id == events.c.id, other.c.source != source, other.c.gone_at.is_(None)
    )
    own = select(listings.c.event_id).where(
        listings.c.source == source, listings.c.gone_at.is_(None)
    )
    current = select(shared).where(
        events.c.id.in_(own), events.c.position.is_not(None), events.c.over_at > now
    )
    rolling = select(func.count(kept_series.c.rolled_at)).where(kept_series.c.source == source)

    def read(connection: Connection) -> SourceShare:
        found = connection.scalars(current).all()
        staying = sum(map(bool, found))
        return SourceShare(len(found) - staying, staying, connection.scalar(rolling) or 0)

    return store.database.read(read)


def withdraw_source(store: Store, source: str, name: str, now: datetime, *, erase: bool) -> None:
    """Withdraw all its listings, stop its series, and take its runs out of its health."""

    def work(connection: Connection) -> None:
        derivation = store.derivation(connection, now)
        live = listings.update().where(listings.c.source == source, listings.c.gone_at.is_(None))
        ids = connection.scalars(live.values(gone_at=now).returning(listings.c.id)).all()
        removal = {"source": source, "removed_at": now, "erased": erase, "listing_ids": ids}
        last_run = {"last_run_id": next_id(connection, runs.c.id) - 1}
        upsert(connection, removals, [removal | last_run])
        if not connection.scalar(select(sources.c.slug).where(sources.c.slug == source)):
            upsert(connection, sources, [{"slug": source, "name": name, "priority": 0}])
        for table in (fetches, snoozes):
            connection.execute(table.delete().where(table.c.source == source))
        series = kept_series.c.source == source
        connection.execute(kept_series.delete().where(series, kept_series.c.rolled_at.is_(None)))
        connection.execute(kept_series.update().where(series).values(rolled_at=None))
        # A retired venue listing no longer has a say in its venue's name or position.
        retire = venue_listings.update().where(venue_listings.c.source == source)
        retired = connection.scalars(retire.values(retired=True).returning(venue_listings.c.id))
        derivation.venues.edited.update(retired)
        _reconsider(derivation, source)
        if erase:
            erase_source(derivation, source)
        else:
            derivation.run()

    store.database.write(work)


def restore_source(store: Store, source: str, now: datetime) -> None:
    """Undo `withdraw_source`, unless it erased."""

    def work(connection: Connection) -> None:
        derivation = store.derivation(connection, now)
        undone = removals.delete().where(removals.c.source == source, ~removals.c.erased)
        ids = connection.scalar(undone.returning(removals.c.listing_ids))
        if ids is None:
            return
        withdrawn = among(connection, listings.c.id, ids)
        connection.execute(listings.update().where(withdrawn).values(gone_at=None))
        series = kept_series.update().where(kept_series.c.source == source)
        connection.execute(series.values(rolled_at=datetime.fromtimestamp(0, UTC)))
        venues = select(listings.c.venue_listing_id).where(withdrawn).distinct()
        VenueListings(connection, derivation.venues).settle(connection.scalars(venues).all())
        _reconsider(derivation, source)
        derivation.run()

    store.database.write(work)


def _reconsider(derivation: Derivation, source: str) -> None:
    query = select(listings.c.id).where(listings.c.source == source)
    derivation.listings.affected.update(derivation.connection.scalars(query))
