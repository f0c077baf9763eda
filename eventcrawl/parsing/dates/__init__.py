"""Dates and times as people and machines write them."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from eventcrawl.parsing.dates.iso import parse_instant
from eventcrawl.parsing.dates.when import When, localize

__all__ = [
    "Shape",
    "When",
    "localize",
    "parse_instant",
    "parse_when",
    "parse_when_rows",
    "scan_text",
]

_DOTTED = re.compile(r"(\d\d?)\.(\d\d?)\.(\d{4})(?:,? (\d\d?:\d\d))?")


@dataclass(frozen=True, slots=True)
class Shape:
    has_date: bool
    has_time: bool
    has_weekday: bool
    coverage: float


def parse_when(
    text: str,
    *,
    timezone: str,
    language: str | None = None,
    country: str | None = None,
    now: datetime,
) -> When | None:
    """Read ISO and day.month.year dates."""
    if match := _DOTTED.fullmatch(text.strip()):
        text = f"{match[3]}-{match[2]}-{match[1]} {match[4] or ''}"
    return parse_instant(text, timezone)


def parse_when_rows(
    texts: Iterable[str],
    *,
    timezone: str,
    language: str | None = None,
    country: str | None = None,
    now: datetime,
) -> list[When | None]:
    return [
        parse_when(text, timezone=timezone, language=language, country=country, now=now)
        for text in texts
    ]


def scan_text(text: str, language: str | None = None) -> Shape:
    match = _DOTTED.search(text)
    return Shape(
        bool(match), bool(match and match[4]), False, len(match[0]) / len(text) if match else 0
    )
