"""The record of each run, and the requests that a later run may skip."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from dataclasses import asdict, dataclass
from datetime import datetime, timedelta
from typing import Any, Literal

from sqlalchemy import ColumnElement, Connection, Row, select

from eventcrawl.model.failures import Cause
from eventcrawl.model.instants import format_instant
from eventcrawl.model.run import FailedResponse, Fetch, Rejection, RunReport, RunStart, Settlement
from eventcrawl.storage.crawls import subscriptions
from eventcrawl.storage.groups.derivation import Derivation
from eventcrawl.storage.listings.lifecycle import settle
from eventcrawl.storage.listings.sources import describe_source, slug_of
from eventcrawl.storage.sql.bulk import among, upsert
from eventcrawl.storage.sql.encoding import digest, dump, scrub
from eventcrawl.storage.tables.crawling import fetches, runs

RUNS_KEPT = 1000
DETAILS_KEPT = 20
FETCHES_KEPT_FOR = timedelta(days=30)

_TEXT_COUNTERS = ("counts", "rejected", "folded", "filled")
_NUMBER_COUNTERS = ("start_hours", "shifts")
_INSTANTS = ("furthest", "not_before")


@dataclass(frozen=True, slots=True, kw_only=True)
class StoredRun:
    """A stored run. Its report has no fetches, and no rows or evidence once it is old."""

    id: int
    source: str
    scope: str  # the same for runs of one source with the same params
    params: dict[str, str]
    window: tuple[datetime, datetime] | None
    job_id: str | None
    started_at: datetime
    deadline_at: datetime | None
    finished_at: datetime | None
    outcome: Literal["running", "ok", "failed"]
    report: RunReport
    settlement: Settlement


def scope_of(source: str, params: dict[str, str]) -> str:
    return digest(source, dump(sorted(params.items())))


def begin_run(connection: Connection, derive: Callable[[], Derivation], start: RunStart) -> int:
    source = slug_of(start.source)
    describe_source(connection, derive, source, start.name, start.priority)
    window_start, window_end = start.window or (None, None)
    statement = runs.insert().values(
        source=source,
        scope=scope_of(source, start.params),
        params=start.params,
        window_start=window_start,
        window_end=window_end,
        job_id=start.job_id and scrub(start.job_id),
        started_at=start.started_at,
        deadline_at=start.deadline_at,
        outcome="running",
    )
    return int(connection.execute(statement.returning(runs.c.id)).scalar_one())


def finish_run(
    connection: Connection,
    derive: Callable[[], Derivation],
    run_id: int,
    report: RunReport,
    now: datetime,
) -> Settlement:
    """Close a run. One that is closed stays as it is, unless it was wrongly taken for dead."""
    run = connection.execute(select(runs).where(runs.c.id == run_id)).one()
    if run.outcome != "running" and (run.cause != Cause.LOST or report.cause == Cause.LOST):
        return Settlement(**run.settlement or {})
    settlement = settle(connection, derive, run, report, now)
    counters = {name: getattr(report, name) for name in _TEXT_COUNTERS + _NUMBER_COUNTERS}
    instants = {name: (at := getattr(report, name)) and format_instant(at) for name in _INSTANTS}
    values = {
        "finished_at": now,
        "outcome": "failed" if report.failed else "ok",
        "cause": report.cause and report.cause.value,
        "message": scrub(report.message),
        "settlement": asdict(settlement),
        "report": counters | instants | {"complete": report.complete, "warnings": report.warnings},
        "detail": {
            "rejections": [_shallow(rejection) for rejection in report.rejections],
            "unreadable_ids": sorted(report.unreadable_ids),
            "evidence": report.evidence and _shallow(report.evidence),
            "unread_pages": [_shallow(page) for page in report.unread_pages],
        },
    }
    connection.execute(runs.update().where(runs.c.id == run_id).values(values))
    if report.cause != Cause.DATABASE:  # their listings may not have been stored
        _store_fetches(connection, run.source, report.fetches, now)
        if report.stale_fetches:
            stale = among(connection, fetches.c.key, report.stale_fetches)
            connection.execute(fetches.delete().where(fetches.c.source == run.source, stale))
    _prune(connection, run.source)
    subscriptions.forget_expired(connection, now)
    return settlement


def find_runs(
    connection: Connection, *conditions: ColumnElement[bool], limit: int, detail: bool = False
) -> list[StoredRun]:
    """Return runs, newest first; with `detail`, their rejected rows and evidence too."""
    columns = [column for column in runs.c if detail or column.name != "detail"]
    query = select(*columns).where(*conditions).order_by(runs.c.id.desc()).limit(limit)
    return [run_from_row(row) for row in connection.execute(query)]


def run_from_row(row: Row[Any]) -> StoredRun:
    """Read a row of `runs`, which may lack `detail`."""
    figures, detail = row.report or {}, getattr(row, "detail", None) or {}
    report = RunReport(
        cause=row.cause and Cause(row.cause),
        message=row.message or "",
        complete=figures.get("complete", False),
        warnings=figures.get("warnings", []),
        rejections=[Rejection(**each) for each in detail.get("rejections", ())],
        unreadable_ids=set(detail.get("unreadable_ids", ())),
        evidence=detail.get("evidence") and FailedResponse(**detail["evidence"]),
        unread_pages=[FailedResponse(**page) for page in detail.get("unread_pages", ())],
    )
    for name in _INSTANTS:
        setattr(report, name, figures.get(name) and datetime.fromisoformat(figures[name]))
    for name in _TEXT_COUNTERS:
        setattr(report, name, Counter(figures.get(name)))
    for name in _NUMBER_COUNTERS:
        setattr(report, name, Counter({int(k): n for k, n in figures.get(name, {}).items()}))
    return StoredRun(
        id=row.id,
        source=row.source,
        scope=row.scope,
        params=row.params,
        window=row.window_start and (row.window_start, row.window_end),
        job_id=row.job_id,
        started_at=row.started_at,
        deadline_at=row.deadline_at,
        finished_at=row.finished_at,
        outcome=row.outcome,
        report=report,
        settlement=Settlement(**row.settlement or {}),
    )


def read_fetches(connection: Connection, source: str) -> dict[str, Fetch]:
    columns = (fetches.c[name] for name in Fetch.__slots__)
    rows = connection.execute(select(*columns).where(fetches.c.source == slug_of(source)))
    return {row.key: Fetch(**row._asdict()) for row in rows}


def _store_fetches(connection: Connection, source: str, done: list[Fetch], now: datetime) -> None:
    rows = {
        fetch.key: _shallow(fetch)
        | {
            "source": source,
            "reported_at": now,
            "etag": fetch.etag and scrub(fetch.etag),
            "last_modified": fetch.last_modified and scrub(fetch.last_modified),
        }
        for fetch in done
    }
    upsert(connection, fetches, list(rows.values()))
    unused = fetches.c.reported_at < now - FETCHES_KEPT_FOR
    connection.execute(fetches.delete().where(fetches.c.source == source, unused))


def _prune(connection: Connection, source: str) -> None:
    newest_first = select(runs.c.id).where(runs.c.source == source).order_by(runs.c.id.desc())

    def beyond(count: int) -> ColumnElement[bool]:
        limit = newest_first.offset(count).limit(1).correlate(None).scalar_subquery()
        return (runs.c.source == source) & (runs.c.id <= limit)

    connection.execute(runs.delete().where(beyond(RUNS_KEPT)))
    detailed = runs.c.detail.is_not(None)
    connection.execute(runs.update().where(beyond(DETAILS_KEPT), detailed).values(detail=None))


def _shallow(record: Rejection | FailedResponse | Fetch) -> dict[str, Any]:
    return {name: getattr(record, name) for name in record.__slots__}
