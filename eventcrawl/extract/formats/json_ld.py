"""schema.org events in JSON-LD: a page's script blocks, or a whole JSON reply."""

from __future__ import annotations

import re

from eventcrawl.extract.discovery import kind_of
from eventcrawl.extract.formats.loose_json import load_block
from eventcrawl.extract.formats.schema_org import read_graph
from eventcrawl.extract.page import Page
from eventcrawl.model.context import Context
from eventcrawl.model.draft import Draft

# Most blocks describe only the site or its breadcrumbs, and are not worth parsing.
_SIGNS_OF_A_DATE = ("startDate", "startdate", "eventSchedule")
_PREFIX = re.compile(r'"(?:schema:|https?:\\?/\\?/schema\.org\\?/)(?=[a-z]\w*"\s*:)')


def read(page: Page, context: Context) -> list[Draft]:
    if page.is_json and kind_of(page) == "json":
        blocks = [page.text] if '"@type"' in page.text else []
    else:
        scripts = page.tree.tags("script")
        blocks = [s.text() for s in scripts if "ld+json" in (s.attrs.get("type") or "").lower()]
    if not any(word in block for block in blocks for word in _SIGNS_OF_A_DATE):
        return []
    return read_graph([load_block(_without_prefixes(block)) for block in blocks], context)


def _without_prefixes(block: str) -> str:
    return block if '"startDate"' in block else _PREFIX.sub('"', block)
