"""Filling a recipe's templates, such as `{name.key}`: in text, addresses, bodies and `event`.

A template is filled in one pass, so braces in a value are never expanded.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping
from datetime import date, datetime
from functools import lru_cache
from typing import Any, NamedTuple
from urllib.parse import quote, quote_plus

from eventcrawl.model.instants import format_instant
from eventcrawl.parsing.text import fold

Scope = Mapping[str, Any]

_NAME = r"[^\W\d][\w-]*(?:\.[\w@-]+)*"
_PLACEHOLDER = re.compile(rf"\{{(\{{{_NAME}\}})\}}|\{{({_NAME})(?::([^{{}}]+))?\}}")


class Placeholder(NamedTuple):
    path: tuple[str, ...]
    form: str | None

    def __str__(self) -> str:
        return "{" + ".".join(self.path) + "}"

    def value(self, scope: Scope) -> Any:
        """Return its value in the scope, or None if the scope lacks it."""
        value: Any = scope
        for key in self.path:
            if isinstance(value, Mapping):
                value = value.get(key)
            elif isinstance(value, list) and key.isdecimal() and int(key) < len(value):
                value = value[int(key)]
            else:
                value = getattr(value, "parts", {}).get(key)
        return value.strftime(self.form) if self.form and isinstance(value, date) else value


@lru_cache(maxsize=4096)
def split(template: str) -> tuple[str | Placeholder, ...]:
    """Return the literal pieces and the placeholders in order. `{{name}}` is a literal `{name}`."""
    parts: list[str | Placeholder] = []
    end = 0
    for match in _PLACEHOLDER.finditer(template):
        parts.append(template[end : match.start()])
        parts.append(match[1] or Placeholder(tuple(match[2].split(".")), match[3]))
        end = match.end()
    return tuple(part for part in [*parts, template[end:]] if part != "")


def placeholders_in(value: Any) -> Iterator[Placeholder]:
    """Yield the placeholders of a template, or of all templates in a list or mapping."""
    if isinstance(value, str):
        yield from (part for part in split(value) if isinstance(part, Placeholder))
    elif isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from placeholders_in(inner)


def is_missing(value: Any) -> bool:
    return value is None or value == "" or value == []


def is_complete(template: str, scope: Scope) -> bool:
    return not any(is_missing(each.value(scope)) for each in placeholders_in(template))


def check_replacement(pattern: str | None, replacement: str) -> None:
    """Raise ValueError unless `replacement` can stand for the matches of `pattern`."""
    if pattern is None:
        raise ValueError("replace needs a regex, to say what is replaced")
    try:
        re.sub(pattern, replacement, "")
    except (re.error, IndexError) as error:
        raise ValueError(f"cannot replace {pattern!r} by {replacement!r}: {error}") from None


def apply_regex(pattern: str, replacement: str | None, text: str) -> list[str]:
    """Return each match's first group or whole; with a replacement, the one text that results."""
    if replacement is not None:
        return [re.sub(pattern, replacement, text)]
    found = re.finditer(pattern, text)
    return [next((group for group in m.groups() if group is not None), m[0]) for m in found]


def as_text(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(as_text(inner) for inner in value if not is_missing(inner))
    if isinstance(value, bool):
        return "true" if value else "false"
    return format_instant(value) if isinstance(value, datetime) else str(value)


def fill(template: str, scope: Scope) -> Any:
    """Fill a template. A lone placeholder keeps its value's type.

    A text with a missing value is None as a whole, unless it is placeholders with spaces between.
    """
    parts = split(template)
    if len(parts) == 1 and isinstance(parts[0], Placeholder):
        return parts[0].value(scope)
    values = [part if isinstance(part, str) else part.value(scope) for part in parts]
    if not any(map(is_missing, values)):
        return "".join(map(as_text, values))
    if "".join(part for part in parts if isinstance(part, str)).isspace():
        return "".join(as_text(value) for value in values if not is_missing(value)).strip() or None
    return None


def fill_data(data: Any, scope: Scope) -> Any:
    """Fill every template in a request's JSON body or variables."""
    if isinstance(data, dict):
        return {key: fill_data(value, scope) for key, value in data.items()}
    if isinstance(data, list):
        return [fill_data(value, scope) for value in data]
    value = fill(data, scope) if isinstance(data, str) else data
    return as_text(value) if isinstance(value, date) else value


def fill_url(template: str, scope: Scope) -> str:
    """Fill an address. Values are percent-encoded, except one that starts it, which is a link."""
    url = ""
    for number, part in enumerate(split(template)):
        if isinstance(part, str):
            url += part
        elif (value := part.value(scope)) is not None:
            url += _encoder(part, number == 0, "?" in url)(as_text(value))
    return url


def _encoder(part: Placeholder, first: bool, in_query: bool) -> Callable[[str], str]:
    if first:
        return str
    if in_query or part.path == ("query",):
        return quote_plus if part.path == ("query",) else lambda text: quote_plus(text, safe=":,")
    return lambda text: quote(text, safe="/:,@").replace("..", "%2E%2E")


def apply_mapping(event: dict[str, Any], scope: Scope) -> dict[str, Any]:
    """Return the draft of a listing. Keys whose value is missing are left out."""
    values = ((key, _resolve(_with_languages(key, r, scope), scope)) for key, r in event.items())
    return {key: value for key, value in values if not is_missing(value) and value != {}}


def _with_languages(key: str, rule: Any, scope: Scope) -> Any:
    """A translation's language may be a placeholder too."""
    if not (isinstance(rule, dict) and str(key).endswith("_translations")):
        return rule
    named = ((fill(str(language), scope), text) for language, text in rule.items())
    return {as_text(language): text for language, text in named if language}


def _resolve(rule: Any, scope: Scope) -> Any:
    if isinstance(rule, str):
        return fill(rule, scope)
    if isinstance(rule, list):
        return [value for inner in rule if not is_missing(value := _resolve(inner, scope))]
    if not isinstance(rule, dict):
        return rule
    if "first_of" in rule:
        return next(iter(_resolve(rule["first_of"], scope)), None)
    if "lookup" in rule:
        return _look_up(rule, scope)
    if rule.keys() >= {"value", "regex"}:
        value = _resolve(rule["value"], scope)
        if is_missing(value):
            return None
        return next(iter(apply_regex(rule["regex"], rule.get("replace"), as_text(value))), None)
    return apply_mapping(rule, scope)


def _look_up(rule: dict[str, Any], scope: Scope) -> Any:
    """Translate a value, or a list's first known member. A miss gives `default`, or the value."""
    value = _resolve(rule["value"], scope)
    table = {_key(key): result for key, result in rule["lookup"].items()}
    for member in value if isinstance(value, list) else [value]:
        if member is not None and _key(member) in table:
            return _resolve(table[_key(member)], scope)
    return _resolve(rule["default"], scope) if "default" in rule else value


def _key(value: Any) -> str:
    text = as_text(value)
    return fold(text) or text
