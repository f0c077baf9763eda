"""Whether two listings are one event."""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache, partial

from eventcrawl.matching.event_rules import (
    TWO_OCCURRENCES,
    find_doubt,
    one_after_another,
    two_occurrences,
    whole_and_part,
)
from eventcrawl.matching.grouping import Grouping, form_groups
from eventcrawl.matching.listing_records import ListingKey, ListingRecord, Start, gap_between
from eventcrawl.matching.rulings import NO_RULINGS, VenueRulings
from eventcrawl.matching.title_evidence import title_evidence, titles_contradict
from eventcrawl.matching.venue_records import VenueRecord
from eventcrawl.matching.venues import Relation, relate_venues
from eventcrawl.matching.verdicts import SAME_FROM, Comparison, Evidence, Verdict, ruled_out, weigh
from eventcrawl.matching.weights import EVENT_WEIGHTS

_TOO_FAR_APART = ruled_out("the starts are too far apart")
_SHARED_BILL = Comparison(
    Verdict.DOUBTFUL, 0.3, ("one source lists two acts at one venue and time",)
)
_DOORS = 90  # minutes
_VENUES_SPLIT = "a person split their venues"


def compare_events(
    a: ListingRecord, b: ListingRecord, venues: VenueRulings = NO_RULINGS
) -> Comparison:
    """Judge two listings. Swapping them changes nothing."""
    return _compare(a, b, venues) if a.key <= b.key else _compare(b, a, venues)


# A pair is compared when it is found and again when it is grouped.
@lru_cache(maxsize=4096)
def _compare(a: ListingRecord, b: ListingRecord, venues: VenueRulings) -> Comparison:
    return weigh(event_evidence(a, b, venues), EVENT_WEIGHTS)


def group_events(
    records: Iterable[ListingRecord],
    same: Iterable[tuple[ListingKey, ListingKey]] = (),
    different: Iterable[tuple[ListingKey, ListingKey]] = (),
    venues: VenueRulings = NO_RULINGS,
) -> Grouping[ListingKey]:
    """Group listings. `same` and `different` are people's decisions, as pairs of keys."""
    by_key = {record.key: record for record in records}
    compare = partial(compare_events, venues=venues)
    return form_groups(by_key, same, different, compare, partial(_obstacle, venues=venues))


def event_evidence(
    a: ListingRecord, b: ListingRecord, venues: VenueRulings = NO_RULINGS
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
    ruling = venues.ruling(a.venue.key, b.venue.key)
    if ruling is False:
        return ruled_out(_VENUES_SPLIT)
    relation = Relation.SAME if ruling else _relate(a, b)
    one_venue = relation in (Relation.SAME, Relation.RELATED)
    place = f"{relation}: {a.venue.name!r} and {b.venue.name!r}"
    if not one_venue and (a.screening or b.screening or a.key[0] == b.key[0]):
        return ruled_out(place)
    if set(a.anchors).isdisjoint(b.anchors):
        return ruled_out("neither titles nor venues have enough in common")
    if one_venue and _shared_bill(a, b):
        return _SHARED_BILL
    titles = title_evidence(a, b, one_venue)
    if isinstance(titles, str):
        return ruled_out(titles)

    measures, reasons, doubt = titles
    if relation in (Relation.UNRELATED, Relation.APART) and measures.get("routine title elsewhere"):
        return ruled_out(f"a routine title at {place}")
    measures[relation.value] = 1
    reasons.append("a person merged their venues" if ruling else place)
    if one_venue:
        measures.pop("routine title elsewhere", None)
        measures["same start and venue"] = gap == 0
        evening = not (a.daytime or b.daytime or a.at_cinema or b.at_cinema)
        measures["doors"] = evening and 0 < gap <= _DOORS and measures.get("same lead", 0)
    else:
        measures["other start elsewhere"] = gap > 0
    _add_times(titles, a, b, gap, moved)
    return Evidence(measures, reasons, doubt or find_doubt(a, b, measures))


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
    if moved:
        measures["earlier start"] = 1
        reasons[-1] += ", before one was moved"


def _shared_bill(a: ListingRecord, b: ListingRecord) -> bool:
    """Whether one source gives two acts a row each, which another source's full bill may join."""
    acts = len(a.performers) == len(b.performers) == 1 and a.performers != b.performers
    return acts and a.key[0] == b.key[0] and a.titles[0].words != b.titles[0].words


def _relate(a: ListingRecord, b: ListingRecord) -> Relation:
    relation = relate_venues(a.venue, b.venue)
    if relation in (Relation.UNKNOWN, Relation.UNRELATED) and (
        _names_venue(a, b.venue) or _names_venue(b, a.venue)
    ):
        return Relation.RELATED
    return relation


def _names_venue(record: ListingRecord, venue: VenueRecord) -> bool:
    named = not venue.placeholder and len(venue.words) > 1
    return named and set(venue.words).issubset(record.written_title.words)


def _obstacle(
    left: list[ListingRecord], right: list[ListingRecord], venues: VenueRulings
) -> str | None:
    """Stop a vague listing from bridging two that could never be joined directly."""
    moved = [record for record in left + right if len(record.starts) > 1]
    for a in left:
        for b in right:
            if reason := _keeps_apart(a, b, moved, venues):
                return f"{':'.join(a.key)} and {':'.join(b.key)}: {reason}"
    return None


def _keeps_apart(
    a: ListingRecord, b: ListingRecord, moved: list[ListingRecord], venues: VenueRulings
) -> str | None:
    if reason := two_occurrences(a, b) or whole_and_part(a, b) or titles_contradict(a, b):
        return reason
    starts_a, starts_b = _possible_starts(a, moved), _possible_starts(b, moved)
    if all(gap_between(a, x, b, y) is None for x in starts_a for y in starts_b):
        return _TOO_FAR_APART.reasons[0]
    ruling = venues.ruling(a.venue.key, b.venue.key)
    if ruling is False:
        return _VENUES_SPLIT
    if not ruling and relate_venues(a.venue, b.venue) is Relation.APART:
        return Relation.APART.value
    if a.key[0] == b.key[0]:
        comparison = compare_events(a, b, venues)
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
