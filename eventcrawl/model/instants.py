"""Formatting an instant, and reading the current time."""

from __future__ import annotations

from datetime import UTC, datetime

from eventcrawl.model.failures import Cause, CrawlError


def format_instant(instant: datetime) -> str:
    """Write an aware datetime as `2027-03-05T19:00:00Z`."""
    return instant.astimezone(UTC).isoformat(timespec="seconds")[:-6] + "Z"


def current_time(fixed: str | None) -> datetime:
    """Return the time in UTC; `fixed` is the EVENTCRAWL_NOW setting."""
    if not fixed:
        return datetime.now(UTC)
    try:
        instant = datetime.fromisoformat(fixed)
    except ValueError:
        raise CrawlError(
            Cause.BAD_INPUT, f"EVENTCRAWL_NOW is {fixed!r}; write it like 2027-03-05T19:00:00Z"
        ) from None
    return instant.astimezone(UTC) if instant.tzinfo else instant.replace(tzinfo=UTC)
