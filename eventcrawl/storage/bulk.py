"""Statements over many rows, each in the form that its database runs fastest."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import Any, TypeVar

from sqlalchemy import (
    ARRAY,
    ColumnElement,
    Connection,
    Table,
    TypeDecorator,
    any_,
    bindparam,
    column,
    func,
    select,
)

from eventcrawl.storage.encoding import dump

T = TypeVar("T")


def chunks(items: Iterable[T], size: int) -> Iterator[list[T]]:
    iterator = iter(items)
    while chunk := list(islice(iterator, size)):
        yield chunk


def is_sqlite(connection: Connection) -> bool:
    return connection.dialect.name == "sqlite"


def among(
    connection: Connection, field: ColumnElement[Any], values: Collection[int] | Collection[str]
) -> ColumnElement[bool]:
    """`field IN values` with one parameter, so any number of values shares one statement."""
    if is_sqlite(connection):
        array = dump(list(values))
        return field.in_(select(column("value")).select_from(func.json_each(array)))
    return field == any_(bindparam(None, list(values), type_=ARRAY(field.type)))


def insert_rows(
    connection: Connection,
    table: str,
    names: Iterable[str],
    rows: Sequence[tuple[Any, ...]],
    conflict: str = "",
) -> None:
    """Insert tuples of values that the driver takes as they are."""
    if not rows:
        return
    head = f"INSERT INTO {table} ({_quoted(names)}) VALUES"
    if is_sqlite(connection):
        marks = ", ".join("?" * len(rows[0]))
        connection.exec_driver_sql(f"{head} ({marks}) {conflict}", list(rows))
        return
    for chunk in chunks(rows, 2000):  # psycopg2 writes a tuple as (a, b, …)
        marks = ", ".join(["%s"] * len(chunk))
        connection.exec_driver_sql(f"{head} {marks} {conflict}", tuple(chunk))


def upsert(
    connection: Connection, table: Table, rows: Sequence[Mapping[str, Any]], where: str = ""
) -> None:
    """Insert rows, or update the given columns of those whose primary key exists.

    All rows have the same columns, and no key comes twice. `where` is SQL that limits updates.
    """
    if not rows:
        return
    columns = []
    for name in rows[0]:
        values = [row[name] for row in rows]
        kind = table.c[name].type
        if isinstance(kind, TypeDecorator):
            values = [kind.process_bind_param(value, connection.dialect) for value in values]
        columns.append(values)
    key = table.primary_key.columns.keys()
    changes = ", ".join(f'"{name}" = excluded."{name}"' for name in rows[0] if name not in key)
    action = f"UPDATE SET {changes} {where and 'WHERE'} {where}" if changes else "NOTHING"
    conflict = f"ON CONFLICT ({_quoted(key)}) DO {action}"
    insert_rows(connection, table.name, rows[0], list(zip(*columns, strict=True)), conflict)


def update_rows(connection: Connection, table: Table, rows: Sequence[Mapping[str, Any]]) -> None:
    """Set the given columns of existing rows, each of which includes its primary key."""
    if not rows:
        return
    key = table.primary_key.columns.keys()
    statement = table.update().where(*(table.c[name] == bindparam(f"_{name}") for name in key))
    connection.execute(
        statement,
        [{f"_{name}" if name in key else name: row[name] for name in row} for row in rows],
    )


def next_id(connection: Connection, field: ColumnElement[int]) -> int:
    """Return the number after the highest in a column. Only safe under the writer lock."""
    return (connection.scalar(select(func.max(field))) or 0) + 1


def _quoted(names: Iterable[str]) -> str:
    return ", ".join(f'"{name}"' for name in names)
