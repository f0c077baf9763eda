"""What the reader of written places changes in the calendar that 0.1.0 made, and no more."""

from eventcrawl.exporters.fields import is_approximate

READ_ON_OPENING = {
    "Storytime": ("Otley Library", None, "Otley"),
    "Code Club": ("Otley Library", None, "Otley"),
    "Old Maps": ("Otley Library", "Reading Room", "Otley"),
    "Poets of the Canal": ("Copper Rooms", None, "Leeds"),
    "Paper Boats": ("Copper Rooms", None, "Leeds"),
}
"""The name, room and town that events have before any new crawl, by title."""

REREAD = {*READ_ON_OPENING, "Family History Talk"}
"""The events whose place reads differently."""

ONE_PLACE = {
    "ven_ebb76910e3743aa2": "ven_4ee59790b19ac1a1",  # "Reading Room, Otley Library"
    "ven_12214384b7d7e9d9": "ven_8edc0fc15167e5ac",  # "Copper Rooms, 90 Canal Road, Leeds"
}
"""Venues that were taken for another place than the one that they name."""


def with_one_id_a_place(events):
    return {
        key: event | {"venue": ONE_PLACE.get(event["venue"], event["venue"])}
        for key, event in events.items()
    }


def without_town_centre(event):
    venue = event["venue_data"]
    unplaced = venue | {"latitude": None, "longitude": None}
    return event | {"venue_data": unplaced} if is_approximate(venue) else event
