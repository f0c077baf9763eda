"""Text, JSON and ids in the forms that both databases accept."""

from __future__ import annotations

import json
import math
import re
from collections.abc import Mapping
from hashlib import blake2b
from typing import Any

_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")
_ENCODER = json.JSONEncoder(ensure_ascii=False, allow_nan=False, separators=(",", ":"))

EVENT_PREFIX = "evt_"
VENUE_PREFIX = "ven_"


def scrub(text: str) -> str:
    """Replace NUL, which PostgreSQL refuses, and lone surrogates, which UTF-8 cannot hold."""
    return _UNSTORABLE.sub("\ufffd", text)


def dump(value: Any) -> str:
    """Write any value as strict JSON that can be stored, and exported once it is read back."""
    try:
        text = _ENCODER.encode(value)
        text.encode()
    except (TypeError, ValueError):
        return _ENCODER.encode(_plain(value))
    return _ENCODER.encode(_plain(value)) if "\\u0000" in text else text


def _plain(value: Any) -> Any:
    if value is None or isinstance(value, int):
        return value
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, Mapping):
        return {scrub(str(key)): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, set | frozenset):
        return sorted(map(_plain, value), key=str)
    return scrub(str(value))


def digest(*parts: str) -> str:
    """Return 16 hex digits. Public ids are made of these, so the formula can never change."""
    return blake2b("\x00".join(parts).encode(errors="replace"), digest_size=8).hexdigest()


def listing_id(source: str, external_id: str) -> str:
    """Return a listing's public id, which is its event's too if it was stored first."""
    return EVENT_PREFIX + digest(scrub(source), scrub(external_id))


def venue_listing_id(venue_key: str) -> str:
    """Return the public id of the venue listing that has this `matching.venue_key`."""
    return VENUE_PREFIX + digest(venue_key)
