"""Try filters, rules and areas on the stored events, without changing any."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from datetime import datetime

from eventcrawl.curation.area import Area
from eventcrawl.curation.calendar_file import CalendarFile
from eventcrawl.curation.filters import Filter, Line
from eventcrawl.curation.judging import Curation, Judgement
from eventcrawl.curation.rules import Rule, SourceRules
from eventcrawl.storage.rules.rule_sets import rules_in_force
from eventcrawl.storage.rules.ruled_lines import before_rules, is_left_to_rules, stored_lines
from eventcrawl.storage.store import Store


@dataclass(slots=True)
class Tally:
    """The titles of the events that each part of a calendar file or a recipe would catch.

    `rules` is by source, which is None for the calendar file, and by position.
    """

    events: int = 0
    kept: int = 0
    in_neighbourhoods: int = 0
    outside: list[str] = field(default_factory=list)
    leaving: list[str] = field(default_factory=list)  # on the calendar now, and would be dropped
    returning: list[str] = field(default_factory=list)
    relabelled: int = 0  # stay on, with other tags or another category
    rules: dict[tuple[str | None, int], list[str]] = field(
        default_factory=lambda: defaultdict(list)
    )
    feeds: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))

    @property
    def changing(self) -> int:
        return len(self.leaving) + len(self.returning) + self.relabelled


def caught_by(
    store: Store, subject: Filter | Rule | Area, now: datetime, *, position: int | None = None
) -> list[Line]:
    """Return, by start, the events that have not ended and that `subject` would catch.

    A filter catches what a feed would hold, and an area what it would leave out. A rule is tried
    after the first `position` rules of the calendar file in force, or after all. An area and a
    rule also see the events that are dropped now.
    """
    in_force = store.database.read(rules_in_force) or Curation()
    if position is not None:
        earlier = {"rules": in_force.calendar.rules[:position]}
        in_force = Curation(in_force.calendar.model_copy(update=earlier), in_force.sources)

    def catches(judged: Judgement) -> bool:
        if isinstance(subject, Filter):
            return not judged.dropped_because and subject.matches(judged.line)
        if isinstance(subject, Rule):
            return subject.catches(judged.line)
        return not subject.holds(judged.line)

    caught = [judged.line for judged, _ in _judged(store, in_force, now) if catches(judged)]
    return sorted(caught, key=lambda line: (line["starts_at"], line["id"]))


def tally(
    store: Store, calendar: CalendarFile | None, sources: Mapping[str, SourceRules], now: datetime
) -> Tally:
    """Count over the events that have not ended, as if these took the place of those in force."""
    in_force = store.database.read(rules_in_force) or Curation()
    curation = Curation(calendar or in_force.calendar, {**in_force.sources, **sources})
    found = Tally()
    for judged, (is_dropped_now, labels) in _judged(store, curation, now):
        line = judged.line
        found.events += 1
        found.outside += [line["title"]] * judged.is_outside
        if is_dropped_now != bool(judged.dropped_because):
            (found.returning if is_dropped_now else found.leaving).append(line["title"])
        for catch in judged.catches:
            found.rules[catch.source, catch.position].append(line["title"])
        if not judged.dropped_because:
            found.kept += 1
            found.relabelled += not is_dropped_now and labels != _labels(line)
            found.in_neighbourhoods += bool(line["venue_data"]["neighbourhood"])
            for name, feed in calendar.feeds.items() if calendar else ():
                found.feeds[name] += [line["title"]] * feed.matches(line)
    return found


def _judged(
    store: Store, curation: Curation, now: datetime
) -> Iterator[tuple[Judgement, tuple[bool, object]]]:
    """Yield what these rules make of each event, whether those in force drop it, and its labels."""
    with store.database.snapshot() as connection:
        for _, stored in stored_lines(connection, now):
            if is_left_to_rules(stored):
                in_force = bool(stored["withdrawn_because"]), _labels(stored)
                yield curation.judge(before_rules(stored)), in_force


def _labels(line: Line) -> object:
    return line["category"], sorted(line.get("tags", ()))
