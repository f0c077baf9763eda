"""What the heads of a table's columns say of the dates below them."""

from __future__ import annotations

from collections import defaultdict

from eventcrawl.extract.plain.lines import wording
from eventcrawl.extract.plain.lines.page_lines import Line
from eventcrawl.extract.plain.outline import TABLE_DEPTH, Box

HEAD_ROWS = 4  # a table's first rows, among which its head is


class Tables:
    """The lines of a page's tables, by their cells."""

    def __init__(self, lines: list[Line]) -> None:
        self._lines: dict[Box, list[Line]] = defaultdict(list)
        self._rows: dict[Box | None, dict[Box, None]] = defaultdict(dict)
        for line in lines:
            if line.cell and line.cell.parent:
                self._lines[line.cell].append(line)
                self._rows[_table(line.cell)][line.cell.parent] = None

    def head_of(self, line: Line) -> list[Line]:
        """Return the lines that head the line's column."""
        return self._head(line.cell) if line.cell else []

    def column_of(self, line: Line) -> int | None:
        """Return the number of the line's column, if it has a head."""
        return line.cell.index if line.cell and self._head(line.cell) else None

    def is_a_lesser_date(self, line: Line) -> bool:
        """Whether its column is of deadlines, or another in its row is that of the events."""
        cell = line.cell
        if cell is None or cell.parent is None or not self._head(cell):
            return False
        dated = filter(self._is_dated, cell.parent.children)
        said = {other: " ".join(each.text for each in self._head(other)[:1]) for other in dated}
        possible = [other for other, head in said.items() if not wording.denies_an_event(head)]
        named = [other for other in possible if wording.names_a_gathering(said[other])]
        return cell not in (named or possible[:1])

    def _is_dated(self, cell: Box) -> bool:
        return any(line.dates for line in self._lines.get(cell, ()))

    def _head(self, cell: Box) -> list[Line]:
        width = len(cell.parent.children) if cell.parent else 0
        for _, row in zip(range(HEAD_ROWS), self._rows[_table(cell)], strict=False):
            if any(map(self._is_dated, row.children)):
                break
            if len(row.children) == width:
                return self._lines.get(row.children[cell.index], [])
        return []


def _table(cell: Box) -> Box | None:
    return next((box for box in cell.ancestors(TABLE_DEPTH) if box.tag == "table"), None)
