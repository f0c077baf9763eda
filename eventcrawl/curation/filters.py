"""The one filter language: of rules, feeds, `export`, the API and the site."""

from __future__ import annotations

from collections.abc import Callable
from datetime import datetime, timedelta
from functools import cached_property
from typing import Any
from zoneinfo import ZoneInfo

from pydantic import Field, model_validator

from eventcrawl.curation import filter_values as values
from eventcrawl.curation.geography import Distances, Towns, circle_of, is_in_towns, point_of
from eventcrawl.curation.phrases import occurs
from eventcrawl.parsing.text import fold, shorten
from eventcrawl.recipe.block import Block, spell_keys

Line = dict[str, Any]

_OTHER_SPELLINGS = {
    "city": "town", "towns": "town", "distance": "within", "neighborhood": "neighbourhood",
    "tags": "tag", "categories": "category", "sources": "source", "venues": "venue",
}  # fmt: skip


class Filter(Block):
    """Every key that is given must hold, by any one of its values."""

    source: values.Names = Field((), description="The slug of a source that lists it.")
    category: values.Categories = ()
    tag: values.Tags = ()
    online: values.Flag = None
    free: values.Flag = None
    notice: values.Flag = Field(None, description="A closure, a term date or a room booking.")
    town: Towns = ()
    neighbourhood: values.Wordings = ()
    within: Distances = Field((), description="Such as `25km of Leeds`.")
    venue: values.Wordings = Field((), description="Its id, or words of its name or room.")
    title: values.Wordings = Field((), description="Whole words, or a /regular expression/.")
    weekday: values.Weekdays = Field((), description="Of its start: `sat`, `mon-fri`, `weekend`.")
    hour: values.Hours = Field((), description="Of its start: `18-22`, `after 6pm`.")
    length: values.Lengths = Field((), description="`over 3d`, `under 30m`, `1h-2h`.")
    description: values.Wordings = Field((), description="Whole words, or a /regular expression/.")
    unless: Filter | None = None

    @model_validator(mode="before")
    @classmethod
    def _respell(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        spelled = {_OTHER_SPELLINGS.get(key, key): x for key, x in spell_keys(given).items()}
        if len(spelled) < len(given):
            raise ValueError("one key is given twice, in two spellings; remove one")
        return spelled

    def matches(self, line: Line) -> bool:
        """Test an export line."""
        return all(test(wanted, line) for test, wanted in self._tests)

    @property
    def is_empty(self) -> bool:
        return not self._tests

    @property
    def in_words(self) -> str:
        """Such as "title is private or closed, and online is true"."""
        parts = []
        for name, wanted in self.written(Filter.model_fields.keys() - {"unless"}).items():
            texts = wanted if isinstance(wanted, list) else [str(wanted).lower()]
            verb = "has" if name in ("title", "description", "venue") else "is"
            parts.append(f"{name} {verb} {shorten(' or '.join(texts), 200)}")
        return ", and ".join(parts) + (f", unless {self.unless.in_words}" if self.unless else "")

    @cached_property
    def _tests(self) -> list[tuple[Callable[[Any, Line], bool], Any]]:
        """In the order of the fields, which has the cheap ones first."""
        given = ((name, getattr(self, name)) for name in Filter.model_fields)
        return [(_TESTS[name], wanted) for name, wanted in given if wanted not in ((), None)]


def _shares(wanted: tuple[str, ...], names: list[str]) -> bool:
    return bool(names) and not set(map(fold, names)).isdisjoint(map(fold, wanted))


def _is_within(distances: tuple[str, ...], line: Line) -> bool:
    point = point_of(line["venue_data"])
    return point is not None and any(circle_of(x).metres_to(point) == 0 for x in distances)


def _is_at(wanted: tuple[str, ...], line: Line) -> bool:
    venue = line["venue_data"]
    name = f"{venue['name']}, {venue['room']}" if venue["room"] else venue["name"]
    return venue["id"] in wanted or occurs(wanted, name)


def _local(line: Line, field: str) -> datetime:
    """Return the time on the wall, so that a day is 24 hours when the clocks change."""
    return datetime.fromisoformat(line[field]).astimezone(ZoneInfo(line["timezone"]))


def _starts_at_hour(wanted: tuple[str, ...], line: Line) -> bool:
    start = _local(line, "starts_at")
    minute = start.hour * 60 + start.minute
    return not line["all_day"] and any(
        first <= minute < last if first < last else not last <= minute < first
        for first, last in map(values.minutes_of, wanted)
    )


def _lasts(wanted: tuple[str, ...], line: Line) -> bool:
    if not (line["ends_at"] or line["all_day"]):
        return False
    length = _local(line, "ends_at" if line["ends_at"] else "starts_at") - _local(line, "starts_at")
    seconds = (length + timedelta(days=line["all_day"])).total_seconds()
    return any(least <= seconds <= most for least, most in map(values.seconds_of, wanted))


_TESTS: dict[str, Callable[[Any, Line], bool]] = {
    "source": lambda wanted, line: _shares(wanted, [x["source"] for x in line["listings"]]),
    "category": lambda wanted, line: line["category"] in wanted,
    "tag": lambda wanted, line: _shares(wanted, line["tags"]),
    "online": lambda wanted, line: line["online"] == wanted,
    "free": lambda wanted, line: line["is_free"] == wanted,
    "notice": lambda wanted, line: line.get("notice", False) == wanted,
    "town": lambda wanted, line: is_in_towns(wanted, line["venue_data"]),
    "neighbourhood": lambda wanted, line: occurs(wanted, line["venue_data"]["neighbourhood"]),
    "within": _is_within,
    "venue": _is_at,
    "title": lambda wanted, line: occurs(wanted, line["title"]),
    "weekday": lambda wanted, line: values.WEEKDAYS[_local(line, "starts_at").weekday()] in wanted,
    "hour": _starts_at_hour,
    "length": _lasts,
    "description": lambda wanted, line: occurs(wanted, line["description"]),
    "unless": lambda other, line: other.is_empty or not other.matches(line),
}
