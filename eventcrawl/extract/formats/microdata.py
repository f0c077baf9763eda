"""schema.org events in microdata, and in RDFa Lite, which differs only in its attribute names."""

from __future__ import annotations

from typing import NamedTuple

from selectolax.lexbor import LexborNode

from eventcrawl.extract.formats.marked_elements import ElementTexts, owner_of
from eventcrawl.extract.formats.schema_org import Node, event_type, read_graph
from eventcrawl.extract.page import Page
from eventcrawl.model.context import Context
from eventcrawl.model.draft import Draft


class _Syntax(NamedTuple):
    type: str
    property: str
    selector: str


_MICRODATA = _Syntax("itemtype", "itemprop", ":is([itemscope], [itemtype], [itemprop])")
_RDFA = _Syntax("typeof", "property", ":is([typeof], [property])")

_NAMES = {
    name.lower(): name
    for name in (
        "name", "headline", "description", "url", "image", "contentUrl", "startDate", "endDate",
        "startTime", "endTime", "doorTime", "duration", "previousStartDate", "eventStatus",
        "eventAttendanceMode", "location", "address", "streetAddress", "postalCode",
        "addressLocality", "addressCountry", "geo", "latitude", "longitude", "performer",
        "performers", "offers", "price", "lowPrice", "highPrice", "priceCurrency", "availability",
        "priceSpecification", "isAccessibleForFree", "event", "subEvent", "superEvent",
        "workPresented", "workPerformed", "eventSchedule", "repeatFrequency", "repeatCount",
        "byDay", "byMonth", "byMonthDay", "byMonthWeek", "exceptDate", "scheduleTimezone",
    )
} | {"summary": "name", "photo": "image", "locality": "addressLocality"}  # fmt: skip
_LINKS = {
    "url",
    "image",
    "contentUrl",
    "availability",
    "eventStatus",
    "eventAttendanceMode",
    "byDay",
}
_NAMED_BY_TEXT = {"location", "performer", "performers", "address"}


def read(page: Page, context: Context) -> list[Draft]:
    typed = [node.attributes for node in page.tree.css("[itemtype], [typeof]")]
    for syntax in (_MICRODATA, _RDFA):
        types = {name for found in typed for name in (found.get(syntax.type) or "").split()}
        if any(map(event_type, types)):
            return read_graph(_items(page, syntax), context)
    return []


def _items(page: Page, syntax: _Syntax) -> list[Node]:
    """Return the top-level items, in the shape that JSON-LD would give them."""
    texts = ElementTexts(page)
    owners: dict[int, Node | None] = {}
    for element in page.tree.css("[itemscope][itemref]"):
        borrower: Node = {}
        owners[element.mem_id] = borrower
        for target_id in (element.attributes["itemref"] or "").split()[:10]:
            if target := texts.by_id.get(target_id):
                owners.setdefault(-target.mem_id, borrower)
    roots: list[Node] = []
    bare: list[tuple[Node, LexborNode]] = []
    for element in page.tree.css(syntax.selector):
        attributes = element.attributes
        names = [
            known
            for written in (attributes.get(syntax.property) or "").lower().split()
            if (known := _NAMES.get(written.rpartition("/")[2].rpartition(":")[2]))
        ]
        is_item = syntax.type in attributes or "itemscope" in attributes
        owner = owner_of(element, owners) if names else None
        if is_item:
            item = owners.get(element.mem_id)
            item = owners[element.mem_id] = {} if item is None else item
            item["@type"] = (attributes.get(syntax.type) or "").split()
            if owner is None:
                roots.append(item)
            elif names[0] in _NAMED_BY_TEXT:
                bare.append((item, element))
        if owner is not None:
            for name in names:
                value = item if is_item else _value(element, attributes, name, texts)
                owner.setdefault(name, []).append(value)
    for place, element in bare:
        if place.keys() <= {"@type", "url"}:
            is_address = any("Address" in name for name in place["@type"])
            place["streetAddress" if is_address else "name"] = texts.of(element)
    return roots


def _value(
    element: LexborNode, attributes: dict[str, str | None], name: str, texts: ElementTexts
) -> str:
    keys = (
        ("content", "href", "src", "resource")
        if name in _LINKS
        else ("content", "datetime", "value")
    )
    for key in keys:
        if value := attributes.get(key):
            return value
    return texts.of(element)
