"""A listing, prepared for comparison."""

from __future__ import annotations

from dataclasses import dataclass
from zlib import crc32

from eventcrawl.matching.venue_records import VenueRecord, prepare_venue
from eventcrawl.model.listing import Listing
from eventcrawl.parsing.names import words

ListingKey = tuple[str, str]


@dataclass(slots=True)
class ListingRecord:
    key: ListingKey
    venue: VenueRecord
    keys: tuple[int, ...]
    probes: tuple[int, ...]


def prepare_listing(listing: Listing) -> ListingRecord:
    venue = prepare_venue(listing.source, listing.venue_data)
    keys = (crc32(f"{words(listing.title)}{listing.starts_at}".encode()),)
    return ListingRecord((listing.source, listing.external_id), venue, keys, keys)
