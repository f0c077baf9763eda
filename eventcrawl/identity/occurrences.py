"""What identifies a row, and when two rows are the same occurrence."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import date, datetime
from typing import NamedTuple
from zoneinfo import ZoneInfo

from eventcrawl.model.listing import UNNAMED, Listing, Status, VenueData
from eventcrawl.parsing.links import without_tracking
from eventcrawl.parsing.text import fold


class Whereabouts(NamedTuple):
    """A place as comparable texts; what a row does not say is empty."""

    name: str
    address: str
    town: str
    position: str
    venue_id: str

    @classmethod
    def of(cls, venue: VenueData) -> Whereabouts:
        # Three decimals are about a hundred metres.
        position = "" if venue.latitude is None else f"{venue.latitude:.3f} {venue.longitude:.3f}"
        is_named = "name" not in venue.assumed and venue.name != UNNAMED
        name = venue.name_and_room if is_named else venue.room
        town = None if "city" in venue.assumed else venue.city
        texts = map(comparable, (name, venue.address, town))
        return cls(*texts, position, venue.external_id or "")  # type: ignore[call-arg]

    def fits(self, other: Whereabouts) -> bool:
        """Whether nothing that both say differs."""
        return self == other or all(
            not (mine and theirs) or mine == theirs
            for mine, theirs in zip(self, other, strict=True)
        )


@dataclass(slots=True, eq=False)
class Occurrence:
    """The parts of a listing that say which one it is."""

    external_id: str
    link: str
    title: str
    place: Whereabouts
    written: tuple[str, ...]  # the place's name, address and town before they were read
    starts_at: datetime
    over_at: datetime
    day: date
    all_day: bool
    day_only: bool  # it has neither a time nor an end
    status: Status
    moved_from: datetime | None  # local; where the source says that it stood before

    @classmethod
    def of(cls, listing: Listing) -> Occurrence:
        written = listing.venue_data.as_written
        return cls(
            external_id=listing.external_id,
            link=link_key(listing.source_url) if listing.source_url else "",
            title=comparable(listing.title),
            place=Whereabouts.of(listing.venue_data),
            written=tuple(map(comparable, (written.name_and_room, written.address, written.city))),
            starts_at=listing.starts_at,
            over_at=listing.over_at,
            day=listing.local_start.date(),
            all_day=listing.all_day,
            day_only=listing.all_day and listing.ends_at in (None, listing.starts_at),
            status=listing.status,
            moved_from=_moved_from(listing),
        )

    def is_same(self, other: Occurrence) -> bool:
        """Whether title, place and start agree. A link or an id never makes up for them."""
        return self.title == other.title and self.is_at(other) and self.is_with(other)

    def is_at(self, other: Occurrence) -> bool:
        """Whether the places agree. One that was stored may have been read by other rules."""
        if self.place.fits(other.place):
            return True
        unread = (x.place._replace(name="", address="", town="") for x in (self, other))
        return self.written == other.written and Whereabouts.fits(*unread)

    def is_with(self, other: Occurrence) -> bool:
        """Whether the starts agree, as a day does with any time on it."""
        if self.day_only or other.day_only:
            return self.day == other.day
        return self.starts_at == other.starts_at


def comparable(text: str | None) -> str:
    """Return a text without case, accents and punctuation, unless it is nothing else."""
    return (fold(text) or text) if text else ""


def link_key(link: str) -> str:
    """Return a link without its scheme, `www.` and tracking. Stored ids depend on this."""
    return without_tracking(link).partition("://")[2].removeprefix("www.").rstrip("/")


def _moved_from(listing: Listing) -> datetime | None:
    """A former date without a time is taken to have had the time that the show has now."""
    text = listing.metadata.get("previous_starts_at")
    if not isinstance(text, str):
        return None
    zone = ZoneInfo(listing.timezone)
    try:
        before = datetime.fromisoformat(text)
        if len(text) <= len("2027-03-05"):
            before = datetime.combine(before, listing.local_start.time())
        before = before.astimezone(zone) if before.tzinfo else before.replace(tzinfo=zone)
        return None if before == listing.starts_at else before
    except (ValueError, OverflowError):
        return None
