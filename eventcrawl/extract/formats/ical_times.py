"""iCalendar dates, and the zones that they name."""

from __future__ import annotations

import re
from datetime import datetime, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo

from icalendar import Timezone

from eventcrawl.extract.formats.ical_lines import Component, Property
from eventcrawl.extract.formats.recurrence import rule_parts
from eventcrawl.model.context import Context
from eventcrawl.parsing.dates import Moment, read_moment
from eventcrawl.parsing.places import zone_name

MAX_ZONES = 20  # that a feed defines for itself

_OBSERVANCE = ("DTSTART", "TZOFFSETFROM", "TZOFFSETTO", "RRULE")
_YEARLY = re.compile(
    r"BYDAY=(?:-1|\+?[1-4])[A-Z]{2};(?:BYHOUR=\d;)?(?:BYMINUTE=0;)?BYMONTH=(?:[1-9]|1[0-2]);"
    r"FREQ=YEARLY(?:;INTERVAL=1)?(?:;UNTIL=\w+)?(?:;WKST=\w+)?"
)
_OFFSET = re.compile(r"(?:UTC|GMT)?([+-])(1[0-4]|0?\d):?([0-5]\d)?(?:00)?")


class CalendarTimes:
    """Reads the dates of one calendar. A time comes back naive only if no zone is known."""

    def __init__(self, calendar: Component, context: Context) -> None:
        self._definitions = {
            child.text("TZID"): child for child in calendar.children if child.name == "VTIMEZONE"
        }
        self._zones: dict[str, tzinfo | None] = {}
        self._given = _named(context.timezone)
        own = _named(calendar.text("X-WR-TIMEZONE") or calendar.text("TIMEZONE-ID"))
        self.own_zone = None if own is None or own.key in ("UTC", "Etc/UTC") else own
        self.default = self.own_zone or self._given
        # The Events Calendar labels wall times with WordPress's zone, often left at UTC or a
        # fixed offset.
        self._offsets_are_wall_time = "ECPv" in calendar.text("PRODID")

    def read(self, found: Property | None, default: tzinfo | None = None) -> Moment | None:
        return self.read_value(found.value, found, default) if found else None

    def read_value(
        self, text: str, found: Property, default: tzinfo | None = None
    ) -> Moment | None:
        moment = read_moment(text)
        if not isinstance(moment, datetime):
            return moment
        if found.parameter("VALUE") == "DATE" and not (moment.hour or moment.minute):
            return moment.date()
        if moment.tzinfo:
            return moment
        name = found.parameter("TZID")
        return moment.replace(tzinfo=(name and self._zone(name)) or default or self.default)

    def _zone(self, name: str) -> tzinfo | None:
        if name not in self._zones:
            self._zones[name] = self._find_zone(name)
        return self._zones[name]

    def _find_zone(self, name: str) -> tzinfo | None:
        if self._offsets_are_wall_time and self._given and name.startswith("UTC"):
            return self._given
        definition = self._definitions.get(name)
        if zone := _named(name) or (definition and _named(definition.text("X-LIC-LOCATION"))):
            return zone
        if definition and len(self._zones) < MAX_ZONES and (defined := _defined(definition)):
            return defined
        offset = _offset(name)
        return None if offset is None else timezone(offset)


def _defined(definition: Component) -> tzinfo | None:
    """Build a zone from a VTIMEZONE's latest observances, if their rules are of the usual kind."""
    lines = []
    for observance in definition.children[-4:]:
        rule = rule_parts(observance.text("RRULE"))
        if rule and not _YEARLY.fullmatch(";".join(f"{k}={rule[k]}" for k in sorted(rule))):
            return None
        lines.append(f"BEGIN:{observance.name}")
        lines += [found.line for name in _OBSERVANCE for found in observance.all(name)[:1]]
        lines.append(f"END:{observance.name}")
    # `Timezone.from_ical` would remember the zone under its name, so parse only its parts.
    zone = Timezone(TZID="own")
    try:
        for part in Timezone.from_ical("\n".join(lines), multiple=True):
            zone.add_component(part)
        defined: tzinfo = zone.to_tz(lookup_tzid=False)
        defined.utcoffset(datetime(2000, 1, 1))
    except (ValueError, KeyError, TypeError, AttributeError, IndexError, AssertionError):
        return None
    return defined


def _named(text: str | None) -> ZoneInfo | None:
    name = zone_name(text)
    return ZoneInfo(name) if name else None


def _offset(text: str) -> timedelta | None:
    match = _OFFSET.fullmatch(text)
    if not match:
        return None
    offset = timedelta(hours=int(match[2]), minutes=int(match[3] or 0))
    return -offset if match[1] == "-" else offset
