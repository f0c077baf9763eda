"""Apply the fields that a person set to a merged event."""

from __future__ import annotations

from dataclasses import replace
from datetime import UTC, datetime, time, timedelta
from typing import Any
from zoneinfo import ZoneInfo

from eventcrawl.model.event import BY_HAND, Event
from eventcrawl.model.listing import Listing, VenueData
from eventcrawl.parsing.locations.venues import Locale, name_venue, settle_venue
from eventcrawl.storage.sql.encoding import venue_listing_id

_OFF_IF_EMPTY = ("keep", "venue")
_TRACED_AS = {"start_time": "starts_at", "end_time": "ends_at", "venue": "venue_data"}


def set_fields(event: Event, fields: dict[str, Any]) -> None:
    """Change an event in place. Its venue, room and tags are only marked as set by hand."""
    if not fields:
        return
    fields = {name: value for name, value in fields.items() if value or name not in _OFF_IF_EMPTY}
    own = {name: value for name, value in fields.items() if name in Listing.__slots__}
    own |= {x: datetime.fromisoformat(own[x]) for x in ("starts_at", "ends_at") if own.get(x)}
    before, chosen = event.chosen, replace(event.chosen, **own)
    if "start_time" in fields and "starts_at" not in fields:
        chosen.starts_at, chosen.all_day = _on_first_day(chosen, fields["start_time"]), False
    if "ends_at" not in fields:
        chosen.ends_at = _end(before, chosen, fields.get("end_time"))
    if chosen.ends_at and chosen.ends_at < chosen.starts_at:
        chosen.ends_at = None
    event.chosen, event.notice = chosen, fields.get("notice", event.notice)
    names = [_TRACED_AS.get(name, name) for name in fields]
    event.provenance = event.provenance | dict.fromkeys(names, BY_HAND)


def written_venue(text: str, listed: Listing) -> tuple[dict[str, Any], bool]:
    """Return the `venue_data` of a place that no source lists, and whether it is online.

    It is in the town that was `listed`, unless the text names another.
    """
    locale = Locale(listed.venue_data.city, listed.venue_data.country, listed.timezone)
    venue, online, _ = settle_venue(VenueData(name=""), locale, written=text)
    name_venue(venue, None)
    line = {"id": venue_listing_id(f"{BY_HAND}:{text}:{venue.city}")} | venue.without_room()
    return line | ({"room": venue.room} if venue.room else {}), online


def _on_first_day(listing: Listing, clock: str) -> datetime:
    start = listing.local_start
    return datetime.combine(start.date(), time.fromisoformat(clock), start.tzinfo).astimezone(UTC)


def _end(before: Listing, moved: Listing, clock: str | None) -> datetime | None:
    """Return the end at a time of day, else the one that keeps the event's length."""
    zone = ZoneInfo(moved.timezone)
    if clock and not moved.all_day:
        end = _on_first_day(moved, clock).astimezone(zone)
        return (end + timedelta(days=end <= moved.starts_at)).astimezone(UTC)
    if before.ends_at is None:
        return None
    if moved.all_day != before.all_day:  # a run of several days keeps its last one
        first, last = before.local_days
        day, at = (
            moved.local_start.date() + (last - first),
            time() if moved.all_day else time(23, 59),
        )
        return datetime.combine(day, at, zone).astimezone(UTC) if last > first else None
    if not moved.all_day:
        return moved.starts_at + (before.ends_at - before.starts_at)
    days = before.ends_at.astimezone(zone) - before.local_start  # on the wall: clocks may change
    return (moved.local_start + days).astimezone(UTC)
