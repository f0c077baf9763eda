"""Dated lines sorted into lists, each line with the lines that belong to it."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice, takewhile

from eventcrawl.extract.plain.lines import wording
from eventcrawl.extract.plain.lines.page_lines import Line
from eventcrawl.extract.plain.lines.tables import Tables
from eventcrawl.extract.plain.outline import MAX_DEPTH, Box, roles_in, roles_of
from eventcrawl.extract.plain.scanner import DateScanner, is_about_opening, local_day
from eventcrawl.parsing.dates import DateMention
from eventcrawl.parsing.status import read_status
from eventcrawl.parsing.text import fold
from eventcrawl.parsing.words import Phrases

REACH = 9  # lines on either side of a date that may belong to it
MAX_CARD = 25  # lines
LEAD = 60  # characters before a date that may say what it is
MAX_GAP = 40  # lines between two dates of one list
MAX_BYLINE = 80  # characters
POST_REACH = 2  # ancestors of a date that may name it a post's

_PAST = Phrases("page", "past")


@dataclass(eq=False)
class DatedLine:
    """A line that may give events, and the undated lines around it, nearest first."""

    line: Line
    dates: list[DateMention]
    above: list[Line] = field(default_factory=list)
    below: list[Line] = field(default_factory=list)
    has_card: bool = False  # an element holds it with those lines, and no other date
    headings: list[Line] = field(default_factory=list)  # over it and no other date

    @property
    def near(self) -> list[Line]:
        """Its own line, and all that may belong to it."""
        return [self.line, *self.above, *self.below, *self.headings]


@dataclass(eq=False)
class LineList:
    """Dated lines that look alike, under the same headings."""

    rows: list[DatedLine]
    head: list[Line]  # of their column, in a table
    headings: list[Line]  # over all of them, nearest first


def find_lists(lines: list[Line], scanner: DateScanner) -> list[LineList]:
    """Return the page's lists in its order, without the dates that words mark as something else."""
    dated = _without_papers([line for line in lines if line.dates], scanner)
    under = Counter(heading for line in dated for heading in line.headings)
    tables = Tables(lines)
    lists: dict[object, list[list[DatedLine]]] = defaultdict(list)
    for before, line, after in zip([None, *dated], dated, [*dated[1:], None], strict=False):
        row = DatedLine(line, _own_dates(line, scanner))
        if not row.dates or _is_something_else(line, lines) or tables.is_a_lesser_date(line):
            continue
        _add_neighbours(row, lines, [other.box for other in (before, after) if other])
        row.headings = [heading for heading in line.headings if under[heading] == 1]
        shared = next((heading for heading in line.headings if under[heading] > 1), None)
        runs = lists[shared, line.block.path, tables.column_of(line), line.is_prose and line]
        if not runs or line.number - runs[-1][-1].line.number > MAX_GAP:
            runs.append([])
        runs[-1].append(row)
    found = [
        LineList(rows, tables.head_of(rows[0].line), _common_headings(rows))
        for runs in lists.values()
        for rows in runs
    ]
    return sorted(found, key=lambda each: each.rows[0].line.number)


def _without_papers(dated: list[Line], scanner: DateScanner) -> list[Line]:
    """Leave out the links that repeat the date above them, as those to its agenda do."""
    kept: list[Line] = []
    for line in dated:
        is_link = bool(line.link) and bool(kept) and line.block.path != kept[-1].block.path
        is_repeated = is_link and _day_in(line, scanner) == _day_in(kept[-1], scanner)
        if not is_repeated or (line.dates[0].has_time and not kept[-1].dates[0].has_time):
            kept.append(line)
    return kept


def _day_in(line: Line, scanner: DateScanner) -> object:
    when = scanner.when(line.dates[0].text)
    return f"{local_day(when, scanner):%m-%d}" if when else line


def _own_dates(line: Line, scanner: DateScanner) -> list[DateMention]:
    """Return the line's dates, less deadlines and those that it replaces."""

    def is_aside(date: DateMention) -> bool:
        lead = line.text[max(date.start - LEAD, 0) : date.start]
        return bool(lead) and scanner.shape(lead + date.text).ends_aside

    dates = [date for date in line.dates if not is_aside(date)]
    if len(dates) > 1 and not line.is_prose:
        statuses = {read_status(text, scanner.context.language).status for text in line.rest}
        both = scanner.when(line.text[dates[0].start : dates[-1].end])
        is_replaced = both is not None and both == scanner.when(dates[-1].text)
        return dates[-1:] if is_replaced or statuses & {"rescheduled", "postponed"} else dates[:1]
    return dates


def _is_something_else(line: Line, lines: list[Line]) -> bool:
    """Whether the line, its label or its heading makes a deadline, a closure or a post of it."""
    before = lines[line.number - 1].text if line.number else ""
    said = [" ".join(line.rest), before if before.endswith(":") else ""]
    nearest = [heading.text for heading in line.headings[:1]]
    said += [text for text in nearest if not wording.names_a_gathering(text)]
    around = (line.box, *line.box.ancestors(POST_REACH))
    return (
        any(wording.denies_an_event(text) or is_about_opening(text) for text in said)
        or (before.endswith(":") and "end" in roles_in(before) and not line.rest)
        or any(roles_of(box) & {"posted", "end"} for box in around if box.size <= MAX_BYLINE)
        or (
            not line.dates[0].has_year
            and any(_PAST.matches(fold(heading.text)) for heading in line.headings)
        )
    )


def _add_neighbours(row: DatedLine, lines: list[Line], other_dates: list[Box]) -> None:
    line = row.line
    around = (line.block, *line.block.ancestors(MAX_DEPTH))
    alone = list(takewhile(lambda box: not any(map(box.holds, other_dates)), around))
    card = line.cell.parent if line.cell else alone[-1] if alone else None
    reach = lines[max(line.number - MAX_CARD, 0) : line.number + MAX_CARD]
    inside = sum(card.holds(other.box) for other in reach) if card else 0
    row.has_card = bool(line.cell) or 1 < inside < MAX_CARD

    def side(step: int) -> Iterator[Line]:
        for number in range(line.number + step, len(lines) if step > 0 else -1, step):
            other = lines[number]
            if other.dates or (card and row.has_card and not card.holds(other.box)):
                return
            yield other

    row.above, row.below = list(islice(side(-1), REACH)), list(islice(side(1), REACH))


def _common_headings(rows: list[DatedLine]) -> list[Line]:
    return [heading for heading in rows[0].line.headings if heading in rows[-1].line.headings]
