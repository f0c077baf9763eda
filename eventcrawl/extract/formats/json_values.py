"""Take values out of JSON that may have any shape."""

from __future__ import annotations

from typing import Any


def as_list(value: Any) -> list[Any]:
    if isinstance(value, list):
        return value
    return [] if value is None else [value]


def as_dict(value: Any) -> dict[str, Any]:
    """Return the object, or a list's first object, or an empty one."""
    if isinstance(value, list):
        value = next((member for member in value if isinstance(member, dict)), None)
    return value if isinstance(value, dict) else {}


def as_text(value: Any, *keys: str) -> str | None:
    """Return the first text in a value or list; of an object, the text under one of `keys`."""
    if isinstance(value, str):
        return value.strip() or None
    for member in as_list(value)[:200]:
        is_object = isinstance(member, dict)
        for option in [member.get(key) for key in (*keys, "@value")] if is_object else [member]:
            if isinstance(option, list) and option:
                option = option[0]
            if type(option) in (str, int, float) and (text := str(option).strip()):
                return text
    return None


def as_number(value: Any) -> float | None:
    try:
        number = float(as_text(value) or "")
    except ValueError:
        return None
    return number if abs(number) < 1e15 else None


def joined(*parts: Any) -> str | None:
    return ", ".join(filter(None, map(as_text, parts))) or None
