"""Whether two listings are one event."""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache, partial
from itertools import product

from eventcrawl.matching.corroboration import SAME_LINK, corroboration
from eventcrawl.matching.event_rules import (
    TWO_OCCURRENCES,
    find_doubt,
    one_after_another,
    two_occurrences,
    two_things,
    whole_and_part,
)
from eventcrawl.matching.grouping import Grouping, form_groups
from eventcrawl.matching.lessons import NO_LESSONS, Lesson, Lessons, Topic
from eventcrawl.matching.listing_records import ListingKey, ListingRecord, Start, gap_between
from eventcrawl.matching.meeting_places import VENUES_SPLIT, is_sold_elsewhere, relate_places
from eventcrawl.matching.rulings import NO_RULINGS, VenueRulings
from eventcrawl.matching.title_evidence import (
    NOTHING_SHARED,
    OWN_WORDS,
    title_evidence,
    titles_contradict,
)
from eventcrawl.matching.venues import Relation, relate_venues
from eventcrawl.matching.verdicts import (
    SAME_FROM,
    Comparison,
    Evidence,
    Verdict,
    ruled_out,
    unlikely,
    weigh,
)
from eventcrawl.matching.weights import EVENT_WEIGHTS

_TOO_FAR_APART = ruled_out("the starts are too far apart")
_SHARED_BILL = Comparison(
    Verdict.DOUBTFUL, 0.3, ("one source lists two acts at one venue and time",)
)
_ANSWERS = {Topic.TWO_SERIES: Verdict.DIFFERENT, Topic.ONE_SERIES: Verdict.SAME}
_LESSON_MEASURES = {Topic.ONE_PLACE: "hosts the same shows", Topic.TWO_PLACES: "hosts other shows"}
_DOORS = 90  # minutes


def compare_events(
    a: ListingRecord,
    b: ListingRecord,
    venues: VenueRulings = NO_RULINGS,
    lessons: Lessons = NO_LESSONS,
) -> Comparison:
    """Judge two listings. Swapping them changes nothing."""
    return _compare(a, b, venues, lessons) if a.key <= b.key else _compare(b, a, venues, lessons)


# A pair is compared when it is found and again when it is grouped.
@lru_cache(maxsize=4096)
def _compare(
    a: ListingRecord, b: ListingRecord, venues: VenueRulings, lessons: Lessons
) -> Comparison:
    comparison = weigh(event_evidence(a, b, venues, lessons), EVENT_WEIGHTS)
    if comparison.verdict is Verdict.DOUBTFUL:
        for topic, verdict in _ANSWERS.items():
            if lesson := lessons.find(topic, a.series, b.series):
                reasons = (*comparison.reasons, str(lesson))
                same = Comparison(verdict, max(comparison.score, SAME_FROM), reasons)
                return same if verdict is Verdict.SAME else unlikely(*reasons)
    return comparison


def group_events(
    records: Iterable[ListingRecord],
    same: Iterable[tuple[ListingKey, ListingKey]] = (),
    different: Iterable[tuple[ListingKey, ListingKey]] = (),
    venues: VenueRulings = NO_RULINGS,
    lessons: Lessons = NO_LESSONS,
) -> Grouping[ListingKey]:
    """Group listings. `same` and `different` are people's decisions, as pairs of keys."""
    by_key = {record.key: record for record in records}
    compare = partial(compare_events, venues=venues, lessons=lessons)
    obstacle = partial(_obstacle, venues=venues, lessons=lessons)
    return form_groups(by_key, same, different, compare, obstacle)


def event_evidence(
    a: ListingRecord,
    b: ListingRecord,
    venues: VenueRulings = NO_RULINGS,
    lessons: Lessons = NO_LESSONS,
) -> Evidence | Comparison:
    """Return the verdict of a rule if one applies, else the measurements to weigh."""
    if b.key < a.key:
        a, b = b, a
    gap = gap_between(a, a.starts[0], b, b.starts[0])
    moved = gap is None
    if gap is None:
        gaps = [gap_between(a, x, b, y) for x in a.starts for y in b.starts]
        gap = min((gap for gap in gaps if gap is not None), default=None)
        if gap is None:
            return _TOO_FAR_APART
    if reason := two_occurrences(a, b) or one_after_another(a, b) or whole_and_part(a, b):
        return ruled_out(reason)
    relation, place, lesson = relate_places(a, b, venues, lessons)
    one_venue, one_source = relation in (Relation.SAME, Relation.RELATED), a.key[0] == b.key[0]
    if place == VENUES_SPLIT or (not one_venue and (a.screening or b.screening)):
        return ruled_out(place)
    if one_source and not one_venue and a.names_a_place and b.names_a_place:
        return ruled_out(place)
    if set(a.anchors).isdisjoint(b.anchors):
        return ruled_out("neither titles nor venues have enough in common")
    if one_venue and _shared_bill(a, b):
        return _SHARED_BILL
    titles = title_evidence(a, b, one_venue, lessons.frequent_words)
    if titles == NOTHING_SHARED and not gap and _may_be_retitled(a, b):
        if not one_venue:
            return unlikely(NOTHING_SHARED)
        titles = Evidence({"retitled": 1}, [NOTHING_SHARED], OWN_WORDS)
    if isinstance(titles, str):
        return ruled_out(titles) if set(a.performers).isdisjoint(b.performers) else unlikely(titles)

    measures, reasons, _ = titles
    if one_source and two_things(titles, one_venue):
        return unlikely("one source lists both, each with words of its own")
    support = corroboration(a, b, lessons)
    widespread = _widespread(a, b, lessons)
    if one_venue or (SAME_LINK in support and not widespread):
        measures.pop("routine title elsewhere", None)
    elif widespread:
        measures["routine title elsewhere"] = 1
        reasons.append(str(widespread))
    if relation in (Relation.UNRELATED, Relation.APART) and measures.get("routine title elsewhere"):
        return unlikely(f"{widespread or 'a routine title'}; {place}")
    measures |= dict.fromkeys((relation.value, *support), 1)
    reasons += [*support.values(), place]
    if lesson:
        measures[_LESSON_MEASURES[lesson.topic]] = 1
        reasons.append(str(lesson))
    if one_venue:
        measures["same start and venue"] = gap == 0
        evening = not (a.daytime or b.daytime or a.at_cinema or b.at_cinema)
        measures["doors"] = evening and 0 < gap <= _DOORS and measures.get("same lead", 0)
    else:
        measures.pop("headliner", None)
        measures["other start elsewhere"] = gap > 0
    _add_times(titles, a, b, gap, moved)
    return Evidence(measures, reasons, find_doubt(a, b, titles, lessons.knows_rare_words))


def _add_times(
    evidence: Evidence, a: ListingRecord, b: ListingRecord, gap: int, moved: bool
) -> None:
    measures, reasons, _ = evidence
    if a.all_day != b.all_day:
        measures["date only"] = 1
        reasons.append("same day; one gives no hour")
    elif gap:
        measures["hours apart"] = gap / 60
        reasons.append(f"starts {gap} minutes apart")
    else:
        measures["same start"] = 1
        reasons.append("same start")
    if a.end and b.end and a.key[0] != b.key[0]:
        measures["same end" if a.end == b.end else "other end"] = 1
    if moved:
        measures["earlier start"] = 1
        reasons[-1] += ", before one was moved"


def _may_be_retitled(a: ListingRecord, b: ListingRecord) -> bool:
    if a.key[0] == b.key[0] or any(x.all_day or x.at_cinema for x in (a, b)):
        return False
    return bool(corroboration(a, b, NO_LESSONS))


def _widespread(a: ListingRecord, b: ListingRecord, lessons: Lessons) -> Lesson | None:
    topic = Topic.WIDESPREAD_TITLE
    return lessons.find(topic, a.name) or lessons.find(topic, b.name)


def _shared_bill(a: ListingRecord, b: ListingRecord) -> bool:
    """Whether one source gives two acts a row each, which another source's full bill may join."""
    acts = len(a.performers) == len(b.performers) == 1 and a.performers != b.performers
    return acts and a.key[0] == b.key[0] and a.titles[0].words != b.titles[0].words


def _obstacle(
    left: list[ListingRecord], right: list[ListingRecord], venues: VenueRulings, lessons: Lessons
) -> str | None:
    """Stop a vague listing from bridging two that could never be joined directly."""
    moved = [record for record in left + right if len(record.starts) > 1]
    for a, b in product(left, right):
        reason = _keeps_apart(a, b, moved, venues, lessons)
        if reason == Relation.APART.value and _has_box_office(a, b, left, right, lessons):
            continue
        if reason:
            return f"{':'.join(a.key)} and {':'.join(b.key)}: {reason}"
    return None


def _has_box_office(
    a: ListingRecord,
    b: ListingRecord,
    left: list[ListingRecord],
    right: list[ListingRecord],
    lessons: Lessons,
) -> bool:
    """Whether a link joins one of the two to a listing at the other's venue."""
    return a.key[0] != b.key[0] and any(
        relate_venues(other.venue, mate.venue) is Relation.SAME
        and is_sold_elsewhere(seller, mate, lessons)
        for seller, other, mates in ((a, b, right), (b, a, left))
        for mate in mates
    )


def _keeps_apart(
    a: ListingRecord,
    b: ListingRecord,
    moved: list[ListingRecord],
    venues: VenueRulings,
    lessons: Lessons,
) -> str | None:
    if reason := two_occurrences(a, b) or whole_and_part(a, b) or titles_contradict(a, b):
        return reason
    starts_a, starts_b = _possible_starts(a, moved), _possible_starts(b, moved)
    if all(gap_between(a, x, b, y) is None for x in starts_a for y in starts_b):
        return _TOO_FAR_APART.reasons[0]
    relation, place, _ = relate_places(a, b, venues, lessons)
    if relation is Relation.APART:
        return place if place == VENUES_SPLIT else relation.value
    # A listing with no place must not gather a film from every cinema.
    if relation is Relation.UNRELATED and _widespread(a, b, lessons):
        return relation.value
    if a.key[0] == b.key[0]:
        comparison = compare_events(a, b, venues, lessons)
        if comparison.score < SAME_FROM and comparison is not _SHARED_BILL:
            return TWO_OCCURRENCES
    return None


def _possible_starts(record: ListingRecord, moved: list[ListingRecord]) -> list[Start]:
    """Return the listing's starts, and the new start of any listing moved from its time."""
    return [*record.starts] + [
        other.starts[0]
        for other in moved
        for former in other.starts[1:]
        if gap_between(record, record.starts[0], other, former) is not None
    ]
