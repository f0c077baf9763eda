"""Several readers' listings of one page, joined so that each occurrence stands once."""

from __future__ import annotations

from collections import defaultdict
from datetime import date

from eventcrawl.model.listing import Listing
from eventcrawl.parsing.text import fold

MAX_COMPARED = 200  # listings of one day
MAX_ALIKE = 30  # listings of one title on one day

_GAPS = ("description", "source_url", "ticket_url", "image_url", "category", "performers")
_PRICE = ("min_price", "max_price", "currency", "is_free")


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
            fill_gaps(earlier, listing)
        else:
            kept.append(listing)
        for group in groups:
            group.append(earlier or listing)
        if listing.external_id:
            by_id[listing.external_id] = earlier or listing
    return kept


def _repeats(one: Listing, other: Listing) -> bool:
    """Rows with ids of their own must agree in all. Others may be two plugins' accounts."""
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
            fill_gaps(twin, listing)
            taken.add(id(twin))
        else:
            unmatched.append((listing, twins))
    new = []
    # Readers disagree on the hour when one has doors, a bad offset or none. Only a show that
    # the lesser reader has more often on that day is another performance.
    for listing, twins in unmatched:
        if twin := next((t for t in twins if id(t) not in taken), None):
            fill_gaps(twin, listing)
            taken.add(id(twin))
        elif not (twins and listing.all_day):
            new.append(listing)
    return new


def fill_gaps(listing: Listing, other: Listing) -> None:
    if listing.all_day and not listing.ends_at and not other.all_day:
        listing.starts_at, listing.ends_at, listing.all_day = other.starts_at, other.ends_at, False
    elif (listing.starts_at, listing.all_day) == (other.starts_at, other.all_day):
        listing.ends_at = listing.ends_at or other.ends_at
    # Templates often say EventScheduled and InStock whatever has happened.
    if listing.status == "scheduled":
        listing.status = other.status
    listing.sold_out = listing.sold_out or other.sold_out
    listing.is_ticketed = listing.is_ticketed or other.is_ticketed
    for name in _GAPS:
        if not getattr(listing, name):
            setattr(listing, name, getattr(other, name))
    if listing.min_price is None and listing.max_price is None and not listing.is_free:
        for name in _PRICE:
            setattr(listing, name, getattr(other, name))
    venue, other_venue = listing.venue_data, other.venue_data
    if not venue.name:
        venue.name = other_venue.name
    if fold(venue.name) == fold(other_venue.name):
        venue.address = venue.address or other_venue.address
        if venue.latitude is None:
            venue.latitude, venue.longitude = other_venue.latitude, other_venue.longitude


def _same_show(one: Listing, title: str, other: Listing, other_title: str) -> bool:
    if one.source_url and one.source_url == other.source_url and one.starts_at == other.starts_at:
        return True
    short, long = sorted((title, other_title), key=len)
    return f" {short} " in f" {long} " if short else one.title == other.title
