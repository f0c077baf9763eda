"""Offsets that a template stamped on local time, found out by the times that the page shows."""

from __future__ import annotations

from datetime import datetime, time, timedelta
from zoneinfo import ZoneInfo

from eventcrawl.extract.page import Page
from eventcrawl.extract.readers import Draft
from eventcrawl.extract.readers.shown import clocks_in, shown_lines
from eventcrawl.model.context import Context
from eventcrawl.parsing.places import zone_of_country
from eventcrawl.parsing.text import fold

_NIGHT = range(1, 7)


def correct_offsets(drafts: list[Draft], page: Page, context: Context) -> None:
    """Drop the offsets that contradict the venue's zone, if the page shows the times as written.

    One template writes a whole page, so its events decide together.
    """
    suspects = [(draft, zone) for draft in drafts if (zone := _contradicted(draft, context))]
    if not suspects:
        return
    shown = clocks_in(" ".join(shown_lines(page)))
    written = converted = 0
    for draft, zone in suspects:
        for moment in (draft["starts_at"], draft.get("ends_at")):
            if isinstance(moment, datetime) and moment.tzinfo:
                local = moment.astimezone(zone)
                as_written = (moment.hour, moment.minute) in shown
                as_converted = (local.hour, local.minute) in shown
                written += as_written and not as_converted and moment.hour not in _NIGHT
                converted += as_converted and not as_written
    # Midnight UTC throughout is how a database writes a day with no time.
    only_days = all(draft["starts_at"].time() == time() for draft, _ in suspects) and (
        len(suspects) > 2 or bool(shown) or _local_hour(*suspects[0]) in _NIGHT
    )
    if written > 2 * converted or (only_days and not converted):
        for draft, _ in suspects:
            draft.setdefault("metadata", {})["written_start"] = draft["starts_at"].isoformat()
            for key in ("starts_at", "ends_at"):
                if isinstance(draft.get(key), datetime):
                    draft[key] = draft[key].replace(tzinfo=None)


def _local_hour(draft: Draft, zone: ZoneInfo) -> int:
    return int(draft["starts_at"].astimezone(zone).hour)


def _contradicted(draft: Draft, context: Context) -> ZoneInfo | None:
    """Return the event's zone if its start has an offset that cannot be that zone's."""
    start = draft.get("starts_at")
    if not isinstance(start, datetime) or start.tzinfo is None:
        return None
    venue = draft.get("venue_data") or {}
    name = draft.get("timezone") or context.timezone
    if not name:
        return None
    zone = ZoneInfo(name)
    if start.astimezone(zone).utcoffset() == start.utcoffset():
        return None
    if start.utcoffset() == timedelta() or draft.get("timezone"):
        return zone
    # Elsewhere in a wide country, or on a tour, another offset is simply right.
    if venue.get("country") and zone_of_country(venue["country"]) == name:
        return zone
    if venue.get("city"):
        return zone if fold(venue["city"]) == fold(context.city or "") else None
    seasons = {zone.utcoffset(datetime(start.year, month, 1)) for month in (1, 7)}
    is_own_stage = not (venue.get("name") or venue.get("address"))
    in_one_zone = zone_of_country(context.country) == name
    return zone if is_own_stage or (in_one_zone and start.utcoffset() in seasons) else None
