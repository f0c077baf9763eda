"""A way to read a page, written as a recipe's `items` and `event` blocks."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from typing import Any

from eventcrawl.extract.items import extract_items
from eventcrawl.extract.page import Page
from eventcrawl.extract.plain.columns import Rule
from eventcrawl.extract.plain.digits import joint_before
from eventcrawl.recipe.endpoint_schema import Items
from eventcrawl.recipe.templates import apply_mapping

_EVENT_KEYS = {"url": "source_url", "tickets": "ticket_url", "image": "image_url"}
_EVENT_KEYS |= {"venue": "venue_data", "notice": "status", "end": "ends_at"}
_EVENT_KEYS |= dict.fromkeys(("date", "day", "month", "year", "clock", "time", "show"), "when")
_EVENT_KEYS |= dict.fromkeys(("second_number", "short_year", "minutes"), "when")


@dataclass(frozen=True)
class Layout:
    """`event` maps each key of a draft to templates, of which the first that is filled counts."""

    container: str
    fields: dict[str, Rule]
    event: dict[str, list[str]]
    split: str | None = None
    past: str | None = None  # a pattern for the `section` whose rows are dropped

    @classmethod
    def of(
        cls, container: str, fields: dict[str, Rule], split: str | None, past: str | None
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
        fields = {name: rule.written() for name, rule in self.fields.items()}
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

    def drafts(self, page: Page) -> list[dict[str, Any]]:
        """Read the page as a recipe would, less the rows that lack a required field."""
        rows = extract_items(page, Items.model_validate(self.items_block()))
        if self.past:
            rows = [row for row in rows if not re.search(self.past, row.values["section"] or "")]
        event = self.event_block()
        return [apply_mapping(event, {"item": row.values}) for row in rows if not row.missing]


def _with_fallbacks(template: str) -> list[str]:
    """A template with punctuation in it gives nothing when a row has no time."""
    day = template.partition(" {item.time}")[0]
    return [template, day] if day != template and re.search("}[/:]{", template) else [template]


def combine(layouts: list[Layout]) -> Layout:
    """Return one layout for several kinds of row. The caller checks that they do not interfere."""
    fields: dict[str, Rule] = {}
    event: dict[str, list[str]] = {}
    for number, layout in enumerate(layouts, 1):
        suffix = f"_{number}" if number > 1 else ""
        fields |= {name + suffix: rule for name, rule in _scoped(layout).items()}
        for key, templates in layout.event.items():
            event.setdefault(key, []).extend(t.replace("}", suffix + "}") for t in templates)
    return Layout(", ".join(layout.container or "html" for layout in layouts), fields, event)


def _scoped(layout: Layout) -> dict[str, Rule]:
    """Tie each field to its own kind of row."""
    fields = {}
    for name, rule in layout.fields.items():
        selector = f":is({rule.selector})" if "," in rule.selector else rule.selector
        if selector and rule.context == "self":
            rule = replace(rule, selector=f"{layout.container or 'html'}:scope {selector}")
        fields[name] = replace(rule, optional=True)
    return fields
