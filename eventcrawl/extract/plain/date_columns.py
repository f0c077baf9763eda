"""The ways in which columns might give a row's date: whole, in pieces, or from a heading."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from itertools import permutations, product

from eventcrawl.extract.plain.columns import Column, completed
from eventcrawl.extract.plain.element_columns import boxes_above, branch_of, heading_columns
from eventcrawl.extract.plain.outline import Box, roles_of
from eventcrawl.extract.plain.rows import RowGroup
from eventcrawl.extract.plain.scanner import SCANNED, DateScanner, has_year
from eventcrawl.extract.plain.vetoes import Vetoes, first_veto
from eventcrawl.extract.plain.weights import THRESHOLDS
from eventcrawl.parsing.dates import When
from eventcrawl.parsing.words import printed

Weigh = Callable[[Column], float]  # a factor on a column's worth, by its place in the page
WhenParts = dict[str, Column]  # in the order in which their texts are joined

FEW_NUMBERS = 3  # distinct ones are too few to be days and months
MAX_NUMBER_COLUMNS = 6
NUMBER_REACH = 4  # elements between two numbers of a date
MAX_DATE_COLUMNS = 8
MAX_DAY_COLUMNS = 3
MAX_STAMP_COLUMNS = 4
MAX_MONTH_COLUMNS = 2
YEARS_AHEAD = 3
MAX_CHECKED_ROWS = 6  # that are checked against a heading's year
HALF_A_MONTH = 17  # days from the 15th, with room for zones
MAX_HEADING_BLOCK = 300  # characters in the block of a day's heading
CALENDAR_REACH = 300  # elements
MAX_DAYS_IN_ROW = 5  # more day numbers than this make a calendar
YEAR_REACH = 3  # elements between a date and its year
MAX_DATE_HEADING = 60  # characters
DATE_HEADING_REACH = 200  # elements before a row
MAX_HEADING_KINDS = 6
PANEL_REACH = 6  # ancestors of a row that may name its day

_CLOCK_AFTER_DAY = r"^\D{0,12}\d\d?\S*\s([\s\S]+)"
STAMP = re.compile(r"20\d\d-\d\d-\d\d")
_MACHINE_DAY = re.compile(rf"{STAMP.pattern}|20\d\d[01]\d[0-3]\d$")
_LAST_WORD = r"\S+(?: 20\d\d)?$"  # of "Events in March 2027"
_LEADING_DAY = rf"^\D{{0,12}}\b(\d\d?)(?:{printed('after_day')}|\.(?!\d))?(?![\w:.])"
_BARE_YEAR = re.compile(r"20\d\d")
_PANEL_DAY = r"(?<!\d)20\d\d-?[01]\d-?[0-3]\d(?!\d)"
_DATE_ATTRIBUTE = re.compile(r"datetime|content|data-[\w-]*(?:date|day|start|time)[\w-]*")
_NUMBER = r"^\W?(\d\d?)\W?$"
_LINKED_DAY = r"20\d\d[-/][01]\d[-/][0-3]\d"
_GLUED = re.compile(r"(?:[01]?\d|2[0-3]) ?[0-5][05](?: ?(?:h|Uhr))?")
_JOINTS = {"second_number": "/", "short_year": "/", "minutes": ":"}


def fullest(columns: list[Column], weigh: Weigh, count: int) -> list[Column]:
    """Return the `count` distinct columns that fill most rows, the cheaper first among equals."""
    distinct: dict[tuple[str, ...], Column] = {}
    for column in sorted(columns, key=lambda c: (-round(c.fill, 1) * weigh(c), c.cost)):
        distinct.setdefault(tuple(column.values), column)
    return list(distinct.values())[:count]


class _DateClues:
    """The columns that hold a whole date, or a day, a month or a year, in the rows or above."""

    def __init__(
        self, group: RowGroup, columns: list[Column], scanner: DateScanner, weigh: Weigh
    ) -> None:
        self.group, self.columns, self.scanner, self._weigh = group, columns, scanner, weigh
        dates = self.having(self.is_date, columns, MAX_DATE_COLUMNS)
        self.dates = [completed(date, dates) for date in dates]
        days = self.having(scanner.is_day, columns, MAX_DAY_COLUMNS)
        days = [day for day in days if not first_veto(DAY_VETOES, day, group)]
        stamps = [stamp for column in columns for stamp in _stamps(column)]
        self.stamps = fullest(stamps, weigh, MAX_STAMP_COLUMNS)
        self.stamps += list(_linked_dates(columns, days))[:1]

        enough = THRESHOLDS["dates: rows with a date of their own"]
        # The columns by which nearly every row has a date of its own.
        self.complete = [d for d in self.dates if d.fill * d.share(self.is_date) > enough]
        self.complete += [stamp for stamp in self.stamps if stamp.fill > enough]
        self.above: list[Column] = []
        if len(group.rows) > 1 and not any(map(_has_years, self.complete)):
            partial = [] if self.complete else self.dates
            self.above = _date_headings(group, scanner, self.is_date, partial)
            self.stamps += [] if self.complete else _stamps_above(group)

        self.days = days or ([] if self.complete else self.having(scanner.is_day, self.above, 1))
        self.months = self._months()
        self.years = self._years()

    def is_date(self, text: str) -> bool:
        shape = self.scanner.shape(text)
        return shape.has_date and shape.coverage >= THRESHOLDS["dates: coverage of a date"]

    def having(
        self, test: Callable[[str], object], among: list[Column], count: int
    ) -> list[Column]:
        """Return the `count` fullest columns most of whose values pass the test."""
        least = THRESHOLDS["dates: values of the column's kind"]
        return fullest([c for c in among if c.share(test) >= least], self._weigh, count)

    def _months(self) -> list[Column]:
        scanner = self.scanner
        months = self.having(scanner.is_month, self.columns, MAX_MONTH_COLUMNS)
        months += self.having(scanner.is_month, self.above, MAX_MONTH_COLUMNS)
        wordy = [month for month in months if month.is_whole and month.share(scanner.is_when) < 1]
        return months + [month.matching(_LAST_WORD) for month in wordy]

    def _years(self) -> list[Column]:
        now = self.scanner.now.year
        coming = "|".join(map(str, range(now - 1, now + YEARS_AHEAD + 1)))
        years = self.having(re.compile(rf"(?:{coming})\W?").fullmatch, self.columns, 1)
        least = THRESHOLDS["dates: months with their year"]
        dated = [month for month in self.months if month.share(has_year) > least]
        return years + [month.matching(r"20\d\d") for month in dated[:1]]

    def years_of(self, column: Column) -> Iterator[Column]:
        return (year for year in self.years if _may_be_its_year(column, year))


def propose_dates(
    group: RowGroup, columns: list[Column], scanner: DateScanner, weigh: Weigh
) -> Iterator[WhenParts]:
    """Yield every way to put a row's date together that DATE_PROPOSERS offer."""
    clues = _DateClues(group, columns, scanner, weigh)
    return (parts for propose in DATE_PROPOSERS for parts in propose(clues))


def _whole_dates(clues: _DateClues) -> Iterator[WhenParts]:
    """Yield each date that one column holds, alone and with a year from elsewhere."""
    scanner = clues.scanner
    above = [] if clues.complete else _days_above(clues.group, clues.above, clues.dates, scanner)
    for date in clues.dates + clues.stamps + above:
        if year := _year_above(date, clues.months + clues.above, scanner):
            yield {"date": date, "year": year}
            continue
        yield {"date": date}
        closed = date.share(lambda text: has_year(text) or scanner.shape(text).has_time)
        if closed < THRESHOLDS["dates: values with a year"]:
            yield from ({"date": date, "year": year} for year in clues.years_of(date))


def _days_and_months(clues: _DateClues) -> Iterator[WhenParts]:
    for day, month in product(clues.days, clues.months):
        yield {"day": day, "month": month}
        if month.share(has_year) < THRESHOLDS["dates: values with a year"]:
            yield from ({"day": day, "month": month, "year": y} for y in clues.years_of(month))


def _numbers_apart(clues: _DateClues) -> Iterator[WhenParts]:
    if clues.complete or clues.months:
        return
    for parts in _numeric_dates(clues.columns):
        yield parts
        if "short_year" not in parts:
            years = clues.years_of(parts["second_number"])
            yield from (parts | {"short_year": year} for year in years)


def _days_with_clocks(clues: _DateClues) -> Iterator[WhenParts]:
    """Yield readings of "Fri 7, 8pm" under a month, where no element holds the day alone."""
    if clues.complete:
        return
    scanner, least = clues.scanner, THRESHOLDS["dates: rows with a day and a time"]
    for column, month in product(clues.columns, clues.having(scanner.is_month, clues.above, 1)):
        day = column.matching(_LEADING_DAY, "time within a line")
        if day.fill > least and not column.field.regex and column.share(scanner.is_when) > least:
            clock = column.matching(_CLOCK_AFTER_DAY, "time within a line")
            yield {"day": day, "month": month, "clock": clock}


def _has_years(date: Column) -> bool:
    return date.share(has_year) > THRESHOLDS["dates: values with a year"]


def _year_above(date: Column, headings: list[Column], scanner: DateScanner) -> Column | None:
    """Return the year of the heading over dates that have none, where it must be theirs."""
    if date.share(has_year) or date.field.context != "self":
        return None
    for heading in headings:
        if heading.field.context != "heading" or heading.field.regex or heading.share(has_year) < 1:
            continue
        year = heading.matching(r"20\d\d")
        rows = zip(heading.values, year.values, date.values, strict=True)
        said = [row for row in rows if all(row)][:MAX_CHECKED_ROWS]
        whens = [(text, scanner.when(f"{day} {number}")) for text, number, day in said]
        if not whens or not all(when for _, when in whens):
            continue
        if heading.share(_BARE_YEAR.fullmatch) == 1:
            # This year or the last, alone above the rows, may be when the season began.
            if len(set(year.filled)) > 1 or int(year.filled[0]) < scanner.now.year - 1:
                return year
        elif all(_is_in_month(when, scanner.when(f"15 {text}")) for text, when in whens):
            return year
    return None


def _is_in_month(when: When | None, middle: When | None) -> bool:
    return bool(when and middle and abs((when.starts_at - middle.starts_at).days) <= HALF_A_MONTH)


def _days_above(
    group: RowGroup, above: list[Column], own: list[Column], scanner: DateScanner
) -> list[Column]:
    """Return the headings that are a date and little else, in a block that says little else."""

    def is_heading(column: Column) -> bool:
        bare = column.share(lambda text: scanner.shape(text).has_date and scanner.is_when(text))
        if bare < THRESHOLDS["dates: headings that are only a date"]:
            return False
        pairs = [(box, row) for box, row in zip(column.boxes, group.sample, strict=True) if box]
        if any(group.row_of(box) for box, _ in pairs):
            return all(_inherits(row, group.row_of(box), scanner) for box, row in pairs)
        most = THRESHOLDS["dates: dated rows that rule out a heading"]
        if any(date.fill > most and date.field.context == "self" for date in own):
            return False
        return all(branch_of(*pair).size < MAX_HEADING_BLOCK for pair in pairs)

    headings = sorted(filter(is_heading, above), key=lambda column: (-column.fill, column.cost))
    return headings[:MAX_DAY_COLUMNS]


def _inherits(row: Box, dated: Box | None, scanner: DateScanner) -> bool:
    """Whether a row may take the day of the row `dated`: only in a table or a list of times."""
    if dated is None or dated is row:
        return True
    if dated.parent is not row.parent:
        return False
    return row.tag == "tr" or scanner.shape(row.text[:SCANNED]).has_time


def _is_a_calendar(day: Column, group: RowGroup) -> bool:
    """Whether the day is only the first of a week's or a month's day numbers in its row."""
    row = day.examples and group.row_of(day.examples[0])
    if not row or len(group.rows) == 1:
        return False
    alike = (box for box in row.descendants(CALENDAR_REACH) if box.path == day.examples[0].path)
    return sum(box.text.isdigit() for box in alike) > MAX_DAYS_IN_ROW


def _may_be_its_year(date: Column, year: Column) -> bool:
    """Whether the year stands by the date, or in one of several headings.

    A year far from the date may be a film's, and a lone one above the rows may be the season's.
    """
    if year.field.context == "heading":
        return len(set(year.examples)) > 1
    pairs = [(a, b) for a, b in zip(date.boxes, year.boxes, strict=True) if a and b]
    return all(abs(a.order - b.order) <= YEAR_REACH for a, b in pairs)


def _date_headings(
    group: RowGroup, scanner: DateScanner, is_date: Callable[[str], bool], partial: list[Column]
) -> list[Column]:
    """Return the columns of days, months and years that stand above the rows."""

    def is_heading(text: str) -> bool:
        if len(text) > MAX_DATE_HEADING:
            return False
        return (is_date(text) and scanner.is_when(text)) or is_period(text)

    def is_period(text: str) -> bool:
        return scanner.is_month(text) or bool(_BARE_YEAR.fullmatch(text))

    def heads(box: Box) -> bool:
        short = 0 < box.size <= MAX_DATE_HEADING and not group.rows_in(box)
        return short and (is_date(box.text) or is_period(box.text) or scanner.is_day(box.text))

    kinds: dict[tuple[int, str], Box] = {}
    for box in boxes_above(group, DATE_HEADING_REACH):
        kind = (box.path, box.get("class"))
        if kind not in kinds and len(kinds) < MAX_HEADING_KINDS and heads(box):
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
        if _says_more_than_the_day(stamp):
            yield stamp.matching(STAMP.pattern)


def _says_more_than_the_day(stamp: Column) -> bool:
    return any(len(value) > len("2000-01-01") for value in stamp.filled)


def _stamps_above(group: RowGroup) -> list[Column]:
    """Find the day of a tab's panel or a calendar's cell in an attribute of it."""
    around = list(group.rows[0].ancestors(PANEL_REACH))
    names = dict.fromkeys(name for box in around for name in _date_attributes(box))
    columns = (column for name in names for column in heading_columns(group, around[:1], name))
    stamps = [c.matching(STAMP.pattern) if _says_more_than_the_day(c) else c for c in columns]
    if any(re.search(_PANEL_DAY, box.get("id")) for box in around):
        panels = heading_columns(group, around[:1], "id", pattern=_PANEL_DAY)
        stamps += [panel.matching(_PANEL_DAY) for panel in panels]
    return stamps


def joint_before(name: str) -> str:
    """Return what joins the part of this name to the one before it."""
    return _JOINTS.get(name, " ")


def _numeric_dates(columns: list[Column]) -> Iterator[WhenParts]:
    """Yield neighbours such as `<b>05</b><b>03</b><b>27</b>`, in the order of the page."""
    numbers = _number_columns(columns)
    for first, second in permutations(numbers, 2):
        if _are_neighbours(first, second) and _look_like_a_date(first, second):
            parts = {"day": first, "second_number": second}
            yield parts
            for year in numbers:
                if _are_neighbours(second, year) and len(set(year.filled)) <= 2:
                    yield parts | {"short_year": year}


def glued_clocks(columns: list[Column]) -> Iterator[WhenParts]:
    """Yield the hour and minutes of `20<sup>30</sup>`."""
    for column in columns:
        is_split = column.is_whole and all(box.children for box in column.examples)
        if is_split and column.share(_GLUED.fullmatch) == column.fill == 1:
            hour, minutes = column.matching(r"^(\d\d?) ?\d\d\D*$"), column.matching(r"(\d\d)\D*$")
            yield {"time": hour, "minutes": minutes}


def _linked_dates(columns: list[Column], days: list[Column]) -> Iterator[Column]:
    """Yield the dates in links that end in the day shown. Any other may be the day of posting."""
    shown = [day.matching(r"\d+").values for day in days]
    for column in columns if days else ():
        if column.is_whole and any(box and box.tag == "a" for box in column.boxes[:1]):
            linked = column.attribute("href").matching(_LINKED_DAY)
            ends = [value[-2:].lstrip("0") for value in linked.values]
            is_shown = any(ends == [number.lstrip("0") for number in day] for day in shown)
            if is_shown and linked.fill > THRESHOLDS["dates: rows with a linked date"]:
                yield linked


def _look_like_a_date(first: Column, second: Column) -> bool:
    """Whether a leading zero, a dot or a name marks two numbers as a date, and not as a score."""
    numbers = first.filled + second.filled
    a, b = first.examples[0], second.examples[0]
    named = any(roles_of(box) & {"when", "month"} for box in (a, b, *a.ancestors(1)))
    dotted = a.outline.text(a.start, b.start).endswith((".", "/"))
    padded = all(len(number) == 2 for number in numbers) and min(numbers) < "10"
    return len(set(numbers)) > FEW_NUMBERS and (named or dotted or padded)


def _number_columns(columns: list[Column]) -> list[Column]:
    found: dict[tuple[str, ...], Column] = {}
    for column in sorted(columns, key=lambda column: column.cost):
        if len(column.values) > 2 and column.fill == 1 and column.is_whole:
            if all(value.isdecimal() and len(value) <= 2 for value in column.values):
                found.setdefault(tuple(column.values), column)
            elif column.share(re.compile(_NUMBER).match) == 1:
                found.setdefault(tuple(column.values), column.matching(_NUMBER))
    return list(found.values())[:MAX_NUMBER_COLUMNS]


def _are_neighbours(first: Column, second: Column) -> bool:
    """Whether in every row the second stands just after the first, with no word between."""
    for a, b in zip(first.boxes, second.boxes, strict=True):
        if not (a and b and 0 < b.order - a.last <= NUMBER_REACH):
            return False
        if any(map(str.isalnum, a.outline.text(a.end, b.start))):
            return False
    return True


DATE_PROPOSERS = (_whole_dates, _days_and_months, _numbers_apart, _days_with_clocks)
DAY_VETOES: Vetoes[Column, RowGroup] = {"calendar of days": _is_a_calendar}
