"""Microformats: h-event, and the hCalendar `vevent` before it."""

from __future__ import annotations

from collections import defaultdict
from datetime import datetime

from selectolax.lexbor import LexborNode

from eventcrawl.extract.formats.marked_elements import ElementTexts, owner_of
from eventcrawl.extract.page import Page
from eventcrawl.model.context import Context
from eventcrawl.model.draft import Draft, VenueDraft
from eventcrawl.parsing.dates import day_of, read_clock, read_moment
from eventcrawl.parsing.durations import read_iso_duration

Properties = dict[str, list[LexborNode]]

_EVENTS = {"h-event", "vevent"}
_CARDS = {"h-card", "vcard", "h-adr"}
_PROPERTIES = {
    "p-name": "name", "summary": "name", "fn": "name", "p-org": "name", "org": "name",
    "dt-start": "start", "dtstart": "start", "dt-end": "end", "dtend": "end",
    "dt-duration": "duration", "duration": "duration",
    "p-location": "location", "location": "location", "u-url": "url", "url": "url",
    "p-description": "description", "e-description": "description", "e-content": "description",
    "description": "description", "p-summary": "summary",
    "p-category": "category", "category": "category", "u-photo": "photo", "u-featured": "photo",
    "p-street-address": "address", "street-address": "address",
    "p-locality": "city", "locality": "city",
    "p-country-name": "country", "country-name": "country",
    "p-latitude": "latitude", "latitude": "latitude",
    "p-longitude": "longitude", "longitude": "longitude",
}  # fmt: skip
_ANY_CLASS = f":is({', '.join('.' + name for name in [*_EVENTS, *_CARDS, *_PROPERTIES])})"


def read(page: Page, context: Context) -> list[Draft]:
    owners: dict[int, Properties | None] = {}
    events = []
    for element in page.tree.css(_ANY_CLASS):
        classes = (element.attributes.get("class") or "").split()
        if (owner := owner_of(element, owners)) is not None:
            for name in classes:
                if name in _PROPERTIES:
                    owner[_PROPERTIES[name]].append(element)
        if not (_EVENTS | _CARDS).isdisjoint(classes) and not (owner and "h-adr" in classes):
            properties: Properties = defaultdict(list)
            owners[element.mem_id] = properties
            if not _EVENTS.isdisjoint(classes):
                events.append(properties)
    texts = ElementTexts(page)
    return [_draft(event, owners, texts) for event in events if event["start"]]


def _draft(event: Properties, owners: dict[int, Properties | None], texts: ElementTexts) -> Draft:
    def text(properties: Properties, name: str) -> str | None:
        return texts.of(properties[name][0]) if properties[name] else None

    venue: VenueDraft = {"written": text(event, "location")}
    if event["location"] and (card := owners.get(event["location"][0].mem_id) or {}) is not event:
        for name in ("name", "address", "city", "country", "latitude", "longitude"):
            if card.get(name):
                venue[name] = _machine_value(card[name][0], texts)
    written = _date(event["start"], texts)
    start = read_moment(written)
    end = _date(event["end"], texts)
    draft: Draft = {
        "title": text(event, "name") or text(event, "summary"),
        "starts_at": written,
        "ends_at": f"{day_of(start)} {end}" if start and read_clock(end) else end,
        "venue_data": venue,
        "description": text(event, "description") or text(event, "summary"),
        "category": text(event, "category"),
        "source_url": _link(event["url"] + event["name"], "href"),
        "image_url": _link(event["photo"], "src"),
    }
    if event["duration"] and isinstance(start, datetime) and not end:
        length = read_iso_duration(_machine_value(event["duration"][0], texts))
        draft["ends_at"] = start + length if length else None
    return draft


def _date(elements: list[LexborNode], texts: ElementTexts) -> str | None:
    """Join the parts of the value class pattern, in which day and time are separate elements."""
    if not elements:
        return None
    parts = elements[0].css(":is(.value, .value-title)") or elements[:1]
    values = [_machine_value(part, texts) for part in parts[:3]]
    return " ".join(sorted(values, key=lambda value: read_moment(value) is None))


def _machine_value(element: LexborNode, texts: ElementTexts) -> str:
    attributes = element.attributes
    title = attributes.get("title")
    is_value = element.tag == "abbr" or "value-title" in (attributes.get("class") or "")
    written = attributes.get("datetime") or attributes.get("value") or attributes.get("content")
    return written or (title if title and (is_value or read_moment(title)) else texts.of(element))


def _link(elements: list[LexborNode], attribute: str) -> str | None:
    holders = (element.css_first(f"[{attribute}]") for element in elements)
    return next((holder.attributes[attribute] for holder in holders if holder), None)
