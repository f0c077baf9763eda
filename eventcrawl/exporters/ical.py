"""Export lines as an iCalendar file (RFC 5545)."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from datetime import UTC, datetime, timedelta
from typing import Any

from eventcrawl.exporters.fields import exact_position, link, local_time
from eventcrawl.parsing.text import printable

_ESCAPES = str.maketrans({"\\": "\\\\", ";": "\\;", ",": "\\,"})
# CANCELLED is the only way that the format has to take an event off a calendar.
_STATUSES = {
    "cancelled": "CANCELLED",
    "withdrawn": "CANCELLED",
    "merged": "CANCELLED",
    "postponed": "TENTATIVE",
}
_POSTAL = re.compile(r"\S*\d\S*|\b[A-Z]{2,3}\b")  # a postcode or region beside a town
# Many calendar programs do not show STATUS.
_ANNOUNCED = ("cancelled", "postponed")
_ENGLISH = {
    "cancelled": "Cancelled",
    "postponed": "Postponed",
    "sold_out": "Sold out",
    "tickets": "Tickets",
}
_REFRESH = "PT1H"
_HEADING = (
    "BEGIN:VCALENDAR\r\nVERSION:2.0\r\nPRODID:-//eventcrawl//eventcrawl//EN\r\n"
    "CALSCALE:GREGORIAN\r\nMETHOD:PUBLISH\r\n"
)
# A calendar must hold a component (RFC 5545 3.6), and this one shows nothing.
_FILLER = (
    "BEGIN:VTIMEZONE\r\nTZID:UTC\r\nBEGIN:STANDARD\r\nDTSTART:19700101T000000\r\n"
    "TZOFFSETFROM:+0000\r\nTZOFFSETTO:+0000\r\nEND:STANDARD\r\nEND:VTIMEZONE\r\n"
)


def hides_cancelled(user_agent: str) -> bool:
    """Whether a subscriber is Google Calendar, which drops any event whose STATUS is CANCELLED."""
    return "google-calendar" in user_agent.lower()


def write_calendar(
    events: Iterable[dict[str, Any]], *, name: str = "Events", keep_cancelled_visible: bool = False
) -> Iterator[str]:
    components = (write_component(x, keep_cancelled_visible=keep_cancelled_visible) for x in events)
    return wrap_calendar(components, name)


def write_component(
    event: dict[str, Any], *, keep_cancelled_visible: bool, words: Mapping[str, str] = _ENGLISH
) -> str:
    """With `keep_cancelled_visible`, a cancelled show is TENTATIVE, and its title says the rest."""
    return _lines(_properties(event, keep_cancelled_visible, words))


def wrap_calendar(components: Iterable[str], name: str | None) -> Iterator[str]:
    """With no name, a program adds the events to a calendar that its user already has."""
    yield _HEADING + (_lines(_subscription(name)) if name else "")
    is_empty = True
    for component in components:
        is_empty = False
        yield component
    yield (_FILLER if is_empty else "") + "END:VCALENDAR\r\n"


def _lines(properties: Iterable[tuple[str, str | None]]) -> str:
    from icalendar.parser import Contentline  # late: slow to load, and only this format needs it

    lines = (Contentline(f"{name}:{value}") for name, value in properties if value)
    return "".join(line.to_ical().decode() + "\r\n" for line in lines)


def _subscription(name: str) -> Iterator[tuple[str, str]]:
    # RFC 7986, and the older forms that most programs read instead.
    yield "NAME", _text(name)
    yield "X-WR-CALNAME", _text(name)
    yield "REFRESH-INTERVAL;VALUE=DURATION", _REFRESH
    yield "X-PUBLISHED-TTL", _REFRESH


def _properties(
    event: dict[str, Any], keep_cancelled_visible: bool, words: Mapping[str, str]
) -> Iterator[tuple[str, str | None]]:
    venue, status = event.get("venue_data") or {}, event["status"]
    yield "BEGIN", "VEVENT"
    yield "UID", _uid(event["id"])
    yield "SEQUENCE", str(event["sequence"])
    changed = _instant(datetime.fromisoformat(event["updated_at"]))
    yield "DTSTAMP", changed
    yield "LAST-MODIFIED", changed
    yield from _times(event)
    is_kept = keep_cancelled_visible and status == "cancelled"
    yield "STATUS", "TENTATIVE" if is_kept else _STATUSES.get(status, "CONFIRMED")
    notice = words[status] if status in _ANNOUNCED else None
    yield "TRANSP", notice and "TRANSPARENT"
    yield "SUMMARY", _text(": ".join(filter(None, (notice, event.get("title")))))
    yield "DESCRIPTION", _text(_description(event, notice, words))
    yield "LOCATION", _text(location_text(event))
    if position := exact_position(venue):
        yield "GEO", f"{position[0]:.6f};{position[1]:.6f}"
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


def _description(event: dict[str, Any], notice: str | None, words: Mapping[str, str]) -> str:
    tickets = link(event, "ticket_url")
    notices = (notice and f"{notice}.", event.get("sold_out") and f"{words['sold_out']}.")
    parts = (*notices, event.get("description"), tickets and f"{words['tickets']}: {tickets}")
    return "\n\n".join(filter(None, parts))


def location_text(event: dict[str, Any]) -> str:
    """Return the place on one line."""
    venue = event.get("venue_data") or {}
    name, room, address, city = (venue.get(x) or "" for x in ("name", "room", "address", "city"))
    if event.get("online"):
        return name
    named_twice = city in (" ".join(_POSTAL.sub("", part).split()) for part in address.split(","))
    return ", ".join(filter(None, (name, room, address, "" if named_twice else city)))


def _uid(event_id: str) -> str:
    return _text(f"{event_id}@eventcrawl")


def _instant(instant: datetime) -> str:
    return f"{instant.astimezone(UTC):%Y%m%dT%H%M%SZ}"


def _text(text: str | None) -> str:
    return "\\n".join(printable(text or "").translate(_ESCAPES).splitlines())
