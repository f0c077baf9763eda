"""Rows that were found by their dates, found again by their titles."""

from __future__ import annotations

from eventcrawl.extract.plain.columns import wrappers
from eventcrawl.extract.plain.elements import run_after
from eventcrawl.extract.plain.fit import Fit
from eventcrawl.extract.plain.groups import Group, widen
from eventcrawl.extract.plain.hints import is_prominent
from eventcrawl.extract.plain.outline import Box


def rows_by_title(fit: Fit) -> Group | None:
    """Where each "row" is really a day with several titles in it, return a row for each title."""
    rule, group = fit.title.rule, fit.group
    if rule.context in ("heading", "previous_sibling") and not group.split:
        return _runs_by_title(fit)
    if not rule.selector or rule.selector[0] == ">":
        return None
    if not all(_stands_alone(box) for box in fit.title.examples):
        return None
    if fit.schedule.timed > 0.5:
        return None
    days = [[row] if rule.context == "self" else run_after(row, group) for row in group.rows]
    inside = {box for day in days for top in day for box in [top, *top.descendants(2000)]}
    titles = [box for box in group.rows[0].outline.select(rule.selector) if box in inside]
    titles = [box for box in titles if box.size and not group.rows_in(box)]
    if len(titles) <= len(group.rows):
        return None
    # Two titles in every row are a title and a subtitle, or one for phones and one for desks.
    if len(titles) == 2 * len(group.rows) and len({box.parent for box in titles}) < len(titles):
        return None
    rows = widen(titles)
    separate = all(row.tag in ("a", "li", "tr") or row.last > row.order for row in rows)
    return Group(rows) if separate or rule.context != "self" else None


def _runs_by_title(fit: Fit) -> Group | None:
    """A run of siblings that opens with its title is best read from there."""
    group, rule = fit.group, fit.title.rule
    if rule.context == "previous_sibling":
        leaders = [box for row in group.rows if (box := row.sibling(-1))]
    else:
        parents = {row.parent for row in group.rows}
        titles = group.rows[0].outline.select(rule.selector)
        leaders = [b for box in titles for b in (box, *box.ancestors(3)) if b.parent in parents]
    one_each = len(set(leaders)) == len(group.rows) == len(leaders)
    return Group(leaders) if one_each and len({box.tag for box in leaders}) == 1 else None


def _stands_alone(box: Box) -> bool:
    return any(is_prominent(same) or same.tag in ("a", "li") for same in wrappers(box))
