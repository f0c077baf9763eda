"""Repeating events that were imported or typed: their definitions, and the dates that they gave."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import TYPE_CHECKING, Any

from sqlalchemy import ColumnElement, Connection, select

from eventcrawl.model.listing import Listing
from eventcrawl.model.run import Written
from eventcrawl.storage.listings.writing import ListingBatch
from eventcrawl.storage.sql.bulk import among, upsert
from eventcrawl.storage.sql.encoding import digest, listing_id
from eventcrawl.storage.tables.claims import listings
from eventcrawl.storage.tables.upkeep import kept_series

if TYPE_CHECKING:
    from eventcrawl.storage.store import Store


@dataclass(frozen=True, slots=True)
class KeptSeries:
    source: str
    title: str
    definition: dict[str, Any]  # plain JSON, with the series' `id`

    @property
    def id(self) -> str:
        return str(self.definition["id"])


def series_of(store: Store, source: str | None = None) -> list[KeptSeries]:
    """Return the series that roll forward, of one source or of all."""
    own = [] if source is None else [kept_series.c.source == source]
    return _read(store, kept_series.c.rolled_at.is_not(None), *own)


def series_due(store: Store, rolled_before: datetime, limit: int) -> list[KeptSeries]:
    return _read(store, kept_series.c.rolled_at <= rolled_before, limit=limit)


def store_series(
    store: Store,
    series: KeptSeries,
    dates: Sequence[Listing],
    now: datetime,
    *,
    ends: bool = False,
    replaces: Collection[str] = (),
    if_unchanged: bool = False,
) -> tuple[list[Written], int]:
    """Store a series with its coming dates, and withdraw those that it gave before and now lacks.

    Return what became of each date, and how many were withdrawn. A series that `ends` is forgotten.
    `replaces` are further external ids to withdraw. With `if_unchanged`, nothing is done to a
    series that someone has edited or stopped since it was read.
    """
    batch, ids = ListingBatch(dates, ()), [each.external_id for each in dates]
    row = {"source": series.source, "key": digest(series.id), "title": series.title}
    row_values = row | {"definition": series.definition, "external_ids": ids, "rolled_at": now}

    def work(db: Connection) -> tuple[list[Written], int]:
        old = db.execute(select(kept_series).where(_is(series))).first()
        if if_unchanged and not (old and old.rolled_at and old.definition == series.definition):
            return [], 0
        lost = {*(old.external_ids if old else ()), *replaces} - set(ids)
        named = among(db, listings.c.public_id, [listing_id(series.source, x) for x in lost])
        withdrawn = _withdraw(store, db, now, named) if lost else 0
        written = batch.write(db, lambda: store.derivation(db, now), None, now) if dates else []
        if ends:
            db.execute(kept_series.delete().where(_is(series)))
        else:
            upsert(db, kept_series, [row_values])
        return written, withdrawn

    return store.database.write(work)


def put_off(store: Store, series: KeptSeries, now: datetime) -> None:
    """Leave a series' dates as they are until it is next due."""
    rolling = kept_series.update().where(_is(series), kept_series.c.rolled_at.is_not(None))
    store.database.write(lambda db: db.execute(rolling.values(rolled_at=now)))


def withdraw_others(store: Store, source: str, kept: Collection[str], now: datetime) -> int:
    """Withdraw the coming listings that were imported for a source, except those with these ids."""
    stay = {listing_id(source, each) for each in kept}

    def work(db: Connection) -> int:
        imported = (listings.c.source == source) & listings.c.last_run_id.is_(None)
        found = set(db.scalars(select(listings.c.public_id).where(imported)))
        return _withdraw(store, db, now, among(db, listings.c.public_id, found - stay))

    return store.database.write(work)


def withdraw_named(store: Store, source: str, external_ids: Collection[str], now: datetime) -> int:
    ids = {listing_id(source, each) for each in external_ids}
    return store.database.write(
        lambda db: _withdraw(store, db, now, among(db, listings.c.public_id, ids))
    )


def _withdraw(store: Store, db: Connection, now: datetime, which: ColumnElement[bool]) -> int:
    """What is over has taken place, and is left alone."""
    coming = listings.update().where(which, listings.c.gone_at.is_(None), listings.c.over_at > now)
    ids = db.scalars(coming.values(gone_at=now).returning(listings.c.id)).all()
    if ids:
        derivation = store.derivation(db, now)
        derivation.listings.affected.update(ids)
        derivation.run()
    return len(ids)


def _is(series: KeptSeries) -> ColumnElement[bool]:
    return (kept_series.c.source == series.source) & (kept_series.c.key == digest(series.id))


def _read(store: Store, *which: ColumnElement[bool], limit: int | None = None) -> list[KeptSeries]:
    field = kept_series.c
    query = select(field.source, field.title, field.definition).where(*which)
    query = query.order_by(field.source, field.title, field.key).limit(limit)
    return [KeptSeries(*row) for row in store.database.read(lambda db: db.execute(query).all())]
