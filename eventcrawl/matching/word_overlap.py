"""Word-by-word comparison of two names or titles."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from rapidfuzz.fuzz import ratio

from eventcrawl.parsing.names import word_set

LINKS = word_set("matching", "links")
"""Articles, conjunctions and prepositions, which are never compared."""

COMMON_WEIGHT = 0.35
_GENITIVES = word_set("matching", "genitives")
_PARTICLES = word_set("matching", "particles")


class Overlap(NamedTuple):
    """The words that each side shares with the other, and those it has alone."""

    shared_a: list[str]
    shared_b: list[str]
    only_a: list[str]
    only_b: list[str]


def content_words(words: Iterable[str]) -> tuple[str, ...]:
    """Drop links and repeats."""
    unique = tuple(dict.fromkeys(words))
    # The last word of "Hall A" is a label, but that of "Forum, The" is not.
    label = unique[-1] if unique and len(unique[-1]) == 1 else None
    return tuple(word for word in unique if word not in LINKS or word == label) or unique


def overlap(a: Sequence[str], b: Sequence[str], common: Collection[str]) -> Overlap:
    """Match equal words, then joined words and acronyms, then inflections and misspellings.

    Two `common` words are known to be spelt right, so they match only if equal.
    """
    if a == b:
        return Overlap(list(a), list(b), [], [])
    only_a = [word for word in a if word not in b]
    only_b = [word for word in b if word not in a]
    if only_a and only_b:
        if "".join(only_a) == "".join(only_b) and not only_a[0].isdigit():
            return Overlap(list(a), list(b), [], [])
        found = _contractions(only_a, b, only_b) | _contractions(only_b, a, only_a)
        for x in only_a:
            for y in only_b:
                if ratio(x, y) >= 70 and _alike(x, y) and not (x in common and y in common):
                    found.update((x, y))
        if found:
            only_a = [word for word in only_a if word not in found]
            only_b = [word for word in only_b if word not in found]
    shared_a = [word for word in a if word not in only_a]
    shared_b = [word for word in b if word not in only_b]
    return Overlap(shared_a, shared_b, only_a, only_b)


def coverage(shared: Sequence[str], alone: Sequence[str], common: Collection[str]) -> float:
    """Return the share of a side's words that matched, with common words counting less."""
    matched = _weight(shared, common)
    return matched and matched / (matched + _weight(alone, common))


@lru_cache(maxsize=1024)
def _by_start(words: frozenset[str]) -> dict[str, list[str]]:
    index: dict[str, list[str]] = {}
    for word in words:
        index.setdefault(word[:3], []).append(word)
    return index


def resembles(word: str, others: frozenset[str]) -> bool:
    """Whether a word is an inflection or a misspelling of one of the others."""
    near = _by_start(others).get(word[:3])
    return near is not None and any(_alike(word, other) for other in near)


def _weight(words: Sequence[str], common: Collection[str]) -> float:
    return sum([COMMON_WEIGHT if word in common else 1.0 for word in words])


def _contractions(short: list[str], long: Sequence[str], unmatched: list[str]) -> set[str]:
    """Find the words of `short` that join, or are the initials of, a run of words in `long`."""
    found: set[str] = set()
    for first, second in pairwise(long):
        if first + second in short and not (first + second).isdigit():
            found.update((first, second, first + second))
    initials = "".join(word[0] if word in unmatched else " " for word in long)
    for word in short:
        if 1 < len(word) < 6 and word.isalpha() and (start := initials.find(word)) >= 0:
            found.update((word, *long[start : start + len(word)]))
    return found


def _alike(x: str, y: str) -> bool:
    shortest = min(len(x), len(y))
    if shortest < 3 or not (x.isalpha() and y.isalpha()):
        return False
    stem = max(5, shortest - 1)
    inflected = x[:stem] == y[:stem] and abs(len(x) - len(y)) <= 3
    inflected = inflected or (shortest > 3 and x[:-1] == y[:-1] and x[-1] + y[-1] in _GENITIVES)
    short, long = sorted((x, y), key=len)
    compound = long.endswith(short) and (
        shortest >= 8 or (shortest >= 5 and long[:-shortest] in _PARTICLES)
    )
    transliterated = x.replace("y", "i") == y.replace("y", "i")
    return inflected or compound or transliterated or (x[0] == y[0] and ratio(x, y) >= 82)
