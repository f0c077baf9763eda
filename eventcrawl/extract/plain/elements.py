"""The columns of the elements in the rows, or beside them."""

from __future__ import annotations

from collections import defaultdict

from eventcrawl.extract.plain.columns import Column, Rule
from eventcrawl.extract.plain.groups import Group
from eventcrawl.extract.plain.outline import Box
from eventcrawl.extract.plain.selectors import (
    TELLING,
    Costed,
    matches,
    names_of,
    near_selectors,
    step_to,
)

MAX_ROW_ELEMENTS = 150
MAX_RUN = 12
MAX_PATH = 20
MAX_SELECTORS = 3000

_STEPS = {"next_sibling": 1, "previous_sibling": -1}


class _View:
    """What a field with some context can see from one row."""

    def __init__(self, root: Box | None, boxes: list[Box]) -> None:
        self.root = root
        self.boxes = [box for box in boxes if box.tag != "br"]
        self.named: dict[str, list[Box]] = defaultdict(list)
        self._names_around: dict[Box, frozenset[str]] = {}
        for box in self.boxes:
            self.named[step_to(box)].append(box)
            for _, name in names_of(box):
                self.named[name].append(box)

    def first(self, selector: str) -> Box | None:
        """Return what the extractor would find, for the few forms of selector offered here."""
        if not selector:
            return self.root
        if selector[0] == ">":
            return _follow(self.root, selector[2:].split(" > "))
        if selector.count(" > ") > 1:
            head, *steps = selector.split(" > ")
            return next(filter(None, (_follow(top, steps) for top in self.named[head][:30])), None)
        outer, _, name = selector.rpartition(" ")
        named = self.named.get(name)
        if not (named and outer):
            return named[0] if named else None
        if outer.endswith(">"):
            return next((b for b in named[:30] if b.parent and matches(b.parent, outer[:-2])), None)
        return next((box for box in named[:30] if outer in self._around(box)), None)

    def _around(self, box: Box) -> frozenset[str]:
        """Return the names of a box's ancestors."""
        if box not in self._names_around:
            names = (name for above in box.ancestors(20) for _, name in names_of(above))
            self._names_around[box] = frozenset(names)
        return self._names_around[box]

    def offers(self, box: Box) -> list[Costed]:
        """Return selectors that might find this box, and its like in other rows."""
        names = names_of(box)
        if names[0][0] <= TELLING and self.named[names[0][1]][0] is box:
            return names
        above = [a for a in box.ancestors(MAX_PATH) if not (self.root and a.holds(self.root))]
        landmarks = [names_of(a)[0] for a in above if names_of(a)[0][0] <= TELLING]
        offers = near_selectors(box, tuple(landmarks[:3]))
        path = f"> {step_to(box)}"
        for depth, top in enumerate(above):
            cost, name = names_of(top)[0]
            if depth and cost <= TELLING and self.named[name][:1] == [top]:
                return [*offers, (6.5 + depth, f"{name} {path}")]
            path = f"> {step_to(top)} {path}"
        return (
            [*offers, (7.0 + len(above), path)] if self.root and len(above) < MAX_PATH else offers
        )


def _follow(box: Box | None, steps: list[str]) -> Box | None:
    for step in steps:
        box = box and next((child for child in box.children[:100] if step_to(child) == step), None)
    return box


def element_columns(group: Group, context: str, limit: int = MAX_ROW_ELEMENTS) -> list[Column]:
    """Return a column, under its cheapest selector, for each element that recurs in the rows."""
    if step := _STEPS.get(context):
        beside = (row.sibling(step) for row in group.rows)
        if any(box and group.rows_in(box) for box in beside):
            return []
    views = [_view(row, group, context, limit) for row in group.sample]
    columns: dict[tuple[Box | None, ...], Column] = {}
    offers = sorted(_offers(views))[:MAX_SELECTORS]
    steps = sum(len(view.boxes) for view in views) + len(offers) * len(views) // 2
    group.rows[0].outline.effort.spend(steps)
    for cost, selector in offers:
        boxes = [view.first(selector) for view in views]
        if any(boxes) and (key := tuple(boxes)) not in columns:
            values = [box.text if box else "" for box in boxes]
            columns[key] = Column(Rule(selector, context), cost, values, boxes)
    if context == "following":
        runs = [_run_text(row, group) for row in group.sample]
        return [Column(Rule("", context), 3, runs, [None] * len(views)), *columns.values()]
    return list(columns.values())


def _view(row: Box, group: Group, context: str, limit: int) -> _View:
    if context == "following":
        run = run_after(row, group)
        return _View(None, [box for top in run for box in (top, *top.descendants(limit // 3))])
    root = row.sibling(_STEPS[context]) if context in _STEPS else row
    root = column_head(row) if context == "column" else root
    return _View(root, root.descendants(limit) if root else [])


def _offers(views: list[_View]) -> set[Costed]:
    offers: set[Costed] = {(2.5, "")}
    seen = set()
    for view in views:
        for box in view.boxes:
            if not (box.size or box.attributes):
                continue
            kind = (box.path, box.index, box.parent and box.parent.index, *names_of(box))
            if kind not in seen:
                seen.add(kind)
                offers.update(view.offers(box))
    return offers


def column_head(row: Box) -> Box | None:
    """Return the cell of the table's first row that stands above the row's own cell."""
    start = row.outline.boxes[row.order]
    cell = next((box for box in (start, *start.ancestors(6)) if box.tag in ("td", "th")), None)
    table = cell and next((box for box in cell.ancestors(3) if box.tag == "table"), None)
    first = table and next((box for box in table.descendants(30) if box.tag == "tr"), None)
    if not (cell and cell.parent and first) or first is cell.parent:
        return None
    return first.children[cell.index] if len(first.children) == len(cell.parent.children) else None


def run_after(row: Box, group: Group) -> list[Box]:
    """Return the siblings between a row and the next."""
    run: list[Box] = []
    while len(run) < MAX_RUN and (box := row.sibling(len(run) + 1)) and not group.rows_in(box):
        run.append(box)
    return run


def _run_text(row: Box, group: Group) -> str:
    stop = row.sibling(len(run_after(row, group)) + 1)
    end = stop.start if stop else (row.parent or row).end
    return row.outline.text(row.end, end)[:600]
