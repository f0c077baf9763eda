"""Times of day with no date: those that a text shows, and a field that holds one."""

from __future__ import annotations

import re
from datetime import UTC, date, datetime, time
from functools import cache, lru_cache

from eventcrawl.parsing import words
from eventcrawl.parsing.dates import symbols as s
from eventcrawl.parsing.dates.date_parts import Parts
from eventcrawl.parsing.dates.grammar import ANY_YEAR, find_parts
from eventcrawl.parsing.dates.hours import apply_half, place_before
from eventcrawl.parsing.dates.lexicon import WORD, lexicon_for
from eventcrawl.parsing.dates.machine import read_moment
from eventcrawl.parsing.dates.sentence import MAX_LENGTH, encode

_MAX_FIELD = 40  # characters
_ANY_DAY = date(ANY_YEAR, 1, 1)

_SMALL_NUMBER = re.compile(r"(?<!\d)\d{1,4}(?!\d)")
_ISO_TIME = re.compile(r"(?<=\d)T\d\d:\S+|(?<=-\d\d) \d\d:\d\d:\d\d ?[+-]\S+")
_BARE_NUMBERS = re.compile(r"[\d /-]+")
_LEAD = f"[ :{s.AT}{s.HOUR_BEFORE}]*"
_RANGE = re.compile(rf"({s.CLOCK}) ?(?:[{s.DASH}{s.UNTIL}] ?){{1,2}}{_LEAD}({s.CLOCK})")
_ONLY_A_CLOCK = re.compile(rf"{s.DASH}?{_LEAD}(?:{_RANGE.pattern}|{s.CLOCK})[ .]*")
# A word of another language is believed only where the number can hardly be a count.
_WORD_BEFORE = re.compile(
    rf"(?<![^\W\d])({WORD})[.:]? ?(?:(\d\d?[.,][0-5]\d)(?![.,]?\d)|\d\d?(?![.,/-]?\d|\.? ?\w))"
)
_WORD_AFTER = re.compile(rf"(?<!\d)\d\d?([.,]\d\d)? ?({WORD})(\d\d)?")


def clocks_in(text: str, language: str | None = None) -> frozenset[time]:
    """Return each time of day that a short text may show.

    A number counts only if its form or a word marks it as a time: a bare 20.00 may be a price, and
    20.10 a date. Times in UTC and ISO timestamps are left out, as they are not what a visitor is
    told. An hour whose half of the day is open may come back as both.
    """
    if len(text) > MAX_LENGTH or not _SMALL_NUMBER.search(text):
        return frozenset()
    return _clocks_in(text, words.base_language(language) or "en")


def read_clock(text: str | None) -> time | None:
    """Read a field that holds only a time of day, or a range, whose start it returns.

    An offset is ignored. None if the field names a zone or could be a count or a duration.
    """
    text = (text or "").strip()
    if (
        not 2 < len(text) <= _MAX_FIELD
        or _BARE_NUMBERS.fullmatch(text)
        or not _SMALL_NUMBER.search(text)
    ):
        return None
    return _read_clock(text)


@lru_cache(maxsize=8192)
def _clocks_in(text: str, language: str) -> frozenset[time]:
    text = _ISO_TIME.sub(" ", text)
    found = _marked_times(_find_clocks(text, language))
    if not found and (other := _language_of_clock_word(text)) and other != language:
        return _marked_times(_find_clocks(text, other))
    return found


@lru_cache(maxsize=1024)
def _read_clock(text: str) -> time | None:
    if isinstance(moment := read_moment(f"{_ANY_DAY}T{text.removeprefix('T')}"), datetime):
        return moment.time() if moment.date() == _ANY_DAY else None
    if read_moment(text):
        return None
    parts = _find_clocks(text, _language_of_clock_word(text) or "en", lead=s.HOUR_BEFORE)
    if parts.garbled or not _ONLY_A_CLOCK.fullmatch(parts.text):
        return None
    clock = parts.clock(re.findall(s.CLOCK, parts.text)[0])
    is_clear = clock.exact or ":" in text or re.search(r"\d\.\d", text)  # "1h30" is a length
    if not is_clear or clock.hour == 24 or isinstance(clock.zone, str):
        return None
    return time(clock.hour, clock.minute)


def _find_clocks(text: str, language: str, lead: str = "") -> Parts:
    """Run the grammar, and put each clock on the 24-hour dial if its words or its range tell."""
    sentence = encode(text, lexicon_for(language))
    if sentence.text[:1].isdigit():
        sentence.text = lead + sentence.text
    parts = find_parts(sentence, None, ANY_YEAR)
    for clock in parts.clocks:
        apply_half(clock)
    for first, last in _RANGE.findall(parts.text):
        start, end = parts.clock(first), parts.clock(last)
        # In "7pm - 15.00" the second number may be the price, so only an end vouches for a start.
        start.marked |= end.marked
        start.zone = start.zone or end.zone
        if end.half and not start.exact:
            place_before(start, end)
    return parts


def _marked_times(parts: Parts) -> frozenset[time]:
    clocks = [parts.clock(symbol) for symbol in re.findall(s.CLOCK, parts.text)]
    found = set()
    for index, clock in enumerate(clocks):
        is_possible = clock.hour <= 24 and clock.minute < 60 and not clock.second
        if not (clock.marked and is_possible) or clock.zone in ("UTC", "GMT", "Z", UTC):
            continue
        found.add(time(clock.hour % 24, clock.minute))
        if not clock.exact and any(later.half == s.PM for later in clocks[index:]):
            found.add(time(clock.hour % 12 + 12, clock.minute))  # "doors 7:00, show 8pm"
    return frozenset(found)


def _language_of_clock_word(text: str) -> str | None:
    """Return the language of a word such as "Uhr" or "kl." that stands by a number."""
    before, after = _clock_words()
    folded = words.fold_letters(words.compose(text))
    uses = [(before, word, minutes) for word, minutes in _WORD_BEFORE.findall(folded)]
    uses += [(after, word, dotted or glued) for dotted, word, glued in _WORD_AFTER.findall(folded)]
    for languages, word, minutes in uses:
        # One Latin letter names a hall or a row as often as an hour.
        if word in languages and (minutes or len(word) > 1 or not word.isascii()):
            return languages[word]
    return None


@cache
def _clock_words() -> tuple[dict[str, str], dict[str, str]]:
    """Return a language for each word that stands before an hour, and for each that follows."""
    before: dict[str, str] = {}
    after: dict[str, str] = {}
    for language in words.languages():
        table = words.table(language, "dates")
        for phrase in table.get("hour_before", ()):
            before.setdefault(phrase, language)
        for phrase in table.get("hour_after", ()):
            after.setdefault(phrase, language)
    return before, after
