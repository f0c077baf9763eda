"""What an export line says of its place beyond what is stored."""

from __future__ import annotations

from typing import Any

from eventcrawl.model.listing import APPROXIMATE, ONLINE, VenueData
from eventcrawl.parsing.locations.venues import town_centre


def with_place(line: dict[str, Any]) -> dict[str, Any]:
    """Give a stored line `online`, a `room`, and its town's coordinates if it has no others.

    Those coordinates are never stored, so no matching, geocoding or revision can depend on them.
    """
    venue = line["venue_data"]
    venue.setdefault("room", None)
    if not line.setdefault("online", venue["name"] == ONLINE) and venue["latitude"] is None:
        fields = {name: value for name, value in venue.items() if name != "id"}
        if centre := town_centre(VenueData(**fields), line["timezone"]):
            venue["latitude"], venue["longitude"] = centre
            venue["metadata"][APPROXIMATE] = True
    return line
