"""What the geocoders have in common."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from eventcrawl.lookups.service import Call, Service, WrongReply
from eventcrawl.model.listing import VenueData

MAX_HITS = 10
MAX_SEARCH = 150  # characters of a name, an address or a city

# OpenStreetMap leaves this word out of Polish street names, and a word too many finds nothing.
_STREET_PREFIX = re.compile(r"\bul(?:\.\s*|ica\s+|\s+)", re.I)
# Stops and streets are named after the venues on them.
_NAMESAKES = frozenset(("boundary", "highway", "place", "public_transport", "railway"))
_OPEN_AIR = frozenset(("pedestrian", "square"))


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
    """`request(text, country, key)` builds a search, and `read` takes its decoded JSON."""

    service: Service
    request: Callable[[str, str | None, str], Call]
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
