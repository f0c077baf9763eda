"""Whether what a layout read is a list of events, and how sure that is."""

from __future__ import annotations

import re
from dataclasses import dataclass
from datetime import date, datetime
from itertools import pairwise
from typing import Any
from zoneinfo import ZoneInfo

from eventcrawl.extract.plain.effort import MAX_ROWS
from eventcrawl.extract.plain.fit import Fit
from eventcrawl.extract.plain.hints import is_about_opening, roles_of
from eventcrawl.extract.plain.layout import Layout
from eventcrawl.extract.plain.texts import Texts, has_year
from eventcrawl.parsing.dates import When
from eventcrawl.parsing.text import clean, fold
from eventcrawl.parsing.words import listed

_EVENT_CLASS = re.compile(
    rf"\b(?:{'|'.join(map(fold, listed('roles', 'event_row')))})(?:\b|_)", re.I
)


@dataclass
class Trial:
    """A layout, and what it gave on the whole page."""

    fit: Fit
    layout: Layout
    drafts: list[dict[str, Any]]
    whens: list[When | None]
    parts: list[Layout] | None = None  # what the layout was combined from

    @property
    def dated(self) -> list[tuple[dict[str, Any], When]]:
        pairs = zip(self.drafts, self.whens, strict=True)
        return [(draft, when) for draft, when in pairs if when and draft.get("title")]

    @property
    def quality(self) -> float:
        """From 0 to 1: how like titles the titles are, and the shares of rows dated and timed."""
        dated = self.dated
        timed = sum(not when.all_day for _, when in dated) / len(dated)
        read = len(dated) / max(len(self.drafts), len(self.fit.group.rows))
        return round(read * (0.5 + 0.3 * self.fit.confidence + 0.15 * timed), 2)

    def starts(self, texts: Texts) -> dict[tuple[str, date], datetime]:
        """Map each title and day to its start."""
        return {(fold(d["title"]), _day(when, texts)): when.starts_at for d, when in self.dated}


def try_layout(fit: Fit, texts: Texts) -> Trial | None:
    """Read the page as the fit says. Return None unless the result looks like events."""
    if len(fit.group.rows) > MAX_ROWS:
        raise texts.effort.refusal(f"too many rows (over {MAX_ROWS})")
    layout = fit.layout(texts)
    if layout is None:
        return None
    drafts = layout.drafts(fit.group.rows[0].outline.page)
    if len(drafts) > 3 * len(fit.group.rows) + 10:  # most of what it reads was never looked at
        return None
    whens = texts.when_rows([clean(draft.get("when", "")) for draft in drafts])
    trial = Trial(fit, layout, drafts, whens)
    if len(trial.dated) < max(0.3 * len(drafts), 1):
        return None
    if sum(texts.is_when(draft["title"]) for draft, _ in trial.dated) > 0.2 * len(trial.dated) + 1:
        return None
    if _is_news(trial, texts) or _is_opening_hours(trial) or _leaves_its_month(trial):
        return None
    return trial


def _day(when: When, texts: Texts) -> date:
    return when.starts_at.astimezone(ZoneInfo(texts.zone)).date()


def _is_news(trial: Trial, texts: Texts) -> bool:
    """Posts are dated in the past and run newest first; with no year they only seem to be ahead."""
    dated = trial.dated
    written = [clean(draft["when"]) for draft, _ in dated]
    certain = any(has_year(text) or texts.shape(text).has_weekday for text in written)
    ahead = any(texts.is_upcoming(when) for _, when in dated)
    if ahead and certain:
        return False
    timed = 2 * sum(not when.all_day for _, when in dated) > len(dated)
    column = next(iter(trial.fit.schedule.parts.values()))
    around = [box for first in column.examples[:1] for box in (first, *first.ancestors(4))]
    if any("posted" in roles_of(box) for box in around):
        return True
    days = [_day(when, texts).timetuple().tm_yday for _, when in dated]
    steps = [(later - earlier) % 365 for earlier, later in pairwise(days) if later != earlier]
    backwards = sum(step > 182 for step in steps) > 0.7 * len(steps)
    eventful = any(name in trial.layout.fields for name in ("price", "tickets", "venue"))
    if len(dated) == 1:
        eventful = eventful or (ahead and any(_EVENT_CLASS.search(b.get("class")) for b in around))
        return not (eventful or (ahead and timed)) or not (ahead or timed)
    return backwards or not (ahead or timed or eventful)


def _is_opening_hours(trial: Trial) -> bool:
    """Look at the heading before the first row."""
    first = trial.fit.group.rows[0]
    before = first.outline.boxes[max(first.order - 12, 0) : first.order]
    headings = [box for box in before if box.tag in ("h1", "h2", "h3", "h4", "caption")]
    return bool(headings) and is_about_opening(headings[-1].text)


def _leaves_its_month(trial: Trial) -> bool:
    """A month's grid begins and ends with days of its neighbours, which its heading misdates."""
    month = trial.fit.schedule.parts.get("month")
    if month is None or month.rule.context != "heading":
        return False
    starts = [when.starts_at for _, when in trial.dated]
    falls = [(earlier - later).days for earlier, later in pairwise(starts)]
    return any(15 < fall < 31 for fall in falls)
