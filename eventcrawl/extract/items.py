"""An `items` block applied to a page: static HTML, rendered HTML or JSON."""

from __future__ import annotations

import logging
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import jmespath

from eventcrawl.extract.html_rows import HtmlRow, HtmlRows
from eventcrawl.extract.page import Page
from eventcrawl.model.failures import Cause, CrawlError
from eventcrawl.parsing.text import shorten
from eventcrawl.parsing.transforms import apply_transform
from eventcrawl.recipe.endpoint_schema import ItemField, Rows
from eventcrawl.recipe.templates import apply_regex

logger = logging.getLogger(__name__)

MAX_ROWS = 50_000

Finder = Callable[[Any], Iterable[Any] | None]  # a row to a field's raw values; None if no match


@dataclass(slots=True)
class Item:
    """A row of a response. `engine.rows` sets the last two fields."""

    values: dict[str, Any]
    row: HtmlRow | None = None
    missing: dict[str, str] = field(default_factory=dict)  # why, by required field or join
    joined: dict[str, Any] = field(default_factory=dict)
    wanted: bool = True  # passes `where` and `unless`

    @property
    def lacks(self) -> str:
        """Why the row is unusable, or "" if it is usable."""
        return ", ".join(self.missing.values())


def extract_items(
    page: Page,
    items: Rows,
    *,
    json: bool = False,
    base_url: str = "",
    verbatim: bool = False,
) -> list[Item]:
    """Return an item for each match of the container.

    `verbatim` reads `text` as the DOM's textContent rather than as a reader sees it.
    """
    html = None if json else HtmlRows(page, items, verbatim)
    rows: list[Any] = html.rows if html else _json_rows(page, items)
    if len(rows) > MAX_ROWS:
        raise CrawlError(Cause.TOO_LARGE, f"{page.url} has over {MAX_ROWS} rows")
    if json and not items.fields:
        return [Item(row if isinstance(row, dict) else {"value": row}) for row, _ in rows]
    found = [Item({}, row if html else None) for row in rows]
    for name, rule in items.fields.items():
        find: Finder = html.finder(rule) if html else _json_finder(page, rule)
        for row, result in zip(rows, found, strict=True):
            matches = _matches(find(row), rule)
            if not matches and not rule.optional:
                result.missing[name] = f"{name} ({rule.selector!r}) matched nothing"
            values = [_transform(value, name, rule, base_url or page.url) for value in matches]
            result.values[name] = values if rule.all else next(iter(values), None)
    return found


def search_json(path: str, data: Any) -> Any:
    """Evaluate JMESPath; data of a shape that the expression cannot take gives None."""
    try:
        return jmespath.search(path, data) if path else data
    except (jmespath.exceptions.JMESPathTypeError, TypeError):
        return None


class _JsonRow(NamedTuple):
    data: Any
    parent: Any  # with `nested`, the container's row; else the same


def _json_rows(page: Page, items: Rows) -> list[_JsonRow]:
    return [
        _JsonRow(row, outer)
        for outer in _members(items.container, page.data)
        for row in (_members(items.nested, outer) if items.nested else [outer])
    ]


def _members(path: str, data: Any) -> list[Any]:
    found = search_json(path, data)
    rows = found if isinstance(found, list) else [found]
    return [row for row in rows if row is not None]


def _json_finder(page: Page, rule: ItemField) -> Finder:
    def find(row: _JsonRow) -> list[Any] | None:
        near = row.parent if rule.context == "parent" else row.data
        value = search_json(rule.selector, page.data if rule.context == "page" else near)
        if value is None:
            return None
        return value if rule.all and isinstance(value, list) else [value]

    return find


def _matches(values: Iterable[Any] | None, rule: ItemField) -> list[Any]:
    """Return the first value, or with `all` each one; with `regex`, the matches in them."""
    matches = []
    for value in values or ():
        if rule.regex is None:
            matches.append(value)
        elif value is not None:
            matches += apply_regex(rule.regex, rule.replace, str(value))
        if matches and not rule.all:
            return matches[:1]
    return matches


def _transform(value: Any, name: str, rule: ItemField, base_url: str) -> Any:
    if rule.transform is None or value is None:
        return value
    if rule.transform == "strip" and not isinstance(value, str):
        return value
    try:
        return apply_transform(rule.transform, str(value), base_url)
    except ValueError:
        logger.warning("Field %s: %s failed on %r", name, rule.transform, shorten(str(value)))
        return None
