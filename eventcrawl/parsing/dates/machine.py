"""Dates as programs write them: ISO 8601 however sloppy, Unix times and mail headers."""

from __future__ import annotations

import re
from datetime import UTC, date, datetime, timedelta, tzinfo
from datetime import timezone as fixed_offset

from eventcrawl.parsing.countries import zone_name
from eventcrawl.parsing.dates.when import When, load_zone, localize
from eventcrawl.parsing.durations import read_iso_duration

Moment = date | datetime
"""A start or end as it was written: a day, a wall time, or a time with its offset or zone."""

YEARS = range(1900, 2200)
"""Anything else is a placeholder, such as 0001-01-01, or not a year."""

_MAX_LENGTH = 160
_WIDEST_OFFSET = timedelta(hours=14)
_INSTANT = re.compile(
    r"""
    (?: (?P<year>\d{4}) [-/] (?P<month>\d\d?) [-/] (?P<day>\d\d?)
      | (?P<packed>\d{8}) )
    (?: (?: \ ?T\ ? | \ {1,3} | (?<=^\d{8}) )
        (?P<hour>\d\d|\d(?=:))
        (?: :? (?P<minute>\d\d) (?: :? (?P<second>\d\d) (?:[.,:]\d+)? )? | (?<=T\d\d) )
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
# Seconds or milliseconds, bare or as JavaScript and .NET wrap them.
_EPOCH = re.compile(
    r"(?:new Date\(|/Date\()?([1-9]\d{9})(?:\d{3})?(?:\.\d+)?(?:[+-]\d{4})?(?:\)/?)?", re.ASCII
)
_MAIL_DATE = re.compile(
    r"[A-Z][a-z]{2},? \w{1,3} \w{1,3} \d{4} \d\d:\d\d:\d\d (?:GMT|UTC?|[+-]\d{4})"
    r"(?:[+-]\d{4})?(?: \(.*\))?"
)


def read_moment(value: object) -> Moment | None:
    """Read one day or time, keeping its offset. None for anything else, such as prose.

    A Unix time comes back in UTC. Fractions of a second are dropped.
    """
    if isinstance(value, date):
        return value
    text = str(value).strip() if type(value) in (str, int, float) else ""
    if len(text) > _MAX_LENGTH:
        return None
    moment = _read_iso(text) or read_epoch(text) or _read_mail_date(text)
    return moment if moment and moment.year in YEARS else None


def read_epoch(text: str) -> datetime | None:
    """Read a Unix time from September 2001 on, in seconds or milliseconds."""
    match = _EPOCH.fullmatch(text)
    return datetime.fromtimestamp(int(match[1]), UTC) if match else None


def parse_instant(text: str, timezone: str | tzinfo) -> When | None:
    """Place an ISO date, time or interval on the calendar; None for anything else."""
    zone = load_zone(timezone)
    text = text.strip()
    if len(text) > _MAX_LENGTH or not text[:4].isdigit():
        return None
    if moment := _read_iso(text):
        return place_moment(moment, zone)
    first, *rest = _INTERVAL.split(text, maxsplit=1)
    start = _read_iso(first) if rest else None
    return _with_end(place_moment(start, zone), rest[0], zone) if start else None


def place_moment(moment: Moment, timezone: str | tzinfo) -> When:
    """Convert to UTC. A time with no offset is local to `timezone`, and a day is all-day."""
    if not isinstance(moment, datetime):
        midnight = datetime(moment.year, moment.month, moment.day)
        return When(localize(midnight, timezone), all_day=True)
    instant = moment.astimezone(UTC) if moment.tzinfo else localize(moment, timezone)
    return When(instant.replace(microsecond=0) if instant.microsecond else instant)


def day_of(moment: Moment) -> date:
    """Return the day as it was written, in the moment's own zone."""
    return moment.date() if isinstance(moment, datetime) else moment


def _with_end(start: When, text: str, zone: tzinfo) -> When | None:
    if (length := read_iso_duration(text)) is None:
        moment = _read_iso(text)
        end = place_moment(moment, zone) if moment else None
        if end is None or end.all_day != start.all_day or end.starts_at < start.starts_at:
            return None
        ends_at = end.starts_at
    elif start.all_day:
        last_day = start.starts_at.astimezone(zone) + timedelta(days=length.days - 1)
        ends_at = last_day.astimezone(UTC)
    else:
        ends_at = start.starts_at + length
    return When(start.starts_at, ends_at if ends_at > start.starts_at else None, start.all_day)


def _read_iso(text: str) -> Moment | None:
    if len(text) in (19, 20, 25) and text[10] == "T" and text[13] == text[16] == ":":
        # The usual spellings, which the standard library reads several times faster.
        try:
            usual = datetime.fromisoformat(text)
        except ValueError:
            pass
        else:
            is_sound = abs(usual.utcoffset() or timedelta()) <= _WIDEST_OFFSET
            if is_sound and usual.year in YEARS and not usual.microsecond:
                return usual
    match = _INSTANT.fullmatch(text)
    if match is None:
        return None
    packed = match["packed"]
    parts = (packed[:4], packed[4:6], packed[6:]) if packed else match.group("year", "month", "day")
    year, month, day = map(int, parts)
    if year not in YEARS:
        return None
    try:
        if match["hour"] is not None:
            return datetime(year, month, day, tzinfo=_written_zone(match)) + _time_of_day(match)
        # An offset on a bare date changes nothing, but "2027-03-05-07" is a range of days.
        return None if match["sign"] and not match["minutes"] else date(year, month, day)
    except ValueError:
        return None


def _time_of_day(match: re.Match[str]) -> timedelta:
    hour, minute, second = (int(match[name] or 0) for name in ("hour", "minute", "second"))
    if match["half"] and hour <= 12:
        hour = hour % 12 + (12 if match["half"] in "Pp" else 0)
    if (hour, minute, second) > (24, 0, 0) or minute > 59 or second > 60:
        raise ValueError("no such time")
    return timedelta(hours=hour, minutes=minute, seconds=min(second, 59))  # 60 is a leap second


def _written_zone(match: re.Match[str]) -> tzinfo | None:
    if match["sign"]:
        minutes = int(match["minutes"] or 0)
        offset = timedelta(hours=int(match["hours"]), minutes=minutes)
        is_hour_range = (
            match["sign"] == "-"
            and match["second"] is None
            and match.string[match.start("hour") - 1] == " "
            and not match["utc"]
        )
        if is_hour_range or offset > _WIDEST_OFFSET or minutes > 59:
            raise ValueError("not an offset")
        return fixed_offset(-offset if match["sign"] == "-" else offset)
    if match["utc"]:
        return UTC
    name = match["zone"] or match["named"]
    return load_zone(zone_name(name) or name) if name else None


def _read_mail_date(text: str) -> datetime | None:
    """Read RFC 5322's form, and the one that JavaScript's `Date.toString` gives."""
    if not _MAIL_DATE.fullmatch(text):
        return None
    from email.utils import parsedate_to_datetime

    try:
        moment = parsedate_to_datetime(re.sub(r"(?:GMT|UTC)(?=[+-])", "", text))
    except ValueError:
        return None
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)  # -0000 is UTC too
