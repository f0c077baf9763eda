"""Export lines as one schema.org JSON-LD document."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

from eventcrawl.exporters.fields import GONE, exact_position, link, local_text
from eventcrawl.exporters.json_text import write_array
from eventcrawl.model.listing import HYBRID, ONLINE

_SCHEMA = "https://schema.org"
_STATUSES = {
    "scheduled": "EventScheduled",
    "cancelled": "EventCancelled",
    "postponed": "EventPostponed",
    "rescheduled": "EventRescheduled",
}


def write_graph(events: Iterable[dict[str, Any]]) -> Iterator[str]:
    """Yield the document, less withdrawn and merged events, which schema.org cannot express."""
    yield f'{{"@context": "{_SCHEMA}", "@graph": '
    yield from write_array(event_node(event) for event in events if event["status"] not in GONE)
    yield "}\n"


def event_node(event: dict[str, Any]) -> dict[str, Any]:
    movie, status = event.get("movie"), event["status"]
    return _node(
        "ScreeningEvent" if movie else "Event",
        identifier=event["id"],
        name=event["title"],
        startDate=local_text(event, "starts_at"),
        endDate=local_text(event, "ends_at"),
        eventStatus=f"{_SCHEMA}/{_STATUSES[status]}",
        previousStartDate=(
            local_text(event, "previous_starts_at") if status == "rescheduled" else None
        ),
        eventAttendanceMode=_attendance(event),
        location=_stream(event) if event.get("online") else _place(event["venue_data"]),
        description=event.get("description"),
        url=link(event, "source_url"),
        image=link(event, "image_url"),
        keywords=event.get("category"),
        isAccessibleForFree=event.get("is_free") or None,
        offers=_offer(event),
        performer=[
            _node("PerformingGroup", name=act["name"]) for act in event.get("performers") or ()
        ],
        workPresented=movie and _movie(movie),
    )


def _stream(event: dict[str, Any]) -> dict[str, Any]:
    url = link(event, "source_url") or link(event, "ticket_url")
    return _node("VirtualLocation", name=ONLINE, url=url)


def _attendance(event: dict[str, Any]) -> str | None:
    if event.get("online"):
        return f"{_SCHEMA}/OnlineEventAttendanceMode"
    is_hybrid = (event.get("metadata") or {}).get(HYBRID)
    return f"{_SCHEMA}/MixedEventAttendanceMode" if is_hybrid else None


def _place(venue: dict[str, Any]) -> dict[str, Any]:
    position = exact_position(venue)
    return _node(
        "Place",
        identifier=venue.get("id"),
        name=venue["name"],
        address=_node(
            "PostalAddress",
            streetAddress=venue.get("address"),
            addressLocality=venue.get("city"),
            addressCountry=venue.get("country"),
        ),
        geo=position and _node("GeoCoordinates", latitude=position[0], longitude=position[1]),
        containsPlace=venue.get("room") and _node("Place", name=venue["room"]),
    )


def _offer(event: dict[str, Any]) -> dict[str, Any] | None:
    """Return the offer, or None. Availability is stated only for an event that is sold out."""
    low, high = 0 if event.get("is_free") else event.get("min_price"), event.get("max_price")
    ranged = None not in (low, high) and high != low
    only_ceiling = low is None and high is not None
    offer = _node(
        "AggregateOffer" if ranged else "Offer",
        price=None if ranged else low,
        lowPrice=low if ranged else None,
        highPrice=high if ranged else None,
        priceCurrency=event.get("currency") if low is not None else None,
        priceSpecification=(
            _node("PriceSpecification", maxPrice=high, priceCurrency=event.get("currency"))
            if only_ceiling
            else None
        ),
        url=link(event, "ticket_url"),
        availability=f"{_SCHEMA}/SoldOut" if event.get("sold_out") else None,
    )
    return offer if len(offer) > 1 else None


def _movie(movie: dict[str, Any]) -> dict[str, Any]:
    tmdb_id, runtime = movie.get("tmdb_id"), movie.get("runtime")
    return _node(
        "Movie",
        name=movie["title"],
        alternateName=movie.get("original_title"),
        duration=runtime and f"PT{runtime}M",
        sameAs=tmdb_id and f"https://www.themoviedb.org/movie/{tmdb_id}",
    )


def _node(kind: str, **properties: Any) -> dict[str, Any]:
    known = {name: value for name, value in properties.items() if value not in (None, "", [])}
    return {"@type": kind, **known}
