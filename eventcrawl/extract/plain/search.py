"""The search for a page's best list, and for what else on the page is an event."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import Any

from eventcrawl.extract.plain.fit import TIME_BONUS, Fit, fit_rows
from eventcrawl.extract.plain.groups import Group, find_groups, find_seeds
from eventcrawl.extract.plain.layout import combine
from eventcrawl.extract.plain.outline import Box, Outline
from eventcrawl.extract.plain.regroup import rows_by_title
from eventcrawl.extract.plain.runs import fit_runs
from eventcrawl.extract.plain.showtimes import are_alike
from eventcrawl.extract.plain.single import NAMED, fit_single
from eventcrawl.extract.plain.texts import Texts
from eventcrawl.extract.plain.verdict import Trial, try_layout
from eventcrawl.parsing.text import clean

MAX_FITS = 14
MAX_TRIALS = 4
MAX_LISTS = 3
MAX_SUGGESTIONS = 6


def best_trial(outline: Outline, texts: Texts) -> Trial | None:
    def tried(fit: Fit | None) -> Trial | None:
        return try_layout(fit, texts) if fit else None

    seeds = find_seeds(outline, texts)
    fits = _fits(find_groups(outline, seeds, texts), texts)
    main = next(filter(None, map(tried, fits[:MAX_TRIALS])), None)
    # Rows that were refused as news must not be read again, one at a time, as an event.
    lists = [fit.group for fit in fits if _is_self_contained(fit) and fit.confidence > 0.6]
    single = fit_single(outline, seeds, lists + ([main.fit.group] if main else []), texts)
    is_loose = not any(map(_is_self_contained, fits))
    if is_loose and not (main and main.fit.schedule.timed):
        runs = tried(fit_runs(seeds, texts))
        if runs and (main is None or _adds_times(runs, main)):
            main = runs
    if main is None:
        return tried(single)
    if single and single.schedule.timed and main.fit.group.rows[0].in_margin:
        return tried(single) or main
    if (
        single
        and (single.schedule.timed or single.confidence >= NAMED)
        and _is_running_order(main.fit)
    ):
        return tried(single) or main
    if single and _leads(single, main.fit) and (event := tried(single)):
        both = _joined(main, event, texts)
        if both is None and single.confidence >= NAMED and _are_suggestions(main, event, texts):
            return event
        main = both or main
    taken = [main.fit]
    for fit in fits:
        if len(taken) < MAX_LISTS and all(_is_another_list(fit, other) for other in taken):
            taken.append(fit)
            if trial := tried(fit):
                main = _joined(main, trial, texts) or main
    return main


def _adds_times(runs: Trial, main: Trial) -> bool:
    return runs.fit.schedule.timed > 0.5 and len(runs.dated) >= len(main.dated)


def _are_suggestions(rows: Trial, event: Trial, texts: Texts) -> bool:
    few = len(rows.drafts) <= MAX_SUGGESTIONS
    return few and not rows.starts(texts).keys() & event.starts(texts).keys()


def _fits(groups: list[Group], texts: Texts) -> list[Fit]:
    """Return the groups that read as events, best first."""
    fits: list[tuple[float, Fit]] = []
    failed: list[set[Box]] = []
    for group in groups:
        if any(_cannot_beat(group, fit, value, texts) for value, fit in fits):
            continue
        rows = set(group.rows)
        if any(len(rows & other) > 0.9 * len(rows | other) for other in failed):
            continue
        if len(fits) + len(failed) >= MAX_FITS:
            break
        if fit := fit_rows(group, texts):
            finer = rows_by_title(fit)
            refit = fit_rows(finer, texts, by_title=True) if finer else None
            for found in filter(None, (fit, refit)):
                fits.append((found.value(texts), found))
        else:
            failed.append(rows)
    return [fit for _, fit in sorted(fits, key=lambda pair: -pair[0])]


def _cannot_beat(group: Group, fit: Fit, value: float, texts: Texts) -> bool:
    """Is the group the fit's rows over again, or mere parts of them, or too few to do better?"""
    if not _touch(group, fit.group):
        return False
    if len(group.rows) * (1 + TIME_BONUS) <= value:
        return True
    holders = [holder for row in group.rows if (holder := fit.group.row_of(row))]
    if len(holders) < 0.95 * len(group.rows) or fit.title.rule.context != "self":
        return False
    if len(set(holders)) == len(group.rows):
        if fit.title.fill < 0.8 and not fit.schedule.timed:  # its other rows are days' headings
            return False
        return fit.schedule.read > 0.8 and (_is_self_contained(fit) or fit.confidence > 0.8)
    return fit.confidence > 0.8 and not are_alike(group, texts)


def _touch(a: Group, b: Group) -> bool:
    return any(b.row_of(row) or b.rows_in(row) for row in a.sample)


def _is_self_contained(fit: Fit) -> bool:
    columns = [fit.title, *fit.schedule.parts.values()]
    return all(column.rule.context == "self" for column in columns)


def _is_running_order(fit: Fit) -> bool:
    """Times under one date, on the page of one event, are the stages of its evening."""
    date = next(iter(fit.schedule.parts.values()))
    return date.rule.context == "heading" and len(set(date.examples)) == 1 and fit.confidence < 0.8


def _is_another_list(fit: Fit, main: Fit) -> bool:
    timed = fit.schedule.timed > 0.5
    # "8/10" under a review reads as a date too.
    dated = timed or all(re.search(r"[^\W\d]{2}|\d{4}|^$", text) for text in fit.schedule.texts)
    sure = fit.confidence >= (0.55 if timed and len(fit.group.rows) > 4 else 0.8)
    sure = sure and dated and not fit.group.rows[0].in_margin
    return sure and _is_self_contained(fit) and not _touch(fit.group, main.group)


def _leads(single: Fit, main: Fit) -> bool:
    """An event's own page puts it first, then the suggestions; a list may open with a highlight."""
    mine, theirs = _sources(single), _sources(main)
    if any(box.holds(other) or other.holds(box) for box in mine for other in theirs):
        return False
    is_first = all(box.order < main.group.rows[0].order for box in mine)
    if single.schedule.timed:
        return is_first or single.confidence >= NAMED
    return is_first and single.confidence >= NAMED and len(main.group.rows) <= MAX_SUGGESTIONS


def _sources(fit: Fit) -> list[Box]:
    return [box for column in [fit.title, *fit.schedule.parts.values()] for box in column.examples]


def _joined(main: Trial, other: Trial, texts: Texts) -> Trial | None:
    """Return one trial for both, if the other's events are new and one block can read them all."""
    if any(trial.layout.split or trial.layout.past for trial in (main, other)):
        return None
    known, added = main.starts(texts), other.starts(texts)
    repeated = known.keys() & added.keys()
    # Teasers repeat the list, often with the doors for the start or with no time at all.
    if 2 * len(repeated) > len(added) or any(known[key] != added[key] for key in repeated):
        return None
    if not any(texts.is_upcoming(when) for _, when in other.dated):
        return None
    page = main.fit.group.rows[0].outline.page
    wanted = main.drafts + other.drafts
    known_parts = main.parts or [main.layout]
    for parts in ([*known_parts, other.layout], [other.layout, *known_parts]):
        layout = combine(parts)
        drafts = layout.drafts(page)
        if sorted(map(_spelled, drafts)) == sorted(map(_spelled, wanted)):
            whens = texts.when_rows([clean(draft.get("when", "")) for draft in drafts])
            return replace(main, layout=layout, drafts=drafts, whens=whens, parts=parts)
    return None


def _spelled(draft: dict[str, Any]) -> str:
    return repr(sorted(draft.items()))
