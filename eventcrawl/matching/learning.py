"""Draw lessons from the traits of all listings, whatever their order."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from itertools import combinations
from typing import NamedTuple

from eventcrawl.matching import venue_names
from eventcrawl.matching.lessons import CALENDAR, Lesson, Topic
from eventcrawl.matching.listing_records import ListingRecord, series_of
from eventcrawl.matching.title_words import COMMON, ROUTINE

FREQUENT_FROM = 6
"""Shows that hold a word; in a large calendar, one in TITLES_PER_FREQUENT."""
TITLES_PER_FREQUENT = 500
MANY_TITLES = 500
WIDESPREAD_FROM = 3
"""Places with unrelated names that have one title on one day."""
GENERAL_FROM = 3
"""Titles to which one source gives one link or description."""
SHARED_SHOWS = 2
CLASHES = 3
_MAX_NAMESAKES = 50  # places that share a word or a show are compared in pairs

_Shows = dict[int, set[str]]  # a place's titles, by the minute of their start


class Traits(NamedTuple):
    """The little of a listing that lessons are drawn from. A missing text is empty."""

    source: str
    title: str
    place: str
    assumed: bool  # the place is only the source's own name
    relayed: bool  # a film or a match, which many places show at once
    minute: int
    day: int
    clock: str
    links: str  # with spaces between them
    opening: str

    @property
    def series(self) -> str:
        return series_of(self.source, self.title, self.place, self.clock)

    def is_near(self, other: Traits) -> bool:
        """Whether they are on one day, so that a decision about them bears on their series."""
        return self.day == other.day

    def subjects(self) -> set[str]:
        """Return all that a lesson which bears on this listing may be about."""
        words, links = self.title.split(), self.links.split()
        return {*words, *links, self.title, self.place, self.opening, self.series, CALENDAR}


def traits_of(record: ListingRecord) -> Traits:
    return Traits(
        source=record.key[0],
        title=record.name,
        place=record.venue.place,
        assumed="name" in record.venue.assumed,
        relayed=record.at_cinema or record.written_title.is_match,
        minute=record.starts[0].minute,
        day=record.starts[0].day,
        clock=record.clock,
        links=" ".join(record.links),
        opening=record.opening,
    )


def learn(calendar: Collection[Traits]) -> list[Lesson]:
    """Return what the current listings teach."""
    frequent = _frequent_words(calendar)
    widespread = _widespread_titles(calendar)
    is_large = len({each.title for each in calendar}) >= MANY_TITLES
    texts = {
        Topic.MANY_TITLES: {CALENDAR} if is_large else set(),
        Topic.FREQUENT_WORD: frequent,
        Topic.WIDESPREAD_TITLE: widespread,
        Topic.GENERAL_LINK: _general(calendar, lambda each: each.links.split()),
        Topic.STOCK_TEXT: _general(calendar, lambda each: [each.opening] if each.opening else []),
    }

    def is_distinctive(title: str) -> bool:
        words = set(title.split())
        rare = len(words - COMMON - frequent)
        return title not in widespread and rare >= (1 if ROUTINE.isdisjoint(words) else 2)

    lessons = [Lesson(topic, (text,)) for topic, found in texts.items() for text in found]
    return [*lessons, *_about_places(calendar, is_distinctive)]


def _frequent_words(calendar: Iterable[Traits]) -> set[str]:
    """Count a series once, and one show once however many ways its title is written."""
    first_days: dict[str, int] = {}
    for each in calendar:
        first_days[each.title] = min(each.day, first_days.get(each.title, each.day))
    days: defaultdict[str, set[int]] = defaultdict(set)
    for title, day in first_days.items():
        for word in title.split():
            days[word].add(day)
    least = max(FREQUENT_FROM, len(first_days) // TITLES_PER_FREQUENT)
    return {word for word, held in days.items() if len(held) >= least} - COMMON


def _widespread_titles(calendar: Iterable[Traits]) -> set[str]:
    places: defaultdict[tuple[str, int], set[str]] = defaultdict(set)
    for each in calendar:
        if each.place and not each.assumed:
            places[each.title, each.day].add(each.place)
    return {
        title
        for (title, _), held in places.items()
        if len(held) >= WIDESPREAD_FROM and _count_unrelated(held) >= WIDESPREAD_FROM
    }


def _count_unrelated(places: set[str]) -> int:
    """Count the names that share no word with an earlier one. An address is no further name."""
    seen: set[str] = set()
    count = 0
    for place in sorted(places):
        words = _telling(place)
        count += bool(words) and seen.isdisjoint(words) and not any(map(str.isdigit, words))
        seen |= words
    return count


def _telling(place: str) -> set[str]:
    return set(place.split()) - venue_names.COMMON


def _general(calendar: Iterable[Traits], texts_of: Callable[[Traits], list[str]]) -> set[str]:
    """Return the texts that one source gives to several titles, or to two unrelated ones."""
    titles: defaultdict[tuple[str, str], set[str]] = defaultdict(set)
    for each in calendar:
        for text in texts_of(each):
            titles[each.source, text].add(each.title)
    return {
        text
        for (_, text), held in titles.items()
        if len(held) >= GENERAL_FROM or (len(held) == 2 and not _are_akin(*held))
    }


def _are_akin(a: str, b: str) -> bool:
    return not (set(a.split()) - COMMON).isdisjoint(b.split())


def _about_places(
    calendar: Collection[Traits], is_distinctive: Callable[[str], bool]
) -> Iterator[Lesson]:
    """Weigh the shows that two names share against the hours at which they differ."""
    timed = [each for each in calendar if each.place and each.clock]
    shows: defaultdict[str, _Shows] = defaultdict(lambda: defaultdict(set))
    hosts: defaultdict[tuple[str, int], set[str]] = defaultdict(set)
    for each in timed:
        shows[each.place][each.minute].add(each.title)
        hosts[each.title, each.minute].add(each.place)
    namesakes: defaultdict[str, set[str]] = defaultdict(set)
    for place in (place for place, held in shows.items() if len(held) >= CLASHES):
        for word in _telling(place):
            namesakes[word].add(place)
    pairs = {
        pair
        for places in (*hosts.values(), *namesakes.values())
        if 1 < len(places) <= _MAX_NAMESAKES
        for pair in combinations(sorted(places), 2)
    }
    relayed = {each.title for each in timed if each.relayed}
    named = {each.place for each in timed if not each.assumed}
    for a, b in pairs:
        shared, clashes = _compare_programmes(shows[a], shows[b])
        telling = sorted(filter(is_distinctive, shared - relayed))
        if len(telling) >= SHARED_SHOWS and len(telling) > len(clashes):
            yield Lesson(Topic.ONE_PLACE, (a, b), f"{telling[0]!r} and {telling[1]!r}")
        elif len(clashes) >= CLASHES * max(1, len(telling)) and a in named and b in named:
            yield Lesson(Topic.TWO_PLACES, (a, b), "{!r} and {!r}".format(*min(clashes)))


def _compare_programmes(a: _Shows, b: _Shows) -> tuple[set[str], set[tuple[str, str]]]:
    """Return the titles that both have at one start, and the pairs that they have instead."""
    shared: set[str] = set()
    clashes = set()
    for minute in a.keys() & b.keys():
        here, there = a[minute], b[minute]
        shared |= here & there
        if here.isdisjoint(there) and not _are_akin(" ".join(here), " ".join(there)):
            clashes.add((min(here), min(there)))
    return shared, clashes
