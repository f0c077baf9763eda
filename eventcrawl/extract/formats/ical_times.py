"""iCalendar dates and lengths, and the zones that they name."""

from __future__ import annotations

import re
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from typing import NamedTuple

from icalendar import Timezone

from eventcrawl.extract.formats.ical_lines import Component, Property
from eventcrawl.extract.formats.ical_zone_names import (
    abbreviates,
    described_zone,
    named_zone,
    read_offset,
)
from eventcrawl.extract.formats.recurrence import rule_parts
from eventcrawl.model.context import Context
from eventcrawl.model.failures import Rejected
from eventcrawl.parsing.dates import Moment, day_of, read_moment
from eventcrawl.parsing.durations import read_iso_duration
from eventcrawl.parsing.locations.reading import read_place

MAX_ZONES = 20  # that a feed defines for itself

_OBSERVANCE = ("DTSTART", "TZOFFSETFROM", "TZOFFSETTO", "RRULE")
_YEARLY = re.compile(
    r"BYDAY=(?:-1|\+?[1-4])[A-Z]{2};(?:BYHOUR=\d;)?(?:BYMINUTE=0;)?BYMONTH=(?:[1-9]|1[0-2]);"
    r"FREQ=YEARLY(?:;INTERVAL=1)?(?:;UNTIL=\w+)?(?:;WKST=\w+)?"
)
_BEFORE_1900 = re.compile(r"1[0-8]\d{6}(T\d{6}Z?)?")
_PLACES_READ = 30
_DAY = timedelta(days=1)
_DAY_EDGES = (time(), time(23, 59), time(23, 59, 59))


class Length(NamedTuple):
    """How long an entry lasts: so far on the wall clock, and then so much real time."""

    wall: timedelta = timedelta()
    exact: timedelta = timedelta()

    @property
    def total(self) -> timedelta:
        return self.wall + self.exact

    def end(self, start: Moment) -> Moment | None:
        """Return the end of a timed entry, or the last day of an all-day one."""
        if not isinstance(start, datetime):
            return start + (self.total - _DAY) if self.total > timedelta() else None
        if self.total <= timedelta():
            return start
        end = start + self.wall if self.wall else start
        if self.exact and end.tzinfo:
            return (end.astimezone(UTC) + self.exact).astimezone(end.tzinfo)
        return end + self.exact


def read_length(text: str) -> Length | None:
    """Read a DURATION, whose days follow the wall clock and whose hours do not (RFC 5545 3.3.6)."""
    total = read_iso_duration(text) if text else None
    if total is None:
        return None
    days = read_iso_duration(text.upper().partition("T")[0]) or timedelta()
    return Length(days, total - days)


def zone_of(moment: Moment | None) -> tzinfo | None:
    return moment.tzinfo if isinstance(moment, datetime) else None


class CalendarTimes:
    """Reads the dates of one calendar.

    A time comes back naive only if no zone is known. An unknown TZID raises Rejected.
    """

    def __init__(self, calendar: Component, context: Context) -> None:
        self._definitions = {
            child.text("TZID").lower(): child
            for child in calendar.children
            if child.name == "VTIMEZONE"
        }
        self._zones: dict[str, tzinfo | None] = {}
        self._year = context.now.year
        self._given = named_zone(context.timezone)
        name = calendar.text("X-WR-TIMEZONE") or calendar.text("TIMEZONE-ID")
        if self._given and abbreviates(name, self._given, self._year):
            name = self._given.key
        own = (named_zone(name) or described_zone(name, self._given, self._year)) if name else None
        self.own_zone = None if own is None or own.key in ("UTC", "Etc/UTC") else own
        if self.own_zone and self._given and self._is_belied(calendar, context.country):
            self.own_zone = None
        self.default = self.own_zone or self._given
        # The Events Calendar labels wall times with WordPress's zone, often left at UTC or a
        # fixed offset.
        self._offsets_are_wall_time = "ECPv" in calendar.text("PRODID")

    def _is_belied(self, calendar: Component, country: str | None) -> bool:
        """Whether the entries' towns are in the source's zone and none in the calendar's own.

        Programs that make feeds for many cities often write one zone on all of them.
        """
        assert self.own_zone and self._given
        if self.own_zone.key == self._given.key:
            return False
        texts = [child.text("LOCATION") for child in calendar.children[:_PLACES_READ]]
        towns = (read_place(text, country).known_town for text in texts if text)
        zones = {town.zone for town in towns if town}
        return self._given.key in zones and self.own_zone.key not in zones

    def start(self, event: Component) -> Moment | None:
        found = event.first("DTSTART")
        start = self.read(found)
        # Anniversaries begin in their true year, or in 1604 if it is not known.
        if start is None and found and event.all("RRULE"):
            start = self._placed(_read_old(found.value.strip()), found, None)
        flag = event.text("X-MICROSOFT-CDO-ALLDAYEVENT").upper()
        if isinstance(start, datetime) and flag == "TRUE":
            return (start + _DAY / 2).date()  # midnight, though perhaps written in UTC
        return start

    def length(self, event: Component, start: Moment, *, repeats: bool) -> Length | None:
        """The dates of an entry that `repeats` all end at one hour, whatever the clocks do."""
        try:
            end = self.read(event.first("DTEND"), zone_of(start))
        except Rejected:
            return None
        if end is None:
            return read_length(event.text("DURATION"))
        if not isinstance(start, datetime):
            return Length(day_of(end + _DAY / 2 if isinstance(end, datetime) else end) - start)
        if not isinstance(end, datetime):
            return Length(end - start.date()) if start.time() == time() else None
        if start.tzinfo and end.tzinfo and not repeats:
            return Length(exact=end.astimezone(UTC) - start.astimezone(UTC))
        return Length(self.aligned(end, start) - start)

    def read(self, found: Property | None, default: tzinfo | None = None) -> Moment | None:
        return self.read_value(found.value, found, default) if found else None

    def read_value(
        self, text: str, found: Property, default: tzinfo | None = None
    ) -> Moment | None:
        return self._placed(read_moment(text), found, default)

    def aligned(self, moment: Moment, start: Moment) -> Moment:
        """Return `moment` in the form and zone of `start`, so that the two can be compared."""
        if not isinstance(start, datetime):
            return self.meant_day(moment)
        if not isinstance(moment, datetime):
            return datetime.combine(moment, start.timetz())
        if moment.tzinfo and start.tzinfo:
            return moment.astimezone(start.tzinfo)
        return moment.replace(tzinfo=start.tzinfo)

    def meant_day(self, moment: Moment) -> date:
        """Return the day of a moment that may be a local day's first or last, written in UTC."""
        if isinstance(moment, datetime) and moment.tzinfo is UTC:
            if moment.time() in _DAY_EDGES:
                return moment.date()
            if self.default:
                return moment.astimezone(self.default).date()
            # An evening in UTC is the midnight after it, east of Greenwich.
            return (moment + timedelta(hours=11 if moment.minute % 30 == 0 else -11)).date()
        return day_of(moment)

    def _placed(
        self, moment: Moment | None, found: Property, default: tzinfo | None
    ) -> Moment | None:
        if not isinstance(moment, datetime):
            return moment
        if found.parameter("VALUE") == "DATE" and not (moment.hour or moment.minute):
            return moment.date()
        if moment.tzinfo:
            return moment
        name = found.parameter("TZID")
        return moment.replace(tzinfo=self._zone(name) if name else default or self.default)

    def _zone(self, name: str) -> tzinfo:
        if name not in self._zones:
            self._zones[name] = self._find_zone(name)
        if zone := self._zones[name]:
            return zone
        raise Rejected("bad_timezone", f"the feed does not say what zone {name[:80]!r} is")

    def _find_zone(self, name: str) -> tzinfo | None:
        if self._offsets_are_wall_time and self._given and name.startswith("UTC"):
            return self._given
        definition = self._definitions.get(name.lower())
        if self.default and not definition and abbreviates(name, self.default, self._year):
            return self.default
        location = definition.text("X-LIC-LOCATION") if definition else None
        if zone := named_zone(name) or named_zone(location):
            return zone
        if definition and len(self._zones) < MAX_ZONES and (defined := _defined(definition)):
            return defined
        if (offset := read_offset(name)) is not None:
            return timezone(offset)
        return described_zone(name, self.default, self._year)


def _read_old(text: str) -> Moment | None:
    if match := _BEFORE_1900.fullmatch(text):
        with suppress(ValueError):
            return datetime.fromisoformat(text) if match[1] else date.fromisoformat(text)
    return None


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
