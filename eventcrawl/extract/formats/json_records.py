"""One object of unknown design, read as an event by the names of its members."""

from __future__ import annotations

import re
from datetime import datetime, time, tzinfo
from typing import Any

from eventcrawl.extract.formats import field_names as names
from eventcrawl.extract.formats.json_values import as_dict, as_list, as_number, as_text
from eventcrawl.model.draft import Draft, VenueDraft
from eventcrawl.model.listing import ONLINE
from eventcrawl.parsing.countries import zone_name
from eventcrawl.parsing.dates import Moment, day_of, read_clock, read_moment

Fields = dict[str, Any]

_TEXT_KEYS = ("rendered", "text", "value", "name", "title")
_WRITTEN_DATE = re.compile(r"(?=.{8,60}$).*\b20\d\d\b")
_GLUED_CLOCK = re.compile(r"^(0[89]|1\d|2[0-3])([0-5][05])$")  # a lower one may be a length
_FLIGHT_LINK = re.compile(r"\$[0-9a-f]+(?::\S+)?")


def fields_of(record: Any, depth: int = 0) -> Fields:
    """Return the members with known names, those of its wrappers included."""
    if not isinstance(record, dict):
        return {}
    fields = {
        name: value
        for key, value in record.items()
        if (value or value is False) and (name := names.name_of(key))
    }
    if depth < 2:
        for name in names.WRAPPERS:
            if isinstance(fields.get(name), dict):
                fields = fields_of(fields[name], depth + 1) | fields
    return fields


def first(fields: Fields, options: tuple[str, ...]) -> Any:
    return next((fields[name] for name in options if name in fields), None)


def title_of(fields: Fields, language: str | None) -> str | None:
    for name in names.TITLE:
        value = fields.get(name)
        if isinstance(value, str | dict) and (text := _text(value, language)):
            return text
    return None


def start_of(fields: Fields, zone: tzinfo | None) -> tuple[str, Moment | str] | None:
    """Return the name of the member that gives the start, and the start."""
    given = [(name, fields[name]) for name in (*names.START, *names.DAY) if name in fields]
    moments = [(name, moment) for name, value in given if (moment := _moment(value))]
    if moments and moments[0][0] in names.START:  # then another day is when it was posted
        moments = [
            pair
            for pair in moments
            if pair[0] in names.START or day_of(pair[1]) == day_of(moments[0][1])
        ]
    clock = next(filter(None, (_clock(fields.get(n)) for n in names.CLOCK + names.DOORS)), None)
    for name, moment in moments:
        if isinstance(moment, datetime):
            local = moment.astimezone(zone) if moment.tzinfo and zone else moment
            # Date pickers store a day as its midnight or noon, local or UTC.
            if time() not in (moment.time(), local.time()):
                is_noon = clock and name not in names.START and moment.time() == time(12)
                return name, datetime.combine(local, clock) if clock and is_noon else moment
    for name, moment in moments:
        if isinstance(moment, datetime) and clock and moment.time() != time():
            moment = moment.astimezone(zone)
        return name, datetime.combine(day_of(moment), clock) if clock else moment
    for name, value in given:
        if isinstance(value, str) and _WRITTEN_DATE.match(value):
            return name, f"{value} {clock:%H:%M}" if clock and ":" not in value else value
    return None


def on_its_day(slot: Fields, holder: Fields, zone: tzinfo | None) -> Fields:
    """Give a slot that has only a time the day of its holder, if that has only a day.

    A slot with a name is a part of the evening, such as the doors or an act.
    """
    is_bare = not (start_of(slot, zone) or first(slot, names.TITLE + names.LABEL))
    start = start_of(holder, zone) if is_bare else None
    if not start or isinstance(start[1], str) or not any(_clock(slot.get(n)) for n in names.CLOCK):
        return slot
    if isinstance(start[1], datetime) and start[1].time() != time():
        return slot
    return slot | {names.DAY[0]: day_of(start[1]).isoformat()}


def draft_of(fields: Fields, title: str, start: Moment | str, language: str | None) -> Draft:
    price = first(fields, names.PRICE)
    flags = {
        "cancelled": names.CANCELLED,
        "postponed": names.POSTPONED,
        "rescheduled": names.RESCHEDULED,
    }
    statuses = [status for status, options in flags.items() if _is_set(fields, options)]
    statuses += [_text(fields.get(name), language) or "" for name in names.STATUS]
    if (
        "scheduling" in fields and fields.get("status") == 3
    ):  # records of this shape number their statuses
        statuses.append("cancelled")
    zones = (first(fields_of(fields.get("start")), names.ZONE), first(fields, names.ZONE))
    zone = zone_name(as_text([*filter(None, zones)]))
    return {
        "external_id": as_text(first(fields, names.ID)),
        "title": title,
        "starts_at": start,
        "ends_at": _end(fields, start),
        "timezone": None if zone in ("UTC", "Etc/UTC") else zone,
        "all_day": _is_set(fields, names.ALL_DAY),
        "status": [status for status in statuses if status.strip("0123456789")],
        "sold_out": _is_set(fields, names.SOLD_OUT),
        "venue_data": _venue(fields, language),
        "description": _text(first(fields, names.DESCRIPTION), language),
        "source_url": _link(first(fields, names.URL)),
        "ticket_url": _link(first(fields, names.TICKETS)),
        "image_url": _link(first(fields, names.IMAGE)),
        # A bare number may be in cents.
        "price": price if isinstance(price, str) and not price.isdigit() else None,
        "currency": as_text(first(fields, names.CURRENCY)),
        "category": _text(first(fields, names.CATEGORY), language),
        "performers": [
            name
            for performer in as_list(first(fields, names.PERFORMERS))[:50]
            if (name := _text(performer, language))
        ],
    }


def _text(value: Any, language: str | None) -> str | None:
    translations = (
        [key for key in value if len(key) == 2 and key != "id"] if isinstance(value, dict) else []
    )
    text = as_text(value, *_TEXT_KEYS, language or "en", "en", *translations)
    is_reference = text and (_FLIGHT_LINK.fullmatch(text) or (text.isdigit() and text != value))
    return None if is_reference else text


def _link(value: Any) -> str | None:
    link = as_text(value, "url", "src", "href", "source_url", "landscape", "original")
    return link if link and link.startswith(("http", "/")) else None


def _is_set(fields: Fields, options: tuple[str, ...]) -> bool:
    return any(fields.get(name) in (True, "true", "1") for name in options)


def _clock(value: Any) -> time | None:
    return read_clock(_GLUED_CLOCK.sub(r"\1:\2", value)) if isinstance(value, str) else None


def _moment(value: Any) -> Moment | None:
    if isinstance(value, dict):
        inner = fields_of(value, 2)
        moment = next(filter(None, (read_moment(inner.get(name)) for name in names.INSTANT)), None)
        clock = _clock(first(inner, names.CLOCK))
        if moment and clock and not isinstance(moment, datetime):
            return datetime.combine(moment, clock)
        return moment
    return read_moment(value)


def _end(fields: Fields, start: Moment | str) -> Moment | None:
    given = [fields[name] for name in names.END if name in fields]
    end = next(filter(None, map(_moment, given)), None)
    clock = next(filter(None, map(_clock, given)), None)
    if clock and isinstance(start, datetime) and not start.tzinfo and not isinstance(end, datetime):
        return datetime.combine(end or start.date(), clock)
    return end


def _venue(fields: Fields, language: str | None) -> VenueDraft:
    for name in names.VENUE:
        given = fields.get(name)
        if isinstance(given, str) and not given.isdigit() and not given.startswith("$"):
            return {"name": given} if "name" in name else {"written": given}
        if place := fields_of(as_dict(given)):
            return _place(place, language)
    return {"name": ONLINE} if _is_set(fields, names.IS_ONLINE) else {}


def _place(place: Fields, language: str | None) -> VenueDraft:
    name = _text(first(place, names.VENUE_NAME), language)
    for holder in names.POSITION:
        if inner := fields_of(place.get(holder), 2):
            place = {key: value for key, value in place.items() if key != holder} | inner
    return {
        "name": name,
        "address": as_text(first(place, names.ADDRESS)),
        "city": _text(first(place, names.CITY), language),
        "country": as_text(first(place, names.COUNTRY), "countryCode", "code", "name"),
        "latitude": as_number(first(place, names.LATITUDE)),
        "longitude": as_number(first(place, names.LONGITUDE)),
    }
