"""A group of rows, tried as a list of events."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, replace

from eventcrawl.extract.plain.badges import choose_status
from eventcrawl.extract.plain.columns import (
    Column,
    element_columns,
    run_after,
    text_parts,
    wrappers,
)
from eventcrawl.extract.plain.cuts import cuts
from eventcrawl.extract.plain.details import choose_details
from eventcrawl.extract.plain.groups import Group, widen
from eventcrawl.extract.plain.layout import Layout
from eventcrawl.extract.plain.outline import Box
from eventcrawl.extract.plain.schedule import Schedule, choose_schedule
from eventcrawl.extract.plain.selectors import name_rows, names_of
from eventcrawl.extract.plain.texts import Texts
from eventcrawl.extract.plain.titles import SURE_SCORE, choose_title, is_prominent

TIME_BONUS = 0.3
MAX_COLUMNS = 250

_AFTER = ("following", "next_sibling")
_LISTED = frozenset(("a", "button", "li", "tr"))


@dataclass
class Fit:
    group: Group
    columns: list[Column]
    schedule: Schedule
    title: Column
    confidence: float  # in the title, from 0 to 1
    container: str | None = None  # if it has been named already

    def value(self, texts: Texts) -> float:
        """Estimate how many good events the rows hold: at most 1 + TIME_BONUS for each."""
        pairs = zip(self.title.values, self.schedule.whens, strict=True)
        events = {(title, when) for title, when in pairs if title and when}
        worth = sum(
            (1 if texts.is_upcoming(when) else 0.4) * (1 if when.all_day else 1 + TIME_BONUS)
            for _, when in events
        )
        worth *= 1 if self.title.rule.context == "self" else 0.9
        worth *= 1 if len(_own(self.schedule)) == len(self.schedule.parts) else 0.95
        worth *= 0.5 if self.group.rows[0].in_margin else 1
        return worth * (0.4 + 0.6 * self.confidence) * len(self.group.rows) / len(self.title.values)

    def layout(self, texts: Texts) -> Layout | None:
        """Return None if no selector finds the rows."""
        group, outline = self.group, self.group.rows[0].outline
        fields = {"title": self.title.rule}
        for name, column in self.schedule.parts.items():
            fields[name] = replace(column.rule, optional=name in ("time", "show", "clock", "year"))
        taken = list(self.schedule.parts.values())
        fields |= choose_details(self.columns, self.title, taken, texts, outline.page.url)
        leads_a_run = any(c.rule.context in _AFTER for c in [self.title, *taken])
        for flat in {False, leads_a_run}:
            if status := choose_status(group, self.title, texts.context.language, flat=flat):
                fields["notice" if flat else "status"] = status
        container, date = self.container, taken[0].rule
        if container is None:
            inside = date.context == "self" and date.selector and "," not in date.selector
            container = name_rows(group.whole or group.rows, [date.selector] if inside else [])
        if container is None:
            return None
        if container and taken[0].is_whole and not date.selector and _has_strays(group, container):
            # Only its text tells a date's paragraph from the others.
            longest = max(len(row.text) for row in group.rows) + 10
            name = next(iter(self.schedule.parts))
            fields[name] = replace(date, regex=rf"^(?=.*\d)[\s\S]{{1,{longest}}}$")
        return Layout.of(container, fields, group.split)


def fit_rows(group: Group, texts: Texts, *, by_title: bool = False) -> Fit | None:
    """Return None unless the rows have dates and titles.

    `by_title` says that the rows were found by their titles, so they need no date of their own.
    """
    columns, container = element_columns(group, "self"), None
    if not group.split and _is_flat(group):
        inner = [names_of(box)[0][1] for box in group.rows[0].descendants(2)]
        container = name_rows(group.rows, inner)
        exact = container and not _has_strays(group, container)
        for context in ("following", "next_sibling", "previous_sibling")[0 if exact else 1 :]:
            columns += element_columns(group, context)
    columns = with_parts(sorted(columns, key=lambda c: -len(c.filled))[:MAX_COLUMNS], texts)
    schedule = choose_schedule(group, columns, texts)
    if schedule is None or not (by_title or _rows_say_when(group, schedule)):
        return None
    chosen = choose_title(group, columns, schedule, texts)
    if chosen is None:
        return None
    title, score = chosen
    if title.rule.context == "heading" and not _are_showtimes(group, title, schedule, texts):
        return None
    return Fit(group, columns, schedule, title, min(score / SURE_SCORE, 1), container)


def _has_strays(group: Group, container: str) -> bool:
    return len(group.rows[0].outline.select(container)) > len(group.whole or group.rows)


def _rows_say_when(group: Group, schedule: Schedule) -> bool:
    """Anything at all may stand below a date. A day's events are those that give a time."""
    first, *rest = schedule.parts.values()
    if first.rule.context != "heading" or any(map(group.row_of, first.examples)):
        return True
    enough = len(group.rows) > 2 or len(set(first.examples)) > 1
    return enough and bool(rest) and schedule.timed >= 0.5


def with_parts(columns: list[Column], texts: Texts) -> list[Column]:
    """Add the lines and cuts of the columns, once for each distinct text."""
    distinct: dict[tuple[str, ...], Column] = {}
    for column in sorted(columns, key=lambda column: column.cost):
        if column.fill >= 0.4:
            distinct.setdefault(tuple(column.values), column)
    parts = [part for column in distinct.values() for part in text_parts(column)]
    parts = [part for part in parts if part.filled and tuple(part.values) not in distinct]
    loose = [c for c in distinct.values() if not c.examples or any(b.own for b in c.examples)]
    return columns + parts + [cut for column in loose + parts for cut in cuts(column, texts)]


def _is_flat(group: Group) -> bool:
    """Does text of some other element, or of none, stand between most rows and the next?"""

    def has_company(row: Box) -> bool:
        loose = row.parent is not None and bool(row.parent.own)
        return loose or any(box.size for box in run_after(row, group))

    if len({row.parent for row in group.sample}) > 0.8 * len(group.sample):
        return False
    small = sum(row.last - row.order < 25 for row in group.sample) > 0.7 * len(group.sample)
    return small and sum(map(has_company, group.sample)) >= 0.5 * len(group.sample)


def _are_showtimes(group: Group, title: Column, schedule: Schedule, texts: Texts) -> bool:
    """Rows that share a title are showtimes, unless they are doors and show, or start and end."""
    cards = title.examples[0].outline.select(title.rule.selector)
    if len(group.rows) <= len(cards) and len(set(title.examples)) == len(title.examples):
        return True
    shapes = [texts.shape(row.text[:100]) for row in group.sample]
    kinds = Counter((shape.has_date, shape.has_time) for shape in shapes)
    if max(kinds.values()) < 0.85 * len(shapes):
        return False
    if any(when and when.doors_at == when.starts_at for when in schedule.whens):
        return False
    if any(column.rule.regex and column.rule.attribute == "text" for column in _own(schedule)):
        return False
    siblings = Counter(row.parent for row in group.rows)
    listed = all({box.tag for box in [row, *row.descendants(20)]} & _LISTED for row in group.sample)
    return listed or group.split is not None or max(siblings.values()) > 2 or _each_whole(schedule)


def _own(schedule: Schedule) -> list[Column]:
    return [column for column in schedule.parts.values() if column.rule.context == "self"]


def _each_whole(schedule: Schedule) -> bool:
    """Does each row give both its day and its time, in a block of its own?"""
    own = _own(schedule)
    blocks = (
        all(box.tag not in ("time", "span") or box.children for box in own[0].examples)
        if own
        else False
    )
    return len(own) == len(schedule.parts) and schedule.timed > 0.8 and (blocks or len(own) > 1)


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
    separate = all(row.tag in _LISTED or row.last > row.order for row in rows)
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
    return Group(leaders) if len(set(leaders)) == len(group.rows) == len(leaders) else None


def _stands_alone(box: Box) -> bool:
    return any(is_prominent(same) or same.tag in ("a", "li") for same in wrappers(box))
