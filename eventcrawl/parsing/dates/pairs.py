"""Two numbers with no year: "24.10", "20.30", "3/10". Is each a day, a time or neither?"""

from __future__ import annotations

import re

from eventcrawl.parsing.dates import symbols as s
from eventcrawl.parsing.dates.customs import Order
from eventcrawl.parsing.dates.date_parts import Parts

_PAIR = re.compile(
    r"(?<!\d)(?<!\d\.)(?P<first>\d\d?)"
    r"(?:(?P<mark>\.|/| ?\. (?=\d\d? ?\.(?!\d)))(?P<second>\d\d?)"
    r"(?P<dot> ?\.(?!\d))?(?!\d|\.\d)"
    r"(?:(?<=\.) (?P<year>[2-4]\d)(?<!2[0-4])(?![\d.:])|[ -](?P<full_year>20\d\d)(?!\d))?)"
)
_DASHED = re.compile(rf"({s.WEEKDAY},? ?)(\d\d?)-(\d\d)(?![\d-]|[./]\d)")
_JOINER = rf" ?[{s.DASH}{s.UNTIL}{s.AND}+/] ?{s.AT}? ?(?:{s.WEEKDAY},? ?)?"
_JOINED_TO_NEXT = re.compile(rf"{_JOINER}(?:{s.DAY}|\d\d?\.\d\d?\.)")
_JOINED_TO_DAY = re.compile(rf"({s.DAY}){_JOINER}$")
_TIME_BEFORE = re.compile(rf"(?:{s.LABEL}:?|{s.AT}|{s.CLOCK} ?[{s.DASH}{s.UNTIL}]) ?$")
_MARKS_A_TIME = re.compile(  # a word for both "at" and "to" stands before prices as well
    rf"(?:{s.LABEL}:?|(?<!{s.DASH}){s.AT}|{s.HOUR_BEFORE} ?{s.CLOCK} ?[{s.DASH}{s.UNTIL}]) ?$"
)
_TIME_AFTER = re.compile(rf"-{s.CLOCK}")
_ENDS_RANGE = re.compile(rf"{s.CLOCK}{_JOINER}$")
_CLOCK_FOLLOWS = re.compile(rf",? {s.AT}?{s.HOUR_BEFORE}? ?{s.CLOCK}")
_HAS_DAY = re.compile(rf"{s.DAY}|{s.RELATIVE_DAY}")


def settle_pairs(parts: Parts, text: str) -> str:
    """Replace each pair with a day or a clock, going by its shape and then its neighbours."""
    if not re.search(f"{s.DAY}|{s.MONTH}", text) and not _PAIR.search(text):
        return _DASHED.sub(lambda m: m[1] + _add_day(parts, m[2], m[3], "-"), text, count=1)
    for settle in (_by_shape, _by_neighbours):
        position = 0
        while match := _PAIR.search(text, position):
            replacement = settle(parts, match) or match[0]
            text = text[: match.start()] + replacement + text[match.end() :]
            position = match.start() + len(replacement)
    return text


def _by_shape(parts: Parts, match: re.Match[str]) -> str | None:
    first, second = int(match["first"]), int(match["second"])
    is_dotted = match["mark"] != "/"
    may_be_time = (
        match["mark"] == "."
        and len(match["second"]) == 2
        and (first, second) <= (24, 0)
        and second <= 59
    )
    may_swap = not is_dotted or parts.order in (Order.MONTH, Order.YEAR)
    may_be_day = (1 <= first <= 31 and 1 <= second <= 12) or (
        may_swap and 1 <= first <= 12 and 1 <= second <= 31
    )
    if may_be_time:
        return None if may_be_day else _as_clock(parts, match)
    is_decimal = is_dotted and len(match["second"]) == 1 and not match["dot"] and first <= 12
    if may_be_day and not (is_decimal and not re.search(s.WEEKDAY, match.string)):
        return _as_day(parts, match)
    return s.UNKNOWN


def _by_neighbours(parts: Parts, match: re.Match[str]) -> str:
    before, after = match.string[: match.start()], match.string[match.end() :]
    if not _HAS_DAY.search(before + after):
        is_labelled = _TIME_BEFORE.search(before) and _PAIR.search(after)
        return _as_clock(parts, match) if is_labelled else _as_day(parts, match)
    if _ENDS_RANGE.search(before) and _CLOCK_FOLLOWS.match(after):
        return _as_day(parts, match)
    if _TIME_BEFORE.search(before) and not _JOINED_TO_DAY.search(before):
        return _as_clock(parts, match)
    if _JOINED_TO_NEXT.match(after) or match["full_year"]:
        return _as_day(parts, match)
    first, second = int(match["first"]), int(match["second"])
    is_round = second % 5 == 0
    if joined := _JOINED_TO_DAY.search(before):
        start = parts.day(joined[1])
        goes_back = start.month == second and first < start.day
        is_time = is_round and not match["dot"] and (not start.weak or goes_back)
        if not is_time and not _TIME_AFTER.match(after):
            return _as_day(parts, match)
    elif not is_round or any(
        # "12.10, 19.10" is as likely two Mondays as ten past seven.
        day.month == second and day.year is None and (day.weak or match["dot"])
        for day in parts.days
    ):
        return _as_day(parts, match)
    return _as_clock(parts, match)


def _as_clock(parts: Parts, match: re.Match[str]) -> str:
    rest = match.string[match.end("second") : match.end()].lstrip(".")
    is_marked = _MARKS_A_TIME.search(match.string, 0, match.start())
    add = parts.add_clock if is_marked else parts.add_unmarked_clock
    return add(match["first"], match["second"]) + rest


def _as_day(parts: Parts, match: re.Match[str]) -> str:
    symbol = _add_day(parts, match["first"], match["second"], match["mark"].strip())
    day = parts.day(symbol)
    if year := match["year"] or match["full_year"]:
        day.year = parts.full_year(year)
    day.weak = not (match["dot"] or year)
    return symbol


def _add_day(parts: Parts, first: str, second: str, mark: str) -> str:
    return parts.add_day(parts.numeric_day(int(first), int(second), mark, None))
