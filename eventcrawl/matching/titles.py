"""A title, read for comparison."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from eventcrawl.matching.phrases import LINKS, content_words
from eventcrawl.matching.title_words import (
    ADD_ON,
    COMMON,
    CONTRASTS,
    COUNTERS,
    NOISE,
    NUMERALS,
    VERSIONS,
)
from eventcrawl.parsing.names import MAX_LENGTH, split_words, to_ascii

_TIME_DATE_OR_AGE = re.compile(
    r"\b(?:\d{1,2}(?:[:./]\d\d){1,2}(?:\d\d)?(?: ?[ap]m)?|\d{1,2} ?[ap]m|20[2-9]\d)\b"
    r"|\b(?:1[2-8]|21)(?:\+| (?:and|&) (?:over|up)\b)"
)
_SEGMENTS = re.compile(r"[,:;|()\[\]@+/&\"!]| -+ | (?:with|w|and|at|feat|ft|featuring|presents?) ")
_MARKS = {
    word: (aspect, side)
    for aspect, sides in (CONTRASTS | VERSIONS).items()
    for word, side in sides.items()
}
_VERSION_WORDS = frozenset(word for sides in VERSIONS.values() for word in sides)
_IGNORED = NOISE | _VERSION_WORDS
_MAX_ANCHORS = 12


@dataclass(slots=True, frozen=True)
class Title:
    """`segments` are the stretches between punctuation, such as each act of a bill.

    `marks` maps an aspect (a counter such as "part", a contrast, a version) to what the title
    says of it.
    """

    words: tuple[str, ...]
    segments: tuple[tuple[str, ...], ...]
    marks: dict[str, set[str]]
    add_ons: frozenset[str | None]


@lru_cache(maxsize=8192)
def read_title(text: str) -> Title:
    plain = to_ascii(text[:MAX_LENGTH])
    pieces = list(map(split_words, _SEGMENTS.split(_TIME_DATE_OR_AGE.sub(" ", plain))))
    marks: dict[str, set[str]] = {}
    segments = []
    for piece in pieces:
        for index, word in enumerate(piece):
            counted = index and piece[index - 1] in COUNTERS
            if word in NUMERALS and (counted or len(word) > 1):
                piece[index] = word = NUMERALS[word]
            if counted and word.isdigit():
                marks.setdefault(piece[index - 1], set()).add(word.lstrip("0"))
            elif word in _MARKS:
                aspect, side = _MARKS[word]
                marks.setdefault(aspect, set()).add(side)
        if segment := tuple(word for word in piece if word not in _IGNORED and word not in LINKS):
            segments.append(segment)
    everything = split_words(plain)
    content = content_words([word for segment in segments for word in segment] or everything)
    add_ons = frozenset(match.lastgroup for match in ADD_ON.finditer(" ".join(everything)))
    return Title(content or (text[:MAX_LENGTH],), tuple(segments), marks, add_ons)


def title_anchors(title: Title, venue_words: frozenset[str]) -> list[str]:
    """Return what another title of the event is likely to share: neighbouring distinctive words.

    Single words are too widely shared, and serve only where they stand alone.
    """
    telling = [word for word in title.words if word not in COMMON and word not in venue_words]
    neighbours = [pair for pair in pairwise(title.words) if not COMMON.issuperset(pair)]
    pairs = dict.fromkeys([*pairwise(telling), *neighbours])
    anchors = [a + b if a < b else b + a for a, b in pairs][:_MAX_ANCHORS]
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
        return f"only one is an add-on ({min(map(str, a.add_ons ^ b.add_ons))})"
    for aspect, sides in a.marks.items():
        if aspect in b.marks and sides.isdisjoint(b.marks[aspect]):
            return f"{aspect}: {min(sides)} against {min(b.marks[aspect])}"
    return None
