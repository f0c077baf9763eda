"""The words of one language, from CLDR and the word tables, each with its symbol."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import TYPE_CHECKING

from eventcrawl.parsing import words
from eventcrawl.parsing.dates import symbols as s

if TYPE_CHECKING:
    from babel import Locale

Phrase = tuple[str, ...]

# Scripts written without spaces are read a character at a time, as phrases.
_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
WORD = rf"[{_UNSPACED}]|(?:[^\W\d_{_UNSPACED}]|[\u064b-\u065f\u0900-\u0dff])+"
_WORD_OR_NUMBER = re.compile(rf"\d+|{WORD}")

_ANYWHERE = {
    "filler": s.FILLER,
    "to": s.DASH,
    "until": s.UNTIL,
    "and": s.AND,
    "between": s.BETWEEN,
    "at": s.AT,
    "at_or_to": s.DASH + s.AT,
    "hour_before": s.HOUR_BEFORE,
    "hour_before_or_to": s.DASH + s.HOUR_BEFORE,
    "until_hour": s.UNTIL + s.HOUR_BEFORE,
    "first": "1" + s.ORDINAL,
    "pm": s.PM,
    "morning": s.MORNING,
    "night": s.NIGHT,
    "noon": s.NOON,
    "midnight": s.MIDNIGHT,
    "yesterday": chr(s.TODAY - 1),
    "today": chr(s.TODAY),
    "tonight": chr(s.TODAY) + s.TONIGHT,
    "tomorrow": chr(s.TODAY + 1),
    "tomorrow_night": chr(s.TODAY + 1) + s.TONIGHT,
    "in_two_days": chr(s.TODAY + 2),
    "all_day": s.ALL_DAY,
    "doors": s.DOORS,
    "show": s.SHOW,
    "end": s.END,
    "doors_then_show": s.DOORS_THEN_SHOW,
    "moved_to": s.MOVED_TO,
    "aside": s.ASIDE,
    "street": s.STREET,
    "this": s.THIS,
    "vague": s.VAGUE,
    "spoken": s.SPOKEN,
    "counter": s.COUNTER,
}
_AFTER_NUMBER = {
    "hour_after": s.HOUR_AFTER,
    "am": s.AM,
    "half_past": ":30",
    "day_after": s.ORDINAL,
    "year_after": s.YEAR_UNIT,
    "unit": s.UNIT,
}
_GLUED_TO_NUMBER = {
    "ordinal": s.ORDINAL,
    "glued_hour": s.HOUR_AFTER,
    "glued_am": s.AM,
    "glued_pm": s.PM,
}
_DAY_PERIODS = {
    "am": s.MORNING,
    "pm": s.PM,
    "morning": s.MORNING,
    "afternoon": s.PM,
    "evening": s.PM,
    "night": s.NIGHT,
    "noon": s.NOON,
    "midnight": s.MIDNIGHT,
}
_MONTH_KEYS = "jan feb mar apr may jun jul aug sep oct nov dec".split()
_WEEKDAY_KEYS = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"]


@dataclass(slots=True)
class Lexicon:
    """Symbols by phrase. A phrase's meaning may depend on whether a number comes before it."""

    language: str
    anywhere: dict[Phrase, str] = field(default_factory=dict)
    after_number: dict[Phrase, str] = field(default_factory=dict)
    glued_to_number: dict[Phrase, str] = field(default_factory=dict)
    also_weekday: dict[Phrase, str] = field(default_factory=dict)  # "mar": March or Tuesday
    longest: dict[str, int] = field(default_factory=dict)  # words in a phrase, by its first


@lru_cache(maxsize=64)
def lexicon_for(language: str) -> Lexicon:
    """Return the language's words on top of the English ones, which sites everywhere use."""
    lexicon = Lexicon(language)
    for source in dict.fromkeys(("en", language)):
        if locale := load_locale(source):
            _add_cldr(lexicon, locale)
        _add_tables(lexicon, source)
    for phrase in (*lexicon.anywhere, *lexicon.after_number, *lexicon.glued_to_number):
        lexicon.longest[phrase[0]] = max(len(phrase), lexicon.longest.get(phrase[0], 0))
    return lexicon


def load_locale(name: str) -> Locale | None:
    from babel import Locale, localedata

    is_known = re.fullmatch(r"[a-z]{2,3}(_[A-Z]{2})?", name) and localedata.exists(name)
    return Locale.parse(name) if is_known else None


def phrase_of(text: str) -> Phrase:
    return tuple(_WORD_OR_NUMBER.findall(words.fold_letters(text)))


def _add_cldr(lexicon: Lexicon, locale: Locale) -> None:
    found = dict.fromkeys(_pattern_words(locale), s.FILLER)
    for width in ("abbreviated", "wide"):
        for period, name in locale.day_periods["format"][width].items():
            if symbol := _DAY_PERIODS.get(period.rstrip("12")):
                found[phrase_of(name)] = symbol
    # English "we" and "su" are ordinary words in too many other languages.
    is_borrowed = locale.language == "en" and lexicon.language != "en"
    for forms in locale.days.values():
        for width in ("abbreviated", "wide") if is_borrowed else ("short", "abbreviated", "wide"):
            for number, name in forms[width].items():
                found[phrase_of(name)] = chr(s.FIRST_WEEKDAY + number)
    for name in ("am", "a.m."):  # a time only after a number, as the English table says
        found.pop(phrase_of(name), None)
    months = {p: symbol for p, symbol in lexicon.anywhere.items() if s.is_month(symbol)}
    months |= _month_names(locale)
    lexicon.also_weekday |= {p: found[p] for p in months if s.is_weekday(found.get(p, ""))}
    lexicon.anywhere |= found | months
    for phrase in [p for p in lexicon.anywhere if not "".join(p).strip("0123456789")]:
        del lexicon.anywhere[phrase]


def _month_names(locale: Locale) -> dict[Phrase, str]:
    """Every form of each month's name, and every clipping that can only mean that month."""
    names: dict[Phrase, str] = {}
    clippings: dict[Phrase, set[str]] = {}
    # Hebrew writes "in" onto the month's name.
    prefix = "".join(re.findall(r" ([^\x00-\x7f])MMMM", locale.date_formats["long"].pattern))
    for forms in locale.months.values():
        for width in ("abbreviated", "wide"):
            for number, name in forms[width].items():
                phrase, symbol = phrase_of(name), chr(s.FIRST_MONTH + number - 1)
                names[phrase] = names[phrase_of(prefix + name)] = symbol
                names[tuple(w.zfill(2) if w.isdigit() else w for w in phrase)] = symbol
                if len(phrase) == 1:
                    for length in range(3, min(len(phrase[0]), 6)):
                        clippings.setdefault((phrase[0][:length],), set()).add(symbol)
    return {phrase: min(found) for phrase, found in clippings.items() if len(found) == 1} | names


def _pattern_words(locale: Locale) -> Iterator[Phrase]:
    """The little words inside the language's date patterns, as in `d 'de' MMMM 'de' y`."""
    patterns = [locale.date_formats[width].pattern for width in ("full", "long")]
    for pattern in [*patterns, str(locale.datetime_formats["long"])]:
        for quoted, bare in re.findall(r"'([^']+)'|([^\x00-\x7f]+)", pattern):
            yield phrase_of(quoted or bare)


def _add_tables(lexicon: Lexicon, language: str) -> None:
    names = {key: chr(s.FIRST_MONTH + number) for number, key in enumerate(_MONTH_KEYS)}
    names |= {key: chr(s.FIRST_WEEKDAY + number) for number, key in enumerate(_WEEKDAY_KEYS)}
    entries = words.table(language, "dates")
    for target, meanings in (
        (lexicon.anywhere, _ANYWHERE | names),
        (lexicon.after_number, _AFTER_NUMBER),
        (lexicon.glued_to_number, _GLUED_TO_NUMBER),
    ):
        for key, symbol in meanings.items():
            for phrase in map(phrase_of, entries.pop(key, ())):
                target[phrase] = symbol
                if symbol == s.HOUR_BEFORE:
                    lexicon.after_number.pop(phrase, None)
    if entries:
        raise KeyError(f"{language}.toml has unknown keys under [dates]: {', '.join(entries)}")
