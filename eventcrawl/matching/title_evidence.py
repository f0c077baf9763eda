"""What the titles of two listings say about whether they are one event."""

from __future__ import annotations

from rapidfuzz.fuzz import partial_ratio

from eventcrawl.matching.listing_records import ListingRecord
from eventcrawl.matching.phrases import coverage, overlap, resembles
from eventcrawl.matching.title_words import COMMON, PADDING, ROUTINE, STAGINGS, VERSIONS
from eventcrawl.matching.titles import Title, contradiction
from eventcrawl.matching.verdicts import Evidence
from eventcrawl.parsing.names import split_words

MAX_SHARED_WORDS = 4

_EQUAL = {
    "equal": 1.0,
    "shorter covered": 1.0,
    "longer covered": 1.0,
    "same lead": 1.0,
    "same opening": 1.0,
    "letters contained": 1.0,
}
_SAME_BILL = {
    "shorter covered": 1.0,
    "longer covered": 0.3,
    "same lead": 1.0,
    "letters contained": 1.0,
    "shared words": 0.5,
}


def titles_contradict(a: ListingRecord, b: ListingRecord) -> str | None:
    if a.tmdb_id and b.tmdb_id and a.tmdb_id != b.tmdb_id:
        return "different films"
    return contradiction(a.written_title, b.written_title)


def title_evidence(a: ListingRecord, b: ListingRecord, one_venue: bool) -> Evidence | str:
    """Measure the closest pair of titles, translations included, or say why they cannot match."""
    if reason := titles_contradict(a, b):
        return reason
    if a.tmdb_id and a.tmdb_id == b.tmdb_id:
        best = Evidence(_EQUAL | {"shared words": 1}, ["same film"])
    else:
        place = a.venue.mentions | b.venue.mentions
        films = a.screening and b.screening
        cinema = a.at_cinema and b.at_cinema
        found = [_measure(x, y, place, films, cinema) for x in a.titles for y in b.titles]
        if one_venue and not films and (performers := set(a.performers).intersection(b.performers)):
            found.append(Evidence(dict(_SAME_BILL), [f"both have {min(performers)!r} on the bill"]))
        measured = [evidence for evidence in found if isinstance(evidence, Evidence)]
        if not measured:
            return found[0]
        best = max(measured, key=_closeness)
    marks_a, marks_b = a.written_title.marks, b.written_title.marks
    if any((aspect in marks_a) != (aspect in marks_b) for aspect in VERSIONS):
        best.measures["one names a version"] = 1
        best.reasons.append("only one names a version")
    return best


def _closeness(evidence: Evidence) -> tuple[bool, float]:
    measures = evidence.measures
    return not evidence.doubt, measures["shorter covered"] + measures["longer covered"]


def _measure(
    a: Title, b: Title, place: frozenset[str], films: bool, cinema: bool
) -> Evidence | str:
    found = overlap(a.words, b.words, COMMON)
    only_a, only_b = _without(found.only_a, place), _without(found.only_b, place)
    shared_a, shared_b = found.shared_a, found.shared_b
    if only_a or only_b:
        # Naming the venue makes no two titles alike, unless one names nothing else.
        named_a, named_b = _without(shared_a, place), _without(shared_b, place)
        if (named_a or only_a) and (named_b or only_b):
            shared_a, shared_b = named_a, named_b
    if not shared_a or not shared_b:
        return "the titles have nothing in common"
    numbered = [any(word.isdigit() for word in only) for only in (only_a, only_b)]
    if films and any(numbered):
        return "different films"
    own_a = [word for word in only_a if word not in COMMON]
    own_b = [word for word in only_b if word not in COMMON]
    if all(numbered) and all(word.isdigit() for word in own_a + own_b):
        return f"numbered {own_a[0]} and {own_b[0]}"
    telling = min(sum(word not in COMMON for word in shared) for shared in (shared_a, shared_b))
    if a.syllabic and b.syllabic:
        telling = (telling + 2) // 3
    whole_a, whole_b = _shares_a_segment(a, shared_a, own_a), _shares_a_segment(b, shared_b, own_b)
    doubt = None
    if own_a and own_b:
        if films:
            return "different films"
        outweighed = telling >= 3 and min(len(own_a), len(own_b)) < telling
        if not telling:
            doubt = "the titles share only common words"
        elif _has_own_subject(a, shared_a) and _has_own_subject(b, shared_b):
            doubt = "one series or promoter may have two subjects"
        elif (cinema and telling < 3) or not (whole_a or whole_b or outweighed):
            doubt = "each title has words that the other lacks"
    elif telling < 2 and _are_rivals(_own_things(a, only_a), _own_things(b, only_b)):
        doubt = "each title names a thing that the other lacks"
    elif cinema and any(len(word) == 1 and word.isdigit() for word in own_a + own_b):
        doubt = "one may be a sequel"
    if (_continues(a, b) and not own_b) or (_continues(b, a) and not own_a):
        doubt = "one may be a sequel"
    if not only_a and not only_b:
        measures, reasons = dict(_EQUAL), ["same title"]
    else:
        covered = coverage(shared_a, only_a, COMMON), coverage(shared_b, only_b, COMMON)
        measures = {
            "shorter covered": max(covered),
            "longer covered": min(covered),
            "rival words": min(len(own_a), len(own_b), 2) / 2,
            "same lead": whole_a and whole_b,
            "same opening": a.words[0] in shared_a and b.words[0] in shared_b,
            "letters contained": partial_ratio(" ".join(a.words), " ".join(b.words)) / 100,
        }
        reasons = [f"titles share {' '.join(shared_a)!r}"]
        reasons.append(f"titles differ in {' '.join(only_a + only_b)!r}")
    measures["shared words"] = min(telling, MAX_SHARED_WORDS) / MAX_SHARED_WORDS
    measures["only common words"] = not telling
    measures["routine title elsewhere"] = not telling or not ROUTINE.isdisjoint(shared_a)
    return Evidence(measures, reasons, doubt)


def _continues(title: Title, other: Title) -> bool:
    if not title.sequel:
        return False
    name, number = title.sequel
    return name in other.words and number not in other.words


def _without(words: list[str], place: frozenset[str]) -> list[str]:
    """Drop the words that name the venue or the city, inflected or not."""
    return [word for word in words if word not in place and not resembles(word, place)]


def _own_things(title: Title, only: list[str]) -> set[str]:
    """Its own words that stand among shared ones, as in `Drag Bingo`, and not in a part apart."""
    own = set(only)
    mixed = {word for part in title.segments if not own.issuperset(part) for word in part}
    return (own & mixed) - PADDING


def _are_rivals(a: set[str], b: set[str]) -> bool:
    return bool(a and b) and not STAGINGS.issuperset(a | b)


def _has_own_subject(title: Title, shared: list[str]) -> bool:
    return bool(title.subject) and (set(shared) - COMMON).isdisjoint(split_words(title.subject))


def _shares_a_segment(title: Title, shared: list[str], own: list[str]) -> bool:
    """Whether the other title has a whole segment of this one, such as the headliner."""
    telling = set(shared) - COMMON
    return any(
        not telling.isdisjoint(part) and set(own).isdisjoint(part) for part in title.segments
    )
