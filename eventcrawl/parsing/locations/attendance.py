"""What a written place says of attending online or in person."""

from __future__ import annotations

import re
from functools import cache

from eventcrawl.parsing.locations.pieces import Piece
from eventcrawl.parsing.locations.vocabulary import folded
from eventcrawl.parsing.text import fold

_TOKEN = re.compile(r"\w+|[&/+:]")
_SIGNS = frozenset("&/+:")
_LONGEST_PHRASE = 3


def take_attendance(piece: Piece) -> tuple[list[Piece], set[str]]:
    """Return what is left of a piece, and which of "online", "hybrid" and "in_person" it said.

    Such words count if they are the whole piece or are joined to the rest by a word such as "and".
    So "Virtual Reality Arcade" is left whole.
    """
    text = piece.text
    tokens = list(_TOKEN.finditer(text))
    roles = _roles([token[0] if token[0] in _SIGNS else fold(token[0]) for token in tokens])
    ways = [index for index, role in enumerate(roles) if role not in ("", "join", "filler")]
    if not ways:
        return [piece], set()
    start, end = ways[0], ways[0]
    while start and roles[start - 1]:
        start -= 1
    while end < len(roles) and roles[end]:
        end += 1
    ways = [index for index in ways if index < end]
    said = {roles[index] for index in ways}
    joins = [index for index in range(start, end) if roles[index] == "join"]
    if start:
        start = next((index for index in joins if index < ways[0]), -1)
    if end < len(roles):
        if start == 0 and _goes_on_as_a_sentence(text[tokens[end].start() :], text):
            return [], said
        end = next((index + 1 for index in reversed(joins) if index > ways[-1]), -1)
    if start < 0 or end < 0:
        return [piece], set()
    left = [Piece(text[: tokens[start].start()].split(), piece.mark)] if start else []
    if end < len(tokens):
        rest, more = take_attendance(Piece(text[tokens[end].start() :].split(), ","))
        return left + rest, said | more
    return left, said


def mentions_online(piece: Piece) -> bool:
    return "online" in _roles(piece.key.split())


def tells_how_to_join(piece: Piece) -> bool:
    """Whether what stands beside "Online" is no place: "Library Zoom Room", "see the link"."""
    return mentions_online(piece) or not folded("attendance", "access").isdisjoint(piece.keys)


def _goes_on_as_a_sentence(rest: str, whole: str) -> bool:
    """As "Zoom link to follow" does, and "Zoom Room" does not."""
    return rest.islower() and not whole.islower() and len(rest.split()) > 1


def _roles(keys: list[str]) -> list[str]:
    roles: list[str] = []
    while (index := len(roles)) < len(keys):
        for length in range(min(_LONGEST_PHRASE, len(keys) - index), 0, -1):
            if role := _phrases().get(" ".join(keys[index : index + length])):
                break
        roles += [role or ""] * length
    return roles


@cache
def _phrases() -> dict[str, str]:
    lists = {
        "filler": folded("attendance", "fillers") | folded("no_venue", "with_online"),
        "join": folded("attendance", "joins") | _SIGNS,
        "in_person": folded("attendance", "in_person"),
        "hybrid": folded("no_venue", "hybrid"),
        "online": folded("no_venue", "online"),
    }
    return {phrase: role for role, phrases in lists.items() for phrase in phrases}
