"""What a fragment of a page looks like, for finding the parts of a row that hold its date."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import lru_cache

from eventcrawl.parsing.dates import symbols as s
from eventcrawl.parsing.dates.customs import Order, customs_for
from eventcrawl.parsing.dates.grammar import ANY_YEAR, find_parts
from eventcrawl.parsing.dates.lexicon import lexicon_for
from eventcrawl.parsing.dates.sentence import MAX_LENGTH, encode
from eventcrawl.parsing.dates.timing import ends_in_aside
from eventcrawl.parsing.words import base_language

_DAY = re.compile(f"{s.DAY}|{s.RELATIVE_DAY}")
_YEAR = re.compile(r"(?<!\d)20[1-4]\d(?!\d)")
_LOOSE_DIGITS = re.compile(rf"(?<={s.UNKNOWN}) ?\d+|\d+(?= ?{s.UNKNOWN})")


@dataclass(frozen=True, slots=True)
class Shape:
    has_date: bool = False  # a day with its month, or a word such as "tomorrow"
    has_time: bool = False
    has_weekday: bool = False
    coverage: float = 0.0  # the share of letters and digits that speak of when; 0 to 1
    has_month: bool = False  # by name, with or without a day
    has_year: bool = False
    has_doors: bool = False  # a word such as "doors" or "Einlass"
    has_show: bool = False  # a word such as "show" or "Beginn"
    has_weekdays: bool = False  # several, as opening hours have
    ends_aside: bool = False  # its last day or time is such as a deadline


_NOTHING = Shape()


def scan_text(text: str, language: str | None = None, country: str | None = None) -> Shape:
    """Say what a text holds, without placing it on the calendar."""
    if len(text) > MAX_LENGTH:
        return _NOTHING
    if country is None:
        return _scan(text, base_language(language) or "en", None)
    customs = customs_for(language, country, "UTC")
    return _scan(text, customs.language, Order.MONTH if customs.order is Order.MONTH else None)


@lru_cache(maxsize=8192)
def _scan(text: str, language: str, order: Order | None) -> Shape:
    sentence = encode(text, lexicon_for(language))
    if not sentence.known:
        return _NOTHING
    parts = find_parts(sentence, order, ANY_YEAR)
    is_possible = all(1 <= day.day <= 31 and 1 <= day.month <= 12 for day in parts.days)
    found = {
        "has_date": bool(_DAY.search(parts.text)) and is_possible,
        "has_time": bool(parts.clocks) and not parts.garbled,
        "has_weekday": bool(re.search(s.WEEKDAY, sentence.text)),
        "has_month": bool(re.search(s.MONTH, sentence.text)),
        "has_year": any(day.year for day in parts.days) or bool(_YEAR.search(parts.text)),
        "has_doors": s.DOORS in sentence.text,
    }
    if not any(found.values()):
        return _NOTHING
    other_digits = parts.other_digits + len(
        "".join(_LOOSE_DIGITS.findall(parts.text)).replace(" ", "")
    )
    coverage = max(sentence.known - other_digits, 0) / (sentence.known + sentence.unknown)
    return Shape(
        coverage=coverage,
        has_show=s.SHOW in sentence.text,
        has_weekdays=len(set(re.findall(s.WEEKDAY, sentence.text))) > 1,
        ends_aside=ends_in_aside(parts.text),
        **found,
    )
