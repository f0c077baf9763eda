"""When each subscribed calendar may next be fetched, and its reply until then."""

from __future__ import annotations

from datetime import datetime
from typing import NamedTuple

from sqlalchemy import Connection, select

from eventcrawl.storage.sql.encoding import digest, scrub
from eventcrawl.storage.tables.crawling import subscriptions


class Reply(NamedTuple):
    status: int
    content_type: str
    body: bytes


class LastFetch(NamedTuple):
    next_at: datetime
    reply: Reply | None  # None while it is under way, and if none came


def claim(connection: Connection, url: str, now: datetime, next_at: datetime) -> LastFetch | None:
    """Take the right to fetch a calendar now, and return None; or return the fetch that has it.

    The caller holds the write lock.
    """
    forget_expired(connection, now)
    address = digest(url)
    query = select(subscriptions).where(subscriptions.c.address == address)
    if row := connection.execute(query).first():
        reply = Reply(row.status, row.content_type, row.body) if row.status else None
        return LastFetch(row.next_at, reply)
    connection.execute(subscriptions.insert().values(address=address, next_at=next_at))
    return None


def keep(connection: Connection, url: str, reply: Reply) -> None:
    values = reply._replace(content_type=scrub(reply.content_type))._asdict()
    connection.execute(
        subscriptions.update().where(subscriptions.c.address == digest(url)).values(values)
    )


def forget_expired(connection: Connection, now: datetime) -> None:
    connection.execute(subscriptions.delete().where(subscriptions.c.next_at <= now))
