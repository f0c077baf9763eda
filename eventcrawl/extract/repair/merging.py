"""Several readers' listings of one page, joined so that each occurrence stands once."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import replace
from datetime import date
from typing import Any

from eventcrawl.model.listing import Listing
from eventcrawl.parsing.text import fold
from eventcrawl.recipe.templates import is_missing

MAX_COMPARED = 200  # listings of one day
MAX_ALIKE = 30  # listings of one title on one day

_PRICE = ("price", "min_price", "max_price", "is_free")
# What one listing of an occurrence may take from another.
_DETAILS = (
    *("description", "source_url", "ticket_url", "image_url", "category", "performers", "status"),
    *("sold_out", "is_ticketed", "min_price", "max_price", "currency", "is_free"),
)
_VENUE_DETAILS = ("name", "address", "latitude", "longitude")


def distinct(listings: list[Listing]) -> list[Listing]:
    """Return one reader's listings without those that repeat an earlier one."""
    kept: list[Listing] = []
    by_id: dict[str, Listing] = {}
    alike: dict[object, list[Listing]] = defaultdict(list)
    for listing in listings:
        groups = [alike[listing.title.casefold(), listing.local_start.date()]]
        if listing.source_url:
            groups.append(alike[listing.source_url, listing.starts_at])
        candidates = (other for group in groups for other in group[-MAX_ALIKE:])
        earlier = by_id.get(listing.external_id) or next(
            (other for other in candidates if _repeats(listing, other)), None
        )
        if earlier:
            complete(earlier, listing)
        else:
            kept.append(listing)
        for group in groups:
            group.append(earlier or listing)
        if listing.external_id:
            by_id[listing.external_id] = earlier or listing
    return kept


def _repeats(one: Listing, other: Listing) -> bool:
    """Whether two rows are one. With ids they must agree in all; else one may say less."""
    same_start = one.starts_at == other.starts_at
    if not same_start and (one.external_id or one.all_day == other.all_day):
        return False
    places = [(x.venue_data.name.casefold(), x.venue_data.city) for x in (one, other)]
    titles = sorted((one.title.casefold(), other.title.casefold()), key=len)
    if one.external_id:
        return places[0] == places[1] and titles[0] == titles[1] and one.status == other.status
    same_place = places[0] == places[1] or not (places[0][0] and places[1][0])
    return same_place and f" {titles[0]} " in f" {titles[1]} "


def merge(better: list[Listing], lesser: list[Listing]) -> list[Listing]:
    """Fill the better listings' gaps from the lesser ones, and return those that are new."""
    if not better or not lesser:
        return lesser
    days: dict[date, list[tuple[Listing, str]]] = defaultdict(list)
    for listing in better:
        days[listing.local_start.date()].append((listing, fold(listing.title)))
    taken: set[int] = set()
    unmatched = []
    for listing in lesser:
        title = fold(listing.title)
        twins = [
            other
            for other, other_title in days[listing.local_start.date()][:MAX_COMPARED]
            if _same_show(listing, title, other, other_title)
        ]
        if twin := next((t for t in twins if t.starts_at == listing.starts_at), None):
            complete(twin, listing)
            taken.add(id(twin))
        else:
            unmatched.append((listing, twins))
    new = []
    # Readers disagree on the hour when one has doors, a bad offset or none. Only a show that
    # the lesser reader has more often on that day is another performance.
    for listing, twins in unmatched:
        if twin := next((t for t in twins if id(t) not in taken), None):
            complete(twin, listing)
            taken.add(id(twin))
        elif not (twins and listing.all_day):
            new.append(listing)
    return new


def complete(listing: Listing, other: Listing) -> None:
    """Give a listing the times and details that it lacks, from another of its occurrence."""
    if listing.all_day and not listing.ends_at and not other.all_day:
        listing.starts_at, listing.ends_at, listing.all_day = other.starts_at, other.ends_at, False
    elif (listing.starts_at, listing.all_day) == (other.starts_at, other.all_day):
        listing.ends_at = listing.ends_at or other.ends_at
    filled = fill_gaps(_details(listing), _details(other))
    filled["venue_data"] = replace(listing.venue_data, **filled["venue_data"])
    for name, value in filled.items():
        setattr(listing, name, value)


def fill_gaps(own: dict[str, Any], other: dict[str, Any]) -> dict[str, Any]:
    """Return the fields of a feed line or draft, with `other`'s wherever `own` says nothing.

    A price is taken whole or not at all, and nothing is taken of a venue with another name.
    """
    offered = dict(other)
    if not all(_says_nothing(own.get(key)) for key in _PRICE):
        offered = {key: value for key, value in offered.items() if key not in _PRICE}
    elif "currency" in offered:
        own = own | {"currency": None}
    own_venue, other_venue = _venue_name(own), _venue_name(other)
    if own_venue and other_venue is not None and fold(own_venue) != fold(str(other_venue)):
        del offered["venue_data"]
    return _overlaid(own, offered)


def _overlaid(own: dict[str, Any], other: dict[str, Any]) -> dict[str, Any]:
    filled = dict(own)
    for key, value in other.items():
        if isinstance(value, dict) and isinstance(own.get(key), dict):
            filled[key] = _overlaid(own[key], value)
        elif _says_nothing(own.get(key)):
            filled[key] = value
    return filled


def _says_nothing(value: Any) -> bool:
    # Templates often say EventScheduled and InStock whatever has happened.
    return is_missing(value) or value is False or value == "scheduled"


def _venue_name(fields: dict[str, Any]) -> Any:
    venue = fields.get("venue_data")
    return venue.get("name") if isinstance(venue, dict) else venue


def _details(listing: Listing) -> dict[str, Any]:
    venue = {name: getattr(listing.venue_data, name) for name in _VENUE_DETAILS}
    return {name: getattr(listing, name) for name in _DETAILS} | {"venue_data": venue}


def _same_show(one: Listing, title: str, other: Listing, other_title: str) -> bool:
    if one.source_url and one.source_url == other.source_url and one.starts_at == other.starts_at:
        return True
    short, long = sorted((title, other_title), key=len)
    return f" {short} " in f" {long} " if short else one.title == other.title
