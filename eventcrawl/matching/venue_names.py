"""What the words of a venue's name say: which kind of place it is, or that it is none.

The words are in parsing/words, where en.toml explains each list.
"""

from __future__ import annotations

from eventcrawl.parsing.names import word_classes, word_set, words
from eventcrawl.parsing.words import listed

SPELLINGS = word_classes("venue_spellings")
"""One word for its translations and abbreviations."""

_KINDS = {word: kind.replace("_", " ") for word, kind in word_classes("venue_kinds").items()}
KINDS = _KINDS | {word: _KINDS[spelt] for word, spelt in SPELLINGS.items() if spelt in _KINDS}

LANDMARKS = frozenset(("cinema", "theatre", "concert hall", "museum", "library", "stadium"))
"""Kinds of place that have no two branches of one name a few streets apart."""

HOUSES = word_set("venues", "houses")
COMMON = HOUSES.union(KINDS, word_set("venues", "common"))
TRADES = word_set("venues", "trades")
ANNEXES = word_set("venues", "annexes")
CAMPUS = word_set("venues", "campus")
ROOMS = word_set("venues", "rooms")
ROOM_OPENERS = word_set("venues", "room_openers")
BARE_ROOMS = word_set("venues", "bare_rooms")
ROOM_LABELS = word_set("venues", "room_labels")


def _padded_phrases(key: str) -> tuple[str, ...]:
    return tuple(f" {' '.join(words(phrase))} " for phrase in listed("no_venue", key))


_PLACE = word_set("no_venue", "place")
_HIDDEN = word_set("no_venue", "hidden")
_ONLINE = word_set("no_venue", "online")
_LATER = word_set("no_venue", "later")
_ABBREVIATIONS = word_set("no_venue", "abbreviations")
_WHOLE = _padded_phrases("whole")
_OPENINGS = _padded_phrases("abbreviations") + _padded_phrases("openings")
_PROMISES = _padded_phrases("promises")
_LAST_WORDS = frozenset(promise.split()[-1] for promise in _PROMISES)


def is_placeholder(name: list[str]) -> bool:
    """Whether a name, as `names.words` spells it, means "TBA", "online" or "various places"."""
    rest = [word for word in name if word not in _PLACE]
    if _HIDDEN.issuperset(rest) or _ONLINE.issuperset(rest) or rest[-1] in _ABBREVIATIONS:
        return True
    if (name[0] in _HIDDEN and name[-1] in _PLACE) or (name[0] in _PLACE and rest[0] in _LATER):
        return True
    text, short = f" {' '.join(name)} ", f" {' '.join(rest)} "
    if text in _WHOLE or text.startswith(_OPENINGS) or short.startswith(_OPENINGS):
        return True
    return not _LAST_WORDS.isdisjoint(name) and any(promise in text for promise in _PROMISES)
