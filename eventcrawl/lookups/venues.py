"""Give coordinates to the venues that have none."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from eventcrawl.lookups.questions import RENEW_BEFORE, LookupClient, Question
from eventcrawl.lookups.services.geocoding import (
    Geocoder,
    building,
    choose_hit,
    has_house_number,
    search_text,
)
from eventcrawl.model.listing import VenueData
from eventcrawl.storage.lookups import cache, locations
from eventcrawl.storage.sql.encoding import digest

_ATTACH_AT_ONCE = 50


def locate_venues(client: LookupClient, geocoder: Geocoder) -> None:
    """Look up venues with current events, and renew the coordinates that will soon expire."""
    store, now = client.store, client.clock()
    venues = cache.venues_to_renew(store, now + RENEW_BEFORE, now)
    venues |= locations.unlocated(store, now)
    key = client.config.key
    subjects = {
        each: [_question(geocoder, key, wanted) for wanted in _ways_to_find(venue)]
        for each, venue in venues.items()
    }
    found = {}
    for each, lookup in client.settle(subjects):
        origin = geocoder.service.name
        found[each] = locations.Location(
            **lookup.answer, origin=origin, expires_at=lookup.expires_at
        )
        if len(found) == _ATTACH_AT_ONCE:
            locations.attach(store, found, now=client.clock())
            found = {}
    locations.attach(store, found, now=client.clock())


def _ways_to_find(venue: VenueData) -> list[VenueData]:
    """Return the searches to try in turn: by name, then by address alone."""
    by_address = [replace(venue, name="")] if has_house_number(venue) else []
    return [building(venue), *by_address]


def _question(geocoder: Geocoder, key: str, venue: VenueData) -> Question:
    def judge(reply: Any) -> dict[str, Any] | None:
        hit = choose_hit(venue, geocoder.read(reply))
        if hit is None:
            return None
        # Nothing else is kept: Google's terms forbid storing names and addresses.
        return {"latitude": hit.latitude, "longitude": hit.longitude, "place_id": hit.place_id}

    country = venue.country if len(venue.country or "") == 2 else None
    text = search_text(venue, tolerant=geocoder.tolerant)
    facts = (venue.name, venue.address, venue.city, venue.country)
    cache_key = digest(*((fact or "").casefold() for fact in facts))
    return Question(cache_key, geocoder.request(text, country, key), judge)
