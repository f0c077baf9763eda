"""Photon, a geocoder over OpenStreetMap data that forgives typos."""

from __future__ import annotations

from typing import Any

from eventcrawl.lookups.services.base import (
    LookupRequest,
    LookupService,
    WrongReply,
    objects,
    part,
    texts,
)
from eventcrawl.lookups.services.geocoding import MAX_HITS, Geocoder, Hit, could_be_venue, position


def request(text: str, country: str | None, key: str) -> LookupRequest:
    # Servers refuse a parameter that they don't know, and older ones know none for the country.
    return LookupRequest(path="/api", params={"q": text, "limit": str(MAX_HITS), "lang": "default"})


def read(reply: Any) -> list[Hit]:
    features = reply.get("features") if isinstance(reply, dict) else None
    return [_hit(feature) for feature in objects(features)[:MAX_HITS]]


def _hit(feature: dict[str, Any]) -> Hit:
    match part(feature, "geometry").get("coordinates"):
        case [east, north, *_]:
            latitude, longitude = position(north, east)
        case _:
            raise WrongReply("a result has no coordinates")
    place = part(feature, "properties")
    is_venue = could_be_venue(place.get("osm_key"), place.get("osm_value"))
    street = texts(place, "street")
    return Hit(
        latitude=latitude,
        longitude=longitude,
        names=texts(place, "name") if is_venue else (),
        address=" ".join(street + texts(place, "housenumber")) if street else None,
        towns=texts(place, "city", "district"),
        country="".join(texts(place, "countrycode")).upper() or None,
    )


GEOCODER = Geocoder(
    service=LookupService(
        name="photon",
        url="https://photon.komoot.io",
        pause=2,
        credit="© OpenStreetMap contributors",
        credit_url="https://www.openstreetmap.org/copyright",
    ),
    request=request,
    read=read,
)
