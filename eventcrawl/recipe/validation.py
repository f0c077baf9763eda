"""The schema's complaints, put as a person would: the key, and the fix."""

from __future__ import annotations

from typing import Any, get_args

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from eventcrawl.parsing.text import shorten
from eventcrawl.recipe.document import Path, RecipeProblem, suggestion
from eventcrawl.recipe.schema import Recipe

_WANTS = {
    "dict_type": "indented `key: value` lines",
    "model_type": "indented `key: value` lines",
    "list_type": "a list, such as [a, b]",
    "string_type": "text",
    "int_parsing": "a whole number",
    "int_type": "a whole number",
    "bool_parsing": "true or false",
}


def problems_of(error: ValidationError) -> list[RecipeProblem]:
    """One problem for each key; a union reports a key once for every type that it tried."""
    problems: dict[Path, RecipeProblem] = {}
    for detail in error.errors():
        path, model = _follow(detail["loc"])
        problems.setdefault(path, RecipeProblem(path, _message(detail, model)))
    return list(problems.values())


def _message(detail: ErrorDetails, model: type[BaseModel]) -> str:
    kind, given = detail["type"], detail["input"]
    if kind == "extra_forbidden":
        return f"unknown key; {suggestion(detail['loc'][-1], _keys(model))}"
    if kind == "missing":
        return "this key is required; add it"
    if kind == "literal_error":
        choices = detail["ctx"]["expected"].replace(" or ", ", ").replace("'", "").split(", ")
        return f"{given!r} is unknown; {suggestion(given, choices)}"
    if kind in _WANTS:
        found = "nothing" if given is None else shorten(repr(given), 40)
        return f"expected {_WANTS[kind]}, not {found}"
    return detail["msg"].removeprefix("Value error, ")


def _keys(model: type[BaseModel]) -> dict[str, Any]:
    return {field.alias or name: field.annotation for name, field in model.model_fields.items()}


def _follow(location: Path) -> tuple[Path, type[BaseModel]]:
    """Return the keys of a location without pydantic's type names, and the block they end in."""
    model: type[BaseModel] = Recipe
    for key in location[:-1]:
        model = _model_in(_keys(model).get(str(key))) or model
    types = ("str", "int", "float", "bool", "constrained-int")
    kept = next((n for n, key in enumerate(location) if key in types or "[" in str(key)), None)
    return location[:kept], model


def _model_in(annotation: Any) -> type[BaseModel] | None:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return annotation
    return next(filter(None, map(_model_in, get_args(annotation))), None)
