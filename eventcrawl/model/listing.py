"""A listing: what one source says about one occurrence."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import UTC, date, datetime, time, timedelta
from typing import Any, Literal
from zoneinfo import ZoneInfo

from eventcrawl.model.instants import format_instant

Status = Literal["scheduled", "cancelled", "postponed", "rescheduled"]

_GRAVEST_FIRST: tuple[Status, ...] = ("cancelled", "postponed", "rescheduled")

ASSUMED_LENGTH = timedelta(hours=3)
"""How long a timed listing with no end counts as running."""

NIGHT = timedelta(hours=6)  # an event that ends by 06:00 is not on that day's calendar

ONLINE = "Online"
UNNAMED = "TBA"

# Keys of a venue's metadata.
ASSUMED = "assumed"  # which of "name" and "city" the listing itself did not say
APPROXIMATE = "approximate"  # an event's coordinates are only its town's
TOWN_CENTRE = "town_centre"  # given where the town's name alone would lead to another town
AS_WRITTEN = "as_written"  # the source's own wording of the fields that were tidied

IDENTIFYING = ("name", "room", "address", "city", "latitude", "longitude")

HYBRID = "hybrid"
"""The key of a listing's metadata which says that it can be attended both there and online."""


def is_approximate(venue: Mapping[str, Any]) -> bool:
    """Whether the coordinates in a line's `venue_data` are only its town's."""
    return bool((venue.get("metadata") or {}).get(APPROXIMATE))


@dataclass(slots=True, kw_only=True)
class VenueData:
    """`room` is the listing's own; the other fields describe the whole venue."""

    name: str
    room: str | None = None
    address: str | None = None
    city: str | None = None
    country: str | None = None  # ISO 3166-1 alpha-2 where the country is recognised
    latitude: float | None = None
    longitude: float | None = None
    external_id: str | None = None
    place_id: str | None = None
    metadata: dict[str, Any] = field(default_factory=dict)

    @property
    def assumed(self) -> frozenset[str]:
        parts = self.metadata.get(ASSUMED)
        return frozenset(map(str, parts)) if isinstance(parts, list) else frozenset()

    @property
    def name_and_room(self) -> str:
        return f"{self.name}, {self.room}" if self.room else self.name

    @property
    def as_written(self) -> VenueData:
        """The venue before it was read. Ids are made of this, so no word list can change one."""
        written = self.metadata.get(AS_WRITTEN)
        return replace(self, **written, metadata={}) if written else self

    def keep_written(self, written: VenueData) -> None:
        """Make `as_written` give `written`."""
        fields = {name: getattr(written, name) for name in IDENTIFYING}
        differing = {name: value for name, value in fields.items() if value != getattr(self, name)}
        others = {key: value for key, value in self.metadata.items() if key != AS_WRITTEN}
        self.metadata = others | {AS_WRITTEN: differing} if differing else others

    def without_room(self) -> dict[str, Any]:
        """Return the fields that describe the whole venue."""
        return {name: getattr(self, name) for name in self.__slots__ if name != "room"}


@dataclass(slots=True, kw_only=True)
class Performer:
    name: str
    external_id: str | None = None
    metadata: dict[str, Any] = field(default_factory=dict)


@dataclass(slots=True, kw_only=True)
class Movie:
    """The film that a showtime screens."""

    title: str
    original_title: str | None = None
    year: int | None = None
    runtime: int | None = None  # minutes
    external_id: str | None = None
    tmdb_id: int | None = None


@dataclass(slots=True, kw_only=True)
class Listing:
    """One source's claim about one occurrence. Times are aware and in UTC.

    An all-day listing starts at local midnight, and its `ends_at`, if any, begins its last day.
    """

    source: str
    external_id: str
    title: str
    starts_at: datetime
    ends_at: datetime | None = None
    timezone: str
    all_day: bool = False
    status: Status = "scheduled"
    sold_out: bool = False
    online: bool = False  # and nowhere else
    venue_data: VenueData
    description: str | None = None
    source_url: str | None = None
    ticket_url: str | None = None
    image_url: str | None = None
    is_ticketed: bool = False
    is_free: bool = False
    min_price: float | None = None
    max_price: float | None = None
    currency: str | None = None
    category: str | None = None
    performers: list[Performer] = field(default_factory=list)
    movie: Movie | None = None
    title_translations: dict[str, str] = field(default_factory=dict)
    description_translations: dict[str, str] = field(default_factory=dict)
    metadata: dict[str, Any] = field(default_factory=dict)

    @property
    def local_start(self) -> datetime:
        return self.starts_at.astimezone(ZoneInfo(self.timezone))

    @property
    def local_days(self) -> tuple[date, date]:
        """The first and the last day on which a calendar shows it."""
        first = self.local_start.date()
        if not self.ends_at:
            return first, first
        end = self.ends_at.astimezone(ZoneInfo(self.timezone))
        return first, max(first, (end if self.all_day else end - NIGHT).date())

    @property
    def over_at(self) -> datetime:
        """The instant from which the listing is past."""
        if not self.all_day:
            return self.ends_at or self.starts_at + ASSUMED_LENGTH
        zone = ZoneInfo(self.timezone)
        last_day = (self.ends_at or self.starts_at).astimezone(zone).date()
        return datetime.combine(last_day + timedelta(days=1), time(), zone).astimezone(UTC)

    def to_json(self) -> dict[str, Any]:
        """Return the feed line, without `event_id`."""
        line = _fields(self)
        line["starts_at"] = format_instant(self.starts_at)
        line["ends_at"] = self.ends_at and format_instant(self.ends_at)
        line["venue_data"] = _fields(self.venue_data)
        line["performers"] = [_fields(performer) for performer in self.performers]
        line["movie"] = self.movie and _fields(self.movie)
        return line

    @classmethod
    def from_json(cls, line: dict[str, Any]) -> Listing:
        """Undo `to_json`. Nothing is checked: outside data goes through `extract.unify`."""
        values = dict(line)
        values["starts_at"] = datetime.fromisoformat(line["starts_at"])
        values["ends_at"] = line.get("ends_at") and datetime.fromisoformat(line["ends_at"])
        values["venue_data"] = VenueData(**line["venue_data"])
        values["performers"] = [Performer(**row) for row in line.get("performers", ())]
        values["movie"] = line.get("movie") and Movie(**line["movie"])
        return cls(**values)


def gravest(*statuses: str | None) -> Status:
    """Return the status that wins. Templates often say "scheduled" whatever has happened."""
    return next((status for status in _GRAVEST_FIRST if status in statuses), "scheduled")


def _fields(record: Listing | VenueData | Performer | Movie) -> dict[str, Any]:
    return {name: getattr(record, name) for name in record.__slots__}
