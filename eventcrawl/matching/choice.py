"""Choose the merged fields of an event or a venue."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import replace
from hashlib import blake2b

from eventcrawl.matching.venue_records import prepare_venue, venue_key
from eventcrawl.model.event import Event, Venue
from eventcrawl.model.listing import Listing, Performer, VenueData
from eventcrawl.parsing.names import words


def choose_event(listings: Iterable[Listing], priorities: Mapping[str, int]) -> Event:
    ranked = sorted(listings, key=lambda x: (-priorities.get(x.source, 0), x.source, x.external_id))
    best = ranked[0]
    links = [
        {"source": x.source, "external_id": x.external_id, "source_url": x.source_url}
        for x in ranked
    ]
    return Event(
        chosen=replace(best), venue_key=venue_key(best.source, best.venue_data), listings=links
    )


def choose_venue(listings: Iterable[tuple[str, VenueData]], priorities: Mapping[str, int]) -> Venue:
    source, best = min(listings, key=lambda x: (-priorities.get(x[0], 0), venue_key(*x)))
    return Venue(chosen=replace(best), placeholder=prepare_venue(source, best).placeholder)


def series_id(event: Event, venue_id: str) -> str:
    return blake2b(f"{venue_id}|{words(event.chosen.title)}".encode(), digest_size=8).hexdigest()


def performer_key(performer: Performer) -> str:
    if performer.external_id:
        return f"id:{performer.external_id}"
    return f"name:{' '.join(words(performer.name))}"
