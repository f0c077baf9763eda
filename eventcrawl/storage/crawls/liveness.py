"""Schedulers' leases on sources, and each run's pulse. Ages are on the database's real clock."""

from __future__ import annotations

from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import TYPE_CHECKING

from sqlalchemy import Connection, select

from eventcrawl.storage.crawls.hosts import _clock as real_time
from eventcrawl.storage.sql.bulk import among, insert_rows, upsert
from eventcrawl.storage.tables.crawling import runs
from eventcrawl.storage.tables.operations import leases, pulses

if TYPE_CHECKING:
    from eventcrawl.storage.store import Store


@dataclass(frozen=True, slots=True)
class Lease:
    name: str
    job_id: str
    process: str
    silence: float  # seconds since it was renewed


@dataclass(frozen=True, slots=True)
class Pulse:
    process: str
    age: float  # seconds since the run began
    silence: float  # seconds since its last beat


def take_lease(store: Store, name: str, job_id: str, process: str) -> bool:
    """Return False if another job holds it."""

    def work(db: Connection) -> bool:
        row = (name, job_id, process, real_time(db))
        insert_rows(db, leases.name, leases.c.keys(), [row], "ON CONFLICT DO NOTHING")
        return bool(db.scalar(select(leases.c.job_id).where(leases.c.name == name)) == job_id)

    return store.database.write(work, lock=False)


def renew_leases(store: Store, process: str) -> None:
    statement = leases.update().where(leases.c.process == process)
    store.database.write(
        lambda db: db.execute(statement.values(renewed_at=real_time(db))), lock=False
    )


def release_leases(store: Store, job_ids: Collection[str]) -> None:
    if job_ids:
        store.database.write(
            lambda db: db.execute(leases.delete().where(among(db, leases.c.job_id, job_ids))),
            lock=False,
        )


def read_leases(store: Store) -> list[Lease]:
    def read(db: Connection) -> list[Lease]:
        now, rows = real_time(db), db.execute(select(leases))
        return [Lease(row.name, row.job_id, row.process, now - row.renewed_at) for row in rows]

    return store.database.read(read)


def begin_pulse(store: Store, run_id: int, process: str, needs_lease: str | None) -> bool:
    """Return False, and erase the run, if the job that `needs_lease` no longer holds one."""

    def work(db: Connection) -> bool:
        holder = select(leases.c.name).where(leases.c.job_id == needs_lease)
        if needs_lease and db.scalar(holder) is None:
            db.execute(runs.delete().where(runs.c.id == run_id))
            return False
        now = real_time(db)
        running = select(runs.c.id).where(runs.c.outcome == "running")
        db.execute(pulses.delete().where(pulses.c.run_id.not_in(running)))
        upsert(
            db, pulses, [{"run_id": run_id, "process": process, "began_at": now, "beat_at": now}]
        )
        return True

    return store.database.write(work)


def give_way(store: Store, run_id: int, is_dead: Callable[[str, float], bool]) -> str | None:
    """Erase a run if a live process runs its source or holds its lease, and return that process.

    `is_dead` gets a process and its silence. Of runs that ask at the same moment, one stays.
    """

    def work(db: Connection) -> str | None:
        source = db.scalar(select(runs.c.source).where(runs.c.id == run_id))
        others = (runs.c.source == source, runs.c.outcome == "running", runs.c.id != run_id)
        running = select(pulses.c.process, pulses.c.beat_at).join(
            runs, runs.c.id == pulses.c.run_id
        )
        leased = select(leases.c.process, leases.c.renewed_at).where(leases.c.name == source)
        now = real_time(db)
        for process, heard_at in [*db.execute(running.where(*others)), *db.execute(leased)]:
            if not is_dead(process, now - heard_at):
                db.execute(pulses.delete().where(pulses.c.run_id == run_id))
                db.execute(runs.delete().where(runs.c.id == run_id))
                return str(process)
        return None

    return store.database.write(work)


def beat(store: Store, run_id: int) -> bool:
    """Return False if the run has been closed."""

    def work(db: Connection) -> bool:
        db.execute(pulses.update().where(pulses.c.run_id == run_id).values(beat_at=real_time(db)))
        return bool(db.scalar(select(runs.c.outcome).where(runs.c.id == run_id)) == "running")

    return store.database.write(work, lock=False)


def read_pulses(db: Connection) -> dict[int, Pulse]:
    now, rows = real_time(db), db.execute(select(pulses))
    return {row.run_id: Pulse(row.process, now - row.began_at, now - row.beat_at) for row in rows}
