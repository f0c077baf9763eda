"""Export lines as an iCalendar file (RFC 5545)."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from datetime import UTC, datetime, timedelta
from typing import Any

from eventcrawl.exporters.fields import link, local_time
from eventcrawl.parsing.text import printable

_ESCAPES = str.maketrans({"\\": "\\\\", ";": "\\;", ",": "\\,"})
# CANCELLED is the only way that the format has to take an event off a calendar.
_STATUSES = {
    "cancelled": "CANCELLED",
    "withdrawn": "CANCELLED",
    "merged": "CANCELLED",
    "postponed": "TENTATIVE",
}
# Many calendar programs do not show STATUS.
_NOTICES = {"cancelled": "Cancelled.", "postponed": "Postponed."}


def write_calendar(events: Iterable[dict[str, Any]]) -> Iterator[str]:
    from icalendar.parser import Contentline  # late: slow to load, and only this format needs it

    yield (
        "BEGIN:VCALENDAR\r\nVERSION:2.0\r\nPRODID:-//eventcrawl//eventcrawl//EN\r\n"
        "CALSCALE:GREGORIAN\r\nMETHOD:PUBLISH\r\n"
    )
    for event in events:
        lines = (Contentline(f"{name}:{value}") for name, value in _properties(event) if value)
        yield "".join(line.to_ical().decode() + "\r\n" for line in lines)
    yield "END:VCALENDAR\r\n"


def _properties(event: dict[str, Any]) -> Iterator[tuple[str, str | None]]:
    venue, status = event.get("venue_data") or {}, event["status"]
    yield "BEGIN", "VEVENT"
    yield "UID", _uid(event["id"])
    yield "SEQUENCE", str(event["sequence"])
    changed = _instant(datetime.fromisoformat(event["updated_at"]))
    yield "DTSTAMP", changed
    yield "LAST-MODIFIED", changed
    yield from _times(event)
    yield "STATUS", _STATUSES.get(status, "CONFIRMED")
    yield "SUMMARY", _text(event.get("title"))
    yield "DESCRIPTION", _text(_description(event))
    yield "LOCATION", _text(_location(venue))
    if venue.get("latitude") is not None and venue.get("longitude") is not None:
        yield "GEO", f"{venue['latitude']:.6f};{venue['longitude']:.6f}"
    yield "CATEGORIES", _text(event.get("category"))
    yield "URL", link(event, "source_url") or link(event, "ticket_url")
    yield "IMAGE;VALUE=URI", link(event, "image_url")
    yield "X-EVENTCRAWL-STATUS", _text(status)
    if event.get("merged_into"):
        yield "X-EVENTCRAWL-MERGED-INTO", _uid(event["merged_into"])
    yield "END", "VEVENT"


def _times(event: dict[str, Any]) -> Iterator[tuple[str, str]]:
    start, end = local_time(event, "starts_at"), local_time(event, "ends_at")
    if start is None:
        return
    if event.get("all_day"):
        yield "DTSTART;VALUE=DATE", f"{start:%Y%m%d}"
        yield "DTEND;VALUE=DATE", f"{(end or start).date() + timedelta(days=1):%Y%m%d}"
        return
    yield "DTSTART", _instant(start)
    # Compared in UTC: wall clocks repeat an hour each autumn.
    if end and end.astimezone(UTC) > start.astimezone(UTC):
        yield "DTEND", _instant(end)


def _description(event: dict[str, Any]) -> str:
    tickets = link(event, "ticket_url")
    notices = (_NOTICES.get(event["status"]), event.get("sold_out") and "Sold out.")
    parts = (*notices, event.get("description"), tickets and f"Tickets: {tickets}")
    return "\n\n".join(filter(None, parts))


def _location(venue: dict[str, Any]) -> str:
    name, address, city = (venue.get(key) or "" for key in ("name", "address", "city"))
    named_twice = city in (part.strip() for part in address.split(","))
    return ", ".join(filter(None, (name, address, "" if named_twice else city)))


def _uid(event_id: str) -> str:
    return _text(f"{event_id}@eventcrawl")


def _instant(instant: datetime) -> str:
    return f"{instant.astimezone(UTC):%Y%m%dT%H%M%SZ}"


def _text(text: str | None) -> str:
    return "\\n".join(printable(text or "").translate(_ESCAPES).splitlines())
