"""Frameworks' compact encodings of page data, unpacked to plain JSON."""

from __future__ import annotations

from typing import Any

from eventcrawl.extract.formats.loose_json import MAX_DEPTH, too_deep


def unpack_devalue(table: Any) -> Any:
    """Nuxt 3 and SvelteKit write a flat table in which members are indexes. Row 0 is the root.

    A row that is used twice becomes one shared object, and a cycle ends in None.
    """
    done: dict[int, Any] = {}

    def value_at(index: Any, depth: int) -> Any:
        if type(index) is not int or not 0 <= index < len(table):
            return None
        if depth > MAX_DEPTH:
            raise too_deep()
        if index not in done:
            done[index] = None
            done[index] = unpacked(table[index], depth + 1)
        return done[index]

    def unpacked(row: Any, depth: int) -> Any:
        if isinstance(row, dict):
            return {key: value_at(index, depth) for key, index in row.items()}
        if not isinstance(row, list):
            return row
        if len(row) == 2 and isinstance(row[0], str):  # ["Date", text] or ["Reactive", index]
            return row[1] if isinstance(row[1], str) else value_at(row[1], depth)
        return [value_at(index, depth) for index in row]

    return value_at(0, 0) if isinstance(table, list) else table


def unpack_astro(value: Any, depth: int = 0) -> Any:
    """Astro writes each of an island's properties as [kind, value]."""
    if depth > MAX_DEPTH:
        raise too_deep()
    if isinstance(value, dict):
        return {key: unpack_astro(inner, depth + 1) for key, inner in value.items()}
    if not isinstance(value, list):
        return value
    if len(value) == 2 and type(value[0]) is int:
        return unpack_astro(value[1], depth + 1)
    return [unpack_astro(inner, depth + 1) for inner in value] if value != [0] else None
