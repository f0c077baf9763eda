"""One rate limit per host, shared by every process that uses the database."""

from __future__ import annotations

import time
from datetime import datetime

from sqlalchemy import Connection, select, text

from eventcrawl.storage.sql.bulk import is_sqlite, upsert
from eventcrawl.storage.sql.encoding import scrub
from eventcrawl.storage.tables.crawling import closed_hosts

_MAX_HOST_LENGTH = 300


def reserve(connection: Connection, host: str, seconds: float) -> float:
    """Book the host's next free moment, keep it busy for `seconds` more, and return the wait."""
    now = _clock(connection)
    free_at = _advance(connection, host, now + seconds, "hosts.free_at + :seconds", seconds=seconds)
    return max(0.0, round(free_at - seconds - now, 4))


def defer(connection: Connection, host: str, seconds: float) -> None:
    """Let no request be booked for the next `seconds`."""
    _advance(connection, host, _clock(connection) + seconds, "hosts.free_at")


def close(connection: Connection, host: str, until: datetime) -> None:
    """Have every crawl leave the host alone until then, or until a later time that it has named."""
    row = {"host": _key(host), "until": until}
    upsert(connection, closed_hosts, [row], 'excluded."until" > closed_hosts."until"')


def closed_until(connection: Connection, host: str) -> datetime | None:
    """Return the last time that the host named, which may have passed."""
    row = connection.execute(select(closed_hosts).where(closed_hosts.c.host == _key(host))).first()
    return row.until if row else None


def _key(host: str) -> str:
    return scrub(host).lower()[:_MAX_HOST_LENGTH]


def _advance(
    connection: Connection, host: str, earliest: float, queued: str, **values: float
) -> float:
    greatest = "max" if is_sqlite(connection) else "greatest"
    statement = text(
        "INSERT INTO hosts (host, free_at) VALUES (:host, :earliest) ON CONFLICT (host)"
        f" DO UPDATE SET free_at = {greatest}(excluded.free_at, {queued}) RETURNING free_at"
    )
    result = connection.execute(statement, {"host": _key(host), "earliest": earliest, **values})
    return float(result.scalar_one())


def _clock(connection: Connection) -> float:
    """Return epoch seconds by the database server's clock, as the nodes' own may disagree."""
    if is_sqlite(connection):
        return time.time()
    query = "SELECT extract(epoch FROM clock_timestamp())"
    return float(connection.exec_driver_sql(query).scalar_one())
