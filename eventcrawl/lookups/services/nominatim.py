"""Nominatim, OpenStreetMap's own geocoder."""

from __future__ import annotations

from typing import Any

from eventcrawl.lookups.services.base import LookupRequest, LookupService, objects, part, texts
from eventcrawl.lookups.services.geocoding import MAX_HITS, Geocoder, Hit, could_be_venue, position

_TOWNS = ("city", "town", "village", "hamlet", "municipality", "borough", "suburb")
_NAME_TAGS = ("name", "alt_name", "official_name", "short_name", "int_name")


def request(text: str, country: str | None, key: str) -> LookupRequest:
    params = {"q": text, "format": "jsonv2", "limit": str(MAX_HITS)}
    params |= {"addressdetails": "1", "namedetails": "1"}
    if country:
        params["countrycodes"] = country.lower()
    return LookupRequest(path="/search", params=params)


def read(reply: Any) -> list[Hit]:
    return [_hit(result) for result in objects(reply)[:MAX_HITS]]


def _hit(result: dict[str, Any]) -> Hit:
    latitude, longitude = position(result.get("lat"), result.get("lon"))
    address, details = part(result, "address"), part(result, "namedetails")
    category = str(result.get("category"))
    # Older servers give the name only as the address line that is named for the category.
    names = texts(result, "name") or texts(address, category)
    names += texts(details, *(tag for tag in details if tag.partition(":")[0] in _NAME_TAGS))
    street = texts(address, "road", "pedestrian", "square")[:1]
    # A borough may be called a city, inside a district such as Greater London. A town is itself.
    district = () if texts(address, "town", "village") else texts(address, "state_district")
    return Hit(
        latitude=latitude,
        longitude=longitude,
        names=names if could_be_venue(category, result.get("type")) else (),
        address=" ".join(street + texts(address, "house_number")) if street else None,
        towns=texts(address, *_TOWNS) + district,
        country="".join(texts(address, "country_code")).upper() or None,
    )


GEOCODER = Geocoder(
    service=LookupService(
        name="nominatim",
        url="https://nominatim.openstreetmap.org",
        pause=15,  # its usage policy allows a scheduled script four requests a minute
        credit="© OpenStreetMap contributors",
        credit_url="https://www.openstreetmap.org/copyright",
    ),
    request=request,
    read=read,
    tolerant=False,
)
