"""What becomes of listings that a source stops listing.

A run answers only for its scope, which is its source and params, and for its window. A listing
that two such runs in a row miss is withdrawn. When most of a scope vanishes at once, the source is
more likely broken than its shows called off, so the listings are held for a person to look at.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import Connection, Row, Select, bindparam, select

from eventcrawl.model.failures import Cause
from eventcrawl.model.run import RunReport, Settlement
from eventcrawl.storage.groups.derivation import Derivation
from eventcrawl.storage.listings.sources import slug_of
from eventcrawl.storage.sql.bulk import among, run_among, update_rows, upsert
from eventcrawl.storage.sql.encoding import listing_id, load
from eventcrawl.storage.tables.claims import listings
from eventcrawl.storage.tables.crawling import runs, sightings

HOLD_TIME = timedelta(days=7)
MASS_SHARE = 0.5
MASS_COUNT = 5
_WINDING_DOWN = timedelta(days=1)  # sites drop a show once it has begun
_SOUND = (None, Cause.EMPTY, Cause.ALL_PAST)  # each has read all that the source lists
_RUN = select(runs.c.source, runs.c.scope).where(runs.c.id == bindparam("id"))


def record_sightings(connection: Connection, run_id: int | None, seen: Mapping[int, str]) -> None:
    """Note that a run saw these listings, given as row id and source."""
    run = connection.execute(_RUN, {"id": run_id}).first()
    if run is None:
        return
    own = {source for source in set(seen.values()) if slug_of(source) == run.source}
    fresh = {"scope": run.scope, "run_id": run_id, "missed_run_id": None, "held_at": None}
    rows = [fresh | {"listing_id": each} for each, source in seen.items() if source in own]
    upsert(connection, sightings, rows, where="excluded.run_id >= sightings.run_id")


def settle(
    connection: Connection,
    derive: Callable[[], Derivation],
    run: Row[Any],
    report: RunReport,
    now: datetime,
) -> Settlement:
    """Withdraw what the source says is gone, and count what a sound run did not see."""
    removed = _remove(connection, derive, run.source, report.removed_ids)
    if not report.complete or report.cause not in _SOUND:
        return Settlement(withdrawn=removed)
    rows = connection.execute(_sighted().where(sightings.c.scope == run.scope)).all()
    unreadable = {listing_id(run.source, each) for each in report.unreadable_ids}
    still_listed = {row.id: run.source for row in rows if row.public_id in unreadable}
    record_sightings(connection, run.id, still_listed)
    lists_running = any(row.run_id == run.id and _was_seen_running(row) for row in rows)
    expected = [row for row in rows if _is_expected(row, run, now, lists_running=lists_running)]
    absent = [row for row in expected if row.run_id < run.id and row.id not in still_listed]
    # A cancelled show stays on the calendar when its source takes it down, unless it is back on.
    cancelled = _cancelled(connection, absent)
    absent = _without(absent, cancelled)
    seen_events = {row.event_id for row in rows if row.run_id == run.id}
    back_on = [row for row in cancelled if row.event_id in seen_events]

    lapsed = [row for row in absent if row.held_at and now - row.held_at >= HOLD_TIME]
    again = [row for row in absent if row.missed_run_id and row.missed_run_id != run.id]
    first_time = [row for row in absent if not row.missed_run_id]
    first_time = _without(first_time, lapsed)
    # New listings make up for nothing: a site that shows the wrong city has as many as before.
    new = report.counts["created"] + _created_since(connection, run, first_time)
    stayed = sum(row.run_id >= run.id or row.id in still_listed for row in expected)
    if _is_mass(len(first_time), len(first_time) + max(0, stayed - new)):
        held, missing = first_time, []
    else:
        held, missing = [], first_time
    _mark(connection, [row for row in held if not row.held_at], None, now)
    _mark(connection, missing, run.id, None)

    # Another scope's run may have seen it since it was first missed here.
    gone = [row for row in again if (row.last_run_id or 0) < row.missed_run_id]
    gone += [row for row in lapsed if row.last_seen_at <= row.held_at] + back_on
    _withdraw(derive, gone)
    _forget(connection, lapsed + again + [r for r in rows if r.gone_at or r.over_at <= now])
    return Settlement(missing=len(missing), withdrawn=removed + len(gone), held=len(held))


def held_listings(connection: Connection, now: datetime) -> Sequence[Row[Any]]:
    """Return the listings that vanished in a mass disappearance and are still on the calendar."""
    query = _sighted().where(
        sightings.c.held_at.is_not(None),  # PostgreSQL needs telling, to use the index
        sightings.c.held_at >= listings.c.last_seen_at,
        listings.c.gone_at.is_(None),
        listings.c.over_at > now,
    )
    return connection.execute(query).all()


def end_hold(derivation: Derivation, rows: list[Row[Any]], *, keep: bool) -> None:
    """Withdraw held listings or, with `keep`, leave them on the calendar until they are over."""
    if not keep:
        _withdraw(lambda: derivation, rows)
    _forget(derivation.connection, rows)


def hold_again(derivation: Derivation, rows: list[Row[Any]]) -> int:
    """Undo `end_hold` for the listings that no run has seen since, and count them."""
    connection = derivation.connection
    query = select(listings.c.id, listings.c.last_seen_at, listings.c.gone_at)
    now = {x.id: x for x in run_among(connection, query, listings.c.id, {x.id for x in rows})}
    rows = [row for row in rows if row.id in now and now[row.id].last_seen_at == row.last_seen_at]
    ids = {row.id for row in rows}
    connection.execute(
        listings.update().where(among(connection, listings.c.id, ids)).values(gone_at=None)
    )
    upsert(
        connection, sightings, [{x.name: getattr(row, x.name) for x in sightings.c} for row in rows]
    )
    derivation.listings.affected |= ids
    derivation.run()
    return len(ids)


def _sighted() -> Select[Any]:
    names = (
        "id",
        "public_id",
        "source",
        "event_id",
        "starts_at",
        "over_at",
        "gone_at",
        "last_run_id",
        "last_seen_at",
    )
    columns = (listings.c[name] for name in names)
    return select(sightings, *columns).join(listings, listings.c.id == sightings.c.listing_id)


def _is_expected(row: Row[Any], run: Row[Any], now: datetime, *, lists_running: bool) -> bool:
    """Whether the run should have seen a listing. Many sources list only what has not begun."""
    if row.gone_at:
        return False
    if row.starts_at <= now:
        is_listed_when_running = lists_running or _was_seen_running(row)
        if row.over_at <= now + _WINDING_DOWN or not is_listed_when_running:
            return False
    return run.window_start is None or bool(run.window_start <= row.starts_at < run.window_end)


def _was_seen_running(row: Row[Any]) -> bool:
    return bool(row.last_seen_at > row.starts_at + _WINDING_DOWN)


def _created_since(connection: Connection, run: Row[Any], vanished: list[Row[Any]]) -> int:
    """Count the listings that the scope's earlier runs have added since these were last seen."""
    if not vanished:
        return 0
    between = runs.c.id.between(min(row.run_id for row in vanished) + 1, run.id - 1)
    query = select(runs.c.report).where(runs.c.source == run.source, runs.c.scope == run.scope)
    reports = connection.scalars(query.where(between))
    return sum(each["counts"].get("created", 0) for each in reports if each)


def _cancelled(connection: Connection, rows: list[Row[Any]]) -> list[Row[Any]]:
    query = select(listings.c.id, listings.c.payload)
    found = run_among(connection, query, listings.c.id, [row.id for row in rows])
    ids = {row.id for row in found if load(row.payload)["status"] == "cancelled"}
    return [row for row in rows if row.id in ids]


def _remove(
    connection: Connection, derive: Callable[[], Derivation], source: str, ids: Collection[str]
) -> int:
    query = select(listings.c.id).where(listings.c.gone_at.is_(None))
    named = among(connection, listings.c.public_id, [listing_id(source, each) for each in ids])
    rows = list(connection.execute(query.where(named))) if ids else []
    _withdraw(derive, rows)
    return len(rows)


def _is_mass(vanished: int, expected: int) -> bool:
    return vanished > expected * MASS_SHARE and (vanished >= MASS_COUNT or vanished == expected > 2)


def _without(rows: list[Row[Any]], others: list[Row[Any]]) -> list[Row[Any]]:
    ids = {row.id for row in others}
    return [row for row in rows if row.id not in ids]


def _mark(
    connection: Connection, rows: list[Row[Any]], run_id: int | None, held_at: datetime | None
) -> None:
    values = {"missed_run_id": run_id, "held_at": held_at}
    changes = [values | {"scope": row.scope, "listing_id": row.id} for row in rows]
    update_rows(connection, sightings, changes)


def _withdraw(derive: Callable[[], Derivation], rows: list[Row[Any]]) -> None:
    if not rows:
        return
    derivation = derive()
    connection, ids = derivation.connection, {row.id for row in rows}
    statement = listings.update().where(among(connection, listings.c.id, ids))
    connection.execute(statement.values(gone_at=derivation.now))
    derivation.listings.affected |= ids
    derivation.run()


def _forget(connection: Connection, rows: list[Row[Any]]) -> None:
    for scope in {row.scope for row in rows}:
        ids = {row.id for row in rows if row.scope == scope}
        named = among(connection, sightings.c.listing_id, ids)
        connection.execute(sightings.delete().where(sightings.c.scope == scope, named))
