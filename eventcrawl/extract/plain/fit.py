"""A group of rows, tried as a list of events."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from itertools import pairwise

from eventcrawl.extract.plain.archive import past_section
from eventcrawl.extract.plain.badges import choose_status
from eventcrawl.extract.plain.columns import Column, Rule
from eventcrawl.extract.plain.details import choose_details
from eventcrawl.extract.plain.elements import column_head, element_columns, run_after
from eventcrawl.extract.plain.groups import Group, day_before
from eventcrawl.extract.plain.layout import Layout
from eventcrawl.extract.plain.outline import Box
from eventcrawl.extract.plain.parts import with_parts
from eventcrawl.extract.plain.schedule import Schedule, choose_schedule
from eventcrawl.extract.plain.selectors import name_rows, names_of
from eventcrawl.extract.plain.showtimes import are_showtimes
from eventcrawl.extract.plain.texts import Texts, clock_pattern, has_year
from eventcrawl.extract.plain.titles import SURE_SCORE, choose_title

TIME_BONUS = 0.3
MAX_COLUMNS = 250

_SHARED_IMAGE = 'meta[property="og:image"]'
_OPTIONAL = ("time", "show", "clock", "year", "minutes")
_AFTER = ("following", "next_sibling")


@dataclass
class Fit:
    group: Group
    columns: list[Column]
    schedule: Schedule
    title: Column
    confidence: float  # in the title, from 0 to 1
    container: str | None = None  # if it has been named already
    beside: list[Box] | None = None  # on a page of one event, where its badges may be

    def value(self, texts: Texts) -> float:
        """Estimate how many good events the rows hold: at most 1 + TIME_BONUS for each."""
        pairs = zip(self.title.values, self.schedule.whens, strict=True)
        events = {(title, when) for title, when in pairs if title and when}
        worth = sum(
            (1 if texts.is_upcoming(when) else 0.4) * (1 if when.all_day else 1 + TIME_BONUS)
            for _, when in events
        )
        worth *= 1 if self.title.rule.context == "self" else 0.9
        worth *= 1 if len(self.schedule.own) == len(self.schedule.parts) else 0.95
        worth *= math.pow(len(events) / len(self.title.values), 0.5)
        worth *= 0.5 if self.group.rows[0].in_margin else 1
        return worth * (0.4 + 0.6 * self.confidence) * len(self.group.rows) / len(self.title.values)

    def layout(self, texts: Texts) -> Layout | None:
        """Return None if no selector finds the rows."""
        group, outline = self.group, self.group.rows[0].outline
        fields = {"title": self.title.rule}
        for name, column in self.schedule.parts.items():
            fields[name] = replace(column.rule, optional=name in _OPTIONAL)
        taken = list(self.schedule.parts.values())
        fields |= choose_details(self.columns, self.title, self.schedule, texts, outline.page.url)
        if self.beside is not None and outline.page.tree.css_first(_SHARED_IMAGE):
            fields["image"] = Rule(_SHARED_IMAGE, attribute="content", optional=True)
        leads_a_run = any(c.rule.context in _AFTER for c in [self.title, *taken])
        for flat in (False, True) if leads_a_run else (False,):
            language = texts.context.language
            if status := choose_status(group, self.title, language, flat=flat, only=self.beside):
                fields["notice" if flat else "status"] = status
        container, date = self.container, taken[0].rule
        if container is None:
            inside = date.context == "self" and date.selector and "," not in date.selector
            container = name_rows(group.whole or group.rows, [date.selector] if inside else [])
        if container is None:
            return None
        if container and _has_strays(group, container):
            fields |= self._guard()
        is_yearless = not any(map(has_year, self.schedule.texts))
        selector, past = (is_yearless and container and past_section(group)) or (None, None)
        if selector:
            fields["section"] = Rule(selector, "heading", optional=True)
        return Layout.of(container, fields, group.split, past)

    def _guard(self) -> dict[str, Rule]:
        """Where only its text tells a row from its neighbours, require that text to be a time."""
        first = next(iter(self.schedule.parts.values()))
        for name, part in self.schedule.parts.items():
            if part.rule.context == "self" and not part.rule.selector and part.fill == 1:
                longest = max(map(len, part.filled)) + 10
                regex = part.rule.regex or rf"^(?=.*\d)[\s\S]{{1,{longest}}}$"
                if part is first or first.rule.context == "heading":
                    return {name: replace(part.rule, regex=regex)}
        return {}


def fit_rows(group: Group, texts: Texts, *, by_title: bool = False) -> Fit | None:
    """Return None unless the rows have dates and titles.

    `by_title` says that the rows were found by their titles, so they need no date of their own.
    """
    if len(group.rows) <= 3 and not _are_built_alike(group.rows):
        return None
    columns, container = element_columns(group, "self"), None
    if not group.split and _is_flat(group):
        inner = [names_of(box)[0][1] for box in group.rows[0].descendants(2)]
        container = name_rows(group.rows, inner)
        exact = container and not _has_strays(group, container)
        for context in ("following", "next_sibling", "previous_sibling")[0 if exact else 1 :]:
            columns += element_columns(group, context)
    columns = with_parts(sorted(columns, key=lambda c: -len(c.filled))[:MAX_COLUMNS], texts)
    columns += _days_of_lines(group, texts) + _days_of_columns(group, texts)
    schedule = choose_schedule(group, columns, texts)
    if schedule is None or not (by_title or _rows_say_when(group, schedule, texts)):
        return None
    if len(group.rows) <= 3 and schedule.read * len(group.rows) < 1.5:  # one event is no list
        return None
    chosen = choose_title(group, columns, schedule, texts)
    if chosen is None:
        return None
    title, score = chosen
    if title.rule.context == "heading" and not are_showtimes(group, title, schedule, texts):
        return None
    return Fit(group, columns, schedule, title, min(score / SURE_SCORE, 1), container)


def _days_of_lines(group: Group, texts: Texts) -> list[Column]:
    """Read the day that opens the line from which each showtime was cut."""
    lines = [row.outline.boxes[row.order].text for row in group.sample]
    if not group.split or group.split != clock_pattern(lines):
        return []
    whole = Column(Rule("", "heading"), 3, lines, list(group.sample))
    days = whole.matching(day_before(group.split))
    return [days] if days.share(lambda text: texts.shape(text).has_date) > 0.8 else []


def _days_of_columns(group: Group, texts: Texts) -> list[Column]:
    """Read the days at the top of a week's grid."""
    heads = set(map(column_head, group.sample))
    if len(heads) < 2 or not all(head and texts.shape(head.text).has_date for head in heads):
        return []
    return [column for column in element_columns(group, "column") if not column.rule.selector]


def _are_built_alike(rows: list[Box]) -> bool:
    """Two sections of one event's page may share a class, and little else."""
    builds = [{names_of(box)[0][1] for box in [row, *row.descendants(40)]} for row in rows]
    return all(3 * len(a & b) >= len(a | b) for a, b in pairwise(builds))


def _has_strays(group: Group, container: str) -> bool:
    return len(group.rows[0].outline.select(container)) > len(group.whole or group.rows)


def _rows_say_when(group: Group, schedule: Schedule, texts: Texts) -> bool:
    """Anything at all may stand below a date. A day's events are those that give a time."""
    first, *rest = schedule.parts.values()
    if first.rule.context != "heading":
        return True
    days = len(set(first.filled))
    if any(map(group.row_of, first.examples)):
        return days > 1
    dated = sum(texts.shape(row.text[:100]).has_date for row in group.sample)
    if dated > 0.2 * len(group.sample) or (days == 1 and len(group.rows) < 3):
        return False
    return bool(rest) and schedule.timed >= 0.5


def _is_flat(group: Group) -> bool:
    """Does text of some other element, or of none, stand between most rows and the next?"""

    def has_company(row: Box) -> bool:
        loose = row.parent is not None and bool(row.parent.own)
        return loose or any(box.size for box in run_after(row, group))

    if len({row.parent for row in group.sample}) > 0.8 * len(group.sample):
        return False
    small = sum(row.last - row.order < 25 for row in group.sample) > 0.7 * len(group.sample)
    return small and sum(map(has_company, group.sample)) >= 0.5 * len(group.sample)
