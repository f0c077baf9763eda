"""Events in HTML that has no structured data, read by working out a recipe for the page."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

from eventcrawl.extract.page import Page
from eventcrawl.extract.plain.effort import Effort
from eventcrawl.extract.plain.outline import Outline
from eventcrawl.extract.plain.search import best_trial
from eventcrawl.extract.plain.texts import Texts
from eventcrawl.model.context import Context
from eventcrawl.parsing.words import base_language

__all__ = ["Induced", "induce"]


@dataclass(frozen=True, slots=True)
class Induced:
    """A recipe's `items` and `event` blocks, and the drafts that they give on this page."""

    items: dict[str, Any]
    event: dict[str, Any]
    drafts: list[dict[str, Any]]
    quality: float  # 0 to 1


def induce(page: Page, context: Context) -> Induced | None:
    """Return None if the page shows no events. Raise CrawlError if it is too large to search."""
    effort = Effort(page.url)
    outline = Outline(page, effort)
    trial = best_trial(outline, Texts(context, effort))
    declared = base_language(outline.boxes[0].get("lang")[:20]) if outline.boxes else None
    if trial is None and declared not in (None, "en", base_language(context.language)):
        trial = best_trial(outline, Texts(replace(context, language=declared), effort))
    if trial is None:
        return None
    layout = trial.layout
    return Induced(layout.items_block(), layout.event_block(), trial.drafts, trial.quality)
