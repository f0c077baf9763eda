"""One reading of a page from two: its best layout's, and that of its dated lines."""

from __future__ import annotations

import math
from collections import defaultdict
from datetime import date
from statistics import fmean

from eventcrawl.extract.discovery import names_a_page
from eventcrawl.extract.plain.layout import TriedLayout
from eventcrawl.extract.plain.lines import wording
from eventcrawl.extract.plain.lines.events import LEAST_ROWS, LineEvent, distinct_events
from eventcrawl.extract.plain.lines.lists import LineList
from eventcrawl.extract.plain.lines.page_lines import MAX_LINE
from eventcrawl.extract.plain.row_checks import PlainRow, checked_rows
from eventcrawl.extract.plain.scanner import DateScanner, has_year, local_day
from eventcrawl.extract.plain.weights import (
    CHOICE_WEIGHTS,
    THRESHOLDS,
    Features,
    share,
    weighted_sum,
)
from eventcrawl.parsing.dates import When, find_mentions
from eventcrawl.parsing.text import fold

MAX_RATIO = 8  # between the readings' counts of events; a larger one says no more
FAR_AHEAD = 240  # days
LONG_GAP = 120  # days


def reconcile(
    tried: TriedLayout | None, events: list[LineEvent], scanner: DateScanner
) -> list[PlainRow]:
    """Return the layout's rows, corrected and added to by the lines; or the lines' if better."""
    coming = [each for each in events if not scanner.is_over(each.when)]
    coming = distinct_events(coming, scanner.effort)
    rows = _without_echoes(checked_rows(tried, events, scanner)) if tried else []
    ahead = [row for row in rows if row.when and row.title and not scanner.is_over(row.when)]
    if tried is None or _are_lines_better(tried, ahead, coming, events, scanner):
        rows = list(map(_row_of, coming))
    elif ahead:
        rows += map(_row_of, _further_lists(tried, ahead, coming, scanner))
    return _without_echoes(_without_stale(rows, scanner))


def _row_of(event: LineEvent) -> PlainRow:
    draft = {"title": event.title, "when": event.written, "status": event.status}
    return PlainRow(draft | {"source_url": event.link or None}, event.when, event)


def _are_lines_better(
    tried: TriedLayout,
    ahead: list[PlainRow],
    coming: list[LineEvent],
    events: list[LineEvent],
    scanner: DateScanner,
) -> bool:
    is_single = tried.candidate.beside is not None
    if is_single and _is_one_of_a_list(tried, events):
        return True
    if not (coming and ahead):
        # The teasers beside an event that is over belong to their own pages.
        return bool(coming) and (not is_single or any(each.is_gathering for each in coming))
    return weighted_sum(choice_features(tried, ahead, coming, scanner), CHOICE_WEIGHTS) > 0


def choice_features(
    tried: TriedLayout, ahead: list[PlainRow], coming: list[LineEvent], scanner: DateScanner
) -> Features:
    """Return the value of each entry of CHOICE_WEIGHTS, for the two readings' coming events."""
    candidate = tried.candidate
    dated = [(row, row.when, local_day(row.when, scanner)) for row in ahead if row.when]
    days = {event.day for event in coming}
    is_headed = candidate.title.field.context == "heading"
    ratio = math.log(len(coming) / len(ahead), MAX_RATIO)
    timed = share(event.time != "none" for event in coming)
    read = {day for _, _, day in dated}
    is_list = candidate.beside is None
    begun = {x.found for row, _, day in dated for x in row.inside if is_list and x.day == day}

    def names_nothing(title: str) -> bool:
        return wording.names_papers(title) or names_a_page(title)

    return {
        "the layout stands": 1,
        "its days are the lines' too": share(day in days for _, _, day in dated),
        "confidence in its titles": candidate.confidence,
        "its titles name papers or pages": share(names_nothing(row.title) for row in ahead)
        - share(names_nothing(event.title) for event in coming),
        "its titles stand over gatherings": is_headed and share(x.is_gathering for x in coming),
        "its dates stand outside its rows": candidate.starts.date.field.context == "heading",
        "its rows contradict their lines": share(
            bool(row.inside) and all(each.day != day for each in row.inside)
            for row, _, day in dated
        ),
        "it reads only part of a list": share(
            event.day not in read for event in coming if event.found in begun
        ),
        "it has one title, the lines many": is_list
        and len({row.title for row in ahead}) == 1
        and len({event.title for event in coming}) > 1,
        "the lines give more": min(max(ratio, 0), 1),
        "the lines give fewer": min(max(-ratio, 0), 1),
        "the lines have more times": max(timed - share(not w.all_day for _, w, _ in dated), 0),
        "score of the lines' titles": fmean(event.title_score for event in coming),
    }


def _is_one_of_a_list(tried: TriedLayout, events: list[LineEvent]) -> bool:
    """Whether what was read as the page's one event is only a row of a titled list."""
    box = tried.candidate.starts.date.examples[0]
    lists = {each.found for each in events if each.title and len(each.found.rows) >= LEAST_ROWS}
    return not tried.parts and any(
        box.holds(row.line.box) or row.line.box.holds(box) for each in lists for row in each.rows
    )


def _further_lists(
    tried: TriedLayout, ahead: list[PlainRow], coming: list[LineEvent], scanner: DateScanner
) -> list[LineEvent]:
    """Return the events of those lists that the layout did not read."""
    known: dict[date, list[str]] = defaultdict(list)
    for row in ahead:
        if row.when:
            known[local_day(row.when, scanner)].append(fold(row.title))
    lists: dict[LineList, list[LineEvent]] = defaultdict(list)
    for event in coming:
        lists[event.found].append(event)
    starts = {row.when for row in ahead}
    is_single = tried.candidate.beside is not None
    read = {each.found for row in ahead if not is_single for each in row.inside}
    column = tried.candidate.starts.date
    dates = column.examples if is_single or column.field.context != "self" else []

    def is_new(event: LineEvent) -> bool:
        title, titles = fold(event.title), known.get(event.day, [])
        if not event.has_own_title:
            return not titles
        if event.is_gathering and event.time != "none" and event.when in starts:
            return False
        return not any(title in other or other in title for other in titles)

    def is_apart(found: LineList, events: list[LineEvent]) -> bool:
        boxes = [row.line.box for row in found.rows]
        if boxes[0].in_margin or events[0].is_in_grid or found in read:
            return False
        if any(date.holds(box) or box.holds(date) for date in dates for box in boxes):
            return False
        if len(boxes) < LEAST_ROWS:
            is_stated = all(each.time == "own" and each.year == "written" for each in events)
            return is_stated and not is_single and all(each.is_gathering for each in events)
        if is_single:
            return not any(event.has_own_title for event in events)
        least = THRESHOLDS["lines: score of a further list's titles"]
        is_sure = all(x.is_gathering or x.title_score >= least for x in events)
        return (
            is_sure
            and share(map(is_new, events)) > THRESHOLDS["lines: new events of a further list"]
        )

    return [x for found, each in lists.items() if is_apart(found, each) for x in each if is_new(x)]


def _without_stale(rows: list[PlainRow], scanner: DateScanner) -> list[PlainRow]:
    """Leave out a row that only a guessed year puts long after the others: it is last year's."""

    def days_ahead(row: PlainRow) -> int:
        return (row.when.starts_at - scanner.now).days if row.when else 0

    guessed = [
        row for row in rows if days_ahead(row) > FAR_AHEAD and has_guessed_year(row, scanner)
    ]
    others = [days_ahead(row) for row in rows if row.when and row not in guessed]
    latest = max(others, default=FAR_AHEAD)
    last = guessed[-1] if guessed else None
    dated = [row for row in rows if row.when]
    is_last = last and dated[-1] is last and latest >= 0 and not wording.is_sentence(last.written)
    if is_last or min(map(days_ahead, guessed), default=0) - latest < LONG_GAP:
        return rows
    return [row for row in rows if row not in guessed]


def _without_echoes(rows: list[PlainRow]) -> list[PlainRow]:
    """Leave out a row that says only "Meeting" or the like, if another names what starts then."""
    first: dict[When | None, PlainRow] = {}
    for row in sorted(rows, key=lambda row: wording.is_general(row.title)):
        first.setdefault(row.when, row)

    def is_echo(row: PlainRow) -> bool:
        other = first[row.when]
        if not row.when or row.title == other.title or row.draft.get("source_url"):
            return False
        return wording.is_general(row.title) and wording.names_a_gathering(other.title)

    return [row for row in rows if not is_echo(row)]


def has_guessed_year(row: PlainRow, scanner: DateScanner) -> bool:
    if row.line:
        return row.line.year == "guessed"
    place = scanner.context
    mentions = find_mentions(row.written[:MAX_LINE], place.language, place.country)
    is_written = has_year(row.written) or not mentions or any(x.has_weekday for x in mentions)
    return not (is_written or any(each.year != "guessed" for each in row.inside))
