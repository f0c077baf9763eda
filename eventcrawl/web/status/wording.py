"""Times, prices and names as the pages write them. Everything returned is plain text."""

from __future__ import annotations

import re
from collections.abc import Mapping
from datetime import UTC, date, datetime, timedelta
from typing import Any
from zoneinfo import ZoneInfo

from eventcrawl.model.failures import Cause
from eventcrawl.model.listing import NIGHT
from eventcrawl.storage.decisions.effects import Effect

Line = Mapping[str, Any]

_UNITS = (("day", 86400, 2), ("hour", 3600, 2), ("minute", 60, 1))  # used from this many on
_NAMES: dict[str, str] = {
    Cause.ROBOTS: "Refused by robots.txt",
    Cause.DNS: "DNS failure",
    Cause.TLS: "TLS failure",
    Cause.CONNECTION: "No connection",
    Cause.HTTP_ERROR: "HTTP error",
    Cause.API_ERROR: "API error",
    Cause.BROWSER: "Browser failure",
    Cause.LANGUAGE_MODEL: "Language model failure",
    Cause.DEADLINE: "Deadline passed",
    Cause.DATABASE: "Database failure",
    Cause.FEED: "Feed failure",
    Cause.NO_MATCH: "The page has changed",
}
_FIELD_LABELS = {
    "starts_at": "start", "ends_at": "end", "start_time": "start", "end_time": "end",
    "min_price": "lowest price", "max_price": "highest price", "is_free": "free",
    "source_url": "page", "ticket_url": "tickets", "image_url": "image", "sold_out": "sold out",
}  # fmt: skip
_FIELD_NAME = re.compile(rf"\b(?:{'|'.join(_FIELD_LABELS)})\b")
# For the causes whose own message speaks of selectors or commands.
_ADVICE: dict[str, str] = {
    Cause.NO_MATCH: "Its events are no longer where they were on the page.",
    Cause.DATES_UNREADABLE: "The dates on its page can no longer be read.",
    Cause.ROWS_REJECTED: "Most of its events cannot be read.",
    Cause.EXPECTATION: "It gave fewer events, or less about them, than it should.",
    "listings_held": "Many of its events vanished at once. They stay on until you say otherwise.",
}


def label(key: str) -> str:
    """Write a stored key, such as a cause or a rejection's reason, as words."""
    return _NAMES.get(key) or key.replace("_", " ").capitalize()


def advice(cause: str | None) -> str:
    """Say what a cause means to an editor, unless its own message does."""
    return _ADVICE.get(cause or "", "")


def in_labels(message: str) -> str:
    """Name the fields in a message as their forms do."""
    return _FIELD_NAME.sub(lambda found: _FIELD_LABELS[found[0]], message)


def corrected(fields: Line, zone: str | None) -> str:
    """Write the fields of an override, with its times on the event's own clock."""
    line, parts = {"all_day": False, **fields, "timezone": zone or "UTC"}, []
    for name, value in fields.items():
        if name in ("starts_at", "ends_at") and value:
            value = moment(line, name) + " UTC" * (not zone)
        elif isinstance(value, bool | list):
            value = ", ".join(value) if isinstance(value, list) else "yes" if value else "no"
        if name != "all_day":
            parts.append(f"{in_labels(name).capitalize()}: {'none' if value is None else value}")
    return "; ".join(parts)


def foretold(effect: Effect) -> str:
    return _effect(effect, "would be")


def told(effect: Effect) -> str:
    return _effect(effect, "")


def _effect(effect: Effect, verb: str) -> str:
    counts = {
        "added to the calendar": len(effect.added),
        "joined to another": len(effect.joined),
        "taken off the calendar": len(effect.removed),
        "changed": len(effect.changed),
    }
    parts = [f"{counted(n, 'event')} {verb} {words}" for words, n in counts.items() if n]
    return " ".join((", ".join(parts) or f"No coming event {verb} changed").split()) + "."


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def duration(span: timedelta) -> str:
    seconds = abs(span.total_seconds())
    for unit, size, least in _UNITS:
        if seconds >= size * least:
            return counted(round(seconds / size), unit)
    return counted(round(seconds), "second")


def relative(instant: datetime, now: datetime) -> str:
    if abs(instant - now) < timedelta(minutes=1):
        return "just now" if instant <= now else "in a moment"
    return f"{duration(now - instant)} ago" if instant < now else f"in {duration(instant - now)}"


def utc(instant: datetime) -> str:
    instant = instant.astimezone(UTC)
    return f"{instant.day} {instant:%b %Y, %H:%M} UTC"


def sentence(message: str) -> str:
    """Return an error message as a sentence. One that starts with a name keeps its case."""
    first, last = message.partition(" ")[0], message.rpartition(" ")[2]
    text = message[:1].upper() + message[1:] if first.isalpha() else message
    is_address = "/" in last  # a full stop would be copied with it
    return text if is_address or text.endswith((".", "?", "…")) else f"{text}."


def assignments(values: Line) -> str:
    return " ".join(f"{name}={value}" for name, value in values.items())


def day(when: date) -> str:
    return f"{when:%a} {when.day} {when:%b %Y}"


def local(line: Line, field: str = "starts_at") -> datetime:
    """Return one of an event's or a listing's instants on the clock of its own zone."""
    return datetime.fromisoformat(line[field]).astimezone(ZoneInfo(line["timezone"]))


def clock(line: Line) -> str:
    return f"{local(line):%H:%M}"


def moment(line: Line, field: str = "starts_at") -> str:
    if not line.get(field):
        return ""
    instant = local(line, field)
    return day(instant) if line["all_day"] else f"{day(instant)}, {instant:%H:%M}"


def until(line: Line) -> str:
    """Return the end as briefly as the start allows: a time, a day, both, or nothing."""
    if not line["ends_at"]:
        return ""
    start, end = local(line), local(line, "ends_at")
    if end == start:
        return ""
    if line["all_day"]:
        return day(end)
    is_that_night = (end - NIGHT - timedelta(minutes=1)).date() <= start.date()
    return f"{end:%H:%M}" if is_that_night else moment(line, "ends_at")


def when(line: Line) -> str:
    return " – ".join(filter(None, (moment(line), until(line))))


def price(line: Line) -> str:
    if line["is_free"]:
        return "Free"
    low, high = (
        "" if line[name] is None else f"{line[name]:,.2f}".removesuffix(".00")
        for name in ("min_price", "max_price")
    )
    if not low and not high:
        return ""
    amount = f"up to {high}" if not low else low if high in ("", low) else f"{low}–{high}"
    return f"{amount} {line['currency'] or ''}".strip()


def whereabouts(venue: Line) -> str:
    """Return a venue's address, and its town unless the address has it."""
    address, city = venue["address"] or "", venue["city"] or ""
    return ", ".join(filter(None, (address, "" if city in address else city)))


def place(venue: Line) -> str:
    return ", ".join(filter(None, (venue["name"], venue.get("room"), venue["city"])))
