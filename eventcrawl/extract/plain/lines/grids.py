"""A month's grid: days that are only numbers, each over the entries of its cell."""

from __future__ import annotations

import re
from calendar import monthrange
from collections.abc import Iterator
from datetime import date, timedelta
from itertools import takewhile
from typing import Literal, NamedTuple

from eventcrawl.extract.plain.lines import wording
from eventcrawl.extract.plain.lines.events import LineEvent
from eventcrawl.extract.plain.lines.lists import DatedLine, LineList
from eventcrawl.extract.plain.lines.page_lines import Line
from eventcrawl.extract.plain.lines.titles import may_be_a_title
from eventcrawl.extract.plain.outline import MAX_DEPTH, Box
from eventcrawl.extract.plain.scanner import DateScanner, has_year, local_day
from eventcrawl.extract.plain.weights import THRESHOLDS

WEEK = 7
SHORTEST_MONTH = 28  # days
MONTH_REACH = 25  # lines before a grid that may name its month
MAX_CELL_LINES = 60

_DAY_NUMBER = re.compile(r"(?:[^\W\d]{2,10}\.?,? )?(\d\d?)\.?(?: (?!\d?[ap]\.?m\b)(.*))?", re.I)


class _Day(NamedTuple):
    number: int
    line: Line
    entry: str  # what follows the number on its line


def read_grids(lines: list[Line], scanner: DateScanner) -> Iterator[LineEvent]:
    """Yield the entries of each grid whose month is beyond doubt."""
    for run in _runs(lines):
        numbers = [day.number for day in run]
        start = numbers.index(1) if 1 in numbers else len(run)
        month = [day for number, day in enumerate(run[start:], 1) if day.number == number]
        if len(month) < SHORTEST_MONTH:
            continue
        cells = _cells(run)
        before = lines[max(run[0].line.number - MONTH_REACH, 0) : run[0].line.number]
        first = _first_day(month, cells[start], before, scanner)
        found = LineList([], [], [])
        for index, (day, cell) in enumerate(zip(run, cells, strict=True)) if first else ():
            below = lines[day.line.number + 1 : day.line.number + MAX_CELL_LINES]
            inside = [line for line in below if cell.holds(line.box)]
            assert first is not None
            yield from _entries(first + timedelta(index - start), day, inside, found, scanner)


def _runs(lines: list[Line]) -> list[list[_Day]]:
    """Return the runs of numbers that count through a month, and perhaps into its neighbours."""
    runs: list[list[_Day]] = [[]]
    for line in lines:
        said = _DAY_NUMBER.fullmatch(line.text)
        if not said or line.dates or (said[2] and not line.cell and line.block.tag != "td"):
            continue
        day, run = _Day(int(said[1]), line, said[2] or ""), runs[-1]
        last = run[-1].number if run else 0
        if day.number == last + 1 or (day.number == 1 and last >= SHORTEST_MONTH):
            is_another = day.number == 1 and len(run) >= SHORTEST_MONTH and _is_apart(run, day)
            runs += [[]] * is_another
            runs[-1].append(day)
        elif not said[2] and day.number != last and (len(run) < 2 or _is_apart(run, day)):
            runs.append([day])
    return runs


def _is_apart(run: list[_Day], day: _Day) -> bool:
    """Whether the day is outside the element that holds the whole run."""
    around = run[0].line.box.ancestors(MAX_DEPTH)
    grid = next((box for box in around if box.holds(run[-1].line.box)), None)
    return grid is None or not grid.holds(day.line.box)


def _cells(run: list[_Day]) -> list[Box]:
    def cell(index: int) -> Box:
        box = run[index].line.box
        others = [day.line.box for day in run[max(index - 1, 0) : index + 2] if day != run[index]]
        alone = takewhile(lambda above: not any(map(above.holds, others)), box.ancestors(MAX_DEPTH))
        own = [box, *alone]
        return next((above for above in own if above.tag == "td"), own[-1])

    return list(map(cell, range(len(run))))


def _first_day(
    month: list[_Day], cell: Box, before: list[Line], scanner: DateScanner
) -> date | None:
    """Return the first of the one month that is named, and has this length and these weekdays."""
    said = [line.text for line in before] + wording.parts_of(cell.outline.title)
    names = [text for text in said if scanner.is_month(text)]
    is_a_week = cell.parent is not None and len(cell.parent.children) == WEEK
    opening = "1" if month[0].entry else month[0].line.text
    firsts = set()
    for name in list(filter(has_year, names)) or names:
        words = [w for w in name.split() if scanner.shape(w).has_month or has_year(w)]
        when = scanner.when(" ".join([opening, *words]))
        first = when and local_day(when, scanner)
        if first and monthrange(first.year, first.month)[1] == len(month):
            # A week begins on Monday or on Sunday.
            is_placed = cell.index in (first.weekday(), first.isoweekday() % WEEK)
            firsts |= {first} if is_placed or not is_a_week else set()
    return firsts.pop() if len(firsts) == 1 else None


def _entries(
    on: date, day: _Day, inside: list[Line], found: LineList, scanner: DateScanner
) -> Iterator[LineEvent]:
    """Yield an event for each line that may be a title; where some are links, only for those."""
    lines = [day.line] * bool(day.entry) + inside
    words = {line: line.rest[0] if line.rest else "" for line in lines}
    words[day.line] = wording.trimmed(words.get(day.line, "").removeprefix(str(day.number)))
    titled = [line for line in lines if words[line] and may_be_a_title(words[line], scanner)]
    titled = [line for line in titled if line.link or line.is_prominent] or titled
    times = [line for line in lines if line.mentions and not words[line]]
    step = -1 if times and titled and times[0].number < titled[0].number else 1
    for line in titled:
        beside = [line, *(time for time in times if time.number == line.number + step)]
        time = next((m.text for each in beside for m in each.mentions if not m.has_date), "")
        written = f"{on} {time}".strip()
        row = DatedLine(line, [], has_card=True)
        found.rows.append(row)
        if when := scanner.when(written):
            title = "" if wording.denies_an_event(words[line]) else words[line]
            score = THRESHOLDS["lines: least score of the titles"]
            timed: Literal["own", "none"] = "none" if when.all_day else "own"
            yield LineEvent(
                title, when, on, written, row, found, "written", timed, score, link=line.link
            )
