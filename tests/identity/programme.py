"""A synthetic venue whose programme changes at random each day, and the ways that it may publish it.

Each occurrence has a key that no format shows. That is the truth that ids are held to.
"""

import json
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from itertools import product
from zoneinfo import ZoneInfo

ZONE = ZoneInfo("Europe/Warsaw")
FIRST_MORNING = datetime(2027, 3, 1, 8)  # the clocks change on 28 March
DAY, WEEK, HALF_HOUR = timedelta(days=1), timedelta(weeks=1), timedelta(minutes=30)
SHOWN_AHEAD = 4 * WEEK

_FIRST = "Amber Brass Cobalt Dusty Emerald Frozen Golden Hollow Indigo Jagged Lunar Marble".split()
_SECOND = "Otters Kites Foxes Pilgrims Engines Walnuts Sirens Quarry Bishops Lanterns".split()


@dataclass(frozen=True)
class Show:
    key: str
    link: str  # a series has one for all its dates and branches
    title: str
    venue: str
    start: datetime  # local
    status: str = "scheduled"
    shown: bool = True  # a cancelled show may be taken down
    dated: bool = True  # a postponed show has a placeholder date


class Programme:
    def __init__(self, random, town):
        self.random, self.town, self.now = random, town, FIRST_MORNING
        self.names = [f"{a} {b}" for a, b in product(_FIRST, _SECOND)]
        random.shuffle(self.names)
        self.shows = {}
        for _ in range(8):
            self._announce()
        self._add_series("Pub Quiz", [f"{town} Arms"], timedelta(days=2, hours=11))
        branches = [f"{town} {side} Library" for side in ("North", "South")]
        self._add_series("Story Time", branches, timedelta(days=4, hours=2))

    @property
    def instant(self):
        return self.now.replace(tzinfo=ZONE)

    def listed(self):
        """What the venue's site shows this morning, in no particular order."""
        shows = [show for show in self.expected().values() if show.shown]
        return self.random.sample(shows, len(shows))

    def expected(self):
        """What the calendar should hold, by key."""
        return {key: show for key, show in self.shows.items() if self._is_announced(show)}

    def next_day(self, *, quiet=False):
        self.now += DAY
        ahead = [show for show in self.expected().values() if show.start > self.now + 2 * DAY]
        if quiet:
            return
        if self.random.random() < 0.6 and self.names:
            self._announce()
        if self.random.random() < 0.1:
            self._shift_series(self.random.choice(["pub-quiz", "story-time"]))
        else:
            for show in self.random.sample(ahead, 2):
                self._change(show)

    def _is_announced(self, show):
        return self.now < show.start and (
            show.key == show.link or show.start < self.now + SHOWN_AHEAD
        )

    def _announce(self):
        title = self.names.pop()
        key = title.lower().replace(" ", "-")
        self.shows[key] = Show(key, key, title, f"{self.town} Hall", self._some_evening())

    def _some_evening(self):
        return self.now + self.random.randint(4, 50) * DAY + self.random.randint(20, 26) * HALF_HOUR

    def _add_series(self, title, venues, offset):
        link = title.lower().replace(" ", "-")
        for (number, venue), week in product(enumerate(venues), range(20)):
            key = f"{link}-{number}-{week}"
            self.shows[key] = Show(key, link, title, venue, self.now + offset + week * WEEK)

    def _shift_series(self, link):
        for show in list(self.shows.values()):
            if show.link == link and show.start > self.now and show.shown:
                shift = -HALF_HOUR if show.start.minute else HALF_HOUR
                self.shows[show.key] = replace(show, start=show.start + shift)

    def _change(self, show):
        alone = show.key == show.link
        if show.status == "cancelled":
            changes = [{"shown": False}]
        elif not show.dated:
            changes = [{"dated": True, "status": "scheduled", "start": self._some_evening()}]
        else:
            changes = [{"status": "cancelled"}, None]
            changes += [{"start": self._some_evening()}] * 3 * alone
            changes += [{"status": "postponed", "dated": False}] * alone
            changes += [{"title": show.title.removesuffix(" live") + " live"}] * alone
        if change := self.random.choice(changes):
            self.shows[show.key] = replace(show, **change)
        else:
            del self.shows[show.key]


def written_start(show):
    return show.start if show.dated else datetime(2099, 12, 31, 20)


def as_icalendar(shows, uid):
    events = [
        f"BEGIN:VEVENT\r\nUID:{uid(number, show)}\r\nSUMMARY:{show.title}\r\nLOCATION:{show.venue}\r\n"
        f"DTSTART;TZID=Europe/Warsaw:{written_start(show):%Y%m%dT%H%M%S}\r\n"
        + ("STATUS:CANCELLED\r\n" if show.status == "cancelled" else "")
        + "END:VEVENT\r\n"
        for number, show in enumerate(shows)
    ]
    return f"BEGIN:VCALENDAR\r\nVERSION:2.0\r\n{''.join(events)}END:VCALENDAR\r\n"


def as_page(shows, *, links):
    events = [
        {
            "@type": "Event",
            "name": show.title,
            "startDate": written_start(show).isoformat(),
            "location": {"@type": "Place", "name": show.venue},
            "eventStatus": f"https://schema.org/Event{show.status.title()}",
        }
        | ({"url": f"/shows/{show.link}"} if links else {})
        for show in shows
    ]
    return f'<html><script type="application/ld+json">{json.dumps(events)}</script></html>'
