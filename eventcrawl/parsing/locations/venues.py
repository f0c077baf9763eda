"""A listing's venue, made from what its source wrote and from what may be assumed."""

from __future__ import annotations

import re
from dataclasses import replace
from functools import lru_cache
from typing import Any, NamedTuple

from eventcrawl.model.listing import ASSUMED, ONLINE, TOWN_CENTRE, UNNAMED, VenueData
from eventcrawl.parsing.locations.attendance import mentions_online
from eventcrawl.parsing.locations.conventions import conventions_of
from eventcrawl.parsing.locations.gazetteer import Town, towns_named
from eventcrawl.parsing.locations.localities import outstanding
from eventcrawl.parsing.locations.namesakes import town_in_name
from eventcrawl.parsing.locations.organisers import organisation
from eventcrawl.parsing.locations.pieces import Piece, plain_text
from eventcrawl.parsing.locations.placeholders import is_blank
from eventcrawl.parsing.locations.reading import WrittenPlace, read_place, towns_meant
from eventcrawl.parsing.locations.vocabulary import folded
from eventcrawl.parsing.names import words
from eventcrawl.parsing.text import fold

_PUNCTUATED = re.compile(r"[,;|(@]| [-–—] ")
_JUNK = re.compile(r"</?[a-zA-Z]|&\w+;|://\S|www\.|^\S+\.\w+$")


class Locale(NamedTuple):
    """Where a source is, as far as its recipe says."""

    city: str | None = None
    country: str | None = None
    zone: str | None = None

    @property
    def homes(self) -> tuple[Town, ...]:
        return towns_meant(self.city, self.country, self.zone)


class Settled(NamedTuple):
    venue: VenueData
    online: bool
    hybrid: bool


def settle_venue(
    given: VenueData, locale: Locale, *, written: str | None = None, online: bool = False
) -> Settled:
    """Return the venue that a source's fields, and a place `written` as one text, describe.

    Fields are believed, unless they hold junk. The name is left empty if none is given; see
    `name_venue`. Settling the result again changes nothing.
    """
    locale = locale._replace(country=given.country or locale.country)
    is_located = given.latitude is not None
    fields = (given.name, given.address, given.city)
    place = _read_fields(*fields, is_located, locale)
    if written:
        place = _filled(place, read_place(written, locale.country, locale.homes))
    online = online or place.attendance == "online"
    metadata = dict(given.metadata)
    venue = replace(
        given,
        name=place.name or (UNNAMED if place.attendance == "unknown" else ""),
        room=given.room or place.room,
        address=place.address,
        city=given.city or place.town,
        country=given.country or place.country or locale.country,
        metadata=metadata,
    )
    if online:
        venue.name, venue.room, venue.address = ONLINE, None, None
    if online or not is_located:
        venue.latitude = venue.longitude = None
    town = None if given.city else place.known_town
    if not venue.city and (city := town.name if town else locale.city):
        venue.city = city
        _assume(venue, "city")
    if town and not is_located and town != _town_of(venue, locale.zone):
        metadata[TOWN_CENTRE] = [town.latitude, town.longitude]
    return Settled(venue, online, place.attendance == "hybrid" and not online)


def name_venue(
    venue: VenueData, own: str | None, *, at_any_address: bool = True, worded: str | None = None
) -> None:
    """Name a venue that has no name: `own`, else its street or room, else "TBA".

    `own` is what the source's place is taken to be. It gives way to a street unless it is meant to
    hold `at_any_address`. In ids, `worded` or else `own` stands for a name that was not written.
    """
    written = replace(venue.as_written)
    if not venue.name:
        _name(venue, own, at_any_address)
    written.name = written.name or worded or own or venue.name
    venue.keep_written(written)


def take_town_of_name(venue: VenueData, locale: Locale) -> None:
    """Assume the town that a name such as "Otley Arts Society" gives, and not the source's."""
    town = town_in_name(venue.name, conventions_of(venue.country), locale.homes, of_organiser=True)
    if town and venue.latitude is None and not venue.address:
        written, venue.city = replace(venue.as_written), town.name
        if town != _town_of(venue, locale.zone):
            venue.metadata[TOWN_CENTRE] = [town.latitude, town.longitude]
        venue.keep_written(written)


def _name(venue: VenueData, own: str | None, at_any_address: bool) -> None:
    street = venue.address and read_place(venue.address, venue.country).street
    if own and (at_any_address or not street):
        venue.name = own
        _assume(venue, "name")
    elif venue.room and not (street and any(map(str.isdigit, venue.room))):
        venue.name, venue.room = venue.room, None
    else:
        venue.name = street or UNNAMED


def reread_venue(stored: VenueData, zone: str, written: bool) -> Settled:
    """Read a venue that was stored unread, keeping the wording that its id is made of.

    `written` says that the source gave the place as one text, which was cut at its first comma.
    The stored town is then the source's own. A host name gives "TBA".
    """
    own = None
    if written:
        whole = stored.address and stored.address.startswith(stored.name)
        text = ", ".join(filter(None, (None if whole else stored.name, stored.address)))
        if not stored.address and fold(text).rpartition(" ")[2] in folded("organisers", "openers"):
            text, own = "", organisation(text, stored.country)  # the feed's title
        bare = replace(stored, name="", address=None, city=None, country=None)
        settled = settle_venue(bare, Locale(stored.city, stored.country, zone), written=text)
    else:
        settled = settle_venue(stored, Locale(zone=zone))
    name_venue(settled.venue, own)
    settled.venue.keep_written(stored)
    return settled


def town_centre(venue: VenueData, zone: str | None) -> tuple[float, float] | None:
    """Return the centre of a venue's town; None if that is unknown or could be one of several."""
    match venue.metadata.get(TOWN_CENTRE):
        case [float(latitude), float(longitude)]:
            return latitude, longitude
    town = _town_of(venue, zone)
    return (town.latitude, town.longitude) if town else None


def _town_of(venue: VenueData, zone: str | None) -> Town | None:
    return _find_town(venue.city, venue.address, venue.country, zone)


@lru_cache(maxsize=4096)
def _find_town(
    city: str | None, address: str | None, country: str | None, zone: str | None
) -> Town | None:
    if city and address and len(named := towns_named(city, country)) > 1:
        place = read_place(address, country)
        if place.known_town in named and (place.region or place.postcode):
            return place.known_town
    return outstanding(towns_meant(city, country, zone))


def _assume(venue: VenueData, part: str) -> None:
    venue.metadata = venue.metadata | {ASSUMED: sorted(venue.assumed | {part})}


def _filled(place: WrittenPlace, other: WrittenPlace) -> WrittenPlace:
    if place == WrittenPlace():
        return other
    gaps: dict[str, Any] = {
        name: getattr(other, name) for name in place.__slots__ if getattr(place, name) is None
    }
    return replace(place, **gaps)


@lru_cache(maxsize=8192)
def _read_fields(
    name: str, address: str | None, city: str | None, is_located: bool, locale: Locale
) -> WrittenPlace:
    of_address = WrittenPlace()
    if address and (_JUNK.search(address) or not city or not name):
        found = read_place(address, locale.country, locale.homes)
        address = _without_junk(address)
        of_address = replace(found, name=None, room=None, address=None, attendance=None)
        if not name and found.name and found.street:
            of_address, address = found, found.address
        elif not name and found.attendance == "online":
            of_address, address = found, None
    if address and not any(map(str.isalnum, address)):
        address = None
    is_located = is_located or any(map(str.isdigit, address or ""))
    of_name = (
        _read_name(name, bool(city or address), is_located, locale) if name else WrittenPlace()
    )
    return _filled(replace(of_name, address=address or of_name.address), of_address)


def _read_name(name: str, has_more: bool, is_located: bool, locale: Locale) -> WrittenPlace:
    """Read a name's field. `has_more` says that the source has other fields for the address."""
    plain = _without_junk(name)
    if plain and (is_blank(words(plain)) or (plain.isascii() and not fold(plain))):
        return WrittenPlace()
    is_punctuated = _PUNCTUATED.search(name) is not None
    speaks_of_online = mentions_online(Piece(name.split()))
    if plain == name and not (is_punctuated or speaks_of_online or re.search(r"\d", name)):
        return WrittenPlace(name=name)
    place = read_place(name, locale.country, locale.homes)
    if place.attendance in ("online", "hybrid"):
        is_real = is_located and fold(name) in folded("no_venue", "also_names")
        return WrittenPlace(name=name) if is_real else place
    has_address = (place.street and (is_punctuated or place.town or plain != name)) or (
        place.postcode and place.town
    )
    if has_address or (place.town and place.name and "," in name and not has_more):
        return place
    return WrittenPlace(name=plain)


def _without_junk(text: str) -> str | None:
    if not _JUNK.search(text):
        return text
    lines = (line.strip(" ,;|-–") for line in plain_text(text)[0].splitlines())
    return ", ".join(filter(None, lines)) or None
