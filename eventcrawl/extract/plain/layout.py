"""A candidate written as a recipe, and verified by reading the page with that recipe."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from datetime import date, datetime
from typing import Any

from eventcrawl.extract.items import extract_items
from eventcrawl.extract.plain.candidates import Candidate, has_strays
from eventcrawl.extract.plain.columns import RecipeField
from eventcrawl.extract.plain.date_columns import joint_before
from eventcrawl.extract.plain.optional_fields import (
    choose_optional_fields,
    choose_status,
    past_section,
)
from eventcrawl.extract.plain.outline import MAX_ROWS, Box, Outline
from eventcrawl.extract.plain.scanner import DateScanner, has_year, local_day
from eventcrawl.extract.plain.selectors import name_rows
from eventcrawl.extract.plain.starts import Starts
from eventcrawl.extract.plain.vetoes import EXTRACTION_VETOES, first_veto
from eventcrawl.extract.plain.weights import QUALITY_WEIGHTS, THRESHOLDS, weighted_sum
from eventcrawl.parsing.dates import When
from eventcrawl.parsing.text import clean, fold
from eventcrawl.recipe.endpoint_schema import Items
from eventcrawl.recipe.templates import apply_mapping

SPARE_LENGTH = 10  # characters by which a later date may be longer
MAX_DRAFTS_PER_ROW = 3  # beyond this, most of what a recipe reads was never looked at
SPARE_DRAFTS = 10

_SHARED_IMAGE = 'meta[property="og:image"]'
_OPTIONAL = ("time", "show", "clock", "year", "minutes")
_AFTER = ("following", "next_sibling")
_EVENT_KEYS = {"url": "source_url", "tickets": "ticket_url", "image": "image_url"}
_EVENT_KEYS |= {"venue": "venue_data", "notice": "status", "end": "ends_at"}
_EVENT_KEYS |= dict.fromkeys(("date", "day", "month", "year", "clock", "time", "show"), "when")
_EVENT_KEYS |= dict.fromkeys(("second_number", "short_year", "minutes"), "when")


@dataclass
class TriedLayout:
    """What a layout gave when the recipe extractor read the whole page with it."""

    candidate: Candidate
    layout: Layout
    drafts: list[dict[str, Any]]
    whens: list[When | None]
    boxes: list[Box | None]  # of each draft's row
    parts: list[Layout] | None = None  # what the layout was combined from

    @property
    def dated(self) -> list[tuple[dict[str, Any], When]]:
        """The drafts that have a title and a date, each with its date."""
        pairs = zip(self.drafts, self.whens, strict=True)
        return [(draft, when) for draft, when in pairs if when and draft.get("title")]

    @property
    def quality(self) -> float:
        """From 0 to 1: how like titles the titles are, and the shares of rows dated and timed."""
        dated = self.dated
        timed = sum(not when.all_day for _, when in dated) / len(dated)
        read = len(dated) / max(len(self.drafts), len(self.candidate.group.rows))
        confidence = self.candidate.confidence
        features = {"base": 1, "confidence in the title": confidence, "timed rows": timed}
        return round(read * weighted_sum(features, QUALITY_WEIGHTS), 2)

    def by_title_and_day(self, scanner: DateScanner) -> dict[tuple[str, date], datetime]:
        """Map each title and day to its start."""
        return {
            (fold(d["title"]), local_day(when, scanner)): when.starts_at for d, when in self.dated
        }


def verify(candidate: Candidate, scanner: DateScanner) -> TriedLayout | None:
    """Read the page with the candidate's recipe. Return None unless the result is events.

    Raises CrawlError for over MAX_ROWS rows.
    """
    rows = candidate.group.rows
    if len(rows) > MAX_ROWS:
        raise scanner.effort.refusal(f"too many rows (over {MAX_ROWS})")
    layout = layout_of(candidate, scanner)
    if layout is None:
        return None
    drafts, boxes = layout.read(rows[0].outline)
    most = MAX_DRAFTS_PER_ROW * len(rows) + SPARE_DRAFTS
    if len(drafts) > most:
        return None
    whens = scanner.when_rows([clean(draft.get("when", "")) for draft in drafts])
    extraction = TriedLayout(candidate, layout, drafts, whens, boxes)
    least = THRESHOLDS["verify: drafts with a title and a date"] * len(drafts)
    if len(extraction.dated) < max(least, 1):
        return None
    return None if first_veto(EXTRACTION_VETOES, extraction, scanner) else extraction


@dataclass(frozen=True)
class Layout:
    """A recipe's `items` and `event` blocks.

    `event` maps each key of a draft to templates, of which the first that is filled counts.
    """

    container: str
    fields: dict[str, RecipeField]
    event: dict[str, list[str]]
    split: str | None = None
    past: str | None = None  # a pattern for the `section` whose rows are dropped

    @classmethod
    def of(
        cls, container: str, fields: dict[str, RecipeField], split: str | None, past: str | None
    ) -> Layout:
        templates: dict[str, str] = {}
        for name in fields:
            key = _EVENT_KEYS.get(name, name)
            templates[key] = f"{templates.get(key, '')}{joint_before(name)}{{item.{name}}}"
        event = {
            key: _with_fallbacks(text[1:]) for key, text in templates.items() if key != "section"
        }
        return cls(container, fields, event, split, past)

    def items_block(self) -> dict[str, Any]:
        block: dict[str, Any] = {"container": self.container, "split": self.split}
        fields = {name: field.written() for name, field in self.fields.items()}
        block |= {"fields": fields, "unless": self.past and {"section": self.past}}
        return {key: value for key, value in block.items() if value}

    def event_block(self) -> dict[str, Any]:
        block: dict[str, Any] = {
            key: templates[0] if len(templates) == 1 else {"first_of": templates}
            for key, templates in self.event.items()
        }
        if "venue_data" in block:
            block["venue_data"] = {"name": block["venue_data"]}
        return block

    def read(self, outline: Outline) -> tuple[list[dict[str, Any]], list[Box | None]]:
        """Read the page as a recipe would: each row with the required fields, and its element."""
        rows = extract_items(outline.page, Items.model_validate(self.items_block()))
        rows = [row for row in rows if not row.missing]
        if self.past:
            rows = [row for row in rows if not re.search(self.past, row.values["section"] or "")]
        event = self.event_block()
        drafts = [apply_mapping(event, {"item": row.values}) for row in rows]
        return drafts, [outline.box_of(row.row and row.row.node) for row in rows]


def layout_of(candidate: Candidate, scanner: DateScanner) -> Layout | None:
    """Write a candidate as a recipe. Return None if no selector finds its rows."""
    group, starts = candidate.group, candidate.starts
    container, date = candidate.container, starts.date.field
    fields = _fields_of(candidate, scanner)
    if container is None:
        inside = date.context == "self" and date.selector and "," not in date.selector
        container = name_rows(group.whole or group.rows, [date.selector] if inside else [])
    if container is None:
        return None
    if container and has_strays(group, container):
        fields |= _guard(starts)
    is_yearless = not any(map(has_year, starts.written))
    selector, past = (is_yearless and container and past_section(group)) or (None, None)
    if selector:
        fields["section"] = RecipeField(selector, "heading", optional=True)
    return Layout.of(container, fields, group.split, past)


def _fields_of(candidate: Candidate, scanner: DateScanner) -> dict[str, RecipeField]:
    group, title, starts = candidate.group, candidate.title, candidate.starts
    page, language = group.rows[0].outline.page, scanner.context.language
    fields = {"title": title.field}
    for name, column in starts.parts.items():
        fields[name] = replace(column.field, optional=name in _OPTIONAL)
    fields |= choose_optional_fields(candidate.columns, title, starts, scanner, page.url)
    if candidate.beside is not None and page.tree.css_first(_SHARED_IMAGE):
        fields["image"] = RecipeField(_SHARED_IMAGE, attribute="content", optional=True)
    leads_a_run = any(c.field.context in _AFTER for c in [title, *starts.parts.values()])
    for flat in (False, True) if leads_a_run else (False,):
        if status := choose_status(group, title, language, flat=flat, only=candidate.beside):
            fields["notice" if flat else "status"] = status
    return fields


def _guard(starts: Starts) -> dict[str, RecipeField]:
    """Where only its text tells a row from its neighbours, require that text to be a time."""
    for name, part in starts.parts.items():
        if part.field.context == "self" and not part.field.selector and part.fill == 1:
            longest = max(map(len, part.filled)) + SPARE_LENGTH
            regex = part.field.regex or rf"^(?=.*\d)[\s\S]{{1,{longest}}}$"
            if part is starts.date or starts.date.field.context == "heading":
                return {name: replace(part.field, regex=regex)}
    return {}


def _with_fallbacks(template: str) -> list[str]:
    """Add a template without the time if this one has punctuation, and so needs every part."""
    day = template.partition(" {item.time}")[0]
    return [template, day] if day != template and re.search("}[/:]{", template) else [template]


def combine(layouts: list[Layout]) -> Layout:
    """Return one layout for several kinds of row. The caller checks that they do not interfere."""
    fields: dict[str, RecipeField] = {}
    event: dict[str, list[str]] = {}
    for number, layout in enumerate(layouts, 1):
        suffix = f"_{number}" if number > 1 else ""
        fields |= {name + suffix: field for name, field in _scoped(layout).items()}
        for key, templates in layout.event.items():
            event.setdefault(key, []).extend(t.replace("}", suffix + "}") for t in templates)
    return Layout(", ".join(layout.container or "html" for layout in layouts), fields, event)


def _scoped(layout: Layout) -> dict[str, RecipeField]:
    """Tie each field to its own kind of row."""
    fields = {}
    for name, field in layout.fields.items():
        selector = f":is({field.selector})" if "," in field.selector else field.selector
        if selector and field.context == "self":
            field = replace(field, selector=f"{layout.container or 'html'}:scope {selector}")
        fields[name] = replace(field, optional=True)
    return fields
