"""Machine-written dates: ISO 8601 and the ways in which templates get it wrong."""

from __future__ import annotations

import re
from datetime import UTC, datetime, timedelta, tzinfo
from datetime import timezone as fixed_offset

from eventcrawl.parsing.dates.when import When, load_zone
from eventcrawl.parsing.places import zone_name

YEARS = range(1900, 2200)
"""Anything else is a placeholder, such as 0001-01-01, or not a year."""

_MAX_LENGTH = 160
_INSTANT = re.compile(
    r"""
    (?: (?P<year>\d{4}) [-/] (?P<month>\d\d?) [-/] (?P<day>\d\d?)
      | (?P<packed>\d{8}) )
    (?: (?: \ ?T\ ? | \ {1,3} | (?<=^\d{8}) )
        (?P<hour>\d\d|\d(?=:))
        (?: :? (?P<minute>\d\d) (?: :? (?P<second>\d\d) (?:[.,:]\d{1,9})? )? | (?<=T\d\d) )
        (?: \ ? (?P<half>[AP])M )?
      | T )?
    \ ? (?P<utc> Z | UTC | GMT )?
    # After a space, "-22:00" may be the end of the evening; only "+" and "-0500" are offsets.
    (?: (?P<sign> \+ | (?<=[ZCT])- | -(?=\d{4}) | (?<!\ )- )
        (?P<hours>\d\d|\d) (?: :? (?P<minutes>\d\d) (?::00)? )? Z? )?
    (?: \[ (?P<zone>[\w/+-]{1,40}) \] | \ (?P<named>[A-Z]+/[\w/+-]{1,40}) )?
    """,
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)
_INTERVAL = re.compile(r"(?<=[\dZ\]])(?:/|--| [-–/] )(?=\d{4}-\d|\d{8}|P)")
_DURATION = re.compile(
    r"P(?:(\d{1,3})D)?(?:T(?:(\d{1,3})H)?(?:(\d{1,4})M)?(?:(\d{1,6})S)?)?", re.ASCII
)


def parse_instant(text: str, timezone: str | tzinfo) -> When | None:
    """Read an ISO date, instant or interval; None for anything else.

    A time with no offset is local to `timezone`, and a bare date is all-day. Fractions of a
    second are dropped.
    """
    zone = load_zone(timezone)
    text = text.strip()
    if len(text) in (19, 20, 25) and text[10] == "T" and text[16] == ":":
        try:
            value = datetime.fromisoformat(text)
            if value.year in YEARS and not value.microsecond:
                return When((value if value.tzinfo else value.replace(tzinfo=zone)).astimezone(UTC))
        except ValueError:
            pass
    if len(text) > _MAX_LENGTH or not text[:4].isdigit():
        return None
    first, *rest = _INTERVAL.split(text, maxsplit=1)
    start = _read(first, zone)
    return _with_end(start, rest[0], zone) if start and rest else start


def _with_end(start: When, text: str, zone: tzinfo) -> When | None:
    if duration := _DURATION.fullmatch(text):
        days, hours, minutes, seconds = (int(part or 0) for part in duration.groups())
        length = timedelta(days=days, hours=hours, minutes=minutes, seconds=seconds)
        if start.all_day:
            last_day = start.starts_at.astimezone(zone) + timedelta(days=days - 1)
            ends_at = last_day.astimezone(UTC)
        else:
            ends_at = start.starts_at + length
    else:
        end = _read(text, zone)
        if end is None or end.all_day != start.all_day or end.starts_at < start.starts_at:
            return None
        ends_at = end.starts_at
    return When(start.starts_at, ends_at if ends_at > start.starts_at else None, start.all_day)


def _read(text: str, zone: tzinfo) -> When | None:
    match = _INSTANT.fullmatch(text)
    if match is None:
        return None
    packed = match["packed"]
    parts = (packed[:4], packed[4:6], packed[6:]) if packed else match.group("year", "month", "day")
    year, month, day = map(int, parts)
    if year not in YEARS:
        return None
    try:
        midnight = datetime(year, month, day, tzinfo=zone)
        if match["hour"] is None:
            # An offset on a bare date changes nothing, but "2027-03-05-07" is a range of days.
            if match["sign"] and not match["minutes"]:
                return None
            return When(midnight.astimezone(UTC), all_day=True)
        wall_time = midnight + _time_of_day(match)
        return When(wall_time.replace(tzinfo=_written_zone(match) or zone).astimezone(UTC))
    except ValueError:
        return None


def _time_of_day(match: re.Match[str]) -> timedelta:
    hour, minute, second = (int(match[name] or 0) for name in ("hour", "minute", "second"))
    if match["half"] and hour <= 12:
        hour = hour % 12 + (12 if match["half"] in "Pp" else 0)
    if (hour, minute, second) > (24, 0, 0) or minute > 59 or second > 59:
        raise ValueError("no such time")
    return timedelta(hours=hour, minutes=minute, seconds=second)


def _written_zone(match: re.Match[str]) -> tzinfo | None:
    if match["sign"]:
        hours, minutes = int(match["hours"]), int(match["minutes"] or 0)
        is_hour_range = (
            match["sign"] == "-"
            and match["second"] is None
            and match.string[match.start("hour") - 1] == " "
            and not match["utc"]
        )
        if is_hour_range or hours > 14 or minutes > 59:
            raise ValueError("not an offset")
        offset = timedelta(hours=hours, minutes=minutes)
        return fixed_offset(-offset if match["sign"] == "-" else offset)
    if match["utc"]:
        return UTC
    name = match["zone"] or match["named"]
    return load_zone(zone_name(name) or name) if name else None
