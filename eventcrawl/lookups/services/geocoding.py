"""What the geocoders share: the text to search for, a hit, and which hit is the venue."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from eventcrawl.lookups.services.base import LookupRequest, LookupService, WrongReply
from eventcrawl.matching import Verdict, compare_venues, prepare_venue
from eventcrawl.matching.positions import Position, metres_between
from eventcrawl.matching.street_addresses import compare_addresses, parse_address
from eventcrawl.model.listing import VenueData
from eventcrawl.parsing.locations.gazetteer import City, find_city
from eventcrawl.parsing.text import fold
from eventcrawl.parsing.words import Phrases

MAX_HITS = 10
MAX_SEARCH = 150  # characters of a name, an address or a city

# OpenStreetMap leaves this word out of Polish street names, and a word too many finds nothing.
_STREET_PREFIX = re.compile(r"\bul(?:\.\s*|ica\s+|\s+)", re.I)
# Stops and streets are named after the venues on them.
_NAMESAKES = frozenset(("boundary", "highway", "place", "public_transport", "railway"))
_OPEN_AIR = frozenset(("pedestrian", "square"))

ONE_PLACE = 300  # metres: a building and its entrances may each be a hit

# Metres from a large city's centre, within which a map may name only the borough.
CITY_CORE = 6_000
CITY_REACH = 30_000

_AROUND_TOWN = Phrases("maps", "around_town")
_MAX_NAMES = 30
_ROOM_BREAK = re.compile(r"[,:;|(>]|\s[-–—/]\s")


@dataclass(frozen=True, slots=True, kw_only=True)
class Hit:
    """A place that a geocoder offers. `names` is empty unless it could be a venue."""

    latitude: float
    longitude: float
    names: tuple[str, ...] = ()
    address: str | None = None
    towns: tuple[str, ...] = ()  # every settlement that it is said to lie in
    country: str | None = None
    place_id: str | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Geocoder:
    """A geocoding service: `request(text, country, key)` builds a search, `read` its hits."""

    service: LookupService
    request: Callable[[str, str | None, str], LookupRequest]
    read: Callable[[Any], list[Hit]]
    key_setting: str | None = None
    tolerant: bool = True  # False if every word of a search must be found


def search_text(venue: VenueData, *, tolerant: bool) -> str:
    """Return what to search for. A strict geocoder gets the address only if there is no name."""
    address = _STREET_PREFIX.sub("", venue.address or "") if tolerant or not venue.name else ""
    city = venue.city or ""
    named_twice = city.casefold() in (part.strip() for part in address.casefold().split(","))
    parts = (venue.name, address, "" if named_twice else city)
    return ", ".join(part[:MAX_SEARCH] for part in parts if part)


def position(latitude: Any, longitude: Any) -> tuple[float, float]:
    try:
        north, east = float(latitude), float(longitude)
    except (TypeError, ValueError, OverflowError):
        raise WrongReply("a result has no coordinates") from None
    if not (abs(north) <= 90 and abs(east) <= 180):
        raise WrongReply("a result's coordinates are not on Earth")
    return north, east


def could_be_venue(osm_key: Any, osm_value: Any) -> bool:
    return str(osm_key) not in _NAMESAKES or str(osm_value) in _OPEN_AIR


def building(venue: VenueData) -> VenueData:
    """Return the venue less the room in its name, which no map knows."""
    whole = prepare_venue("", venue)
    if whole.room:
        for name in map(str.strip, _ROOM_BREAK.split(venue.name)):
            if name and prepare_venue("", replace(venue, name=name)).words == whole.words:
                return replace(venue, name=name)
    return venue


def has_house_number(venue: VenueData) -> bool:
    address = parse_address(venue.address)
    return bool(address and address.numbers)


def choose_hit(venue: VenueData, hits: list[Hit]) -> Hit | None:
    """Return the hit that is the venue, or None.

    The name at the address is best, then the address, then the name on no other street. The hit
    must lie in the venue's city, and equally good hits in different places give None.
    """
    local = [(hit, _addresses(venue, hit)) for hit in hits if _is_in_city(venue, hit)]
    named = [(hit, address) for hit, address in local if _is_named(venue, hit)]
    for candidates in (
        [hit for hit, address in named if address == "same"],
        # Its place id is a neighbour's or the house's, and would join unlike venues.
        [replace(hit, place_id=None) for hit, address in local if address == "same"],
        [hit for hit, address in named if address != "other street"],
    ):
        if candidates:
            first, *others = (Position(hit.latitude, hit.longitude) for hit in candidates)
            agree = all(metres_between(first, other) <= ONE_PLACE for other in others)
            return candidates[0] if agree else None
    return None


def _is_in_city(venue: VenueData, hit: Hit) -> bool:
    if hit.country and len(venue.country or "") == 2 and hit.country != venue.country:
        return False
    # A source files a suburb's venues under its own city, and names the suburb in the address.
    places = [venue.city, *(venue.address or "").split(",")[1:]]
    wanted = {city.name for place in places for city in _cities(place, venue.country)} - {""}
    towns = [city for town in hit.towns for city in _cities(town, venue.country)]
    return any(town.name in wanted for town in towns) or _is_in_a_borough(venue, hit, towns)


def _cities(text: str | None, country: str | None) -> list[City]:
    """Return the city as it is written, and without words such as "City of"."""
    bare = _AROUND_TOWN.removed_from(fold((text or "").partition(",")[0])).strip(", ")
    return [find_city(text, country), find_city(bare, country)]


def _is_in_a_borough(venue: VenueData, hit: Hit, towns: list[City]) -> bool:
    """Whether a hit with the venue's name is so near its city's centre that it must be in it.

    The next town may have a namesake, so beyond the core the address must agree too.
    """
    centre = find_city(venue.city, venue.country).centre
    if centre is None or not _is_named(venue, hit):
        return False
    middle = Position(*centre)
    if any(t.centre and metres_between(middle, Position(*t.centre)) > CITY_REACH for t in towns):
        return False
    reach = CITY_REACH if _addresses(venue, hit) == "same" else CITY_CORE
    return metres_between(middle, Position(hit.latitude, hit.longitude)) <= reach


def _is_named(venue: VenueData, hit: Hit) -> bool:
    """Whether the venue matcher, given only the names, takes the hit for the venue."""
    if not venue.name:
        return False
    bare = VenueData(name=venue.name, city=venue.city, country=venue.country)
    wanted = prepare_venue("source", bare)
    offered = (prepare_venue("map", replace(bare, name=name)) for name in hit.names[:_MAX_NAMES])
    return any(compare_venues(wanted, other).verdict is Verdict.SAME for other in offered)


def _addresses(venue: VenueData, hit: Hit) -> str:
    ours, theirs = parse_address(venue.address), parse_address(hit.address)
    relation = compare_addresses(ours, theirs)
    # In "Długa 12/3" the 3 is a flat, not another house.
    if relation == "same" and ours and theirs and ours.numbers[0] != theirs.numbers[0]:
        return "other number"
    return relation
