"""How two listings' places stand to each other, by their names, lessons and people's decisions."""

from __future__ import annotations

from typing import NamedTuple

from eventcrawl.matching.corroboration import shared_link
from eventcrawl.matching.lessons import Lesson, Lessons, Topic
from eventcrawl.matching.listing_records import ListingRecord
from eventcrawl.matching.rulings import VenueRulings
from eventcrawl.matching.title_words import COMMON
from eventcrawl.matching.venue_evidence import far_apart, head_word, other_room
from eventcrawl.matching.venue_records import VenueRecord, in_one_town
from eventcrawl.matching.venues import Relation, is_room_of, relate_venues

VENUES_SPLIT = "a person split their venues"

_TELLING_LETTERS = 8


class Standing(NamedTuple):
    relation: Relation
    reason: str
    lesson: Lesson | None = None


def relate_places(
    a: ListingRecord, b: ListingRecord, rulings: VenueRulings, lessons: Lessons
) -> Standing:
    """A person's decision beats a lesson, and a lesson beats the names."""
    here, there = a.venue, b.venue
    ruling = rulings.ruling(here.key, there.key)
    if ruling:
        return Standing(Relation.SAME, "a person merged their venues")
    if ruling is False:
        if is_room_of(here, there) or is_room_of(there, here):
            return Standing(Relation.RELATED, "one venue is a room of the other")
        return Standing(Relation.APART, VENUES_SPLIT)
    relation, lesson = relate_venues(here, there), None
    if relation in (Relation.UNKNOWN, Relation.UNRELATED) and (
        _names_venue(a, there) or _names_venue(b, here)
    ):
        relation = Relation.RELATED
    if relation is Relation.APART and is_sold_elsewhere(a, b, lessons):
        relation = Relation.UNRELATED
    # A source knows its own places apart, and a film is on at many.
    if relation is not Relation.SAME and not (a.key[0] == b.key[0] or a.screening or b.screening):
        lesson = lessons.find(Topic.ONE_PLACE, here.place, there.place)
        if lesson and not (far_apart(*in_one_town(here, there)) or other_room(here, there)):
            relation = Relation.RELATED
        else:
            lesson = lessons.find(Topic.TWO_PLACES, here.place, there.place)
    return Standing(relation, f"{relation}: {here.name!r} and {there.name!r}", lesson)


def is_sold_elsewhere(a: ListingRecord, b: ListingRecord, lessons: Lessons) -> bool:
    """Whether two sources link one start to one show's page, in one town.

    If their venues differ, one then gives its box office or its own house for the hall.
    """
    if a.key[0] == b.key[0] or a.starts[0] != b.starts[0] or a.at_cinema or b.at_cinema:
        return False
    if any(lessons.find(Topic.WIDESPREAD_TITLE, x.name) for x in (a, b)):
        return False
    here, there = in_one_town(a.venue, b.venue)
    return here.city == there.city and shared_link(a, b, lessons) is not None


def _names_venue(record: ListingRecord, venue: VenueRecord) -> bool:
    """Whether the title has the venue's name; if it gives no place itself, a long first word."""
    if venue.placeholder:
        return False
    title = record.written_title.words
    if len(venue.words) > 1 and set(venue.words).issubset(title):
        return True
    head = head_word(venue)
    telling = len(head) >= _TELLING_LETTERS and head not in COMMON and "name" not in venue.assumed
    return telling and not record.names_a_place and head in title
