"""schema.org `eventSchedule`, expanded into occurrences."""

from __future__ import annotations

import re
from contextlib import suppress
from datetime import date, datetime, time, timedelta, tzinfo
from typing import Any
from zoneinfo import ZoneInfo

from eventcrawl.extract.formats.json_values import as_list, as_text
from eventcrawl.extract.formats.recurrence import MAX_STARTS_A_DAY, Expander, within_limits
from eventcrawl.model.context import Context
from eventcrawl.model.draft import Draft
from eventcrawl.parsing.countries import zone_name
from eventcrawl.parsing.dates import Moment, day_of, read_clock, read_moment
from eventcrawl.parsing.durations import read_iso_duration

_DAY = timedelta(days=1)
_ANY_DAY = date(2000, 1, 1)
_UNITS = {"D": "DAILY", "W": "WEEKLY", "M": "MONTHLY", "Y": "YEARLY"}
_FREQUENCY = re.compile(r"P(\d{1,3})([DWMY])|([DWMY])(?:AI|EEK|ONTH|EAR)LY")
_WEEKDAY = re.compile(r"([+-]?\d)?(MO|TU|WE|TH|FR|SA|SU)[A-Z]*")


def expand_schedules(
    events: list[tuple[Draft, list[dict[str, Any]]]], context: Context
) -> list[Draft]:
    """Return each event's occurrences. One whose schedules cannot be read keeps its own dates."""

    def expand(expander: Expander) -> list[Draft]:
        drafts = []
        for draft, schedules in events:
            readable = False
            for schedule in schedules:
                with suppress(ValueError):
                    drafts += _occurrences(draft, schedule, expander, context)
                    readable = True
            if not readable:
                drafts.append(draft)
        return drafts

    return within_limits(expand, context.now)


def _occurrences(
    draft: Draft, schedule: dict[str, Any], expander: Expander, context: Context
) -> list[Draft]:
    begins = read_moment(as_text(schedule.get("startDate")) or draft["starts_at"])
    ends = read_moment(as_text(schedule.get("endDate")) or draft["ends_at"])
    rule = _rule(schedule)
    if not begins and not (rule and "BYDAY" in rule and rule["INTERVAL"] == "1"):
        raise ValueError("a schedule with no first day")
    first_day, last = day_of(begins or expander.now), expander.last
    # An event's own end may be that of its first occurrence.
    if ends and ("endDate" in schedule or day_of(ends) != first_day):
        last = min(last, datetime.combine(day_of(ends), time.max))
    own_zone = zone_name(as_text(schedule.get("scheduleTimezone")))
    zone = ZoneInfo(name) if (name := own_zone or context.timezone) else None
    found: list[tuple[datetime, date, Draft]] = []
    for clock, length in _showings(schedule, begins):
        first = datetime.combine(first_day, clock or time())
        wall = first.replace(tzinfo=None)
        walls = expander.starts(rule, wall, expander.now - 2 * _DAY, last) if rule else [wall]
        shift = _local_shift(first, zone, context.now, is_named=bool(own_zone))
        for wall in walls:
            start = wall.replace(tzinfo=first.tzinfo) if shift is None else wall + shift
            times: Draft = {
                "starts_at": start if clock else start.date(),
                "ends_at": start + length if clock and length else None if rule else ends,
                "timezone": own_zone,
            }
            found.append((start, wall.date(), times))
    exceptions = _Exceptions(schedule.get("exceptDate"), [start for start, _, _ in found], zone)
    return [draft | times for start, day, times in found if not exceptions.remove(start, day)]


class _Exceptions:
    """A schedule's `exceptDate`. A time removes one start; a day or an idle midnight, the day."""

    def __init__(self, written: Any, starts: list[datetime], zone: tzinfo | None) -> None:
        self._zone = zone
        hours = {self._local(start).time() for start in starts}
        self._days: set[date] = set()
        self._times: set[datetime] = set()
        for moment in filter(None, (read_moment(as_text(each)) for each in as_list(written))):
            if isinstance(moment, datetime):
                self._times.add(self._local(moment))
            if not isinstance(moment, datetime) or (
                moment.time() == time() and self._local(moment).time() not in hours
            ):
                self._days.add(day_of(moment))

    def remove(self, start: datetime, day: date) -> bool:
        return day in self._days or self._local(start) in self._times

    def _local(self, moment: datetime) -> datetime:
        is_placed = moment.tzinfo and self._zone
        return (moment.astimezone(self._zone) if is_placed else moment).replace(tzinfo=None)


def _showings(
    schedule: dict[str, Any], begins: Moment | None
) -> list[tuple[time | None, timedelta | None]]:
    """Return each time of day, with its offset if it has one, and how long it lasts."""
    own = begins.timetz() if isinstance(begins, datetime) else None
    clocks = _clocks(schedule.get("startTime")) or ([own] if own else [])
    closings = _clocks(schedule.get("endTime"))
    length = read_iso_duration(as_text(schedule.get("duration")))
    showings: list[tuple[time | None, timedelta | None]] = []
    for number, clock in enumerate(clocks):
        if own and not clock.tzinfo and clock == own.replace(tzinfo=None):
            clock = own
        if len(closings) == len(clocks):
            closing = closings[number]
            opens = datetime.combine(_ANY_DAY, clock, clock.tzinfo or closing.tzinfo)
            length = (
                datetime.combine(opens, closing, closing.tzinfo or opens.tzinfo) - opens
            ) % _DAY
        showings.append((clock, length))
    return showings or [(None, None)]


def _clocks(written: Any) -> list[time]:
    clocks = []
    for text in filter(None, map(as_text, as_list(written)[:MAX_STARTS_A_DAY])):
        clock = read_clock(text)
        moment = read_moment(f"{_ANY_DAY}T{text.removeprefix('T')}" if clock else text)
        if found := moment.timetz() if isinstance(moment, datetime) else clock:
            clocks.append(found)
    return clocks


def _local_shift(
    first: datetime, zone: tzinfo | None, now: datetime, *, is_named: bool
) -> timedelta | None:
    """Return what turns the written times into the zone's; None if they keep their own offset.

    An offset is that of one day, and a series keeps its hour when the clocks change.
    """
    offset = first.utcoffset()
    if offset is None:
        return timedelta()
    if zone is None:
        return None
    local = first.astimezone(zone).utcoffset() or timedelta()
    if offset == local or (offset and offset == now.astimezone(zone).utcoffset()):
        return timedelta()
    return local - offset if is_named else None


def _rule(schedule: dict[str, Any]) -> dict[str, str] | None:
    written = (as_text(schedule.get("repeatFrequency")) or "").upper()
    week = as_text(schedule.get("byMonthWeek")) or ""
    names = [(as_text(day, "@id") or "").upper() for day in as_list(schedule.get("byDay"))]
    days = [
        (match[1] or week) + match[2]
        for name in ",".join(names).split(",")
        if (match := _WEEKDAY.fullmatch(name.rpartition("/")[2].strip()))
    ]
    if not written and not days:
        return None
    frequency = _FREQUENCY.fullmatch(written or ("P1M" if week else "P1W"))
    if not frequency:
        raise ValueError("unknown repeatFrequency")
    rule = {
        "FREQ": _UNITS[frequency[2] or frequency[3]],
        "INTERVAL": frequency[1] or "1",
        "BYDAY": ",".join(days),
        "BYMONTH": ",".join(map(str, as_list(schedule.get("byMonth")))),
        "BYMONTHDAY": ",".join(map(str, as_list(schedule.get("byMonthDay")))),
        "COUNT": as_text(schedule.get("repeatCount")) or "",
    }
    if not all(re.fullmatch(r"[\w,+-]*", value) for value in rule.values()):
        raise ValueError("not a list of numbers")
    return {name: value for name, value in rule.items() if value}
