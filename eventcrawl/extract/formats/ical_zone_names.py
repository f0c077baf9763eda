"""The zones behind names that calendar programs show to people, and write as a TZID."""

from __future__ import annotations

import re
from collections import defaultdict
from datetime import datetime, timedelta
from functools import cache
from zoneinfo import ZoneInfo

from eventcrawl.parsing.countries import zone_name, zone_names

_OFFSET = re.compile(r"(?:UTC|GMT)? ?([+-])(1[0-4]|0?\d)[:.]?([0-5]\d)?(?:00)?")
_SHOWN = re.compile(r"\((?:UTC|GMT)([^()]*)\) *(.*)")
_REGION_TIME = re.compile(r"(.+?)(?: Standard| Daylight| Summer)? Time", re.IGNORECASE)
_REMARK = re.compile(r" *\([^()]*\)")
_FIRST_BREAK = re.compile("[-_ .]")


def named_zone(text: str | None) -> ZoneInfo | None:
    """Return the zone with this IANA or Windows name."""
    name = zone_name(text)
    return ZoneInfo(name) if name else None


def read_offset(text: str) -> timedelta | None:
    """Read `GMT+03:00` or `-0500`."""
    match = _OFFSET.fullmatch(text)
    if not match:
        return None
    offset = timedelta(hours=int(match[2]), minutes=int(match[3] or 0))
    return -offset if match[1] == "-" else offset


def abbreviates(text: str, zone: ZoneInfo, year: int) -> bool:
    """Whether this is the zone's own `EST` or `EDT`, which people use all the year round."""
    names = {day.tzname() for day in _seasons(zone, year)} - {"UTC", "GMT"}
    return text.isalpha() and text.upper() in names


def described_zone(text: str, home: ZoneInfo | None, year: int) -> ZoneInfo | None:
    """Read `(UTC+01:00) Amsterdam, Berlin`, `Eastern Time (US & Canada)` or `Europe-Berlin`.

    None unless all that the text could mean keeps one time. Towns share names, so one counts only
    beside its offset, or if it keeps the time of `home`.
    """
    shown = _SHOWN.fullmatch(text := text[:200].strip())
    label = _REMARK.sub("", shown[2] if shown else text).partition(";")[0]
    region = _REGION_TIME.fullmatch(label)
    zone = named_zone(f"{region[1]} Standard Time" if region else _FIRST_BREAK.sub("/", label, 1))
    if label.lower() == "coordinated universal time":
        return ZoneInfo("UTC")
    towns = (town.strip().lower().replace(" ", "_") for town in label.split(","))
    zones = [zone] if zone else [ZoneInfo(name) for t in towns for name in _by_town().get(t, ())]
    if shown:
        offset = read_offset(shown[1].strip() or "+0")
        zones = [each for each in zones if offset in _offsets(each, year)]
        # The offset shown is nearly always the standard one.
        zones = [each for each in zones if offset == min(_offsets(each, year))] or zones
    kinds = {_offsets(each, year) for each in zones}
    if home and _offsets(home, year) in kinds and (len(kinds) == 1 or home in zones):
        return home
    return zones[0] if len(kinds) == 1 and (shown or zone) else None


def _seasons(zone: ZoneInfo, year: int) -> list[datetime]:
    return [datetime(year, month, 15, tzinfo=zone) for month in (1, 7)]


def _offsets(zone: ZoneInfo, year: int) -> tuple[timedelta, ...]:
    return tuple(day.utcoffset() or timedelta() for day in _seasons(zone, year))


@cache
def _by_town() -> dict[str, list[str]]:
    towns = defaultdict(list)
    for name in zone_names():
        if "/" in name:
            towns[name.rpartition("/")[2].lower()].append(name)
    return towns
