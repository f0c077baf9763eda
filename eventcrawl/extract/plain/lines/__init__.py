"""Events in a page's lines of text, however they are marked up.

It reads what no recipe can: a bare list of dates takes its title, its year and its time from the
text above it.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Literal

from eventcrawl.extract.plain.lines import wording
from eventcrawl.extract.plain.lines.events import LEAST_ROWS, LineEvent
from eventcrawl.extract.plain.lines.grids import read_grids
from eventcrawl.extract.plain.lines.lists import DatedLine, LineList, find_lists
from eventcrawl.extract.plain.lines.page_lines import Line, read_lines
from eventcrawl.extract.plain.lines.times import own_time, stated_time
from eventcrawl.extract.plain.lines.titles import gathering_of, own_titles
from eventcrawl.extract.plain.outline import Outline
from eventcrawl.extract.plain.scanner import DateScanner, local_day
from eventcrawl.extract.plain.titles import is_only_status
from eventcrawl.parsing.dates import DateMention, When
from eventcrawl.parsing.status import read_status

LINES_PER_STEP = 4


def read_dated_lines(outline: Outline, scanner: DateScanner) -> list[LineEvent]:
    """Return every start that the page's lines and grids give, past ones included."""
    lines = read_lines(outline, scanner)
    lists = find_lists(lines, scanner)
    listed = [event for found in lists for event in _read(found, lines, scanner)]
    return [*listed, *read_grids(lines, scanner)]


def _read(found: LineList, lines: list[Line], scanner: DateScanner) -> Iterator[LineEvent]:
    dated = [(row, mention) for row in found.rows for mention in row.dates]
    years = _years_over(found, scanner)
    own = {row: own_time(row, scanner) for row in found.rows}
    if len(found.rows) > 1 and [row for row in own if own[row]] == found.rows[-1:]:
        last = found.rows[-1]  # what follows a list is not its last row's
        own[last] = own[last] if last.has_card or len(last.line.mentions) > 1 else ""
    days = scanner.listed_days([mention.text for _, mention in dated], years)
    is_ahead = any(scanner.is_upcoming(when) for whens in days for when in whens)
    # Its name and its time are sought in all the page's lines.
    scanner.effort.spend(len(lines) // LINES_PER_STEP * is_ahead)
    name = gathering_of(found, lines, scanner) if is_ahead else None
    titles, score = own_titles(found, bool(name), scanner) if is_ahead else ({}, 0)
    said = [title.text for title in titles.values()]
    are_gatherings = any(map(wording.names_a_gathering, said)) if said else bool(name)
    is_timed = 2 * sum(bool(m.has_time or own[row]) for row, m in dated) > len(dated)
    stated = ""
    if is_ahead and not is_timed:
        stated = stated_time(found, lines, scanner, of_gatherings=are_gatherings)
    written = [
        mention.text
        if mention.has_time or _is_range(whens)
        else f"{mention.text}, {own[row] or stated}"
        for (row, mention), whens in zip(dated, days, strict=True)
    ]
    starts = scanner.listed_days(written, years) if is_ahead else days
    for (row, mention), text, timed, bare in zip(dated, written, starts, days, strict=True):
        title = titles.get(row)
        is_gathering = bool(name) or bool(title and wording.names_a_gathering(title.text))
        is_sure = _is_announced(row, mention, found, bool(years), is_gathering)
        is_own = mention.has_time or own[row]
        for when in timed or bare:
            yield LineEvent(
                title=(title.text if title else name or "") if is_sure else "",
                when=when,
                day=local_day(when, scanner),
                written=text.rstrip(", "),
                row=row,
                found=found,
                year=_source_of_year(mention, years),
                time="none" if when.all_day else "own" if is_own else "stated",
                title_score=score if title else 0,
                is_gathering=is_gathering,
                status=_status(row, found, scanner),
                link=title.line.link if title else "",
            )


def _is_range(whens: list[When]) -> bool:
    return any(when.ends_at for when in whens)


def _source_of_year(
    mention: DateMention, years: tuple[int, ...]
) -> Literal["written", "heading", "guessed"]:
    if mention.has_year:
        return "written"
    return "heading" if years else "written" if mention.has_weekday else "guessed"


def _years_over(found: LineList, scanner: DateScanner) -> tuple[int, ...]:
    """Return the year that the list's own first words or its nearest headings name."""
    first = found.rows[0]
    said = [] if found.rows[1:] else [first.line.text[: first.dates[0].start]]
    return wording.year_of_period([*said, *(x.text for x in found.head + found.headings)], scanner)


def _is_announced(
    row: DatedLine, mention: DateMention, found: LineList, has_year: bool, is_gathering: bool
) -> bool:
    """Whether enough speaks for a date to take it as an event's."""
    is_certain = has_year or mention.has_year or mention.has_weekday
    if row.line.is_prose:
        text = row.line.text
        is_said = wording.names_a_gathering(text) and wording.announces(text)
        return is_said and (is_certain or len(row.line.mentions) > 1 or mention.has_time)
    if len(found.rows) >= LEAST_ROWS:
        return is_certain or mention.has_time or is_gathering
    return is_gathering and (is_certain or mention.has_time)


def _status(row: DatedLine, found: LineList, scanner: DateScanner) -> str | None:
    is_starred = "*" in row.line.text  # then a footnote after the list is its own
    after = (found.rows[-1] if is_starred else row).below[:1]
    after = [line for line in after if line.text.startswith("*") == is_starred]
    badges = [line for line in after if is_only_status(wording.trimmed(line.text), scanner)]
    said = [*row.line.rest, *(x.text for x in (row.above + row.below if row.has_card else badges))]
    marks = (read_status(text, scanner.context.language).status for text in said)
    status = next((mark for mark in marks if mark in ("cancelled", "postponed")), None)
    is_new_date = row.dates[0] is not row.line.dates[0]
    return "rescheduled" if status == "postponed" and is_new_date else status
