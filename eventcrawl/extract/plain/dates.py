"""The ways in which columns might give a row's date: whole, in pieces, or in a heading."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from itertools import product

from eventcrawl.extract.plain.columns import Column, completed
from eventcrawl.extract.plain.digits import Parts, linked_dates, numeric_dates
from eventcrawl.extract.plain.groups import Group
from eventcrawl.extract.plain.headings import boxes_above, branch_of, heading_columns
from eventcrawl.extract.plain.outline import Box
from eventcrawl.extract.plain.texts import Texts, has_year
from eventcrawl.parsing.dates import When
from eventcrawl.parsing.words import printed

STAMP = re.compile(r"20\d\d-\d\d-\d\d")
_MACHINE_DAY = re.compile(rf"{STAMP.pattern}|20\d\d[01]\d[0-3]\d$")
_LAST_WORD = r"\S+(?: 20\d\d)?$"  # of "Events in March 2027"
_LEADING_DAY = rf"^\D{{0,12}}\b(\d\d?)(?:{printed('after_day')}|\.(?!\d))?(?![\w:.])"
_BARE_YEAR = re.compile(r"20\d\d")
_PANEL_DAY = r"(?<!\d)20\d\d-?[01]\d-?[0-3]\d(?!\d)"
_DATE_ATTRIBUTE = re.compile(r"datetime|content|data-[\w-]*(?:date|day|start|time)[\w-]*")


def fullest(columns: list[Column], weigh: Callable[[Column], float], count: int) -> list[Column]:
    distinct: dict[tuple[str, ...], Column] = {}
    for column in sorted(columns, key=lambda c: (-round(c.fill, 1) * weigh(c), c.cost)):
        distinct.setdefault(tuple(column.values), column)
    return list(distinct.values())[:count]


def date_options(
    group: Group, columns: list[Column], texts: Texts, weigh: Callable[[Column], float]
) -> Iterator[Parts]:
    def is_date(text: str) -> bool:
        shape = texts.shape(text)
        return shape.has_date and shape.coverage >= 0.4

    def having(test: Callable[[str], object], among: list[Column], count: int) -> list[Column]:
        return fullest([column for column in among if column.share(test) >= 0.6], weigh, count)

    dates = having(is_date, columns, 8)
    dates = [completed(date, dates) for date in dates]
    stamps = fullest([stamp for column in columns for stamp in _stamps(column)], weigh, 4)
    days = [day for day in having(texts.is_day, columns, 3) if not _is_a_calendar(day, group)]
    stamps += list(linked_dates(columns, days))[:1]
    above: list[Column] = []
    complete = [date for date in dates if date.fill * date.share(is_date) > 0.9]
    complete += [stamp for stamp in stamps if stamp.fill > 0.9]
    if len(group.rows) > 1 and not any(date.share(has_year) > 0.5 for date in complete):
        above = _headings(group, texts, is_date, [] if complete else dates)
        stamps += [] if complete else _stamps_above(group)
    months = having(texts.is_month, columns, 2) + having(texts.is_month, above, 2)
    months += [m.matching(_LAST_WORD) for m in months if m.is_whole and m.share(texts.is_when) < 1]
    days = days or ([] if complete else having(texts.is_day, above, 1))
    coming = "|".join(str(texts.now.year + step) for step in range(-1, 4))
    years = having(re.compile(rf"(?:{coming})\W?").fullmatch, columns, 1)
    years += [month.matching(r"20\d\d") for month in months if month.share(has_year) > 0.9][:1]

    for date in dates + stamps + ([] if complete else _days_above(group, above, dates, texts)):
        if year := _year_above(date, months + above, texts):
            yield {"date": date, "year": year}
            continue
        yield {"date": date}
        if date.share(lambda text: has_year(text) or texts.shape(text).has_time) < 0.5:
            yield from ({"date": date, "year": year} for year in years if _agree(date, year))
    for day, month in product(days, months):
        yield {"day": day, "month": month}
        if month.share(has_year) < 0.5:
            near = (year for year in years if _agree(month, year))
            yield from ({"day": day, "month": month, "year": year} for year in near)
    if not complete and not months:
        for parts in numeric_dates(columns):
            yield parts
            if "short_year" not in parts:
                near = (year for year in years if _agree(parts["second_number"], year))
                yield from (parts | {"short_year": year} for year in near)
    if not complete:
        yield from _days_with_clocks(columns, having(texts.is_month, above, 1), texts)


def _year_above(date: Column, headings: list[Column], texts: Texts) -> Column | None:
    """Return the year of the heading over dates that have none, where it must be theirs."""
    if date.share(has_year) or date.rule.context != "self":
        return None
    for heading in headings:
        if heading.rule.context != "heading" or heading.rule.regex or heading.share(has_year) < 1:
            continue
        year = heading.matching(r"20\d\d")
        rows = zip(heading.values, year.values, date.values, strict=True)
        said = [row for row in rows if all(row)][:6]
        whens = [(text, texts.when(f"{day} {number}")) for text, number, day in said]
        if not whens or not all(when for _, when in whens):
            continue
        if heading.share(_BARE_YEAR.fullmatch) == 1:
            # This year or the last, alone above the rows, may be when the season began.
            if len(set(year.filled)) > 1 or int(year.filled[0]) < texts.now.year - 1:
                return year
        elif all(_is_in_month(when, texts.when(f"15 {text}")) for text, when in whens):
            return year
    return None


def _is_in_month(when: When | None, middle: When | None) -> bool:
    return bool(when and middle and abs((when.starts_at - middle.starts_at).days) <= 17)


def _days_above(group: Group, above: list[Column], own: list[Column], texts: Texts) -> list[Column]:
    """A day's heading is a date and little else, in a block that says little else."""

    def is_heading(column: Column) -> bool:
        if column.share(lambda text: texts.shape(text).has_date and texts.is_when(text)) < 0.8:
            return False
        pairs = [(box, row) for box, row in zip(column.boxes, group.sample, strict=True) if box]
        if any(group.row_of(box) for box, _ in pairs):
            return all(_inherits(row, group.row_of(box), texts) for box, row in pairs)
        rows_are_dated = any(date.fill > 0.3 and date.rule.context == "self" for date in own)
        return not rows_are_dated and all(branch_of(*pair).size < 300 for pair in pairs)

    return sorted(filter(is_heading, above), key=lambda column: (-column.fill, column.cost))[:3]


def _inherits(row: Box, dated: Box | None, texts: Texts) -> bool:
    """A row with no day takes that of the row before only in a table or a list of times."""
    if dated is None or dated is row:
        return True
    return dated.parent is row.parent and (row.tag == "tr" or texts.shape(row.text[:100]).has_time)


def _is_a_calendar(day: Column, group: Group) -> bool:
    """The first of a week's or a month's day numbers is not the day of its first event."""
    row = day.examples and group.row_of(day.examples[0])
    if not row or len(group.rows) == 1:
        return False
    alike = (box for box in row.descendants(300) if box.path == day.examples[0].path)
    return sum(box.text.isdigit() for box in alike) > 5


def _agree(date: Column, year: Column) -> bool:
    """A year far from the date is a film's; a lone one above the rows may be the season's."""
    if year.rule.context == "heading":
        return len(set(year.examples)) > 1
    pairs = [(a, b) for a, b in zip(date.boxes, year.boxes, strict=True) if a and b]
    return all(abs(a.order - b.order) <= 3 for a, b in pairs)


def _days_with_clocks(columns: list[Column], months: list[Column], texts: Texts) -> Iterator[Parts]:
    """Read rows such as "Fri 7, 8pm" under a month, where no element holds the day alone."""
    for column, month in product(columns, months):
        day = column.matching(_LEADING_DAY, 3)
        if day.fill > 0.8 and not column.rule.regex and column.share(texts.is_when) > 0.8:
            clock = column.matching(r"^\D{0,12}\d\d?\S*\s([\s\S]+)", 3)
            yield {"day": day, "month": month, "clock": clock}


def _headings(
    group: Group, texts: Texts, is_date: Callable[[str], bool], partial: list[Column]
) -> list[Column]:
    def is_heading(text: str) -> bool:
        if len(text) > 60:
            return False
        return (is_date(text) and texts.is_when(text)) or is_period(text)

    def is_period(text: str) -> bool:
        return texts.is_month(text) or bool(_BARE_YEAR.fullmatch(text))

    def heads(box: Box) -> bool:
        short = 0 < box.size <= 60 and not group.rows_in(box)
        return short and (is_date(box.text) or is_period(box.text) or texts.is_day(box.text))

    kinds: dict[tuple[int, str], Box] = {}
    for box in boxes_above(group, 200):
        kind = (box.path, box.get("class"))
        if kind not in kinds and len(kinds) < 6 and heads(box):
            kinds[kind] = box
    examples = list(kinds.values())
    # A table may give the day in the first of that day's rows only.
    examples += [box for date in partial[:2] for box in date.examples[:1]]
    return heading_columns(group, examples, is_wanted=is_heading)


def _date_attributes(box: Box) -> list[str]:
    names = (name for name in box.attributes if _DATE_ATTRIBUTE.fullmatch(name))
    return [name for name in names if _MACHINE_DAY.match(box.get(name)) and "end" not in name]


def _stamps(column: Column) -> Iterator[Column]:
    """Yield the machine-written dates in a column's attributes, with and without their time."""
    first = next(filter(None, column.boxes), None)
    if first is None or not column.is_whole:
        return
    for name in _date_attributes(first):
        stamp = column.attribute(name)
        yield stamp
        if any(len(value) > 10 for value in stamp.filled):
            yield stamp.matching(STAMP.pattern)


def _stamps_above(group: Group) -> list[Column]:
    """Find the day of a tab's panel or a calendar's cell in an attribute of it."""
    around = list(group.rows[0].ancestors(6))
    names = dict.fromkeys(name for box in around for name in _date_attributes(box))
    stamps = [
        column.matching(STAMP.pattern) if max(map(len, column.values)) > 10 else column
        for name in names
        for column in heading_columns(group, around[:1], name)
    ]
    if any(re.search(_PANEL_DAY, box.get("id")) for box in around):
        panels = heading_columns(group, around[:1], "id", pattern=_PANEL_DAY)
        stamps += [panel.matching(_PANEL_DAY) for panel in panels]
    return stamps
