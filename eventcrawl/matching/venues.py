"""Whether two venue listings are one place."""

from __future__ import annotations

from collections.abc import Iterable
from enum import StrEnum
from functools import lru_cache, partial
from itertools import product

from eventcrawl.matching.grouping import Grouping, form_groups
from eventcrawl.matching.lessons import NO_LESSONS, Lessons, Topic
from eventcrawl.matching.street_addresses import compare_addresses, parse_address
from eventcrawl.matching.venue_evidence import (
    far_apart,
    head_word,
    is_area,
    is_bare_room,
    least_metres,
    misnumbered,
    other_house,
    other_kind,
    other_label,
    other_landmark,
    other_room,
    own_words,
    share_only_a_town,
    venue_evidence,
)
from eventcrawl.matching.venue_names import ANNEXES, CAMPUS, COMMON, PARTS
from eventcrawl.matching.venue_records import VenueRecord, in_one_town
from eventcrawl.matching.verdicts import SAME_FROM, Comparison, Verdict, unlikely, weigh
from eventcrawl.matching.weights import VENUE_WEIGHTS
from eventcrawl.matching.word_overlap import overlap
from eventcrawl.parsing.names import words

_BEYOND_LESSONS = 0.9
_NAMESAKES = "they may be namesakes in two towns"

_MISPLACED_METRES = 300_000


class Relation(StrEnum):
    """What two venues say about whether events held at them can be one."""

    SAME = "same venue"
    RELATED = "related venues"
    UNKNOWN = "a venue is unknown"
    UNRELATED = "unrelated venue names"
    APART = "different venues"


def compare_venues(a: VenueRecord, b: VenueRecord, lessons: Lessons = NO_LESSONS) -> Comparison:
    """Judge two venue listings. Swapping them changes nothing."""
    one_place = lessons.find(Topic.ONE_PLACE, a.place, b.place)
    verdict, score, reasons = comparison = _compare(a, b, lenient=bool(one_place))
    if verdict is Verdict.DIFFERENT or score >= _BEYOND_LESSONS:
        return comparison
    if lesson := lessons.find(Topic.TWO_PLACES, a.place, b.place):
        if verdict is Verdict.DOUBTFUL:
            return unlikely(*reasons, str(lesson))
        return Comparison(Verdict.DOUBTFUL, score, (*reasons, str(lesson)))
    if one_place and verdict is Verdict.DOUBTFUL:
        if _may_be_one_name(*in_one_town(a, b)):
            verdict, score = Verdict.SAME, max(score, SAME_FROM)
        return Comparison(verdict, score, (*reasons, str(one_place)))
    return comparison


def _may_be_one_name(a: VenueRecord, b: VenueRecord) -> bool:
    """Whether shared shows make them one venue, and not a room, an organiser or a neighbour."""
    names = overlap(a.words, b.words, COMMON)
    if own_words(names.only_a, b) and own_words(names.only_b, a):
        return False
    if (names.only_a or names.only_b) and "name" in a.assumed | b.assumed:
        return False
    beside = not ANNEXES.isdisjoint(names.only_a + names.only_b)
    return not (beside or other_house(a, b) or is_room_of(a, b) or is_room_of(b, a))


def is_room_of(inner: VenueRecord, outer: VenueRecord) -> bool:
    """Whether one venue is written as a part of the other."""
    if outer.placeholder or (outer.room and not inner.room):
        return False
    if _lies_in(inner, outer):
        return True
    added = set(inner.words) - set(outer.words)
    if not set(outer.words).issubset(inner.words):
        return False
    return bool(inner.room and not outer.room) or not PARTS.isdisjoint(added)


def _compare(a: VenueRecord, b: VenueRecord, *, lenient: bool) -> Comparison:
    comparison = weigh(venue_evidence(*in_one_town(a, b)), VENUE_WEIGHTS, lenient=lenient)
    if comparison.verdict is Verdict.SAME and _may_be_namesakes(a, b):
        return Comparison(Verdict.DOUBTFUL, 0.5, (*comparison.reasons, _NAMESAKES))
    return comparison


def _may_be_namesakes(a: VenueRecord, b: VenueRecord) -> bool:
    """Whether only a name joins two towns' venues, and it is common or neither town is sure."""
    if a.city == b.city or (a.position and b.position) or (a.place_id and b.place_id):
        return False
    if compare_addresses(a.address, b.address) == "same":
        return False
    here, there = in_one_town(a, b)
    written = set(words(a.name)).intersection(words(b.name))
    if any(written.issuperset(words(x.city)) for x in (a, b) if x.city):
        return False  # both names hold the town
    return "city" in a.assumed & b.assumed or any(COMMON.issuperset(x.words) for x in (here, there))


def group_venues(
    records: Iterable[VenueRecord],
    same: Iterable[tuple[str, str]] = (),
    different: Iterable[tuple[str, str]] = (),
    lessons: Lessons = NO_LESSONS,
) -> Grouping[str]:
    """Group venue listings. `same` and `different` are people's decisions, as pairs of keys."""
    by_key = {record.key: record for record in records}
    compare = partial(compare_venues, lessons=lessons)
    return form_groups(by_key, same, different, compare, _obstacle)


@lru_cache(maxsize=8192)
def relate_venues(a: VenueRecord, b: VenueRecord) -> Relation:
    """Grade two venues more finely than a verdict does, for the comparison of events."""
    if a.placeholder or b.placeholder:
        return Relation.UNKNOWN
    if _is_one_misplaced(a, b):
        return Relation.UNKNOWN
    here, there = in_one_town(a, b)
    relation = _relate(here, there)
    if relation in (Relation.SAME, Relation.RELATED):
        return Relation.UNKNOWN if here.city == there.city and _may_be_namesakes(a, b) else relation
    # An organiser's name says nothing against the hall that another source gives.
    if "name" in a.assumed ^ b.assumed and not far_apart(here, there):
        return Relation.UNKNOWN
    return relation


def _is_one_misplaced(a: VenueRecord, b: VenueRecord) -> bool:
    """Whether a source's geocoder has found a namesake, far from the town that both are in."""
    is_one_name = a.words == b.words and a.city == b.city and not COMMON.issuperset(a.words)
    return is_one_name and (least_metres(a, b) or 0) > _MISPLACED_METRES


def _relate(a: VenueRecord, b: VenueRecord) -> Relation:
    verdict = _compare(a, b, lenient=True).verdict
    if verdict is Verdict.SAME:
        return Relation.SAME
    if far_apart(a, b):
        return Relation.APART
    if other_room(a, b):
        return Relation.UNRELATED
    if is_area(a) != is_area(b):
        return Relation.UNRELATED
    if compare_addresses(a.address, b.address) == "same" or _lies_in(a, b) or _lies_in(b, a):
        return Relation.RELATED
    metres = least_metres(a, b)
    if metres is None and misnumbered(a, b):
        return Relation.RELATED
    names = overlap(a.words, b.words, COMMON)
    own_a, own_b = own_words(names.only_a, b), own_words(names.only_b, a)
    rivals = any(map(str.isalpha, own_a)) and any(map(str.isalpha, own_b))
    shared = set() if share_only_a_town(a, b, names) else set(names.shared_a) - COMMON
    # Branches begin with their brand; two descriptions of one place share words further on.
    branches = (shared and head_word(a) == head_word(b)) or (len(shared) < 2 and a.kinds & b.kinds)
    if any(_shortens(x, y) or _shortens(y, x) for x in own_a for y in own_b):
        rivals = False
    elif metres is None and "cinema" in a.kinds & b.kinds:
        rivals = rivals or other_landmark(a, b, names)
    if (rivals and branches) or other_label(own_a, own_b):
        return Relation.APART
    if other_house(a, b) and (rivals or metres is None):
        return Relation.APART
    on_campus = not CAMPUS.isdisjoint(names.shared_a)
    named_alike = len(shared) >= (2 if rivals and not on_campus else 1)
    if verdict is Verdict.DOUBTFUL or named_alike or (metres is not None and metres < 50):
        return Relation.RELATED
    return Relation.UNKNOWN if _is_vague(a, b) or _is_vague(b, a) else Relation.UNRELATED


def _shortens(short: str, long: str) -> bool:
    """Whether one word is a clipping of the other, as Alex is of Alexandra."""
    return len(short) > 3 and short.isalpha() and long.startswith(short)


def _lies_in(inner: VenueRecord, outer: VenueRecord) -> bool:
    """Whether one venue gives the other's name as its address."""
    return len(outer.words) > 1 and set(outer.words).issubset(inner.address_words)


def _is_vague(venue: VenueRecord, other: VenueRecord) -> bool:
    """Whether a name, such as "Auditorium", a campus or a bare address, could mean the other."""
    bare_address = parse_address(venue.name, needs_type=True)
    campus = not CAMPUS.isdisjoint(venue.words) and CAMPUS.isdisjoint(other.words)
    return bool(bare_address) or campus or is_bare_room(venue) or COMMON.issuperset(venue.words)


def _obstacle(left: list[VenueRecord], right: list[VenueRecord]) -> str | None:
    """Stop a vague listing, such as a chain's bare name, from bridging two places."""
    for a, b in product(left, right):
        if a.place_id and a.place_id == b.place_id:
            continue
        reason = far_apart(*in_one_town(a, b)) or other_room(a, b)
        if not reason and (relation := relate_venues(a, b)) is not Relation.SAME:
            well_placed = least_metres(a, b) is not None and not (a.place_id or b.place_id)
            if well_placed or other_kind(a, b) or relation in (Relation.APART, Relation.UNRELATED):
                reason = "they do not match"
        if reason:
            return f"{a.name!r} and {b.name!r}: {reason}"
    return None
