"""A source's venue, prepared for comparison."""

from __future__ import annotations

from dataclasses import dataclass
from hashlib import blake2b
from zlib import crc32

from eventcrawl.model.listing import VenueData
from eventcrawl.parsing.names import words


@dataclass(slots=True)
class VenueRecord:
    key: str
    source: str
    name: str
    placeholder: bool
    keys: tuple[int, ...]
    probes: tuple[int, ...]


def venue_key(source: str, venue: VenueData) -> str:
    identity = venue.external_id or (venue.name, venue.address, venue.city, venue.latitude)
    return f"{source}:{blake2b(repr(identity).encode(), digest_size=10).hexdigest()}"


def prepare_venue(source: str, venue: VenueData, key: str | None = None) -> VenueRecord:
    name = " ".join(words(venue.name))
    placeholder = name in ("tba", "online")
    keys = () if placeholder else (crc32(f"{venue.city}|{name}".encode()),)
    return VenueRecord(key or venue_key(source, venue), source, name, placeholder, keys, keys)
