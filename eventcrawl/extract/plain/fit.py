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
from eventcrawl.extract.plain.selectors import name_rows
from eventcrawl.extract.plain.texts import Texts
from eventcrawl.extract.plain.titles import SURE_SCORE, choose_title, is_prominent

TIME_BONUS = 0.3
MAX_COLUMNS = 250

_LISTED = frozenset(("a", "button", "li", "tr"))


@dataclass
class Fit:
    group: Group
    columns: list[Column]
    schedule: Schedule
    title: Column
    confidence: float  # in the title, from 0 to 1

    def value(self, texts: Texts) -> float:
        """Estimate how many good events the rows hold: at most 1 + TIME_BONUS for each."""
        pairs = zip(self.title.values, self.schedule.whens, strict=True)
        events = {(title, when) for title, when in pairs if title and when}
        worth = sum(
            (1 if texts.is_upcoming(when) else 0.4) * (1 if when.all_day else 1 + TIME_BONUS)
            for _, when in events
        )
        worth *= 0.5 if self.group.rows[0].in_margin else 1
        return worth * (0.4 + 0.6 * self.confidence) * len(self.group.rows) / len(self.title.values)

    def layout(self, texts: Texts, container: str | None = None) -> Layout | None:
        """Return None if no selector finds the rows."""
        group, outline = self.group, self.group.rows[0].outline
        fields = {"title": self.title.rule}
        for name, column in self.schedule.parts.items():
            fields[name] = replace(column.rule, optional=name in ("time", "show", "clock", "year"))
        taken = list(self.schedule.parts.values())
        fields |= choose_details(self.columns, self.title, taken, texts, outline.page.url)
        if status := choose_status(group, self.title, texts.context.language):
            fields["status"] = status
        if container is None:
            date = taken[0].rule
            plain = date.context == "self" and "," not in date.selector
            container = name_rows(group.whole or group.rows, date.selector if plain else "")
        return None if container is None else Layout.of(container, fields, group.split)


def fit_rows(group: Group, texts: Texts) -> Fit | None:
    """Return None unless the rows have dates and titles."""
    columns = columns_of(group, texts)
    schedule = choose_schedule(group, columns, texts)
    if schedule is None:
        return None
    chosen = choose_title(group, columns, schedule, texts)
    if chosen is None:
        return None
    title, score = chosen
    if title.rule.context == "heading" and not _are_showtimes(group, title, schedule, texts):
        return None
    return Fit(group, columns, schedule, title, min(score / SURE_SCORE, 1))


def columns_of(group: Group, texts: Texts) -> list[Column]:
    columns = element_columns(group, "self")
    if not group.split and _is_flat(group):
        for context in ("following", "next_sibling", "previous_sibling"):
            columns += element_columns(group, context)
    return with_parts(sorted(columns, key=lambda c: -len(c.filled))[:MAX_COLUMNS], texts)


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
    if not rule.selector or rule.selector[0] == ">" or rule.context == "heading":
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


def _stands_alone(box: Box) -> bool:
    return any(is_prominent(same) or same.tag in ("a", "li") for same in wrappers(box))
