"""A title, read for comparison."""

from __future__ import annotations

import re
from functools import lru_cache
from itertools import chain, pairwise
from typing import NamedTuple

from eventcrawl.matching.title_words import (
    CALENDAR,
    COMMON,
    CONTRASTS,
    COUNTERS,
    INSTALMENTS,
    NOISE,
    NUMERALS,
    VERSIONS,
    find_add_ons,
)
from eventcrawl.matching.word_overlap import LINKS
from eventcrawl.parsing.dates import clocks_in
from eventcrawl.parsing.names import MAX_LENGTH, any_spelling, has_ideographs, split_words, to_ascii

_TIME_DATE_OR_AGE = re.compile(
    r"\b(?:\d{1,2}(?:[:./]\d\d){1,2}(?:\d\d)?(?: ?[ap]m)?|\d{1,2} ?[ap]m|20[23]\d)\b"
    rf"|\b(?:1[2-8]|21)(?:\+| {any_spelling('titles', 'and_over')}\b)"
)
_SEGMENTS = re.compile(
    rf"[,:;|()\[\]@+/&\"!]| -+ | {any_spelling('titles', 'joins')} "
    rf"| {any_spelling('titles', 'and')} (?!{any_spelling('titles', 'article')} )"
)
_INTRODUCED = re.compile(rf"(?::| {any_spelling('titles', 'presents')} )(.+)")
_VERSUS = re.compile(rf" {any_spelling('titles', 'versus')}\.? ", re.IGNORECASE)
_MARKS = CONTRASTS | VERSIONS
_IGNORED = NOISE.union(LINKS, VERSIONS)
_NOTABLE = COUNTERS.union(NUMERALS, _MARKS)
_SEQUELS = frozenset("23456789")
_DIGIT = re.compile("[0-9]")
_MAX_ANCHORS = 12


class Title(NamedTuple):
    """`segments` are the stretches between punctuation, such as each act of a bill.

    `subject` is the text after a colon or "presents". `marks` maps an aspect (a counter such as
    "part", a contrast, a version) to what the title says of it. `sequel` is a word and the number
    that follows it, as in "Rocky II". In a `syllabic` title, each Chinese character is a word.
    """

    words: tuple[str, ...]
    segments: tuple[tuple[str, ...], ...]
    subject: str
    marks: dict[str, set[str]]
    add_ons: frozenset[str]
    sequel: tuple[str, str] | None
    text: str
    syllabic: bool

    @property
    def is_match(self) -> bool:
        """Whether it sets one side against another."""
        return bool(_VERSUS.search(self.text))

    @property
    def hours(self) -> set[int]:
        """The hours that the title names, on the twelve-hour dial."""
        return {clock.hour % 12 for clock in clocks_in(self.text)}


@lru_cache(maxsize=8192)
def read_title(text: str) -> Title:
    plain = to_ascii(text[:MAX_LENGTH])
    timeless = _TIME_DATE_OR_AGE.sub(" ", plain) if _DIGIT.search(plain) else plain
    marks: dict[str, set[str]] = {}
    segments = []
    everything: list[str] = []
    for piece in map(split_words, _SEGMENTS.split(timeless)):
        everything += piece
        if not _NOTABLE.isdisjoint(piece):
            _read_marks(piece, marks)
        segment = [word for word in piece if word not in _IGNORED]
        if len(piece) > 1 and piece[-1] == "a":
            segment.append("a")  # a label, as in "Group A"
        if segment:
            segments.append(tuple(segment))
    content = tuple(dict.fromkeys(chain(*segments) if segments else split_words(plain)))
    introduced = _INTRODUCED.search(timeless) if len(segments) > 1 else None
    return Title(
        words=content or (text[:MAX_LENGTH] or "?",),
        segments=tuple(segments),
        subject=introduced[1] if introduced else "",
        marks=marks,
        add_ons=find_add_ons(everything, segments),
        sequel=None if "#" in plain else _sequel(segments),
        text=text[:MAX_LENGTH],
        syllabic=has_ideographs(text),
    )


def _sequel(segments: list[tuple[str, ...]]) -> tuple[str, str] | None:
    before = None
    for segment in segments:
        named = [word for word in segment if word not in INSTALMENTS]
        if named and named[-1] in _SEQUELS:
            before = named[-2] if len(named) > 1 else before if len(segment) > 1 else None
            if before and before not in CALENDAR and before not in COUNTERS:
                return before, named[-1]
        before = named[-1] if named else before
    return None


def _read_marks(piece: list[str], marks: dict[str, set[str]]) -> None:
    """Note counters, contrasts and versions, and rewrite the piece's numerals as digits."""
    for index, word in enumerate(piece):
        counted = index and piece[index - 1] in COUNTERS
        if word in NUMERALS and (counted or len(word) > 1):
            piece[index] = word = NUMERALS[word]
        if counted and word.isdigit():
            marks.setdefault(piece[index - 1], set()).add(word.lstrip("0"))
        elif word in _MARKS:
            aspect, side = _MARKS[word]
            marks.setdefault(aspect, set()).add(side)


def title_anchors(title: Title, venue_words: frozenset[str]) -> list[str]:
    """Return what another title of the event is likely to share: neighbouring distinctive words.

    Single words are too widely shared, and serve only where they stand alone.
    """
    telling = [word for word in title.words if word not in COMMON and word not in venue_words]
    pairs = dict.fromkeys(pairwise(telling))
    if len(telling) < len(title.words):
        pairs |= {pair: None for pair in pairwise(title.words) if not COMMON.issuperset(pair)}
    anchors = [a + b if a < b else b + a for a, b in pairs][:_MAX_ANCHORS]
    if len(telling) == 3:  # another title may lack the word in the middle
        anchors.append("".join(sorted(telling[::2])))
    if len(telling) < 2:
        return [*anchors, *telling, "".join(sorted(title.words))]
    for segment in title.segments[:2]:
        alone = [word for word in segment if word in telling]
        if len(alone) == 1:
            anchors += alone
    return anchors


def contradiction(a: Title, b: Title) -> str | None:
    """Name what sets two titles apart, however alike they are otherwise."""
    if a.add_ons != b.add_ons:
        return f"only one is an add-on ({min(a.add_ons ^ b.add_ons)})"
    for aspect, sides in a.marks.items():
        if aspect in b.marks and sides.isdisjoint(b.marks[aspect]):
            return f"{aspect}: {min(sides)} against {min(b.marks[aspect])}"
    return None
