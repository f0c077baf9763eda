"""Copying a whole database into an empty one, of either kind."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from hashlib import blake2b
from typing import Any

from sqlalchemy import Connection, Table, TypeDecorator, func, inspect, select, table, type_coerce

from eventcrawl.model.failures import Cause, CrawlError
from eventcrawl.storage.events.search_terms import reindex
from eventcrawl.storage.sql import upgrades
from eventcrawl.storage.sql.bulk import insert_rows, is_sqlite, next_id
from eventcrawl.storage.sql.database import Database
from eventcrawl.storage.store import Store
from eventcrawl.storage.tables import all_tables
from eventcrawl.storage.tables.crawling import runs
from eventcrawl.storage.tables.derived import events, state
from eventcrawl.storage.tables.rules import rule_sets

_BATCH = 500
_FILLED_BY_OPENING = (state.name, rule_sets.name, upgrades.VERSION_TABLE)


@dataclass(frozen=True, slots=True)
class Copied:
    target: str  # its name, with no password
    rows: dict[str, int]  # by table
    revision: int
    is_behind: bool  # the source got new events or runs meanwhile, or has a run under way


def copy_database(store: Store, url: str) -> Copied:
    """Copy one snapshot of every table in one transaction, which commits only if it reads back the
    same. Raises CrawlError, with nothing written, if the target holds data or the source none.
    """
    if not store.database.read(_table_with_data):
        message = f"database {store.database.name} holds nothing; check EVENTCRAWL_DATABASE_URL"
        raise CrawlError(Cause.BAD_INPUT, message)
    target = Database(url, named_by="--to")
    try:
        if target.name == ":memory:":
            raise CrawlError(Cause.BAD_INPUT, "--to names no file; write sqlite:///FILE")
        target.read(lambda db: _refuse_data(db, target.name))  # before anything is upgraded
        upgrades.prepare(target)
        with store.database.snapshot() as source:
            marks = _marks(source)
            running = source.scalar(select(runs.c.id).where(runs.c.outcome == "running").limit(1))
            rows = target.write(lambda db: _copy(source, db, target.name), bulk=True)
    finally:
        target.engine.dispose()
    is_behind = running is not None or store.database.read(_marks) != marks
    return Copied(target.name, rows, marks[0], is_behind)


def _copy(source: Connection, target: Connection, name: str) -> dict[str, int]:
    _refuse_data(target, name)
    counts = {}
    for each in all_tables().sorted_tables:
        target.execute(each.delete())
        sent = _Checksum()
        for batch in _batches(source, each):
            insert_rows(target, each.name, each.c.keys(), batch)
            sent.add(batch)
        stored = _Checksum()
        for batch in _batches(target, each):
            stored.add(batch)
        if stored != sent:
            problem = f"{each.name} reads back differently ({stored.rows:,} of {sent.rows:,} rows)"
            raise CrawlError(Cause.DATABASE, f"database {name}: {problem}; nothing was copied")
        if not is_sqlite(target):
            _settle_postgresql(target, each)
        counts[each.name] = sent.rows
    if is_sqlite(target):  # PostgreSQL's search index follows its table
        listed = select(events.c.position, events.c.terms).where(events.c.position.is_not(None))
        found = target.execute(listed.order_by(events.c.position))
        for entries in found.partitions(_BATCH):
            reindex(target, [], [(row.position, row.terms) for row in entries])
    return counts


@dataclass(slots=True)
class _Checksum:
    """The same for the same rows in any order, since the two kinds sort text differently."""

    rows: int = 0
    total: int = 0

    def add(self, batch: list[tuple[Any, ...]]) -> None:
        self.rows += len(batch)
        self.total += sum(int.from_bytes(blake2b(repr(row).encode()).digest()) for row in batch)


def _batches(connection: Connection, source: Table) -> Iterator[list[tuple[Any, ...]]]:
    """Yield a table's rows as they are stored, with no JSON or instant decoded."""
    stored = (
        type_coerce(each, each.type.impl_instance) if isinstance(each.type, TypeDecorator) else each
        for each in source.c
    )
    result = connection.execute(select(*stored).execution_options(yield_per=_BATCH))
    return ([tuple(row) for row in batch] for batch in result.partitions())


def _settle_postgresql(connection: Connection, copied: Table) -> None:
    """Move the table's sequence past its ids, and give the planner its statistics."""
    if (serial := copied.autoincrement_column) is not None:
        sequence = func.pg_get_serial_sequence(copied.name, serial.name)
        connection.execute(select(func.setval(sequence, next_id(connection, serial), False)))
    connection.exec_driver_sql(f'ANALYZE "{copied.name}"')


def _marks(connection: Connection) -> tuple[int, int]:
    return next_id(connection, events.c.revision) - 1, next_id(connection, runs.c.id)


def _table_with_data(connection: Connection) -> str | None:
    """Name a table that has rows, other than those that merely opening a database fills."""
    for name in sorted(inspect(connection).get_table_names()):
        is_upkeep = name in _FILLED_BY_OPENING or name.startswith("event_terms")
        if not is_upkeep and connection.scalar(select(1).select_from(table(name)).limit(1)):
            return name
    return None


def _refuse_data(connection: Connection, name: str) -> None:
    if taken := _table_with_data(connection):
        message = f"database {name} already holds data, in {taken}; copy to an empty one"
        raise CrawlError(Cause.BAD_INPUT, message)
