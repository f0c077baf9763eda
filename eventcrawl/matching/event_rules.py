"""Rules that keep two listings apart, or leave them to a person, however alike they are."""

from __future__ import annotations

from eventcrawl.matching.corroboration import COPIED, SAME_LINK
from eventcrawl.matching.listing_records import MAX_GAP, ListingRecord
from eventcrawl.matching.title_evidence import MAX_RARE_LETTERS, MAX_SHARED_WORDS, OWN_WORDS, SEQUEL
from eventcrawl.matching.title_words import FESTIVAL
from eventcrawl.matching.venues import Relation
from eventcrawl.matching.verdicts import Evidence

TWO_OCCURRENCES = "one source lists them as two occurrences"
_RESUBMITTED_WITHIN = 60  # minutes
_RARE_AT_ONE_VENUE = 5 / MAX_RARE_LETTERS
_RARE_ANYWHERE = 10 / MAX_RARE_LETTERS


def two_occurrences(a: ListingRecord, b: ListingRecord) -> str | None:
    if a.key[0] != b.key[0]:
        return None
    # One film often starts at one minute in two halls, which nothing else may tell apart.
    if a.at_cinema or b.at_cinema or (a.hall and b.hall and a.hall != b.hall):
        return TWO_OCCURRENCES
    card = a.all_day != b.all_day and not set(a.links).isdisjoint(b.links)
    return None if a.starts[0] == b.starts[0] or card or _written_twice(a, b) else TWO_OCCURRENCES


def _written_twice(a: ListingRecord, b: ListingRecord) -> bool:
    """Whether two people may have sent one show in: it is still on, and is put in other words.

    The slots of a tour or a timed entry overlap too, but they read alike, and in the evening they
    do not go on for hours.
    """
    first, second = (a, b) if a.starts[0] < b.starts[0] else (b, a)
    start = second.starts[0].minute
    if first.end is None or second.all_day or first.end < start + _RESUBMITTED_WITHIN:
        return False
    reworded = a.name != b.name or bool(a.opening and b.opening and a.opening != b.opening)
    long_evening = not first.daytime and first.end >= start + MAX_GAP
    near = start - first.starts[0].minute <= _RESUBMITTED_WITHIN
    return near and (reworded or (long_evening and set(a.links).isdisjoint(b.links)))


def two_things(titles: Evidence, one_venue: bool) -> bool:
    """Whether one source's titles differ as those of two items of a programme do.

    What they share is then the programme's name, and not a rare word at one venue.
    """
    measures = titles.measures
    if not one_venue:
        return measures["shorter covered"] < 1
    programme = measures.get("frequent words") or titles.doubt not in (None, OWN_WORDS)
    return bool(measures.get("rival words") and programme)


def one_after_another(a: ListingRecord, b: ListingRecord) -> str | None:
    first, second = (a, b) if a.starts[0] < b.starts[0] else (b, a)
    if len(a.starts) + len(b.starts) > 2 or first.end is None or second.all_day:
        return None
    over = first.starts[0].minute < first.end < second.starts[0].minute
    return "one ends before the other starts" if over else None


def whole_and_part(a: ListingRecord, b: ListingRecord) -> str | None:
    if a.multi_day == b.multi_day:
        return None
    whole, part = (a, b) if a.multi_day else (b, a)
    together = part.all_day == whole.all_day and part.starts[0] == whole.starts[0]
    if together and (part.end is None or part.name == whole.name):
        return None  # the same thing, from a source that gives no end or the first day's
    return "one lasts several days, and the other is at most a part of it"


def find_doubt(
    a: ListingRecord, b: ListingRecord, evidence: Evidence, knows_rare_words: bool
) -> str | None:
    measures = evidence.measures
    alike = "equal" in measures
    rare = measures.get("rare letters", 0) if knows_rare_words else 0
    if evidence.doubt and not _outweighed(a, b, evidence, rare):
        return evidence.doubt
    if not _one_place_is_likely(a, b, measures, rare):
        return "one title may be at two places"
    if a.key[0] == b.key[0] and not _is_clear_double(a, b, measures):
        return "one source lists both, and not as clear doubles"
    gap = measures.get("hours apart", 0) * 60
    if gap > 60 and (a.daytime or b.daytime or _names_a_sitting(a) != _names_a_sitting(b)):
        return "the earlier one may be a show of its own"
    hours = (a.written_title.hours, b.written_title.hours) if gap else None
    if hours and all(hours) and hours[0].isdisjoint(hours[1]):
        return "each title names its own hour"
    if gap > 30 and a.at_cinema and b.at_cinema:
        return "a cinema may show the film twice"
    if (gap or a.all_day != b.all_day) and (_part_of_festival(a, b) or _part_of_festival(b, a)):
        return "one may be a part of the other's festival"
    if a.multi_day != b.multi_day and not alike:
        return "only one lasts several days"
    if a.screening and b.screening and measures.get("longer covered", 0) < 0.5:
        return "the films' titles differ"
    return None


def _outweighed(a: ListingRecord, b: ListingRecord, evidence: Evidence, rare: float) -> bool:
    """Whether a link, a description or a rare word makes up for titles that were written apart."""
    measures, _, doubt = evidence
    if a.at_cinema or b.at_cinema or "same start" not in measures or doubt == SEQUEL:
        return False
    if doubt != OWN_WORDS:
        at_one_hall = a.key[0] != b.key[0] and measures.get("same start and venue")
        return bool(at_one_hall) and (SAME_LINK in measures or COPIED in measures)
    if SAME_LINK in measures or COPIED in measures:
        return True
    return rare >= _RARE_AT_ONE_VENUE and bool(measures.get("same start and venue"))


def _is_clear_double(a: ListingRecord, b: ListingRecord, measures: dict[str, float]) -> bool:
    """Whether one source has listed one show twice, as on a card and on the show's own page."""
    alike, one_venue = "equal" in measures, Relation.SAME.value in measures
    if SAME_LINK in measures:
        return not measures.get("rival words")
    if one_venue:
        return alike
    if Relation.RELATED.value in measures:
        return alike and (COPIED in measures or a.venue.words == b.venue.words)
    return alike and not measures.get("routine title elsewhere")


def _is_assumed(a: ListingRecord, b: ListingRecord) -> bool:
    """Whether the venues are compared by a name or a town that a listing did not say."""
    assumed = a.venue.assumed | b.venue.assumed
    return "name" in assumed or ("city" in assumed and a.venue.city != b.venue.city)


def _names_a_sitting(record: ListingRecord) -> bool:
    return "sitting" in record.written_title.marks


def _part_of_festival(part: ListingRecord, whole: ListingRecord) -> bool:
    festival, title = whole.written_title, part.written_title
    longer = bool(title.subject) and not festival.subject
    return longer and FESTIVAL.occur_in(" ".join(festival.words))


def _one_place_is_likely(
    a: ListingRecord, b: ListingRecord, measures: dict[str, float], rare: float
) -> bool:
    """Whether the titles share enough: the less the venues agree, the more words they need."""
    if Relation.APART.value in measures:
        return False
    if not set(a.performers).isdisjoint(b.performers):
        return True  # nobody plays two places at once
    if SAME_LINK in measures:
        return True
    telling = measures.get("shared words", 0) * MAX_SHARED_WORDS + 2 * (COPIED in measures)
    if measures.get("rival words"):
        telling -= measures.get("frequent words", 0) * MAX_SHARED_WORDS / 2
    elif rare >= _RARE_ANYWHERE and "same start" in measures and "other end" not in measures:
        telling += 1
    games = "sport" in a.written_title.marks and "sport" in b.written_title.marks
    if games and measures.get("rival words") and "same start and venue" not in measures:
        return False  # the words that differ are the opponents
    if Relation.UNRELATED.value in measures:
        relayed = a.at_cinema or b.at_cinema or "hosts other shows" in measures
        return telling >= 3 and not relayed
    if Relation.UNKNOWN.value in measures:
        unnamed = 2 - a.names_a_place - b.names_a_place
        # Both have a name, so they may as well be two pubs that show one match.
        placeholder = a.venue.placeholder or b.venue.placeholder
        least = 2 if not placeholder and _is_assumed(a, b) else 1
        return telling >= max(least, unnamed + measures.get("routine title elsewhere", 0))
    return True
