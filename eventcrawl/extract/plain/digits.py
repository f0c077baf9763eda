"""Dates and times whose numbers stand in elements of their own, or in a link."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import permutations

from eventcrawl.extract.plain.columns import Column
from eventcrawl.extract.plain.hints import roles_of

Parts = dict[str, Column]  # in the order in which their texts are joined

_NUMBER = r"^\W?(\d\d?)\W?$"
_LINKED_DAY = r"20\d\d[-/][01]\d[-/][0-3]\d"
_GLUED = re.compile(r"(?:[01]?\d|2[0-3]) ?[0-5][05](?: ?(?:h|Uhr))?")
_JOINTS = {"second_number": "/", "short_year": "/", "minutes": ":"}


def joint_before(name: str) -> str:
    """Return what joins the part of this name to the one before it."""
    return _JOINTS.get(name, " ")


def numeric_dates(columns: list[Column]) -> Iterator[Parts]:
    """Yield neighbours such as `<b>05</b><b>03</b><b>27</b>`, in the order of the page."""
    numbers = _numbers(columns)
    for first, second in permutations(numbers, 2):
        if _are_neighbours(first, second) and _look_like_a_date(first, second):
            parts = {"day": first, "second_number": second}
            yield parts
            for year in numbers:
                if _are_neighbours(second, year) and len(set(year.filled)) <= 2:
                    yield parts | {"short_year": year}


def glued_clocks(columns: list[Column]) -> Iterator[Parts]:
    """Yield the hour and minutes of `20<sup>30</sup>`."""
    for column in columns:
        is_split = column.is_whole and all(box.children for box in column.examples)
        if is_split and column.share(_GLUED.fullmatch) == column.fill == 1:
            hour, minutes = column.matching(r"^(\d\d?) ?\d\d\D*$"), column.matching(r"(\d\d)\D*$")
            yield {"time": hour, "minutes": minutes}


def linked_dates(columns: list[Column], days: list[Column]) -> Iterator[Column]:
    """Yield the dates in links that end in the day shown. Any other may be the day of posting."""
    shown = [day.matching(r"\d+").values for day in days]
    for column in columns if days else ():
        if column.is_whole and any(box and box.tag == "a" for box in column.boxes[:1]):
            linked = column.attribute("href").matching(_LINKED_DAY)
            ends = [value[-2:].lstrip("0") for value in linked.values]
            if linked.fill > 0.8 and any(ends == [n.lstrip("0") for n in day] for day in shown):
                yield linked


def _look_like_a_date(first: Column, second: Column) -> bool:
    """Scores and counts stand in pairs too, with no leading zero, dot or name that says a date."""
    numbers = first.filled + second.filled
    a, b = first.examples[0], second.examples[0]
    named = any(roles_of(box) & {"when", "month"} for box in (a, b, *a.ancestors(1)))
    dotted = a.outline.text(a.start, b.start).endswith((".", "/"))
    padded = all(len(number) == 2 for number in numbers) and min(numbers) < "10"
    return len(set(numbers)) > 3 and (named or dotted or padded)


def _numbers(columns: list[Column]) -> list[Column]:
    found: dict[tuple[str, ...], Column] = {}
    for column in sorted(columns, key=lambda column: column.cost):
        if len(column.values) > 2 and column.fill == 1 and column.is_whole:
            if all(value.isdecimal() and len(value) <= 2 for value in column.values):
                found.setdefault(tuple(column.values), column)
            elif column.share(re.compile(_NUMBER).match) == 1:
                found.setdefault(tuple(column.values), column.matching(_NUMBER))
    return list(found.values())[:6]


def _are_neighbours(first: Column, second: Column) -> bool:
    for a, b in zip(first.boxes, second.boxes, strict=True):
        if not (a and b and 0 < b.order - a.last <= 4):
            return False
        if any(map(str.isalnum, a.outline.text(a.end, b.start))):
            return False
    return True
