"""The field that reads "cancelled", "postponed" and "sold out" badges."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from functools import cache

from eventcrawl.extract.dom import hiding_selector
from eventcrawl.extract.plain.columns import Column, Rule
from eventcrawl.extract.plain.elements import MAX_ROW_ELEMENTS, run_after
from eventcrawl.extract.plain.groups import Group
from eventcrawl.extract.plain.hints import roles_of
from eventcrawl.extract.plain.outline import Box
from eventcrawl.extract.plain.selectors import near_selectors
from eventcrawl.parsing.status import read_status

MAX_BADGE = 40
MAX_NOTICE = 120
MAX_ROWS = 1000
MAX_KINDS = 3


def choose_status(
    group: Group, title: Column, language: str | None, *, flat: bool, only: list[Box] | None
) -> Rule | None:
    """Search every row, or with `flat` what follows it. A badge that is hidden says nothing."""

    @cache
    def is_status(text: str) -> bool:
        marked = read_status(text, language)
        return marked.sold_out or marked.status not in (None, "scheduled")

    titles = set(group.rows[0].outline.select(title.rule.selector or "html"))
    shown, hidden = [], []
    for row in group.rows[:MAX_ROWS]:
        for box in _reach(row, group, flat) if only is None else only:
            if box.own and box.size <= MAX_NOTICE and is_status(box.text) and _is_badge(box):
                if _hider(box, row):
                    hidden.append((row, box))
                elif not any(above in titles for above in (box, *box.ancestors(2))):
                    shown.append((row, box))
    if len(group.rows) > 2 and len({row for row, _ in shown}) == len(group.rows):
        # A style sheet hides the badge that every row carries.
        everywhere = Counter(box.text for _, box in shown)
        hidden += [pair for pair in shown if everywhere[pair[1].text] >= len(group.rows)]
        shown = [pair for pair in shown if everywhere[pair[1].text] < len(group.rows)]
    barred = titles
    if only is not None:
        # The rest of the page has the badges of other events.
        barred = barred | set(group.rows[0].outline.boxes) - set(only)
    selectors: list[str] = []
    covered: set[Box] = set()
    for _, box in shown:
        if box not in covered and len(selectors) < MAX_KINDS:
            covered.add(box)
            if selector := _selector(box, hidden, group, barred):
                selectors.append(selector)
                covered.update(box.outline.select(selector))
    if not selectors:
        return None
    # A longer note in the same place tells a story, such as the date that this one replaces.
    longest = max(MAX_BADGE, *(box.size for _, box in shown))
    regex = f"^.{{1,{longest}}}$" if any(box.size > longest for box in covered) else None
    context = "following" if flat else "self"
    return Rule(", ".join(selectors), context, regex=regex, all=True, optional=True)


def _reach(row: Box, group: Group, flat: bool) -> Iterator[Box]:
    for top in run_after(row, group) if flat else [row]:
        yield from [top] * flat
        yield from top.descendants(min(MAX_ROW_ELEMENTS, 60) if flat else MAX_ROW_ELEMENTS * 4)


def _is_badge(box: Box) -> bool:
    return box.size <= MAX_BADGE or "status" in roles_of(box)


def _hider(box: Box, row: Box) -> str | None:
    """Return a selector for what hides the box within its row, if anything does."""
    for inner in (box, *box.ancestors(3)):
        if inner is row:
            break
        if selector := hiding_selector(inner.attributes):
            return selector
    return None


def _selector(
    box: Box, hidden: list[tuple[Box, Box]], group: Group, barred: set[Box]
) -> str | None:
    """Return the cheapest selector that takes in nothing hidden, barred or long."""
    hiders = sorted({hider for row, badge in hidden if (hider := _hider(badge, row))})
    unless = "".join(f":not({hider}):not({hider} *)" for hider in hiders[:2])
    unwanted = {badge for _, badge in hidden} | barred
    for _, selector in sorted(near_selectors(box)):
        for written in dict.fromkeys((selector, selector + unless)):
            matches = box.outline.select(written)
            inside = [match for match in matches if group.row_of(match) or not group.row_of(box)]
            if box in matches and not any(m in unwanted or m.size > 300 for m in inside):
                return written
    return None
