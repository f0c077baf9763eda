"""Several readers' listings of one page, joined so that each occurrence stands once."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import replace
from datetime import date
from typing import Any

from eventcrawl.identity.folding import KeptRows, replaces
from eventcrawl.identity.occurrences import Occurrence
from eventcrawl.model.listing import Listing, VenueData
from eventcrawl.model.run import Fold
from eventcrawl.parsing.text import fold
from eventcrawl.recipe.templates import is_missing

MAX_COMPARED = 200  # listings of one day

_PRICE = ("price", "min_price", "max_price", "is_free")
# What one listing of an occurrence may take from another.
_DETAILS = (
    *("description", "source_url", "ticket_url", "image_url", "category", "performers", "status"),
    *("sold_out", "is_ticketed", "min_price", "max_price", "currency", "is_free"),
)
_VENUE_DETAILS = ("name", "room", "address", "latitude", "longitude")


def distinct(listings: list[Listing]) -> tuple[list[Listing], list[tuple[Listing, Fold]]]:
    """Return one reader's listings with each occurrence once, and those that were folded."""
    index, folded = KeptRows(trust_marks=False), []
    kept: list[Listing] = []
    places: dict[Occurrence, int] = {}
    for listing in listings:
        row, place = Occurrence.of(listing), len(kept)
        if found := index.repeated_by(row):
            first, reason = found
            place = places.pop(first)
            if replaces(row, first):
                kept[place], listing = listing, kept[place]
            elif reason != "moved":
                complete(kept[place], listing)
            folded.append((listing, reason))
            index.remove(first)
            row = Occurrence.of(kept[place])
        else:
            kept.append(listing)
        index.add(row)
        places[row] = place
    return kept, folded


def merge(better: list[Listing], lesser: list[Listing]) -> list[Listing]:
    """Fill the better listings' gaps from the lesser ones, and return those that are new.

    Both readers saw the same rows, so each better listing stands for one lesser listing at most.
    """
    if not better or not lesser:
        return lesser
    days: dict[date, list[tuple[Listing, Occurrence]]] = defaultdict(list)
    for listing in better:
        days[listing.local_start.date()].append((listing, Occurrence.of(listing)))
    left = []
    for listing in lesser:
        row = Occurrence.of(listing)
        twins = [twin for twin in days[row.day][:MAX_COMPARED] if _same_show(row, twin[1])]
        left.append((listing, row, twins))
    taken: set[Occurrence] = set()
    # Readers disagree on the hour when one has doors, a bad offset or none.
    for agree in (_same_in_all, lambda a, b: a.starts_at == b.starts_at, _same_show):
        unmatched = []
        for listing, row, twins in left:
            if twin := next((t for t in twins if t[1] not in taken and agree(row, t[1])), None):
                complete(twin[0], listing)
                taken.add(twin[1])
            else:
                unmatched.append((listing, row, twins))
        left = unmatched
    return [x for x, row, twins in left if not any(_is_covered(row, twin) for _, twin in twins)]


def complete(listing: Listing, other: Listing) -> None:
    """Give a listing the times and details that it lacks, from another of its occurrence."""
    if listing.all_day and not listing.ends_at and not other.all_day:
        listing.starts_at, listing.ends_at, listing.all_day = other.starts_at, other.ends_at, False
    elif (listing.starts_at, listing.all_day) == (other.starts_at, other.all_day):
        listing.ends_at = listing.ends_at or other.ends_at
    mine, theirs = listing.venue_data, other.venue_data
    written = _filled_venue(mine.as_written, theirs.as_written)
    if not (mine.name or mine.address) and theirs.name:
        listing.online = other.online
        if "city" in mine.assumed:
            mine = replace(mine, city=theirs.city, metadata=theirs.metadata)
    listing.venue_data = mine if listing.online and mine.name else _filled_venue(mine, theirs)
    listing.venue_data.keep_written(written)
    for name, value in fill_gaps(_details(listing), _details(other)).items():
        setattr(listing, name, value)


def with_place(listing: Listing, other: Listing) -> Listing:
    """Return the listing at the other's venue, and with the details that it lacks."""
    placed = replace(listing, venue_data=other.venue_data, online=other.online)
    complete(placed, other)
    return placed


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
    return {name: getattr(listing, name) for name in _DETAILS}


def _filled_venue(own: VenueData, other: VenueData) -> VenueData:
    mine, theirs = (
        {"venue_data": {name: getattr(venue, name) for name in _VENUE_DETAILS}}
        for venue in (own, other)
    )
    return replace(own, **fill_gaps(mine, theirs)["venue_data"])


def _same_in_all(one: Occurrence, other: Occurrence) -> bool:
    return one.starts_at == other.starts_at and one.is_same(other)


def _is_covered(row: Occurrence, twin: Occurrence) -> bool:
    """Whether a row adds nothing to a listing of the same show that another row has matched."""
    return (row.all_day or row.starts_at == twin.starts_at) and row.place.fits(twin.place)


def _same_show(one: Occurrence, other: Occurrence) -> bool:
    if one.link and (one.link, one.starts_at) == (other.link, other.starts_at):
        return True
    short, long = sorted((one.title, other.title), key=len)
    return f" {short} " in f" {long} "
