"""schema.org `eventSchedule`, expanded into occurrences."""

from __future__ import annotations

import re
from contextlib import suppress
from datetime import datetime, time, timedelta
from typing import Any

from eventcrawl.extract.formats.json_values import as_list, as_text
from eventcrawl.extract.formats.recurrence import HORIZON, Expander
from eventcrawl.model.context import Context
from eventcrawl.model.draft import Draft
from eventcrawl.parsing.dates import day_of, read_clock, read_moment
from eventcrawl.parsing.durations import read_iso_duration
from eventcrawl.parsing.places import zone_name

_UNITS = {"D": "DAILY", "W": "WEEKLY", "M": "MONTHLY", "Y": "YEARLY"}
_FREQUENCY = re.compile(r"P(\d{1,3})([DWMY])|([DWMY])(?:AI|EEK|ONTH|EAR)LY")
_WEEKDAY = re.compile(r"([+-]?\d)?(MO|TU|WE|TH|FR|SA|SU)[A-Z]*")


def expand_schedules(
    events: list[tuple[Draft, list[dict[str, Any]]]], context: Context
) -> list[Draft]:
    """Return each event's occurrences. One whose schedules cannot be read keeps its own dates."""
    expander = Expander()
    drafts = []
    for draft, schedules in events:
        readable = False
        for schedule in schedules:
            with suppress(ValueError):
                drafts += _occurrences(draft, schedule, expander, context.now.replace(tzinfo=None))
                readable = True
        if not readable:
            drafts.append(draft)
    return drafts


def _occurrences(
    draft: Draft, schedule: dict[str, Any], expander: Expander, now: datetime
) -> list[Draft]:
    begins = read_moment(as_text(schedule.get("startDate")) or draft["starts_at"])
    ends = read_moment(as_text(schedule.get("endDate")) or draft["ends_at"])
    clock = _clock(schedule.get("startTime")) or _clock(begins)
    rule = _rule(schedule)
    if not begins and not (rule and "BYDAY" in rule and rule["INTERVAL"] == "1"):
        raise ValueError("a schedule with no first day")
    start = datetime.combine(day_of(begins or now), clock or time())
    starts = [start]
    if rule:
        if ends and day_of(ends) == start.date() and "endDate" not in schedule:
            ends = None  # the event's own end is that of its first occurrence
        last = min(now + HORIZON, datetime.combine(day_of(ends or now + HORIZON), time.max))
        starts = expander.starts(rule, start, now - timedelta(days=2), last)
    skipped = {day_of(m) for m in map(read_moment, as_list(schedule.get("exceptDate"))) if m}
    length = read_iso_duration(as_text(schedule.get("duration")))
    if clock and (closing := _clock(schedule.get("endTime"))):
        length = (datetime.combine(start, closing) - start) % timedelta(days=1)
    zone = zone_name(as_text(schedule.get("scheduleTimezone")))
    return [
        draft
        | {
            "starts_at": moment if clock else moment.date(),
            "ends_at": moment + length if clock and length else None if rule else ends,
            "timezone": zone,
        }
        for moment in starts
        if moment.date() not in skipped
    ]


def _clock(value: Any) -> time | None:
    moment = value if isinstance(value, datetime) else read_moment(as_text(value))
    return moment.time() if isinstance(moment, datetime) else read_clock(as_text(value))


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
