"""Events in HTML that has no structured data, read by its layout and by its lines of text.

docs/plain-html.md explains the steps, and which module does each.
"""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any

from eventcrawl.extract.page import Page
from eventcrawl.extract.plain.columns import Column
from eventcrawl.extract.plain.layout import TriedLayout
from eventcrawl.extract.plain.lines import read_dated_lines
from eventcrawl.extract.plain.outline import Effort, Outline
from eventcrawl.extract.plain.reconcile import reconcile
from eventcrawl.extract.plain.row_checks import PlainRow
from eventcrawl.extract.plain.scanner import DateScanner
from eventcrawl.extract.plain.search import best_extraction, extraction_giving
from eventcrawl.extract.plain.weights import THRESHOLDS
from eventcrawl.model.context import Context
from eventcrawl.model.failures import CrawlError
from eventcrawl.parsing.words import base_language

MAX_LANGUAGE_TAG = 20  # characters

__all__ = ["Induced", "PlainReading", "induce", "induce_giving", "read_plain"]


@dataclass(frozen=True, slots=True)
class Induced:
    """A recipe's `items` and `event` blocks, and the drafts that they give on this page."""

    items: dict[str, Any]
    event: dict[str, Any]
    drafts: list[dict[str, Any]]
    quality: float  # 0 to 1
    columns: list[Column] = field(default_factory=list, compare=False)  # all that its rows hold


@dataclass(frozen=True, slots=True)
class PlainReading:
    """The rows of a page, and the recipe's blocks if they alone give just these rows."""

    rows: list[PlainRow]
    drafts: list[dict[str, Any]]  # theirs, each with its start
    quality: float
    induced: Induced | None
    title_confidence: float | None  # of the layout, if any row is from one


def read_plain(page: Page, context: Context) -> PlainReading:
    """Read a page by its layout and by its lines. Raises CrawlError if it is too large."""
    outline, scanner, tried = _search(page, context)
    scanner = DateScanner(scanner.context, Effort(page.url))
    try:
        rows = reconcile(tried, read_dated_lines(outline, scanner), scanner)
    except CrawlError:
        if tried is None:
            raise
        rows = [PlainRow(*row) for row in zip(tried.drafts, tried.whens, strict=True)]
    drafts = [scanner.placed(row.draft, row.when) for row in rows]
    if tried is None or not {id(row.draft) for row in rows} & set(map(id, tried.drafts)):
        return PlainReading(rows, drafts, THRESHOLDS["lines: quality"], None, None)
    is_as_read = [row.when for row in rows] == tried.whens
    induced = _induced(tried) if is_as_read else None
    return PlainReading(rows, drafts, tried.quality, induced, tried.candidate.confidence)


def induce(page: Page, context: Context) -> Induced | None:
    """Return None if no layout gives events. Raise CrawlError if the page is too large."""
    tried = _search(page, context)[2]
    return _induced(tried) if tried else None


def induce_giving(
    page: Page, context: Context, events: set[tuple[str, datetime]]
) -> Induced | None:
    """Return the blocks whose coming events have just these titles and starts, if any do."""
    effort = Effort(page.url)
    tried = extraction_giving(Outline(page, effort), DateScanner(context, effort), events)
    return _induced(tried) if tried else None


def _search(page: Page, context: Context) -> tuple[Outline, DateScanner, TriedLayout | None]:
    effort = Effort(page.url)
    outline, scanner = Outline(page, effort), DateScanner(context, effort)
    tried = best_extraction(outline, scanner)
    tag = outline.boxes[0].get("lang") if outline.boxes else ""
    declared = base_language(tag[:MAX_LANGUAGE_TAG])
    if tried is None and declared not in (None, "en", base_language(context.language)):
        scanner = DateScanner(replace(context, language=declared), effort)
        tried = best_extraction(outline, scanner)
    return outline, scanner, tried


def _induced(tried: TriedLayout) -> Induced:
    items, event = tried.layout.items_block(), tried.layout.event_block()
    return Induced(items, event, tried.drafts, tried.quality, tried.candidate.columns)
