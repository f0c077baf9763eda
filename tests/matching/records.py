"""Builders of synthetic venues and listings."""

from datetime import UTC, datetime
from zoneinfo import ZoneInfo

from eventcrawl.matching import group_events, prepare_listing
from eventcrawl.model.listing import Listing, Performer, VenueData

ZONE = "Europe/Warsaw"


def place(name, north=None, **fields):
    """A venue in Kraków, `north` metres from a fixed point if that is given."""
    if north is not None:
        fields = {"latitude": 50.04121 + north / 111_200, "longitude": 19.95132} | fields
    return VenueData(name=name, **{"city": "Kraków", "country": "PL"} | fields)


def at(clock, day=5):
    hour, minute = map(int, clock.split(":"))
    return datetime(2027, 3, day, hour, minute, tzinfo=ZoneInfo(ZONE)).astimezone(UTC)


def listing(key, title="Copper Owls", clock="20:00", venue="Klub Lampa", *, day=5, **fields):
    """`key` is a source's letter and then anything, such as "a1". No `clock` means date only."""
    if moved_from := fields.pop("moved_from", None):
        fields["metadata"] = {"previous_starts_at": moved_from.isoformat()}
    return Listing(
        source=key[0],
        external_id=key,
        title=title,
        starts_at=at(clock or "0:00", day),
        all_day=clock is None,
        timezone=ZONE,
        venue_data=place(venue) if isinstance(venue, str) else venue,
        performers=[Performer(name=name) for name in fields.pop("acts", ())],
        **fields,
    )


def grouped(*listings, same=(), different=(), **options):
    """Return the groups as text, such as "a+b c"."""
    same, different = ([((a[0], a), (b[0], b)) for a, b in pairs] for pairs in (same, different))
    grouping = group_events(map(prepare_listing, listings), same, different, **options)
    return " ".join("+".join(key for _, key in group) for group in grouping.groups)
