"""What the words just before a date or a time make of it: a deadline, or the end of a range."""

from __future__ import annotations

import re

from eventcrawl.extract.plain.columns import Column
from eventcrawl.extract.plain.hints import is_about_opening
from eventcrawl.extract.plain.outline import Box
from eventcrawl.extract.plain.texts import Texts
from eventcrawl.parsing.text import fold
from eventcrawl.parsing.words import Phrases, printed

_MONEY = f"(?:[€£$]|{printed('money')})"
_DAILY = Phrases("page", "daily")
_REACH = 60  # characters


def possible_starts(columns: list[Column], texts: Texts) -> list[Column]:
    """Leave out the columns of deadlines, on-sale dates and ends."""
    timely = [column for column in columns if _says_when(column, texts)]
    barred = [c for c in timely if _is_aside(c, texts, sure=True) or _ends_a_range(c, texts)]
    barred += [c for c in timely if _needs_its_label(c, texts) or _is_beside_the_point(c, texts)]
    # A badge that says "On sale" may stand before the event's own date, if the row has no other.
    doubted = [c for c in timely if c not in barred and _is_aside(c, texts, sure=False)]
    days = (c for c in timely if doubted and c.fill > 0.6 and texts.shape(c.filled[0]).has_date)
    if any(not any(map(column.overlaps, barred + doubted)) for column in days):
        barred += doubted
    unwanted = set(map(id, barred))
    return [column for column in columns if id(column) not in unwanted]


def is_beside_currency(column: Column) -> bool:
    """The "22.00" of `<b>22.00</b> €` is no time."""

    def is_price(box: Box, value: str) -> bool:
        after = box.outline.text(box.end, box.end + 3)
        said = f"{_line_before(box)[-4:]} {box.text} {after[:4]}"
        return bool(re.search(rf"{re.escape(value)} ?{_MONEY}|{_MONEY} ?{re.escape(value)}", said))

    amounts = [pair for pair in _first_values(column) if re.fullmatch(r"\d+\.\d\d", pair[1])]
    return bool(amounts) and ("price" in column.roles or all(is_price(*pair) for pair in amounts))


def _says_when(column: Column, texts: Texts) -> bool:
    first = column.filled[0] if column.filled else ""
    return any(map(str.isdigit, first)) and (
        texts.shape(first).has_date or texts.shape(first).has_time
    )


def _is_aside(column: Column, texts: Texts, *, sure: bool) -> bool:
    """Do its values follow words such as "on sale" or "closing date"?"""

    def follows_label(box: Box, value: str) -> bool:
        inside = box.text.partition(value)[0] if value in box.text else ""
        before = "" if inside else _line_before(box)
        is_own = box.parent is not None and before.endswith(tuple(box.parent.own[:20]))
        is_beside = not sure and box.parent is not None and before in box.parent.text
        lead = inside or (before if is_own or is_beside or before.endswith(":") else "")
        if not lead or texts.shape(value).ends_aside:
            return False
        return texts.shape(f"{lead[-_REACH:]} {value}").ends_aside

    said = [follows_label(box, value) for box, value in _first_values(column)]
    return 2 * sum(said) > len(said)


def _needs_its_label(column: Column, texts: Texts) -> bool:
    """Without the word before it, the 19:00 of `Doors <b>19:00</b>` would pass for the start."""

    def is_labelled(box: Box) -> bool:
        before = _line_before(box)[-_REACH:]
        if box.parent is None or not before.endswith(tuple(box.parent.own[:20])):
            return False
        return texts.shape(before).has_doors and not texts.shape(box.parent.text).has_date

    if not column.is_whole or texts.shape(column.filled[0]).has_date:
        return False
    return all(map(is_labelled, column.examples[:3])) and not texts.shape(column.filled[0]).has_show


def _is_beside_the_point(column: Column, texts: Texts) -> bool:
    """The page of one event also gives opening hours, and the lengths of songs."""
    if len(column.values) > 1 or not column.examples or texts.shape(column.filled[0]).has_date:
        return False
    box = column.examples[0]
    if re.fullmatch(r"0?[0-5]:\d\d", column.filled[0]) and "when" not in column.roles:
        return True
    for line in reversed(box.outline.text(max(box.start - 40, 0), box.end).split("\n")[-6:]):
        shape = texts.shape(line)
        if shape.has_date or shape.has_show:
            break
        if shape.has_weekdays or _DAILY.occur_in(fold(line)) or is_about_opening(line[:_REACH]):
            return True
    return False


def _ends_a_range(column: Column, texts: Texts) -> bool:
    """Is it the 22:00 of `20:00 - <span>22:00</span>`?"""
    if texts.shape(column.filled[0]).has_date:
        return False
    leads = [_line_before(box) for box in column.examples[:3]] if column.is_whole else []
    said = [lead.endswith(("-", "–", "—")) and texts.shape(lead[-14:]).has_time for lead in leads]
    return 2 * sum(said) > len(said)


def _first_values(column: Column) -> list[tuple[Box, str]]:
    pairs = zip(column.boxes, column.values, strict=True)
    return [(box, value) for box, value in pairs if box and value][:5]


def _line_before(box: Box) -> str:
    return box.outline.text(max(box.start - 12, 0), box.start).rpartition("\n")[2]
