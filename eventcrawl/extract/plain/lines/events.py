"""What the dated lines of a page give: starts, each with what is known of it, and each once."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, replace
from datetime import date
from typing import Literal

from eventcrawl.extract.plain.lines import wording
from eventcrawl.extract.plain.lines.lists import DatedLine, LineList
from eventcrawl.extract.plain.outline import Effort
from eventcrawl.parsing.dates import When
from eventcrawl.parsing.text import fold

LEAST_ROWS = 3  # of a list that no word calls a list of events


@dataclass(frozen=True, eq=False)
class LineEvent:
    """One start that a dated line gives. With no `title`, it is not known to be an event."""

    title: str
    when: When
    day: date
    written: str
    row: DatedLine
    found: LineList
    year: Literal["written", "heading", "guessed"]  # a weekday is as good as written
    time: Literal["own", "stated", "none"]
    title_score: float = 0  # 0 if the title is that of the whole list
    is_gathering: bool = False  # by the words of its line or its headings
    status: str | None = None
    link: str = ""

    @property
    def has_own_title(self) -> bool:
        return self.title_score > 0

    @property
    def is_in_grid(self) -> bool:
        return not self.row.dates

    def stands_by(self, title: str) -> bool:
        """Whether the title is in one of the lines that belong to it."""
        words = fold(title)
        return bool(words) and any(words in line.words for line in self.row.near)


def distinct_events(events: list[LineEvent], effort: Effort) -> list[LineEvent]:
    """Return the titled events, without those that name another's again, as its agenda does."""
    kept: dict[date, list[LineEvent]] = defaultdict(list)
    titled = [event for event in events if event.title]
    days: dict[LineList, set[When]] = defaultdict(set)
    for event in events:
        days[event.found].add(event.when)
    # Many rows with one start, which another list has too, are the items of its agenda.
    items = {found for found in days if len(days[found]) == 1 and len(found.rows) >= LEAST_ROWS}

    def rank(event: LineEvent) -> tuple[bool, int]:
        return event.row.line.is_prose or event.found in items, -len(event.found.rows)

    def repeats(event: LineEvent, other: LineEvent) -> bool:
        is_item = event.found in items and other.found not in items and event.when == other.when
        return is_item or _repeats(event, other)

    for event in sorted(titled, key=rank):
        others = kept[event.day]
        effort.spend(len(others))
        same = next((n for n, other in enumerate(others) if repeats(event, other)), None)
        if same is None:
            others.append(event)
            continue
        first = replace(others[same], status=others[same].status or event.status)
        is_better_timed = event.time == "own" and first.time != "own"
        others[same] = replace(first, when=event.when, time="own") if is_better_timed else first
    # A notice that calls off the day's one event need not be a row, or name it.
    for event in events:
        if event.status and not event.title and len(only := kept[event.day]) == 1:
            only[0] = replace(only[0], status=only[0].status or event.status)
    return sorted((x for day in kept.values() for x in day), key=lambda x: x.row.line.number)


def _repeats(event: LineEvent, other: LineEvent) -> bool:
    if event.time == other.time != "none" and event.when.starts_at != other.when.starts_at:
        return False
    if fold(event.title) == fold(other.title):
        return True
    is_a_part = event.row.has_card and event.stands_by(other.title)
    if event.found is other.found:
        is_lesser = event.time == "none" and (is_a_part or event.title_score < other.title_score)
        return is_lesser or _is_a_paper(event) or _is_a_paper(other)
    are_headed = not (event.row.line.is_prose or event.has_own_title or other.has_own_title)
    if are_headed and wording.name_different_things(event.title, other.title):
        return False
    is_alone = len(event.found.rows) < LEAST_ROWS
    is_unnamed = other.has_own_title and not event.has_own_title and event.when == other.when
    return _is_a_paper(event) or is_a_part or is_alone or is_unnamed or event.time == "own"


def _is_a_paper(event: LineEvent) -> bool:
    return wording.names_papers(event.row.line.text)
