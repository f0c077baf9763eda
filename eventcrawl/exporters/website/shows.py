"""An event as the website shows it: its address, its local times and its place."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from itertools import pairwise
from zoneinfo import ZoneInfo

from eventcrawl.exporters.public import Line
from eventcrawl.matching.venue_records import prepare_venue
from eventcrawl.model.listing import UNNAMED, Listing, VenueData
from eventcrawl.parsing.text import fold

LONG_RUN_DAYS = 5
"""An event that is on for this many days is listed among the exhibitions, not on each day."""

_OPENING_HOURS = timedelta(hours=4)


@dataclass(slots=True, eq=False)
class Subject:
    """A feed, venue or town that has a page at `stem` + `.html`."""

    name: str
    stem: str
    note: str = ""
    shows: list[Show] = field(default_factory=list, repr=False)

    @property
    def path(self) -> str:
        return f"{self.stem}.html"


@dataclass(slots=True, eq=False, kw_only=True)
class Show:
    """`line` is the event's public line. Times are on the clock that the pages show."""

    line: Line
    id: str
    title: str
    path: str
    start: datetime
    end: datetime | None
    all_day: bool
    first_day: date
    last_day: date
    over: int  # epoch seconds
    zone: str  # its abbreviation, if the clock is not the calendar's
    status: str  # "" if it is simply scheduled
    place: str  # "" if it is unknown or online
    venue: Subject | None
    town: Subject | None
    feeds: list[Subject] = field(default_factory=list)
    series: list[Show] = field(default_factory=list, repr=False)  # by start, with this one
    is_daily: bool = False  # one day of an exhibition that its source lists day by day

    @property
    def is_long(self) -> bool:
        return (self.last_day - self.first_day).days + 1 >= LONG_RUN_DAYS


class Programme:
    """Every show by start, with the venues and towns where they are."""

    def __init__(self, lines: Iterable[Line], zone: ZoneInfo) -> None:
        self._zone = zone
        self._venues: dict[str, Subject | None] = {}
        self._towns: dict[str, Subject] = {}
        self.shows = [self._show(line) for line in lines]
        series = defaultdict(list)
        for show in self.shows:
            series[show.line["series_id"]].append(show)
            for subject in filter(None, (show.venue, show.town)):
                subject.shows.append(show)
        for dates in series.values():
            is_daily = _is_daily(dates)
            for show in dates:
                show.series, show.is_daily = dates, is_daily
        self.venues = sorted(filter(None, self._venues.values()), key=lambda x: fold(x.name))
        self.towns = sorted(self._towns.values(), key=lambda town: town.stem)

    def _show(self, line: Line) -> Show:
        start, venue = datetime.fromisoformat(line["starts_at"]), line["venue_data"]
        end = line["ends_at"] and datetime.fromisoformat(line["ends_at"])
        is_online = bool(line["online"])
        # A place's own clock is the one on its door; an online event has no door.
        zone = self._zone if is_online and not line["all_day"] else ZoneInfo(line["timezone"])
        times = Listing(
            source="",
            external_id="",
            title="",
            starts_at=start,
            ends_at=end,
            timezone=zone.key,
            all_day=line["all_day"],
            venue_data=VenueData(name=""),
        )
        start = times.local_start
        is_foreign = start.utcoffset() != start.astimezone(self._zone).utcoffset()
        first_day, last_day = times.local_days
        return Show(
            line=line,
            id=line["id"],
            title=line["title"],
            path=event_path(line["id"]),
            start=start,
            end=end.astimezone(zone) if end and end > start else None,
            all_day=line["all_day"],
            first_day=first_day,
            last_day=last_day,
            over=int(times.over_at.timestamp()),
            zone=(start.tzname() or "") if is_foreign and not line["all_day"] else "",
            status="" if line["status"] == "scheduled" else line["status"],
            place="" if is_online or venue["name"] == UNNAMED else venue["name"],
            venue=None if is_online else self._venue(venue),
            town=None if is_online else self._town(venue["city"]),
        )

    def _venue(self, venue: Line) -> Subject | None:
        if venue["id"] not in self._venues:
            facts = ("name", "address", "city", "country", "latitude", "longitude")
            record = prepare_venue("", VenueData(**{name: venue[name] for name in facts}))
            subject = Subject(venue["name"], f"venues/{venue['id']}", venue["city"] or "")
            self._venues[venue["id"]] = None if record.placeholder else subject
        return self._venues[venue["id"]]

    def _town(self, name: str | None) -> Subject | None:
        if not name or not (slug := fold(name)[:80].replace(" ", "-")):
            return None
        if slug not in self._towns:
            self._towns[slug] = Subject(name, f"towns/{slug}")
        return self._towns[slug]


def event_path(event_id: str) -> str:
    """An address holds the id alone, so that it outlasts a change of title or date."""
    return f"events/{event_id}.html"


def _is_daily(dates: list[Show]) -> bool:
    """Whether a series is open for hours on end, on most days of a week."""
    if len(dates) < LONG_RUN_DAYS or any(a.first_day == b.first_day for a, b in pairwise(dates)):
        return False
    is_dense = (dates[LONG_RUN_DAYS - 1].first_day - dates[0].first_day).days <= 7
    return is_dense and all(
        show.all_day or (show.end and show.end - show.start >= _OPENING_HOURS) for show in dates
    )
