"""Recipes that might read a redesigned page, from the smallest change to the largest."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import replace
from datetime import datetime
from typing import Any

from eventcrawl.extract.discovery import find_next
from eventcrawl.extract.dom import select_in_page
from eventcrawl.extract.items import extract_items
from eventcrawl.extract.page import Page
from eventcrawl.extract.plain import Induced, induce
from eventcrawl.model.listing import Listing
from eventcrawl.operations.kept_pages import KeptPages
from eventcrawl.recipe.block import spell_keys
from eventcrawl.recipe.endpoint_schema import Items
from eventcrawl.recipe.plan import Plan
from eventcrawl.recipe.templates import placeholders_in

Data = dict[str, Any]

_TIME_KEYS = frozenset(("when", "starts_at", "ends_at", "all_day"))
_ROWS_SEARCHED = 20


def drafts_for(plan: Plan, pages: KeptPages, known: list[Listing]) -> Iterator[Data]:
    """Yield whole recipes as data."""
    recipe = plan.recipe
    name, *others = sorted(plan.endpoints, key=lambda each: bool(recipe.parents(each)))
    endpoint = recipe.endpoints[name]
    if endpoint.is_json or not endpoint.items or not all(map(recipe.parents, others)):
        return
    # With detail pages, the list is to blame only if it gives no row; it then replaces them.
    if not others or all(row.missing for row in extract_items(pages.first, endpoint.items)):
        yield from _drafts_of(plan, name, pages.first, others, known, pages.now)
    elif pages.details and len(others) == 1:
        yield from _drafts_of(plan, others[0], pages.details[0], (), known, pages.now)


def _drafts_of(
    plan: Plan, name: str, page: Page, others: Collection[str], known: list[Listing], now: datetime
) -> Iterator[Data]:
    """Yield recipes with the endpoint `name` mended for its page, and without the `others`."""
    recipe, data = plan.recipe, plan.loaded.data
    endpoint, written = recipe.endpoints[name], data["endpoints"][name]
    if endpoint.is_json or not endpoint.items:
        return
    context = replace(plan.context, now=now, url=page.url)
    paging = endpoint.pagination
    link = paging.selector if paging and paging.type == "next_link" else None
    link_broke = bool(link and not select_in_page(page.tree, link) and find_next(page))
    items, event = spell_keys(written.get("items") or {}), endpoint.event or {}

    def recipe_with(blocks: Data, without: Collection[str] = ()) -> Data:
        endpoints = {key: each for key, each in data["endpoints"].items() if key not in others}
        mended = {key: value for key, value in (written | blocks).items() if key not in without}
        return data | {"endpoints": endpoints | {name: mended}} | _default_venue(blocks)

    def _default_venue(blocks: Data) -> Data:
        venues = {listing.venue_data.name for listing in known}
        named = recipe.venue or "venue_data" in blocks.get("event", {})
        return {} if named or len(venues) > 1 else {"venue": venues.pop()}

    if not link_broke and (induced := induce(page, context)):
        containers = (endpoint.items.container, induced.items.get("container", ""))
        for distrusted in ((), _TIME_KEYS, event.keys() - {"external_id"}):
            for container in dict.fromkeys(containers):
                mender = _Mender(page, items | {"container": container}, induced)
                yield recipe_with(mender.blocks(event, distrusted, known))
    fixed = {key: rule for key, rule in event.items() if not any(placeholders_in(rule))}
    gone = ["items"] + ["event"] * (not fixed) + ["pagination"] * link_broke
    yield recipe_with({"format": "auto", "event": fixed}, gone)


class _Mender:
    """Keeps each of the recipe's own rules that still works, and induces the rest."""

    def __init__(self, page: Page, items: Data, induced: Induced) -> None:
        self._page, self._induced = page, induced
        self._items = items | {k: v for k, v in induced.items.items() if k == "split"}
        self._fields: Data = dict(items.get("fields", {}))
        self._rows = extract_items(page, Items.model_validate(self._items))

    def blocks(self, event: Data, distrusted: Collection[str], known: list[Listing]) -> Data:
        broken = {
            key
            for key, rule in event.items()
            if (names := _fields_in(rule)) and (key in distrusted or not self._work(names))
        }
        # An optional mark, such as "cancelled", may just be on no row today.
        missing = {name for row in self._rows for name in row.missing}
        broken -= {
            key
            for key in broken - self._induced.event.keys() - _TIME_KEYS - {"external_id"}
            if not _fields_in(event[key]) & missing
        }
        if broken & _TIME_KEYS:
            broken |= _TIME_KEYS
        kept = {key: rule for key, rule in event.items() if key not in broken}
        filters = self._items.get("where", {}).keys() | self._items.get("unless", {}).keys()
        used = _fields_in(kept) | filters
        self._fields = {name: rule for name, rule in self._fields.items() if name in used}
        for key, rule in self._induced.event.items():
            if key in broken or not event or (key == "status" and key not in kept):
                kept[key] = self._adopt(rule, self._induced.items["fields"], event.get(key))
        if "external_id" not in kept and (field := self._id_field(known)):
            kept["external_id"] = self._adopt("{item.id}", {"id": field}, event.get("external_id"))
        return {"items": self._items | {"fields": self._fields}, "event": kept}

    def _work(self, names: Collection[str]) -> bool:
        """Whether the fields still match: a required one in most rows, an optional one in some."""
        rows = self._rows
        return all(
            any(row.values.get(name) for row in rows)
            and 2 * sum(name in row.missing for row in rows) < len(rows)
            for name in names
        )

    def _adopt(self, rule: Any, fields: Data, replaced: Any) -> Any:
        """Take in a rule's fields, under the recipe's old name for them where that is plain."""
        names, old, text = sorted(_fields_in(rule)), _fields_in(replaced), json.dumps(rule)
        for name in names:
            given = min(old) if len(old) == len(names) == 1 else name
            while self._fields.setdefault(given, fields[name]) != fields[name]:
                given += "_new"
            text = text.replace(f"{{item.{name}}}", f"{{item.{given}}}")
        return json.loads(text)

    def _id_field(self, known: list[Listing]) -> Data | None:
        """Return a field for the attribute that now holds the stored ids, so listings keep them."""
        ids = {listing.external_id for listing in known}
        places: Counter[tuple[str, str]] = Counter()
        rows = select_in_page(self._page.tree, self._items["container"] or "html")
        for row in rows[:_ROWS_SEARCHED]:
            places.update(
                {
                    ("" if node == row else f"{node.tag}[{attribute}]", attribute)
                    for node in row.traverse()
                    for attribute, value in node.attributes.items()
                    if value in ids
                }
            )
        if not places:
            return None
        selector, attribute = max(sorted(places), key=places.__getitem__)
        return ({"selector": selector} if selector else {}) | {"attribute": attribute}


def _fields_in(rule: Any) -> set[str]:
    paths = (placeholder.path for placeholder in placeholders_in(rule))
    return {path[1] for path in paths if path[0] == "item" and path[1:]}
