"""A reply read with selectors: its rows extracted, joined, filtered and mapped to entries."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

from eventcrawl.engine.reporter import Reporter
from eventcrawl.engine.steps import Entry, Step
from eventcrawl.extract.badges import Badges
from eventcrawl.extract.dom import visible_text
from eventcrawl.extract.items import Item, extract_items, search_json
from eventcrawl.extract.page import Page
from eventcrawl.extract.unify import called_off, unify
from eventcrawl.identity.ids import assign_ids
from eventcrawl.model.context import Context
from eventcrawl.model.draft import Draft, as_draft
from eventcrawl.model.failures import Cause, CrawlError, Rejected
from eventcrawl.parsing.dates import parse_when_rows
from eventcrawl.parsing.status import says_no_events
from eventcrawl.parsing.text import fold, shorten
from eventcrawl.recipe.endpoint_schema import Endpoint, Items, Join, Rows
from eventcrawl.recipe.templates import Placeholder, apply_mapping, as_text, fill, placeholders_in

_BADGE = "badge of the row"  # in a step's `bound`, under a name that no placeholder can have

Joiner = Callable[[dict[str, Any]], dict[str, Any] | None]  # a row's scope to the row that fits


def read_items(
    page: Page, endpoint: Endpoint, scope: dict[str, Any], *, verbatim: bool
) -> list[Item]:
    """Raise CrawlError if the reply is not the endpoint's format, or reports an error."""
    if endpoint.is_json:
        _check_reply(page, endpoint)
    elif endpoint.items is None:
        return [Item({})]  # a request made only for its effect, such as setting a cookie
    items = endpoint.items or Items()

    def rows_of(block: Rows) -> list[Item]:
        base_url = scope["base_url"]
        return extract_items(
            page, block, json=endpoint.is_json, base_url=base_url, verbatim=verbatim
        )

    rows = rows_of(items)
    for name, join in items.join.items():
        if not join.url:
            find = joiner(join, [row.values for row in rows_of(join)])
            for item in rows:
                join_rows(item, name, join, find, scope)
    for item in rows:
        local = scope | item.joined | {"item": item.values} if items.where else scope
        item.wanted = _is_wanted(items, item.values, local)
    return rows


def has_blank_field(items: list[Item], endpoint: Endpoint, only_required: bool) -> bool:
    """Whether a field's element is on every row and empty, as where a script has yet to fill it."""
    fields = endpoint.items.fields if endpoint.items else {}
    names = [name for name, rule in fields.items() if not (only_required and rule.optional)]
    return any(all(item.values[name] == "" for item in items) for name in names)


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


def joiner(join: Join, rows: list[dict[str, Any]]) -> Joiner:
    index: dict[tuple[str, ...], dict[str, Any]] = {}
    for row in rows:
        index.setdefault(_values(join, row), row)
    return lambda scope: index.get(_wanted(join, scope))


def join_rows(item: Item, name: str, join: Join, find: Joiner, scope: dict[str, Any]) -> None:
    item.joined[name] = find(scope | item.joined | {"item": item.values})
    if item.joined[name] is None and not (join.optional or item.missing):
        item.missing[name] = f"no {name} fits {join.where or 'it'}"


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


def badge_for_children(item: Item, badges: Badges | None, step: Step) -> dict[str, Any]:
    """Return what tells a row's own page of the row's badge, so that it is also read anew."""
    status = badges and badges.status_of(item.row, as_draft({"title": item.values.get("title")}))
    return {_BADGE: status} if status or _BADGE in step.bound else {}


def entries_of(
    items: list[Item],
    event: dict[str, Any],
    scope: dict[str, Any],
    context: Context,
    url: str,
    reporter: Reporter,
    badges: Badges | None = None,
) -> Iterator[Entry]:
    """Map a page's rows by the endpoint's `event` block, and count those that lack a field."""
    entries, scopes = [], []
    for item in items:
        local = scope | item.joined | {"item": item.values}
        draft = as_draft(apply_mapping(event, local))
        if "status" not in draft:
            # The index's badge may speak of any one of several dates on this page.
            from_index = scope.get(_BADGE) if len(items) == 1 else None
            if status := (badges and badges.status_of(item.row, draft)) or from_index:
                draft["status"] = status
        # A show that is called off often loses its date, and that news must get through.
        if item.lacks and not called_off(draft, context.language):
            rejected = Rejected("missing_field", item.lacks)
            reporter.reject(rejected, url, item.values, about=(draft, context))
        else:
            entries.append(Entry(context=context, url=url, draft=draft, row=item.values))
            scopes.append(local)
    _settle_years([entry.draft for entry in entries], context)
    if "external_id" not in event:
        _identify(entries, context, url)
    elif any(each.path[0] == "starts_at" for each in placeholders_in(event["external_id"])):
        for entry, local in zip(entries, scopes, strict=True):
            _date_id(entry, event["external_id"], local)
        assign_ids([entry.listing for entry in entries if entry.listing], url)
    yield from entries


def _settle_years(drafts: list[Draft], context: Context) -> None:
    """A date without a year is read beside the rows around it."""
    dated = [
        d
        for d in drafts
        if isinstance(d.get("when"), str) and not d.keys() & {"timezone", "starts_at"}
    ]
    if len(dated) < 2 or not context.timezone:
        return
    found = parse_when_rows(
        [draft["when"] for draft in dated],
        timezone=context.timezone,
        language=context.language,
        country=context.country,
        now=context.now,
    )
    for draft, when in zip(dated, found, strict=True):
        if when is not None:
            draft["starts_at"] = when


def _date_id(entry: Entry, rule: Any, scope: dict[str, Any]) -> None:
    """Fill an id that holds `{starts_at}`, which is known only once the date has been read."""
    with suppress(Rejected):  # the transform pipeline meets the same refusal, and counts it
        start = unify(entry.draft, entry.context).local_start
        entry.draft |= as_draft(apply_mapping({"external_id": rule}, {"starts_at": start} | scope))
        entry.listing = unify(entry.draft, entry.context)


def _identify(entries: list[Entry], context: Context, url: str) -> None:
    """Derived ids depend on the whole page, so these drafts become listings here."""
    for entry in entries:
        try:
            entry.listing = unify(entry.draft, context)
        except Rejected:
            continue  # the transform pipeline meets the same refusal, and counts it
    assign_ids([entry.listing for entry in entries if entry.listing], url)
