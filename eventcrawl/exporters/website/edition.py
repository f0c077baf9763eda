"""All that one publication shows, with a default for whatever the calendar file leaves out."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from typing import TypeVar
from urllib.parse import urlencode
from zoneinfo import ZoneInfo

from eventcrawl.curation.calendar_file import CalendarFile
from eventcrawl.exporters.public import Extent, Line, public_line
from eventcrawl.exporters.website.agenda import weekends
from eventcrawl.exporters.website.language import Language
from eventcrawl.exporters.website.shows import Programme, Show, Subject
from eventcrawl.exporters.website.theme import Theme
from eventcrawl.lookups.services.base import LookupService
from eventcrawl.parsing.links import host_name
from eventcrawl.parsing.text import printable

T = TypeVar("T")


class Edition:
    """The calendar at one moment. It keeps only the public part of each export line."""

    def __init__(
        self,
        calendar: CalendarFile,
        events: Iterable[Line],
        *,
        now: datetime,
        source_names: Mapping[str, str],
        credited: Sequence[LookupService],
    ) -> None:
        self.look, self.url, self.credited = calendar.site, calendar.url, credited
        self.theme = Theme(self.look)
        self._source_names = source_names
        # Google's terms forbid showing its coordinates on another maker's map.
        self._maps_by_google = self.look.maps == "google" or any(
            service.name == "google_places" for service in credited
        )
        feeds = {
            key: Subject(_title(name), f"feeds/{key}") for key, name in calendar.feed_titles.items()
        }
        lines, memberships, extent = [], [], Extent(self.look.excerpt, self.look.images)
        for event in events:
            lines.append(public_line(event, extent))
            memberships.append(
                [feeds[k] for k, feed in calendar.feeds.items() if feed.matches(event)]
            )

        self.zone = ZoneInfo(calendar.timezone or _commonest(x["timezone"] for x in lines) or "UTC")
        self.now = now.astimezone(self.zone)
        self.today = self.now.date()
        country = calendar.country or _commonest(x["venue_data"]["country"] for x in lines)
        self.language = Language(calendar.language or "en", country, self.today, self.theme.words())
        self.weekends = weekends(self.today, self.language.locale)

        programme = Programme(lines, self.zone)
        self.shows, self.venues, self.towns = programme.shows, programme.venues, programme.towns
        self.feeds = list(feeds.values())
        for show, members in zip(self.shows, memberships, strict=True):
            show.feeds = members
            for feed in members:
                feed.shows.append(show)
        town = _commonest(show.town for show in self.shows)
        self.name = calendar.name or (
            self.language.say("whats_on_in", town=town.name)
            if town
            else self.language.say("whats_on")
        )

    def address(self, path: str) -> str:
        """Return a file's whole address or, if the site's is unknown, its path."""
        return f"{self.url}/{path}" if self.url else path

    def title_of(self, feed: Subject | None) -> str:
        return f"{feed.name} · {self.name}" if feed else self.name

    def where(self, show: Show) -> str:
        """Return the place in a few words."""
        if show.line["online"]:
            return self.language.say("online")
        town = show.town.name if show.town and len(self.towns) > 1 else ""
        parts = dict.fromkeys(filter(None, (show.place, town)))
        return ", ".join(parts) or self.language.say("place_unknown")

    def street(self, show: Show) -> str:
        """Return what follows a venue's name: its address, neighbourhood and town, each once."""
        venue, parts = show.line["venue_data"], list[str]()
        for part in filter(None, (venue["address"], venue["neighbourhood"], venue["city"])):
            if not any(f", {part}" in f", {said}" for said in (venue["name"], *parts)):
                parts.append(part)
        return ", ".join(parts)

    def when(self, show: Show) -> str:
        """Return the start and the end in full."""
        language = self.language
        text = language.moment(show.start, all_day=show.all_day)
        if show.end and show.last_day > show.first_day:
            text += f" – {language.moment(show.end, all_day=show.all_day)}"
        elif show.end and not show.all_day:
            text += f" – {language.clock(show.end)}"
        return f"{text} {show.zone}".rstrip()

    def headline(self, show: Show) -> str:
        """Return the title for places that show no badge beside it."""
        return f"{self.language.say(show.status)}: {show.title}" if show.status else show.title

    def sources(self, show: Show) -> list[tuple[str, str | None]]:
        """Return the name of each source that lists a show, and its page there."""
        links: dict[str, str | None] = {}
        for listing in show.line["listings"]:
            slug, link = listing["source"], listing["source_url"]
            name = printable(self._source_names.get(slug) or slug)
            name = host_name(name) if "://" in name else _title(name) if name == slug else name
            links[name] = links.get(name) or link
        return list(links.items())

    def map_link(self, show: Show) -> str | None:
        venue = show.line["venue_data"]
        latitude, longitude = venue["latitude"], venue["longitude"]
        if show.venue is None:
            return None
        # OpenStreetMap finds nothing if a query names a place that it lacks, so it gets the street.
        name = venue["name"] if self._maps_by_google or not venue["address"] else None
        town = None if (venue["city"] or "") in (venue["address"] or "") else venue["city"]
        words = ", ".join(filter(None, (name, venue["address"], town)))
        if self._maps_by_google:
            query = words if latitude is None else f"{latitude},{longitude}"
            return f"https://www.google.com/maps/search/?{urlencode({'api': 1, 'query': query})}"
        if latitude is None:
            return f"https://www.openstreetmap.org/search?{urlencode({'query': words})}"
        pin = f"?mlat={latitude}&mlon={longitude}#map=17/{latitude}/{longitude}"
        return f"https://www.openstreetmap.org/{pin}"


def _commonest(values: Iterable[T | None]) -> T | None:
    counts = Counter(filter(None, values))
    return max(counts, key=counts.__getitem__, default=None)


def _title(name: str) -> str:
    """Write a key such as `live_music` as words. What a person wrote with capitals stays."""
    return name.replace("_", " ").replace("-", " ").capitalize() if name.islower() else name
