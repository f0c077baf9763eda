"""Text Search of the Google Places API (New)."""

from __future__ import annotations

from datetime import timedelta
from itertools import dropwhile, takewhile
from typing import Any

from eventcrawl.lookups.services.base import (
    LookupRequest,
    LookupService,
    WrongReply,
    language_of,
    objects,
    part,
    texts,
)
from eventcrawl.lookups.services.geocoding import MAX_HITS, Geocoder, Hit, position

# A call is billed by the dearest field that it asks for.
_FIELDS = "places.id,places.displayName,places.formattedAddress,places.location"


def request(text: str, country: str | None, key: str) -> LookupRequest:
    body: dict[str, Any] = {"textQuery": text, "pageSize": MAX_HITS}
    if country:
        body |= {"regionCode": country, "languageCode": language_of(country)}
    headers = {"X-Goog-Api-Key": key, "X-Goog-FieldMask": _FIELDS}
    return LookupRequest(path="/v1/places:searchText", headers=headers, body=body)


def read(reply: Any) -> list[Hit]:
    places = [] if reply == {} else reply.get("places") if isinstance(reply, dict) else None
    return [_hit(place) for place in objects(places)[:MAX_HITS]]


def _hit(place: dict[str, Any]) -> Hit:
    location = part(place, "location")
    latitude, longitude = position(location.get("latitude"), location.get("longitude"))
    if not (address := "".join(texts(place, "formattedAddress"))):
        raise WrongReply("a result has no address")
    return Hit(
        latitude=latitude,
        longitude=longitude,
        names=texts(part(place, "displayName"), "text"),
        address=address,
        towns=tuple(map(_without_postcode, address.split(","))),
        place_id="".join(texts(place, "id")) or None,
    )


def _without_postcode(text: str) -> str:
    """`London NW1 6XE`, `1017 SG Amsterdam` and `20121 Milano MI` give the town."""
    words = dropwhile(_is_code, text.split())
    return " ".join(takewhile(lambda word: not _is_code(word), words))


def _is_code(word: str) -> bool:
    return word.isupper() or word[0].isdigit()


GEOCODER = Geocoder(
    service=LookupService(
        name="google_places",
        url="https://places.googleapis.com",
        pause=0.2,
        credit="Google Maps",
        credit_url="https://www.google.com/maps",
        keep_for=timedelta(days=28),  # the terms allow 30, and a daily run may come late
    ),
    request=request,
    read=read,
    key_setting="GOOGLE_PLACES_KEY",
)
