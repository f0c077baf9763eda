"""The words of written places, in the form that `text.fold` gives."""

from __future__ import annotations

from functools import cache

from eventcrawl.parsing.text import fold
from eventcrawl.parsing.words import keys, listed


@cache
def folded(section: str, *lists: str) -> frozenset[str]:
    """Return the phrases under these keys, or under every key of the section, in all languages."""
    return frozenset(
        fold(phrase) for key in lists or keys(section) for phrase in listed(section, key)
    )


@cache
def kinds_of_place() -> frozenset[str]:
    """Words that make a name a venue's, such as "library" and "centre"."""
    spelt = [key for key in keys("venue_spellings") if key in folded("venue_kinds") | {"centre"}]
    return folded("venue_kinds").union(
        folded("venue_spellings", *spelt), folded("venues", "houses", "halls", "campus")
    )


@cache
def common_words() -> frozenset[str]:
    """Words that say little about which place is meant."""
    return kinds_of_place() | folded("venues", "common")


@cache
def room_words() -> frozenset[str]:
    return folded("venues", "rooms", "bare_rooms", "inner_rooms", "halls")


def linking_words() -> frozenset[str]:
    return folded("matching", "links")
