"""Let a list's order settle the years that its rows leave out."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date, timedelta
from itertools import accumulate, pairwise
from statistics import median, mode

from eventcrawl.parsing.dates.placing import LOOK_BACK, Days, settle_days
from eventcrawl.parsing.dates.timing import Timing

_YEAR = 365.25
_LONGEST_STEP = 150  # days between two rows of one list
_NEW_YEAR_DROP = 7  # months by which a list falls back when it enters the next year
_SEASON_OPENS = 7  # the month


def settle_rows(timings: Sequence[Timing | None], today: date) -> list[Days | None]:
    """Return each row's days. Rows that are not in date order are settled one by one."""
    settled = [settle_days(timing, today) if timing else None for timing in timings]
    # A range is placed by its last day, and lists sort ranges by either end, so they stay out.
    dated = {
        index: timing
        for index, timing in enumerate(timings)
        if timing and 1 <= timing.first.month <= 12 and not timing.last
    }
    runs = list(_runs(dated))
    if len(runs) > max(1 + (len(dated) > 3), len(dated) // 5):
        return settled
    for run in runs:
        origins = {
            index: days[0] - timedelta(days=offset)
            for index, offset in run.items()
            if (days := settled[index]) and _is_certain(dated[index])
        }
        origin = next(iter(origins.values()), None) or _likeliest_origin(run, dated, today)
        for index, offset in run.items():
            origin = origins.get(index, origin)
            if index not in origins and len(run) > 1:
                settled[index] = settle_days(dated[index], today, origin + timedelta(days=offset))
    return settled


def settle_under(years: Sequence[int], timings: Sequence[Timing], today: date) -> list[Days | None]:
    """Return each row's days, in the year or the season that a heading names.

    A list may run over New Year, but rows that repeat its months belong to some other year.
    """
    months = [timing.first.month for timing in timings]
    turns = [0, *accumulate(a - b >= _NEW_YEAR_DROP for a, b in pairwise(months))]
    if len(years) > 1 and not any(turns):
        is_one_year = months == sorted(months)
        turns = [(median(months) if is_one_year else month) < _SEASON_OPENS for month in months]
    # Late in its year, a list that runs into January means the coming one.
    is_ahead = years[0] == today.year and bool(months) and months[-1] < today.month <= months[0]
    named = 0 if len(years) > 1 or is_ahead else mode(turns)
    settled = []
    for timing, turn in zip(timings, turns, strict=False):
        days = None
        if timing.first.year or (timing.last and timing.last.year) or not timing.first.month:
            days = settle_days(timing, today)
        elif not turn or len(years) > 1 or (turn == 1 and timing.first.month <= months[0]):
            first = replace(timing.first, year=years[0] + turn - named)
            days = settle_days(replace(timing, first=first), today)
        if days is None and timing.first.weekday is not None and max(years) >= today.year - 1:
            days = settle_days(timing, today)  # the weekday outranks a heading that was left behind
        settled.append(days)
    return settled


def _is_certain(timing: Timing) -> bool:
    return timing.first.year is not None or timing.first.weekday is not None


def _day_of_year(timing: Timing) -> int:
    return date(2001, timing.first.month, 1).timetuple().tm_yday + timing.first.day - 1


def _runs(timings: dict[int, Timing]) -> Iterator[dict[int, int]]:
    """Yield stretches of rows that move one way in time, as days from each stretch's first row."""
    run: dict[int, int] = {}
    previous = offset = 0
    for index, timing in timings.items():
        position = _day_of_year(timing)
        step = (position - previous + 182) % 365 - 182
        if run and (abs(step) > _LONGEST_STEP or step * offset < 0):
            yield run
            run = {}
        offset = offset + step if run else 0
        run[index], previous = offset, position
    if run:
        yield run


def _likeliest_origin(run: dict[int, int], timings: dict[int, Timing], today: date) -> date:
    """Return the first row's day in the year that brings the stretch closest to today."""
    earliest, latest = min(run.values()), max(run.values())
    into_year = timedelta(days=_day_of_year(timings[next(iter(run))]) - 1)

    def distance(origin: date) -> float:
        ahead = (origin - today).days
        wait, staleness = max(0, ahead + earliest), max(0, -ahead - latest)
        # A list that began long ago is less likely than one about to begin.
        age = max(0, -ahead - earliest - staleness)
        return wait + staleness * (_YEAR - LOOK_BACK) / LOOK_BACK + age / 4

    years = range(today.year + 1, today.year - 3, -1)
    return min((date(year, 1, 1) + into_year for year in years), key=distance)
