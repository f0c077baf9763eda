"""Rules that keep two listings apart, or leave them to a person, however alike they are."""

from __future__ import annotations

from eventcrawl.matching.listing_records import ListingRecord
from eventcrawl.matching.title_evidence import MAX_SHARED_WORDS
from eventcrawl.matching.title_words import FESTIVAL
from eventcrawl.matching.venues import Relation

TWO_OCCURRENCES = "one source lists them as two occurrences"


def two_occurrences(a: ListingRecord, b: ListingRecord) -> str | None:
    if a.key[0] != b.key[0]:
        return None
    # One film often starts at one minute in two halls, which nothing else may tell apart.
    double = a.starts[0] == b.starts[0] and a.hall == b.hall and not (a.at_cinema or b.at_cinema)
    return None if double else TWO_OCCURRENCES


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
    if part.end is None and part.all_day == whole.all_day and part.starts[0] == whole.starts[0]:
        return None  # the same thing, from a source that gives no end
    return "one lasts several days, and the other is at most a part of it"


def find_doubt(a: ListingRecord, b: ListingRecord, measures: dict[str, float]) -> str | None:
    alike = "equal" in measures
    if not _one_place_is_likely(a, b, measures):
        return "one title may be at two places"
    if a.key[0] == b.key[0] and not (alike and Relation.SAME.value in measures):
        return "one source lists both, and not as exact doubles"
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
    if a.screening and b.screening and measures["longer covered"] < 0.5:
        return "the films' titles differ"
    return None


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


def _one_place_is_likely(a: ListingRecord, b: ListingRecord, measures: dict[str, float]) -> bool:
    """Whether the titles share enough: the less the venues agree, the more words they need."""
    if Relation.APART.value in measures:
        return False
    if not set(a.performers).isdisjoint(b.performers):
        return True  # nobody plays two places at once
    telling = measures["shared words"] * MAX_SHARED_WORDS
    games = "sport" in a.written_title.marks and "sport" in b.written_title.marks
    if games and measures.get("rival words") and "same start and venue" not in measures:
        return False  # the words that differ are the opponents
    if Relation.UNRELATED.value in measures:
        return telling >= 3
    if Relation.UNKNOWN.value in measures:
        placeholders = a.venue.placeholder + b.venue.placeholder
        # Both have a name, so they may as well be two pubs that show one match.
        least = 2 if not placeholders and _is_assumed(a, b) else 1
        return telling >= max(least, placeholders + measures.get("routine title elsewhere", 0))
    return True
