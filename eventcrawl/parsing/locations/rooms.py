"""Telling a building's name from a room's, and from remarks."""

from __future__ import annotations

import re
from enum import IntEnum
from typing import NamedTuple

from eventcrawl.parsing.locations.conventions import Conventions
from eventcrawl.parsing.locations.pieces import Piece
from eventcrawl.parsing.locations.vocabulary import (
    common_words,
    folded,
    kinds_of_place,
    linking_words,
    room_words,
)
from eventcrawl.parsing.text import fold

_NUMBER = re.compile(r"[a-z]|[a-z]{0,2} ?\d[\d a-z]{0,7}|")
_ROOM_NUMBER = re.compile(r"[A-Z]?(?!(?:19|20)\d\d)\d{3,4}[A-Z]?")
_ROOM_CODES = re.compile(r"([A-Z]{1,4})[ -]?(\d{3,4})[A-Z]?(?:,?(?: and| &)? \d{3,4}[A-Z]?)*")
_JOINED = {"-": "{} - {}", "/": "{} / {}", "(": "{} ({})", "@": "{} @ {}"}
_EDGES = " -–—:*_"


class _Grade(IntEnum):
    """How surely a piece names only a room."""

    NONE = 0
    HALL = 1  # Lantern Hall, Studio 54
    NAMED = 2  # Lantern Room
    BARE = 3  # Meeting Room B


class Named(NamedTuple):
    """`others` are further pieces that say where the place is, such as a campus or district."""

    name: str | None
    room: str | None
    others: list[Piece]


def name_and_room(pieces: list[Piece], later: list[Piece]) -> Named:
    """Read the pieces that are no part of the address. `later` ones followed the street."""
    pieces = [part for piece in _joined(pieces) for part in _room_apart(piece)]
    later = [piece for piece in later if not _is_remark(piece)]
    pieces = pieces[:1] + [piece for piece in pieces[1:] if not _is_remark(piece)]
    building = _building(pieces)
    if not pieces:
        building = next((piece for piece in later if _grade(piece) < _Grade.BARE), None)
    name = building.text if building else None
    rooms, others = [], []
    follows = False
    for piece in pieces + later:
        if piece is building:
            follows = True
        elif (
            not building
            or _grade(piece) >= (_Grade.NAMED if piece in later else _Grade.HALL)
            or piece.mark == ">"
            or (piece in pieces[:1] and _is_inside(piece, building))
        ):
            rooms.append(piece.text)
        elif follows and piece in pieces and piece.mark in _JOINED and not rooms:
            name = _JOINED[piece.mark].format(name, piece.text)
        else:
            others.append(piece)
            follows = False
    return Named(name and name.strip(_EDGES), ", ".join(rooms).strip(_EDGES) or None, others)


def without_room_code(
    pieces: list[Piece], conventions: Conventions
) -> tuple[list[Piece], str | None]:
    """Part "Owl Hall, OH 204" as a campus writes it. A postcode or a road's number is no room."""
    text = ", ".join(piece.text for piece in pieces[1:])
    if not (code := _ROOM_CODES.fullmatch(text)) or pieces[0].text[0].isdigit():
        return pieces, None
    is_road = code[1] == conventions.country or code[1].lower() in conventions.words("street_types")
    is_postal = conventions.country is None or any(
        map(conventions.postcode.fullmatch, (text, code[2]))
    )
    return (pieces, None) if is_road or is_postal else (pieces[:1], text)


def is_room(piece: Piece) -> bool:
    return _grade(piece) >= _Grade.NAMED


def is_sentence(piece: Piece) -> bool:
    plain = [
        word
        for word, key in zip(piece.words, piece.keys, strict=True)
        if word.islower() and key not in linking_words()
    ]
    if len(piece.words) > 4 and not folded("attendance", "speech").isdisjoint(plain):
        return True
    ends = piece.words[-1][-1] in ".!?:"
    return len(piece.words) > (5 if ends else 9) and len(plain) > (1 if ends else 4)


def name_in_sentence(piece: Piece) -> Piece | None:
    """Return the first run of capitalised words that ends in a kind of place."""
    start = end = 0
    for index, (word, key) in enumerate(zip(piece.words, piece.keys, strict=True)):
        if word.islower() and not (key in ("of", "de") and index > start):
            if end:
                break
            start = index + 1
        elif key in kinds_of_place() and index > start:
            end = index + 1
    return (
        Piece([word.rstrip(".!") for word in piece.words[start:end]], piece.mark) if end else None
    )


def _building(pieces: list[Piece]) -> Piece | None:
    named = [piece for piece in pieces if _grade(piece) < _Grade.BARE]
    # In a list of rooms, "cafe" is one more.
    is_listed = len(named) < len(pieces) and all(x.text in kinds_of_place() for x in named)
    if not named or is_listed:
        return None
    first = named[0]
    if host := next((x for x in named[1:] if x.mark == "@" and _is_inside(first, x)), None):
        return host
    if first is not pieces[0] and first.mark == "(":  # "Teen Room (North) at North Branch"
        return next((piece for piece in named if piece.mark == "@"), first)
    for piece in named[1:] if _grade(first) == _Grade.NAMED else ():
        holds = piece.mark == "@" or not common_words().isdisjoint(piece.keys)
        if holds and _grade(piece) < _Grade.NAMED and (first.keys[0] != "the" or piece.mark == "@"):
            return piece
    return first


def _grade(piece: Piece) -> _Grade:
    keys = [word for key in piece.keys for word in key.replace("n s", "ns").split()]
    rooms = [index for index, key in enumerate(keys) if key in room_words()]
    labels = folded("venues", "room_labels", "room_uses")
    if not rooms:
        is_space = len(keys) > 1 and keys[-1] in folded("venues", "spaces")
        return _Grade.BARE if is_space and labels.issuperset(keys[:-1]) else _Grade.NONE
    halls = folded("venues", "halls")
    is_hall = all(keys[index] in halls for index in rooms)
    rest = [key for key in keys if key not in room_words()]
    if is_hall and not folded("venues", "settlements").isdisjoint(keys):
        return _Grade.NONE
    if all(key in labels or _NUMBER.fullmatch(key) for key in rest):
        is_numbered = is_hall and any(key.isdigit() and len(key) == 1 for key in rest)
        if not is_hall or not rest or not labels.isdisjoint(rest):
            return _Grade.BARE
        return _Grade.NAMED if is_numbered else _Grade.HALL
    opens = keys[0] in folded("venues", "room_openers")
    if not opens and not all(map(_NUMBER.fullmatch, keys[rooms[-1] + 1 :])):
        return _Grade.NONE
    return _Grade.HALL if is_hall else _Grade.NAMED


def _room_apart(piece: Piece) -> list[Piece]:
    """Split "Story Room at North Branch", "Library: Story Room" and "Owl Hall Room 204"."""
    count = len(piece.words)
    for index, word in enumerate(piece.words):  # "Owl Library-Story Room"
        kind, _, label = word.partition("-")
        if label[:1].isupper() and fold(kind) in kinds_of_place():
            room = Piece([label, *piece.words[index + 1 :]], "-")
            if is_room(room):
                return [Piece([*piece.words[:index], kind], piece.mark), room]
    is_building = count > 2 and piece.keys[-2] in folded("venues", "numbered_buildings")
    if is_building and _ROOM_NUMBER.fullmatch(piece.words[-1]):
        return [piece.part(0, -1), Piece(piece.words[-1:], ">")]
    for index in range(1, count):
        before, key = piece.part(0, index), piece.keys[index]
        if piece.words[index - 1].endswith(":"):
            parts = [Piece(before.text[:-1].split(), piece.mark), Piece(piece.words[index:], "@")]
            if parts[0].words and max(map(_grade, parts)) >= _Grade.NAMED:
                return parts
        is_within = key in ("at", "in") and index + 1 < count
        if is_within and (_grade(before) >= _Grade.NAMED or _is_inside(before, piece)):
            skipped = piece.words[index + 1] == "the" and index + 2 < count
            return [before, Piece(piece.words[index + 1 + skipped :], "@")]
        after = Piece(piece.words[index:], ",")
        if (
            _grade(before) <= _Grade.HALL
            and _grade(after) == _Grade.BARE
            and _grade(piece) < _Grade.BARE
        ):
            is_numbered = (
                key in room_words()
                and after.keys[1:2] != []
                and after.keys[1] not in room_words()
                and piece.keys[-1] not in room_words()
                and before.key != "the"
            )
            is_labelled = count - index > 1 and index > 1 and before.keys[-1] in kinds_of_place()
            if is_numbered or is_labelled:
                return [before, after]
    return [piece]


def _is_inside(part: Piece, whole: Piece) -> bool:
    """Whether "Teen Area" or "Sound Studio" is said to be at a library or the like."""
    civic = folded("venues", "civic") - folded("venues", "campus")
    is_civic = any(" ".join(whole.keys[-length:]) in civic for length in (1, 2))
    return is_civic and (_grade(part) > _Grade.NONE or part.keys[-1] in folded("venues", "spaces"))


def _joined(pieces: list[Piece]) -> list[Piece]:
    """Put back the commas of "Owl Books, Inc." and "Smith, Jones & Co."."""
    joined = pieces[:1]
    for index, piece in enumerate(pieces[1:], 1):
        last = joined[-1]
        ahead = [x.words[0] for x in pieces[index : index + 2]]
        is_list = (
            not {"&", "and"}.isdisjoint(piece.words[1:3] + ahead)
            and (piece.words[0] in ("&", "and") or last.keys[-1] not in kinds_of_place())
            and len(joined) == 1
            and _grade(last) == _Grade.NONE
        )
        if piece.mark == "," and (is_list or piece.key in folded("venues", "company_forms")):
            joined[-1] = Piece([*last.words[:-1], last.words[-1] + ",", *piece.words], last.mark)
        else:
            joined.append(piece)
    return joined


def _is_remark(piece: Piece) -> bool:
    if _grade(piece) >= _Grade.NAMED:
        return False
    if piece.words[0][0].isdigit():  # "4th" is in lower case too
        return False
    lower = [key for word, key in zip(piece.words, piece.keys, strict=True) if word.islower()]
    plain = len(set(lower) - linking_words() - common_words())
    if piece.words[0].islower() and plain and not piece.text.islower():
        return True
    return piece.mark in ("(", "-") and (plain > 1 or piece.words[0].islower())
