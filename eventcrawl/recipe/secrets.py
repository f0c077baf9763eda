"""Secrets: read from the environment, and masked in everything that is written."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping
from typing import Any, TypeVar
from urllib.parse import quote, quote_plus

from eventcrawl.model.failures import Cause, CrawlError

T = TypeVar("T")

MASK = "***"
SHORTEST = 6
"""A shorter value is masked only alone or after `=`, since it also turns up in ordinary text."""

_spellings: list[str] = []  # of every secret that this process has read, longest first


def read_secrets(names: Iterable[str], environment: Mapping[str, str]) -> dict[str, str]:
    """Raise CrawlError if one is not set. From here on `mask` hides them."""
    secrets = {name: environment.get(name, "").strip() for name in names}
    if absent := [name for name, value in secrets.items() if not value]:
        raise CrawlError(
            Cause.MISSING_SECRET, f"set the environment variable {' and '.join(absent)}"
        )
    for value in secrets.values():
        hide(value)
    return secrets


def hide(value: str) -> None:
    """Have `mask` hide a value, however a URL or JSON spells it."""
    forms = {value, json.dumps(value)[1:-1], quote(value), quote(value, safe=""), quote_plus(value)}
    forms |= {quote(value, safe="/:,@"), quote_plus(value, safe=":,")}
    _spellings[:] = sorted({*_spellings, *forms} - {""}, key=len, reverse=True)


def holds_secret(text: str) -> bool:
    return any(spelling in text for spelling in _spellings)


def mask(value: T) -> T:
    """Mask the secrets in a text, or in all texts of a list or a mapping."""
    return _mask(value) if _spellings else value


def _mask(value: Any) -> Any:
    if isinstance(value, str):
        if value in _spellings:
            return MASK
        for spelling in _spellings:
            lead = "=" if len(spelling) < SHORTEST else ""
            value = value.replace(lead + spelling, lead + MASK)
    elif isinstance(value, dict):
        return {key: _mask(inner) for key, inner in value.items()}
    elif isinstance(value, list):
        return [_mask(inner) for inner in value]
    return value


def mask_bytes(body: bytes) -> bytes:
    return mask(body.decode(errors="surrogateescape")).encode(errors="surrogateescape")


def has_secrets() -> bool:
    return bool(_spellings)
