"""Columns: each way that a field could read the rows, with what it would read."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from typing import Any

from eventcrawl.extract.plain.hints import roles_of
from eventcrawl.extract.plain.outline import Box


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
        if self.examples:
            self.examples[0].outline.effort.spend(len(self.values) // 2)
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
