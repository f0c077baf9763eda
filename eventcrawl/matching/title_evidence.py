"""What the titles of two listings say about whether they are one event."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from rapidfuzz.fuzz import partial_ratio

from eventcrawl.matching.listing_records import ListingRecord
from eventcrawl.matching.title_words import COMMON, PADDING, ROUTINE, STAGINGS, VERSIONS
from eventcrawl.matching.titles import Title, contradiction
from eventcrawl.matching.verdicts import Evidence
from eventcrawl.matching.word_overlap import coverage, overlap, resembles
from eventcrawl.parsing.names import split_words

MAX_SHARED_WORDS = 4
MAX_RARE_LETTERS = 20
OWN_WORDS = "each title has words that the other lacks"
NOTHING_SHARED = "the titles have nothing in common"
SEQUEL = "one may be a sequel"

_NOT_ROUTINE_FROM = 3  # telling words, as in "Workshop: Pasta Machine Printing"
_VERSION_ASPECTS = {aspect for aspect, _ in VERSIONS.values()}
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


class _Side(NamedTuple):
    """One title's words, against the other title's.

    `alone` are those that the other lacks, and `own` those of them that are not common words.
    """

    title: Title
    shared: list[str]
    alone: list[str]
    own: list[str]


class _TitlePair(NamedTuple):
    """`telling` counts the shared words that are not common, and `rare` those not frequent either.

    `cinema`: both are shown at one.
    """

    a: _Side
    b: _Side
    telling: int
    rare: int
    cinema: bool

    @property
    def both_have_own(self) -> bool:
        return bool(self.a.own and self.b.own)


def titles_contradict(a: ListingRecord, b: ListingRecord) -> str | None:
    if a.tmdb_id and b.tmdb_id and a.tmdb_id != b.tmdb_id:
        return "different films"
    return contradiction(a.written_title, b.written_title)


def title_evidence(
    a: ListingRecord, b: ListingRecord, one_venue: bool, frequent: frozenset[str]
) -> Evidence | str:
    """Measure the closest pair of titles, translations included, or say why they cannot match."""
    if reason := titles_contradict(a, b):
        return reason
    if a.tmdb_id and a.tmdb_id == b.tmdb_id:
        best = Evidence(_EQUAL | {"shared words": 1}, ["same film"])
    else:
        place = a.venue.mentions | b.venue.mentions
        films = a.screening and b.screening
        cinema = a.at_cinema and b.at_cinema
        # Words are counted in the listings' first titles, and so say nothing of a translation's.
        found = [
            _measure(x, y, place, frozenset() if m and n else frequent, films, cinema)
            for m, x in enumerate(a.titles)
            for n, y in enumerate(b.titles)
        ]
        if one_venue and not films and (performers := set(a.performers).intersection(b.performers)):
            found.append(Evidence(dict(_SAME_BILL), [f"both have {min(performers)!r} on the bill"]))
        measured = [evidence for evidence in found if isinstance(evidence, Evidence)]
        if not measured:
            return found[0]
        best = max(measured, key=_closeness)
    marks_a, marks_b = a.written_title.marks, b.written_title.marks
    if any((aspect in marks_a) != (aspect in marks_b) for aspect in _VERSION_ASPECTS):
        best.measures["one names a version"] = 1
        best.reasons.append("only one names a version")
    return best


def _closeness(evidence: Evidence) -> tuple[bool, float]:
    measures = evidence.measures
    return not evidence.doubt, measures["shorter covered"] + measures["longer covered"]


def _measure(
    a: Title, b: Title, place: frozenset[str], frequent: frozenset[str], films: bool, cinema: bool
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
        return NOTHING_SHARED
    numbered = [any(word.isdigit() for word in only) for only in (only_a, only_b)]
    if films and any(numbered):
        return "different films"
    own_a = [word for word in only_a if word not in COMMON]
    own_b = [word for word in only_b if word not in COMMON]
    if all(numbered) and all(word.isdigit() for word in own_a + own_b):
        return f"numbered {own_a[0]} and {own_b[0]}"
    telling = min(sum(word not in COMMON for word in shared) for shared in (shared_a, shared_b))
    worn = [word for word in shared_a if word in frequent and word in shared_b]
    rare = max(telling - len(worn), 0)
    if a.syllabic and b.syllabic:  # a frequent character is no frequent word
        worn, telling = [], (telling + 2) // 3
        rare = telling
    sides = _Side(a, shared_a, only_a, own_a), _Side(b, shared_b, only_b, own_b)
    pair = _TitlePair(*sides, telling, rare, cinema)
    if films and pair.both_have_own:
        return "different films"
    doubt = next((reason for reason, applies in _DOUBTS if applies(pair)), None)
    if not only_a and not only_b:
        measures, reasons = dict(_EQUAL), ["same title"]
    else:
        covered = coverage(shared_a, only_a, COMMON), coverage(shared_b, only_b, COMMON)
        measures = {
            "shorter covered": max(covered),
            "longer covered": min(covered),
            "rival words": min(len(own_a), len(own_b), 2) / 2,
            "same lead": _shares_a_segment(pair.a) and _shares_a_segment(pair.b),
            "headliner": _have_one_headliner(pair),
            "same opening": a.words[0] in shared_a and b.words[0] in shared_b,
            "letters contained": partial_ratio(" ".join(a.words), " ".join(b.words)) / 100,
        }
        reasons = [f"titles share {' '.join(shared_a)!r}"]
        reasons.append(f"titles differ in {' '.join(only_a + only_b)!r}")
    measures["shared words"] = min(telling, MAX_SHARED_WORDS) / MAX_SHARED_WORDS
    measures["only common words"] = not telling
    measures["frequent words"] = min(len(worn), MAX_SHARED_WORDS) / MAX_SHARED_WORDS
    measures["only frequent words"] = bool(telling and not rare)
    measures["rare letters"] = min(_rare_letters(pair, frequent) / MAX_RARE_LETTERS, 1)
    if worn:
        reasons.append(f"many titles have {' '.join(worn)!r}")
    routine = (telling < _NOT_ROUTINE_FROM or not rare) and not ROUTINE.isdisjoint(shared_a)
    measures["routine title elsewhere"] = not telling or routine
    return Evidence(measures, reasons, doubt)


def _rare_letters(pair: _TitlePair, frequent: frozenset[str]) -> int:
    """Measure the rare words by their letters, as a short word is often shared by chance."""
    shared = set(pair.a.shared).intersection(pair.b.shared)
    return sum(len(word) for word in shared - COMMON - frequent if word.isalpha())


def _without(words: list[str], place: frozenset[str]) -> list[str]:
    """Drop the words that name the venue or the city, inflected or not."""
    return [word for word in words if word not in place and not resembles(word, place)]


def _shares_a_segment(side: _Side, least: int = 1) -> bool:
    """Whether the other title has a whole segment of this one, such as the headliner."""
    telling, own = set(side.shared) - COMMON, set(side.own)
    return any(
        len(telling.intersection(part)) >= least and own.isdisjoint(part)
        for part in side.title.segments
    )


def _have_one_headliner(pair: _TitlePair) -> bool:
    """Whether both begin with one rare name, which ends where a segment does."""
    if not pair.rare or not (pair.a.title.segments and pair.b.title.segments):
        return False
    leads = [(set(side.title.segments[0]) - COMMON, side) for side in (pair.a, pair.b)]
    return all(lead and lead.issubset(side.shared) for lead, side in leads)


def _one_continues_the_other(pair: _TitlePair) -> bool:
    """Whether one numbers a name that the other gives bare: Rocky II and Rocky."""

    def continues(side: _Side, other: _Side) -> bool:
        if not side.title.sequel or other.own:
            return False
        name, number = side.title.sequel
        return name in other.title.words and number not in other.title.words

    return continues(pair.a, pair.b) or continues(pair.b, pair.a)


def _share_only_common_words(pair: _TitlePair) -> bool:
    return pair.both_have_own and not pair.telling


def _share_only_frequent_words(pair: _TitlePair) -> bool:
    led_alike = _shares_a_segment(pair.a) and _shares_a_segment(pair.b)
    return pair.both_have_own and not pair.rare and not led_alike


def _have_own_subjects(pair: _TitlePair) -> bool:
    """Whether each title has a subject, after a colon or "presents", that the other lacks."""
    return pair.both_have_own and all(
        side.title.subject
        and (set(side.shared) - COMMON).isdisjoint(split_words(side.title.subject))
        for side in (pair.a, pair.b)
    )


def _differ_too_much(pair: _TitlePair) -> bool:
    """Whether both have own words, which no shared segment or run of shared words outweighs."""
    if not pair.both_have_own:
        return False
    if pair.cinema and pair.telling < 3:
        return True
    outweighed = pair.telling >= 3 and min(len(pair.a.own), len(pair.b.own)) < pair.telling
    if outweighed or (_shares_a_segment(pair.a) and _shares_a_segment(pair.b)):
        return False
    # One word that stands alone in one title proves little: The King and I, The Lion King.
    return not any(_shares_a_segment(side, least=2) for side in (pair.a, pair.b))


def _name_rival_things(pair: _TitlePair) -> bool:
    """Whether short titles differ in what is on: Drag Bingo and Drag Brunch."""
    if pair.both_have_own or pair.telling >= 2:
        return False
    a, b = _things_named(pair.a), _things_named(pair.b)
    return bool(a and b) and not STAGINGS.issuperset(a | b)


def _things_named(side: _Side) -> set[str]:
    """Return the unshared words that stand among shared ones, and not in a segment apart."""
    alone = set(side.alone)
    mixed = {word for part in side.title.segments if not alone.issuperset(part) for word in part}
    return (alone & mixed) - PADDING


def _one_adds_a_digit_at_a_cinema(pair: _TitlePair) -> bool:
    if not pair.cinema or pair.both_have_own:
        return False
    return any(len(word) == 1 and word.isdigit() for word in pair.a.own + pair.b.own)


_DOUBTS: tuple[tuple[str, Callable[[_TitlePair], bool]], ...] = (
    (SEQUEL, _one_continues_the_other),
    ("the titles share only common words", _share_only_common_words),
    ("the titles share only frequent words", _share_only_frequent_words),
    ("one series or promoter may have two subjects", _have_own_subjects),
    (OWN_WORDS, _differ_too_much),
    ("each title names a thing that the other lacks", _name_rival_things),
    (SEQUEL, _one_adds_a_digit_at_a_cinema),
)
"""Reasons to leave two titles to a person. The first that applies is the one given."""
