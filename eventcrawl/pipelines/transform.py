"""The pipeline that turns drafts into listings in the unified format."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from eventcrawl.extract import draft_values
from eventcrawl.extract.identity import derived_id, link_key
from eventcrawl.extract.unify import called_off, unify
from eventcrawl.model.context import Context
from eventcrawl.model.draft import Draft
from eventcrawl.model.failures import Rejected
from eventcrawl.model.listing import Listing
from eventcrawl.pipelines.base import EntryPipeline
from eventcrawl.recipe.secrets import has_secrets, mask


class TransformPipeline(EntryPipeline):
    async def process_item(self, item: Any) -> Any:
        if (entry := self.entry(item)) is None:
            return item
        try:
            entry["listing"] = entry["listing"] or unify(entry["draft"], entry["context"])
        except Rejected as rejected:
            entry["listing"] = await self._called_off(entry["draft"], entry["context"])
            if entry["listing"] is None:
                raise self.reject(entry, rejected) from None
        if has_secrets():  # APIs echo keys back, in links above all
            entry["listing"] = Listing.from_json(mask(entry["listing"].to_json()))
        return item

    async def _called_off(self, draft: Draft, context: Context) -> Listing | None:
        """For a row with "postponed" in place of a date, return its stored listing so marked."""
        status, store = called_off(draft, context.language), self.run.store
        link = draft_values.link(draft.get("source_url"), context.url)
        key = draft.get("external_id") or (link and derived_id(link_key(link)))
        if not (status and key and store):
            return None
        stored = await self.run.call(store.listings, context.source, [str(key)])
        return replace(stored[0], status=status) if stored else None
