"""A "cancelled" or "postponed" that a recipe's row shows, and that none of its fields reads."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from functools import cached_property

from selectolax.lexbor import LexborNode

from eventcrawl.extract.dom import NO_BADGES, hiding_selector, is_in_sentence, is_template_badge
from eventcrawl.extract.html_rows import HtmlRow, HtmlRows
from eventcrawl.extract.page import Page
from eventcrawl.extract.unify import unify
from eventcrawl.model.context import Context
from eventcrawl.model.draft import Draft
from eventcrawl.model.failures import Rejected
from eventcrawl.model.listing import Status
from eventcrawl.parsing.status import BY_GRAVITY, find_notices, status_of_notice
from eventcrawl.recipe.endpoint_schema import Rows

MAX_BADGE = 120  # characters


class Badges:
    """The badges of an HTML page, by row. A page without one costs a single look at its text."""

    def __init__(self, page: Page, items: Rows, context: Context) -> None:
        self._page, self._items, self._context = page, items, context
        text = page.tree.body.text(separator="\0") if page.tree.body else ""
        short = [piece for piece in map(str.strip, text.split("\0")) if 0 < len(piece) <= MAX_BADGE]
        notices = find_notices(short, context.language).items()
        self._statuses = {said: kind for said, mark in notices if (kind := status_of_notice(mark))}

    def status_of(self, row: HtmlRow | None, draft: Draft) -> Status | None:
        """Return the gravest status that a row shows. `draft` is what its fields say."""
        if not self._statuses or row is None:
            return None
        if len(self._rows.rows) == 1 and (not self._items.container or row.node.css_first("h1")):
            return self._on_own_page(draft)
        texts = self._shown_in(row) - self._in_template - {draft.get("title")}
        shown = {self._statuses[text] for text in texts}
        return next((status for status in BY_GRAVITY if status in shown), None)

    @cached_property
    def _rows(self) -> HtmlRows:
        return HtmlRows(self._page, self._items, verbatim=False)

    @cached_property
    def _in_template(self) -> set[str]:
        rows = self._rows.rows
        counts = Counter(text for row in rows for text in self._shown_in(row))
        return {text for text, count in counts.items() if is_template_badge(count, len(rows))}

    def _shown_in(self, row: HtmlRow) -> set[str]:
        contexts = {rule.context for rule in self._items.fields.values()}
        tops = enumerate(self._rows.extent(row, contexts))
        texts = {text for number, top in tops for text in self._notices_in(top, number == 0)}
        return {text for text in texts if row.part is None or text in row.part}

    def _notices_in(self, top: LexborNode, is_row: bool) -> Iterator[str]:
        # The row itself may be hidden, as those beyond a "show more" are.
        pending = [*top.iter(include_text=True)] if is_row else [top]
        while pending:
            node = pending.pop()
            if node.is_text_node:
                if (
                    text := (node.text_content or "").strip()
                ) in self._statuses and not is_in_sentence(node):
                    yield text
            elif node.is_element_node and not _is_hidden(node):
                pending += node.iter(include_text=True)

    def _on_own_page(self, draft: Draft) -> Status | None:
        """A page that is one row also has teasers of other events, with badges of their own."""
        from eventcrawl.extract.repair.notices import read_notices
        from eventcrawl.extract.repair.shown import Shown

        try:
            listing = unify(draft, self._context)
        except Rejected:
            return None
        read_notices([listing], Shown(self._page, self._context), self._context, alone=True)
        return None if listing.status == "scheduled" else listing.status


def _is_hidden(node: LexborNode) -> bool:
    # A card may have a footer or an aside of its own.
    return node.tag in NO_BADGES - {"footer", "aside"} or bool(hiding_selector(node.attributes))
