"""The columns of the elements in the rows, beside them, and in headings above them."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterator

from eventcrawl.extract.dom import column_head
from eventcrawl.extract.plain.columns import Column, RecipeField
from eventcrawl.extract.plain.outline import Box
from eventcrawl.extract.plain.rows import MAX_CLIMB, RowGroup
from eventcrawl.extract.plain.selectors import (
    Costed,
    matches,
    names_of,
    near_selectors,
    page_selectors,
    step_to,
)
from eventcrawl.extract.plain.weights import COSTS, THRESHOLDS, share

MAX_ROW_ELEMENTS = 150
MAX_RUN = 12  # siblings between two rows
MAX_PATH = 20  # steps from a row down to a field
MAX_SELECTORS = 3000
MAX_HEADING_SELECTORS = 24
MAX_SORTED = 600  # elements that are told apart by their text
MAX_NAMESAKES = 30  # elements of one name that are tried in a row
MAX_ROW_LANDMARKS = 3
MAX_CHILDREN = 100
RUN_ELEMENTS_DIVISOR = 3  # a sibling is searched less deeply than a row
MAX_RUN_TEXT = 600  # characters
NEAR = 5  # elements, or ancestors, that count as next to a box
MAX_EXAMPLE_SELECTORS = 10
MAX_BUILDS = 4  # forms of heading in one pattern
CARD_REACH = 8  # ancestors of a row that may be its card

_STEPS = {"next_sibling": 1, "previous_sibling": -1}
_TOKEN = re.compile(r"(?P<number>\d+)|(?P<word>[^\W\d][^\d\s]*)|(?P<space>\s)|.")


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
            tops = self.named[head][:MAX_NAMESAKES]
            return next(filter(None, (_follow(top, steps) for top in tops)), None)
        outer, _, name = selector.rpartition(" ")
        named = self.named.get(name)
        if not (named and outer):
            return named[0] if named else None
        if outer.endswith(">"):
            parent = outer[:-2]
            found = (b for b in named[:MAX_NAMESAKES] if b.parent and matches(b.parent, parent))
            return next(found, None)
        return next((box for box in named[:MAX_NAMESAKES] if outer in self._around(box)), None)

    def _around(self, box: Box) -> frozenset[str]:
        """Return the names of a box's ancestors."""
        if box not in self._names_around:
            names = (name for above in box.ancestors(MAX_PATH) for _, name in names_of(above))
            self._names_around[box] = frozenset(names)
        return self._names_around[box]

    def offers(self, box: Box) -> list[Costed]:
        """Return selectors that might find this box, and its like in other rows."""
        names = names_of(box)
        if names[0][0] <= COSTS["telling"] and self.named[names[0][1]][0] is box:
            return names
        above = [a for a in box.ancestors(MAX_PATH) if not (self.root and a.holds(self.root))]
        landmarks = [names_of(a)[0] for a in above if names_of(a)[0][0] <= COSTS["telling"]]
        offers = near_selectors(box, tuple(landmarks[:MAX_ROW_LANDMARKS]))
        path = f"> {step_to(box)}"
        for depth, top in enumerate(above):
            cost, name = names_of(top)[0]
            if depth and cost <= COSTS["telling"] and self.named[name][:1] == [top]:
                return [*offers, (COSTS["path from a landmark"] + depth, f"{name} {path}")]
            path = f"> {step_to(top)} {path}"
        if self.root and len(above) < MAX_PATH:
            offers.append((COSTS["path from the row"] + len(above), path))
        return offers


def _follow(box: Box | None, steps: list[str]) -> Box | None:
    for step in steps:
        children = box.children[:MAX_CHILDREN] if box else ()
        box = next((child for child in children if step_to(child) == step), None)
    return box


def element_columns(group: RowGroup, context: str, limit: int = MAX_ROW_ELEMENTS) -> list[Column]:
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
            columns[key] = Column(RecipeField(selector, context), cost, values, boxes)
    if context == "following":
        runs = [_run_text(row, group) for row in group.sample]
        cost = COSTS["text around the row"]
        return [Column(RecipeField("", context), cost, runs, [None] * len(runs)), *columns.values()]
    return list(columns.values())


def _view(row: Box, group: RowGroup, context: str, limit: int) -> _View:
    if context == "following":
        run = run_after(row, group)
        depth = limit // RUN_ELEMENTS_DIVISOR
        return _View(None, [box for top in run for box in (top, *top.descendants(depth))])
    root = row.sibling(_STEPS[context]) if context in _STEPS else row
    root = head_of_column(row) if context == "column" else root
    return _View(root, root.descendants(limit) if root else [])


def _offers(views: list[_View]) -> set[Costed]:
    offers: set[Costed] = {(COSTS["the row itself"], "")}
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


def head_of_column(row: Box) -> Box | None:
    """Return the cell that heads the row's column of a table, unless the row is in that cell."""
    head = row.outline.box_of(column_head(row.node))
    return None if head and head.holds(row) else head


def run_after(row: Box, group: RowGroup) -> list[Box]:
    """Return the siblings between a row and the next."""
    run: list[Box] = []
    while len(run) < MAX_RUN and (box := row.sibling(len(run) + 1)) and not group.rows_in(box):
        run.append(box)
    return run


def _run_text(row: Box, group: RowGroup) -> str:
    stop = row.sibling(len(run_after(row, group)) + 1)
    end = stop.start if stop else (row.parent or row).end
    return row.outline.text(row.end, end)[:MAX_RUN_TEXT]


def boxes_above(group: RowGroup, reach: int) -> Iterator[Box]:
    """Yield, nearest first, what precedes or encloses the first rows of a few runs of rows."""
    leaders = [row for row in group.rows if not _follows_a_row(row, group)] or group.rows
    for row in dict.fromkeys((leaders[0], leaders[len(leaders) // 2], leaders[-1])):
        if group.split:
            yield from row.outline.boxes[row.order].descendants(NEAR)
        before = row.outline.boxes[max(row.order - reach, 0) : row.order]
        yield from (box for box in reversed(before) if not group.row_of(box))
        yield from row.ancestors(NEAR)


def _follows_a_row(row: Box, group: RowGroup) -> bool:
    before = row.sibling(-1)
    return before is not None and group.rows_in(before) > 0


def heading_columns(
    group: RowGroup,
    examples: list[Box],
    attribute: str = "text",
    is_wanted: Callable[[str], bool] | None = None,
    pattern: str = "",
) -> list[Column]:
    """Return a column for each kind of element, like the examples, that governs the rows."""
    outline = group.rows[0].outline
    offered = (pair for box in examples for pair in page_selectors(box)[:MAX_EXAMPLE_SELECTORS])
    selectors = {(cost, selector) for cost, selector in offered if ":" not in selector}
    selectors |= {(COSTS["position"], step_to(box)) for box in examples if group.row_of(box)}
    if attribute != "text":
        selectors = {(COSTS["attribute of a heading"], f"[{attribute}]")} if selectors else set()
    columns: dict[tuple[Box | None, ...], Column] = {}
    for cost, selector in sorted(selectors)[:MAX_HEADING_SELECTORS]:
        matches = [box for box in outline.select(selector) if _read(box, attribute)]
        if pattern:
            matches = [box for box in matches if re.search(pattern, _read(box, attribute))]
        regex = _telling_apart(matches, is_wanted) if is_wanted else None
        if regex:
            matches = [box for box in matches if re.search(regex, box.text)]
            cost += COSTS["heading told by its text"]
        governing = _governing(group, matches)
        boxes = [governing.get(row) for row in group.sample]
        if any(boxes) and (key := tuple(boxes)) not in columns:
            values = [_read(box, attribute) if box else "" for box in boxes]
            field = RecipeField(selector, "heading", attribute, regex=regex)
            columns[key] = Column(field, cost, values, boxes)
    return list(columns.values())


def _telling_apart(matches: list[Box], is_wanted: Callable[[str], bool]) -> str | None:
    """Return a pattern for the days among elements that also hold titles or other text."""
    if len(matches) > MAX_SORTED:
        return None
    wanted = [box.text for box in matches if is_wanted(box.text)]
    if len(wanted) in (0, len(matches)):
        return None
    builds = dict.fromkeys(_TOKEN.sub(_any_of_its_kind, text) for text in wanted)
    return f"^(?:{'|'.join(builds)})$" if len(builds) <= MAX_BUILDS else None


def _any_of_its_kind(token: re.Match[str]) -> str:
    if token.lastgroup:
        return {"number": r"\d+", "word": r"[^\d\s]+", "space": r"\s"}[token.lastgroup]
    return re.escape(token[0])


def _read(box: Box, attribute: str) -> str:
    return (box.text or "…" * bool(box.size)) if attribute == "text" else box.get(attribute)


def _governing(group: RowGroup, matches: list[Box]) -> dict[Box, Box]:
    """Map the sample's rows to the match above each; to nothing if these are not headings."""
    orders = [box.order for box in matches]
    places = {}
    for row in group.sample:
        before = bisect_right(orders, row.order)
        inside = bisect_right(orders, row.outline.boxes[row.order].last) - before
        # Every line of a paragraph would get the first of its days.
        if group.split and inside > 1:
            return {}
        places[row] = before if inside else before - 1
    used = {place for place in places.values() if place >= 0}
    # Tabs, day pickers and a table's head put many days in a line, and only the last is "above".
    if not used or (len(used) == 1 and _has_twin(matches, min(used), group)):
        return {}
    governing = {row: matches[place] for row, place in places.items() if place >= 0}
    for row, above in governing.items():
        below = matches[places[row] + 1 : places[row] + 2]
        if below and _belongs_with(row, below[0], above, group):
            return {}
    fitting = share(_is_over(above, row, group) for row, above in governing.items())
    return governing if fitting > THRESHOLDS["columns: rows under their heading"] else {}


def _is_over(heading: Box, row: Box, group: RowGroup) -> bool:
    """Whether a heading governs a row: not out of a margin or another card, nor into a margin."""
    if heading.holds(row) or group.row_of(heading) or row.outline.boxes[row.order].holds(heading):
        return True
    block = branch_of(heading, row)
    return heading.in_margin == row.in_margin and not group.rows_in(block)


def branch_of(heading: Box, row: Box) -> Box:
    """Return the largest element that holds the heading and not the row."""
    return [heading, *(box for box in heading.ancestors(MAX_CLIMB) if not box.holds(row))][-1]


def _has_twin(matches: list[Box], place: int, group: RowGroup) -> bool:
    """Whether this match stands in a line with the one before it, as tabs do."""
    if place == 0:
        return False
    before, box = matches[place - 1], matches[place]
    shared = next((above for above in box.ancestors(NEAR) if above.holds(before)), None)
    return shared is not None and (not group.rows_in(shared) or before.sibling(1) is box)


def _belongs_with(row: Box, below: Box, above: Box, group: RowGroup) -> bool:
    """Is the match below the row in the row's own card, and the one above in another's?"""
    card = next((box for box in row.ancestors(CARD_REACH) if box.holds(below)), None)
    return card is not None and not card.holds(above) and not group.row_of(below)
