"""What the words of a venue's name say: which kind of place it is.

The words are in parsing/words, where en.toml explains each list.
"""

from __future__ import annotations

from eventcrawl.parsing.names import word_classes, word_set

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
AREAS = word_set("venues", "areas")
CAMPUS = word_set("venues", "campus")
ROOMS = word_set("venues", "rooms")
PARTS = word_set("venues", "rooms", "inner_rooms", "halls", "spaces")
INNER_ROOMS = word_set("venues", "inner_rooms", "nooks")
ROOM_OPENERS = word_set("venues", "room_openers")
BARE_ROOMS = word_set("venues", "bare_rooms")
ROOM_LABELS = word_set("venues", "room_labels")
