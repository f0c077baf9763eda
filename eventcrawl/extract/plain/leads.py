"""What the words just before a date or a time make of it: a deadline, or the end of a range."""

from __future__ import annotations

from eventcrawl.extract.plain.columns import Column
from eventcrawl.extract.plain.outline import Box
from eventcrawl.extract.plain.texts import Texts

_REACH = 60  # characters


def is_aside(column: Column, texts: Texts) -> bool:
    """Do its values follow words such as "on sale" or "closing date"?"""

    def follows_label(box: Box, value: str) -> bool:
        inside = box.text.partition(value)[0] if value in box.text else ""
        before = "" if inside else _line_before(box)
        is_own = box.parent is not None and before.endswith(tuple(box.parent.own[:20]))
        # A badge that says "On sale" may stand anywhere, so another element must be a label.
        lead = inside or (before if is_own or before.endswith(":") else "")
        if not lead or texts.shape(value).ends_aside:
            return False
        return texts.shape(f"{lead[-_REACH:]} {value}").ends_aside

    said = [follows_label(box, value) for box, value in _first_values(column)]
    return 2 * sum(said) > len(said)


def ends_a_range(column: Column, texts: Texts) -> bool:
    """Is it the 22:00 of `20:00 - <span>22:00</span>`?"""
    leads = [_line_before(box) for box in column.examples[:3]] if column.is_whole else []
    said = [lead.endswith(("-", "–", "—")) and texts.shape(lead[-14:]).has_time for lead in leads]
    return 2 * sum(said) > len(said)


def _first_values(column: Column) -> list[tuple[Box, str]]:
    pairs = zip(column.boxes, column.values, strict=True)
    return [(box, value) for box, value in pairs if box and value][:5]


def _line_before(box: Box) -> str:
    return box.outline.text(max(box.start - 12, 0), box.start).rpartition("\n")[2]
