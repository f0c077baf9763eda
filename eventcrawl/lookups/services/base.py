"""What all services share: a request, the terms of use, and helpers to read a JSON reply."""

from __future__ import annotations

from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any

from babel.core import get_global


@dataclass(frozen=True, slots=True, kw_only=True)
class LookupRequest:
    """One request, relative to the service's address. A `body` makes it a POST."""

    path: str
    params: dict[str, str] = field(default_factory=dict, repr=False)  # may hold a key
    headers: dict[str, str] = field(default_factory=dict, repr=False)
    body: dict[str, Any] | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class LookupService:
    """A service's terms. `pause` is the least seconds between two requests to the public `url`."""

    name: str
    url: str
    pause: float
    credit: str
    credit_url: str
    disclaimer: str = ""  # to be shown with the credit
    keep_for: timedelta | None = None  # how long an answer may be kept; None is for ever


class WrongReply(ValueError):
    """The reply does not have the service's shape. It counts as a failure, not as no match."""


def objects(value: Any) -> list[dict[str, Any]]:
    """Return a reply's list of results, or raise WrongReply."""
    if not isinstance(value, list) or not all(isinstance(member, dict) for member in value):
        raise WrongReply("it holds no list of results")
    return value


def part(record: Any, key: str) -> dict[str, Any]:
    """Return the object under `key`, or an empty one."""
    value = record.get(key) if isinstance(record, dict) else None
    return value if isinstance(value, dict) else {}


def texts(record: dict[str, Any], *keys: str) -> tuple[str, ...]:
    """Return the distinct texts under those of `keys` that hold one."""
    values = (record.get(key) for key in keys)
    return tuple(dict.fromkeys(value for value in values if value and isinstance(value, str)))


def language_of(country: str | None) -> str | None:
    """Return the main language of a country, given by its code, as `pl-PL`."""
    if not country or len(country) != 2:
        return None
    # The table leaves out the countries where the likeliest language is English.
    likeliest = get_global("likely_subtags").get(f"und_{country}", "en")
    return f"{likeliest.partition('_')[0]}-{country}"
