"""A page's rows as entries, by the endpoint's `event` block."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from eventcrawl.engine.account import Account
from eventcrawl.engine.rows import Item
from eventcrawl.engine.steps import Entry
from eventcrawl.extract.identity import assign_ids
from eventcrawl.extract.unify import called_off, unify
from eventcrawl.model.context import Context
from eventcrawl.model.failures import Rejected
from eventcrawl.parsing.dates import parse_when_rows
from eventcrawl.recipe.templates import apply_mapping


def entries_of(
    items: list[Item],
    event: dict[str, Any],
    scope: dict[str, Any],
    context: Context,
    url: str,
    account: Account,
) -> Iterator[Entry]:
    entries = []
    for item in items:
        draft = apply_mapping(event, scope | item.joined | {"item": item.values})
        # A show that is called off often loses its date, and that news must get through.
        if item.lacks and not called_off(draft, context.language):
            key = draft.get("external_id")
            rejected = Rejected("missing_field", item.lacks)
            account.reject(rejected, url, item.values, external_id=key and str(key))
        else:
            entries.append(Entry(context=context, url=url, draft=draft, row=item.values))
    _settle_years([entry.draft for entry in entries], context)
    if "external_id" not in event:
        _identify(entries, context, url)
    yield from entries


def _settle_years(drafts: list[dict[str, Any]], context: Context) -> None:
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


def _identify(entries: list[Entry], context: Context, url: str) -> None:
    """Derived ids depend on the whole page, so these drafts become listings here."""
    for entry in entries:
        try:
            entry.listing = unify(entry.draft, context)
        except Rejected:
            continue  # the transform pipeline meets the same refusal, and counts it
    assign_ids([entry.listing for entry in entries if entry.listing], url)
