"""Columns: each way that a field could read the rows, with what it would read."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from typing import Any

from eventcrawl.extract.plain.groups import Group
from eventcrawl.extract.plain.hints import roles_of
from eventcrawl.extract.plain.outline import Box
from eventcrawl.extract.plain.selectors import (
    TELLING,
    Costed,
    names_of,
    near_selectors,
    step_to,
)

MAX_ROW_ELEMENTS = 150
MAX_RUN = 12
MAX_LINES = 5

_STEPS = {"next_sibling": 1, "previous_sibling": -1}


@dataclass(frozen=True, slots=True)
class Rule:
    """A recipe's field."""

    selector: str = ""
    context: str = "self"
    attribute: str = "text"
    without: str | None = None
    line: int | None = None
    regex: str | None = None
    all: bool = False
    optional: bool = False

    def written(self) -> str | dict[str, Any]:
        """Return the field as a recipe would have it, with no key that says the default."""
        defaults = asdict(Rule())
        given = {key: value for key, value in asdict(self).items() if value != defaults[key]}
        return self.selector if given.keys() <= {"selector"} else {"selector": ""} | given


@dataclass
class Column:
    """`values` and `boxes` have an entry for each row of the sample; "" and None for a miss."""

    rule: Rule
    cost: float
    values: list[str]
    boxes: list[Box | None]

    @cached_property
    def filled(self) -> list[str]:
        return [value for value in self.values if value]

    @property
    def fill(self) -> float:
        return len(self.filled) / len(self.values)

    @property
    def is_whole(self) -> bool:
        """Does it read its elements' text, and all of it?"""
        return self.rule == Rule(self.rule.selector, self.rule.context)

    def share(self, test: Callable[[str], object]) -> float:
        """Return the share of the filled values that pass."""
        return sum(1 for value in self.filled if test(value)) / max(len(self.filled), 1)

    @cached_property
    def examples(self) -> list[Box]:
        return [box for box, value in zip(self.boxes, self.values, strict=True) if box and value]

    @cached_property
    def roles(self) -> frozenset[str]:
        """What the markup says of most of its elements, and of wrappers with the same text."""
        said = [frozenset[str]().union(*map(roles_of, wrappers(box))) for box in self.examples[:3]]
        return frozenset(r for r in frozenset[str]().union(*said) if _mostly(r, said))

    def overlaps(self, other: Column) -> bool:
        """Does one read text that the other reads too?"""
        for mine, theirs, a, b in zip(
            self.boxes, other.boxes, self.values, other.values, strict=True
        ):
            if a and b and (a in b or b in a):
                return not (mine and theirs) or mine.holds(theirs) or theirs.holds(mine)
        return False

    def derive(self, values: Iterable[str], cost: float, **options: Any) -> Column:
        return Column(replace(self.rule, **options), self.cost + cost, list(values), self.boxes)

    def matching(self, regex: str, cost: float = 1) -> Column:
        found = (re.search(regex, value) for value in self.values)
        values = (match[match.lastindex or 0].strip() if match else "" for match in found)
        return self.derive(values, cost, regex=regex)

    def attribute(self, name: str) -> Column:
        return self.derive((box.get(name) if box else "" for box in self.boxes), 0, attribute=name)


def _mostly(role: str, said: list[frozenset[str]]) -> bool:
    return 2 * sum(role in roles for roles in said) > len(said)


def wrappers(box: Box) -> list[Box]:
    """Return the box, and the ancestors and descendants that hold the very same text."""
    same = [box]
    for above in box.ancestors(4):
        if above.size != box.size:
            break
        same.append(above)
    return same + [inner for inner in box.descendants(5) if inner.size == box.size > 0]


def element_columns(group: Group, context: str, limit: int = MAX_ROW_ELEMENTS) -> list[Column]:
    """Return a column, under its cheapest selector, for each element that recurs in the rows."""
    sample = group.sample
    if step := _STEPS.get(context):
        beside = (row.sibling(step) for row in group.rows)
        if any(box and group.rows_in(box) for box in beside):
            return []
    first: dict[Costed, list[Box | None]] = {}
    for number, row in enumerate(sample):
        for box, selectors in _reachable(row, group, context, limit):
            for selector in selectors:
                boxes = first.get(selector)
                if boxes is None:
                    boxes = first[selector] = [None] * len(sample)
                if boxes[number] is None:
                    boxes[number] = box
    columns: dict[tuple[Box | None, ...], Column] = {}
    for (cost, selector), boxes in sorted(first.items(), key=lambda pair: pair[0]):
        if (key := tuple(boxes)) not in columns:
            values = [box.text if box else "" for box in boxes]
            columns[key] = Column(Rule(selector, context), cost, values, boxes)
    if context == "following":
        runs = [_run_text(row, group) for row in sample]
        return [Column(Rule("", context), 3, runs, [None] * len(sample)), *columns.values()]
    return list(columns.values())


def _reachable(
    row: Box, group: Group, context: str, limit: int
) -> Iterator[tuple[Box, list[Costed]]]:
    """Yield, in document order, what a field with this context can see, and by which selectors."""
    if context == "following":
        for step, sibling in enumerate(run_after(row, group)):
            path = "".join(f" + {box.tag}" for box in run_after(row, group)[: step + 1])
            beside = f"{names_of(row)[0][1]}{path}"
            yield sibling, [*names_of(sibling), *([(4.0 + step, beside)] if step < 4 else [])]
            yield from _inside(sibling, None, limit // 3)
        return
    root = row.sibling(_STEPS[context]) if context in _STEPS else row
    if root is not None:
        yield root, [(2.5, "")]
        yield from _inside(root, "", limit)


def _inside(root: Box, path: str | None, limit: int) -> Iterator[tuple[Box, list[Costed]]]:
    trails: dict[Box | None, tuple[str | None, tuple[Costed, ...]]] = {root: (path, ())}
    for box in root.descendants(limit):
        path, landmarks = trails[box.parent]
        selectors = near_selectors(box, landmarks) if box.tag != "br" else []
        if path is not None and path.count(">") < 10:
            path = f"{path} > {step_to(box)}".lstrip()
            selectors.append((6.0 + path.count(">"), path))
        else:
            path = None
        name = names_of(box)[0]
        trails[box] = (path, (*landmarks[-2:], name) if name[0] <= TELLING else landmarks)
        yield box, selectors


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


def text_parts(column: Column) -> Iterator[Column]:
    """Yield the parts of a column that no element marks: its lines, and its text less children."""
    boxes = column.examples
    if any(box.own and any(child.size for child in box.children) for box in boxes):
        own = (box.own_text if box else "" for box in column.boxes)
        yield column.derive(own, 1.5, without="*")
    if boxes and not any(_has_loose_lines(box) for box in boxes):
        return
    lines = [value.split("\n") for value in column.values]
    depth = min(max(map(len, lines)), MAX_LINES)
    for number in range(depth if depth > 1 else 0):
        values = (each[number] if number < len(each) else "" for each in lines)
        yield column.derive(values, 1.5, line=number + 1)


def _has_loose_lines(box: Box) -> bool:
    return bool(box.own) or any(child.tag == "br" for child in box.children)


def completed(column: Column, rivals: Iterable[Column]) -> Column:
    """Add to a column's selector those of rivals that read the same thing in rows it misses."""
    for rival in rivals:
        if column.fill == 1 or column.rule.selector.count(",") > 1:
            break
        selectors = (column.rule.selector, rival.rule.selector)
        if replace(rival.rule, selector=selectors[0]) != column.rule:
            continue
        if not all(selectors) or any(selector[0] == ">" for selector in selectors):
            continue
        pairs = list(zip(column.boxes, rival.boxes, strict=True))
        if any(a and b and b.order < a.order for a, b in pairs):
            continue
        values = [
            mine if box else theirs
            for box, mine, theirs in zip(column.boxes, column.values, rival.values, strict=True)
        ]
        both = sum(1 for a, b in pairs if a and b)
        gains = sum(map(bool, values)) > max(len(column.filled), len(rival.filled))
        if gains and 2 * both <= len(column.filled):
            rule = replace(column.rule, selector=", ".join(selectors))
            column = Column(rule, column.cost, values, [a or b for a, b in pairs])
    return column
