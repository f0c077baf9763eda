"""Finding the town, region, postcode and country among the pieces of a written place."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import lru_cache
from math import inf, pi, sqrt

from eventcrawl.parsing.countries import country_code
from eventcrawl.parsing.locations.conventions import Conventions
from eventcrawl.parsing.locations.gazetteer import Town, is_region, towns_named
from eventcrawl.parsing.locations.pieces import Piece
from eventcrawl.parsing.locations.rooms import is_room
from eventcrawl.parsing.locations.vocabulary import (
    common_words,
    folded,
    kinds_of_place,
    linking_words,
    room_words,
)

NEARBY_KM = 120
"""A source lists towns this near its own without saying their region."""

_WELL_KNOWN = 15_000
_LARGE = 100_000
_LONGEST_NAME = 5
_DISTRICT_FOLLOWS = re.compile(r"OT|\d{1,2}-\D+")
_DISTRICT = re.compile(r"\d{1,2}(?:e|er|ème|\.)?|[A-ZØ]{1,2}|[IVX]+\.?")


@dataclass(slots=True, eq=False)
class Locality:
    """A piece, less the postcode, region and country at its ends. `towns` are those so named."""

    piece: Piece
    rest: Piece
    towns: tuple[Town, ...] = ()
    postcode: str | None = None
    region: str | None = None
    is_area: bool = False  # `rest` names a region or county, and perhaps a town too

    @property
    def is_coded(self) -> bool:
        """Whether it has a postcode or a district's number."""
        return bool(self.postcode) or (self.piece.words[-1].isdigit() and bool(self.towns))

    @property
    def is_marked(self) -> bool:
        return bool(self.postcode or self.region)


class LocalityReader:
    """Reads for one country. `homes` are the towns that the source's own may be."""

    def __init__(self, conventions: Conventions, homes: tuple[Town, ...] = ()) -> None:
        self._conventions = conventions
        self._country = conventions.country
        self._homes = homes

    def is_locality(self, piece: Piece) -> bool:
        """Whether the piece is only a known town, what follows a town, or a postcode and town."""
        found = self.read(piece)
        leads = found.postcode and piece.text.startswith(found.postcode)
        if found.towns:
            return found.is_marked or self._is_likely(found)
        return bool(
            found.postcode and (not found.rest.words or (leads and _may_be_town(found.rest)))
        )

    def read(self, piece: Piece) -> Locality:
        found = Locality(piece, piece)
        self._take_country(found)
        self._take_postcode(found)
        self._take_region(found)
        self._find_towns(found)
        rest = found.rest
        if rest.words:
            counties = self._conventions.words("counties")
            found.is_area = (
                rest.key in self._conventions.regions
                or is_region(rest.text, self._country)
                or (not found.towns and self._is_county(rest, counties))
            )
        return found

    def separate(self, piece: Piece, first: bool) -> list[Piece]:
        """Part a name from the town or postcode that follows it: "Fox Park Pekin IL 61554"."""
        found = self.read(piece)
        count = len(found.rest.words)
        if not (found.is_marked and count) or found.towns or found.is_area:
            return [piece]
        if found.rest.words != piece.words[:count]:
            return [piece]  # the postcode came first
        for start in range(max(count - 4, 1 if first else 2), count):
            tail = self.read(piece.part(start))
            fits = any(town.region == (found.region or town.region) for town in tail.towns)
            if fits and piece.keys[start - 1] not in linking_words():
                return [piece.part(0, start), tail.piece]
        if _may_be_town(found.rest) and (not first or (found.region and found.postcode)):
            return [piece]
        return [piece.part(0, count), piece.part(count)]

    def choose_town(
        self, found: list[Locality], street: int | None, *, unnamed: bool = False
    ) -> Locality | None:
        """Return the piece that names the town.

        `street` is how many pieces precede the street. The first piece is taken for the place's
        name unless that is clearly wrong, or the place is known to be `unnamed`.
        """
        street = 0 if unnamed and found and found[0].towns else street
        self._settle_regions(found)
        towns = [x for index, x in enumerate(found) if self._names_town(found, index, street)]
        if self._conventions.postcode_first and (coded := [x for x in towns if x.is_coded]):
            return coded[0]
        if not towns:
            return self._leading_town(found, street)
        known = [x for x in towns if x.towns] or towns
        last = known[-1]
        # "Otley, Leeds" is a town and its district, but "Hackney, London" a part of its city.
        if len(known) > 1 and last.is_area and last.towns:
            city = last.towns[0]
            distance = min(map(city.km_from, known[-2].towns))
            if radius(city) < distance < NEARBY_KM and not last.postcode:
                return known[-2]
            if city.population < _WELL_KNOWN:  # a village that shares a region's name
                return known[-2]
        return last

    def choose_among(self, towns: tuple[Town, ...], region: str | None) -> Town | None:
        """Return the town of a name that fits the region, is near the source's, or stands out."""
        if region and any(town.region for town in towns):
            towns = tuple(town for town in towns if town.region == region)
        near = tuple(town for town in towns if self._km(town) < NEARBY_KM)
        if near and (len(self._homes) == 1 or len(near) == 1):
            return max(near, key=lambda town: (town.population + 1000) / (self._km(town) + 5))
        return outstanding(towns)

    def _km(self, town: Town) -> float:
        return min(map(town.km_from, self._homes), default=inf)

    def _names_town(self, found: list[Locality], index: int, street: int | None) -> bool:
        here = found[index]
        after = found[index + 1 :]
        if not here.rest.words or (here.is_area and not here.towns):
            return False
        if here.piece.mark == "(" and after and after[0].piece.mark == "@":
            return False  # "Teen Room (Otley) at Otley Library"
        closes = [x for x in after[:1] if not x.rest.words or (x.is_area and not x.towns)]
        region = here.region or next((x.region for x in closes), None)
        is_marked = here.is_marked or any(x.is_marked or x.is_area for x in closes)
        if not index and street != 0:
            if here.towns and is_marked:
                return bool(here.postcode or self.choose_among(here.towns, region)) and (
                    here.is_marked or street is None
                )
            leads = here.postcode and self._conventions.postcode_first and street is not None
            return bool(leads or (here.postcode and here.region)) and _may_be_town(here.rest)
        if here.towns:
            follows_street = street is not None and index >= street and here.piece.mark != "("
            return (
                is_marked or (follows_street and not is_generic(here.rest)) or self._is_likely(here)
            )
        return is_marked and _may_be_town(here.rest) and here.piece.mark != "("

    def _leading_town(self, found: list[Locality], street: int | None) -> Locality | None:
        """Return the town of "Leeds" or "Kassel, Stadthalle". But many a pub is the Phoenix."""
        first = found[0] if found and street != 0 else None
        if not first or not self._is_likely(first):
            return None
        town = min(first.towns, key=self._km)
        if town in self._homes:
            return first
        if any(f"{x.rest.key} ".startswith(f"{first.rest.key} ") for x in found[1:]):
            return first
        others = [x.rest for x in found[1:] if x.rest.words]
        if street is not None or (others and all(is_room(piece) for piece in others)):
            return None
        is_near = self._km(town) < NEARBY_KM
        town = town if is_near else first.towns[0]
        if others:
            return first if town.population >= (50_000 if is_near else 400_000) else None
        return first if is_near or (town.population >= 400_000 and len(found) > 1) else None

    def _is_likely(self, found: Locality) -> bool:
        """Whether a name with nothing beside it to show that it is a town's is one."""
        if is_generic(found.rest):
            return False
        if not self._homes:
            return bool(found.towns)
        # Where regions are written, as in the US, only a large city goes without.
        return any(
            self._km(town) < NEARBY_KM
            or town.population >= (_LARGE if town.region else _WELL_KNOWN)
            for town in found.towns
        )

    def _settle_regions(self, found: list[Locality]) -> None:
        """Take "Washington" or "Victoria" for a region if it follows what may be a town."""
        for index, here in enumerate(found):
            code = self._conventions.regions.get(here.rest.key)
            if not code or here.region or (self._conventions.postcode_first and here.towns):
                continue
            if index and here.towns:
                before = found[index - 1]
                fits = any(town.region == code for town in before.towns)
                ends = not any(x.region or x.is_area for x in found[index + 1 :])
                is_coded = index > 1 and here.postcode and _may_be_town(before.rest)
                if not ends or not (fits or is_coded):
                    continue
            elif here.towns:
                continue
            here.region, here.rest, here.towns = code, Piece([]), ()

    def _take_country(self, found: Locality) -> None:
        words = found.rest.words
        for start in range(max(len(words) - 4, 0), len(words)):
            if start and not any(map(str.isdigit, words[start - 1])):
                continue
            name = " ".join(words[start:])
            if self._country and country_code(name, self._conventions.languages) == self._country:
                if (
                    len(name) > 3
                    and towns_named(name, self._country, own_name=True)
                    and len(words) > 1
                ):
                    return  # Singapore
                if len(name) > 3 or name.isupper():
                    found.rest = found.rest.part(0, start)
                    return

    def _take_postcode(self, found: Locality) -> None:
        rest, pattern = found.rest, self._conventions.postcode
        count = len(rest.words)
        for length in (2, 1):
            if length > count:
                continue
            head, tail = " ".join(rest.words[:length]), " ".join(rest.words[-length:]).rstrip(".")
            if pattern.fullmatch(tail) and self._may_precede_postcode(
                rest.part(0, count - length), tail
            ):
                found.postcode, found.rest = tail, rest.part(0, count - length)
                return
            if self._conventions.postcode_first and pattern.fullmatch(head):
                found.postcode, found.rest = head, rest.part(length)
                return

    def _may_precede_postcode(self, before: Piece, postcode: str) -> bool:
        """A short code may be a year or a room's number, unless it follows a town or region."""
        if not before.words or (" " in postcode and postcode[0].isalpha()):
            return True
        if len(postcode) > 4 and before.keys[-1] not in room_words():
            return True
        found = Locality(before, before)
        self._take_region(found)
        return bool(found.region or towns_named(before.text, self._country))

    def _take_region(self, found: Locality) -> None:
        rest = found.rest
        if towns_named(rest.text, self._country, own_name=True) and len(rest.key) > 3:
            return
        for start in range(max(len(rest.words) - 3, 0), len(rest.words)):
            name = rest.part(start)
            code = self._conventions.region_named(name.text)
            if not code:
                continue
            towns = towns_named(rest.part(0, start).text, self._country) if start else ()
            is_short = len(name.key) < 4 or name.text.endswith(".")
            is_code = is_short and (name.text.isupper() or not start)
            fits = any(town.region in (code, "") for town in towns)
            if fits or (found.postcode and (is_code or start)) or (is_code and not start):
                found.region, found.rest = code, rest.part(0, start)
                return

    def _find_towns(self, found: Locality) -> None:
        """Find the town also in "Praha 3", "Galway City" and "Berlin-Kreuzberg"."""
        rest = found.rest
        if not 0 < len(rest.words) <= _LONGEST_NAME + 2:
            return
        words = list(rest.words)
        if len(words) > 1 and rest.keys[0] in self._conventions.words("before_town"):
            del words[0]
        if found.postcode:  # "04668 Grimma OT Höfgen", "120 00 Praha 2-Vinohrady"
            districts = (n for n, x in enumerate(words) if n and _DISTRICT_FOLLOWS.fullmatch(x))
            words = words[: next(districts, None)]
        city = rest.text.partition("-")[0]
        if city != rest.text and (found.postcode or not towns_named(rest.text, self._country)):
            is_city = any(
                x.population > _LARGE for x in towns_named(city, self._country, own_name=True)
            )
            words = city.split() if is_city and (found.postcode or len(words) == 1) else words
        after = self._conventions.words("after_town")
        while True:
            name = " ".join(words).rstrip(".:")
            is_suffixed = len(words) > 1 and (
                words[-1].lower() in after or _DISTRICT.fullmatch(words[-1]) is not None
            )
            has_other = is_suffixed and not towns_named(name, self._country, own_name=True)
            if (
                name[-1:].isalpha()
                and not has_other
                and (towns := towns_named(name, self._country))
            ):
                is_own = towns_named(name, self._country, own_name=True)
                is_whole = words[-1] == rest.words[-1]
                if is_whole or towns[0].population > 50_000 or found.postcode:
                    found.towns = towns if not is_own or towns[0].population > _LARGE else is_own
                    found.rest = Piece(name.split(), rest.mark)
                return
            if not is_suffixed:
                return
            words.pop()

    def _is_county(self, rest: Piece, counties: frozenset[str]) -> bool:
        if not 0 < len(rest.words) <= 4 or (kinds_of_place() | linking_words()).intersection(
            rest.keys
        ):
            return False
        endings = tuple(self._conventions.words("county_endings"))
        # "Co." begins a county, and ends a company. "County" is also how a venue's name begins.
        begins = rest.keys[0] in counties and (rest.keys[0] == "co" or len(rest.keys) == 2)
        ends = rest.keys[-1] in counties - {"co"} and len(rest.keys) > 1
        is_word = common_words().issuperset(rest.keys)
        return (begins or ends or rest.keys[-1].endswith(endings)) and not is_word


def outstanding(towns: tuple[Town, ...]) -> Town | None:
    """Return the first of towns ordered by size, unless another, elsewhere, is a rival to it."""
    rivals = (x for x in towns[1:] if 3 * x.population > towns[0].population)
    return towns[0] if towns and all(x.km_from(towns[0]) < 25 for x in rivals) else None


@lru_cache(maxsize=4096)
def may_be_near(one: str | None, other: str | None, country: str | None) -> bool:
    """Whether two towns could be neighbours: they are, or the gazetteer lacks one."""
    here, there = (towns_named((name or "").partition(",")[0], country) for name in (one, other))
    return not (here and there) or any(a.km_from(b) < NEARBY_KM for a in here for b in there)


def radius(city: Town) -> float:
    """Return how many kilometres a city spreads from its centre, at 3,000 people to the square."""
    return sqrt(city.population / 3000 / pi)


def is_generic(name: Piece) -> bool:
    return all(key in common_words() or key in folded("venues", "quarters") for key in name.keys)


def _may_be_town(name: Piece) -> bool:
    """Whether a name that the gazetteer lacks could be a village's."""
    return (
        0 < len(name.words) <= 4
        and not any(map(str.isdigit, name.text))
        and name.keys[-1] not in common_words() - {"park", "city", "town"}
        and room_words().isdisjoint(name.keys)
        and name.keys[0] != "the"
        and len(name.key) > 2
    )
