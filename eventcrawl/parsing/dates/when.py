"""The result of reading a date, and the step from wall time to UTC."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import UTC, datetime, tzinfo
from functools import lru_cache
from zoneinfo import ZoneInfo

from eventcrawl.parsing.countries import zone_name


@dataclass(frozen=True, slots=True)
class When:
    """Times are aware and in UTC.

    An all-day event starts at local midnight, and its `ends_at`, if any, begins its last day.
    """

    starts_at: datetime
    ends_at: datetime | None = None
    all_day: bool = False
    doors_at: datetime | None = None


def localize(naive: datetime, timezone: str | tzinfo) -> datetime:
    """Return the UTC instant of a wall time.

    A time that the clocks repeat is its first occurrence. One that they skip is read with the
    offset before the change, so 02:30 becomes 03:30, as in iCalendar.
    """
    return naive.replace(tzinfo=load_zone(timezone)).astimezone(UTC)


@lru_cache(maxsize=256)
def load_zone(timezone: str | tzinfo) -> tzinfo:
    """Raises ValueError for a name that is no time zone."""
    if isinstance(timezone, tzinfo):
        return timezone
    name = zone_name(timezone)
    if name is None:
        raise ValueError(f"{timezone!r} is not a time zone; use an IANA name such as Europe/Warsaw")
    return ZoneInfo(name)
