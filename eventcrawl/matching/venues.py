"""Whether two venue listings are one place."""

from __future__ import annotations

from collections.abc import Iterable
from enum import StrEnum
from functools import lru_cache
from itertools import product
from math import log2

from rapidfuzz.fuzz import partial_ratio, ratio

from eventcrawl.matching.addresses import compare_addresses, parse_address
from eventcrawl.matching.grouping import Grouping, form_groups
from eventcrawl.matching.phrases import Overlap, coverage, overlap
from eventcrawl.matching.positions import NEARBY, metres_between
from eventcrawl.matching.venue_records import VenueRecord
from eventcrawl.matching.venue_words import CAMPUS, COMMON, KINDS, LANDMARKS, ROOMS
from eventcrawl.matching.verdicts import Comparison, Evidence, Verdict, ruled_out, weigh
from eventcrawl.matching.weights import VENUE_WEIGHTS

MAX_METRES = 500
MAX_METRES_AT_ONE_ADDRESS = 5000

_MAX_SHARED_WORDS = 3
_EQUAL = dict.fromkeys(
    ("equal", "shorter covered", "longer covered", "letters alike", "letters contained"), 1.0
)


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
    if addresses == "same" or _lies_in(a, b) or _lies_in(b, a):
        return Relation.RELATED
    names = overlap(a.words, b.words, COMMON)
    own_a, own_b = _own_words(names.only_a, b), _own_words(names.only_b, a)
    rivals = any(map(str.isalpha, own_a)) and any(map(str.isalpha, own_b))
    numbered = a.address and a.address.numbers and b.address and b.address.numbers
    if numbered and addresses.startswith("other") and (rivals or metres is None):
        return Relation.APART
    shared = set(names.shared_a) - COMMON
    if rivals:
        # Branches begin with their brand; two descriptions of one place share words further on.
        if shared and _head(a) == _head(b):
            return Relation.APART
        if len(shared) < 2 and a.kinds & b.kinds:
            return Relation.APART
    if verdict is Verdict.DOUBTFUL or len(shared) > rivals or (metres is not None and metres < 50):
        return Relation.RELATED
    return Relation.UNKNOWN if _is_vague(a, b) or _is_vague(b, a) else Relation.UNRELATED


def _lies_in(inner: VenueRecord, outer: VenueRecord) -> bool:
    """Whether one venue gives the other's name as its address."""
    return len(outer.words) > 1 and inner.address_words.issuperset(outer.words)


def _is_vague(venue: VenueRecord, other: VenueRecord) -> bool:
    """Whether a name, such as "Auditorium", a campus or a bare address, could mean the other."""
    bare_address = parse_address(venue.name, needs_type=True)
    campus = not CAMPUS.isdisjoint(venue.words) and CAMPUS.isdisjoint(other.words)
    return bool(bare_address) or campus or COMMON.issuperset(venue.words)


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
        one_place = "equal" in measures and (addresses == "same" or a.kinds & b.kinds & LANDMARKS)
        counted = min(max(metres, 50), 100 if one_place else MAX_METRES)
        measures["doublings of 50 m"] = log2(counted / 50)
        measures["doublings of 100 m"] = max(measures["doublings of 50 m"] - 1, 0)
        reasons.append(f"{metres:.0f} m apart")
    doubt = None
    if bool(a.room) != bool(b.room):
        doubt = "one is a room of the other"
    elif a.source == b.source and a.external_id and b.external_id and a.words != b.words:
        doubt = "the source gives them different ids"
    elif names.only_a and names.only_b and (a.kinds ^ b.kinds) & LANDMARKS:
        doubt = "they may be two parts of one complex"
    elif metres is None and addresses != "same" and _may_be_a_branch(measures):
        doubt = "the names differ and nothing shows that the place is the same"
    return Evidence(measures, reasons, doubt)


def _may_be_a_branch(measures: dict[str, float]) -> bool:
    one_word_shared = measures["shared words"] < 2 / _MAX_SHARED_WORDS
    return "rival words" in measures or ("more words" in measures and one_word_shared)


def _measure_names(
    a: VenueRecord, b: VenueRecord, names: Overlap
) -> tuple[dict[str, float], list[str]]:
    distinctive = set(names.shared_a) - COMMON
    shared = {"shared words": min(len(distinctive), _MAX_SHARED_WORDS) / _MAX_SHARED_WORDS}
    added = [] if names.only_a and names.only_b else names.only_a + names.only_b
    shorter, longer = (a, b) if names.only_b else (b, a)
    if not names.only_a and not names.only_b:
        return _EQUAL | shared, ["same name"]
    # A kind in front describes the place (Klub Studio); behind, it may be a part (Ritz Bar).
    in_front = tuple(added) == longer.words[: len(added)] and COMMON.issuperset(added)
    if distinctive and in_front and not KINDS.keys().isdisjoint(added):
        return _EQUAL | shared, [f"same name but for {' '.join(added)!r}"]
    covered = (
        coverage(names.shared_a, names.only_a, COMMON),
        coverage(names.shared_b, names.only_b, COMMON),
    )
    letters = "".join(a.words), "".join(b.words)
    measures = shared | {
        "shorter covered": max(covered),
        "longer covered": min(covered),
        "letters alike": ratio(*letters) / 100,
        "letters contained": partial_ratio(*letters) / 100,
    }
    reasons = [f"names share {' '.join(names.shared_a)!r}" if names.shared_a else "other names"]
    own_a, own_b = _own_words(names.only_a, b), _own_words(names.only_b, a)
    if own_a or own_b:
        measures["rival words" if own_a and own_b else "more words"] = 1
        reasons.append(f"names differ in {' '.join(own_a + own_b)!r}")
    streets = {word for venue in (a, b) if venue.address for word in venue.address.street}
    measures["only common words"] = not distinctive
    measures["only the street"] = bool(distinctive) and distinctive <= streets
    measures["begins otherwise"] = (_head(a) in names.only_a) != (_head(b) in names.only_b)
    measures["adds words"] = bool(added)
    measures["adds a kind"] = any(
        word in KINDS and word != "club" and KINDS[word] not in LANDMARKS for word in added
    )
    measures["in address"] = bool(added) and longer.address_words.issuperset(shorter.words)
    measures["same kind"] = bool(a.kinds & b.kinds)
    if _other_kind(a, b):
        measures["other kind"] = 1
        reasons.append(f"kinds of place: {min(a.kinds)} and {min(b.kinds)}")
    if any(map(_is_label, own_a)) and any(map(_is_label, own_b)):
        measures["other number"] = 1
    return measures, reasons


def _is_label(word: str) -> bool:
    return word.isdigit() or len(word) == 1


def _head(venue: VenueRecord) -> str:
    return next((word for word in venue.words if word not in KINDS), venue.words[0])


def _other_kind(a: VenueRecord, b: VenueRecord) -> bool:
    return bool(a.kinds and b.kinds) and a.kinds.isdisjoint(b.kinds)


def _own_words(unmatched: list[str], other: VenueRecord) -> list[str]:
    """Keep the distinctive words that the other venue's address or room does not explain."""
    return [
        word
        for word in unmatched
        if word not in COMMON and word not in other.address_words and word not in other.room
    ]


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
    for a, b in product(left, right):
        if a.place_id and a.place_id == b.place_id:
            continue
        reason = _far_apart(a, b) or _other_room(a, b)
        if not reason and relate_venues(a, b) is not Relation.SAME:
            well_placed = _metres(a, b) is not None and not (a.place_id or b.place_id)
            if well_placed or _other_kind(a, b) or relate_venues(a, b) is Relation.APART:
                reason = "they do not match"
        if reason:
            return f"{a.name!r} and {b.name!r}: {reason}"
    return None
