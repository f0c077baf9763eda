"""What the area, the neighbourhoods and the rules make of one event."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from eventcrawl.curation.calendar_file import CalendarRules
from eventcrawl.curation.filters import Line
from eventcrawl.curation.geography import point_of
from eventcrawl.curation.rules import Rule, SourceRules
from eventcrawl.model.event import BY_HAND, BY_RULE, OUTSIDE
from eventcrawl.model.listing import is_approximate
from eventcrawl.parsing.tags import distinct_tags


class Catch(NamedTuple):
    """A rule that an event matches. `source` is None for one of the calendar file."""

    source: str | None
    position: int
    rule: Rule


@dataclass(slots=True, kw_only=True)
class Judgement:
    """`line` has the event's category, tags and neighbourhood as the rules leave them."""

    line: Line
    catches: list[Catch] = field(default_factory=list)
    is_outside: bool = False
    dropped_because: str | None = None


@dataclass(frozen=True, slots=True)
class Curation:
    """The calendar's rules together with those of the recipes, by source."""

    calendar: CalendarRules = field(default_factory=CalendarRules)
    sources: Mapping[str, SourceRules] = field(default_factory=dict)

    def judge(self, line: Line) -> Judgement:
        """Judge an export line that no rule has touched, and leave it as it is.

        Each rule sees what those before it did. The recipes' come first, the most trusted last.
        """
        calendar = self.calendar
        venue = line["venue_data"] | {"neighbourhood": _neighbourhood(calendar, line)}
        judged = Judgement(line=line | {"venue_data": venue})
        listing = list(dict.fromkeys(each["source"] for each in line["listings"]))
        dropping = set()
        for source in reversed(listing):
            if own := self.sources.get(source):
                _tag(judged.line, own.tags)
                if _apply(own.rules, source, judged):
                    dropping.add(source)
        is_dropped = _apply(calendar.rules, None, judged) or dropping == set(listing)
        judged.is_outside = bool(calendar.area and not calendar.area.holds(line))
        if (is_dropped or judged.is_outside) and not is_by_hand(line, "keep"):
            judged.dropped_because = BY_RULE if is_dropped else OUTSIDE
        return judged


def is_by_hand(line: Line, name: str) -> bool:
    return bool(line["provenance"].get(name) == BY_HAND)


def _apply(rules: tuple[Rule, ...], source: str | None, judged: Judgement) -> bool:
    """Return whether one of the rules drops the event."""
    line, is_dropped = judged.line, False
    for position, rule in enumerate(rules):
        if rule.catches(line):
            judged.catches.append(Catch(source, position, rule))
            is_dropped |= rule.drop
            _tag(line, rule.tag)
            if rule.category and not is_by_hand(line, "category"):
                line["category"] = rule.category
    return is_dropped


def _tag(line: Line, tags: tuple[str, ...]) -> None:
    if tags and not is_by_hand(line, "tags"):
        line["tags"] = distinct_tags([*line["tags"], *tags])


def _neighbourhood(calendar: CalendarRules, line: Line) -> str | None:
    venue = line["venue_data"]
    if is_approximate(venue) or (point := point_of(venue)) is None:
        return None
    return next((x.name for x in calendar.neighbourhoods if x.holds(point)), None)
