"""Which columns, put together, say when a row's event is."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import product
from zoneinfo import ZoneInfo

from eventcrawl.extract.plain.columns import Column, completed
from eventcrawl.extract.plain.groups import Group
from eventcrawl.extract.plain.headings import boxes_above, branch_of, heading_columns
from eventcrawl.extract.plain.outline import Box
from eventcrawl.extract.plain.texts import Texts, has_year
from eventcrawl.parsing.dates import When
from eventcrawl.parsing.text import clean

_ISO_DAY = r"20\d\d-\d\d-\d\d"
_STAMP = re.compile(_ISO_DAY)
_ZONED = re.compile(r"\d:\d\d.*(?:Z|[+-]\d\d:?\d\d)$")
_DATE_ATTRIBUTE = re.compile(r"datetime|content|data-[\w-]*(?:date|day|start|time)[\w-]*")
_CONTEXT_WEIGHTS = {"self": 1.0, "following": 0.92, "heading": 0.9}

Parts = dict[str, Column]  # in the order in which their texts are joined


@dataclass
class Schedule:
    parts: Parts
    texts: list[str]
    whens: list[When | None]
    score: float

    @property
    def read(self) -> float:
        return sum(when is not None for when in self.whens) / len(self.whens)

    @property
    def timed(self) -> float:
        return sum(bool(when and not when.all_day) for when in self.whens) / len(self.whens)


def choose_schedule(
    group: Group,
    columns: list[Column],
    texts: Texts,
    weigh: Callable[[Column], float] = lambda column: 1.0,
) -> Schedule | None:
    """Take the best few ways to read the date, and add to each the times that improve it."""

    def rated(parts: Parts) -> Schedule:
        return _rate(parts, texts, min(map(weigh, parts.values())))

    clocks = _best(_clock_columns(columns, texts), weigh, 6)
    dates = sorted(map(rated, _dates(group, columns, texts, weigh)), key=lambda s: -s.score)
    bare = [schedule for schedule in dates if schedule.timed < 0.5]
    with_time = [schedule for schedule in dates if schedule.timed >= 0.5]
    best = None
    for schedule in with_time[:2] + bare[:3]:
        for name in ("time", "show"):
            taken = schedule.parts.values()
            free = [clock for clock in clocks if not any(map(clock.overlaps, taken))]
            options = [rated(schedule.parts | {name: completed(clock, free)}) for clock in free]
            schedule = max([schedule, *options], key=lambda option: option.score)
        if schedule.read >= 0.3 and (best is None or schedule.score > best.score):
            best = schedule
    return best


def _rate(parts: Parts, texts: Texts, weight: float) -> Schedule:
    columns = list(parts.values())
    rows = zip(*(column.values for column in columns), strict=True)
    written = [clean(" ".join(values)) if values[0] else "" for values in rows]
    whens = [texts.when(text) if text else None for text in written]
    total = sum(
        _worth(text, when, texts) for text, when in zip(written, whens, strict=True) if when
    )
    if len(whens) > 2 and len({when and when.starts_at for when in whens}) == 1:
        total *= 0.6
    for name, column in parts.items():
        weight *= 1 if name == "year" else _CONTEXT_WEIGHTS.get(column.rule.context, 0.88)
        weight *= (1 - column.cost / 1000) * 0.99
        weight *= 0.96 if name != "year" and (column.rule.regex or column.rule.without) else 1
        weight *= 0.6 if column.roles & {"posted", "length"} else 1
        weight *= 0.9 if column.roles & {"end", "doors"} else 1.01 if "when" in column.roles else 1
        # Sites often stamp a wall time with the wrong offset; what they show is what they mean.
        weight *= 0.85 if column.share(_ZONED.search) > 0.5 else 1
    first = min((box.order for column in columns[-1:] for box in column.examples[:1]), default=0)
    return Schedule(parts, written, whens, weight * total / len(whens) - first * 1e-7)


def _worth(text: str, when: When, texts: Texts) -> float:
    shape = texts.shape(text)
    worth = 1 + 0.12 * has_year(text) + 0.02 * shape.has_weekday + 0.06 * bool(when.ends_at)
    if not when.all_day:
        hour = when.starts_at.astimezone(ZoneInfo(texts.zone)).hour
        worth += 0.1 if 0 < hour < 7 else 0.6
        if when.doors_at and when.doors_at < when.starts_at:
            worth += 0.1
        elif when.doors_at:
            worth -= 0.15
    coverage = 1 if _STAMP.match(text) else shape.coverage
    return worth * (0.5 + 0.5 * coverage) * (1 if texts.is_upcoming(when) else 0.8)


def _best(columns: list[Column], weigh: Callable[[Column], float], count: int) -> list[Column]:
    distinct: dict[tuple[str, ...], Column] = {}
    for column in sorted(columns, key=lambda c: (-round(c.fill, 1) * weigh(c), c.cost)):
        distinct.setdefault(tuple(column.values), column)
    return list(distinct.values())[:count]


def _clock_columns(columns: list[Column], texts: Texts) -> list[Column]:
    def is_clock(text: str) -> bool:
        shape = texts.shape(text)
        return shape.has_time and not shape.has_date and shape.coverage >= 0.3

    def is_price(column: Column) -> bool:
        """The "22.00" of `22.00<span>€</span>` is no time."""
        texts = (box.text for box in column.examples if column.rule.without)
        return any(re.search(r"\d\.\d\d ?[€£$]|[€£$] ?\d", text) for text in texts)

    return [c for c in columns if c.share(is_clock) >= 0.6 and not is_price(c)]


def _dates(
    group: Group, columns: list[Column], texts: Texts, weigh: Callable[[Column], float]
) -> Iterator[Parts]:
    def is_date(text: str) -> bool:
        shape = texts.shape(text)
        return shape.has_date and shape.coverage >= 0.4

    def having(test: Callable[[str], object], among: list[Column], count: int) -> list[Column]:
        return _best([column for column in among if column.share(test) >= 0.6], weigh, count)

    dates = having(is_date, columns, 8)
    dates = [completed(date, dates) for date in dates]
    stamps = _best([stamp for column in columns for stamp in _stamps(column)], weigh, 4)
    days = having(texts.is_day, columns, 3)
    above: list[Column] = []
    complete = [date for date in dates + stamps if date.fill > 0.9]
    if len(group.rows) > 1 and not any(date.share(has_year) > 0.5 for date in complete):
        above = _headings(group, texts, is_date, [] if complete else dates)
        stamps += [] if complete else _stamps_above(group)
    months = having(texts.is_month, columns, 2) + having(texts.is_month, above, 2)
    years = having(re.compile(r"20\d\d\W?").fullmatch, columns, 1)
    years += [month.matching(r"20\d\d") for month in months if month.share(has_year) > 0.9][:1]

    for date in dates + stamps + ([] if complete else _days_above(group, above, dates, texts)):
        yield {"date": date}
        if date.share(lambda text: has_year(text) or texts.shape(text).has_time) < 0.5:
            yield from ({"date": date, "year": year} for year in years if _agree(date, year))
    for day, month in product(days, months):
        yield {"day": day, "month": month}
        if month.share(has_year) < 0.5:
            yield from ({"day": day, "month": month, "year": year} for year in years)
    if not complete:
        yield from _days_with_clocks(columns, having(texts.is_month, above, 1), texts)


def _days_above(group: Group, above: list[Column], own: list[Column], texts: Texts) -> list[Column]:
    """A day's heading is a date and little else, in a block that says little else."""

    def is_heading(column: Column) -> bool:
        if column.share(lambda text: texts.shape(text).has_date and texts.is_when(text)) < 0.8:
            return False
        pairs = [(box, row) for box, row in zip(column.boxes, group.sample, strict=True) if box]
        if any(group.row_of(box) for box, _ in pairs):
            return True
        rows_are_dated = any(date.fill > 0.3 and date.rule.context == "self" for date in own)
        return not rows_are_dated and all(branch_of(*pair).size < 300 for pair in pairs)

    return sorted(filter(is_heading, above), key=lambda column: (-column.fill, column.cost))[:3]


def _agree(date: Column, year: Column) -> bool:
    """A year above the rows is theirs only if it has company: a lone one may be the season's."""
    return year.rule.context != "heading" or len(set(year.examples)) > 1 or len(date.values) < 3


def _days_with_clocks(columns: list[Column], months: list[Column], texts: Texts) -> Iterator[Parts]:
    """Read rows such as "Fri 7, 8pm" under a month, where no element holds the day alone."""
    for column, month in product(columns, months):
        day = column.matching(r"^\D{0,12}\b(\d\d?)(?:st|nd|rd|th|\.(?!\d))?(?![\w:.])", 3)
        if day.fill > 0.8 and not column.rule.regex and column.share(texts.is_when) > 0.8:
            clock = column.matching(r"^\D{0,12}\d\d?\S*\s([\s\S]+)", 3)
            yield {"day": day, "month": month, "clock": clock}


def _headings(
    group: Group, texts: Texts, is_date: Callable[[str], bool], partial: list[Column]
) -> list[Column]:
    def heads(box: Box) -> bool:
        short = 0 < box.size <= 60 and not group.rows_in(box)
        return short and (is_date(box.text) or texts.is_month(box.text))

    examples = [box for box in dict.fromkeys(boxes_above(group, 60)) if heads(box)][:8]
    # A table may give the day in the first of that day's rows only.
    examples += [box for date in partial[:2] for box in date.examples[:1]]
    return heading_columns(group, examples)


def _date_attributes(box: Box) -> list[str]:
    names = (name for name in box.attributes if _DATE_ATTRIBUTE.fullmatch(name))
    return [name for name in names if _STAMP.match(box.get(name)) and "end" not in name]


def _stamps(column: Column) -> Iterator[Column]:
    """Yield the machine-written dates in a column's attributes, with and without their time."""
    first = next(filter(None, column.boxes), None)
    if first is None or not column.is_whole:
        return
    for name in _date_attributes(first):
        stamp = column.attribute(name)
        yield stamp
        if any(len(value) > 10 for value in stamp.filled):
            yield stamp.matching(_ISO_DAY)


def _stamps_above(group: Group) -> list[Column]:
    """Find the day of a tab's panel or a calendar's cell in an attribute of it."""
    around = list(group.rows[0].ancestors(6))
    names = dict.fromkeys(name for box in around for name in _date_attributes(box))
    return [
        column.matching(_ISO_DAY) if column.share(_STAMP.fullmatch) < 1 else column
        for name in names
        for column in heading_columns(group, around[:1], name)
    ]
