"""iCalendar dates, and the zones that they name."""

from __future__ import annotations

import re
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo

from eventcrawl.extract.readers.ical_lines import Component, Property
from eventcrawl.extract.readers.moments import Moment, read_moment
from eventcrawl.extract.readers.recurrence import Expander, rule_parts
from eventcrawl.model.context import Context
from eventcrawl.parsing.places import zone_name

_STAMP = re.compile(r"(\d{4})(\d\d)(\d\d)(?:T(?:(\d\d)(\d\d)(\d\d)?)?)?(Z)?")
_OFFSET = re.compile(r"(?:UTC|GMT)?([+-])(1[0-4]|0?\d):?([0-5]\d)?(?:00)?")


class Clocks:
    """Reads the dates of one calendar. A time comes back naive only if no zone is known."""

    def __init__(self, calendar: Component, context: Context, expander: Expander) -> None:
        self._expander = expander
        self._now = context.now.replace(tzinfo=None)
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
        return found and self.read_value(found.value, found, default)

    def read_value(
        self, text: str, found: Property, default: tzinfo | None = None
    ) -> Moment | None:
        moment = _stamp(text.strip().upper())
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
        if definition and (changes := self._changes(definition)):
            return _DefinedZone(changes)
        offset = _offset(name)
        return None if offset is None else timezone(offset)

    def _changes(self, definition: Component) -> list[tuple[datetime, timedelta]]:
        changes = []
        first, last = self._now - timedelta(days=800), self._now + timedelta(days=800)
        for observance in definition.children[-20:]:
            offset = _offset(observance.text("TZOFFSETTO"))
            start = _stamp(observance.text("DTSTART"), earliest=1)
            if offset is None or not isinstance(start, datetime):
                continue
            start = start.replace(tzinfo=None)
            moments: list[Moment | None] = [start]
            moments += map(_stamp, ",".join(p.value for p in observance.all("RDATE")).split(","))
            rule = rule_parts(observance.text("RRULE"))
            if rule.get("FREQ") == "YEARLY" and "UNTIL" not in rule:
                with suppress(ValueError):
                    recent = start.replace(year=max(start.year, first.year))
                    moments += self._expander.starts(rule, recent, first, last)
            changes += [
                (m.replace(tzinfo=None), offset) for m in moments if isinstance(m, datetime)
            ]
        return sorted(changes)[-50:]


class _DefinedZone(tzinfo):
    """A zone known only from the feed's own VTIMEZONE: the wall times at which offsets begin."""

    def __init__(self, changes: list[tuple[datetime, timedelta]]) -> None:
        self._changes = changes

    def utcoffset(self, moment: datetime | None) -> timedelta:
        wall = moment.replace(tzinfo=None) if moment else datetime.max
        begun = (offset for start, offset in reversed(self._changes) if start <= wall)
        return next(begun, self._changes[0][1])

    def fromutc(self, moment: datetime) -> datetime:
        return moment + self.utcoffset(moment + self.utcoffset(moment))

    def dst(self, moment: datetime | None) -> None:
        return None

    def tzname(self, moment: datetime | None) -> None:
        return None


def _named(text: str | None) -> ZoneInfo | None:
    name = zone_name(text)
    return ZoneInfo(name) if name else None


def _offset(text: str) -> timedelta | None:
    match = _OFFSET.fullmatch(text)
    if not match:
        return None
    offset = timedelta(hours=int(match[2]), minutes=int(match[3] or 0))
    return -offset if match[1] == "-" else offset


def _stamp(text: str, earliest: int = 1900) -> Moment | None:
    match = _STAMP.fullmatch(text)
    if not match:
        return read_moment(text) if "-" in text else None
    year, month, day, hour, minute, second = (int(part or 0) for part in match.groups()[:6])
    if not earliest <= year < 2200 or hour > 24 or minute > 59:
        return None
    try:
        if match[4] is None:
            return date(year, month, day)
        midnight = datetime(year, month, day, tzinfo=UTC if match[7] else None)
    except ValueError:
        return None
    return midnight + timedelta(hours=hour, minutes=minute, seconds=min(second, 59))
