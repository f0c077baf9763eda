"""Stored crawls. A job goes from queued to running to an end, and gains no page after that."""

from __future__ import annotations

import secrets
from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields
from datetime import datetime
from typing import Any, TypeVar

from sqlalchemy import ColumnElement, Connection, delete, insert, select, update

from eventcrawl.model.api import CrawledPage, CrawlStats, JobStatus, Problem
from eventcrawl.storage.sql.bulk import is_sqlite
from eventcrawl.storage.sql.database import Database
from eventcrawl.storage.sql.encoding import dump, load, scrub
from eventcrawl.storage.tables.operations import jobs, pages

T = TypeVar("T")

OPEN = ("queued", "running")
MAX_READ_BYTES = 16 * 1024 * 1024
_DELETE_STEP = 2000


@dataclass(frozen=True, slots=True)
class StoredJob:
    id: str
    owner: str
    status: JobStatus
    options: dict[str, Any]
    stats: CrawlStats
    page_count: int
    beats: int
    process: str | None
    created_at: datetime
    finished_at: datetime | None
    webhook: dict[str, Any] | None
    webhook_due: float | None


_COLUMNS = [jobs.c[field.name] for field in fields(StoredJob)]


class StoredJobs:
    """Calls block. None waits for the calendar's writer lock on PostgreSQL."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def create(
        self, owner: str, options: dict[str, Any], stats: CrawlStats, now: datetime
    ) -> StoredJob:
        job_id = f"job_{secrets.token_hex(12)}"
        row = {"id": job_id, "owner": owner, "options": options, "stats": stats, "created_at": now}
        statement = insert(jobs).values(status="queued", page_count=0, beats=0, **row)
        return self._write(lambda db: StoredJob(*db.execute(statement.returning(*_COLUMNS)).one()))

    def get(self, job_id: str) -> StoredJob | None:
        return next(iter(self._find(jobs.c.id == scrub(job_id))), None)

    def open(self) -> list[StoredJob]:
        """Return the queued and running jobs, oldest first."""
        return self._find(jobs.c.status.in_(OPEN))

    def claim(self, job_id: str, process: str) -> StoredJob | None:
        """Start a queued job. Of several processes that try, one gets it."""
        return self._write(
            lambda db: _change(db, job_id, ("queued",), status="running", process=process)
        )

    def append(self, job_id: str, batch: Sequence[CrawledPage], stats: CrawlStats) -> bool:
        """Store pages and a sign of life. Return False, storing nothing, if the job has ended."""
        texts = [dump(page) for page in batch]

        def write(db: Connection) -> bool:
            counts = {"page_count": jobs.c.page_count + len(texts), "beats": jobs.c.beats + 1}
            job = _change(db, job_id, ("running",), stats=stats, **counts)
            if job and texts:
                numbered = enumerate(texts, job.page_count - len(texts) + 1)
                rows = [{"job_id": job_id, "number": n, "page": text} for n, text in numbered]
                db.execute(insert(pages), rows)
                _release_cache(db)
            return job is not None

        return self._write(write)

    def end(
        self, job_id: str, status: JobStatus, reason: str, error: Problem | None, now: datetime
    ) -> None:
        """End a job, with the totals that it has. One that has ended already stays as it is."""

        def write(db: Connection) -> None:
            if job := _change(db, job_id, OPEN, status=status, finished_at=now):
                stats = job.stats | {"stop_reason": reason, "error": error}
                _change(db, job_id, (status,), stats=stats)

        self._write(write)

    def pages(self, job_id: str, after: int, limit: int) -> list[CrawledPage]:
        """Return the pages that follow number `after`: `limit` of them, or fewer if big."""
        wanted = (pages.c.job_id == job_id, pages.c.number > after)
        query = select(pages.c.page).where(*wanted).order_by(pages.c.number).limit(limit)

        def read(db: Connection) -> list[CrawledPage]:
            found, size = [], 0
            with db.execute(query.execution_options(yield_per=20)) as rows:
                for (text,) in rows:
                    found.append(load(text))
                    if (size := size + len(text)) >= MAX_READ_BYTES:
                        break
            _release_cache(db)
            return found

        return self._database.read(read)

    def set_webhook(self, job_id: str, webhook: dict[str, Any], due: float | None) -> None:
        """`due` is when to try it next, once the job has ended; None is never."""
        statement = update(jobs).where(jobs.c.id == job_id).values(webhook=webhook, webhook_due=due)
        self._write(lambda db: db.execute(statement))

    def webhooks_due(self, clock: float) -> list[StoredJob]:
        return self._find(jobs.c.webhook_due <= clock, jobs.c.status.not_in(OPEN))

    def move_webhook(
        self, job_id: str, was_due: float | None, due: float | None, webhook: dict[str, Any]
    ) -> bool:
        """Like `set_webhook`, unless another server or a new registration has come in between."""
        same = (jobs.c.id == job_id, jobs.c.webhook_due == was_due)
        statement = update(jobs).where(*same).values(webhook=webhook, webhook_due=due)
        return self._write(lambda db: db.execute(statement).rowcount == 1)

    def expire(self, before: datetime) -> None:
        """Erase the jobs that ended before a time, in steps that keep no writer waiting long."""
        for job in self._find(jobs.c.finished_at <= before):
            for first in range(0, job.page_count, _DELETE_STEP):
                part = pages.c.number.between(first, first + _DELETE_STEP)
                self._delete(delete(pages).where(pages.c.job_id == job.id, part))
            self._delete(delete(jobs).where(jobs.c.id == job.id))

    def _delete(self, statement: Any) -> None:
        self._write(lambda db: db.execute(statement))

    def _find(self, *conditions: ColumnElement[bool]) -> list[StoredJob]:
        query = select(*_COLUMNS).where(*conditions).order_by(jobs.c.created_at)
        return self._database.read(lambda db: [StoredJob(*row) for row in db.execute(query)])

    def _write(self, work: Callable[[Connection], T]) -> T:
        return self._database.write(work, lock=False)


def _change(db: Connection, job_id: str, among: Sequence[str], **values: Any) -> StoredJob | None:
    statement = update(jobs).where(jobs.c.id == scrub(job_id), jobs.c.status.in_(among))
    row = db.execute(statement.values(**values).returning(*_COLUMNS)).first()
    return StoredJob(*row) if row else None


def _release_cache(db: Connection) -> None:
    """Pages pass through once, and would only fill the cache that is sized for the calendar."""
    if is_sqlite(db):
        db.exec_driver_sql("PRAGMA shrink_memory")
