"""The merged results: an event and a venue, with the origin of each field."""

from __future__ import annotations

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from eventcrawl.model.instants import format_instant
from eventcrawl.model.listing import Listing, VenueData

BY_HAND = "override"
"""The provenance of a field that a person set."""

BY_RULE = "rule"
"""The provenance of a field that a rule set, and why an event that one drops is withdrawn."""

OUTSIDE = "outside_area"
"""Why an event beyond the calendar's area is withdrawn."""


@dataclass(slots=True, kw_only=True)
class Venue:
    """A merged venue. `provenance` maps a field of `chosen` to the source that gave it."""

    chosen: VenueData
    provenance: dict[str, str] = field(default_factory=dict)
    placeholder: bool = False


@dataclass(slots=True, kw_only=True)
class Event:
    """One occurrence, as all of its listings describe it.

    `chosen` holds the winning value of each field, and `provenance` the source that gave it.
    `conflicts` maps "time" or "status" to what each listing says, when they disagree.
    """

    chosen: Listing
    venue_key: str
    listings: list[dict[str, str | None]]
    provenance: dict[str, str] = field(default_factory=dict)
    conflicts: dict[str, list[dict[str, str]]] = field(default_factory=dict)
    previous_starts_at: datetime | None = None
    umbrella: bool = False
    notice: bool = False  # a closure, a term date or a room booking

    def to_json(self) -> dict[str, Any]:
        """Return the export line, without the ids and the revision, which storage gives."""
        line = self.chosen.to_json()
        previous = self.previous_starts_at
        line["previous_starts_at"] = previous and format_instant(previous)
        line["umbrella"] = self.umbrella
        if self.notice:  # a key on every line would give every stored event a new revision
            line["notice"] = True
        line["listings"] = self.listings
        line["provenance"] = self.provenance
        line["conflicts"] = self.conflicts
        return line
