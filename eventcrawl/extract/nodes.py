"""Finding elements and reading their text."""

from __future__ import annotations

import re
from collections.abc import Container
from functools import lru_cache

from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError

from eventcrawl.parsing.text import clean, clean_lines

_SCOPE = "data-eventcrawl-scope"
_HAS_TEXT = re.compile(r""":(?:has-text|contains)\(\s*(?:"([^"]*)"|'([^'"]*)')\s*\)""")
_LINE_END = re.compile(r"[\r\n]")
_UNSEEN = frozenset(("script", "style", "template", "noscript", "svg", "-comment"))
BLOCKS = frozenset(
    "address article aside blockquote br dd div dl dt figcaption figure footer h1 h2 h3 h4 h5 h6 "
    "header hr li ol p section table td th tr ul".split()
)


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
            pieces.append(_LINE_END.sub(" ", child.text_content or ""))
        elif child.mem_id in without:
            pieces.append("\n" if child.tag in BLOCKS else " ")
        elif child.tag not in _UNSEEN:
            block = child.tag in BLOCKS
            touches = child.next is not None and child.next.is_element_node
            pieces.append("\n" if block else "")
            pending.append("\n" if block else " " if touches else "")
            pending.extend([*child.iter(include_text=True)][::-1])
    return clean_lines("".join(pieces))
