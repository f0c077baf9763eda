"""Time zones written after a time: "7pm ET", "19:00 CET", "19:00 GMT+2"."""

from __future__ import annotations

from datetime import UTC, datetime, tzinfo

from eventcrawl.parsing.dates.when import load_zone

# People write EST in July and mean the time in New York, so a word stands for a place.
_PLACES = {
    "UTC": "UTC Z GMT",
    "Europe/London": "BST",
    "Europe/Lisbon": "WET WEST",
    "Europe/Berlin": "CET CEST MEZ MESZ",
    "Europe/Athens": "EET EEST",
    "Europe/Moscow": "MSK",
    "America/St_Johns": "NST NDT",
    "America/Halifax": "AST ADT",
    "America/New_York": "ET EST EDT",
    "America/Chicago": "CT CST CDT",
    "America/Denver": "MT MST MDT",
    "America/Los_Angeles": "PT PST PDT",
    "America/Anchorage": "AKST AKDT",
    "America/Sao_Paulo": "BRT",
    "Pacific/Honolulu": "HST",
    "Pacific/Auckland": "NZST NZDT NZT",
    "Australia/Sydney": "AEST AEDT AET",
    "Australia/Adelaide": "ACST ACDT",
    "Australia/Perth": "AWST",
    "Asia/Tokyo": "JST",
    "Asia/Seoul": "KST",
    "Asia/Singapore": "SGT",
    "Asia/Hong_Kong": "HKT",
    "Africa/Johannesburg": "SAST",
    "": "IST",  # India, Ireland or Israel: read only where it is the local zone's own word
}
ZONE_WORDS = {word: place for place, names in _PLACES.items() for word in names.split()}


def instant_in(wall_time: datetime, written: str | tzinfo | None, local: tzinfo) -> datetime | None:
    """Return the UTC instant of a wall time in the written zone, or else the local one.

    None if the written zone could be several.
    """
    if not isinstance(written, str):
        return wall_time.replace(tzinfo=written or local).astimezone(UTC)
    seasons = (datetime(wall_time.year, month, 1, tzinfo=local) for month in (1, 7))
    if any(written == season.tzname() for season in seasons):
        zone = local
    elif place := ZONE_WORDS.get(written, written):
        zone = load_zone(place)
    else:
        return None
    # When the clocks go back, the abbreviation tells which of the two 01:30s is meant.
    repeated = wall_time.replace(tzinfo=zone, fold=1)
    return (repeated if repeated.tzname() == written else repeated.replace(fold=0)).astimezone(UTC)
