"""A draft's zone, start and end, settled from what it says and from its source."""

from __future__ import annotations

from datetime import datetime, time, timedelta
from typing import Any
from zoneinfo import ZoneInfo

from eventcrawl.extract import draft_values
from eventcrawl.model.context import Context
from eventcrawl.model.draft import Draft
from eventcrawl.model.failures import Rejected
from eventcrawl.model.listing import VenueData
from eventcrawl.parsing.countries import zone_at, zone_name, zone_of_country
from eventcrawl.parsing.dates import (
    When,
    localize,
    parse_when,
    place_moment,
    read_moment,
)
from eventcrawl.parsing.text import shorten


def read_zone(draft: Draft, venue: VenueData, context: Context) -> str:
    """Return the row's zone, else the source's, else the venue's, else UTC.

    Raises Rejected for an unknown zone, and if there is none and the start depends on one.
    """
    if written := draft_values.line(draft.get("timezone"), "timezone"):
        if zone := zone_name(written):
            return zone
        raise Rejected("bad_timezone", f"{written!r} is not a zone such as Europe/Warsaw")
    zone = context.timezone or (venue.country and zone_of_country(venue.country))
    if not zone and venue.latitude is not None and venue.longitude is not None:
        zone = zone_at(venue.latitude, venue.longitude)
    if zone:
        return zone
    start = draft.get("starts_at") or draft.get("when")
    if start is None or _is_absolute(start, venue.country, context):
        return "UTC"
    raise Rejected("no_timezone", f"{shorten(str(start))!r} names no zone; give a timezone")


def read_times(draft: Draft, zone: str, country: str | None, context: Context) -> When:
    """Return the draft's start and end. Raises Rejected unless the start is one clear date."""
    try:
        return _read_times(draft, zone, country, context)
    except (OverflowError, ValueError, OSError):
        raise Rejected("unreadable_date", "a date is outside the calendar") from None


def _read_times(draft: Draft, zone: str, country: str | None, context: Context) -> When:
    written = draft.get("starts_at") or draft.get("when")
    if written is None or written == "":
        raise Rejected("no_date", "give starts_at or when")
    start = _read(written, zone, country, context)
    if start is None:
        raise Rejected("unreadable_date", f"{shorten(str(written))!r} is not one clear date")
    starts_at, ends_at = start.starts_at, start.ends_at
    all_day = start.all_day or bool(draft_values.flag(draft.get("all_day"), "all_day"))
    if last := draft.get("ends_at"):
        day = starts_at.astimezone(ZoneInfo(zone)).date()
        end = _read(last, zone, country, context) or _read(f"{day} {last}", zone, country, context)
        if end and end.all_day and not all_day:
            # A bare last day: the listing runs through it. If it is the first, the end is unknown.
            last_day = end.starts_at.astimezone(ZoneInfo(zone)).date()
            ends_at = (
                localize(datetime.combine(last_day, time(23, 59)), zone) if last_day > day else None
            )
        elif end:
            ends_at = end.starts_at
    if all_day:
        starts_at, ends_at = _midnight(starts_at, zone), ends_at and _midnight(ends_at, zone)
    ends_at = ends_at and _mend_end(starts_at, ends_at, zone)
    return When(starts_at=starts_at, ends_at=ends_at, all_day=all_day, doors_at=start.doors_at)


def _read(value: Any, zone: str, country: str | None, context: Context) -> When | None:
    if isinstance(value, When):
        return value
    if moment := read_moment(value):
        return place_moment(moment, zone)
    text = draft_values.line(value, "the date") or ""
    return parse_when(
        text,
        timezone=zone,
        language=context.language,
        country=context.country or country,
        now=context.now,
    )


def _is_absolute(value: Any, country: str | None, context: Context) -> bool:
    """Whether a start is the same instant in every zone."""
    if moment := read_moment(value):
        return isinstance(moment, datetime) and moment.tzinfo is not None
    here, there = (_read(value, zone, country, context) for zone in ("UTC", "Africa/Lagos"))
    return bool(here and there and here.starts_at == there.starts_at)


def _midnight(instant: datetime, zone: str) -> datetime:
    return localize(datetime.combine(instant.astimezone(ZoneInfo(zone)).date(), time()), zone)


def _mend_end(starts_at: datetime, ends_at: datetime, zone: str) -> datetime | None:
    """Drop an end that repeats the start, and move one in the small hours to the next day."""
    if not 1970 < ends_at.year < 2200:  # how databases write "never"
        return None
    if ends_at > starts_at:
        return ends_at
    start, end = starts_at.astimezone(ZoneInfo(zone)), ends_at.astimezone(ZoneInfo(zone))
    if end.date() != start.date():
        return ends_at
    if end.hour < 12 <= start.hour and end.time() != start.time():
        return localize(end.replace(tzinfo=None) + timedelta(days=1), zone)
    return None
