"""A draft, from a recipe, a reader or an import line, made into a listing."""

from __future__ import annotations

from dataclasses import replace
from functools import lru_cache
from typing import Any

from eventcrawl.extract import draft_values
from eventcrawl.extract.draft_times import read_times, read_zone
from eventcrawl.model.context import Context
from eventcrawl.model.draft import Draft
from eventcrawl.model.failures import Rejected
from eventcrawl.model.instants import format_instant
from eventcrawl.model.listing import (
    APPROXIMATE,
    HYBRID,
    Listing,
    Movie,
    Performer,
    Status,
    VenueData,
    gravest,
)
from eventcrawl.parsing.countries import country_code
from eventcrawl.parsing.locations.venues import Locale, Settled, name_venue, settle_venue
from eventcrawl.parsing.locations.wording import cut_once, earlier_wording
from eventcrawl.parsing.prices import currency_of, parse_price
from eventcrawl.parsing.status import Marked, read_status, split_status

MAX_PERFORMERS = 200


def unify(draft: Draft, context: Context, *, fill_name: bool = True) -> Listing:
    """Return the draft's listing. Raises Rejected if it has no title or no clear start.

    Without `fill_name`, a venue that the draft does not name is left for the caller to name.
    """
    title = draft_values.line(draft.get("title"), "title")
    if title is None:
        raise Rejected("no_title", "give a title")
    venue, online, hybrid = _venue(draft, context)
    if fill_name:
        name_venue(venue, context.venue)
    zone = read_zone(draft, venue, context)
    when = read_times(draft, zone, venue.country, context)
    listing = Listing(
        source=draft_values.line(draft.get("source"), "source") or context.source,
        external_id=draft_values.line(draft.get("external_id"), "external_id") or "",
        title=title,
        starts_at=when.starts_at,
        ends_at=when.ends_at,
        timezone=zone,
        all_day=when.all_day,
        online=online,
        venue_data=venue,
        description=draft_values.paragraphs(draft.get("description")),
        source_url=draft_values.link(draft.get("source_url"), context.url),
        ticket_url=draft_values.link(draft.get("ticket_url"), context.url),
        image_url=draft_values.link(draft.get("image_url"), context.url),
        category=draft_values.line(draft.get("category"), "category"),
        performers=_performers(draft.get("performers")),
        movie=_movie(draft.get("movie")),
        title_translations=draft_values.translations(draft.get("title_translations")),
        description_translations=draft_values.translations(draft.get("description_translations")),
        metadata=draft_values.metadata(draft.get("metadata")),
    )
    if hybrid:
        listing.metadata[HYBRID] = True
    if when.doors_at:
        listing.metadata["doors_at"] = format_instant(when.doors_at)
    _set_status(listing, draft, context.language)
    _set_price(listing, draft, venue.country or context.country)
    return listing


def locale_of(context: Context) -> Locale:
    return Locale(context.city, country_code(context.country) or context.country, context.timezone)


def _venue(draft: Draft, context: Context) -> Settled:
    given: Any = draft.get("venue_data")
    place = given if isinstance(given, dict) else {"name": given}
    online = bool(draft_values.flag(draft.get("online"), "online"))
    is_hashable = all(x is None or isinstance(x, str | float) for x in place.values())
    read = _read_venue if is_hashable else _read_venue.__wrapped__
    venue, online, hybrid = read(tuple(place.items()), locale_of(context), online)
    return Settled(replace(venue, metadata=dict(venue.metadata)), online, hybrid)


@lru_cache(maxsize=2048)  # a source's listings are mostly at a few places
def _read_venue(given: tuple[tuple[str, Any], ...], locale: Locale, online: bool) -> Settled:
    place = dict(given)
    text = place["written"] if isinstance(place.get("written"), str) else None
    fields = _venue_fields(place)
    settled = settle_venue(fields, locale, written=text, online=online)
    wording = earlier_wording(fields)
    if wording is None:
        wording = _venue_fields(cut_once(text, locale.city) | place) if text else fields
        wording = replace(wording, city=wording.city or locale.city)
        if online:  # it is not at the venue that it names
            wording = settled.venue
    settled.venue.keep_written(wording)
    return settled


def _venue_fields(place: dict[str, Any]) -> VenueData:
    latitude, longitude = (
        draft_values.number(place.get("latitude")),
        draft_values.number(place.get("longitude")),
    )
    metadata = draft_values.metadata(place.get("metadata"))
    if (
        metadata.pop(APPROXIMATE, False)  # an export's, for a place known only by its town
        or latitude is None
        or longitude is None
        or latitude == longitude == 0
        or abs(latitude) > 90
        or abs(longitude) > 180
    ):
        latitude = longitude = None
    address = draft_values.line(place.get("address"), "venue_data.address")
    country = draft_values.line(place.get("country"), "venue_data.country")
    return VenueData(
        name=draft_values.line(place.get("name"), "venue_data.name") or "",
        room=draft_values.line(place.get("room"), "venue_data.room"),
        address=address and ", ".join(filter(None, map(str.strip, address.split(";")))),
        city=draft_values.line(place.get("city"), "venue_data.city"),
        country=country and (country_code(country) or country),
        latitude=latitude,
        longitude=longitude,
        external_id=draft_values.line(place.get("external_id"), "venue_data.external_id"),
        place_id=draft_values.line(place.get("place_id"), "venue_data.place_id"),
        metadata=metadata,
    )


def _performers(given: Any) -> list[Performer]:
    performers: dict[str, Performer] = {}
    for member in (given if isinstance(given, list) else [given] if given else [])[:MAX_PERFORMERS]:
        act = member if isinstance(member, dict) else {"name": member}
        if name := draft_values.line(act.get("name"), "a performer's name"):
            key = draft_values.line(act.get("external_id", act.get("id")), "a performer's id")
            performer = Performer(
                name=name, external_id=key, metadata=draft_values.metadata(act.get("metadata"))
            )
            performers.setdefault(key or name, performer)
    return list(performers.values())


def _movie(given: Any) -> Movie | None:
    film = given if isinstance(given, dict) else {"title": given}
    if not (title := draft_values.line(film.get("title"), "movie.title")):
        return None
    return Movie(
        title=title,
        original_title=draft_values.line(film.get("original_title"), "movie.original_title"),
        year=draft_values.whole(film.get("year")),
        runtime=draft_values.whole(film.get("runtime")),
        external_id=draft_values.line(film.get("external_id"), "movie.external_id"),
        tmdb_id=draft_values.whole(film.get("tmdb_id")),
    )


def called_off(draft: Draft, language: str | None) -> Status | None:
    """Say whether a draft is cancelled or postponed, however little else it holds."""
    try:
        status = _status(
            _marks(draft_values.line(draft.get("title"), "title") or "", draft, language)
        )
    except Rejected:
        return None
    return status if status in ("cancelled", "postponed") else None


def _marks(title: str, draft: Draft, language: str | None) -> list[Marked]:
    """Return the status that the title gives, then those of the status, price and date texts."""
    texts = ((key, draft.get(key)) for key in ("status", "price", "when"))
    return [split_status(title, language)] + [
        read_status(draft_values.line(text, key) or "", language)
        for key, text in texts
        if isinstance(text, str | list) and text != "scheduled"
    ]


def _status(marks: list[Marked]) -> Status:
    return gravest(*(mark.status for mark in marks))


def _set_status(listing: Listing, draft: Draft, language: str | None) -> None:
    marks = _marks(listing.title, draft, language)
    listing.title, listing.status = marks[0].title or listing.title, _status(marks)
    sold_out = draft.get("sold_out")
    if isinstance(sold_out, str) and read_status(sold_out, language).sold_out:
        sold_out = True
    listing.sold_out = draft_values.flag(sold_out, "sold_out") or any(
        mark.sold_out for mark in marks
    )


def _set_price(listing: Listing, draft: Draft, country: str | None) -> None:
    ticketed = draft_values.flag(draft.get("is_ticketed"), "is_ticketed")
    listing.is_free = bool(draft_values.flag(draft.get("is_free"), "is_free"))
    listing.currency = draft_values.line(draft.get("currency"), "currency")
    listing.min_price = _amount(draft.get("min_price"), country)
    listing.max_price = _amount(draft.get("max_price"), country)
    text = draft_values.line(draft.get("price"), "price")
    # A bare 0 on a ticketed event is a field that nobody filled in.
    if text and listing.min_price is None and not (ticketed and draft_values.number(text) == 0):
        price = parse_price(text, country=country)
        listing.min_price, listing.max_price = price.min_price, price.max_price
        listing.is_free = listing.is_free or price.is_free
        listing.currency = listing.currency or price.currency
    priced = listing.min_price is not None or listing.max_price is not None
    if country and not listing.currency and (priced or listing.is_free):
        listing.currency = currency_of(country)
    if ticketed is None:
        ticketed = bool(listing.ticket_url or listing.min_price or listing.max_price)
    listing.is_ticketed = ticketed


def _amount(value: Any, country: str | None) -> float | None:
    if not isinstance(value, str) or value.replace(".", "", 1).lstrip("-").isdecimal():
        return draft_values.number(value)
    price = parse_price(value, country=country)
    return 0.0 if price.is_free else price.min_price
