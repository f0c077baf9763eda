"""The parts of a column's text that no element marks."""

from __future__ import annotations

from collections.abc import Iterator

from eventcrawl.extract.plain.columns import Column
from eventcrawl.extract.plain.cuts import cuts
from eventcrawl.extract.plain.hints import NOT_TITLE, roles_of
from eventcrawl.extract.plain.outline import HEADINGS, Box
from eventcrawl.extract.plain.selectors import matches, names_of
from eventcrawl.extract.plain.texts import Texts

MAX_LINES = 6


def with_parts(columns: list[Column], texts: Texts) -> list[Column]:
    """Add the lines and cuts of the columns, once for each distinct text."""
    loose: dict[tuple[str, ...], Column] = {}
    for column in sorted(columns, key=lambda column: column.cost):
        if column.fill >= 0.4 and (not column.examples or any(map(_is_loose, column.examples))):
            loose.setdefault(tuple(column.values), column)
    parts = [part for column in loose.values() for part in _parts(column)]
    parts = [part for part in parts if part.filled and tuple(part.values) not in loose]
    uncut = [*loose.values(), *parts]
    return columns + parts + [cut for column in uncut for cut in cuts(column, texts)]


def _is_loose(box: Box) -> bool:
    if box.own or (box.tag in HEADINGS and len(box.children) > 1):
        return True
    return any(child.tag == "br" for child in box.children)


def _parts(column: Column) -> Iterator[Column]:
    if any(box.own and any(child.size for child in box.children) for box in column.examples):
        own = (box.text_without(box.children) if box else "" for box in column.boxes)
        yield column.derive(own, 1.5, without="*")
    yield from _without_asides(column)
    lines = [value.split("\n") for value in column.values]
    depth = min(max(map(len, lines)), MAX_LINES)
    for number in range(depth if depth > 1 else 0):
        values = (each[number] if number < len(each) else "" for each in lines)
        yield column.derive(values, 1.5, line=number + 1)


def _without_asides(column: Column) -> Iterator[Column]:
    """Leave out the support act or the badge, and keep any other markup of the text."""
    names = {
        "small" if part.tag == "small" else names_of(part)[0][1]
        for box in column.examples
        for part in box.descendants(12)
        if 0 < part.size < box.size and (part.tag == "small" or roles_of(part) & NOT_TITLE)
    }

    def rest(box: Box) -> str:
        parts = box.descendants(50)
        return box.text_without([part for part in parts if any(matches(part, n) for n in names)])

    if 0 < len(names) <= 3:
        values = (rest(box) if box else "" for box in column.boxes)
        yield column.derive(values, 1, without=", ".join(sorted(names)))
