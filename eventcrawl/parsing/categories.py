"""One small vocabulary for the categories that sources name in their own words."""

from __future__ import annotations

from functools import cache, lru_cache

from eventcrawl.parsing.names import word_classes, words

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


@cache
def _category_by_word() -> dict[str, str]:
    return word_classes("categories")
