"""Which columns, put together, say when a row's event is."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass
from zoneinfo import ZoneInfo

from eventcrawl.extract.plain.columns import Column, completed
from eventcrawl.extract.plain.dates import STAMP, date_options, fullest
from eventcrawl.extract.plain.digits import Parts, glued_clocks, joint_before
from eventcrawl.extract.plain.groups import Group
from eventcrawl.extract.plain.leads import is_beside_currency, possible_starts
from eventcrawl.extract.plain.outline import HEADINGS, Box
from eventcrawl.extract.plain.texts import Texts, has_year
from eventcrawl.parsing.dates import When
from eventcrawl.parsing.text import clean

_ZONED = re.compile(r"\d:\d\d.*(?:Z|[+-]\d\d:?\d\d)$")
_CONTEXT_WEIGHTS = {"self": 1.0, "following": 0.92, "column": 0.95, "heading": 0.9}


@dataclass
class Schedule:
    parts: Parts
    texts: list[str]
    whens: list[When | None]
    score: float

    @property
    def own(self) -> list[Column]:
        """The parts that are inside the rows."""
        return [column for column in self.parts.values() if column.rule.context == "self"]

    @property
    def read(self) -> float:
        return sum(when is not None for when in self.whens) / len(self.whens)

    @property
    def timed(self) -> float:
        return sum(bool(when and not when.all_day) for when in self.whens) / len(self.whens)


def choose_schedule(
    group: Group,
    columns: list[Column],
    texts: Texts,
    weigh: Callable[[Column], float] = lambda column: 1.0,
) -> Schedule | None:
    """Take the best few ways to read the date, and add to each the times that improve it."""

    def rated(parts: Parts, *, quick: bool = True) -> Schedule:
        step = max(len(group.sample) // 7, 1) if quick else 1
        return _rate(parts, texts, min(map(weigh, parts.values())), step)

    def with_clock(schedule: Schedule, name: str) -> Schedule:
        free = [c for c in clocks if not any(map(c.overlaps, schedule.parts.values()))]
        options = [rated(schedule.parts | {name: completed(clock, free)}) for clock in free]
        if not free and name == "time":
            options += [rated(schedule.parts | glued) for glued in glued_clocks(columns)]
        return max([schedule, *options], key=lambda option: option.score)

    columns = possible_starts(columns, texts)
    clocks = fullest(_clock_columns(columns, texts), weigh, 6)
    dates = sorted(map(rated, date_options(group, columns, texts, weigh)), key=lambda s: -s.score)
    bare = [schedule for schedule in dates if schedule.timed < 0.5][:3]
    timed = [schedule for schedule in dates if schedule.timed >= 0.5][:2]
    finalists = [with_clock(schedule, "time") for schedule in timed + bare if schedule.read]
    finalists.sort(key=lambda schedule: -schedule.score)
    if finalists and "time" in finalists[0].parts:
        finalists[0] = with_clock(finalists[0], "show")
    # So far each was tried on a part of the sample only.
    checked = [rated(schedule.parts, quick=False) for schedule in finalists[:2]]
    return max((s for s in checked if s.read >= 0.3), key=lambda s: s.score, default=None)


def _rate(parts: Parts, texts: Texts, weight: float, step: int) -> Schedule:
    columns = list(parts.values())
    rows = zip(*(column.values[::step] for column in columns), strict=True)
    template = "".join(joint_before(name) + "{}" for name in parts)
    written = [clean(template.format(*values)) if values[0] else "" for values in rows]
    whens = [texts.when(text) if text else None for text in written]
    total = sum(
        _worth(text, when, texts) for text, when in zip(written, whens, strict=True) if when
    )
    if len(whens) > 2 and len({when and when.starts_at for when in whens}) == 1:
        total *= 0.6
    for name, column in parts.items():
        weight *= 1 if name == "year" else _CONTEXT_WEIGHTS.get(column.rule.context, 0.88)
        weight *= (1 - column.cost / 1000) * 0.99
        weight *= 0.96 if name != "year" and (column.rule.regex or column.rule.without) else 1
        weight *= 0.6 if column.roles & {"posted", "length"} else 1
        weight *= 0.9 if column.roles & {"end", "doors"} else 1.01 if "when" in column.roles else 1
        # A title may say "Midnight" or "May", so a part that takes it in is a last resort.
        weight *= 0.8 if any(map(_holds_a_title, column.examples[:2])) and column.is_whole else 1
        # Sites often stamp a wall time with the wrong offset; what they show is what they mean.
        weight *= 0.85 if column.share(_ZONED.search) > 0.5 else 1
    if len(whens) == 1 and len(columns) > 1 and columns[0].examples and columns[-1].examples:
        # On the page of one event, its time stands by its date.
        weight /= 1 + abs(columns[0].examples[0].order - columns[-1].examples[0].order) / 150
    first = min((box.order for column in columns[-1:] for box in column.examples[:1]), default=0)
    return Schedule(parts, written, whens, weight * total / len(whens) - first * 1e-7)


def _holds_a_title(box: Box) -> bool:
    inner = (part for part in box.descendants(20) if part.tag in HEADINGS and part.size < box.size)
    return any(len(part.text) > 9 and not any(map(str.isdigit, part.text)) for part in inner)


def _worth(text: str, when: When, texts: Texts) -> float:
    shape = texts.shape(text)
    worth = 1 + 0.12 * has_year(text) + 0.02 * shape.has_weekday + 0.06 * bool(when.ends_at)
    if not when.all_day:
        hour = when.starts_at.astimezone(ZoneInfo(texts.zone)).hour
        worth += 0.1 if 0 < hour < 7 else 0.6
        if when.doors_at and when.doors_at < when.starts_at:
            worth += 0.1
        elif when.doors_at:
            worth -= 0.15
    coverage = 1 if STAMP.match(text) else shape.coverage
    return worth * (0.5 + 0.5 * coverage) * (1 if texts.is_upcoming(when) else 0.8)


def _clock_columns(columns: list[Column], texts: Texts) -> list[Column]:
    def is_clock(text: str) -> bool:
        shape = texts.shape(text)
        is_opening = shape.has_weekdays
        return shape.has_time and not (shape.has_date or is_opening) and shape.coverage >= 0.3

    return [c for c in columns if c.share(is_clock) >= 0.6 and not is_beside_currency(c)]
