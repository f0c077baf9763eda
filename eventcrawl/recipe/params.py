"""The values of a recipe's params, from its defaults and the command line."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any

from pydantic import TypeAdapter, ValidationError

from eventcrawl.model.failures import Cause, CrawlError
from eventcrawl.parsing.text import fold
from eventcrawl.recipe.document import suggestion
from eventcrawl.recipe.endpoint_schema import Param, Params

_TYPES: dict[str, type] = {"string": str, "integer": int, "number": float, "boolean": bool}


def resolve_params(params: Params, given: Mapping[str, Any]) -> dict[str, Any]:
    """Return each param's value, and whatever its choice sets. A given value beats a choice's."""
    values: dict[str, Any] = {}
    chosen: dict[str, Any] = {}
    for name, param in params.items():
        value = given.get(name, param.default)
        values[name] = None if value is None else _checked(name, param, value)
        if isinstance(param.choices, dict):
            chosen |= _choose(name, param.choices, values[name], given, params)
    for name, value in chosen.items():
        if name not in given or isinstance(getattr(params.get(name), "choices", None), dict):
            values[name] = value
        elif name not in params:
            values[name] = _converted(name, type(value), given[name])
    for name, param in params.items():
        if param.required and values[name] is None:
            note = f" ({param.description})" if param.description else ""
            raise _refusal(f"{name} is required{note}; add -a {name}=…")
    return values


def _choose(
    name: str,
    choices: dict[str, dict[str, Any]],
    value: Any,
    given: Mapping[str, Any],
    params: Params,
) -> dict[str, Any]:
    """Return the values that a choice sets. An unlisted choice needs all of them given."""
    needed = {key: sample for row in choices.values() for key, sample in row.items() if key != name}
    lacking = " ".join(f"-a {key}=…" for key in needed if key not in given)
    # Changing a part of the default choice would label one place's events with another's name.
    if name not in given and (changed := sorted(needed.keys() & given.keys() & params.keys())):
        raise _refusal(f"with {changed[0]}, also give -a {name}=… {lacking}".strip())
    if value is None:
        return {}
    for key, row in choices.items():
        if fold(str(value)) in (fold(key), fold(str(row.get(name, key)))):
            return {name: key} | row
    if lacking:
        raise _refusal(
            f"{name}={value} is unknown: use one of {', '.join(choices)}, or add {lacking}"
        )
    return needed


def _checked(name: str, param: Param, value: Any) -> Any:
    kind = (
        _TYPES[param.type] if param.type else str if param.default is None else type(param.default)
    )
    value = _converted(name, kind, value)
    if allowed := param.choices if isinstance(param.choices, list) else param.enum:
        same = (choice for choice in allowed if str(choice).casefold() == str(value).casefold())
        if (choice := next(same, None)) is None:
            raise _refusal(f"{name}={value} is unknown; {suggestion(value, map(str, allowed))}")
        value = choice
    if isinstance(value, str):
        size, low, high, unit = len(value), param.min_length, param.max_length, " characters"
        if param.pattern and not re.search(param.pattern, value):
            raise _refusal(f"{name}={value} must match {param.pattern}")
        _check_range(name, size, low, high, unit)
    else:
        _check_range(name, value, param.minimum, param.maximum, "")
    return value


def _check_range(name: str, size: float, low: float | None, high: float | None, unit: str) -> None:
    if low is not None and size < low:
        raise _refusal(f"{name} must be at least {low:g}{unit}")
    if high is not None and size > high:
        raise _refusal(f"{name} must be at most {high:g}{unit}")


def _converted(name: str, kind: type, value: Any) -> Any:
    if kind is str:
        return str(value)
    try:
        return TypeAdapter(kind).validate_python(value)
    except ValidationError:
        wanted = {int: "a whole number", float: "a number", bool: "true or false"}[kind]
        raise _refusal(f"{name}={value} must be {wanted}") from None


def _refusal(message: str) -> CrawlError:
    return CrawlError(Cause.BAD_INPUT, message)
