"""Text, JSON and ids in the forms that both databases accept."""

from __future__ import annotations

import re
from hashlib import blake2b
from typing import Any

from pydantic_core import from_json, to_json

_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")

MAX_DEPTH = 100
"""Anything nested deeper is stored as null, so that `load` can read all that `dump` writes."""

EVENT_PREFIX = "evt_"
VENUE_PREFIX = "ven_"


def scrub(text: str) -> str:
    """Replace NUL, which PostgreSQL refuses, and lone surrogates, which UTF-8 cannot hold."""
    return _UNSTORABLE.sub("\ufffd", text)


def dump(value: Any) -> str:
    """Write any value as strict JSON that can be stored, and exported once it is read back."""
    try:
        encoded = to_json(value, inf_nan_mode="null")
        if b"\\u0000" not in encoded and encoded.count(b"[") + encoded.count(b"{") < MAX_DEPTH:
            return encoded.decode()
    except (ValueError, RuntimeError):
        pass
    return to_json(_plain(value, MAX_DEPTH), inf_nan_mode="null").decode()


def load(text: str) -> Any:
    return from_json(text)


def _plain(value: Any, depth_left: int) -> Any:
    if value is None or isinstance(value, int | float):
        return value
    if isinstance(value, dict | list | tuple) and not depth_left:
        return None
    if isinstance(value, dict):
        return {scrub(str(key)): _plain(item, depth_left - 1) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item, depth_left - 1) for item in value]
    return scrub(str(value))


def digest(*parts: str) -> str:
    """Return a hash of 16 hex digits. Public ids depend on it, so it must never change."""
    return blake2b("\x00".join(parts).encode(errors="replace"), digest_size=8).hexdigest()


def listing_id(source: str, external_id: str) -> str:
    """Return a listing's public id, which is its event's too if it was stored first."""
    return EVENT_PREFIX + digest(scrub(source), scrub(external_id))


def venue_listing_id(venue_key: str) -> str:
    """Return the public id of the venue listing that has this `matching.venue_key`."""
    return VENUE_PREFIX + digest(venue_key)
