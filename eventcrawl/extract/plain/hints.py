"""What the names in markup, and a few words on the page, suggest about an element."""

from __future__ import annotations

import re
from functools import lru_cache

from eventcrawl.extract.plain.outline import HEADINGS, Box
from eventcrawl.parsing.text import fold
from eventcrawl.parsing.words import Phrases

# Each is looked for in the folded words of an element's class, id and column heading.
_ROLES = {
    role: Phrases("roles", role)
    for role in (
        *("row", "title", "aside", "category", "venue", "address", "description", "price"),
        *("status", "ticket", "when", "month", "doors", "length", "posted"),
        *("bold", "large", "unseen", "decoration"),
    )
}
_EVENT = Phrases("roles", "event")
_END = Phrases("roles", "end")
_ALIGNMENT = Phrases("roles", "alignment")
_CAMEL = re.compile(r"(?<=[a-z])(?=[A-Z])")
NOT_TITLE = frozenset(
    ("aside", "category", "venue", "address", "description", "price", "status", "unseen")
)
NAMING_ATTRIBUTES = ("itemprop", "data-hook", "data-testid", "data-test", "data-label")

_OPENING_HOURS = Phrases("page", "opening_hours")
_LABEL = Phrases("page", "label", before="before_label")
_CLOSED = Phrases(
    "page", "open_or_closed", before="before_open_or_closed", after="after_open_or_closed"
)


@lru_cache(maxsize=8192)
def roles_in(names: str) -> frozenset[str]:
    """Return the roles that a class list, an address or a label speaks of."""
    words = fold(_CAMEL.sub(" ", names[:300]))
    roles = {role for role, phrases in _ROLES.items() if phrases.occur_in(words)}
    if _EVENT.matches(words):
        roles.add("event")
    if _END.occur_in(_ALIGNMENT.removed_from(words)):
        roles.add("end")
    return frozenset(roles)


def roles_of(box: Box) -> frozenset[str]:
    if box.roles is None:
        names = [box.get(attribute) for attribute in ("class", "id", *NAMING_ATTRIBUTES)]
        box.roles = roles_in(" ".join(names).strip()) | roles_in(_label(box))
        if box.children and not box.children[0].size:  # an icon of a door
            box.roles |= roles_in(box.children[0].get("class")) & {"doors"}
    return box.roles


def is_prominent(box: Box) -> bool:
    return box.tag in HEADINGS or "title" in roles_of(box)


def _label(box: Box) -> str:
    """Return the heading of a cell's column, or the term before a definition."""
    before = box.sibling(-1)
    said = before.text if before and before.size < 30 else ""
    if before and said and (before.tag in ("dt", "th", "label") or _LABEL.matches(fold(said))):
        return said
    if box.tag != "td":
        return ""
    table = next((above for above in box.ancestors(3) if above.tag == "table"), None)
    first = table and next((row for row in table.descendants(8) if row.tag == "tr"), None)
    cell = first.children[box.index] if first and box.index < len(first.children) else None
    heads = (
        first and cell and (first.children[0].tag == "th" or not any(map(str.isdigit, first.text)))
    )
    return cell.text if cell and heads and cell.size < 30 else ""


def is_label(text: str) -> bool:
    """Is this the name of a fact or a section, or a word on opening, rather than a title?"""
    return len(text) < 60 and (_LABEL.matches(fold(text)) or is_about_opening(text))


def is_about_opening(text: str) -> bool:
    words = fold(text)
    return _CLOSED.matches(words) or _OPENING_HOURS.occur_in(words)
