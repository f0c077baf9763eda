"""What the change feed needs to say of an event whether it is new, and which fields changed.

A history keeps no values: only the revision at which each field last changed, and those at which
the event came onto the calendar or left it. An event that has never changed needs none.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, TypedDict

from sqlalchemy import Connection, Row

from eventcrawl.storage.sql.bulk import columns, run_among, upsert
from eventcrawl.storage.sql.encoding import load
from eventcrawl.storage.tables.upkeep import event_histories

_STATES_KEPT = 20


class _History(TypedDict):
    known_from: int  # nothing is known of earlier revisions
    states: list[list[int]]  # from a revision on: whether it is listed, and whether it is located
    fields: dict[str, int]


def note_changes(
    connection: Connection, before: Mapping[int, Row[Any]], rows: Sequence[Mapping[str, Any]]
) -> None:
    """Record how these rows of `events` differ from the stored ones that they replace."""
    replacing = [row for row in rows if row["id"] in before]
    histories = _read(connection, [before[row["id"]] for row in replacing])
    for row in replacing:
        history, revision = histories[row["id"]], row["revision"]
        changed = _differences(load(before[row["id"]].line), load(row["line"]))
        history["fields"] |= dict.fromkeys(changed, revision)
        state = [row["position"] is not None, row["located"]]
        if state != history["states"][-1][1:]:
            history["states"].append([revision, *state])
        if len(history["states"]) > _STATES_KEPT:
            del history["states"][0]
            history["known_from"] = history["states"][0][0]
    upsert(connection, event_histories, [{"id": n, "history": x} for n, x in histories.items()])


def changes_since(
    connection: Connection, rows: Sequence[Row[Any]], since: int, located_only: bool
) -> dict[int, dict[str, Any]]:
    """Return `change` and `changed_fields` for each of these rows of `events`, by its id."""

    def is_shown(listed: int, located: int) -> bool:
        return bool(listed and (located or not located_only))

    described = {}
    for event_id, history in _read(connection, rows).items():
        then = [state for revision, *state in history["states"] if revision <= since]
        change, fields = "updated", None
        if not is_shown(*history["states"][-1][1:]):
            change = "removed"
        elif not 0 < since < history["known_from"]:
            if then and is_shown(*then[-1]):
                fields = sorted(name for name, at in history["fields"].items() if at > since)
            else:
                change = "new"
        described[event_id] = {"change": change, "changed_fields": fields}
    return described


def _read(connection: Connection, rows: Sequence[Row[Any]]) -> dict[int, _History]:
    ids = [row.id for row in rows if row.sequence]
    found = run_among(connection, columns(event_histories), event_histories.c.id, ids)
    stored = {row.id: row.history for row in found}
    return {row.id: stored.get(row.id) or _first_history(row) for row in rows}


def _first_history(row: Row[Any]) -> _History:
    """An event that has changed and has no history was stored by a release that kept none."""
    state = [row.revision, row.position is not None, row.located]
    return {"known_from": row.revision if row.sequence else 0, "states": [state], "fields": {}}


def _differences(old: dict[str, Any], new: dict[str, Any]) -> Iterator[str]:
    for name in old.keys() | new.keys():
        if name == "venue_data":
            yield from (f"{name}.{inner}" for inner in _differences(old[name], new[name]))
        elif old.get(name) != new.get(name):
            yield name
