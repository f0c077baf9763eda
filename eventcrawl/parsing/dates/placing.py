"""Place a timing on the calendar: settle its years, check its weekdays, convert it to UTC."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import date, datetime, time, timedelta, tzinfo

from eventcrawl.parsing.dates.date_parts import Clock, Day
from eventcrawl.parsing.dates.hours import Hours, minutes
from eventcrawl.parsing.dates.machine import YEARS
from eventcrawl.parsing.dates.timing import Timing
from eventcrawl.parsing.dates.when import When, localize
from eventcrawl.parsing.dates.zones import instant_in

LOOK_BACK = 60
"""A date with no year that passed at most so many days ago is past, not next year's."""

_WEEKDAY_REACH = range(-300, 551)  # days from today in which a weekday may choose the year
_LONGEST_UNDATED_RANGE = 330  # days; "20 Oct – 12 Oct" is a slip, not a year-long run
_LONGEST_WAIT = timedelta(hours=8)  # from doors to show
_ONE_DAY = timedelta(days=1)

Days = tuple[date, date]


def settle_days(timing: Timing, today: date, near: date | None = None) -> Days | None:
    """Return the first and last day. `near` is about where the neighbouring rows put the first."""
    first, last = timing.first, timing.last or timing.first
    if not first.month:
        return _relative_day(first, today)
    year = first.year or last.year
    if year:
        return next((days for days in _candidates(timing, year) if _fits(timing, days)), None)
    fitting = [
        days
        for days in _candidates(timing, (near or today).year)
        if _fits(timing, days) and (days[1] - days[0]).days <= _LONGEST_UNDATED_RANGE
    ]
    if near:
        return next((days for days in fitting if abs((days[0] - near).days) < 183), None)
    reach = range(-LOOK_BACK, 366 - LOOK_BACK)
    if first.weekday is not None or last.weekday is not None:
        reach = _WEEKDAY_REACH
    return next((days for days in fitting if (days[1] - today).days in reach), None)


def _relative_day(day: Day, today: date) -> Days | None:
    ahead = day.days_ahead
    if ahead is None:
        ahead = ((day.weekday or 0) - today.weekday()) % 7
    found = today + timedelta(days=ahead)
    return (found, found) if day.weekday in (None, found.weekday()) else None


def _candidates(timing: Timing, around: int) -> Iterator[Days]:
    first, last = timing.first, timing.last or timing.first
    wraps = (last.month, last.day) < (first.month, first.day)
    for year in [first.year] if first.year else range(around - 1, around + 3):
        if year in YEARS:
            with suppress(ValueError):
                start = date(year, first.month, first.day)
                end_year = last.year if first.year and last.year else year + wraps
                yield start, date(end_year, last.month, last.day)


def _fits(timing: Timing, days: Days) -> bool:
    first, last = timing.first, timing.last or timing.first
    return (
        days[0] <= days[1]
        and days[1].year in YEARS
        and last.year in (None, days[1].year)
        and first.weekday in (None, days[0].weekday())
        and last.weekday in (None, days[1].weekday())
        and (bool(first.year and last.year) or (days[1] - days[0]).days <= 360)
    )


def to_when(timing: Timing, days: Days, zone: tzinfo) -> When | None:
    first, last = days
    hours = timing.hours
    if hours is None:
        ends_at = localize(datetime.combine(last, time()), zone) if last > first else None
        return When(localize(datetime.combine(first, time()), zone), ends_at, all_day=True)
    written_zone = hours.start.zone or (hours.end.zone if hours.end else None)

    def instant(day: date, clock: Clock) -> datetime | None:
        wall_time = datetime(day.year, day.month, day.day) + timedelta(
            hours=clock.hour, minutes=clock.minute, seconds=clock.second
        )
        return instant_in(wall_time, clock.zone or written_zone, zone)

    if _starts_after_midnight(hours):
        hours = replace(hours, start=replace(hours.start, hour=hours.start.hour + 24))
    starts_at = instant(first, hours.start)
    if starts_at is None:
        return None
    ends_at = None
    if hours.end:
        ends_at = instant(_day_of_end(timing, hours, hours.end, days), hours.end)
    elif last > first:
        ends_at = instant(last, hours.start)
    if ends_at and ends_at <= starts_at:
        ends_at = None
    doors_at = instant(first, hours.doors) if hours.doors else None
    if doors_at and not timedelta() <= starts_at - doors_at <= _LONGEST_WAIT:
        doors_at = None
    return When(starts_at, ends_at, doors_at=doors_at)


def _starts_after_midnight(hours: Hours) -> bool:
    """So "Doors 23:00, show 00:30"."""
    return hours.doors is not None and hours.doors.hour >= 20 and hours.start.hour < 4


def _day_of_end(timing: Timing, hours: Hours, end: Clock, days: Days) -> date:
    first, last = days
    is_overnight = minutes(end) < minutes(hours.start)
    # "3–4 May, 22:00–06:00" is one night, and already names the morning.
    if timing.end_is_on_last_day or not is_overnight or last - first == _ONE_DAY:
        return last
    return last + _ONE_DAY
