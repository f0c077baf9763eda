"""A page as the lines that a visitor reads, each with its dates and the headings above it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from eventcrawl.extract.dom import BLOCKS, HEADINGS
from eventcrawl.extract.plain.lines import wording
from eventcrawl.extract.plain.outline import (
    MAX_DEPTH,
    TEXT_STEPS,
    Box,
    Outline,
    is_chrome,
    roles_of,
)
from eventcrawl.extract.plain.scanner import DateScanner, is_label
from eventcrawl.extract.plain.weights import THRESHOLDS
from eventcrawl.parsing.dates import DateMention, find_mentions
from eventcrawl.parsing.text import clean, fold

MAX_LINE = 700  # characters that are searched for dates
MAX_HEADING = 90  # characters of a line that only its looks make a heading
BULLET = 3  # characters
MAX_CELL = 150  # characters
MAX_SCRAPS = 30  # characters in a date whose parts each have a line
LINK_DEPTH = 4  # elements between a text and its link
INLINE_DEPTH = 12  # elements between a text and its block

_STRESSED = frozenset(("b", "strong", "u", "summary", "caption", "legend", "dt"))
_STRUCK = frozenset(("s", "strike", "del"))
# Below the six ranks of HTML.
_NAMES_A_LIST, _PERIOD, _OTHER_HEADING = 7, 8, 9
_NUMBER = re.compile(r"\d[\d.:/-]*")
_SPACED_CLOCK = re.compile(r"(?<=\d:) (?=[0-5]\d ?[apAP]\.?[mM]\b)")


@dataclass(eq=False)
class Line:
    """Text between two line breaks."""

    number: int
    text: str
    box: Box  # of its first text
    block: Box
    is_stressed: bool
    link: str  # where the first of its words that are a link to another page lead
    mentions: tuple[DateMention, ...] = ()
    rank: int = 0  # as a heading, from 1; 0 if it is none
    headings: list[Line] = field(default_factory=list)  # those over it, nearest first

    @cached_property
    def dates(self) -> list[DateMention]:
        return [mention for mention in self.mentions if mention.has_date]

    @cached_property
    def rest(self) -> list[str]:
        """The stretches of text around its dates and times."""
        edges = [0, *(at for each in self.mentions for at in (each.start, each.end)), None]
        stretches = (self.text[a:b] for a, b in zip(edges[::2], edges[1::2], strict=True))
        return [text for text in map(wording.trimmed, stretches) if text]

    @cached_property
    def is_prose(self) -> bool:
        """Whether its dates stand within a sentence."""
        opens_with_date = bool(self.dates) and self.dates[0].start <= BULLET
        said = " ".join(text for text in self.rest if f"({text}" not in self.text)
        return not opens_with_date and wording.is_sentence(said + "." * self.text.endswith("."))

    @property
    def is_prominent(self) -> bool:
        return self.is_stressed or "title" in roles_of(self.box) | roles_of(self.block)

    @cached_property
    def words(self) -> str:
        return fold(self.text)

    @cached_property
    def cell(self) -> Box | None:
        """Its cell, in a table of facts and not one that lays out the page."""
        around = (self.block, *self.block.ancestors(2))
        cell = next((box for box in around if box.tag in ("td", "th")), None)
        is_one_of_several = cell and cell.parent and len(cell.parent.children) > 1
        return cell if cell and is_one_of_several and cell.size <= MAX_CELL else None


def read_lines(outline: Outline, scanner: DateScanner) -> list[Line]:
    """Return the page's lines, without its menus, its footer and what is struck out."""
    language, country = scanner.context.language, scanner.context.country
    lines = list(_lines(outline, scanner))
    numbered = [line for line in lines if any(map(str.isdigit, line.text))]
    for line in numbered:
        scanner.effort.spend(TEXT_STEPS * len(_NUMBER.findall(line.text[:MAX_LINE])))
        line.mentions = find_mentions(line.text[:MAX_LINE], language, country)
    if any(line.dates for line in numbered):
        _bind_to_headings(lines, scanner)
    return lines


def _lines(outline: Outline, scanner: DateScanner) -> Iterator[Line]:
    pieces, joined = outline.pieces.copy(), 0
    owners = outline.boxes[:1] * len(pieces)
    for box in outline.boxes:
        owners[box.start : box.end] = [box] * (box.end - box.start)
        if box.start >= joined and _is_a_date_in_scraps(box, scanner):
            joined = box.end
            pieces[box.start : joined] = [p.replace("\n", " ") for p in pieces[box.start : joined]]
    number = 0
    parts: list[tuple[str, Box]] = []
    for piece, owner in zip([*pieces, "\n"], owners + outline.boxes[:1], strict=False):
        if piece != "\n":
            parts.append((piece, owner))
        elif parts:
            if line := _line(number, parts):
                yield line
                number += 1
            parts = []


def _is_a_date_in_scraps(box: Box, scanner: DateScanner) -> bool:
    """Whether the box holds one date, whose weekday, day, month and year stand apart."""
    if not (box.children and 0 < box.size <= MAX_SCRAPS and "\n" in box.text):
        return False
    scraps = box.text.split("\n")
    if not any(map(str.isdigit, box.text)) or sum(scanner.shape(s).has_date for s in scraps) > 1:
        return False
    shape = scanner.shape(" ".join(scraps))
    return shape.has_date and shape.coverage == 1 and not shape.has_time


def _line(number: int, parts: list[tuple[str, Box]]) -> Line | None:
    texts, boxes, stressed, size = [], [], 0, 0
    for text, box in parts:
        if letters := sum(map(str.isalnum, text)):
            around = _up_to_block(box)
            tags = {each.tag for each in around}
            if tags & _STRUCK:
                continue
            boxes.append((box, around[-1]))
            size += letters
            stressed += letters * bool(tags & _STRESSED or tags & HEADINGS)
        texts.append(text)
    if not boxes or is_chrome(boxes[0][0]):
        return None
    is_stressed = stressed >= THRESHOLDS["lines: stressed text of a heading"] * size
    around_each = (above for box, _ in boxes for above in (box, *box.ancestors(LINK_DEPTH)))
    links = (box.get("href") for box in around_each if box.tag == "a")
    link = next((link for link in links if not link.startswith(("#", "javascript"))), "")
    return Line(number, _SPACED_CLOCK.sub("", clean("".join(texts))), *boxes[0], is_stressed, link)


def _up_to_block(box: Box) -> list[Box]:
    around = [box]
    while around[-1].tag not in BLOCKS and around[-1].parent and len(around) < INLINE_DEPTH:
        around.append(around[-1].parent)
    return around


def _bind_to_headings(lines: list[Line], scanner: DateScanner) -> None:
    for line in lines:
        line.rank = _rank(line, scanner)
    over: list[tuple[Line, int, Box | None]] = []
    for line, after in zip(lines, [*lines[1:], lines[-1]], strict=True):
        level = 2 * line.rank
        if level and wording.years_in(line.text) and not wording.years_in(after.text):
            # A year stands over the heading that follows it, even a larger one.
            level = min(level, 2 * after.rank - 1) if after.rank > 1 else level
        elif line.dates and line.block.tag in HEADINGS:
            level = 2 * int(line.block.tag[1]) + 1
        over = [
            (heading, its_level, scope)
            for heading, its_level, scope in over
            if (not level or its_level < level) and (not scope or scope.holds(line.box))
        ]
        line.headings = [heading for heading, _, _ in reversed(over)]
        if line.rank:
            over.append((line, level, _scope(line)))


def _rank(line: Line, scanner: DateScanner) -> int:
    """Return 0 unless the line is a heading, by its tag or else by its looks."""
    text = line.text
    if line.mentions:
        return 0
    if line.block.tag in HEADINGS:
        return int(line.block.tag[1])
    if len(text) > MAX_HEADING or line.cell or is_label(text):
        return 0
    if wording.denies_an_event(text) and wording.names_a_gathering(text):  # "July: no meeting"
        return 0
    is_set_off = line.is_stressed or text.endswith(":") or line.block.tag == "th"
    if wording.years_in(text) and not line.link:
        if not wording.name_in(text) or scanner.is_month(text):
            return _PERIOD
        if is_set_off or wording.names_a_gathering(text):
            return _NAMES_A_LIST
    if not (is_set_off or line.is_prominent):
        return 0
    return _NAMES_A_LIST if wording.names_a_gathering(text) else _OTHER_HEADING


def _scope(heading: Line) -> Box | None:
    """Return the element beyond which a heading says nothing, unless it is one by its tag."""
    if heading.block.tag in HEADINGS:
        return None
    around = heading.block.ancestors(MAX_DEPTH)
    return next((box for box in around if box.size > heading.block.size), None)
