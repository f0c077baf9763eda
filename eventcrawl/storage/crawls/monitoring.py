"""What health and the schedule read: recent runs, snoozes, and what the digest has reported."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import TYPE_CHECKING

from sqlalchemy import Connection, func, or_, select

from eventcrawl.model.failures import Cause
from eventcrawl.model.listing import Listing
from eventcrawl.storage.crawls.liveness import Pulse, read_pulses
from eventcrawl.storage.crawls.runs import StoredRun, find_runs, run_from_row
from eventcrawl.storage.listings.sources import slug_of
from eventcrawl.storage.sql.bulk import among, upsert
from eventcrawl.storage.sql.encoding import load
from eventcrawl.storage.tables.claims import listings
from eventcrawl.storage.tables.crawling import runs, sightings, sources
from eventcrawl.storage.tables.operations import alerts, snoozes
from eventcrawl.storage.tables.upkeep import removals

if TYPE_CHECKING:
    from eventcrawl.storage.store import Store

_LARGEST_ID = 2**31 - 1
_REMOVALS = select(removals.c.source, removals.c.last_run_id)


@dataclass
class History:
    """Each source's recent runs, newest first, without imports and those before its removal.

    `refresh` reads only what has changed. It replaces a source's list, and never alters one.
    """

    store: Store
    runs: dict[str, list[StoredRun]] = field(default_factory=dict)
    names: dict[str, str] = field(default_factory=dict)
    pulses: dict[int, Pulse] = field(default_factory=dict)
    _last_id: int | None = None
    _removed_after: dict[str, int] = field(default_factory=dict)  # a run's id, by source
    _open: dict[int, StoredRun] = field(default_factory=dict)  # those whose row may still change

    @property
    def running(self) -> list[StoredRun]:
        return [run for run in self._open.values() if run.outcome == "running"]

    def refresh(self, depth_of: Callable[[str], int]) -> None:
        """Read new and changed runs. `depth_of` says how many runs of a source to keep."""
        self.store.database.read(lambda db: self._refresh(db, depth_of))

    def _refresh(self, db: Connection, depth_of: Callable[[str], int]) -> None:
        last_id = db.scalar(select(func.max(runs.c.id))) or 0
        by_depth = defaultdict(list)
        removed = {x.source: x.last_run_id for x in db.execute(_REMOVALS)}
        toggled = {source for source, _ in removed.items() ^ self._removed_after.items()}
        for source in self._changed(db) | toggled:
            by_depth[depth_of(source)].append(source)
        for depth, slugs in by_depth.items():
            self._load(db, slugs, depth, removed)
        self.pulses = read_pulses(db) if self._open else {}
        self._last_id, self._removed_after = last_id, removed

    def _changed(self, db: Connection) -> set[str]:
        if self._last_id is None:
            return set(db.scalars(select(sources.c.slug)))
        wanted = or_(runs.c.id > self._last_id, among(db, runs.c.id, self._open))
        query = select(runs.c.id, runs.c.source, runs.c.job_id, runs.c.outcome, runs.c.cause)
        stored = {tuple(row) for row in db.execute(query.where(wanted))}
        known = {(r.id, r.source, r.job_id, r.outcome, r.report.cause) for r in self._open.values()}
        return {row[1] for row in stored ^ known}

    def _load(self, db: Connection, slugs: list[str], depth: int, removed: dict[str, int]) -> None:
        older = runs.alias()
        newest_first = select(older.c.id).where(older.c.source == sources.c.slug)
        cut = newest_first.order_by(older.c.id.desc()).offset(depth).limit(1).scalar_subquery()
        cuts = select(sources.c.slug, sources.c.name, func.coalesce(cut, 0).label("id"))
        # Materialised, so that each cut is found once rather than for each run.
        cte = cuts.where(among(db, sources.c.slug, slugs)).cte().prefix_with("MATERIALIZED")
        query = (
            select(cte.c.name, *(column for column in runs.c if column.name != "detail"))
            .join(runs, (runs.c.source == cte.c.slug) & (runs.c.id > cte.c.id))
            .order_by(runs.c.id.desc())
        )
        found = defaultdict(list)
        for row in db.execute(query):
            if "import" not in row.params and row.id > removed.get(row.source, 0):
                found[row.source].append(run_from_row(row))
                self.names[row.source] = row.name
        stale = set(slugs)
        self.runs = {slug: kept for slug, kept in self.runs.items() if slug not in stale} | found
        self._open = {key: run for key, run in self._open.items() if run.source not in stale} | {
            run.id: run
            for kept in found.values()
            for run in kept
            # A run that was taken for dead may yet report.
            if run.outcome == "running" or run.report.cause is Cause.LOST
        }


def read_run(store: Store, run_id: int) -> StoredRun | None:
    """Return a run with its rejected rows and the response that it failed on, or None."""
    if not 0 < run_id <= _LARGEST_ID:
        return None
    found = store.database.read(lambda db: find_runs(db, runs.c.id == run_id, limit=1, detail=True))
    return next(iter(found), None)


def read_runs(store: Store, source: str, limit: int) -> list[StoredRun]:
    wanted = runs.c.source == slug_of(source)
    return store.database.read(lambda db: find_runs(db, wanted, limit=limit))


def scope_listings(store: Store, scope: str, now: datetime, limit: int) -> list[Listing]:
    """Return the soonest listings that a scope has given and that are still to come."""
    query = (
        select(listings.c.payload)
        .join(sightings, sightings.c.listing_id == listings.c.id)
        .where(sightings.c.scope == scope, listings.c.gone_at.is_(None), listings.c.over_at > now)
        .order_by(listings.c.starts_at)
        .limit(limit)
    )
    payloads = store.database.read(lambda db: db.scalars(query).all())
    return [Listing.from_json(load(payload)) for payload in payloads]


def scopes_holding(store: Store, scopes: Collection[str]) -> set[str]:
    """Return those of the scopes whose held listings nobody has released."""
    query = select(sightings.c.scope).where(sightings.c.held_at.is_not(None)).distinct()
    return store.database.read(
        lambda db: set(db.scalars(query.where(among(db, sightings.c.scope, scopes))))
    )


def read_snoozes(store: Store, now: datetime) -> dict[str, datetime]:
    query = select(snoozes).where(snoozes.c.until > now)
    return store.database.read(lambda db: {row.source: row.until for row in db.execute(query)})


def set_snooze(store: Store, source: str, until: datetime | None) -> None:
    def work(db: Connection) -> None:
        db.execute(snoozes.delete().where(snoozes.c.source == source))
        upsert(db, snoozes, [{"source": source, "until": until}] if until else [])

    store.database.write(work, lock=False)


def read_alerts(store: Store, recipient: str) -> dict[str, tuple[str, datetime]]:
    """Return, by source, the cause that the digest last told a recipient, and when."""
    rows = store.database.read(lambda connection: connection.execute(select(alerts)).all())
    keys = ((row.source.partition(" "), row) for row in rows)
    return {slug: (row.cause, row.told_at) for (slug, _, to), row in keys if to == recipient}


def replace_alerts(store: Store, recipient: str, told: Mapping[str, tuple[str, datetime]]) -> None:
    """A row's key is the slug, then a space and the recipient if that has a name."""
    rows = [
        {"source": f"{slug} {recipient}".strip(), "cause": cause, "told_at": at}
        for slug, (cause, at) in told.items()
    ]

    def work(connection: Connection) -> None:
        keys = connection.scalars(select(alerts.c.source))
        own = [key for key in keys if key.partition(" ")[2] == recipient]
        connection.execute(alerts.delete().where(among(connection, alerts.c.source, own)))
        upsert(connection, alerts, rows)

    store.database.write(work, lock=False)
