"""The neighbouring town that a place is named after."""

from __future__ import annotations

from collections.abc import Iterator

from eventcrawl.parsing.locations.conventions import Conventions
from eventcrawl.parsing.locations.gazetteer import Town, towns_named
from eventcrawl.parsing.locations.localities import is_generic, radius
from eventcrawl.parsing.locations.pieces import Piece, cut
from eventcrawl.parsing.locations.vocabulary import folded, kinds_of_place

_NEIGHBOURING_KM = 50
_LENGTHS = (3, 2, 1)  # of a town's name or a phrase, in words


def town_in_name(
    name: str, conventions: Conventions, homes: tuple[Town, ...], *, of_organiser: bool = False
) -> Town | None:
    """Return the town of "Otley Library" or "Owl Tavern Otley", if it is near the source's own."""
    for piece in cut(name) if homes else ():
        if not conventions.words("counties").isdisjoint(piece.keys):
            continue
        for part in _candidates(piece, of_organiser):
            for town in towns_named(part.text, conventions.country, own_name=True):
                if min(map(town.km_from, homes)) < _NEIGHBOURING_KM and not is_generic(part):
                    is_apart = all(town.km_from(home) > radius(home) for home in homes)
                    return town if is_apart else None
    return None


def _candidates(name: Piece, of_organiser: bool) -> Iterator[Piece]:
    """Yield the words that could be a town's name. A pub or park may be named after anything."""
    lengths = [length for length in _LENGTHS if length < len(name.words)]
    endings = (" ".join(name.keys[-length:]) for length in lengths)
    if of_organiser or not folded("venues", "civic").isdisjoint(endings):
        yield from (name.part(0, length) for length in lengths)
    for length in lengths:
        before = name.keys[-length - 1]
        follows_name = before in kinds_of_place() and length + 1 < len(name.words)
        if follows_name or before in folded("venues", "in_town"):
            yield name.part(-length)
