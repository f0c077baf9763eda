"""The parts of the calendar file as forms: what each shows, and the text that its edits give.

An input that is left alone keeps its value as written, so a form loses nothing that it cannot show.
"""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any

from eventcrawl.curation import editing
from eventcrawl.curation.area import Area
from eventcrawl.curation.calendar_file import CalendarFile, feed_key, parse_document
from eventcrawl.curation.filters import Filter
from eventcrawl.curation.rules import Rule
from eventcrawl.parsing.text import shorten
from eventcrawl.recipe.block import spell_keys
from eventcrawl.web.status.visit import refusal

NEW = "new"
FILTER_KEYS = tuple(key for key in Filter.model_fields if key != "unless")
_NEW_FEED = "_"  # which no feed can have as its key
_ACTIONS = ("name", "drop", "tag", "category")
_LISTED = re.compile(r"\s*/.{1,300}?/\s*(?=,|$)|[^,]+")  # a pattern may hold commas
_FLAGS = ("online", "free", "notice", "drop")


class CalendarPart(ABC):
    """`key` says which rule or feed it is. Raises Refusal if the file has no such one."""

    noun: str
    position: int | None = None  # of a rule, among the others

    def __init__(self, calendar: CalendarFile, key: str) -> None:
        self._calendar, self._key = calendar, key

    @abstractmethod
    def values(self) -> dict[str, str]: ...

    @abstractmethod
    def edited(self, text: str, edits: Mapping[str, str]) -> str:
        """Return the calendar file's text with the changed inputs."""

    @abstractmethod
    def subject(self, edited: CalendarFile) -> Filter | Rule | Area | None:
        """Return what the part has become, to be tried on the events."""

    def removed(self, text: str) -> str:
        raise refusal(400, f"The {self.noun} cannot be removed.")


class GeneralPart(CalendarPart):
    noun = "name and address"

    def values(self) -> dict[str, str]:
        keys = ("name", "url", "timezone", "country", "language")
        return {key: getattr(self._calendar, key) or "" for key in keys}

    def edited(self, text: str, edits: Mapping[str, str]) -> str:
        for key, value in edits.items():
            text = editing.with_key(text, key, value or None)
        return text

    def subject(self, edited: CalendarFile) -> None:
        return None


class AreaPart(CalendarPart):
    noun = "area"

    def values(self) -> dict[str, str]:
        area = self._calendar.area
        return _texts(area.written(["towns", "within"]) if area else {}, ("towns", "within"))

    def edited(self, text: str, edits: Mapping[str, str]) -> str:
        area = self._calendar.area
        written = spell_keys(spell_keys(parse_document(text, "").data)["area"]) if area else {}
        if "within" in edits:
            written.pop("of", None)
        return editing.with_key(text, "area", _changed(written, edits) or None)

    def subject(self, edited: CalendarFile) -> Area | None:
        return edited.area


class FeedPart(CalendarPart):
    noun = "feed"

    def __init__(self, calendar: CalendarFile, key: str) -> None:
        super().__init__(calendar, key)
        if key != _NEW_FEED and key not in calendar.feeds:
            raise refusal(404, f"No feed is named {shorten(key)!r}.")
        self._name = calendar.feed_titles.get(key, "")
        self._written = _filter_data(calendar.feeds.get(key))

    def values(self) -> dict[str, str]:
        return {"name": self._name} | _condition_texts(self._written, self._written.get("unless"))

    def edited(self, text: str, edits: Mapping[str, str]) -> str:
        name = edits.get("name", self._name)
        if not name or (feed_key(name) != self._key and feed_key(name) in self._calendar.feeds):
            raise refusal(400, "Give the feed a name that no other feed has.")
        wanted = _changed(self._written, edits, "when_")
        unless = _changed(wanted.pop("unless", {}), edits, "unless_")
        if self._name and feed_key(name) != self._key:
            text = self.removed(text)
        self._name = name
        return editing.with_feed(text, name, wanted | ({"unless": unless} if unless else {}))

    def subject(self, edited: CalendarFile) -> Filter:
        return edited.feeds[feed_key(self._name)]

    def removed(self, text: str) -> str:
        return editing.with_feed(text, self._key, None)


class RulePart(CalendarPart):
    noun = "rule"

    def __init__(self, calendar: CalendarFile, key: str) -> None:
        super().__init__(calendar, key)
        self._written: dict[str, Any] = {}
        if key != NEW:
            if key not in map(str, range(1, len(calendar.rules) + 1)):
                raise refusal(404, f"There is no rule {shorten(key)}.")
            self.position = int(key) - 1
            rule = calendar.rules[self.position]
            conditions = {"when": _filter_data(rule.when), "unless": _filter_data(rule.unless)}
            self._written = rule.written(_ACTIONS) | conditions

    def values(self) -> dict[str, str]:
        conditions = _condition_texts(self._written.get("when"), self._written.get("unless"))
        return _texts(self._written, _ACTIONS) | conditions

    def edited(self, text: str, edits: Mapping[str, str]) -> str:
        conditions = {
            key: _changed(self._written.get(key, {}), edits, f"{key}_")
            for key in ("when", "unless")
        }
        own = _changed(self._written, {key: edits[key] for key in _ACTIONS if key in edits})
        rule = {key: value for key, value in (own | conditions).items() if value}
        return editing.with_rule(text, rule, self.position)

    def subject(self, edited: CalendarFile) -> Rule:
        return edited.rules[-1 if self.position is None else self.position]

    def removed(self, text: str) -> str:
        return editing.with_rule(text, None, self.position)

    def moved_up(self, text: str) -> str:
        return editing.with_rule_moved(text, self.position or 0, (self.position or 0) - 1)


PARTS: dict[str, type[CalendarPart]] = {
    "general": GeneralPart,
    "area": AreaPart,
    "feed": FeedPart,
    "rule": RulePart,
}


def _filter_data(wanted: Filter | None) -> dict[str, Any]:
    return wanted.written(Filter.model_fields) if wanted else {}


def _condition_texts(when: dict[str, Any] | None, unless: dict[str, Any] | None) -> dict[str, str]:
    return {
        f"{side}_{key}": text
        for side, written in (("when", when), ("unless", unless))
        for key, text in _texts(written or {}, FILTER_KEYS).items()
    }


def _texts(written: dict[str, Any], keys: tuple[str, ...]) -> dict[str, str]:
    def text(key: str, value: Any) -> str:
        if isinstance(value, list):
            return ("; " if key == "within" else ", ").join(value)
        return str(value).lower() if isinstance(value, bool) else value

    return {key: text(key, written.get(key, "")) for key in keys}


def _changed(written: dict[str, Any], edits: Mapping[str, str], prefix: str = "") -> dict[str, Any]:
    """Return written keys with the edits whose names begin with `prefix`. Empty takes one out."""
    own = {name.removeprefix(prefix): x for name, x in edits.items() if name.startswith(prefix)}
    changed = written | {key: _value(key, text, prefix) for key, text in own.items()}
    return {key: value for key, value in changed.items() if value not in ("", [])}


def _value(key: str, text: str, prefix: str) -> Any:
    if key in _FLAGS and text:
        return text == "true"
    if not prefix and key in ("name", "category"):
        return text
    parts = text.split(";") if key == "within" else _LISTED.findall(text)
    values = list(filter(None, map(str.strip, parts)))
    return values[0] if len(values) == 1 else values
