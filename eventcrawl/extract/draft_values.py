"""Loose values from pages and files, made into the types that a listing holds."""

from __future__ import annotations

import math
from typing import Any

from eventcrawl.model.failures import Rejected
from eventcrawl.parsing.links import web_url
from eventcrawl.parsing.text import clean, clean_lines, decode_entities, printable, shorten

MAX_LINE = 1000
MAX_PARAGRAPHS = 20_000
MAX_DEPTH = 20

_TRUE = frozenset(("true", "yes", "y", "1", "on"))
_FALSE = frozenset(("false", "no", "n", "0", "off", ""))


def line(value: Any, name: str) -> str | None:
    """One line of text, cut at MAX_LINE characters."""
    if isinstance(value, str):
        return clean(decode_entities(value[: MAX_LINE * 8]))[:MAX_LINE] or None
    if value is None:
        return None
    if isinstance(value, list):
        return line(", ".join(str(part) for part in value if isinstance(part, str | int)), name)
    if isinstance(value, bool | dict):
        raise Rejected("bad_value", f"{name} is {shorten(repr(value))}; give text")
    return str(value)[:MAX_LINE]


def paragraphs(value: Any) -> str | None:
    if isinstance(value, list):
        value = "\n".join(part for part in value if isinstance(part, str))
    if not isinstance(value, str):
        return None
    return clean_lines(decode_entities(value[:MAX_PARAGRAPHS])) or None


def link(value: Any, base: str) -> str | None:
    if isinstance(value, list):
        value = next(iter(value), None)
    return web_url(decode_entities(value), base) if isinstance(value, str) else None


def number(value: Any) -> float | None:
    """A finite number, or None. A decimal comma is read as a point."""
    if value is None or isinstance(value, bool):
        return None
    try:
        result = float(value.replace(",", ".") if isinstance(value, str) else value)
    except (TypeError, ValueError, OverflowError):
        return None
    return result if math.isfinite(result) else None


def whole(value: Any) -> int | None:
    result = number(value)
    return int(result) if result and 0 < result < 2**31 else None


def flag(value: Any, name: str) -> bool | None:
    if value is None or isinstance(value, bool):
        return value
    word = str(value).strip().lower()
    if word not in _TRUE and word not in _FALSE:
        raise Rejected("bad_value", f"{name} is {shorten(repr(value))}; give true or false")
    return word in _TRUE


def translations(value: Any) -> dict[str, str]:
    if not value or not isinstance(value, dict):
        return {}
    texts = ((clean(str(code)).lower(), paragraphs(text)) for code, text in value.items())
    return {code: text for code, text in texts if text}


def metadata(value: Any) -> dict[str, Any]:
    return storable(value) if value and isinstance(value, dict) else {}


def storable(value: Any, depth: int = 0) -> Any:
    """Return JSON that any database and any reader takes: no NUL, lone surrogate or NaN."""
    if depth > MAX_DEPTH:
        raise Rejected("too_deep", f"a value nests over {MAX_DEPTH} deep")
    if isinstance(value, dict):
        return {printable(str(key)): storable(inner, depth + 1) for key, inner in value.items()}
    if isinstance(value, list | tuple):
        return [storable(inner, depth + 1) for inner in value]
    if value is None or isinstance(value, int):
        return value
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    return printable(str(value))
