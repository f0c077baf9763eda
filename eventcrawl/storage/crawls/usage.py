"""How many pages each caller of the HTTP API has had in a day."""

from __future__ import annotations

from datetime import datetime

from sqlalchemy import Connection, delete, select, text

from eventcrawl.storage.tables.operations import page_usage

_CHARGE = text(
    "INSERT INTO page_usage (owner, day, pages) VALUES (:owner, :day, :pages)"
    " ON CONFLICT (owner, day) DO UPDATE SET pages = page_usage.pages + excluded.pages"
)


def charge(connection: Connection, owner: str, pages: int, now: datetime) -> None:
    if owner and pages:
        connection.execute(_CHARGE, {"owner": owner, "day": _day(now), "pages": pages})


def used(connection: Connection, owner: str, now: datetime) -> int:
    today = (page_usage.c.owner == owner, page_usage.c.day == _day(now))
    return connection.scalar(select(page_usage.c.pages).where(*today)) or 0


def forget(connection: Connection, before: datetime) -> None:
    connection.execute(delete(page_usage).where(page_usage.c.day < _day(before)))


def _day(now: datetime) -> str:
    return now.date().isoformat()
