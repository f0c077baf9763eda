"""How many pages each caller of the HTTP API has had in a day."""

from __future__ import annotations

from datetime import datetime
from typing import TypedDict

from sqlalchemy import Connection, delete, select, text

from eventcrawl.storage.tables.operations import page_usage

_CHARGE = text(
    "INSERT INTO page_usage (owner, day, pages) VALUES (:owner, :day, :pages)"
    " ON CONFLICT (owner, day) DO UPDATE SET pages = page_usage.pages + excluded.pages"
    " RETURNING pages"
)


class Quota(TypedDict):
    owner: str
    pages_a_day: int


def take(connection: Connection, quota: Quota, wanted: int, now: datetime) -> int:
    """Charge for as many of the pages as the quota has left, and return that number.

    The row stays locked until the commit, so takers need not hold the writer's lock.
    """
    total = _charge(connection, quota["owner"], wanted, now)
    if excess := min(wanted, max(0, total - quota["pages_a_day"])):
        give_back(connection, quota["owner"], excess, now)
    return wanted - excess


def give_back(connection: Connection, owner: str, pages: int, taken_at: datetime) -> None:
    _charge(connection, owner, -pages, taken_at)


def used_up(quota: Quota) -> str:
    return f"the token {quota['owner']} has had its {quota['pages_a_day']} pages for today (UTC)"


def used(connection: Connection, owner: str, now: datetime) -> int:
    today = (page_usage.c.owner == owner, page_usage.c.day == _day(now))
    return connection.scalar(select(page_usage.c.pages).where(*today)) or 0


def forget(connection: Connection, before: datetime) -> None:
    connection.execute(delete(page_usage).where(page_usage.c.day < _day(before)))


def _charge(connection: Connection, owner: str, pages: int, now: datetime) -> int:
    values = {"owner": owner, "day": _day(now), "pages": pages}
    return int(connection.execute(_CHARGE, values).scalar_one())


def _day(now: datetime) -> str:
    return now.date().isoformat()
