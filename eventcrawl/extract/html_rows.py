"""The rows of an HTML page, and where each field's text is found."""

from __future__ import annotations

import re
from collections.abc import Callable, Container, Iterable
from functools import cached_property
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from eventcrawl.extract.dom import (
    column_head,
    select,
    select_in_page,
    sibling,
    text_of,
    visible_text,
)
from eventcrawl.extract.page import Page
from eventcrawl.recipe.endpoint_schema import ItemField, Rows


class HtmlRow(NamedTuple):
    node: LexborNode
    part: str | None = None  # with `split`


Finder = Callable[[HtmlRow], Iterable[str | None]]


class HtmlRows:
    def __init__(self, page: Page, items: Rows, verbatim: bool) -> None:
        self._tree = page.tree
        self._container = items.container or "html"
        self._verbatim = verbatim
        self._nodes = select_in_page(self._tree, self._container)
        if items.split:
            self.rows = [
                HtmlRow(node, match[0])
                for node in self._nodes
                for match in re.finditer(items.split, visible_text(node))
                if match[0]
            ]
        else:
            self.rows = [HtmlRow(node) for node in self._nodes]

    def finder(self, rule: ItemField) -> Finder:
        """Return a function from a row to the field's value in each element that matches."""
        if rule.context == "page":
            nodes = select_in_page(self._tree, rule.selector or "html")
            values = [self._read(node, rule) for node in nodes]
            return lambda row: values
        if rule.context == "heading":
            return self._heading_finder(rule)
        if rule.context == "following":
            return self._following_finder(rule)
        return lambda row: self._within(row, rule)

    def extent(self, row: HtmlRow, contexts: Container[str]) -> list[LexborNode]:
        """Return the row's element, and what else is its own if fields look in those contexts."""
        parent = row.node.parent
        if "parent" in contexts and parent and len(select(parent, self._container)) == 1:
            return [parent]
        run = self._run_after(row)
        if "following" in contexts:
            return [row.node, *run]
        elements = [node for node in run if node.is_element_node]
        return [row.node, *elements[: "next_sibling" in contexts]]

    def _run_after(self, row: HtmlRow) -> list[LexborNode]:
        """Return the siblings after the row, up to the next that is a row or holds one."""
        run = []
        node = row.node.next
        while node is not None and node.mem_id not in self._row_holders:
            run.append(node)
            node = node.next
        return run

    def _within(self, row: HtmlRow, rule: ItemField) -> Iterable[str | None]:
        root: LexborNode | None = row.node
        if rule.context == "parent":
            root = row.node.parent
        elif rule.context == "column":
            root = column_head(row.node)
        elif rule.context.endswith("sibling"):
            root = sibling(row.node, forward=rule.context == "next_sibling")
        elif row.part is not None and not rule.selector and rule.attribute == "text":
            return [_pick_line(row.part, rule)]
        if root is None:
            return []
        nodes = select(root, rule.selector) if rule.selector else [root]
        return (self._read(node, rule) for node in nodes)

    def _heading_finder(self, rule: ItemField) -> Finder:
        """Find a usable match inside the row, else the last one that opens before it."""
        selector = rule.selector or self._container
        usable = {
            node.mem_id: value
            for node in select_in_page(self._tree, selector)
            if (value := self._read(node, rule)) and re.search(rule.regex or "", value)
        }
        above: dict[int, list[str]] = {}
        last: list[str] = []
        for node in select_in_page(self._tree, f"{selector}, {self._container}"):
            last = [usable[node.mem_id]] if node.mem_id in usable else last
            above[node.mem_id] = last

        def find(row: HtmlRow) -> list[str]:
            inside = [usable[n.mem_id] for n in select(row.node, selector) if n.mem_id in usable]
            return inside or above[row.node.mem_id]

        return find

    def _following_finder(self, rule: ItemField) -> Finder:
        matches = {n.mem_id for n in select_in_page(self._tree, rule.selector or "html")}

        def find(row: HtmlRow) -> Iterable[str | None]:
            run = self._run_after(row)
            if not rule.selector:
                return [text] if (text := _pick_line(text_of(run), rule)) else []
            inner = (n for top in run if top.is_element_node for n in top.traverse())
            return (self._read(node, rule) for node in inner if node.mem_id in matches)

        return find

    @cached_property
    def _row_holders(self) -> set[int]:
        holders: set[int] = set()
        for row in self._nodes:
            node: LexborNode | None = row
            while node is not None and node.mem_id not in holders:
                holders.add(node.mem_id)
                node = node.parent
        return holders

    def _read(self, node: LexborNode, rule: ItemField) -> str | None:
        if rule.attribute == "html":
            return node.inner_html
        if rule.attribute != "text":
            attributes, name = node.attributes, rule.attribute.lower()
            return (attributes[name] or "") if name in attributes else None
        if self._verbatim and not (rule.without or rule.line):
            return node.text()
        without = {inner.mem_id for inner in select(node, rule.without)} if rule.without else ()
        return _pick_line(visible_text(node, without), rule)


def _pick_line(text: str, rule: ItemField) -> str | None:
    return next(iter(text.splitlines()[rule.line - 1 :]), None) if rule.line else text
