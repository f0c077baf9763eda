"""Reading a place that is written as one text."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal

from eventcrawl.parsing.countries import country_code
from eventcrawl.parsing.locations.attendance import (
    mentions_online,
    take_attendance,
    tells_how_to_join,
)
from eventcrawl.parsing.locations.conventions import Conventions, conventions_of
from eventcrawl.parsing.locations.gazetteer import Town, towns_named
from eventcrawl.parsing.locations.localities import Locality, LocalityReader
from eventcrawl.parsing.locations.namesakes import town_in_name
from eventcrawl.parsing.locations.pieces import Piece, cut, plain_text
from eventcrawl.parsing.locations.placeholders import is_blank, is_placeholder
from eventcrawl.parsing.locations.rooms import (
    Named,
    is_sentence,
    name_and_room,
    name_in_sentence,
    without_room_code,
)
from eventcrawl.parsing.locations.streets import StreetFinder
from eventcrawl.parsing.locations.vocabulary import folded
from eventcrawl.parsing.names import words

Attendance = Literal["online", "hybrid", "unknown"]

_WITH_REGION_CODES = ("US", "CA", "AU")


@dataclass(frozen=True, slots=True, kw_only=True)
class WrittenPlace:
    """What a text says, and nothing that it leaves unsaid.

    `address` is all that follows the name, tidied. `known_town` is the gazetteer's entry for
    `town` or, if there is none, for the town that the place is named after.
    `attendance` is "unknown" if the text says that the place is withheld or undecided.
    """

    name: str | None = None
    room: str | None = None
    street: str | None = None
    address: str | None = None
    town: str | None = None
    known_town: Town | None = None
    region: str | None = None
    postcode: str | None = None
    country: str | None = None
    attendance: Attendance | None = None


@lru_cache(maxsize=4096)
def read_place(text: str, country: str | None = None, homes: tuple[Town, ...] = ()) -> WrittenPlace:
    """Read a place for a source in `country`, a two-letter code, whose town is among `homes`."""
    text, is_call = plain_text(text)
    pieces = cut(text)
    country = country or next((home.country for home in homes), None)
    named = _named_country(pieces, country)
    place = _read(pieces, is_call, named or country, homes)
    if named:
        return replace(place, country=named)
    if not (place.town and place.known_town) and not (country and place.region):
        for guess in _other_countries(pieces, country):
            abroad = _read(pieces, is_call, guess, homes)
            if abroad.town and abroad.known_town and (abroad.postcode or abroad.region):
                return replace(abroad, country=guess)
    return place


def _named_country(pieces: list[Piece], own: str | None) -> str | None:
    """Return the country that ends the text. In the US, "Peru" and "CA" are seldom countries."""
    if len(pieces) < 2 or pieces[-1].mark != ",":
        return None
    conventions, last = conventions_of(own), pieces[-1]
    code = country_code(last.text, conventions.languages)
    if (
        not code
        or last.key in conventions.regions
        or (len(last.text) < 4 and not last.text.isupper())
    ):
        return None
    if code == own:
        return code
    reader = LocalityReader(conventions_of(code))
    has_town = any(reader.read(piece).towns for piece in pieces[-4:-1])
    is_doubtful = len(last.text) < 3 or len(pieces) < 3 or towns_named(last.text, own)
    if len(last.text) == 2 and not own and last.key in conventions_of("US").regions:
        return None
    return code if has_town or not is_doubtful else None


def _other_countries(pieces: list[Piece], own: str | None) -> list[str]:
    """Return where the text may be, going by a large city's name or a region's abbreviation."""
    countries = []
    for piece in pieces[1:][-3:]:
        name = " ".join(word for word in piece.words if not any(map(str.isdigit, word)))
        if name and (name != piece.text or not own):
            countries += [town.country for town in towns_named(name, None, own_name=bool(own))]
        for word, key in zip(piece.words, piece.keys, strict=True):
            if word.isupper() and word.isalpha() and len(word) in (2, 3):
                countries += [x for x in _WITH_REGION_CODES if key in conventions_of(x).regions]
    return [country for country in dict.fromkeys(countries) if country != own]


def _read(
    written: list[Piece], is_call: bool, country: str | None, homes: tuple[Town, ...]
) -> WrittenPlace:
    conventions = conventions_of(country)
    reader = LocalityReader(conventions, homes)
    pieces, ways = _without_attendance(written)
    pieces, coded_room = without_room_code(pieces, conventions)
    pieces, street = StreetFinder(conventions, reader.is_locality).split(pieces)
    if street and _is_named_like_a_platform(written, pieces, street):
        pieces, ways = [written[0], *pieces], set()
    pieces = [
        part
        for piece in pieces
        for part in ([piece] if piece is street else reader.separate(piece, piece is pieces[0]))
        if any(map(str.isalnum, part.text))
    ]
    pieces, is_withheld, in_sentence = _without_talk(pieces, street)
    if is_call or in_sentence:
        ways.add("online")
    found = [reader.read(piece) for piece in pieces if piece is not street]
    # A placeholder or "online" stood where the name does, so the first piece left is not one.
    unnamed = is_withheld or (bool(ways) and street is None and len(found) > 1)
    town = reader.choose_town(found, pieces.index(street) if street else None, unnamed=unnamed)
    region = next((x.region for x in found if x.region), None)
    postcode = next((x.postcode for x in found if x.postcode), None)
    free = [x.piece for x in found if not _is_address(x, found, town)]
    named = _named(pieces, free, street, town.piece if town else None, conventions)
    name = None if is_withheld else named.name
    address = [piece.text for piece in pieces if piece not in free or piece in named.others]
    is_address = street or postcode or named.others or (region and town)
    fitting = region or (conventions.region_of(postcode) if postcode else None)
    known = reader.choose_among(town.towns, fitting) if town else None
    if name and not town:
        known = town_in_name(name, conventions, homes)
    return WrittenPlace(
        name=name,
        room=", ".join(filter(None, (named.room, coded_room))) or None,
        street=_spell_street(street) if street else None,
        address=", ".join(address) if is_address else None,
        town=_spell_town(town) if town else None,
        known_town=known,
        region=region,
        postcode=postcode,
        attendance=_attendance(ways, bool(name or named.room or street), is_withheld),
    )


def _named(
    pieces: list[Piece],
    free: list[Piece],
    street: Piece | None,
    town: Piece | None,
    conventions: Conventions,
) -> Named:
    """Read the `free` pieces. A suite, or a district between street and town, is of the address."""
    rooms = folded("venues", "rooms", "inner_rooms")
    units = conventions.words("not_a_street") - rooms
    start = pieces.index(street) if street else len(pieces)
    districts = pieces[start : pieces.index(town)] if town else []
    of_address = [
        piece
        for piece in free
        if (piece is not pieces[0] and _is_unit(piece, units))
        or (piece in districts and piece.mark == "," and rooms.isdisjoint(piece.keys))
    ]
    rest = [piece for piece in free if piece not in of_address]
    named = name_and_room(
        [x for x in pieces[:start] if x in rest], [x for x in pieces[start:] if x in rest]
    )
    return named._replace(others=named.others + of_address)


def _without_attendance(pieces: list[Piece]) -> tuple[list[Piece], set[str]]:
    left: list[Piece] = []
    ways: set[str] = set()
    for piece in pieces:
        rest, said = take_attendance(piece)
        left += rest
        ways |= said
    if ways == {"online"} and not any(map(str.isdigit, "".join(x.text for x in left[1:]))):
        left = [piece for piece in left if not tells_how_to_join(piece)]
    return left, ways


def _is_named_like_a_platform(written: list[Piece], pieces: list[Piece], street: Piece) -> bool:
    """Whether the text is a word such as "Zoom", a comma and a street."""
    is_name = written[0].key in folded("no_venue", "also_names") - folded("no_venue", "hybrid")
    return is_name and pieces[0] is street and street.mark == "," and written[0] not in pieces


def _without_talk(pieces: list[Piece], street: Piece | None) -> tuple[list[Piece], bool, bool]:
    """Drop repetitions, placeholders and sentences.

    Also tell whether a placeholder stood for the name, and a sentence spoke of going online.
    """
    kept: dict[str, Piece] = {}
    is_withheld = is_online = in_sentence = False
    for piece in pieces:
        said = words(piece.text)
        if piece is street:
            kept.pop(piece.key, None)
            kept[piece.key] = piece
            in_sentence = False
        elif is_blank(said):
            continue
        elif said and is_placeholder(said, located=street is not None):
            is_withheld = is_withheld or not kept
        elif is_sentence(piece) or (in_sentence and piece.words[0].islower()):
            in_sentence, is_online = True, is_online or mentions_online(piece)
            if not kept and (name := name_in_sentence(piece)):
                kept[name.key] = name
        else:
            # The town may also begin a name: "Otley - Wharfedale Library, Otley".
            begins_name = not kept and len(pieces) > 3 and pieces[1].mark == "-"
            is_own = begins_name and pieces[1] is not street and pieces[1].key != piece.key
            kept.setdefault("" if is_own else piece.key or piece.text, piece)
    return list(kept.values()), is_withheld, is_online


def _is_address(here: Locality, found: list[Locality], town: Locality | None) -> bool:
    """Whether a piece is the town, region, postcode or country."""
    if here is town or not here.rest.words:
        return True
    if here is not found[0]:
        return here.is_marked or here.is_area or bool(town and here.rest.key == town.rest.key)
    # A first piece that is a region may as well be a pub, such as the Devon.
    is_alone = all(not x.rest.words for x in found[1:])
    return here.is_area and is_alone and len(here.rest.words) > 1


def _is_unit(piece: Piece, units: frozenset[str]) -> bool:
    """Whether a piece is like "Suite 9", "#170" or "102A"."""
    if len(piece.words) == 1:
        return sum(map(str.isalpha, piece.text)) < 2
    is_numbered = any(map(str.isdigit, piece.text)) or len(piece.keys[-1]) == 1
    return len(piece.words) < 4 and is_numbered and not units.isdisjoint(piece.keys[:2])


def _spell_street(street: Piece) -> str:
    return street.text.rstrip(".") if street.keys[-1].isdigit() else street.text


def _spell_town(town: Locality) -> str:
    """Return the town as written, with its capitals put right."""
    text = town.rest.text
    same = (x.name for x in town.towns if x.name.lower() == text.lower())
    is_one_case = text.isascii() and (text.isupper() or text.islower())
    return next(same, text.title() if is_one_case else text)


def _attendance(ways: set[str], is_placed: bool, is_withheld: bool) -> Attendance | None:
    if "hybrid" in ways or ("online" in ways and (is_placed or "in_person" in ways)):
        return "hybrid"
    if "online" in ways:
        return "online"
    return "unknown" if is_withheld else None


@lru_cache(maxsize=1024)
def towns_meant(text: str | None, country: str | None, zone: str | None = None) -> tuple[Town, ...]:
    """Return the towns that a town's field may mean, such as "Portland" or "Portland, ME".

    Those are left out that do not fit the region or the time zone, or are much smaller than one
    that does.
    """
    conventions = conventions_of(country)
    found = [LocalityReader(conventions).read(piece) for piece in cut(text or "")]
    regions = [x.region for x in found] + [conventions.regions.get(x.rest.key) for x in found[1:]]
    region = next(filter(None, regions), None)
    named = next((x.towns for x in found if x.rest.words), ())
    towns = [town for town in named if town.region in (region or town.region, "")]
    towns = [town for town in towns if town.zone == zone] or towns
    return tuple(town for town in towns if 3 * town.population >= towns[0].population)
