"""A listing, prepared for comparison and for finding candidates."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import NamedTuple
from zoneinfo import ZoneInfo

from eventcrawl.matching.corroboration import links_of, opening_of
from eventcrawl.matching.titles import Title, read_title, title_anchors
from eventcrawl.matching.venue_records import VenueRecord, hash_keys, prepare_venue
from eventcrawl.model.listing import Listing
from eventcrawl.parsing.names import words

ListingKey = tuple[str, str]

MAX_GAP = 120
"""Minutes between two starts of one event, such as doors and show time."""

MAX_SCREENING_GAP = 15

EARLIER_STARTS = "_earlier_starts"
"""Where storage notes, in `metadata`, the starts that came before `previous_starts_at`."""

MAX_EARLIER_STARTS = 4

_SLOT = 2 * MAX_GAP
_DAY = 25 * 60  # the longest one, when clocks go back
_DATE_ONLY = 1 << 60
_LONGEST_NIGHT = timedelta(hours=30)
_DAYTIME = range(6, 16)
_ANCHORS_FOR_FILMS = 2
_MAX_TITLES = 4
_HALL_FIELDS = ("auditorium", "hall", "room", "screen")


class Start(NamedTuple):
    """Minutes since 1970, and the local day as an ordinal."""

    minute: int
    day: int


@dataclass(slots=True, eq=False)
class ListingRecord:
    """`starts` holds the start, then those from which the listing was moved.

    `titles` holds the title (a screening's is its film's), then its translations. `name` is
    the words of the first, and `clock` the local time of day, empty if only a date is known.
    """

    key: ListingKey
    venue: VenueRecord
    titles: tuple[Title, ...]
    written_title: Title
    starts: tuple[Start, ...]
    end: int | None
    all_day: bool
    daytime: bool
    multi_day: bool
    screening: bool
    at_cinema: bool
    tmdb_id: int | None
    hall: str | None
    performers: tuple[str, ...]
    name: str
    clock: str
    links: tuple[str, ...]
    description: str
    opening: str
    anchors: tuple[int, ...] = ()

    @property
    def series(self) -> str:
        return series_of(self.key[0], self.name, self.venue.place, self.clock)

    @property
    def names_a_place(self) -> bool:
        return not self.venue.placeholder and "name" not in self.venue.assumed

    @property
    def max_gap(self) -> int:
        return MAX_SCREENING_GAP if self.screening else MAX_GAP

    @property
    def keys(self) -> tuple[int, ...]:
        """Each anchor, in the time slot of each start."""
        if self.all_day:
            return self._in_slots({_DATE_ONLY | start.day << 32 for start in self.starts})
        return self._in_slots({start.minute // _SLOT << 32 for start in self.starts})

    @property
    def probes(self) -> tuple[int, ...]:
        """Each anchor, in every slot where a listing of the same event could start."""
        before, after = (0, _DAY) if self.all_day else (self.max_gap, self.max_gap)
        slots = set()
        for minute, day in self.starts:
            slots.add(_DATE_ONLY | day << 32)
            for slot in range((minute - before) // _SLOT, (minute + after) // _SLOT + 1):
                slots.add(slot << 32)
        return self._in_slots(slots)

    def _in_slots(self, slots: set[int]) -> tuple[int, ...]:
        return tuple([slot | anchor for slot in slots for anchor in self.anchors])


def prepare_listing(listing: Listing) -> ListingRecord:
    """Read what matching needs from a listing, `metadata["previous_starts_at"]` included."""
    venue = prepare_venue(listing.source, listing.venue_data)
    movie = listing.movie
    names: list[str | None] = [listing.title, *sorted(listing.title_translations.values())]
    if movie:
        names = [movie.title or listing.title, movie.original_title]
    titles = tuple(read_title(name) for name in dict.fromkeys(names) if name)[:_MAX_TITLES]
    titles = titles or (read_title(""),)
    zone = ZoneInfo(listing.timezone)
    local = listing.starts_at.astimezone(zone)
    instants = (listing.starts_at, *former_starts(listing))
    halls = (*map(listing.metadata.get, _HALL_FIELDS), listing.venue_data.room)
    record = ListingRecord(
        key=(listing.source, listing.external_id),
        venue=venue,
        titles=titles,
        written_title=read_title(listing.title),
        starts=tuple(Start(_minute(at), at.astimezone(zone).toordinal()) for at in instants),
        end=_minute(listing.ends_at) if listing.ends_at and not listing.all_day else None,
        all_day=listing.all_day,
        daytime=local.hour in _DAYTIME,
        multi_day=is_multi_day(listing),
        screening=movie is not None,
        at_cinema=movie is not None or "cinema" in venue.kinds,
        tmdb_id=movie.tmdb_id if movie else None,
        hall=next(map(str, filter(None, halls)), None),
        performers=tuple(" ".join(words(performer.name)) for performer in listing.performers[:8]),
        name=" ".join(titles[0].words),
        clock="" if listing.all_day else f"{local.hour:02}:{local.minute:02}",
        links=links_of(listing),
        description=listing.description or "",
        opening=opening_of(listing.description or ""),
    )
    about = [anchor for title in record.titles for anchor in title_anchors(title, venue.mentions)]
    # Another listing's town may be only assumed. Films are too widely shown to be sought anywhere.
    anchors = [f"{venue.city if movie else ''}|{anchor}" for anchor in (*about, *record.links)]
    if not movie:
        anchors += [f"{venue.city}|{anchor}" for anchor in about[:_ANCHORS_FOR_FILMS]]
    if record.tmdb_id:
        anchors.append(f"{venue.city}|film {record.tmdb_id}")
    # A multiplex starts dozens of films in one slot, and a large city shows one film in hundreds
    # of halls. So a screening is found by its film, and by its film and venue together.
    film = "".join(record.titles[0].words) if movie else ""
    record.anchors = hash_keys([*anchors, *(place + film for place in venue.anchors)])
    return record


def series_of(source: str, title: str, place: str, clock: str) -> str:
    """Name what the dates of a series have in common."""
    return f"{source}: {title} @ {place} {clock}".strip()


def former_starts(listing: Listing) -> list[datetime]:
    """Return where the listing stood before its source moved it, the latest place first."""
    if not listing.metadata:
        return []
    earlier = listing.metadata.get(EARLIER_STARTS)
    texts = [listing.metadata.get("previous_starts_at")]
    texts += earlier[:MAX_EARLIER_STARTS] if isinstance(earlier, list) else []
    instants = dict.fromkeys(filter(None, (_instant(text, listing) for text in texts)))
    return [instant for instant in instants if instant != listing.starts_at]


def _instant(text: object, listing: Listing) -> datetime | None:
    """Read a former start, local if it has no offset. A timed listing takes no bare date."""
    if not isinstance(text, str) or (len(text) <= len("2027-03-05") and not listing.all_day):
        return None
    try:
        instant = datetime.fromisoformat(text)
    except ValueError:
        return None
    if not 1900 < instant.year < 9999:
        return None
    return instant.replace(tzinfo=instant.tzinfo or ZoneInfo(listing.timezone)).astimezone(UTC)


def is_multi_day(listing: Listing) -> bool:
    """Whether it lasts longer than a night that runs into the next day."""
    return bool(listing.ends_at) and listing.over_at - listing.starts_at > _LONGEST_NIGHT


def gap_between(a: ListingRecord, x: Start, b: ListingRecord, y: Start) -> int | None:
    """Return the minutes between a's start `x` and b's start `y`; None if they are too many."""
    if a.all_day and b.all_day:
        return 0 if x.day == y.day else None
    if a.all_day or b.all_day:
        into_day = y.minute - x.minute if a.all_day else x.minute - y.minute
        return 0 if x.day == y.day and 0 <= into_day <= _DAY else None
    gap = abs(x.minute - y.minute)
    return gap if gap <= (MAX_SCREENING_GAP if a.screening or b.screening else MAX_GAP) else None


def _minute(instant: datetime) -> int:
    return int(instant.timestamp() // 60)
