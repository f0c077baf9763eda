"""Statements over many rows, each in the form that its database runs fastest."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cache, lru_cache
from itertools import islice
from typing import Any, TypeVar

from sqlalchemy import (
    ARRAY,
    Column,
    ColumnElement,
    Connection,
    Delete,
    Row,
    Select,
    Table,
    TypeDecorator,
    Update,
    any_,
    bindparam,
    column,
    func,
    select,
)

from eventcrawl.storage.sql.encoding import dump

T = TypeVar("T")
Keys = Collection[int] | Collection[str]
Filterable = Select[*tuple[Any, ...]] | Update | Delete


def chunks(items: Iterable[T], size: int) -> Iterator[list[T]]:
    iterator = iter(items)
    while chunk := list(islice(iterator, size)):
        yield chunk


def is_sqlite(connection: Connection) -> bool:
    return connection.dialect.name == "sqlite"


def among(connection: Connection, field: ColumnElement[Any], values: Keys) -> ColumnElement[bool]:
    """`field IN values` with one parameter, so any number of values shares one statement."""
    sqlite = is_sqlite(connection)
    return _holds(field, None, _array(values, sqlite), sqlite)


def run_among(
    connection: Connection,
    statement: Filterable,
    field: ColumnElement[Any],
    values: Keys,
    **parameters: Any,
) -> Sequence[Row[*tuple[Any, ...]]]:
    """Run a statement on the rows whose `field` is among the values.

    The restricted statement is cached, so pass a constant or the result of `columns`.
    """
    if not values:
        return []
    sqlite = is_sqlite(connection)
    parameters["among"] = _array(values, sqlite)
    result = connection.execute(_restricted(statement, field, sqlite), parameters)
    return result.all() if result.returns_rows else []


@cache
def columns(table: Table, *names: str) -> Select[*tuple[Any, ...]]:
    """Return a cached statement that selects these columns, or all."""
    return select(*(table.c[name] for name in names)) if names else select(table)


def delete_among(connection: Connection, field: Column[Any], values: Keys) -> None:
    run_among(connection, _deletion(field.table), field, values)


@cache
def _deletion(table: Table) -> Delete:
    return table.delete()


@lru_cache(maxsize=256)
def _restricted(statement: Filterable, field: ColumnElement[Any], sqlite: bool) -> Filterable:
    return statement.where(_holds(field, "among", _array((), sqlite), sqlite))


def _array(values: Keys, sqlite: bool) -> Any:
    return dump(list(values)) if sqlite else list(values)


def _holds(
    field: ColumnElement[Any], name: str | None, array: Any, sqlite: bool
) -> ColumnElement[bool]:
    if sqlite:
        rows = func.json_each(bindparam(name, array))
        return field.in_(select(column("value")).select_from(rows))
    return field == any_(bindparam(name, array, type_=ARRAY(field.type)))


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
    by_column = []
    for name in rows[0]:
        values = [row[name] for row in rows]
        kind = table.c[name].type
        if isinstance(kind, TypeDecorator):
            values = [kind.process_bind_param(value, connection.dialect) for value in values]
        by_column.append(values)
    key = table.primary_key.columns.keys()
    changes = ", ".join(f'"{name}" = excluded."{name}"' for name in rows[0] if name not in key)
    action = f"UPDATE SET {changes} {where and 'WHERE'} {where}" if changes else "NOTHING"
    conflict = f"ON CONFLICT ({_quoted(key)}) DO {action}"
    insert_rows(connection, table.name, rows[0], list(zip(*by_column, strict=True)), conflict)


def update_rows(connection: Connection, table: Table, rows: Sequence[Mapping[str, Any]]) -> None:
    """Set the given columns of existing rows, each of which includes its primary key."""
    if not rows:
        return
    key = table.primary_key.columns.keys()
    connection.execute(
        _update_by_key(table),
        [{f"_{name}" if name in key else name: row[name] for name in row} for row in rows],
    )


@cache
def _update_by_key(table: Table) -> Update:
    return table.update().where(*(each == bindparam(f"_{each.name}") for each in table.primary_key))


def next_id(connection: Connection, field: ColumnElement[int]) -> int:
    """Return the number after the highest in a column. Only safe under the writer lock."""
    return (connection.scalar(_highest(field)) or 0) + 1


@cache
def _highest(field: ColumnElement[int]) -> Select[int]:
    return select(func.max(field))


def _quoted(names: Iterable[str]) -> str:
    return ", ".join(f'"{name}"' for name in names)
