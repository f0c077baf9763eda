"""The search for a page's best list, and for what else on the page is an event."""

from __future__ import annotations

import re
from dataclasses import replace
from datetime import datetime
from typing import Any

from eventcrawl.extract.plain.candidates import (
    Candidate,
    best_value,
    propose_list,
    propose_typed_list,
    rows_by_title,
)
from eventcrawl.extract.plain.layout import TriedLayout, combine, verify
from eventcrawl.extract.plain.outline import Box, Outline
from eventcrawl.extract.plain.rows import RowGroup, find_groups, find_seeds
from eventcrawl.extract.plain.scanner import DateScanner
from eventcrawl.extract.plain.single_event import propose_single_event
from eventcrawl.extract.plain.vetoes import Vetoes, are_alike, first_veto
from eventcrawl.extract.plain.weights import THRESHOLDS
from eventcrawl.parsing.text import clean

MAX_CANDIDATES = 14
MAX_VERIFIED = 4
MAX_LISTS = 3
MAX_SUGGESTIONS = 6
SHORT_LIST = 4  # rows


def best_extraction(outline: Outline, scanner: DateScanner) -> TriedLayout | None:
    """Return the page's best list or its one event, joined with what else on it is an event."""
    seeds = find_seeds(outline, scanner)
    lists = rank_lists(find_groups(outline, seeds, scanner), scanner)
    main = next(filter(None, (verify(each, scanner) for each in lists[:MAX_VERIFIED])), None)
    # Rows that were refused as news must not be read again, one at a time, as an event.
    sure = THRESHOLDS["search: confidence of a list that holds no single event"]
    taken = [each.group for each in lists if _is_self_contained(each) and each.confidence > sure]
    taken += [main.candidate.group] if main else []
    single = propose_single_event(outline, seeds, taken, scanner)
    if not any(map(_is_self_contained, lists)):
        main = _better_as_typed(main, seeds, scanner) or main
    if main is None:
        return verify(single, scanner) if single else None
    if single and first_veto(LIST_BESIDE_EVENT_VETOES, main.candidate, single):
        return verify(single, scanner) or main
    if single and _leads(single, main.candidate) and (event := verify(single, scanner)):
        both = _joined(main, event, scanner)
        if both is None and first_veto(UNJOINED_LIST_VETOES, main, event, scanner):
            return event
        main = both or main
    return _with_other_lists(main, lists, scanner)


def extraction_giving(
    outline: Outline, scanner: DateScanner, events: set[tuple[str, datetime]]
) -> TriedLayout | None:
    """Return a list, with any column for its titles, whose coming events are just these."""
    titles = {title for title, _ in events}
    for candidate in rank_lists(
        find_groups(outline, find_seeds(outline, scanner), scanner), scanner
    ):
        columns = [c for c in candidate.columns if titles & set(map(clean, c.filled))]
        for column in sorted(columns, key=lambda column: column.cost)[:MAX_VERIFIED]:
            tried = verify(replace(candidate, title=column), scanner)
            coming = (x for x in tried.dated if not scanner.is_over(x[1])) if tried else ()
            if {(clean(draft["title"]), when.starts_at) for draft, when in coming} == events:
                return tried
    return None


def _better_as_typed(
    main: TriedLayout | None, seeds: list[Box], scanner: DateScanner
) -> TriedLayout | None:
    """Return the page read as a typed programme, if that gives the events or their times."""
    if main and main.candidate.starts.timed:
        return None
    candidate = propose_typed_list(seeds, scanner)
    typed = verify(candidate, scanner) if candidate else None
    if typed is None or main is None:
        return typed
    return typed if _is_timed(typed.candidate) and len(typed.dated) >= len(main.dated) else None


def _with_other_lists(
    main: TriedLayout, lists: list[Candidate], scanner: DateScanner
) -> TriedLayout:
    taken = [main.candidate]
    for candidate in lists:
        if len(taken) < MAX_LISTS and all(_is_another_list(candidate, other) for other in taken):
            taken.append(candidate)
            if extraction := verify(candidate, scanner):
                main = _joined(main, extraction, scanner) or main
    return main


def _is_timed(candidate: Candidate) -> bool:
    return candidate.starts.timed > THRESHOLDS["starts: timed rows of a timed list"]


def _is_named(single: Candidate) -> bool:
    return single.confidence >= THRESHOLDS["single: confidence if named"]


def _is_in_the_margin(rows: Candidate, single: Candidate) -> bool:
    return bool(single.starts.timed) and rows.group.rows[0].in_margin


def _are_suggestions(rows: TriedLayout, event: TriedLayout, scanner: DateScanner) -> bool:
    """Whether the rows are few, and the event that the page's title names is not among them."""
    few = len(rows.drafts) <= MAX_SUGGESTIONS
    listed, own = rows.by_title_and_day(scanner), event.by_title_and_day(scanner)
    return few and _is_named(event.candidate) and not listed.keys() & own.keys()


def rank_lists(groups: list[RowGroup], scanner: DateScanner) -> list[Candidate]:
    """Return the groups that read as events, best first."""
    candidates: list[tuple[float, Candidate]] = []
    failed: list[set[Box]] = []
    for group in groups:
        if any(_cannot_beat(group, candidate, value, scanner) for value, candidate in candidates):
            continue
        rows = set(group.rows)
        most = THRESHOLDS["search: rows shared with a failed group"]
        if any(len(rows & other) > most * len(rows | other) for other in failed):
            continue
        if len(candidates) + len(failed) >= MAX_CANDIDATES:
            break
        if candidate := propose_list(group, scanner):
            finer = rows_by_title(candidate)
            by_title = propose_list(finer, scanner) if finer else None
            for found in filter(None, (candidate, by_title)):
                candidates.append((found.value(scanner), found))
        else:
            failed.append(rows)
    return [candidate for _, candidate in sorted(candidates, key=lambda pair: -pair[0])]


def _cannot_beat(group: RowGroup, candidate: Candidate, value: float, scanner: DateScanner) -> bool:
    """Whether the group is the candidate's rows again, mere parts of them, or too few to win."""
    if not _touch(group, candidate.group):
        return False
    if best_value(group) <= value:
        return True
    holders = [holder for row in group.rows if (holder := candidate.group.row_of(row))]
    least = THRESHOLDS["search: rows inside a better list"] * len(group.rows)
    if len(holders) < least or candidate.title.field.context != "self":
        return False
    is_sure = candidate.confidence > THRESHOLDS["search: confidence of a sure list"]
    if len(set(holders)) == len(group.rows):
        has_gaps = candidate.title.fill < THRESHOLDS["search: titled rows of a whole list"]
        if has_gaps and not candidate.starts.timed:  # its other rows are days' headings
            return False
        is_read = candidate.starts.read > THRESHOLDS["search: dated rows of a whole list"]
        return is_read and (_is_self_contained(candidate) or is_sure)
    return is_sure and not are_alike(group, scanner)


def _touch(a: RowGroup, b: RowGroup) -> bool:
    return any(b.row_of(row) or b.rows_in(row) for row in a.sample)


def _is_self_contained(candidate: Candidate) -> bool:
    """Whether the title and the whole start are inside the rows."""
    columns = [candidate.title, *candidate.starts.parts.values()]
    return all(column.field.context == "self" for column in columns)


def _is_running_order(rows: Candidate, single: Candidate) -> bool:
    """Whether the rows are times under one date on an event's page: the stages of its evening."""
    date = rows.starts.date
    is_one_day = date.field.context == "heading" and len(set(date.examples)) == 1
    is_unsure = rows.confidence < THRESHOLDS["search: confidence of a sure list"]
    return is_one_day and is_unsure and (bool(single.starts.timed) or _is_named(single))


def _is_another_list(candidate: Candidate, main: Candidate) -> bool:
    """Whether the candidate is surely a list of events, apart from the main one."""
    group, timed = candidate.group, _is_timed(candidate)
    # "8/10" under a review reads as a date too.
    dated = timed or all(re.search(r"[^\W\d]{2}|\d{4}|^$", t) for t in candidate.starts.written)
    if timed and len(group.rows) > SHORT_LIST:
        least = THRESHOLDS["search: confidence of a further timed list"]
    else:
        least = THRESHOLDS["search: confidence of a sure list"]
    sure = candidate.confidence >= least and dated and not group.rows[0].in_margin
    return sure and _is_self_contained(candidate) and not _touch(group, main.group)


def _leads(single: Candidate, main: Candidate) -> bool:
    """Whether the single event stands apart from the list, as its page's subject or a highlight."""
    mine, theirs = _sources(single), _sources(main)
    if any(box.holds(other) or other.holds(box) for box in mine for other in theirs):
        return False
    is_first = all(box.order < main.group.rows[0].order for box in mine)
    if single.starts.timed:
        return is_first or _is_named(single)
    return is_first and _is_named(single) and len(main.group.rows) <= MAX_SUGGESTIONS


def _sources(candidate: Candidate) -> list[Box]:
    columns = [candidate.title, *candidate.starts.parts.values()]
    return [box for column in columns for box in column.examples]


def _joined(main: TriedLayout, other: TriedLayout, scanner: DateScanner) -> TriedLayout | None:
    """Return one extraction for both, if the other's events are new and one recipe reads all."""
    if any(extraction.layout.split or extraction.layout.past for extraction in (main, other)):
        return None
    known, added = main.by_title_and_day(scanner), other.by_title_and_day(scanner)
    repeated = known.keys() & added.keys()
    # Teasers repeat the list, often with the doors for the start or with no time at all.
    if 2 * len(repeated) > len(added) or any(known[key] != added[key] for key in repeated):
        return None
    if not any(scanner.is_upcoming(when) for _, when in other.dated):
        return None
    outline = main.candidate.group.rows[0].outline
    wanted = main.drafts + other.drafts
    known_parts = main.parts or [main.layout]
    for parts in ([*known_parts, other.layout], [other.layout, *known_parts]):
        layout = combine(parts)
        drafts, boxes = layout.read(outline)
        if sorted(map(_spelled, drafts)) == sorted(map(_spelled, wanted)):
            whens = scanner.when_rows([clean(draft.get("when", "")) for draft in drafts])
            return TriedLayout(main.candidate, layout, drafts, whens, boxes, parts)
    return None


def _spelled(draft: dict[str, Any]) -> str:
    return repr(sorted(draft.items()))


LIST_BESIDE_EVENT_VETOES: Vetoes[Candidate, Candidate] = {
    "list in the margin": _is_in_the_margin,
    "running order": _is_running_order,
}
# For a list that no one recipe can read together with the event.
UNJOINED_LIST_VETOES: Vetoes[TriedLayout, TriedLayout, DateScanner] = {
    "suggestions": _are_suggestions
}
