"""The pipeline that rejects a listing which breaks a rule, and counts the reason."""

from __future__ import annotations

from typing import Any

from eventcrawl.extract.validate import validate
from eventcrawl.model.failures import Rejected
from eventcrawl.pipelines.base import EntryPipeline


class ValidatePipeline(EntryPipeline):
    def process_item(self, item: Any) -> Any:
        if (entry := self.entry(item)) is None:
            return item
        try:
            validate(entry["listing"], self.run.now)
            if not entry["listing"].external_id:
                raise Rejected("no_external_id", "the recipe's external_id has no value")
        except Rejected as rejected:
            raise self.reject(entry, rejected) from None
        return item
