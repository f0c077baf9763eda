"""Choose the merged fields of an event or a venue, and remember where each came from."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from copy import copy
from datetime import timedelta
from math import inf

from eventcrawl.matching import schedule
from eventcrawl.matching.categories import OTHER, category_of
from eventcrawl.matching.listing_records import is_multi_day, previous_start
from eventcrawl.matching.title_words import CALENDAR, COUNTERS, FESTIVAL
from eventcrawl.matching.titles import Title, read_title
from eventcrawl.matching.venue_records import digest, prepare_venue, venue_key
from eventcrawl.model.event import Event, Venue
from eventcrawl.model.listing import Listing, Performer, VenueData
from eventcrawl.parsing.names import words
from eventcrawl.parsing.text import fold

_SINGLE_FIELDS = (
    "title",
    "description",
    "source_url",
    "ticket_url",
    "image_url",
    "is_ticketed",
    "sold_out",
    "performers",
    "movie",
)
_TIME_FIELDS = ("starts_at", "ends_at", "all_day", "timezone")
_PRICE_FIELDS = ("min_price", "max_price", "currency", "is_free")
_LONGEST_UNNAMED_FESTIVAL = timedelta(days=14)
_RUNS = ("arts", "theatre", "film", "education")
_INSTALMENT = re.compile(r"#\s?\d+")


def choose_event(listings: Iterable[Listing], priorities: Mapping[str, int]) -> Event:
    """Merge one group. `priorities` maps a source to its priority; higher is more trusted."""
    ranked = sorted(listings, key=lambda x: (-priorities.get(x.source, 0), x.source, x.external_id))
    chosen = copy(ranked[0])
    provenance: dict[str, str] = {}

    def take(giver: Listing, *fields: str) -> None:
        for field in fields:
            value = getattr(giver, field)
            setattr(chosen, field, value)
            if value is not None and value is not False:
                provenance[field] = giver.source

    for field in _SINGLE_FIELDS:
        for listing in ranked:
            if getattr(listing, field):
                take(listing, field)
                break

    current = schedule.up_to_date(ranked)
    timer = min(current, key=lambda listing: listing.all_day)
    take(timer, *_TIME_FIELDS)
    agreeing = [x for x in current if (x.starts_at, x.all_day) == (timer.starts_at, timer.all_day)]
    take(max(agreeing, key=lambda listing: listing.ends_at is not None), "ends_at")
    take(schedule.status_giver(ranked, current), "status")
    take(max(ranked, key=_knows_price), *_PRICE_FIELDS)
    host = min(ranked, key=lambda x: prepare_venue(x.source, x.venue_data).placeholder)
    take(host, "venue_data")
    take(max(ranked, key=lambda x: (bool(category_of(x.category)), bool(x.category))), "category")
    chosen.category = _category(chosen)
    if len(ranked) > 1:
        _gather_translations(chosen, ranked)

    return Event(
        chosen=chosen,
        venue_key=venue_key(host.source, host.venue_data),
        listings=[
            {"source": x.source, "external_id": x.external_id, "source_url": x.source_url}
            for x in ranked
        ],
        provenance=provenance,
        conflicts=schedule.find_conflicts(ranked) if len(ranked) > 1 else {},
        previous_starts_at=next(filter(None, map(previous_start, agreeing)), None),
        umbrella=_is_umbrella(chosen),
    )


def choose_venue(listings: Iterable[tuple[str, VenueData]], priorities: Mapping[str, int]) -> Venue:
    """Merge one group of (source, venue) pairs. Exact coordinates beat rounded or central ones."""
    prepared = [(prepare_venue(source, venue), venue) for source, venue in listings]
    prepared.sort(key=lambda x: (x[0].placeholder, -priorities.get(x[0].source, 0), x[0].key))
    chosen = copy(prepared[0][1])
    provenance = {}
    for field in ("name", "address", "city", "country", "place_id"):
        for record, venue in prepared:
            if value := getattr(venue, field):
                setattr(chosen, field, value)
                provenance[field] = record.source
                break
    chosen.latitude = chosen.longitude = None
    if placed := [
        (record, venue) for record, venue in prepared if venue.latitude or venue.longitude
    ]:
        record, venue = min(placed, key=lambda x: x[0].position.error if x[0].position else inf)
        chosen.latitude, chosen.longitude = venue.latitude, venue.longitude
        provenance["latitude"] = provenance["longitude"] = record.source
    return Venue(chosen=chosen, provenance=provenance, placeholder=prepared[0][0].placeholder)


def series_id(event: Event, venue_id: str) -> str:
    """Return an id shared by the showtimes of a film, or the repeats of a title, at one venue."""
    chosen = event.chosen
    if chosen.movie:
        return digest(venue_id, *read_title(chosen.movie.title).words)[:16]
    title = read_title(_INSTALMENT.sub("", chosen.title))
    changing = CALENDAR.union(words(chosen.venue_data.name), *_instalments(title))
    dated = not CALENDAR.isdisjoint(title.words)
    lasting = [w for w in title.words if not (w in changing or (dated and w[:1].isdigit()))]
    return digest(venue_id, *(lasting or title.words))[:16]


def performer_key(performer: Performer) -> str:
    """Identify a performer within a source: by external id, else by name."""
    if performer.external_id:
        return f"id:{performer.external_id}"
    return f"name:{fold(performer.name) or performer.name}"


def _instalments(title: Title) -> list[set[str]]:
    # "Symphony No. 5" is no instalment of a series.
    return [title.marks[counter] for counter in title.marks.keys() & COUNTERS - {"no", "nr"}]


def _knows_price(listing: Listing) -> tuple[bool, bool]:
    priced = listing.min_price is not None or listing.max_price is not None
    return priced or listing.is_free, listing.currency is not None


def _category(chosen: Listing) -> str | None:
    # A cinema's categories are genres: a comedy there is still a film.
    if chosen.movie:
        return "film"
    return category_of(chosen.category) or (OTHER if chosen.category else None)


def _gather_translations(chosen: Listing, ranked: list[Listing]) -> None:
    chosen.title_translations, chosen.description_translations = {}, {}
    for listing in reversed(ranked):
        chosen.title_translations.update(listing.title_translations)
        chosen.description_translations.update(listing.description_translations)


def _is_umbrella(chosen: Listing) -> bool:
    """A festival lasts several days; so does an exhibition or a play's run, which has no parts."""
    if not is_multi_day(chosen):
        return False
    if chosen.category == "festivals" or FESTIVAL.search(fold(chosen.title)):
        return True
    short = chosen.over_at - chosen.starts_at <= _LONGEST_UNNAMED_FESTIVAL
    return short and chosen.category not in _RUNS and category_of(chosen.title) not in _RUNS
