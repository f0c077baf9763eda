"""iCalendar text to components, one content line at a time, so that a bad line costs only itself.

`icalendar.Calendar` is not used: it drops a whole property for one bad value, and it remembers a
feed's own time zones for every later feed in the process.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

from icalendar.parser import Contentline, Parameters, unescape_backslash

MAX_LINE = 50_000

_BREAK = re.compile(r"[\r\n]++")
_NAME = re.compile(r"[A-Za-z][\w-]*+(?=[;:])")
# Outlook and others leave zone names such as (UTC+01:00) Berlin unquoted, colon and all.
_UNQUOTED_ZONE = re.compile(r'(;TZID=)([^";:]*+:\d\d(?!\d)[^";:]*+)(?=[;:])', re.IGNORECASE)
_TOP_LEVEL = ("VEVENT", "VTIMEZONE", "VTODO", "VJOURNAL", "VFREEBUSY", "VVENUE")
_PLAIN_HEAD = re.compile(r"[A-Za-z_/;=-]{1,100}")
_NO_PARAMETERS = Parameters()


@lru_cache(maxsize=256)  # a feed repeats a few, such as DTSTART;TZID=Europe/London
def _parameters(head: str) -> Parameters:
    return Contentline(f"{head}:").raw_parts()[1]


class Property:
    """A content line, which is parsed only if it is asked for."""

    def __init__(self, line: str) -> None:
        self.line = line

    @cached_property
    def _parts(self) -> tuple[Parameters, str]:
        head, _, value = self.line.partition(":")
        if ";" in head and len(self.line) <= MAX_LINE:
            with suppress(ValueError):
                if _PLAIN_HEAD.fullmatch(head):
                    return _parameters(head), value
                line = _UNQUOTED_ZONE.sub(r'\1"\2"', self.line, count=1)
                return Contentline(line).raw_parts()[1:]
        return _NO_PARAMETERS, value

    @property
    def value(self) -> str:
        return self._parts[1]

    def parameter(self, name: str) -> str | None:
        value = self._parts[0].get(name)
        return ",".join(value) if isinstance(value, list) else value

    @property
    def text(self) -> str:
        text = self.value[:MAX_LINE]
        if (self.parameter("ENCODING") or "").upper() == "QUOTED-PRINTABLE":
            import quopri

            text = quopri.decodestring(text.encode(errors="replace")).decode(errors="replace")
        return str(unescape_backslash(text)).strip()


@dataclass(slots=True)
class Component:
    name: str
    properties: dict[str, list[Property]] = field(default_factory=dict)
    children: list[Component] = field(default_factory=list)

    def all(self, name: str) -> list[Property]:
        return self.properties.get(name, [])

    def first(self, name: str) -> Property | None:
        return next(iter(self.all(name)), None)

    def text(self, name: str) -> str:
        return next((text for found in self.all(name) if (text := found.text)), "")


def read_calendar(text: str) -> Component:
    """Return one calendar with every top-level component in the text that was closed."""
    calendar = Component("VCALENDAR")
    top: Component | None = None
    current = calendar
    for name, found in _lines(text):
        if name not in ("BEGIN", "END"):
            current.properties.setdefault(name, []).append(found)
            continue
        kind = found.value.strip().upper()
        if kind in _TOP_LEVEL or kind == "VCALENDAR":
            if top:
                calendar.children.append(top)
            top = Component(kind) if name == "BEGIN" and kind != "VCALENDAR" else None
            current = top or calendar
        elif name == "BEGIN":
            current = Component(kind)
            (top or Component("")).children.append(current)
        else:
            current = top or calendar
    return calendar


def _lines(text: str) -> Iterator[tuple[str, Property]]:
    unfolded = _BREAK.sub("\n", text).replace("\n ", "").replace("\n\t", "")
    for line in unfolded.split("\n"):
        if name := _NAME.match(line):
            yield name[0].upper(), Property(line)
