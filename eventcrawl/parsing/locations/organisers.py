"""The organisation that a site or feed is named after."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence

from eventcrawl.parsing.locations.gazetteer import Town
from eventcrawl.parsing.locations.pieces import Piece, cut, plain_text
from eventcrawl.parsing.locations.reading import read_place
from eventcrawl.parsing.locations.vocabulary import folded, kinds_of_place, linking_words

_LONGEST_PHRASE = 2
_MANY_PLACES = 10


def organisation(title: str, country: str | None, homes: tuple[Town, ...] = ()) -> str | None:
    """Return "Lantern Hall" for "Lantern Hall Events Calendar".

    Return None for a host, a town, a guide such as "What's on in Leeds", and "Upcoming events".
    """
    pieces = cut(re.sub("[»:] ", " | ", plain_text(title)[0]))
    for piece in pieces:
        is_guide = any(f" {x} " in f" {piece.key} " for x in folded("organisers", "guides"))
        if is_guide and kinds_of_place().isdisjoint(piece.keys):
            return None
    name = next(filter(None, map(_unpadded, pieces)), None)
    place = read_place(name, country, homes) if name else None
    return name if place and (place.name or place.room or place.street) else None


def lists_many_places(names: Sequence[str]) -> bool:
    """Whether a page is a guide to other people's events, going by its listings' venue names.

    Most of a guide's listings name a place, and no one place has a third of them.
    """
    named = Counter(name.casefold() for name in names if name)
    if len(named) < _MANY_PLACES or 2 * named.total() < len(names):
        return False
    return 3 * max(named.values()) < named.total()


def home_town(towns: Sequence[str | None]) -> list[str | None]:
    """Return the town that holds most of an organisation's events, if any. The rest are away."""
    return [town for town, count in Counter(towns).items() if 2 * count > len(towns)]


def _unpadded(piece: Piece) -> str:
    padding = folded("organisers", "padding", "platforms")
    while piece.words:
        count = len(piece.words)
        lengths = range(min(_LONGEST_PHRASE, count), 0, -1)
        is_year = re.fullmatch(r"20\d\d(?: \d+)?|", piece.keys[-1]) is not None
        if end := next((n for n in lengths if piece.part(count - n).key in padding), is_year):
            piece = piece.part(0, count - end)
            if piece.words and piece.keys[-1] in linking_words():
                piece = piece.part(0, len(piece.words) - 1)
        elif start := _introduction(piece, padding):
            piece = piece.part(start)
        else:
            break
    return piece.text


def _introduction(piece: Piece, padding: frozenset[str]) -> int:
    """Count the words of "Upcoming events at" or "Agenda". "Public" in "Public Works" is none."""
    end = 0
    while step := next((n for n in (2, 1) if piece.part(end, end + n).key in padding), 0):
        end += step
    if not end or end >= len(piece.words):
        return 0
    if piece.keys[end] in linking_words() and piece.words[end].islower():
        return end + 1
    return end if piece.keys[end - 1] in folded("organisers", "openers") else 0
