"""The passages of a page that name coming days, and the events that quotations point at in them.

A quotation only finds a place in a line. What is read is the date or time that stands there, whole,
so "5 March" cannot be cut from "25 March 2019".
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from eventcrawl.extract.page import Page
from eventcrawl.extract.plain.lines import wording
from eventcrawl.extract.plain.lines.page_lines import MAX_LINE, Line, read_lines
from eventcrawl.extract.plain.lines.titles import may_be_a_title
from eventcrawl.extract.plain.outline import MAX_DEPTH, Effort, Outline
from eventcrawl.extract.plain.scanner import DateScanner
from eventcrawl.model.context import Context
from eventcrawl.model.draft import Draft, as_draft
from eventcrawl.parsing.dates import DateMention, When
from eventcrawl.parsing.status import read_status
from eventcrawl.parsing.words import fold_letters

MAX_PASSAGE = 4000  # characters, unless one date's lines are more
AROUND = 4  # lines on either side of a date
HEADINGS = 3  # over a date

Quotations = Mapping[str, str]
"""One event's `title`, `date`, `time`, `place` and `status`, as far as they are given."""


class _Spot(NamedTuple):
    line: Line
    start: int
    end: int

    @property
    def text(self) -> str:
        return self.line.text[self.start : self.end]

    def among(self, mentions: Sequence[DateMention]) -> DateMention | None:
        return next((x for x in mentions if x.start < self.end and self.start < x.end), None)


@dataclass(frozen=True)
class Passage:
    """Some of a page's lines, in their order."""

    lines: list[Line]
    scanner: DateScanner

    @property
    def text(self) -> str:
        return "\n".join(line.text[:MAX_LINE] for line in self.lines)

    def quotes(self, event: Quotations) -> bool:
        """Whether the event's title and date both stand in the passage."""
        return self._title_and_date(event) is not None

    def drafts(self, events: Sequence[Quotations]) -> list[Draft]:
        """Return a draft for each start that is pointed at. What is not quoted is left out."""
        return [draft for event in events for draft in self._drafts(event)]

    def _drafts(self, event: Quotations) -> Iterator[Draft]:
        if (found := self._title_and_date(event)) is None:
            return
        title, line, date = found

        def beside(name: str) -> list[_Spot]:
            spots = self._spots(event.get(name, ""))
            return sorted(spots, key=lambda spot: _distance(spot, line, date))

        clocks = (x.among([m for m in x.line.mentions if not m.has_date]) for x in beside("time"))
        time = None if date.has_time else next(filter(None, clocks), None)
        written = f"{date.text}, {time.text}" if time else date.text
        place, status = (next((x.text for x in beside(name)), None) for name in ("place", "status"))
        for when in _whens(written, line, self.scanner):
            row = {"title": title.text, "when": written, "status": status}
            venue = place and {"written": place}
            more = {"venue_data": venue, "source_url": title.line.link or None}
            draft = as_draft(self.scanner.placed(row | more, when))
            if status and not self._is_known(status):
                draft["refused"] = ("unreadable_status", f"the page says {status!r}")
            yield draft

    def _is_known(self, status: str) -> bool:
        marked = read_status(status, self.scanner.context.language)
        return bool(marked.status or marked.sold_out)

    def _title_and_date(self, event: Quotations) -> tuple[_Spot, Line, DateMention] | None:
        """Return the places of the two that are nearest each other, and agree with the time."""
        titles = self._spots(event.get("title", ""))
        titles = [spot for spot in titles if may_be_a_title(spot.text, self.scanner)]
        times = self._spots(event.get("time", ""))

        def agrees(line: Line, date: DateMention) -> bool:
            has_it = any(time.line is line and time.among([date]) for time in times)
            return has_it or not (times and date.has_time)

        found = [
            (title, spot.line, date)
            for spot in self._spots(event.get("date", ""))
            if (date := spot.among(spot.line.dates)) and agrees(spot.line, date)
            for title in titles
        ]
        return min(found, key=lambda each: _distance(*each), default=None)

    def _spots(self, quotation: str) -> list[_Spot]:
        """Return where the words stand, in any letter case."""
        if not 0 < len(quotation) <= MAX_LINE:
            return []
        words = re.compile(rf"(?<!\w){re.escape(fold_letters(quotation))}(?!\w)")
        return [
            _Spot(line, *match.span())
            for line in self.lines
            for match in words.finditer(fold_letters(line.text[:MAX_LINE]))
        ]


def passages_of(page: Page, context: Context) -> list[Passage]:
    """Return the lines around each coming date, in passages. Raises CrawlError if too large."""
    effort = Effort(page.url)
    scanner = DateScanner(context, effort)
    lines = read_lines(Outline(page, effort), scanner)
    groups: list[set[Line]] = []
    for line in lines:
        whens = (when for date in line.dates for when in _whens(date.text, line, scanner))
        if all(map(scanner.is_over, whens)):
            continue
        around = lines[max(line.number - AROUND, 0) : line.number + AROUND + 1]
        own = {*around, *line.headings[:HEADINGS]}
        if groups and sum(len(x.text[:MAX_LINE]) for x in groups[-1] | own) <= MAX_PASSAGE:
            groups[-1] |= own
        else:
            groups.append(own)
    return [Passage(sorted(group, key=lambda line: line.number), scanner) for group in groups]


def _whens(written: str, line: Line, scanner: DateScanner) -> list[When]:
    years = wording.year_of_period([heading.text for heading in line.headings], scanner)
    return scanner.listed_days([written], years)[0]


def _distance(title: _Spot, line: Line, date: DateMention) -> tuple[int, ...]:
    """Measure by the element that holds both, then by lines; a date after its title is nearer."""
    around = (line.box, *line.box.ancestors(MAX_DEPTH))
    size = next((box.size for box in around if box.holds(title.line.box)), around[-1].size)
    is_before = (line.number, date.start) < (title.line.number, title.start)
    return size, abs(line.number - title.line.number), is_before, abs(date.start - title.start)
