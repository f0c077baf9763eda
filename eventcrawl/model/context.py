"""What is known about a page before it is read."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import datetime


@dataclass(frozen=True, slots=True, kw_only=True)
class Context:
    """The clock, and the defaults for whatever a row leaves unsaid."""

    source: str
    now: datetime
    url: str = ""  # relative links resolve against it
    timezone: str | None = None
    language: str | None = None
    city: str | None = None
    country: str | None = None
    venue: str | None = None
    site: str | None = None  # what the site that led to a feed calls itself
