"""The word lists under [fields]: what programmers call the parts of an event, best first."""

from __future__ import annotations

import re
from functools import lru_cache

from eventcrawl.parsing.words import keys, listed

TITLE = listed("fields", "title")
START = listed("fields", "start")
DAY = listed("fields", "day") + listed("fields", "vague_day")
CLOCK = listed("fields", "clock")
DOORS = listed("fields", "doors")
END = listed("fields", "end")
INSTANT = listed("fields", "instant")
ZONE = listed("fields", "zone")
ALL_DAY = listed("fields", "all_day")
NO_DATE = listed("fields", "no_date")
ID = listed("fields", "id")
URL = listed("fields", "url")
SLUG = listed("fields", "slug")
TICKETS = listed("fields", "tickets")
IMAGE = listed("fields", "image")
DESCRIPTION = listed("fields", "description")
PRICE = listed("fields", "price")
CURRENCY = listed("fields", "currency")
STATUS = listed("fields", "status")
CANCELLED = listed("fields", "cancelled")
POSTPONED = listed("fields", "postponed")
RESCHEDULED = listed("fields", "rescheduled")
SOLD_OUT = listed("fields", "sold_out")
IS_ONLINE = listed("fields", "is_online")
PERFORMERS = listed("fields", "performers")
CATEGORY = listed("fields", "category")
NAMED_VENUE = listed("fields", "venue")
VENUE = NAMED_VENUE + listed("fields", "place")
VENUE_NAME = listed("fields", "venue_name")
ADDRESS = listed("fields", "address")
CITY = listed("fields", "city")
COUNTRY = listed("fields", "country")
POSITION = listed("fields", "position")
LATITUDE = listed("fields", "latitude")
LONGITUDE = listed("fields", "longitude")
WRAPPERS = listed("fields", "wrappers")
OCCURRENCES = listed("fields", "occurrences")
SLOTS = listed("fields", "slots")
LABEL = listed("fields", "label")
PRODUCTION = listed("fields", "production")

_JOINTS = re.compile(r"(?<=[^\W_])[ _-]+")
_NAMES = {_JOINTS.sub("", name): name for key in keys("fields") for name in listed("fields", key)}


@lru_cache(maxsize=4096)
def name_of(key: str) -> str | None:
    """Return the name above that a key spells, in any letter case and however it is joined."""
    return _NAMES.get(_JOINTS.sub("", key).lower())
