"""One small vocabulary for the categories that sources name in their own words."""

from __future__ import annotations

import re
from functools import cache, lru_cache

from eventcrawl.parsing.names import any_spelling, word_classes, words

OTHER = "other"

CATEGORIES = (
    "festivals", "comedy", "trivia", "film", "family", "nightlife", "theatre", "concerts", "crafts",
    "arts", "literature", "sports", "games", "food", "faith", "health", "outdoors", "civic",
    "business", "education", "school", "community", OTHER,
)  # fmt: skip
"""Where a text names several, the earliest here wins: a "film festival" is a festival."""


@lru_cache(maxsize=2048)
def category_of(text: str | None) -> str | None:
    """Map "Koncerty", "MusicEvent" or "Arts & Theatre" to the vocabulary; None if unknown."""
    if text == OTHER:
        return OTHER
    named = [word.removesuffix("event") for word in words(text or "")]
    spellings = [*named, *words(" ".join(named)), "".join(named)]
    found = filter(None, map(_category_by_word().get, spellings))
    return min(found, key=CATEGORIES.index, default=None)


@lru_cache(maxsize=2048)
def categories_of(text: str | None) -> frozenset[str]:
    """Return what "Talks and films" or "Performances" leaves open. "Film festival" is one."""
    parts = re.split(rf"[,;&/|+]| {any_spelling('titles', 'and')} ", (text or "").lower())
    broad = word_classes("broad_categories")
    also = (broad.get(" ".join(words(part))) for part in parts)
    return frozenset(filter(None, (*map(category_of, parts), *also)))


@cache
def _category_by_word() -> dict[str, str]:
    return word_classes("categories")
