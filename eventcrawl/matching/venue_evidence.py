"""What the names, addresses and positions of two venue listings say."""

from __future__ import annotations

import re
from math import log2

from rapidfuzz.fuzz import partial_ratio, ratio

from eventcrawl.matching.positions import NEARBY, metres_between
from eventcrawl.matching.street_addresses import compare_addresses
from eventcrawl.matching.venue_names import (
    ANNEXES,
    AREAS,
    BARE_ROOMS,
    CAMPUS,
    COMMON,
    HOUSES,
    INNER_ROOMS,
    KINDS,
    LANDMARKS,
    PARTS,
    ROOM_LABELS,
    ROOMS,
    TRADES,
)
from eventcrawl.matching.venue_records import VenueRecord
from eventcrawl.matching.verdicts import Comparison, Evidence, Verdict, ruled_out
from eventcrawl.matching.word_overlap import Overlap, coverage, overlap
from eventcrawl.parsing.locations.gazetteer import towns_named
from eventcrawl.parsing.locations.localities import may_be_near
from eventcrawl.parsing.names import any_spelling

MAX_METRES = 500
MAX_METRES_AT_ONE_ADDRESS = 5000
ROOM_AND_BUILDING = "one is a room of the other"

_WITHIN = re.compile(rf" (?:@|{any_spelling('venues', 'within')}) ", re.IGNORECASE)
_MAX_SHARED_WORDS = 3
_DOORS_AWAY = 20  # house numbers
_BLOCK_AWAY = 100
_EQUAL = dict.fromkeys(
    ("equal", "shorter covered", "longer covered", "letters alike", "letters contained"), 1.0
)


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
    if reason := far_apart(a, b) or other_room(a, b):
        return ruled_out(reason)
    if is_area(a) != is_area(b):
        return ruled_out(f"{(a if is_area(a) else b).name!r} is an area")
    if set(a.keys).isdisjoint(b.probes) or set(b.keys).isdisjoint(a.probes):
        return ruled_out("no name or address in common")
    return _measure(a, b)


def _measure(a: VenueRecord, b: VenueRecord) -> Evidence | Comparison:
    names = overlap(a.words, b.words, COMMON)
    measures, reasons = _measure_names(a, b, names)
    metres = least_metres(a, b)
    addresses = compare_addresses(a.address, b.address)
    if metres is None and addresses != "same" and share_only_a_town(a, b, names):
        return ruled_out("the names share only a town's")
    if metres is None and misnumbered(a, b) and _is_well_known(a, b):
        addresses = "same street"
    if addresses != "unknown":
        measures[f"address: {addresses}"] = 1
        reasons.append(f"address: {addresses}")
    if metres is None:
        measures["no distance"] = addresses != "same"
        measures["no distance, same address"] = addresses == "same"
        measures["no distance, other address"] = addresses.startswith("other")
        measures["no distance, more words"] = addresses != "same" and "more words" in measures
        reasons.append("no exact coordinates to compare")
    else:
        one_place = "equal" in measures and (addresses == "same" or a.kinds & b.kinds & LANDMARKS)
        counted = min(max(metres, 50), 100 if one_place else MAX_METRES)
        measures["doublings of 50 m"] = log2(counted / 50)
        measures["doublings of 100 m"] = max(measures["doublings of 50 m"] - 1, 0)
        reasons.append(f"{metres:.0f} m apart")
    return Evidence(measures, reasons, _doubt(a, b, names, measures))


def _doubt(
    a: VenueRecord, b: VenueRecord, names: Overlap, measures: dict[str, float]
) -> str | None:
    unplaced = measures.get("no distance")
    if not ANNEXES.isdisjoint(names.only_a + names.only_b) and not (names.only_a and names.only_b):
        return "one is beside the other"
    if unplaced and is_bare_room(a):
        return "many buildings have a room of this name"
    if bool(a.room) != bool(b.room):
        return ROOM_AND_BUILDING if not (names.only_a and names.only_b) else "only one is a room"
    if unplaced and measures.get("begins otherwise") and _WITHIN.search(f"{a.name}|{b.name}"):
        return ROOM_AND_BUILDING
    if (
        a.source == b.source
        and a.external_id
        and b.external_id
        and (a.words != b.words or unplaced)
    ):
        return "the source gives them different ids"
    if names.only_a and names.only_b and (a.kinds ^ b.kinds) & LANDMARKS:
        return "they may be two parts of one complex"
    parts = [(PARTS | INNER_ROOMS).intersection(own) for own in (names.only_a, names.only_b)]
    if all(parts) and not INNER_ROOMS.isdisjoint(parts[0] | parts[1]):
        return "they may be two rooms of one building"
    if "more words" in measures and other_landmark(a, b, names):
        return "they may be two houses of one name"
    two_houses = other_house(a, b) and not (misnumbered(a, b) and _is_well_known(a, b))
    if unplaced and (two_houses or _may_be_a_branch(measures)):
        return "they may be two branches, and no coordinates settle it"
    if unplaced and names.only_a and names.only_b and "more words" in measures:
        return "each name has words of its own, and no coordinates settle it"
    if unplaced and "name" in a.assumed | b.assumed and set(a.words).isdisjoint(b.words):
        return "the name of a feed or site may be another's initials"
    return None


def share_only_a_town(a: VenueRecord, b: VenueRecord, names: Overlap) -> bool:
    """Whether they are as Otley Library and Otley Golf Club are."""
    shared = " ".join(word for word in names.shared_a if word not in COMMON)
    if not (names.only_a and names.only_b and shared) or a.kinds & b.kinds:
        return False
    if not CAMPUS.isdisjoint(names.shared_a):
        return False
    country = a.country or b.country
    near = (may_be_near(shared, x.given.city, country) for x in (a, b) if x.given.city)
    return bool(towns_named(shared, country)) and any(near)


def is_bare_room(venue: VenueRecord) -> bool:
    named = {word for word in venue.words + venue.room if word.isalpha() and len(word) > 1}
    return bool(named & BARE_ROOMS) and named <= BARE_ROOMS | ROOM_LABELS


def is_area(venue: VenueRecord) -> bool:
    """Whether the name is such as "Wharfe County", which no building's is."""
    *name, last = venue.words
    numbered = venue.address and venue.address.numbers
    return last in AREAS and COMMON.isdisjoint(name) and not numbered


def misnumbered(a: VenueRecord, b: VenueRecord) -> bool:
    """Whether two sources give one name in one street, and differ only in the house number."""
    named_alike = a.source != b.source and a.words == b.words
    return named_alike and compare_addresses(a.address, b.address) == "other number"


def _is_well_known(a: VenueRecord, b: VenueRecord) -> bool:
    """Whether their shared name is no chain's: a landmark's, or any on numbers too near for two."""
    assert a.address and b.address
    nearest = min(abs(x - y) for x in a.address.numbers for y in b.address.numbers)
    reach = _DOORS_AWAY if HOUSES.isdisjoint(a.words) else _BLOCK_AWAY
    return nearest <= reach or not LANDMARKS.isdisjoint(a.kinds)


def other_house(a: VenueRecord, b: VenueRecord) -> bool:
    numbered = a.address and a.address.numbers and b.address and b.address.numbers
    return bool(numbered) and compare_addresses(a.address, b.address) != "same"


def other_landmark(a: VenueRecord, b: VenueRecord, names: Overlap) -> bool:
    """Whether two landmarks of one kind each have a word, however generic, that the other lacks.

    Such a word may be all that names a branch: Vue Cinema Plaza, Carnegie Museum of Art.
    """
    labels = (set(only) - {"cinema", "theatre"} for only in (names.only_a, names.only_b))
    return not LANDMARKS.isdisjoint(a.kinds & b.kinds) and all(labels)


def _may_be_a_branch(measures: dict[str, float]) -> bool:
    one_word_shared = measures["shared words"] < 2 / _MAX_SHARED_WORDS
    return "rival words" in measures or ("more words" in measures and one_word_shared)


def _measure_names(
    a: VenueRecord, b: VenueRecord, names: Overlap
) -> tuple[dict[str, float], list[str]]:
    distinctive = set(names.shared_a) - COMMON - TRADES
    shared = {"shared words": min(len(distinctive), _MAX_SHARED_WORDS) / _MAX_SHARED_WORDS}
    added = [] if names.only_a and names.only_b else names.only_a + names.only_b
    shorter, longer = (a, b) if names.only_b else (b, a)
    if not names.only_a and not names.only_b:
        return _EQUAL | shared, ["same name"]
    # A kind in front describes the place (Klub Studio); behind, it may be a part (Ritz Bar).
    in_front = tuple(added) == longer.words[: len(added)] and COMMON.issuperset(added)
    if distinctive and in_front and any(word in KINDS or word in HOUSES for word in added):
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
    own_a, own_b = own_words(names.only_a, b), own_words(names.only_b, a)
    if own_a or own_b:
        measures["rival words" if own_a and own_b else "more words"] = 1
        reasons.append(f"names differ in {' '.join(own_a + own_b)!r}")
    streets = {word for venue in (a, b) if venue.address for word in venue.address.street}
    measures["only common words"] = not distinctive
    measures["only the street"] = bool(distinctive) and distinctive <= streets
    measures["begins otherwise"] = (head_word(a) in names.only_a) != (head_word(b) in names.only_b)
    measures["adds words"] = bool(added)
    measures["other trade"] = not (
        TRADES.isdisjoint(names.only_a) or TRADES.isdisjoint(names.only_b)
    )
    measures["tenant"] = bool(added) and longer.words[0] in added and " @" in longer.name
    measures["adds a kind"] = any(
        word in KINDS and word != "club" and KINDS[word] not in LANDMARKS for word in added
    )
    measures["in address"] = bool(added) and set(shorter.words).issubset(longer.address_words)
    measures["same kind"] = bool(a.kinds & b.kinds)
    if other_kind(a, b):
        measures["other kind"] = 1
        reasons.append(f"kinds of place: {min(a.kinds)} and {min(b.kinds)}")
    if other_label(own_a, own_b):
        measures["other number"] = 1
    return measures, reasons


def other_label(*sides: list[str]) -> bool:
    """Whether each name has a number or a letter of its own: Hall A and Hall B."""
    numbered = all(any(map(str.isdigit, own)) for own in sides)
    return numbered or all(own and len(own[-1]) == 1 for own in sides)


def head_word(venue: VenueRecord) -> str:
    return next((word for word in venue.words if word not in KINDS), venue.words[0])


def other_kind(a: VenueRecord, b: VenueRecord) -> bool:
    return bool(a.kinds and b.kinds) and a.kinds.isdisjoint(b.kinds)


def own_words(unmatched: list[str], other: VenueRecord) -> list[str]:
    """Keep the distinctive words that the other venue's address or room does not explain."""
    return [
        word
        for word in unmatched
        if word not in COMMON and word not in TRADES
        if word not in other.address_words and word not in other.room
    ]


def least_metres(a: VenueRecord, b: VenueRecord) -> float | None:
    """Return the least distance that rounding allows, or None if it hides too much."""
    if not a.position or not b.position:
        return None
    error = a.position.error + b.position.error
    metres = metres_between(a.position, b.position) - error
    return None if error > NEARBY and metres < MAX_METRES else max(metres, 0)


def far_apart(a: VenueRecord, b: VenueRecord) -> str | None:
    metres = least_metres(a, b)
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


def other_room(a: VenueRecord, b: VenueRecord) -> str | None:
    if not a.room or not b.room:
        return None
    rooms = overlap(a.room, b.room, ROOMS)
    differ = not ROOMS.issuperset(rooms.only_a) and not ROOMS.issuperset(rooms.only_b)
    return "different rooms" if differ else None
