"""When a merged event takes place and whether it still does, where its listings disagree."""

from __future__ import annotations

from datetime import datetime

from eventcrawl.matching.listing_records import former_starts
from eventcrawl.model.instants import format_instant
from eventcrawl.model.listing import Listing

_GRAVITY = {"scheduled": 0, "rescheduled": 1, "postponed": 2, "cancelled": 3}


def up_to_date(ranked: list[Listing]) -> list[Listing]:
    """Drop the listings that still give a time from which another source has moved the event."""
    moves = [(old, listing) for listing in ranked for old in former_starts(listing)]
    if not moves:
        return ranked
    current = [x for x in ranked if not any(_is_stale(x, old, moved) for old, moved in moves)]
    return current or ranked


def status_giver(ranked: list[Listing], current: list[Listing]) -> Listing:
    """Return the listing with the gravest status.

    A postponement no longer counts once another source has the new date.
    """
    heard = [x for x in ranked if x.status == "cancelled" or any(x is y for y in current)]
    return max(heard, key=lambda listing: _GRAVITY[listing.status])


def find_conflicts(ranked: list[Listing]) -> dict[str, list[dict[str, str]]]:
    """Return what each listing says of the time or the status, if they do not all agree."""
    conflicts = {}
    timed_starts = {listing.starts_at for listing in ranked if not listing.all_day}
    days = {listing.local_start.date() for listing in ranked}
    if len(timed_starts) > 1 or (len(days) > 1 and any(listing.all_day for listing in ranked)):
        conflicts["time"] = [_claim(x, "starts_at", format_instant(x.starts_at)) for x in ranked]
    if len({listing.status.replace("rescheduled", "scheduled") for listing in ranked}) > 1:
        conflicts["status"] = [_claim(x, "status", x.status) for x in ranked]
    return conflicts


def _is_stale(listing: Listing, old: datetime, moved: Listing) -> bool:
    if listing.all_day or moved.all_day:
        zone = listing.local_start.tzinfo
        day = listing.local_start.date()
        return day == old.astimezone(zone).date() and day != moved.local_start.date()
    if old in former_starts(listing):
        return False  # it has left the old time too
    return abs(listing.starts_at - old) < abs(listing.starts_at - moved.starts_at)


def _claim(listing: Listing, field: str, value: str) -> dict[str, str]:
    return {"source": listing.source, "external_id": listing.external_id, field: value}
