"""A page as plain Python objects, which are cheap to walk again and again."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property

from selectolax.lexbor import LexborNode

from eventcrawl.extract.dom import BLOCKS, select_in_page
from eventcrawl.extract.page import Page
from eventcrawl.extract.plain.effort import MAX_ELEMENTS, Effort
from eventcrawl.parsing.text import clean, clean_lines

LONG_TEXT = 1500  # characters; longer text is never a field, so it is never put together
MANY_PIECES = 1500

HEADINGS = frozenset(("h1", "h2", "h3", "h4", "h5", "h6"))
_UNSEEN = frozenset(("script", "style", "template", "noscript", "svg"))
_NOT_ENTERED = frozenset(("head", "select", "textarea", "iframe"))
_MARGINS = frozenset(("nav", "aside", "footer"))
_FOOTER_IDS = frozenset(("footer", "foot", "site-footer", "page-footer", "colophon"))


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
        self.in_margin: bool = self.region in _MARGINS or bool(parent and parent.in_margin)
        self.stressed: Sequence[str] = ()  # a fragment's bold or linked texts
        self.roles: frozenset[str] | None = None  # kept here by `hints.roles_of`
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
        """A box holds itself."""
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
    """Raises CrawlError for a page of over MAX_ELEMENTS visible elements."""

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
        return clean(node.text()[:300]) if node else ""

    def text(self, start: int, end: int) -> str:
        return clean_lines("".join(self.pieces[start : min(end, start + MANY_PIECES)]))

    def select(self, selector: str) -> list[Box]:
        if selector not in self._selected:
            nodes = select_in_page(self.page.tree, selector)
            self.effort.spend(len(self.boxes) // 100 + len(nodes) // 4)
            boxes = (self._by_node.get(node.mem_id) for node in nodes)
            self._selected[selector] = [box for box in boxes if box]
        return self._selected[selector]

    def _walk(self, root: LexborNode) -> None:
        """Lay the text out in pieces as `nodes.visible_text` does, once for every element."""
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
                touches = node is not None and node.is_element_node
                pieces.append("\n" if box.tag in BLOCKS else " " if touches else "")
                box = box.parent
            elif node.is_text_node:
                text = node.text_content or ""
                if words := " ".join(text.split()):
                    box.size += len(words)
                    box.own.append(words)
                pieces.append(text.replace("\n", " ") if words else " ")
                node = node.next
            elif (tag := node.tag or "") in _UNSEEN or not node.is_element_node:
                node = node.next
            else:
                if len(boxes) >= MAX_ELEMENTS:
                    raise self.effort.refusal(f"too many elements (over {MAX_ELEMENTS})")
                if tag in BLOCKS:
                    pieces.append("\n")
                child = Box(node, tag, box, self)
                box.children.append(child)
                boxes.append(child)
                box = child
                node = None if tag in _NOT_ENTERED else node.first_child
