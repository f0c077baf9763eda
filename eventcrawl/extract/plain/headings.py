"""Columns that stand above the rows: a day, a month, or the title of a card of showtimes."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator

from eventcrawl.extract.plain.columns import Column, Rule
from eventcrawl.extract.plain.groups import Group
from eventcrawl.extract.plain.outline import Box
from eventcrawl.extract.plain.selectors import page_selectors, step_to

MAX_SELECTORS = 24
MAX_SORTED = 600

_TOKEN = re.compile(r"(?P<number>\d+)|(?P<word>[^\W\d][^\d\s]*)|(?P<space>\s)|.")


def boxes_above(group: Group, reach: int) -> Iterator[Box]:
    """Yield, nearest first, what precedes or encloses the first rows of a few runs of rows."""
    leaders = [row for row in group.rows if not _follows_a_row(row, group)] or group.rows
    for row in dict.fromkeys((leaders[0], leaders[len(leaders) // 2], leaders[-1])):
        if group.split:
            yield from row.outline.boxes[row.order].descendants(5)
        before = row.outline.boxes[max(row.order - reach, 0) : row.order]
        yield from (box for box in reversed(before) if not group.row_of(box))
        yield from row.ancestors(5)


def _follows_a_row(row: Box, group: Group) -> bool:
    before = row.sibling(-1)
    return before is not None and group.rows_in(before) > 0


def heading_columns(
    group: Group,
    examples: list[Box],
    attribute: str = "text",
    is_wanted: Callable[[str], bool] | None = None,
    pattern: str = "",
) -> list[Column]:
    """Return a column for each kind of element, like the examples, that governs the rows."""
    outline = group.rows[0].outline
    selectors = {
        pair for box in examples for pair in page_selectors(box)[:10] if ":" not in pair[1]
    }
    selectors |= {(5.0, step_to(box)) for box in examples if group.row_of(box)}
    if attribute != "text":
        selectors = {(2.0, f"[{attribute}]")} if selectors else set()
    columns: dict[tuple[Box | None, ...], Column] = {}
    for cost, selector in sorted(selectors)[:MAX_SELECTORS]:
        matches = [box for box in outline.select(selector) if _read(box, attribute)]
        if pattern:
            matches = [box for box in matches if re.search(pattern, _read(box, attribute))]
        regex = _telling_apart(matches, is_wanted) if is_wanted else None
        if regex:
            matches, cost = [box for box in matches if re.search(regex, box.text)], cost + 5
        governing = _governing(group, matches)
        boxes = [governing.get(row) for row in group.sample]
        if any(boxes) and (key := tuple(boxes)) not in columns:
            values = [_read(box, attribute) if box else "" for box in boxes]
            columns[key] = Column(
                Rule(selector, "heading", attribute, regex=regex), cost, values, boxes
            )
    return list(columns.values())


def _telling_apart(matches: list[Box], is_wanted: Callable[[str], bool]) -> str | None:
    """Return a pattern for the days among elements that also hold titles or other text."""
    if len(matches) > MAX_SORTED:
        return None
    wanted = [box.text for box in matches if is_wanted(box.text)]
    if len(wanted) in (0, len(matches)):
        return None
    builds = dict.fromkeys(_TOKEN.sub(_any_of_its_kind, text) for text in wanted)
    return f"^(?:{'|'.join(builds)})$" if len(builds) <= 4 else None


def _any_of_its_kind(token: re.Match[str]) -> str:
    if token.lastgroup:
        return {"number": r"\d+", "word": r"[^\d\s]+", "space": r"\s"}[token.lastgroup]
    return re.escape(token[0])


def _read(box: Box, attribute: str) -> str:
    return (box.text or "…" * bool(box.size)) if attribute == "text" else box.get(attribute)


def _governing(group: Group, matches: list[Box]) -> dict[Box, Box]:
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
    fitting = sum(_is_over(above, row, group) for row, above in governing.items())
    return governing if fitting > 0.8 * len(governing) else {}


def _is_over(heading: Box, row: Box, group: Group) -> bool:
    """A heading does not reach out of a menu, a sidebar or another card, nor into a footer."""
    if heading.holds(row) or group.row_of(heading) or row.outline.boxes[row.order].holds(heading):
        return True
    block = branch_of(heading, row)
    return heading.in_margin == row.in_margin and not group.rows_in(block)


def branch_of(heading: Box, row: Box) -> Box:
    """Return the largest element that holds the heading and not the row."""
    return [heading, *(box for box in heading.ancestors(12) if not box.holds(row))][-1]


def _has_twin(matches: list[Box], place: int, group: Group) -> bool:
    if place == 0:
        return False
    before, box = matches[place - 1], matches[place]
    shared = next((above for above in box.ancestors(5) if above.holds(before)), None)
    return shared is not None and (not group.rows_in(shared) or before.sibling(1) is box)


def _belongs_with(row: Box, below: Box, above: Box, group: Group) -> bool:
    """Is the match below the row in the row's own card, and the one above in another's?"""
    card = next((box for box in row.ancestors(8) if box.holds(below)), None)
    return card is not None and not card.holds(above) and not group.row_of(below)
