"""Choose the merged fields of an event or a venue, and remember where each came from."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from copy import copy
from datetime import timedelta
from math import inf
from operator import attrgetter
from typing import Any

from eventcrawl.matching import disagreements as disagreements
from eventcrawl.matching.listing_records import EARLIER_STARTS, former_starts, is_multi_day
from eventcrawl.matching.title_words import CALENDAR, COUNTERS, FESTIVAL
from eventcrawl.matching.titles import read_title
from eventcrawl.matching.venue_records import digest, prepare_venue, venue_key
from eventcrawl.model.event import Event, Venue
from eventcrawl.model.listing import AS_WRITTEN, ASSUMED, TOWN_CENTRE, Listing, Performer, VenueData
from eventcrawl.parsing.categories import OTHER, category_of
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
_AMOUNTS = ("min_price", "max_price")
_PRICE_FIELDS = (*_AMOUNTS, "currency", "is_free")
_TRACED_FIELDS = (
    *_SINGLE_FIELDS,
    *_TIME_FIELDS,
    *_PRICE_FIELDS,
    "status",
    "venue_data",
    "category",
)
_FIELDS = Listing.__slots__
_LONGEST_UNNAMED_FESTIVAL = timedelta(days=14)
_RUNS = ("arts", "theatre", "film", "education")
_INSTALMENT = re.compile(r"#\s?\d+")


def choose_event(listings: Iterable[Listing], priorities: Mapping[str, int]) -> Event:
    """Merge one group. `priorities` maps a source to its priority; higher is more trusted."""
    ranked = sorted(listings, key=lambda x: (-priorities.get(x.source, 0), x.source, x.external_id))
    current = disagreements.up_to_date(ranked)
    timer = min(current, key=attrgetter("all_day"))
    agreeing = [x for x in current if x.starts_at == timer.starts_at and x.all_day == timer.all_day]
    host = min(ranked, key=_doubts_venue) if len(ranked) > 1 else ranked[0]

    givers = dict.fromkeys(_FIELDS, ranked[0])
    if len(ranked) > 1:
        for field in _SINGLE_FIELDS:
            givers[field] = next(filter(attrgetter(field), ranked), ranked[0])
        givers |= dict.fromkeys(_TIME_FIELDS, timer)
        givers |= dict.fromkeys(_PRICE_FIELDS, max(ranked, key=_knows_price))
        givers["ends_at"] = next(filter(attrgetter("ends_at"), agreeing), timer)
        givers["status"] = disagreements.status_giver(ranked, current)
        givers["venue_data"] = givers["online"] = host
        givers["category"] = max(ranked, key=_knows_category)
    values = {field: getattr(giver, field) for field, giver in givers.items()}
    chosen = Listing(**values)
    chosen.category = _category(chosen)
    if EARLIER_STARTS in chosen.metadata:
        chosen.metadata = {k: v for k, v in chosen.metadata.items() if k != EARLIER_STARTS}
    _gather_translations(chosen, ranked)

    return Event(
        chosen=chosen,
        venue_key=venue_key(host.source, host.venue_data),
        listings=[
            {"source": x.source, "external_id": x.external_id, "source_url": x.source_url}
            for x in ranked
        ],
        provenance={
            field: givers[field].source
            for field in _TRACED_FIELDS
            if values[field] or (field in _AMOUNTS and values[field] is not None)
        },
        conflicts=disagreements.find_conflicts(ranked) if len(ranked) > 1 else {},
        previous_starts_at=next((old for x in agreeing for old in former_starts(x)), None),
        umbrella=_is_umbrella(chosen),
    )


def choose_venue(listings: Iterable[tuple[str, VenueData]], priorities: Mapping[str, int]) -> Venue:
    """Merge one group of (source, venue) pairs. Exact coordinates beat rounded or central ones."""
    prepared = [(prepare_venue(source, venue), venue) for source, venue in listings]
    prepared.sort(
        key=lambda x: (
            x[0].placeholder,
            "name" in x[0].assumed,
            -priorities.get(x[0].source, 0),
            x[0].key,
        )
    )
    chosen = copy(prepared[0][1])
    provenance = {}
    marks: dict[str, Any] = {ASSUMED: [], TOWN_CENTRE: None, AS_WRITTEN: None}
    for field in ("name", "address", "city", "country", "place_id"):
        givers = [x for x in prepared if getattr(x[1], field)]
        if givers:
            record, venue = min(givers, key=lambda x: field in x[0].assumed)
            setattr(chosen, field, getattr(venue, field))
            provenance[field] = record.source
            marks[ASSUMED] += record.assumed & {field}
            if field == "city":
                marks[TOWN_CENTRE] = venue.metadata.get(TOWN_CENTRE)
    unmarked = {key: value for key, value in chosen.metadata.items() if key not in marks}
    marks[ASSUMED].sort()
    chosen.metadata = unmarked | {key: value for key, value in marks.items() if value}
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
    changing = prepare_venue(chosen.source, chosen.venue_data).mentions
    # "Symphony No. 5" is no instalment of a series.
    for counter in COUNTERS.intersection(title.marks) - {"no", "nr"}:
        changing |= {counter, *title.marks[counter]}
    if not CALENDAR.isdisjoint(title.words):
        changing |= CALENDAR.union(word for word in title.words if word[0].isdigit())
    lasting = [word for word in title.words if word not in changing]
    return digest(venue_id, *(lasting or title.words))[:16]


def performer_key(performer: Performer) -> str:
    """Identify a performer within a source: by external id, else by name."""
    if performer.external_id:
        return f"id:{performer.external_id}"
    return f"name:{fold(performer.name) or performer.name}"


def _doubts_venue(listing: Listing) -> tuple[bool, ...]:
    """Order by a place that is named, "Online", one that is assumed, and none."""
    is_placeholder = prepare_venue(listing.source, listing.venue_data).placeholder
    is_named = not is_placeholder and "name" not in listing.venue_data.assumed
    return not is_named, not is_named and not listing.online, is_placeholder


def _knows_price(listing: Listing) -> tuple[bool, bool]:
    priced = listing.min_price is not None or listing.max_price is not None
    return priced or listing.is_free, listing.currency is not None


def _knows_category(listing: Listing) -> tuple[bool, bool]:
    return category_of(listing.category) is not None, bool(listing.category)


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
    """Whether it is a festival with parts, as against an exhibition or a play's long run."""
    if not is_multi_day(chosen):
        return False
    if chosen.category == "festivals" or FESTIVAL.occur_in(fold(chosen.title)):
        return True
    short = chosen.over_at - chosen.starts_at <= _LONGEST_UNNAMED_FESTIVAL
    return short and chosen.category not in _RUNS and category_of(chosen.title) not in _RUNS
