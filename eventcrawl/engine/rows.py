"""A reply as rows: extracted, joined and filtered."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from eventcrawl.extract.dom import visible_text
from eventcrawl.extract.items import Row, extract_items, search_json
from eventcrawl.extract.page import Page
from eventcrawl.model.failures import Cause, CrawlError
from eventcrawl.parsing.status import says_no_events
from eventcrawl.parsing.text import fold, shorten
from eventcrawl.recipe.endpoint_schema import Endpoint, Items, Join, Rows
from eventcrawl.recipe.templates import Placeholder, as_text, fill


@dataclass(slots=True)
class Item:
    values: dict[str, Any]
    lacks: str = ""  # why the row is unusable
    joined: dict[str, Any] = field(default_factory=dict)
    wanted: bool = True  # passes `where` and `unless`


def read_items(
    page: Page, endpoint: Endpoint, scope: dict[str, Any], *, verbatim: bool
) -> list[Item]:
    """Raise CrawlError if the reply is not the endpoint's format, or reports an error."""
    if endpoint.is_json:
        _check_reply(page, endpoint)
    elif endpoint.items is None:
        return [Item({})]  # a request made only for its effect, such as setting a cookie
    items = endpoint.items or Items()

    def rows_of(block: Rows) -> list[Row]:
        base_url = scope["base_url"]
        return extract_items(
            page, block, json=endpoint.is_json, base_url=base_url, verbatim=verbatim
        )

    rows = rows_of(items)
    joins = {name: _joiner(join, rows_of(join)) for name, join in items.join.items()}
    found = []
    for row in rows:
        item = Item(row.values, _lacks(row, items))
        local = scope | {"item": row.values} if joins or items.where else scope
        for name, match in joins.items():
            local[name] = item.joined[name] = match(local)
            if local[name] is None and not items.join[name].optional:
                item.lacks = item.lacks or f"no {name} fits {items.join[name].where}"
        item.wanted = _is_wanted(items, row.values, local)
        found.append(item)
    return found


def why_no_rows(page: Page, endpoint: Endpoint, total: int | None) -> CrawlError:
    """Tell a page that is really empty from one that the selector no longer fits."""
    items = endpoint.items or Items()
    if endpoint.is_json:
        empty = total == 0 or search_json(items.container, page.data) == []
        if not empty and isinstance(page.data, dict):
            _raise_errors(page, page.data.get("errors") or page.data.get("error"))
        text = page.text
    else:
        text = page_text(page)
        empty = total == 0 or says_no_events(text)
    if empty or (items.empty and fold(items.empty) in fold(text)):
        return CrawlError(Cause.EMPTY, f"{page.url} says that it has no events")
    return CrawlError(
        Cause.NO_MATCH,
        f"the container {items.container!r} matched nothing on {page.url}",
    )


def page_text(page: Page) -> str:
    return visible_text(body) if (body := page.tree.body) else ""


def _check_reply(page: Page, endpoint: Endpoint) -> None:
    data = page.data
    if endpoint.graphql and isinstance(data, dict):
        _raise_errors(page, data.get("errors"))
    if endpoint.graphql and not (isinstance(data, dict) and data.get("data")):
        raise CrawlError(Cause.API_ERROR, f"{page.url} answered without GraphQL data")


def _raise_errors(page: Page, errors: Any) -> None:
    if errors:
        first = errors[0] if isinstance(errors, list) else errors
        message = first.get("message", first) if isinstance(first, dict) else first
        raise CrawlError(
            Cause.API_ERROR, f"{page.url} reported errors: {shorten(str(message), 200)}"
        )


def _lacks(row: Row, items: Items) -> str:
    return ", ".join(
        f"{name} ({items.fields[name].selector!r}) matched nothing" for name in row.missing
    )


def _joiner(join: Join, rows: list[Row]) -> Callable[[dict[str, Any]], dict[str, Any] | None]:
    index: dict[tuple[str, ...], dict[str, Any]] = {}
    for row in rows:
        index.setdefault(_values(join, row.values), row.values)
    return lambda scope: index.get(_wanted(join, scope))


def _is_wanted(items: Items, values: dict[str, Any], scope: dict[str, Any]) -> bool:
    """A `where` whose placeholder has no value, such as an optional param, keeps every row."""
    pairs = zip(_values(items, values), _wanted(items, scope), strict=True)
    return all(wanted in ("", value) for value, wanted in pairs) and not any(
        re.search(pattern, as_text(value))
        for key, pattern in items.unless.items()
        if (value := _field(values, key)) is not None
    )


def _field(values: dict[str, Any], key: str) -> Any:
    return Placeholder(tuple(key.split(".")), None).value(values)


def _values(block: Rows, values: dict[str, Any]) -> tuple[str, ...]:
    return tuple(_comparable(_field(values, key)) for key in block.where)


def _wanted(block: Rows, scope: dict[str, Any]) -> tuple[str, ...]:
    return tuple(_comparable(fill(template, scope)) for template in block.where.values())


def _comparable(value: Any) -> str:
    """Names compare without case and accents. Anything with a digit is an id, and is exact."""
    text = "" if value is None else as_text(value).strip()
    return text if any(map(str.isdigit, text)) else fold(text) or text
