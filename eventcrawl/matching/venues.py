"""Whether two venue listings are one place."""

from __future__ import annotations

from collections.abc import Iterable
from enum import StrEnum
from functools import lru_cache
from math import log2

from eventcrawl.matching.addresses import compare_addresses
from eventcrawl.matching.grouping import Grouping, form_groups
from eventcrawl.matching.phrases import Overlap, coverage, overlap
from eventcrawl.matching.positions import NEARBY, metres_between
from eventcrawl.matching.venue_records import VenueRecord
from eventcrawl.matching.venue_words import COMMON, KINDS, ROOMS
from eventcrawl.matching.verdicts import Comparison, Evidence, Verdict, ruled_out, weigh
from eventcrawl.matching.weights import VENUE_WEIGHTS

MAX_METRES = 500
MAX_METRES_AT_ONE_ADDRESS = 5000


class Relation(StrEnum):
    """What two venues say about whether events held at them can be one."""

    SAME = "same venue"
    RELATED = "related venues"
    UNKNOWN = "a venue is unknown"
    UNRELATED = "unrelated venue names"
    APART = "different venues"


def compare_venues(a: VenueRecord, b: VenueRecord) -> Comparison:
    """Judge two venue listings. Swapping them changes nothing."""
    return weigh(venue_evidence(a, b), VENUE_WEIGHTS)


def group_venues(
    records: Iterable[VenueRecord],
    same: Iterable[tuple[str, str]] = (),
    different: Iterable[tuple[str, str]] = (),
) -> Grouping[str]:
    """Group venue listings. `same` and `different` are people's decisions, as pairs of keys."""
    by_key = {record.key: record for record in records}
    return form_groups(by_key, same, different, compare_venues, _obstacle)


def venue_evidence(a: VenueRecord, b: VenueRecord) -> Evidence | Comparison:
    """Return the verdict of a rule if one applies, else the measurements to weigh."""
    if (b.key, b.name) < (a.key, a.name):
        a, b = b, a
    if a.placeholder or b.placeholder:
        return ruled_out(f"{(a if a.placeholder else b).name!r} is a placeholder")
    if a.key == b.key:
        return Comparison(Verdict.SAME, 1.0, ("same venue at one source",))
    if a.place_id and a.place_id == b.place_id:
        return Comparison(Verdict.SAME, 1.0, ("same place id",))
    if reason := _far_apart(a, b) or _other_room(a, b):
        return ruled_out(reason)
    if set(a.keys).isdisjoint(b.probes) or set(b.keys).isdisjoint(a.probes):
        return ruled_out("no name or address in common")
    return _measure(a, b)


@lru_cache(maxsize=8192)
def relate_venues(a: VenueRecord, b: VenueRecord) -> Relation:
    if a.placeholder or b.placeholder:
        return Relation.UNKNOWN
    verdict = compare_venues(a, b).verdict
    if verdict is Verdict.SAME:
        return Relation.SAME
    if _far_apart(a, b):
        return Relation.APART
    addresses = compare_addresses(a.address, b.address)
    metres = _metres(a, b)
    if verdict is Verdict.DOUBTFUL or addresses == "same":
        return Relation.RELATED
    names = overlap(a.words, b.words, COMMON)
    rivals = _own_words(names.only_a, b) and _own_words(names.only_b, a)
    if addresses.startswith("other") and (rivals or metres is None):
        return Relation.APART
    shares_name = not COMMON.issuperset(names.shared_a)
    if rivals and (shares_name or _kinds(a) & _kinds(b)):
        return Relation.APART
    if shares_name or (metres is not None and metres < 50):
        return Relation.RELATED
    return Relation.UNRELATED


def _measure(a: VenueRecord, b: VenueRecord) -> Evidence:
    names = overlap(a.words, b.words, COMMON)
    measures, reasons = _measure_names(a, b, names)
    metres = _metres(a, b)
    addresses = compare_addresses(a.address, b.address)
    if addresses != "unknown":
        measures[f"address: {addresses}"] = 1
        reasons.append(f"address: {addresses}")
    if metres is None:
        measures["no distance"] = addresses != "same"
        measures["no distance, other address"] = addresses.startswith("other")
        measures["no distance, more words"] = addresses != "same" and "more words" in measures
        reasons.append("no exact coordinates to compare")
    else:
        measures["doublings of 50 m"] = log2(min(max(metres, 50), MAX_METRES) / 50)
        reasons.append(f"{metres:.0f} m apart")
    doubt = None
    if bool(a.room) != bool(b.room):
        doubt = "one is a room of the other"
    elif a.source == b.source and a.external_id and b.external_id and "equal" not in measures:
        doubt = "the source gives them different ids"
    return Evidence(measures, reasons, doubt)


def _measure_names(
    a: VenueRecord, b: VenueRecord, names: Overlap
) -> tuple[dict[str, float], list[str]]:
    if not names.only_a and not names.only_b:
        return {"equal": 1, "shorter covered": 1, "longer covered": 1}, ["same name"]
    covered = (
        coverage(names.shared_a, names.only_a, COMMON),
        coverage(names.shared_b, names.only_b, COMMON),
    )
    measures = {"shorter covered": max(covered), "longer covered": min(covered)}
    reasons = [f"names share {' '.join(names.shared_a)!r}" if names.shared_a else "other names"]
    own_a, own_b = _own_words(names.only_a, b), _own_words(names.only_b, a)
    if own_a or own_b:
        measures["rival words" if own_a and own_b else "more words"] = 1
        reasons.append(f"names differ in {' '.join(own_a + own_b)!r}")
    streets = {word for venue in (a, b) if venue.address for word in venue.address.street}
    distinctive = set(names.shared_a) - COMMON
    measures["only common words"] = not distinctive
    measures["only the street"] = bool(distinctive) and distinctive <= streets
    measures["other first word"] = a.words[0] in names.only_a or b.words[0] in names.only_b
    kinds_a, kinds_b = _kinds(a), _kinds(b)
    if kinds_a and kinds_b and kinds_a.isdisjoint(kinds_b):
        measures["other kind"] = 1
        reasons.append(f"a {min(kinds_a)} and a {min(kinds_b)}")
    if any(word.isdigit() for word in own_a) and any(word.isdigit() for word in own_b):
        measures["other number"] = 1
    return measures, reasons


def _own_words(unmatched: list[str], other: VenueRecord) -> list[str]:
    """Keep the distinctive words that the other venue's address or room does not explain."""
    return [
        word
        for word in unmatched
        if word not in COMMON and word not in other.address_words and word not in other.room
    ]


def _kinds(venue: VenueRecord) -> set[str]:
    return {KINDS[word] for word in venue.words if word in KINDS}


def _metres(a: VenueRecord, b: VenueRecord) -> float | None:
    """Return the least distance that rounding allows, or None if it hides too much."""
    if not a.position or not b.position:
        return None
    error = a.position.error + b.position.error
    metres = metres_between(a.position, b.position) - error
    return None if error > NEARBY and metres < MAX_METRES else max(metres, 0)


def _far_apart(a: VenueRecord, b: VenueRecord) -> str | None:
    metres = _metres(a, b)
    if metres is None:
        both_placed = a.position and b.position
        if a.country and b.country and a.country != b.country and not both_placed:
            return "in different countries"
        return "in different cities" if a.city != b.city and not both_placed else None
    if metres <= MAX_METRES:
        return None
    if metres <= MAX_METRES_AT_ONE_ADDRESS and compare_addresses(a.address, b.address) == "same":
        return None
    return f"{metres:.0f} m apart"


def _other_room(a: VenueRecord, b: VenueRecord) -> str | None:
    if not a.room or not b.room:
        return None
    rooms = overlap(a.room, b.room, ROOMS)
    differ = not ROOMS.issuperset(rooms.only_a) and not ROOMS.issuperset(rooms.only_b)
    return "different rooms" if differ else None


def _obstacle(left: list[VenueRecord], right: list[VenueRecord]) -> str | None:
    """Stop a vague listing, such as a chain's bare name, from bridging two places."""
    if len(left) == len(right) == 1:
        return None
    for a in left:
        for b in right:
            if relate_venues(a, b) is Relation.APART and _metres(a, b) is None:
                return f"{a.name!r} and {b.name!r} are different places"
            if (not a.place_id or a.place_id != b.place_id) and (
                reason := _far_apart(a, b) or _other_room(a, b)
            ):
                return f"{a.name!r} and {b.name!r}: {reason}"
    return None
