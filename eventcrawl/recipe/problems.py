"""What is wrong with a recipe, by key and with the fix: schema errors and undefined names."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import fields
from typing import Any, get_args

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from eventcrawl.model.listing import Listing, Movie, VenueData
from eventcrawl.parsing.text import shorten
from eventcrawl.recipe.document import Path, RecipeProblem, suggestion
from eventcrawl.recipe.endpoint_schema import Join, Rows
from eventcrawl.recipe.schema import PLACE_NAMES, Recipe
from eventcrawl.recipe.subscription import subscription_problems
from eventcrawl.recipe.templates import check_replacement, placeholders_in
from eventcrawl.recipe.window import WINDOW_NAMES

_WANTS = {
    "dict_type": "indented `key: value` lines",
    "model_type": "indented `key: value` lines",
    "list_type": "a list, such as [a, b]",
    "tuple_type": "a list, with a - before each entry",
    "bool_type": "true or false",
    "string_type": "text",
    "int_parsing": "a whole number",
    "int_type": "a whole number",
    "bool_parsing": "true or false",
}

PAGE_NAMES = frozenset(("page", "page_zero", "cursor"))

_LISTING_KEYS = {field.name for field in fields(Listing)} - {"source"}
_INNER_KEYS = {
    "venue_data": {field.name for field in fields(VenueData)},
    "movie": {field.name for field in fields(Movie)},
}
_FILLED_KEYS = _LISTING_KEYS | {f"venue_data.{key}" for key in _INNER_KEYS["venue_data"]}

Known = dict[str, set[str] | None]  # each name, and its keys where they are known


def problems_of(error: ValidationError, root: type[BaseModel]) -> list[RecipeProblem]:
    """Return the schema's errors in plain words, one for each key."""
    problems: dict[Path, RecipeProblem] = {}
    for detail in error.errors():
        path, model = _follow(detail["loc"], root)
        problems.setdefault(path, RecipeProblem(path, _message(detail, model)))
    return list(problems.values())


def _message(detail: ErrorDetails, model: type[BaseModel]) -> str:
    kind, given = detail["type"], detail["input"]
    if kind == "extra_forbidden" and detail["loc"][-1] == "subscription":
        return "this key belongs at the top of the recipe; move it there"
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


def _follow(location: Path, model: type[BaseModel]) -> tuple[Path, type[BaseModel]]:
    """Return the keys of a location without pydantic's type names, and the block they end in."""
    for key in location[:-1]:
        model = _model_in(_keys(model).get(str(key))) or model
    types = ("str", "int", "float", "bool", "constrained-int")
    kept = next((n for n, key in enumerate(location) if key in types or "[" in str(key)), None)
    return location[:kept], model


def _model_in(annotation: Any) -> type[BaseModel] | None:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return annotation
    return next(filter(None, map(_model_in, get_args(annotation))), None)


def reference_problems(recipe: Recipe, scripted: Iterable[str] = ()) -> Iterator[RecipeProblem]:
    """Yield a problem for each endpoint, placeholder or event key that is not defined.

    `scripted` names the endpoints that scraper.py reads, whose fields cannot be known.
    """
    for key in recipe.expect.filled.keys() - _FILLED_KEYS:
        yield RecipeProblem(
            ("expect", "filled", key), f"unknown field; {suggestion(key, _FILLED_KEYS)}"
        )
    if recipe.subscription:
        yield from subscription_problems(recipe, set(scripted))
    shared = _shared_names(recipe)
    yield from _unknown(recipe.headers, shared, ("headers",))
    for name in recipe.endpoints:
        for problem in _endpoint_problems(recipe, name, shared, set(scripted)):
            yield RecipeProblem(("endpoints", name, *problem.path), problem.message)


def _shared_names(recipe: Recipe) -> Known:
    params = recipe.all_params()
    tables = [param.choices for param in params.values() if isinstance(param.choices, dict)]
    chosen = [key for table in tables for values in table.values() for key in values]
    names = [*WINDOW_NAMES, *PAGE_NAMES, *PLACE_NAMES, *params, *chosen, *recipe.secrets]
    return {name: set() for name in [*names, "base_url", "query"]}


def _endpoint_problems(
    recipe: Recipe, name: str, shared: Known, scripted: set[str]
) -> Iterator[RecipeProblem]:
    endpoint = recipe.endpoints[name]
    for key, source in endpoint.for_each.items():
        sources = [*recipe.endpoints, "days", "months"]
        if isinstance(source, str) and source not in sources:
            yield RecipeProblem(
                ("for_each", key), f"{source!r} is unknown; {suggestion(source, sources)}"
            )
        elif (
            isinstance(source, str)
            and source in recipe.endpoints
            and name in recipe.lineage(source)
        ):
            yield RecipeProblem(
                ("for_each", key), f"{name} would wait for its own rows; break the loop"
            )

    known = dict(shared)
    for ancestor in reversed(recipe.lineage(name)):
        parents = recipe.parents(ancestor)
        for key in recipe.endpoints[ancestor].for_each:
            parent = parents.get(key)
            items = recipe.endpoints[parent].items if parent and parent not in scripted else None
            known[key] = _field_names(items)
    for key, template in zip(
        ("url", "headers", "json", "form", "graphql", "query"), endpoint.templates, strict=True
    ):
        yield from _unknown(template, known, (key,))

    known["item"] = None if name in scripted else _field_names(endpoint.items)
    if endpoint.items:
        fetched = endpoint.fetched_joins
        own = {key: join for key, join in endpoint.items.join.items() if key not in fetched}
        yield from _join_problems(own, known)
        yield from _where_problems(endpoint.items, known, ("items", "where"))
        yield from _join_problems(fetched, known)
    if endpoint.event is not None:
        has_rows = endpoint.items is not None or endpoint.is_json or name in scripted
        yield from _event_problems(endpoint.event, has_rows)
        visible = {key: keys for key, keys in known.items() if key not in recipe.secrets}
        for key, rule in endpoint.event.items():
            more: Known = {"starts_at": set()} if key == "external_id" and has_rows else {}
            yield from _unknown(rule, more | visible, ("event", key))


def _join_problems(joins: dict[str, Join], known: Known) -> Iterator[RecipeProblem]:
    """Each join adds its name to `known`."""
    for key, join in joins.items():
        yield from _unknown(join.url, known, ("items", "join", key, "url"))
        yield from _where_problems(join, known, ("items", "join", key, "where"))
        known[key] = _field_names(join)


def _field_names(rows: Rows | None) -> set[str] | None:
    return set(rows.fields) if rows and rows.fields else None


def _where_problems(rows: Rows, known: Known, path: Path) -> Iterator[RecipeProblem]:
    for key in (*rows.where, *getattr(rows, "unless", ())):
        if rows.fields and key.partition(".")[0] not in rows.fields:
            yield RecipeProblem((*path, key), f"no such field; {suggestion(key, rows.fields)}")
    yield from _unknown(rows.where, known, path)


def _unknown(value: Any, known: Known, path: Path) -> Iterator[RecipeProblem]:
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _unknown(inner, known, (*path, key))
        return
    for placeholder in placeholders_in(value):
        head, *rest = placeholder.path
        if head not in known:
            yield RecipeProblem(path, f"{placeholder} is unknown here; {suggestion(head, known)}")
        elif rest and (keys := known[head]) and rest[0] not in keys:
            yield RecipeProblem(
                path, f"{placeholder} is no field of {head}; {suggestion(rest[0], keys)}"
            )


def _event_problems(event: dict[str, Any], has_rows: bool) -> Iterator[RecipeProblem]:
    yield from _rule_problems(event, _LISTING_KEYS | {"when", "price"}, ("event",))
    if has_rows and "title" not in event:
        yield RecipeProblem(("event",), "add title")
    if has_rows and not event.keys() & {"when", "starts_at"}:
        yield RecipeProblem(("event",), "add when, or starts_at")


def _rule_problems(rule: Any, keys: set[str] | None, path: Path) -> Iterator[RecipeProblem]:
    if isinstance(rule, list):
        for number, inner in enumerate(rule):
            yield from _rule_problems(inner, keys, (*path, number))
    elif not isinstance(rule, dict):
        return
    elif "first_of" in rule:
        if len(rule) > 1 or not isinstance(rule["first_of"], list):
            yield RecipeProblem(path, 'write it as {first_of: ["{item.a}", "{item.b}"]}')
        else:
            yield from _rule_problems(rule["first_of"], keys, (*path, "first_of"))
    elif "lookup" in rule:
        if rule.keys() - {"default"} != {"value", "lookup"} or not isinstance(rule["lookup"], dict):
            yield RecipeProblem(path, 'write it as {value: "{item.a}", lookup: {from: to}}')
    elif rule.keys() >= {"value", "regex"}:
        yield from _regex_problems(rule, path)
    elif keys is not None:
        for key, inner in rule.items():
            if key not in keys:
                yield RecipeProblem(
                    (*path, key), f"unknown key; {suggestion(key, keys or ('first_of', 'lookup'))}"
                )
            elif key not in ("metadata", "performers") and not key.endswith("_translations"):
                yield from _rule_problems(inner, _INNER_KEYS.get(key, set()), (*path, key))


def _regex_problems(rule: dict[str, Any], path: Path) -> Iterator[RecipeProblem]:
    texts = rule["regex"], rule.get("replace", "")
    try:
        if rule.keys() - {"value", "regex", "replace"} or not all(type(x) is str for x in texts):
            raise ValueError("""write it as {value: "{item.a}", regex: '…', replace: '…'}""")
        check_replacement(*texts)
    except ValueError as error:
        yield RecipeProblem(path, str(error))
