"""The schema.org Event vocabulary, whichever syntax carried it."""

from __future__ import annotations

import re
from datetime import datetime
from functools import cached_property, lru_cache
from typing import Any

from eventcrawl.extract.formats.json_values import as_list, as_number, as_text, joined
from eventcrawl.extract.formats.limits import MAX_EVENTS, check_limit
from eventcrawl.extract.formats.loose_json import objects_in
from eventcrawl.model.context import Context
from eventcrawl.model.draft import Draft, VenueDraft
from eventcrawl.model.listing import HYBRID, ONLINE
from eventcrawl.parsing.dates import day_of, read_clock, read_moment
from eventcrawl.parsing.durations import read_iso_duration

Node = dict[str, Any]

MAX_MEMBERS = 200  # offers, performers, places or starts of one event
LEAST_STARTS = 3  # that are performances even at different times of day

_OTHER_EVENT_TYPES = {"festival", "hackathon", "courseinstance", "eventseries"}
_NOT_ATTENDED = {"deliveryevent", "ondemandevent", "publicationevent"}
_CATEGORIES = {
    "childrensevent": "family",
    "comedyevent": "comedy",
    "danceevent": "dance",
    "educationevent": "education",
    "exhibitionevent": "exhibition",
    "festival": "festival",
    "foodevent": "food",
    "literaryevent": "literature",
    "musicevent": "music",
    "screeningevent": "film",
    "sportsevent": "sports",
    "theaterevent": "theatre",
    "visualartsevent": "art",
}
_INHERITED = ("name", "location", "image", "description", "url", "performer", "eventAttendanceMode")
_START_JOINT = re.compile(r"[,;|] ?(?=\d{4}-\d\d-\d\d)")
_PASSED_ON = re.compile("cancel|postpone|movedonline", re.IGNORECASE)


@lru_cache(maxsize=256)
def event_type(name: str) -> str | None:
    """Return the bare lower-case name of an Event subtype, given in any notation."""
    bare = re.split("[/:#]", name.strip().rstrip("/"))[-1].lower()
    is_event = bare.endswith("event") or bare in _OTHER_EVENT_TYPES
    return bare if is_event and bare not in _NOT_ATTENDED else None


def read_graph(data: Any, context: Context) -> list[Draft]:
    """Return a draft for each occurrence of each event anywhere in `data`."""
    graph = _Graph(data)
    drafts = []
    scheduled = []
    for node in (each for event in graph.occurrences() for each in _by_start(event)):
        draft = _draft(node, graph)
        if "eventSchedule" in node and (schedules := graph.nodes(node["eventSchedule"])):
            scheduled.append((draft, schedules))
        elif draft["starts_at"] or (draft["title"] and "location" in node):
            drafts.append(draft)
    if scheduled:
        from eventcrawl.extract.formats.schedules import expand_schedules

        drafts += expand_schedules(scheduled, context)
    return drafts


class _Graph:
    def __init__(self, data: Any) -> None:
        self._all = list(objects_in(data))

    @cached_property
    def _by_id(self) -> dict[str, Node]:
        named = [node for node in self._all if isinstance(node.get("@id"), str)]
        return {node["@id"]: node for node in sorted(named, key=len)}  # the fullest wins

    def resolve(self, value: Any) -> Any:
        """Follow a reference; any other value comes back as it is."""
        if isinstance(value, dict) and len(value) <= 2 and isinstance(value.get("@id"), str):
            return self._by_id.get(value["@id"], value)
        if isinstance(value, str) and ("#" in value or value.startswith("_:")):
            return self._by_id.get(value, value)
        return value

    def members(self, value: Any) -> list[Any]:
        return [self.resolve(member) for member in as_list(value)[:MAX_MEMBERS]]

    def nodes(self, value: Any) -> list[Node]:
        return [member for member in self.members(value) if isinstance(member, dict)]

    def occurrences(self) -> list[Node]:
        """Return the events, completed from their parents, without those that only group others."""
        events: list[Node] = []
        unlisted: set[int] = set()
        for node in self._all:
            if "event" in node and "address" in node:
                for event in as_list(node["event"]):
                    if isinstance(event := self.resolve(event), dict):
                        event.setdefault("location", node)
            if "publication" in node:  # a video's broadcast
                unlisted.update(map(id, self.nodes(node["publication"])))
            if _type_of(node):
                events.append(node)
        check_limit(len(events), MAX_EVENTS, "events")
        for event in events:
            for child in as_list(event.get("subEvent") or event.get("subEvents")):
                if isinstance(child := self.resolve(child), dict) and _adopt(child, event):
                    unlisted.add(id(event))
            for parent in self.nodes(event.get("superEvent")):
                is_inline = any(parent is given for given in as_list(event["superEvent"]))
                if _adopt(event, parent) or is_inline:
                    unlisted.add(id(parent))
        return [event for event in events if id(event) not in unlisted]


def _type_of(node: Node) -> str | None:
    for name in as_list(node.get("@type") or node.get("type")):
        if isinstance(name, str) and (found := event_type(name)):
            return found
    return None


def _adopt(child: Node, parent: Node) -> bool:
    """Complete a child from its parent. True if the parent is no more than a series of such."""
    if child is parent or not (child.get("startDate") and _type_of(child)):
        return False
    for key in _INHERITED:
        if key in parent and not child.get(key):
            child[key] = parent[key]
    if _PASSED_ON.search(as_text(parent.get("eventStatus"), "@id") or ""):
        child["eventStatus"] = parent["eventStatus"]
    return (
        _type_of(parent) == "eventseries"
        or not parent.get("startDate")
        or as_text(parent.get("name")) == as_text(child.get("name"))
    )


def _by_start(node: Node) -> list[Node]:
    """Return a node for each performance of an event whose `startDate` lists several."""
    written = as_list(node.get("startDate"))[:MAX_MEMBERS]
    texts = [text.strip() for each in written for text in _START_JOINT.split(as_text(each) or "")]
    moments = {moment: text for text in texts if (moment := read_moment(text))} if texts[1:] else {}
    timed = {moment: text for moment, text in moments.items() if isinstance(moment, datetime)}
    starts = list((timed or moments).values())
    ends = as_list(node.get("endDate"))
    has_ends = len(ends) == len(starts)
    # Templates also write one start in several ways, or the close of a run after its opening.
    if len(set(map(day_of, timed or moments))) < 2:
        are_shows = len(timed) >= LEAST_STARTS and len({x.tzinfo for x in timed}) == 1
    else:
        are_shows = len(starts) >= LEAST_STARTS or has_ends or len({x.time() for x in timed}) == 1
    # With several names, one scope was opened around a whole list.
    if not are_shows or len({as_text(name) for name in as_list(node.get("name"))}) > 1:
        return [node]
    ends = ends if has_ends else [None] * len(starts)
    return [node | {"startDate": s, "endDate": e} for s, e in zip(starts, ends, strict=True)]


def _draft(node: Node, graph: _Graph) -> Draft:
    kind = _type_of(node) or ""
    work = next(iter(graph.nodes(node.get("workPresented") or node.get("workPerformed"))), {})
    draft: Draft = {
        "title": as_text(node.get("name") or node.get("headline") or work.get("name")),
        "description": as_text(node.get("description")),
        "source_url": as_text(node.get("url") or node.get("mainEntityOfPage"), "@id", "url"),
        "image_url": as_text(graph.members(node.get("image")), "url", "contentUrl"),
        "status": as_text(node.get("eventStatus"), "@id", "name"),
        "category": _CATEGORIES.get(kind),
        "venue_data": _venue(node, graph),
        "performers": [
            name
            for performer in graph.members(node.get("performer") or node.get("performers"))
            if (name := as_text(performer, "name"))
        ],
        "metadata": {HYBRID: True} if "Mixed" in _attendance(node) else {},
    }
    _add_times(draft, node)
    _add_offers(draft, graph.nodes(node.get("offers")))
    if str(node.get("isAccessibleForFree")).lower() == "true" and not draft.get("max_price"):
        draft["is_free"] = True
    if kind == "screeningevent" and (film := as_text(work.get("name"))):
        draft["movie"] = {"title": film}
    return draft


def _add_times(draft: Draft, node: Node) -> None:
    written = [as_text(value) for value in as_list(node.get("startDate") or node.get("startdate"))]
    # Templates often give the start twice, as a day and as a time.
    moments = [moment for text in written if (moment := read_moment(text))]
    start = next((m for m in moments if isinstance(m, datetime)), moments[0] if moments else None)
    if start and not isinstance(start, datetime):
        for text in (*written, as_text(node.get("startTime")), as_text(node.get("doorTime"))):
            moment = read_moment(text)
            if clock := read_clock(text):
                moment = datetime.combine(start, clock)
            if isinstance(moment, datetime) and moment.date() == start:
                start = moment
                break
    draft["starts_at"] = start or next(filter(None, written), None)
    draft["ends_at"] = as_text(node.get("endDate") or node.get("enddate"))
    if not draft["ends_at"] and isinstance(start, datetime):
        length = read_iso_duration(as_text(node.get("duration")))
        draft["ends_at"] = start + length if length else None
    previous = read_moment(as_text(node.get("previousStartDate")))
    if previous and start and day_of(previous) != day_of(start):
        draft["metadata"]["previous_starts_at"] = previous.isoformat()
        draft["status"] = draft["status"] or "rescheduled"


def _add_offers(draft: Draft, offers: list[Node]) -> None:
    if not offers:
        return
    details = [
        detail
        for offer in offers
        for detail in as_list(offer.get("priceSpecification") or offer.get("offers"))[:MAX_MEMBERS]
        if isinstance(detail, dict)
    ]
    written = [
        text
        for offer in offers + details
        for key in ("price", "lowPrice", "highPrice", "minPrice", "maxPrice")
        if key in offer and (text := as_text(offer[key]))
    ]
    amounts = [amount for text in written if (amount := as_number(text)) is not None]
    if amounts and min(amounts) >= 0:
        draft["min_price"], draft["max_price"] = min(amounts), max(amounts)
    elif written and not amounts:
        draft["price"] = " / ".join(written[:10])
    currency = (as_text(offers + details, "priceCurrency") or "")[:3]
    draft["currency"] = currency if len(currency) == 3 and currency.isalpha() else None
    draft["ticket_url"] = as_text(offers, "url")
    stock = [(as_text(offer.get("availability"), "@id") or "").lower() for offer in offers]
    draft["sold_out"] = all(state.endswith(("soldout", "outofstock")) for state in stock)


def _attendance(node: Node) -> str:
    return as_text(node.get("eventAttendanceMode"), "@id") or ""


def _venue(node: Node, graph: _Graph) -> VenueDraft | None:
    if "movedonline" in (as_text(node.get("eventStatus"), "@id", "name") or "").lower():
        return {"name": ONLINE}  # templates go on naming the hall
    online = "Online" in _attendance(node)
    for place in graph.members(node.get("location")):
        if isinstance(place, dict):
            if "VirtualLocation" in (as_text(place.get("@type")) or ""):
                online = True
            elif venue := _place(place, graph):
                return venue
        elif (text := as_text(place)) and not text.startswith(("http:", "https:", "#")):
            return {"written": text}
    return {"name": ONLINE} if online else None


def _place(place: Node, graph: _Graph) -> VenueDraft | None:
    address = next(iter(graph.members(place.get("address"))), place)
    parts = address if isinstance(address, dict) else {"streetAddress": address}
    geo = next(iter(graph.nodes(place.get("geo"))), place)
    street = as_text(parts.get("streetAddress"))
    venue: VenueDraft = {
        "name": as_text(place.get("name")) or as_text(parts.get("name")),
        "address": street and joined(street, parts.get("postalCode")),
        "city": as_text(parts.get("addressLocality"), "name"),
        "country": as_text(parts.get("addressCountry"), "name"),
        "latitude": as_number(geo.get("latitude")),
        "longitude": as_number(geo.get("longitude")),
    }
    return venue if any(venue.values()) else None
