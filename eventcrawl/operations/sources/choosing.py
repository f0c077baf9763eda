"""The texts in a page's rows that could be each field, and the recipe that reads the chosen ones.

A person picks a candidate by its key, so no selector ever comes from a form.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from eventcrawl.engine.proposal import paging_for, write_yaml
from eventcrawl.extract.page import Page
from eventcrawl.extract.plain import Induced
from eventcrawl.extract.plain.columns import Column
from eventcrawl.extract.plain.scanner import clock_pattern
from eventcrawl.parsing.dates import scan_text
from eventcrawl.parsing.dates.clocks import clocks_in
from eventcrawl.parsing.prices import parse_price
from eventcrawl.recipe.document import Document
from eventcrawl.storage.sql.encoding import digest

NONE = "none"
"""The key that says that the rows do not have a field."""

MOST_CANDIDATES = 6
SAMPLES = 3
_LONGEST_NAME = 160
_SHORTEST_DESCRIPTION = 25
_EVENT_KEYS = {"link": "source_url", "image": "image_url", "venue": "venue_data"}
_TIME = re.compile(r"[ :]*\{item\.(?:time|show|clock|minutes)(?:_\d)?\}")


@dataclass(frozen=True, slots=True)
class FieldCandidate:
    key: str
    samples: list[str]
    rule: str | dict[str, Any]  # as in a recipe's `fields`


class FieldChoices:
    """`candidates` has, for each field, the parts of the rows that could be it."""

    def __init__(self, recipe: str, page: Page, induced: Induced, language: str | None) -> None:
        self._recipe, self._page, self._induced = recipe, page, induced
        self._language = language

        def is_date(text: str) -> bool:
            return len(text) <= _LONGEST_NAME and scan_text(text, language or "en").has_date

        def is_time(text: str) -> bool:
            return bool(clocks_in(text, language)) and not is_date(text)

        def is_name(text: str) -> bool:
            has_word = re.search(r"[^\W\d]{2}", text) and len(text) <= _LONGEST_NAME
            is_other = is_date(text) or is_time(text) or "\n" in text or "://" in text
            return bool(has_word) and not is_other

        def is_price(text: str) -> bool:
            price = parse_price(text[:_LONGEST_NAME])
            return bool(price.is_free or price.currency)

        texts = sorted(induced.columns, key=lambda column: (-column.fill, column.cost))
        whole = [column for column in texts if column.is_whole]
        found = {
            "title": _candidates(texts, is_name, optional=False),
            "date": _candidates(texts, is_date, optional=False),
            "time": _candidates(texts, is_time),
            "venue": _candidates(texts, is_name),
            "price": _candidates(texts, is_price),
            "description": _candidates(whole, lambda text: len(text) >= _SHORTEST_DESCRIPTION),
            "link": _candidates([column.attribute("href") for column in whole], bool),
            "image": _candidates([column.attribute("src") for column in whole], bool),
        }
        self.candidates = {name: each for name, each in found.items() if each}

    def known(self, chosen: Mapping[str, str]) -> dict[str, str]:
        """Return those of the keys, by field, that name a choice on this page."""
        return {
            name: key
            for name, each in self.candidates.items()
            if (key := chosen.get(name, "")) in (x.key for x in each)
            or (key == NONE and name not in ("title", "date"))
        }

    def made_in(self, saved: dict[str, Any]) -> dict[str, str]:
        """Return the choices that gave a saved recipe, as far as this page still has them."""
        endpoint = saved["endpoints"].get("events", {})
        fields, event = endpoint.get("items", {}).get("fields", {}), endpoint.get("event")
        dropped = self._induced.event.keys() - event.keys() if event and fields else set()
        return {
            name: NONE for name in self.candidates if _EVENT_KEYS.get(name, name) in dropped
        } | {
            name: each.key
            for name, candidates in self.candidates.items()
            for each in candidates
            if each.rule == fields.get(f"chosen_{name}")
        }

    def recipe_with(self, chosen: Mapping[str, str], venue: str) -> str:
        """Return the recipe that reads the `known` choices. `venue` is for rows that name none."""
        if not (chosen := self.known(chosen)):
            return self._recipe
        data = Document.parse(self._recipe.encode(), "the proposal").data
        fields, event = dict(self._induced.items["fields"]), dict(self._induced.event)
        for name, key in chosen.items():
            text = "" if key == NONE else f"{{item.chosen_{name}}}"
            fields |= {f"chosen_{name}": x.rule for x in self.candidates[name] if x.key == key}
            if name in ("date", "time"):
                event["when"] = _with_part(event["when"], name, text)
            elif text:
                event[_EVENT_KEYS.get(name, name)] = {"name": text} if name == "venue" else text
            else:
                event.pop(_EVENT_KEYS.get(name, name), None)
        if "time" in chosen:
            name = "chosen_date" if "date" in chosen else "date"
            fields |= {name: self._without_clock(fields[name])} if name in fields else {}
        used = {*re.findall(r"\{item\.(\w+)", str(event)), *self._induced.items.get("unless", ())}
        items = self._induced.items | {"fields": {x: fields[x] for x in fields if x in used}}
        endpoint = data.pop("endpoints")["events"] | {"items": items, "event": event}
        data.get("expect", {}).pop("filled", None)  # it was measured with other fields
        endpoints = {"events": endpoint | (paging_for(self._page) or {})}
        return write_yaml(data | {"venue": data.get("venue") or venue, "endpoints": endpoints})

    def _without_clock(self, rule: str | dict[str, Any]) -> str | dict[str, Any]:
        """Return a date's rule so that it leaves out a time of day, such as that of the doors."""
        for column in self._induced.columns:
            is_timed = column.share(lambda text: clocks_in(text, self._language))
            if column.field.written() == rule and is_timed and not column.field.regex:
                written = {"selector": rule} if isinstance(rule, str) else rule
                return written | {"regex": clock_pattern(column.filled), "replace": ""}
        return rule


def _candidates(
    columns: list[Column], fits: Callable[[str], object], *, optional: bool = True
) -> list[FieldCandidate]:
    found: dict[tuple[str, ...], FieldCandidate] = {}
    for column in columns:
        is_common = column.fill >= (0.2 if optional else 0.8)
        if len(found) < MOST_CANDIDATES and is_common and column.share(fits) > 0.5:
            rule = replace(column.field, optional=optional).written()
            samples = list(dict.fromkeys(column.filled))[:SAMPLES]
            found.setdefault(tuple(samples), FieldCandidate(digest(str(rule))[:12], samples, rule))
    return list(found.values())


def _with_part(when: str | dict[str, list[str]], part: str, text: str) -> str:
    """Return a template for a start, with its date or its time replaced."""
    template = when if isinstance(when, str) else when["first_of"][0]
    if part == "time":
        return f"{_TIME.sub('', template)} {text}".strip()
    return text + "".join(_TIME.findall(template))
