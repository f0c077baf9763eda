"""The street and house number in a free-text address."""

from __future__ import annotations

import re
from typing import Literal, NamedTuple

from eventcrawl.matching.word_overlap import LINKS, overlap
from eventcrawl.parsing.names import (
    MAX_LENGTH,
    any_spelling,
    split_words,
    to_ascii,
    word_classes,
    word_set,
)

_STREET_TYPES = word_set("addresses", "street_types", "street_openers")
_STREET_INITIALS = word_set("addresses", "street_initials")
_NOT_A_STREET = word_set("addresses", "not_a_street")
_SIDES = word_classes("street_sides")
_IGNORED = word_set("addresses", "ignored").union(_SIDES, LINKS)
_ORDINALS = {word: f"{number}th" for word, number in word_classes("street_ordinals").items()}
_UNIT_OR_POSTCODE = re.compile(
    r"#\s?[\w/-]+|\b\d\d-\d{3}\b|\b[a-z]{1,2}\d\w? \d[a-z]{2}\b|(?<=[a-z\d] )\d{5,6}\b"
)
_JOINED_TYPE = re.compile(rf"(?<=[a-z]{{3}}){any_spelling('addresses', 'street_endings')}\b\.?")
_PIECES = re.compile(r"[,;|()]| - ")
_HOUSE = re.compile(r"(\d{1,5})[a-z]?")


class Address(NamedTuple):
    street: tuple[str, ...]
    numbers: tuple[int, ...]
    side: str | None = None  # Queen Street East is not Queen Street West


def parse_address(text: str | None, *, needs_type: bool = False) -> Address | None:
    """Read "12 High St", "High Street, 12" or "ul. Długa 12/3"; None if there is no street.

    With `needs_type`, a street counts only beside a word like "street" and a house number.
    """
    if not text:
        return None
    plain = _JOINED_TYPE.sub(" street ", _UNIT_OR_POSTCODE.sub(",", to_ascii(text[:MAX_LENGTH])))
    pieces = [piece for piece in map(split_words, _PIECES.split(plain)) if piece]
    unnumbered = None
    for index, piece in enumerate(pieces):
        typed = not _STREET_TYPES.isdisjoint(piece)
        street = _street(piece)
        if not street or not (typed or (not needs_type and _NOT_A_STREET.isdisjoint(piece))):
            continue
        numbers = _numbers(piece)
        for neighbour in pieces[index + 1 : index + 2] + pieces[max(index - 1, 0) : index]:
            if all(map(_HOUSE.fullmatch, neighbour)) and len(neighbour[0]) < 5:
                numbers += _numbers(neighbour)
        if numbers:
            return Address(street, numbers, next(filter(None, map(_SIDES.get, piece)), None))
        if typed and not needs_type:
            unnumbered = unnumbered or Address(street, ())
    return unnumbered


def compare_addresses(
    a: Address | None, b: Address | None
) -> Literal["same", "same street", "other number", "other street", "unknown"]:
    if a is None or b is None:
        return "unknown"
    found = overlap(a.street, b.street, ())
    if not found.shared_a or (found.only_a and found.only_b):
        return "other street"
    if a.side and b.side and a.side != b.side:
        return "other street"
    if not a.numbers or not b.numbers:
        return "same street"
    return "other number" if set(a.numbers).isdisjoint(b.numbers) else "same"


def _street(piece: list[str]) -> tuple[str, ...]:
    street: list[str] = []
    for index, word in enumerate(piece[1:-2], 1):
        if word.isdigit() and not _STREET_TYPES.isdisjoint(piece[index + 2 :]):
            piece = piece[index:]  # a building's name came before the house number
            break
    if piece[0] in _STREET_INITIALS and len(piece) > 1:
        piece = piece[1:]
    for word in piece:
        if word in _STREET_TYPES or _HOUSE.fullmatch(word):
            if street:
                break  # a town may follow with no comma
        elif word not in _IGNORED:
            street.append(_ORDINALS.get(word, word))
    return tuple(street)


def _numbers(piece: list[str]) -> tuple[int, ...]:
    return tuple(int(match[1]) for match in map(_HOUSE.fullmatch, piece) if match)
