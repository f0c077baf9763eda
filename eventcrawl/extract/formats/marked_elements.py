"""What the readers of attributes share: whose property an element is, and its text."""

from __future__ import annotations

from functools import cached_property
from typing import TypeVar

from selectolax.lexbor import LexborNode

from eventcrawl.extract.dom import visible_text
from eventcrawl.extract.page import Page
from eventcrawl.model.failures import Cause, CrawlError

Owner = TypeVar("Owner")

MAX_REREADS = 8


def owner_of(element: LexborNode, owners: dict[int, Owner | None]) -> Owner | None:
    """Return the item of the nearest ancestor in `owners`, which is keyed by `mem_id`.

    A negative key lends that element and its descendants to an item elsewhere. Answers are
    remembered in `owners`, so that a whole page costs one pass.
    """
    owner = owners.get(-element.mem_id)
    passed = []
    ancestor = element.parent
    while owner is None and ancestor is not None:
        key = ancestor.mem_id
        if key in owners:
            owner = owners[key]
            break
        passed.append(key)
        owner = owners.get(-key)
        ancestor = ancestor.parent
    owners.update(dict.fromkeys(passed, owner))
    return owner


class ElementTexts:
    """Reads elements' text, and refuses a page that nests them to have it read over and over."""

    def __init__(self, page: Page) -> None:
        self._page = page
        self._left = MAX_REREADS * len(page.body)

    @cached_property
    def by_id(self) -> dict[str | None, LexborNode]:
        return {element.id: element for element in self._page.tree.css("[id]")}

    def of(self, element: LexborNode) -> str:
        first = element.first_child
        if first is None:
            return ""
        if first.is_text_node and first.next is None:
            return element.text()
        self._left -= len(element.html or "")
        if self._left < 0:
            raise CrawlError(
                Cause.TOO_LARGE, f"{self._page.url} nests event properties over {MAX_REREADS} deep"
            )
        return visible_text(element)
