"""Where a line of text names days or times, among its other words."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby, zip_longest

from eventcrawl.parsing.dates import symbols as s
from eventcrawl.parsing.dates.customs import Customs, customs_for
from eventcrawl.parsing.dates.grammar import ANY_YEAR, find_parts
from eventcrawl.parsing.dates.lexicon import lexicon_for
from eventcrawl.parsing.dates.sentence import MAX_LENGTH, encode
from eventcrawl.parsing.dates.timing import find_timings

MAX_TRIMMED = 3  # words at either end of a mention that may be a house's or a meeting's number

_WORD = re.compile(
    r"(?:https?://|www\.)\S+|(?i:[ap]\. ?m\b\.?|o.clock)|(?<=\d) ?\([^\W\d]{1,3}\.?\)"
    r"|\d+(?:[.:/]\d+)*(?:\.(?!\.))?(?:(?i:[ap]\.m\b\.?)|[^\W\d]{1,3}\d*\b)?"
    r"|[^\W\d]+(?:['’][^\W\d]+)?|[$€£#%()]"
)
_CORE = re.compile(
    rf"\d|{s.MONTH}|{s.WEEKDAY}|{s.HALF_DAY}|{s.ZONE}|[{s.NOON}{s.MIDNIGHT}{s.HOUR_AFTER}]"
)
_NAMED_HOUR = re.compile(f"[{s.NOON}{s.MIDNIGHT}]")
_OTHER = re.compile(f"[{s.UNKNOWN}{s.UNIT}{s.COUNTER}{s.STREET}{s.CURRENCY}{s.VAGUE}]")
_OPENS_A_TIME = re.compile(f"{s.LABEL}|[{s.HOUR_BEFORE}{s.AT}{s.UNTIL}]")
_ANY_DAY = chr(s.FIRST_MONTH) + " 15, "


@dataclass(frozen=True, slots=True)
class DateMention:
    """A stretch of a line that is nothing but one or more dates, a time, or both."""

    text: str
    start: int
    end: int
    has_date: bool
    has_time: bool
    has_year: bool
    has_weekday: bool


@lru_cache(maxsize=4096)
def find_mentions(
    text: str, language: str | None = None, country: str | None = None
) -> tuple[DateMention, ...]:
    """Return the stretches that read as dates or times, in order. "Tomorrow" is none."""
    customs = customs_for(language, country, "UTC")
    words = [(word, _symbols(word[0], customs.language)) for word in _WORD.finditer(text)]
    # In "Midnight Orchard" the word opens a name.
    words = [
        (word, "" if _NAMED_HOUR.search(said) and not after and _opens_a_name(word) else said)
        for (word, said), after in zip_longest(words, (said for _, said in words[1:]))
    ]
    runs = (list(run) for other, run in groupby(words, lambda w: not w[1]) if not other)
    found = (next(_readable(text, run, customs), None) for run in runs)
    return tuple(filter(None, found))


def _opens_a_name(word: re.Match[str]) -> bool:
    after = word.string[word.end() :][:2]
    return word[0].istitle() and after.startswith(" ") and after.isupper()


@lru_cache(maxsize=16384)
def _symbols(word: str, language: str) -> str:
    """Return what the grammar makes of a word after an hour, or "" if it is no part of a date."""
    if word in "()":  # what stands in brackets is a remark, and may name another day
        return ""
    if word.endswith(")"):  # a weekday, as in "May 4(Th), 2028"
        return s.FILLER
    said = encode(f"1:00 {word}", lexicon_for(language)).text.removeprefix("1:00")
    return "" if _OTHER.search(said) else said or s.FILLER


def _readable(
    text: str, run: list[tuple[re.Match[str], str]], customs: Customs
) -> Iterator[DateMention]:
    """Yield the parts of a run of words that can be read, the longest first."""
    if not any(word[0][0].isdigit() for word, _ in run):
        return
    core = [n for n, (_, symbols) in enumerate(run) if _CORE.search(symbols)]
    ends = [(a, b) for a in core[: MAX_TRIMMED + 1] for b in core[::-1] if a <= b]
    for first, last in sorted(ends, key=lambda pair: pair[0] - pair[1])[: MAX_TRIMMED**3]:
        start, end = run[first][0].start(), run[last][0].end()
        mention = _read(text, start, end, customs)
        while not (mention and mention.has_date) and first:
            first -= 1
            if not _OPENS_A_TIME.search(run[first][1]):
                break
            mention = _read(text, run[first][0].start(), end, customs) or mention
        if mention:
            yield mention


def _read(text: str, start: int, end: int, customs: Customs) -> DateMention | None:
    if end - start > MAX_LENGTH:
        return None
    sentence = encode(text[start:end], lexicon_for(customs.language))
    parts = find_parts(sentence, customs.order, ANY_YEAR)
    has_date = bool(parts.days)
    if not has_date:
        if not any(clock.marked for clock in parts.clocks) or re.search(s.MONTH, parts.text):
            return None
        sentence.text = _ANY_DAY + re.sub(s.WEEKDAY, "", sentence.text)
        parts = find_parts(sentence, customs.order, ANY_YEAR)
    timings = find_timings(parts, customs.twelve_hour)
    if not timings or not all(1 <= t.first.month <= 12 and t.first.day <= 31 for t in timings):
        return None
    first, has_time = timings[0].first, any(timing.hours for timing in timings)
    has_weekday = first.weekday is not None
    is_decimal = first.weak and "/" not in sentence.text and not (has_time or has_weekday)
    if is_decimal or not (has_date or has_time):
        return None
    has_year = any(day.year for day in parts.days)
    return DateMention(text[start:end], start, end, has_date, has_time, has_year, has_weekday)
