"""What the schema cannot check in a recipe: its selectors and its rules."""

from __future__ import annotations

from collections.abc import Iterator

import jmespath

from eventcrawl.extract.dom import is_selector
from eventcrawl.recipe.catalog import Catalog, RecipeFile
from eventcrawl.recipe.document import Path, RecipeProblem
from eventcrawl.recipe.endpoint_schema import Endpoint, Rows
from eventcrawl.recipe.loading import Loaded, RecipeError, load_recipe


def load_checked(location: RecipeFile, catalog: Catalog) -> Loaded:
    loaded = load_recipe(location, catalog)
    loaded.refuse(selector_problems(loaded))
    if errors := rule_errors(loaded):
        raise RecipeError(errors)
    return loaded


def rule_errors(loaded: Loaded) -> list[str]:
    """Return what is wrong with a recipe's rules and tags, as `file:line: key: fix`."""
    if loaded.recipe.rules or loaded.recipe.tags:
        from eventcrawl.curation.calendar_file import CalendarError, source_rules

        try:
            source_rules(loaded.data, loaded.documents)
        except CalendarError as error:
            return error.lines
    return []


def selector_problems(loaded: Loaded) -> Iterator[RecipeProblem]:
    for name, endpoint in loaded.recipe.endpoints.items():
        for path, selector in () if name in loaded.methods else _selectors(endpoint):
            join = endpoint.fetched_joins.get(str(path[2])) if path[1] == "join" else None
            is_json = endpoint.format_of(join) == "json" if join else endpoint.is_json
            if selector and not (_is_jmespath if is_json else is_selector)(selector):
                fix = (
                    "JMESPath; quote odd keys, as in '\"a-b\".c'" if is_json else _css_fix(selector)
                )
                yield RecipeProblem(("endpoints", name, *path), f"{selector!r} is not {fix}")


def _css_fix(selector: str) -> str:
    if "::" in selector or "@" in selector:
        return "a CSS selector; choose the element, and name the attribute with `attribute`"
    return "a CSS selector; check its brackets and quotes"


def _selectors(endpoint: Endpoint) -> Iterator[tuple[Path, str | None]]:
    for key in ("selector", "more", "total") if endpoint.pagination else ():
        yield ("pagination", key), getattr(endpoint.pagination, key)
    if items := endpoint.items:
        yield from _row_selectors(items, ("items",))
        for name, join in items.join.items():
            yield from _row_selectors(join, ("items", "join", name))


def _row_selectors(rows: Rows, path: Path) -> Iterator[tuple[Path, str | None]]:
    yield (*path, "container"), rows.container
    yield (*path, "nested"), rows.nested
    for name, field in rows.fields.items():
        yield (*path, "fields", name), field.selector
        yield (*path, "fields", name, "without"), field.without


def _is_jmespath(expression: str) -> bool:
    try:
        jmespath.search(expression, {})
    except jmespath.exceptions.JMESPathTypeError:
        return True
    except jmespath.exceptions.JMESPathError:
        return False
    return True
