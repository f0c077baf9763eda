"""Decide which days and times in a sentence are the event's, or that it cannot be told."""

from __future__ import annotations

import re
from dataclasses import dataclass
from datetime import date
from itertools import pairwise

from eventcrawl.parsing.dates import symbols as s
from eventcrawl.parsing.dates.date_parts import Day, Parts
from eventcrawl.parsing.dates.hours import Hours, read_hours

_ASIDE = re.compile(
    rf"{s.ASIDE}(?:[ -]{s.SHOW}(?=[ :]*(?:{s.WEEKDAY}|{s.DAY})))?[ :,{s.AT}{s.HOUR_BEFORE}-]*"
    rf"(?:{s.WEEKDAY}[ ,{s.AT}{s.HOUR_BEFORE}]*)?"
    rf"(?:{s.DAY}(?:[ ,]*[{s.DASH}]?[ {s.AT}{s.HOUR_BEFORE}]*{s.CLOCK})?|{s.CLOCK})"
    rf"(?: ?{s.UNTIL})?"
)
_MOVED = re.compile(rf".*{s.MOVED_TO}[ :,{s.AT}{s.UNTIL}-]*(?=(?:{s.WEEKDAY}[ ,]*)?{s.DAY})")
_WEEKDAY_RANGE = re.compile(rf"{s.WEEKDAY}(?: ?[{s.DASH}{s.UNTIL}{s.AND}+/]{s.AT}? ?{s.WEEKDAY})++")
_WEEKDAY = re.compile(
    rf"(?P<before>{s.WEEKDAY})[ ,.:/-]*(?P<day>{s.DAY})"
    rf"|(?<={s.DAY})[ ,]*(?P<after>{s.WEEKDAY})(?! ?{s.UNKNOWN}|[ ,]*{s.DAY})"
)
_LONE_WEEKDAY = re.compile(rf"(?<!{s.UNKNOWN} )(?<!{s.VAGUE} ){s.WEEKDAY}(?! ?{s.UNKNOWN})")
_HEADING = re.compile(rf"({s.MONTH})[ ,]*(\d{{4}})?")
_LONE_NUMBER = re.compile(
    rf"(?<![\d{s.UNKNOWN}])(?<![{s.UNKNOWN}{s.STREET}][ :-])(?<![{s.UNKNOWN}{s.STREET}][:,] )"
    rf"(?<!\d[./-])(\d{{1,4}})(?!\d)(?![ .°-]{{0,2}}[{s.UNKNOWN}{s.STREET}{s.UNIT}{s.COUNTER}])"
)
_DAY = re.compile(s.DAY)
_CLOCK = re.compile(s.CLOCK)
_RELATIVE_DAY = re.compile(s.RELATIVE_DAY)
_SPOKEN_TIME = re.compile(
    rf"{s.SPOKEN} ?(?:{s.DASH}? ?(?:\d|{s.CLOCK})|{s.UNKNOWN}(?: ?{s.HALF_DAY})?$)"
)
_ONLY_AN_END = re.compile(rf"[{s.UNTIL}{s.END}][ :,]*(?:{s.WEEKDAY}[ ,]*)?$")
_ONLY_UNTIL = re.compile(rf"^\D*{s.UNTIL}[ :]*(?:{s.WEEKDAY}[ ,]*)?$")
_RANGE_MARK = re.compile(rf"[{s.DASH}{s.UNTIL}{s.END}](?=[ ,:{s.AT}{s.HOUR_BEFORE}]*$)")
_LIST_MARK = re.compile(rf"[ ,]*[{s.AND}+/,][ ,]*")
_LEAD = rf"[ ,:{s.AT}{s.HOUR_BEFORE}]*"
_LISTED_CLOCKS = re.compile(
    rf"{_LEAD}-?{_LEAD}(?:{s.CLOCK}{_LEAD})+[{s.AND}+]{_LEAD}{s.CLOCK}[ ,.{s.AND}]*"
)
_BEFORE_ANOTHER_DAY = re.compile(rf"(?:[^{s.UNKNOWN}]*{s.CLOCK})?[ ,.]*[{s.AND}+/,]?[ ,{s.AT}]*")
_CLOCK_LEADS = re.compile(rf"[{s.DASH}{s.UNTIL}](?= ?{s.AT}? ?{s.CLOCK}[ ,]*$)")


@dataclass(slots=True)
class Timing:
    """The days as written, and the hours. `last` is set for a range of days."""

    first: Day
    last: Day | None
    hours: Hours | None
    end_is_on_last_day: bool = False  # else the hours hold on every day of the range


def find_timing(parts: Parts, twelve_hour: bool) -> Timing | None:
    text = _without_asides(parts.text)
    lost_a_time = s.HOUR_AFTER in text and not parts.clocks
    if parts.garbled or lost_a_time or _SPOKEN_TIME.search(text):
        return None
    text = _use_loose_pieces(parts, text)
    if not _DAY.search(text):
        text = _use_relative_day(parts, text)
    # A number that nothing explains may well be the hour or another day.
    if _LONE_NUMBER.search(text) or not (text := _attach_weekdays(parts, text)):
        return None
    text = _without_repeats(parts, text)
    symbols = _DAY.findall(text)
    if not symbols or _ONLY_AN_END.search(text[: text.index(symbols[0])]):
        return None
    first = parts.day(symbols[0])
    has_support = first.weekday is not None or _CLOCK.search(text) or len(symbols) > 1
    if first.weak and s.UNKNOWN in text and not has_support:
        return None
    try:
        if len(symbols) == 1:
            return Timing(first, None, read_hours(parts, text, twelve_hour))
        return _range_timing(parts, text, symbols, twelve_hour)
    except ValueError:
        return None


def find_timings(parts: Parts, twelve_hour: bool) -> list[Timing]:
    """Return the one timing of a sentence, or else one for each of the days or times it lists."""
    if timing := find_timing(parts, twelve_hour):
        return [timing]
    text = _attach_weekdays(parts, _without_asides(parts.text))
    symbols = _DAY.findall(text)
    if not symbols or parts.garbled or _LONE_NUMBER.search(text) or _SPOKEN_TIME.search(text):
        return []
    before, *afters = _DAY.split(text)
    days = {(day.year, day.month, day.day) for day in map(parts.day, symbols)}
    if len(days) < len(symbols) or _ONLY_AN_END.search(before):
        return []
    if not all(map(_BEFORE_ANOTHER_DAY.fullmatch, afters[:-1])):
        return []
    timings: list[Timing] = []
    times, later = before, None
    # A year and a time that are given once come after the last of their days.
    for symbol, after in zip(reversed(symbols), reversed(afters), strict=True):
        day = parts.day(symbol)
        if later and later.year and not day.year:
            day.year = later.year - (day.month > later.month)
        times, later = after if _CLOCK.search(after) else times, day
        listed = _CLOCK.findall(times) if _LISTED_CLOCKS.fullmatch(times) else [times]
        try:
            hours = _listed_hours(parts, listed, twelve_hour)
        except ValueError:
            return []
        timings[:0] = [Timing(day, None, each) for each in hours]
    return timings if len(timings) > 1 else []


def _listed_hours(parts: Parts, times: list[str], twelve_hour: bool) -> list[Hours | None]:
    """Raises ValueError for times that go backwards, as "11 & 2pm" would if both were pm."""
    hours = [read_hours(parts, each, twelve_hour) for each in times]
    if any(a and b and a.start.hour >= b.start.hour for a, b in pairwise(hours)):
        raise ValueError("not a list of starts")
    return hours


def ends_in_aside(text: str) -> bool:
    """Whether a sentence's last day or time is not the event's, but such as a deadline."""
    days = list(_DAY.finditer(text))
    if len(days) == 1 and _ONLY_UNTIL.search(text[: days[0].start()]):
        return True
    *before, rest = _ASIDE.split(text)
    return bool(before) and not (_DAY.search(rest) or _CLOCK.search(rest))


def _without_asides(text: str) -> str:
    if s.ASIDE in text:
        text = _ASIDE.sub(s.PAUSE, text)
    if s.MOVED_TO in text and (moved := _MOVED.match(text)):
        return text[moved.end() :] if _DAY.search(moved[0]) else text.replace(s.UNTIL, s.DASH, 1)
    return text


def _use_loose_pieces(parts: Parts, text: str) -> str:
    """Join a month or year from a heading to the day that stands apart from it."""
    numbers = list(_LONE_NUMBER.finditer(text))
    if not numbers:
        return text
    years = [match for match in numbers if abs(int(match[1]) - parts.this_year) <= 10]
    days = [match for match in numbers if len(match[1]) <= 2]
    months = {ord(match[1]) - s.FIRST_MONTH + 1 for match in _HEADING.finditer(text)}
    if len(months) == 1 and len(days) == 1 and not _DAY.search(text):
        symbol = parts.add_day(Day(int(days[0][1]), min(months)))
        text = text[: days[0].start()] + symbol.ljust(len(days[0][1])) + text[days[0].end() :]
    found = [parts.day(symbol) for symbol in _DAY.findall(text)]
    if found and len({match[1] for match in years}) == 1:
        year = int(years[0][1])
        if found[0].year is None and (not months or found[0].month in months):
            (found[0] if months or years[0].start() == 0 else found[-1]).year = year
        if months or any(day.year == year for day in found):
            text = text.replace(years[0][1], "")
    return text


def _use_relative_day(parts: Parts, text: str) -> str:
    """Read "tomorrow" or "this Friday", which count only where no date is given."""
    relative = set(_RELATIVE_DAY.findall(text))
    if len(relative) == 1:
        symbol = relative.pop()
        if re.search(f"{symbol}{s.TONIGHT}? {s.UNKNOWN}", text) and not re.search(
            f"{s.CLOCK}[ ,]*{symbol}", text
        ):
            return text
        day = Day(days_ahead=ord(symbol) - s.TODAY, weak=True)
        return text.replace(symbol, parts.add_day(day))
    weekdays = re.findall(s.WEEKDAY, text)
    says_more = re.search(f"[{s.VAGUE}{s.UNKNOWN}\\d]|{s.MONTH}", text)
    if len(weekdays) == 1 and not says_more and (s.THIS in text or _CLOCK.search(text)):
        day = Day(weekday=ord(weekdays[0]) - s.FIRST_WEEKDAY)
        return text.replace(weekdays[0], parts.add_day(day))
    return text


def _attach_weekdays(parts: Parts, text: str) -> str:
    """Give each day its weekday. Returns "" if a day is given two."""
    conflicts = []

    def attach(symbol: str, weekday: str) -> None:
        day, number = parts.day(symbol), ord(weekday) - s.FIRST_WEEKDAY
        if day.weekday not in (None, number):
            conflicts.append(day)
        day.weekday = number

    def attach_neighbour(match: re.Match[str]) -> str:
        attach(match["day"] or text[match.start() - 1], match["before"] or match["after"])
        return match["day"] or ""

    # "Tue–Sun" gives the days of opening.
    text = _WEEKDAY_RANGE.sub(s.PAUSE, text)
    text = _WEEKDAY.sub(attach_neighbour, text)
    days = _DAY.findall(text)
    if len(days) == 1 and parts.day(days[0]).weekday is None:
        for weekday in _LONE_WEEKDAY.findall(text):
            attach(days[0], weekday)
    return "" if conflicts else text


def _without_repeats(parts: Parts, text: str) -> str:
    """Drop a day that repeats the one before, as for a small screen or an evening's end."""
    for later, earlier in pairwise(reversed(_DAY.findall(text))):
        repeat, day = parts.day(later), parts.day(earlier)
        if (day.day, day.month) == (repeat.day, repeat.month) and all(
            a is None or b is None or a == b
            for a, b in ((day.year, repeat.year), (day.weekday, repeat.weekday))
        ):
            day.year = day.year or repeat.year
            day.weekday = repeat.weekday if day.weekday is None else day.weekday
            text = re.sub(f" ?{later}[ ,]*(?:-(?=[ {s.AT}{s.HOUR_BEFORE}]*{s.CLOCK}))?", " ", text)
    return text


def _range_timing(parts: Parts, text: str, symbols: list[str], twelve_hour: bool) -> Timing | None:
    first, last = parts.day(symbols[0]), parts.day(symbols[-1])
    before, *between, after = _DAY.split(text)
    if all(map(_LIST_MARK.fullmatch, between)):
        is_run = all(_follows(parts.day(a), parts.day(b)) for a, b in pairwise(symbols))
        return Timing(first, last, read_hours(parts, text, twelve_hour)) if is_run else None
    if len(between) > 1:
        return None
    mark = _RANGE_MARK.search(between[0]) or _CLOCK_LEADS.search(between[0])
    cut = mark.start() if mark else len(between[0])
    head, tail = f"{before},{between[0][:cut]}", f"{between[0][cut + 1 :]},{after}"
    if not (_CLOCK.search(head) and _CLOCK.search(tail)):
        return (
            Timing(first, last, read_hours(parts, f"{head},{tail}", twelve_hour)) if mark else None
        )
    opening, closing = read_hours(parts, head, twelve_hour), read_hours(parts, tail, twelve_hour)
    if opening is None or closing is None:
        return None
    end = closing.end or closing.start
    # With no mark between them, only an evening and the next small hours make one event.
    if not mark and not (_follows(first, last) and end.hour < 9 and opening.start.hour >= 16):
        return None
    return Timing(first, last, Hours(opening.start, end, opening.doors), end_is_on_last_day=True)


def _follows(first: Day, second: Day) -> bool:
    """Whether `second` is the day after `first`. Raises ValueError for an impossible day."""
    if (first.month, first.day, second.month, second.day) in ((12, 31, 1, 1), (2, 28, 3, 1)):
        return True
    leap_year = 2000
    gap = date(leap_year, second.month, second.day) - date(leap_year, first.month, first.day)
    return gap.days == 1
