"""iCalendar text to components, one line at a time, so that a bad line costs only itself."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

_FOLD = re.compile(r"\n[ \t]")
_BREAK = re.compile(r"\r*+\n|\r++")
_LINE = re.compile(r'([A-Za-z][\w-]*+)((?:;(?:"[^"]*+"|[^:"])*+)?):(.*)')
# Outlook and others leave zone names such as (UTC+01:00) Berlin unquoted, colon and all.
_UNQUOTED_ZONE = re.compile(r'(;TZID=)([^";:]*+:\d\d(?!\d)[^";:]*+)(?=[;:])', re.IGNORECASE)
_PARAMETER = re.compile(r';([\w-]++)=(?:"([^"]*+)"|([^;]*+))')
_ESCAPE = re.compile(r"\\([\\,;:nN\"])")
_TOP_LEVEL = ("VEVENT", "VTIMEZONE", "VTODO", "VJOURNAL", "VFREEBUSY", "VVENUE")


class Property(NamedTuple):
    value: str
    written_parameters: str = ""

    def parameter(self, name: str) -> str | None:
        for key, quoted, bare in _PARAMETER.findall(self.written_parameters):
            if key.upper() == name:
                return str(quoted or bare)
        return None

    @property
    def text(self) -> str:
        text = self.value
        if (self.parameter("ENCODING") or "").upper() == "QUOTED-PRINTABLE":
            import quopri

            text = quopri.decodestring(text.encode(errors="replace")).decode(errors="replace")
        return _ESCAPE.sub(lambda match: "\n" if match[1] in "nN" else match[1], text).strip()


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
    for line in _FOLD.sub("", _BREAK.sub("\n", text)).split("\n"):
        if line.startswith(("DT", "EXDATE", "RDATE", "RECURRENCE")):
            line = _UNQUOTED_ZONE.sub(r'\1"\2"', line, count=1)
        if match := _LINE.match(line) or _LINE.match(line.replace('"', "")):
            yield match[1].upper(), Property(match[3], match[2])
