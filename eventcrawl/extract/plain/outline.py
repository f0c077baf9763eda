"""A page's elements as plain Python objects, with the roles that their names suggest.

They are cheap to walk again and again, within the limits on the work that one page may take.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache

from selectolax.lexbor import LexborNode

from eventcrawl.extract.dom import (
    HEADINGS,
    MARGINS,
    UNSEEN,
    gap_after,
    gap_before,
    inline_text,
    select_in_page,
)
from eventcrawl.extract.page import Page
from eventcrawl.model.failures import Cause, CrawlError
from eventcrawl.parsing.text import clean, clean_lines, fold
from eventcrawl.parsing.words import Phrases

MAX_ELEMENTS = 30_000
MAX_ROWS = 3000
MAX_STEPS = 400_000  # a step is about as much work as looking at one element of one row
TEXT_STEPS = 15  # for reading a date
LONG_TEXT = 1500  # characters; longer text is never a field, so it is never put together
MAX_PIECES = 1500  # of text that are joined at once
MAX_PAGE_TITLE = 300  # characters
BOXES_PER_STEP = 100  # that a selector passes over
MATCHES_PER_STEP = 4
MAX_NAMING = 300  # characters of an element's names
MAX_LABEL = 30  # characters in a label beside its value
MAX_DEPTH = 30  # ancestors
TABLE_DEPTH = 3  # ancestors from a cell to its table
TABLE_OPENING = 8  # elements before a table's first row

_NOT_ENTERED = frozenset(("head", "select", "textarea", "iframe"))
_FOOTER_IDS = frozenset(("footer", "foot", "site-footer", "page-footer", "colophon"))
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
LABEL_WORDS = Phrases("page", "label", before="before_label")


class Effort:
    """Counts the work spent on one page. It is not timed, so a page's result never varies."""

    def __init__(self, url: str) -> None:
        self.url = url
        self.steps = 0

    def spend(self, steps: int) -> None:
        """Raise CrawlError once the page has taken over MAX_STEPS."""
        self.steps += steps
        if self.steps > MAX_STEPS:
            raise self.refusal("too many dates in too many kinds of element")

    def refusal(self, excess: str) -> CrawlError:
        return CrawlError(
            Cause.TOO_LARGE,
            f"{self.url} has {excess} to be read without selectors; write a recipe for it",
        )


class Box:
    """An element. `order` and `last` number it and its last descendant in document order."""

    def __init__(self, node: LexborNode, tag: str, parent: Box | None, outline: Outline) -> None:
        self.node = node
        self.tag = tag
        self.parent = parent
        self.outline = outline
        self.children: list[Box] = []
        self.index = len(parent.children) if parent else 0
        self.order = self.last = len(outline.boxes)
        self.start = self.end = len(outline.pieces)
        self.path: int = hash((parent and parent.path, tag))  # of the tags from the root down
        self.size = 0  # characters of text, its descendants' included
        self.own: list[str] = []  # the text nodes that are its children
        # Older sites mark their footer with an id.
        self.region = "footer" if tag == "div" and node.id in _FOOTER_IDS else tag
        self.in_margin: bool = self.region in MARGINS or bool(parent and parent.in_margin)
        self.stressed: Sequence[str] = ()  # a fragment's bold or linked texts
        self.roles: frozenset[str] | None = None  # kept here by `roles_of`
        self.names: list[tuple[float, str]] | None = None  # and by `selectors.names_of`

    @cached_property
    def attributes(self) -> dict[str, str | None]:
        return self.node.attributes

    def get(self, attribute: str) -> str:
        return (self.attributes.get(attribute) or "").strip()

    @cached_property
    def text(self) -> str:
        """What a field would read here, or "" if that is too long to be of use."""
        return self.outline.text(self.start, self.end) if 0 < self.size <= LONG_TEXT else ""

    def text_without(self, unwanted: list[Box]) -> str:
        """What a field would read here `without` these descendants, given in document order."""
        if not (unwanted and self.text):
            return self.text
        pieces, start, kept = self.outline.pieces, self.start, []
        for box in unwanted:
            kept += [*pieces[start : box.start], " "]
            start = max(start, box.end)
        return clean_lines("".join([*kept, *pieces[start : self.end]]))

    @cached_property
    def ranks(self) -> list[int]:
        """Each child's place among those with its tag, as `:nth-of-type` counts."""
        seen: Counter[str] = Counter()
        ranks = []
        for child in self.children:
            seen[child.tag] += 1
            ranks.append(seen[child.tag])
        return ranks

    def holds(self, other: Box) -> bool:
        """Whether `other` is this box or inside it."""
        return self.order <= other.order <= self.last

    def descendants(self, limit: int) -> list[Box]:
        return self.outline.boxes[self.order + 1 : min(self.last, self.order + limit) + 1]

    def ancestors(self, limit: int) -> Iterator[Box]:
        box = self.parent
        while box is not None and limit:
            yield box
            box, limit = box.parent, limit - 1

    def sibling(self, step: int) -> Box | None:
        siblings = self.parent.children if self.parent else []
        return siblings[self.index + step] if 0 <= self.index + step < len(siblings) else None

    def fragment(self, text: str, stressed: Sequence[str] = ()) -> Box:
        """Return a childless stand-in for one of the rows that `split` makes of this box."""
        part = Box(self.node, self.tag, self.parent, self.outline)
        part.index, part.order, part.last = self.index, self.order, self.order
        part.text, part.size, part.own, part.stressed = text, len(text), [text], stressed
        return part


class Outline:
    """A page's visible elements in document order. Raises CrawlError past MAX_ELEMENTS."""

    def __init__(self, page: Page, effort: Effort) -> None:
        self.page = page
        self.effort = effort
        self.boxes: list[Box] = []
        self.pieces: list[str] = []
        self._selected: dict[str, list[Box]] = {}
        if root := page.tree.root:
            self._walk(root)
        self._by_node = {box.node.mem_id: box for box in self.boxes}

    @cached_property
    def title(self) -> str:
        node = self.page.tree.css_first("head > title")
        return clean(node.text()[:MAX_PAGE_TITLE]) if node else ""

    def text(self, start: int, end: int) -> str:
        return clean_lines("".join(self.pieces[start : min(end, start + MAX_PIECES)]))

    def box_of(self, node: LexborNode | None) -> Box | None:
        return self._by_node.get(node.mem_id) if node else None

    def select(self, selector: str) -> list[Box]:
        if selector not in self._selected:
            nodes = select_in_page(self.page.tree, selector)
            self.effort.spend(len(self.boxes) // BOXES_PER_STEP + len(nodes) // MATCHES_PER_STEP)
            self._selected[selector] = [box for box in map(self.box_of, nodes) if box]
        return self._selected[selector]

    def _walk(self, root: LexborNode) -> None:
        """Lay the text out in pieces as `dom.visible_text` does, once for every element."""
        boxes, pieces = self.boxes, self.pieces
        box = Box(root, "html", None, self)
        boxes.append(box)
        node = root.first_child
        while True:
            if node is None:
                box.last, box.end = len(boxes) - 1, len(pieces)
                if box.parent is None:
                    return
                box.parent.size += box.size
                node = box.node.next

                pieces.append(gap_after(box.node))
                box = box.parent
            elif node.is_text_node:
                text = inline_text(node)
                if words := " ".join(text.split()):
                    box.size += len(words)
                    box.own.append(words)
                pieces.append(text if words else " ")
                node = node.next
            elif (tag := node.tag or "") in UNSEEN or not node.is_element_node:
                node = node.next
            else:
                if len(boxes) >= MAX_ELEMENTS:
                    raise self.effort.refusal(f"too many elements (over {MAX_ELEMENTS})")
                if gap := gap_before(node):
                    pieces.append(gap)
                child = Box(node, tag, box, self)
                box.children.append(child)
                boxes.append(child)
                box = child
                node = None if tag in _NOT_ENTERED else node.first_child


@lru_cache(maxsize=8192)
def roles_in(names: str) -> frozenset[str]:
    """Return the roles that a class list, an address or a label speaks of."""
    words = fold(_CAMEL.sub(" ", names[:MAX_NAMING]))
    roles = {role for role, phrases in _ROLES.items() if phrases.occur_in(words)}
    if _EVENT.matches(words):
        roles.add("event")
    if _END.occur_in(_ALIGNMENT.removed_from(words)):
        roles.add("end")
    return frozenset(roles)


def roles_of(box: Box) -> frozenset[str]:
    """Return the roles that an element's names and its label speak of."""
    if box.roles is None:
        names = [box.get(attribute) for attribute in ("class", "id", *NAMING_ATTRIBUTES)]
        box.roles = roles_in(" ".join(names).strip()) | roles_in(_label(box))
        if box.children and not box.children[0].size:  # an icon of a door
            box.roles |= roles_in(box.children[0].get("class")) & {"doors"}
    return box.roles


def is_prominent(box: Box) -> bool:
    """Whether the box is a heading, or is named as a title."""
    return box.tag in HEADINGS or "title" in roles_of(box)


def is_chrome(box: Box) -> bool:
    """Whether the box is in the site's menu or footer. An article's own sidebar is neither."""
    if not box.in_margin:
        return False
    around = [above.region for above in (box, *box.ancestors(MAX_DEPTH))]
    return "nav" in around or ("footer" in around and not {"article", "main"} & set(around))


def _label(box: Box) -> str:
    """Return the heading of a cell's column, or the term before a definition."""
    before = box.sibling(-1)
    said = before.text if before and before.size < MAX_LABEL else ""
    if before and said and (before.tag in ("dt", "th", "label") or LABEL_WORDS.matches(fold(said))):
        return said
    if box.tag != "td":
        return ""
    table = next((above for above in box.ancestors(TABLE_DEPTH) if above.tag == "table"), None)
    opening = table.descendants(TABLE_OPENING) if table else ()
    first = next((row for row in opening if row.tag == "tr"), None)
    cell = first.children[box.index] if first and box.index < len(first.children) else None
    heads = (
        first and cell and (first.children[0].tag == "th" or not any(map(str.isdigit, first.text)))
    )
    return cell.text if cell and heads and cell.size < MAX_LABEL else ""
