"""The `event` block: what a row means."""

from __future__ import annotations

from typing import Any

from eventcrawl.parsing.text import fold
from eventcrawl.recipe.placeholders import Scope, as_text, fill, is_missing


def apply_mapping(event: dict[str, Any], scope: Scope) -> dict[str, Any]:
    """Return the draft of a listing. Keys whose value is missing are left out."""
    values = ((key, _resolve(rule, scope)) for key, rule in event.items())
    return {key: value for key, value in values if not is_missing(value) and value != {}}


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
    return apply_mapping(rule, scope)


def _look_up(rule: dict[str, Any], scope: Scope) -> Any:
    """A list gives its first member that the table has. What it lacks is `default`, or itself."""
    value = _resolve(rule["value"], scope)
    table = {_key(key): result for key, result in rule["lookup"].items()}
    for member in value if isinstance(value, list) else [value]:
        if member is not None and _key(member) in table:
            return _resolve(table[_key(member)], scope)
    return _resolve(rule["default"], scope) if "default" in rule else value


def _key(value: Any) -> str:
    text = as_text(value)
    return fold(text) or text
