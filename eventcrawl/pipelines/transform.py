"""The pipeline that turns drafts into listings in the unified format."""

from __future__ import annotations

from typing import Any

from eventcrawl.extract.unify import unify
from eventcrawl.model.failures import Rejected
from eventcrawl.model.listing import Listing
from eventcrawl.pipelines.base import EntryPipeline
from eventcrawl.recipe.secrets import has_secrets, mask


class TransformPipeline(EntryPipeline):
    def process_item(self, item: Any) -> Any:
        if (entry := self.entry(item)) is None:
            return item
        try:
            entry["listing"] = entry["listing"] or unify(entry["draft"], entry["context"])
        except Rejected as rejected:
            raise self.reject(entry, rejected) from None
        if has_secrets():  # APIs echo keys back, in links above all
            entry["listing"] = Listing.from_json(mask(entry["listing"].to_json()))
        return item
