"""The fields that a person may set by hand, and how their values are read."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from datetime import datetime, timedelta
from difflib import get_close_matches
from typing import Any, get_args
from zoneinfo import ZoneInfo

from eventcrawl.model.event import BY_HAND, BY_RULE, OUTSIDE
from eventcrawl.model.failures import Cause, CrawlError
from eventcrawl.model.instants import format_instant
from eventcrawl.model.listing import Status
from eventcrawl.parsing.categories import CATEGORIES, category_of
from eventcrawl.parsing.countries import country_code
from eventcrawl.parsing.dates import parse_instant
from eventcrawl.parsing.links import web_url
from eventcrawl.parsing.tags import read_tags
from eventcrawl.parsing.text import clean, clean_lines, shorten

Reader = tuple[Callable[[str], Any], str]
"""A function that gives None for a wrong value, and what a right one looks like."""

_BOOLEANS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


def _number(low: float, high: float) -> Callable[[str], float | None]:
    def read(text: str) -> float | None:
        is_number = re.fullmatch(r"-?\d{1,9}(\.\d+)?(e-\d+)?", text)
        return float(text) if is_number and low <= float(text) <= high else None

    return read


def _status(text: str) -> str | None:
    word = text.lower().replace("canceled", "cancelled")
    return word if word in get_args(Status) else None


def _instant(text: str) -> str | None:
    when = parse_instant(text, "UTC")
    return format_instant(when.starts_at) if when else None


def _clock(text: str) -> str | None:
    clock = re.fullmatch(r"([01]?\d|2[0-3])[:.]([0-5]\d)", text)
    return clock and f"{clock[1]:0>2}:{clock[2]}"


def _tags(text: str) -> list[str] | None:
    try:
        return read_tags(text)
    except ValueError:
        return None


_CLOCK: Reader = (_clock, "a time of day such as 19:30")
_TEXT: Reader = (lambda text: clean(text) or None, "some text")
_LINK: Reader = (web_url, "an http or https address")
_FLAG: Reader = (lambda text: _BOOLEANS.get(text.lower()), "true or false")
_PRICE: Reader = (_number(0, 1e9), "a number such as 49.50")
_TIME: Reader = (_instant, "a local time such as 2027-03-05T20:00, or a date")
_FIELDS: dict[str, dict[str, Reader]] = {
    "event": {
        "title": _TEXT,
        "description": (clean_lines, "some text"),
        "starts_at": _TIME,
        "ends_at": _TIME,
        "all_day": _FLAG,
        "status": (_status, "one of " + ", ".join(get_args(Status))),
        "sold_out": _FLAG,
        "notice": _FLAG,
        "category": (category_of, "one of " + ", ".join(CATEGORIES)),
        "tags": (_tags, "words with commas between them"),
        "venue": _TEXT,
        "room": _TEXT,
        "keep": _FLAG,
        "start_time": _CLOCK,
        "end_time": _CLOCK,
        "source_url": _LINK,
        "ticket_url": _LINK,
        "image_url": _LINK,
        "is_free": _FLAG,
        "min_price": _PRICE,
        "max_price": _PRICE,
        "currency": (lambda x: x.upper() if re.fullmatch("[A-Za-z]{3}", x) else None, "like EUR"),
    },
    "venue": {
        "name": _TEXT,
        "address": _TEXT,
        "city": _TEXT,
        "country": (country_code, "a code such as PL"),
        "latitude": (_number(-90, 90), "a number from -90 to 90"),
        "longitude": (_number(-180, 180), "a number from -180 to 180"),
    },
}
_REQUIRED = {"title", "starts_at", "all_day", "status", "sold_out", "notice", "is_free", "name"}
_REQUIRED |= {"keep", "start_time", "end_time"}
_TIMES_OF_DAY = {"starts_at": "start_time", "ends_at": "end_time"}


def read_fields(subject: str, given: Mapping[str, Any]) -> dict[str, Any]:
    """Check fields, typed or from a file, and return them as stored. An empty one is cleared."""
    readers = _FIELDS[subject]
    fields = {}
    for name, value in given.items():
        if name not in readers:
            nearest = get_close_matches(name, readers, n=1)
            advice = f"did you mean {nearest[0]}?" if nearest else f"use {', '.join(readers)}"
            raise _wrong(f"the {subject} field {shorten(name)!r} cannot be set; {advice}")
        read, example = readers[name]
        value = ", ".join(map(str, value)) if isinstance(value, list) else value
        text = "" if value is None else str(value).strip()
        fields[name] = read(text) if text else None
        if fields[name] is None and (text or name in _REQUIRED):
            raise _wrong(f"{name} is {shorten(text)!r}; it must be {example}")
    cleared = [fields[name] is None for name in ("latitude", "longitude") if name in fields]
    if cleared not in ([], [True, True], [False, False]):
        raise _wrong("set latitude and longitude together")
    if not fields:
        raise _wrong("name a field to set, as FIELD=VALUE")
    return fields


def read_typed_fields(
    subject: str, typed: Mapping[str, str], line: dict[str, Any], *, series: bool = False
) -> dict[str, Any]:
    """Read what a person typed for the event or venue `line`, and add what it implies."""
    given: dict[str, Any] = {name.strip().lower(): value for name, value in typed.items()}
    if subject == "venue":
        return read_fields(subject, given)
    if "all_day" in given:
        raise _wrong("all_day follows starts_at: set that to a date, or to a date and a time")
    end_clock = None
    for name, of_day in _TIMES_OF_DAY.items():
        if of_day in given:
            given[name] = given.pop(of_day)
        if clock := _clock(given.get(name, "").strip()):
            if series:
                given[of_day] = given.pop(name)
                continue
            given[name] = _dated(name, clock, line | given if name == "ends_at" else line)
            end_clock = clock if name == "ends_at" else None
        elif series and given.get(name):
            raise _wrong(f"each date of a series has its own day; give {name} a time such as 19:30")
        if given.get(name) and (when := parse_instant(given[name], line["timezone"])):
            given[name] = format_instant(when.starts_at)
            if name == "starts_at":
                given["all_day"] = when.all_day
    fields = read_fields(subject, given)
    if fields.get("status") == "scheduled" and line["withdrawn_because"] in (BY_RULE, OUTSIDE):
        fields.setdefault("keep", True)
    if fields.get("is_free"):
        fields = {"min_price": None, "max_price": None} | fields
    elif fields.get("min_price") or fields.get("max_price"):
        fields = {"is_free": False} | fields
    result = line | fields
    if fields.get("ends_at") and result["ends_at"] < result["starts_at"]:
        raise _wrong(f"ends_at is before the start, {_local(result, 'starts_at'):%Y-%m-%d %H:%M}")
    if end_clock:  # so that it follows the start, wherever that goes
        fields = {name: x for name, x in fields.items() if name != "ends_at"} | {
            "end_time": end_clock
        }
    elif "starts_at" in fields and "ends_at" not in fields and _has_own_end(line, fields):
        end = _local(line, "ends_at") + (_local(result, "starts_at") - _local(line, "starts_at"))
        fields["ends_at"] = format_instant(end)
    low, high = result["min_price"], result["max_price"]
    if fields.keys() & {"is_free", "min_price", "max_price"}:
        if result["is_free"] and (low or high):
            raise _wrong("a free event has no price")
        if None not in (low, high) and low > high:
            raise _wrong(f"min_price {low:g} is above max_price {high:g}; set both")
    return fields


def _local(line: dict[str, Any], name: str) -> datetime:
    return datetime.fromisoformat(line[name]).astimezone(ZoneInfo(line["timezone"]))


def _has_own_end(line: dict[str, Any], fields: dict[str, Any]) -> bool:
    """Whether an end that was set by hand must be moved with the start."""
    is_by_hand = line["provenance"].get("ends_at") == BY_HAND
    return is_by_hand and bool(line["ends_at"]) and fields["all_day"] == line["all_day"]


def _dated(name: str, clock: str, line: dict[str, Any]) -> str:
    """Return a time of day on the day that an event starts, or for its end the first after that."""
    zone = line["timezone"]
    start = parse_instant(line["starts_at"] or "", zone)
    if start is None or (name == "ends_at" and line["all_day"]):
        raise _wrong("ends_at is a time of day, so give starts_at a time too")
    local = start.starts_at.astimezone(ZoneInfo(zone))
    is_next_day = name == "ends_at" and clock <= f"{local:%H:%M}"
    return f"{local.date() + timedelta(days=is_next_day)}T{clock}"


def _wrong(message: str) -> CrawlError:
    return CrawlError(Cause.BAD_INPUT, message)
