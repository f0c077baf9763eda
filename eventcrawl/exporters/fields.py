"""Reading the times, links and position of an export line, for the export formats."""

from __future__ import annotations

from collections.abc import Mapping
from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

from eventcrawl.model.listing import is_approximate
from eventcrawl.parsing.links import web_url

GONE = frozenset(("withdrawn", "merged"))
"""The statuses that only the change feed holds."""


def local_time(event: dict[str, Any], key: str) -> datetime | None:
    """Return the instant under `key` in the event's own zone."""
    if not event.get(key):
        return None
    return datetime.fromisoformat(event[key]).astimezone(ZoneInfo(event.get("timezone") or "UTC"))


def local_text(event: dict[str, Any], key: str) -> str | None:
    """Return ISO 8601 with the local offset, or a bare date for an all-day event."""
    if (instant := local_time(event, key)) is None:
        return None
    return (instant.date() if event.get("all_day") else instant).isoformat()


def exact_position(venue: Mapping[str, Any]) -> tuple[float, float] | None:
    """Return the venue's own coordinates, and never its town's."""
    if venue.get("latitude") is None or venue.get("longitude") is None or is_approximate(venue):
        return None
    return venue["latitude"], venue["longitude"]


def link(event: dict[str, Any], key: str) -> str | None:
    """Return the address under `key` if it is http or https."""
    return web_url(event.get(key) or "")
