"""Events in HTML that has no structured data, read by working out a recipe for the page.

docs/plain-html.md explains the steps, and which module does each.
"""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import Any

from eventcrawl.extract.page import Page
from eventcrawl.extract.plain.columns import Column
from eventcrawl.extract.plain.outline import Effort, Outline
from eventcrawl.extract.plain.scanner import DateScanner
from eventcrawl.extract.plain.search import best_extraction
from eventcrawl.model.context import Context
from eventcrawl.parsing.words import base_language

MAX_LANGUAGE_TAG = 20  # characters

__all__ = ["Induced", "induce"]


@dataclass(frozen=True, slots=True)
class Induced:
    """A recipe's `items` and `event` blocks, and the drafts that they give on this page."""

    items: dict[str, Any]
    event: dict[str, Any]
    drafts: list[dict[str, Any]]
    quality: float  # 0 to 1
    columns: list[Column] = field(default_factory=list, compare=False)  # all that its rows hold


def induce(page: Page, context: Context) -> Induced | None:
    """Return None if the page shows no events. Raise CrawlError if it is too large to search."""
    effort = Effort(page.url)
    outline = Outline(page, effort)
    extraction = best_extraction(outline, DateScanner(context, effort))
    tag = outline.boxes[0].get("lang") if outline.boxes else ""
    declared = base_language(tag[:MAX_LANGUAGE_TAG])
    if extraction is None and declared not in (None, "en", base_language(context.language)):
        scanner = DateScanner(replace(context, language=declared), effort)
        extraction = best_extraction(outline, scanner)
    if extraction is None:
        return None
    items, event = extraction.layout.items_block(), extraction.layout.event_block()
    columns = extraction.candidate.columns
    return Induced(items, event, extraction.drafts, extraction.quality, columns)
