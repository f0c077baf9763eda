"""Finding the street among the pieces of a written place."""

from __future__ import annotations

import re
from collections.abc import Callable
from enum import IntEnum
from typing import NamedTuple

from eventcrawl.parsing.locations.conventions import Conventions
from eventcrawl.parsing.locations.pieces import Piece
from eventcrawl.parsing.locations.vocabulary import common_words, folded, kinds_of_place, room_words

_HOUSE = re.compile(r"(?:[NSEW]|n[º°]\.?)?\d{1,6}[A-Za-z]?(?:[-–/]\d{0,5}[A-Za-z]?){0,2}\.?|\d+½")
_LONGEST_NAME = 6


class _Evidence(IntEnum):
    TYPE = 1  # High Street
    NUMBER = 2  # 43 Kirkgate
    BOTH = 3


class _Span(NamedTuple):
    evidence: _Evidence
    start: int
    end: int


class StreetFinder:
    """`is_locality` tells whether a piece is nothing but a known town, a postcode and the like."""

    def __init__(self, conventions: Conventions, is_locality: Callable[[Piece], bool]) -> None:
        self._conventions = conventions
        self._is_locality = is_locality
        self._types = conventions.words("street_types")
        self._nouns = conventions.words("street_nouns")
        self._openers = conventions.words("street_openers")
        self._beside = conventions.words("beside_number")
        self._sides = folded("street_sides") | {"ne", "nw", "se", "sw"}

    def split(self, pieces: list[Piece]) -> tuple[list[Piece], Piece | None]:
        """Return the pieces, with the street as a piece of its own, and that piece."""
        pieces = self._join_numbers(pieces)
        found = [
            (span, index)
            for index, piece in enumerate(pieces)
            if (span := self._span(piece, first=not index, alone=len(pieces) == 1))
        ]
        if not found:
            return pieces, None
        # Of "100 Club, 43 Kirkgate" the later is the street, but not of "Am Teich 1, Haus 2".
        span, index = max(found, key=lambda x: (x[0].evidence, x[0].evidence == 3 or x[1] > 0))
        piece = pieces[index]
        street = piece.part(span.start, span.end)
        before = piece.words[: span.start]
        if before and (before[-1] in ("at", "in") or not piece.keys[span.start - 1]):
            before.pop()
        around = (Piece(before, piece.mark), street, piece.part(span.end))
        return [*pieces[:index], *(x for x in around if x.words), *pieces[index + 1 :]], street

    def _join_numbers(self, pieces: list[Piece]) -> list[Piece]:
        """Put back together "Calle Mayor, 5" and "12, rue de la Paix"."""
        joined = pieces[:1]
        for piece in pieces[1:]:
            last = joined[-1]
            trails = (
                self._conventions.number_last
                and self._is_only_number(piece)
                and not self._conventions.postcode.fullmatch(piece.text)
                and not self._is_house(last, len(last.words) - 1)
                and any(self._is_typed(last, index) for index in range(len(last.words)))
            )
            leads = self._is_only_number(last) and (
                self._opens(piece, 0) or piece.keys[-1] in self._types
            )
            if piece.mark == "," and (trails or leads):
                words = [*last.words[:-1], last.words[-1] + ",", *piece.words]
                joined[-1] = Piece(words, last.mark)
            else:
                joined.append(piece)
        return joined

    def _span(self, piece: Piece, *, first: bool, alone: bool) -> _Span | None:
        span = self._number_first(piece)
        if not span and self._conventions.number_last:
            span = self._number_last(piece, first=first)
        if span:
            rest = piece.keys[span.end :]
            # "10 Elm Street Gallery" is a name.
            is_name = first and len(rest) == 1 and rest[0] in common_words()
            return None if is_name else span
        return self._unnumbered(piece, first=first) or (
            None if alone else self._untyped(piece, first)
        )

    def _number_first(self, piece: Piece) -> _Span | None:
        for start in range(len(piece.words) - 1):
            spelt = piece.keys[start] in self._conventions.words("number_words")
            if not (self._is_house(piece, start) or (spelt and not start)):
                continue
            if start and self._conventions.number_last and self._is_typed(piece, start - 1):
                return None
            is_opened = any(self._opens(piece, index) for index in range(start))
            if is_opened and self._conventions.number_last and not self._opens(piece, start + 1):
                return None
            is_half = piece.words[start + 1] == "1/2"
            name = start + 1 + (is_half or piece.keys[start + 1] in self._beside)
            if self._opens(piece, name):
                return _Span(_Evidence.BOTH, start, self._before_locality(piece, name + 2))
            if self._is_house(piece, name) and not self._types.intersection(
                piece.keys[name + 1 :][:1]
            ):
                continue  # "Post 2 406 Elm St"
            if end := self._end_of_type(piece, start, strict=spelt):
                return _Span(_Evidence.BOTH, start, end)
        return None

    def _end_of_type(self, piece: Piece, start: int, *, strict: bool) -> int | None:
        """Return where a street ends whose type follows its name. A town after it settles that."""
        keys, count = piece.keys, len(piece.keys)
        roads = self._conventions.words("numbered_roads")
        ends: list[int] = []
        best = None
        for index in range(start + 1, min(start + 2 + _LONGEST_NAME, count)):
            end = index + 1
            if (
                keys[index] in roads
                and end < count
                and re.fullmatch(r"\d{1,4}[a-z]?|[a-z]", keys[end])
            ):
                end, typed = end + 1, True
            elif index > start + 1 and keys[index] in self._types | self._nouns:
                is_saint = keys[index] == "st" and (best or keys[index - 1] in self._sides)
                typed = keys[index] in self._types and not (is_saint and end < count)
                if strict and not typed and end < count:
                    continue
            else:
                continue
            ends.append(end)
            if end < count and keys[end] in self._sides:
                ends.append(end + 1)
            best = ends[-1] if typed else best
        settled = (end for end in ends if end < count and self._is_locality(piece.part(end)))
        if ends and not start and not best and not room_words().isdisjoint(keys[ends[0] :]):
            best = ends[0]
        return next(settled, count if count in ends else best)

    def _number_last(self, piece: Piece, *, first: bool) -> _Span | None:
        count = len(piece.words)
        for index in range(count - 1):
            if self._opens(piece, index):
                limit = self._before_locality(piece, index + 2)
                numbers = [n for n in range(index + 2, limit) if self._is_number(piece, n)]
                if numbers:
                    start = index if first or index > 2 else 0
                    return _Span(_Evidence.BOTH, start, self._after_number(piece, numbers[-1]))
            if self._is_typed(piece, index) and self._is_number(piece, index + 1):
                start = self._start_of_name(piece, index, first=first)
                return _Span(_Evidence.BOTH, start, self._after_number(piece, index + 1))
        return None

    def _start_of_name(self, piece: Piece, index: int, *, first: bool) -> int:
        if not first and kinds_of_place().isdisjoint(piece.keys[:index]):
            return 0
        start = max(index - (piece.keys[index] in self._types | self._nouns | self._openers), 0)
        while start and piece.keys[start - 1] in self._conventions.words("name_starts"):
            start -= 1
        return start

    def _after_number(self, piece: Piece, index: int) -> int:
        """Take in the rest of "13 A" and "nr 5"."""
        end = index + 1
        while end < len(piece.words) and (
            len(piece.keys[end]) == 1
            or (piece.keys[end - 1] in self._beside and self._is_house(piece, end))
        ):
            end += 1
        return end

    def _unnumbered(self, piece: Piece, *, first: bool) -> _Span | None:
        keys = piece.keys
        typed = [index for index, key in enumerate(keys) if index and key in self._types]
        corner = "&" in piece.words or not self._conventions.words("corner").isdisjoint(keys)
        end = self._before_locality(piece, typed[-1] + 1 if typed else 2)
        if typed and self._sides.issuperset(keys[typed[-1] + 1 : end]):
            is_street = not first or (corner and kinds_of_place().isdisjoint(keys[:end]))
        else:
            is_street = not first and self._opens(piece, 0) and keys[-1] not in kinds_of_place()
        is_note = len(keys[:end]) > 9 or (piece.mark == "(" and piece.words[0].islower())
        return _Span(_Evidence.TYPE, 0, end) if is_street and not is_note else None

    def _untyped(self, piece: Piece, first: bool) -> _Span | None:
        end = self._before_locality(piece, 2)
        keys = piece.keys[:end]
        others = room_words() | self._conventions.words("not_a_street")
        if not 1 < end <= _LONGEST_NAME or not others.isdisjoint(keys) or self._is_locality(piece):
            return None
        if self._conventions.number_last and self._is_house(piece, end - 1):
            is_street = not first or end < len(piece.words)
        else:
            leads = self._is_house(piece, 0) and not (
                self._conventions.postcode_first
                and self._conventions.postcode.fullmatch(piece.words[0])
            )
            is_street = leads and not (first and not common_words().isdisjoint(keys))
        return _Span(_Evidence.NUMBER, 0, end) if is_street and piece.mark != "(" else None

    def _before_locality(self, piece: Piece, earliest: int) -> int:
        """Return where the town or postcode begins. "Rue de Lausanne" ends in neither."""
        for index in range(earliest, len(piece.words)):
            if piece.keys[index - 1] not in folded("matching", "links") and self._is_locality(
                piece.part(index)
            ):
                return index
        return len(piece.words)

    def _opens(self, piece: Piece, index: int) -> bool:
        if index >= len(piece.words) - 1:
            return False
        word, key = piece.words[index], piece.keys[index]
        initial = key in self._conventions.words("street_initials") and word[-1] in "./"
        return key in self._openers or (initial and self._conventions.number_last)

    def _is_typed(self, piece: Piece, index: int) -> bool:
        key = piece.keys[index]
        endings = tuple(self._conventions.words("street_endings", "noun_endings"))
        last_word = key.rpartition(" ")[2]
        return (
            last_word in self._types | self._nouns | self._openers
            or key.endswith(endings)
            or self._opens(piece, index)
        )

    def _is_house(self, piece: Piece, index: int) -> bool:
        if index >= len(piece.words) or not _HOUSE.fullmatch(piece.words[index].rstrip(",")):
            return False
        counted = self._conventions.words("not_a_street") - {"hall", "building", "studio", "shop"}
        is_road = index and piece.keys[index - 1] in self._conventions.words("numbered_roads")
        if is_road and not self._conventions.number_last:
            return False
        return not (index and piece.keys[index - 1] in counted)

    def _is_number(self, piece: Piece, index: int) -> bool:
        return self._is_house(piece, index) or piece.keys[index] in self._beside

    def _is_only_number(self, piece: Piece) -> bool:
        return all(self._is_number(piece, index) for index in range(len(piece.words)))
