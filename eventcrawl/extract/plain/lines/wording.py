"""What the words around a date say: a gathering, its papers, a place, or that it is no event."""

from __future__ import annotations

import re
from functools import lru_cache

from eventcrawl.extract.plain.scanner import DateScanner
from eventcrawl.parsing.text import fold
from eventcrawl.parsing.words import Phrases, listed

MAX_NAME = 120  # characters; longer text is a sentence
SENTENCE_WORDS = 7  # fewer may end in a dot and be a name

_GATHERING = Phrases("page", "gathering")
_BODY = Phrases("page", "body")
_ANNOUNCES = Phrases("page", "announces")
_LIST_WORDS = Phrases("page", "list_words")
_PAPERS = Phrases("page", "papers")
_SMALL_WORDS = Phrases("page", "small_words")
_NOT_AN_EVENT = Phrases("page", "not_an_event")
_CLOSURE = Phrases("page", "closure")
_NOT_AN_EVENT_ALONE = Phrases("page", "not_an_event_alone")
_EVENTS = Phrases("page", "events")
_BEFORE_START = Phrases("page", "before_start")
_DAILY = Phrases("page", "daily")
_YEARS = re.compile(r"(?<![\d#/.-])(20\d\d)(?: ?[-–/] ?(?:20)?(\d\d))?(?![\d/])")
_WORD = re.compile(r"[^\W_]+(?:['’]\w+)?")
_EDGES = " \t,;:|/*•·~_-–—@&+\u2026▼►»>"
_EMPTY_BRACKETS = re.compile(r"\(\W*\)|\[\W*\]")
_REMARK = re.compile(r"\([^()]*\)")
_LETTERS = re.compile(r"[^\W\d_]{2}")


def names_a_gathering(text: str) -> bool:
    """Whether the text speaks of a meeting, a rehearsal or the like, or of a body that meets."""
    words = fold(text)
    return _GATHERING.occur_in(words) or _BODY.occur_in(words)


def names_only_a_gathering(text: str) -> bool:
    """Whether it says "Meetings" and not whose."""
    return _GATHERING.matches(fold(text))


def announces(text: str) -> bool:
    return _ANNOUNCES.occur_in(fold(text))


def denies_an_event(text: str) -> bool:
    """Whether the text makes a deadline, a closure or a day of posting of the date beside it."""
    words = fold(text)
    return _NOT_AN_EVENT.occur_in(words) or _NOT_AN_EVENT_ALONE.matches(words) or says_closed(text)


def says_closed(text: str) -> bool:
    """Whether the text says that the house is shut, or that a gathering does not take place."""
    return _CLOSURE.occur_in(fold(_REMARK.sub(" ", text)))


def says_only_closed(title: str) -> bool:
    """Whether a title is a closure and at most one word more, such as its reason."""
    return says_closed(title) and len(_own_words(title, _CLOSURE)) <= 1


def says_daily(text: str) -> bool:
    return _DAILY.occur_in(fold(text))


def names_papers(text: str) -> bool:
    return _PAPERS.occur_in(fold(text))


def is_only_papers(text: str) -> bool:
    """Whether the text names nothing but documents, such as "Agenda" or "View meeting minutes"."""
    return names_papers(text) and _is_only(text, _GATHERING)


def is_general(text: str) -> bool:
    """Whether the text is a heading such as "Meetings" or "Board Meeting Agendas"."""
    return _is_only(text, _GATHERING, *[_BODY] * names_papers(text)) and names_a_gathering(text)


def leads_to_a_start(text: str) -> bool:
    """Whether a time after these words is the events' own, and not that of a bar or a bus."""
    if names_a_gathering(text) or (announces(text) and _EVENTS.occur_in(fold(text))):
        return True
    return _is_only(text, _ANNOUNCES, _EVENTS, _BEFORE_START)


def year_of_period(headings: list[str], scanner: DateScanner) -> tuple[int, ...]:
    """Return the first year or season that dates what is below, and is no part of a name."""
    dated = filter(years_in, headings)
    periods = (
        x for x in dated if names_a_gathering(x) or _is_only(x, _EVENTS) or scanner.is_month(x)
    )
    return years_in(next(periods, ""))


def name_different_things(title: str, other: str) -> bool:
    """Whether each has words of its own and they share none, "Committee" and the like aside."""
    mine, theirs = (_own_words(text, _GATHERING, _BODY) for text in (title, other))
    return bool(mine and theirs) and not mine & theirs


def _is_only(text: str, *kinds: Phrases) -> bool:
    return not _own_words(text, *kinds)


def _own_words(text: str, *kinds: Phrases) -> set[str]:
    rest = fold(text)
    for phrases in (_PAPERS, *kinds, _SMALL_WORDS, _LIST_WORDS, _PAPERS):
        rest = phrases.removed_from(rest)
    return set(filter(_LETTERS.search, rest.split()))


def is_sentence(text: str) -> bool:
    is_long = len(text.split()) >= SENTENCE_WORDS
    return len(text) > MAX_NAME or (is_long and text.rstrip().endswith((".", "!", ":")))


def is_unfinished(text: str) -> bool:
    """Whether the text ends in a dash, a comma or a word such as "and"."""
    last = text.rpartition(" ")[2]
    return text.endswith((",", "-", "–", "+", "&")) or (
        last.islower() and _SMALL_WORDS.matches(last)
    )


def is_address(text: str) -> bool:
    """Whether the text has a house's number and its street, or a room's number."""
    return bool(_address_pattern().search(fold(text)))


@lru_cache(maxsize=1)
def _address_pattern() -> re.Pattern[str]:
    streets = "|".join(map(fold, listed("addresses", "street_types")))
    rooms = "|".join(map(fold, listed("addresses", "not_a_street")))
    return re.compile(rf"\b\d+ (?:\w+ ){{1,4}}(?:{streets})\b|\b(?:{rooms}) \d")


def years_in(text: str) -> tuple[int, ...]:
    """Return the one year that a heading names, or the two of its season."""
    years = set()
    for first, second in _YEARS.findall(text):
        years |= {int(first), int(first[:2] + second) if second else int(first)}
    return tuple(sorted(years)) if years and max(years) - min(years) <= 1 else ()


def parts_of(page_title: str) -> list[str]:
    return re.split(r" [|–—·:-]+ ", page_title)


def trimmed(text: str) -> str:
    """Return the text without the marks that set it off from a date."""
    text = " ".join(_EMPTY_BRACKETS.sub(" ", text).split())
    return re.sub(rf"^[.){re.escape(_EDGES)}]+", "", text).rstrip(_EDGES + "(")


def name_in(heading: str) -> str:
    """Return what a heading calls its events: "2027 Board Meeting Dates" gives "Board Meeting"."""
    text = _YEARS.sub(" ", heading)
    words = list(_WORD.finditer(text))

    def says_nothing(some: list[re.Match[str]]) -> bool:
        said = fold(" ".join(word[0] for word in some))
        return any(phrases.matches(said) for phrases in (_LIST_WORDS, _PAPERS, _SMALL_WORDS))

    while words and (count := next((n for n in (2, 1) if says_nothing(words[:n])), 0)):
        del words[:count]
    while words and (count := next((n for n in (2, 1) if says_nothing(words[-n:])), 0)):
        del words[-count:]
    if not words:
        return ""
    name = text[words[0].start() : words[-1].end()]
    return trimmed(name + ")" * (name.count("(") > name.count(")")))
