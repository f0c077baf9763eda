"""HTML elements: finding them, whether a visitor sees them, and how their text is laid out."""

from __future__ import annotations

import re
from collections.abc import Container
from functools import lru_cache

from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError

from eventcrawl.parsing.text import clean, clean_lines

_SCOPE = "data-eventcrawl-scope"
_HAS_TEXT = re.compile(r""":(?:has-text|contains)\(\s*(?:"([^"]*)"|'([^'"]*)')\s*\)""")
_HIDING_CLASS = re.compile(r"(?:[a-z]+-)*(?:hidden|hide|invisible)|d-none")
_HIDING_STYLE = re.compile(r"display: ?none")

UNSEEN = frozenset(("script", "style", "template", "noscript", "svg"))
"""Elements whose content is never shown as text."""
MARGINS = frozenset(("nav", "aside", "footer"))
"""Elements that stand around a page's own content."""
NO_BADGES = UNSEEN | MARGINS | {"select", "label"}
"""Elements in which a "cancelled" does not speak of the event beside it."""
HEADINGS = frozenset(("h1", "h2", "h3", "h4", "h5", "h6"))
BLOCKS = HEADINGS.union(
    "address article aside blockquote br dd div dl dt figcaption figure footer header hr li ol p "
    "section table td th tr ul".split()
)
"""Elements whose text stands on lines of its own."""


@lru_cache(maxsize=1024)
def _for_lexbor(selector: str) -> str:
    """Spell `> child`, `:scope` and `:has-text("…")` in the CSS that Lexbor knows."""

    def contains(match: re.Match[str]) -> str:
        test = f':lexbor-contains("{match[1] or match[2]}" i)'
        return f":is({test}, :has({test}))"

    selector = re.sub(r"^\s*>", ":scope >", selector.removeprefix("css="))
    return _HAS_TEXT.sub(contains, selector).replace(":scope", f"[{_SCOPE}]")


def is_selector(selector: str) -> bool:
    try:
        LexborHTMLParser("").css(_for_lexbor(selector))
    except SelectolaxError:
        return False
    return True


def select(root: LexborNode, selector: str) -> list[LexborNode]:
    """Return the descendants of `root` that match, each once, in document order."""
    css = _for_lexbor(selector)
    if _SCOPE in css:
        root.attrs[_SCOPE] = ""
        found = root.css(css)
        del root.attrs[_SCOPE]
    else:
        found = root.css(css)
    unique = {node.mem_id: node for node in found}
    unique.pop(root.mem_id, None)
    return list(unique.values())


def select_in_page(tree: LexborHTMLParser, selector: str) -> list[LexborNode]:
    return list({node.mem_id: node for node in tree.css(_for_lexbor(selector))}.values())


def sibling(node: LexborNode, *, forward: bool) -> LexborNode | None:
    """Return the next or the previous element."""
    other = node.next if forward else node.prev
    while other is not None and not other.is_element_node:
        other = other.next if forward else other.prev
    return other


def column_head(node: LexborNode | None) -> LexborNode | None:
    """Return the cell of the table's first row that stands above the node's own cell."""
    while node is not None and node.tag not in ("td", "th"):
        node = node.parent
    line = table = node and node.parent
    while table is not None and table.tag != "table":
        table = table.parent
    first = table and table.css_first("tr")
    if node is None or line is None or first is None:
        return None
    cells, heads = [cell.mem_id for cell in line.iter()], list(first.iter())
    return heads[cells.index(node.mem_id)] if len(heads) == len(cells) else None


def hiding_selector(attributes: dict[str, str | None]) -> str | None:
    """Return a selector for the attribute that hides an element, if one does."""
    classes = (attributes.get("class") or "").split()
    # "hidden md:block" is hidden on a phone only.
    responsive = any(":" in name or re.match(r"d-\w\w-", name) for name in classes)
    if not responsive and (name := next(filter(_HIDING_CLASS.fullmatch, classes), None)):
        return f".{name}"
    if style := _HIDING_STYLE.search(attributes.get("style") or ""):
        return f'[style*="{style[0]}"]'
    return "[hidden]" if "hidden" in attributes else None


def is_template_badge(marked_rows: int, rows: int) -> bool:
    """Whether a badge is on every row of a list, which means that a style sheet hides it."""
    return marked_rows >= rows > 2


def is_in_sentence(text_node: LexborNode) -> bool:
    """Whether a text is a stressed or linked part of a sentence: "if it is <b>cancelled</b>, …"."""
    node = text_node
    while node.parent and node.parent.tag not in BLOCKS and not (node.prev or node.next):
        node = node.parent
    if node.tag == "span" and node.attributes.get("class"):
        return False
    before, after = (
        inline_text(other).strip() if other and other.is_text_node else ""
        for other in (node.prev, node.next)
    )
    last_word = before.rpartition(" ")[2]
    is_led_up_to = len(before.split()) > 2 and last_word.isalpha()
    goes_on = after[:1] in (",", ".") or (last_word.islower() and inline_text(text_node).islower())
    return after[:1].islower() or (is_led_up_to and goes_on)


def visible_text(node: LexborNode, without: Container[int] = ()) -> str:
    """Return the text as a reader sees it: blocks on their own lines, touching elements apart.

    `without` holds the `mem_id` of elements to leave out.
    """
    first = node.first_child
    if first is not None and first.is_text_node and first.next is None:
        return node.text() if node.tag == "script" else clean(node.text())
    return text_of([*node.iter(include_text=True)], without)


def text_of(nodes: list[LexborNode], without: Container[int] = ()) -> str:
    """Return the visible text of a run of siblings."""
    pieces: list[str] = []
    pending: list[LexborNode | str] = [*reversed(nodes)]
    while pending:
        child = pending.pop()
        if isinstance(child, str):
            pieces.append(child)
        elif child.is_text_node:
            pieces.append(inline_text(child))
        elif child.mem_id in without:
            pieces.append(gap_before(child) or " ")
        elif child.is_element_node and child.tag not in UNSEEN:
            pieces.append(gap_before(child))
            pending.append(gap_after(child))
            pending.extend([*child.iter(include_text=True)][::-1])
    return clean_lines("".join(pieces))


def inline_text(text_node: LexborNode) -> str:
    """Return a text node's text, in which a line break of the source is only a space."""
    return (text_node.text_content or "").replace("\n", " ").replace("\r", " ")


def gap_before(element: LexborNode) -> str:
    """Return what sets an element's text apart from the text before it."""
    return "\n" if element.tag in BLOCKS else ""


def gap_after(element: LexborNode) -> str:
    """Return what sets an element's text apart from the text after it."""
    if element.tag in BLOCKS:
        return "\n"
    following = element.next
    return " " if following is not None and following.is_element_node else ""
