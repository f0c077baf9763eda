"""Rewrite a text in the grammar's symbols."""

from __future__ import annotations

import re
import unicodedata
from dataclasses import dataclass, field

from eventcrawl.parsing.countries import zone_name
from eventcrawl.parsing.dates import symbols as s
from eventcrawl.parsing.dates.lexicon import WORD, Lexicon, Phrase
from eventcrawl.parsing.dates.zones import ZONE_WORDS
from eventcrawl.parsing.words import compose, fold_letters

MAX_LENGTH = 500
"""Longer texts are prose, and are not read."""

_TOKEN = re.compile(rf"([^\w\u0900-\u0e7f]*+)(\d+|{WORD}|.|$)")
_NOT_PROSE = re.compile(r"(?:https?://|www\.)\S+|(?<!\S)[^\s@]++@[a-z][^\s.]*+\.\S+")
_ZONE_NAME = re.compile(r"\b[A-Z][a-z]{3,9}(?:/[A-Z][A-Za-z_]+){1,2}")
_AMERICAN_ZONE = re.compile(
    r"(?<=[\dm.]) \(?(eastern|central|mountain|pacific)"
    r"(?:(?: standard| daylight)? time\b|(?= ?(?:[^\w ]|$)))",
    re.IGNORECASE,
)
# Text taken from neighbouring elements runs together: "FriOct 3", "3.10.202619:00".
_SEAM = re.compile(r"(?<=[a-zß-ÿ])(?=[A-Z])|(?<=[./ ]20\d\d)(?=\d\d?:\d\d)")
_ODD_MINUTES = re.compile(r"(?<=\d)(?:[.:][oO]{2}\b|[⁰¹³⁴][⁰⁵])")  # "20.oo Uhr", "20³⁰"
_RATING = re.compile(r"\bM/\d\d?\b(?![/.]\d)")  # Portugal's age ratings
_COMPACT_DAY = re.compile(r"^(20\d\d)([01]\d)([0-3]\d)(?= \D*\d)")  # before its time
_BARRED_DAY = re.compile(
    r"(?<![\d:.])\d\d( ?[|·•] ?)[01]\d\1(?:20)?\d\d(?![\d:h]|\.\d| ?Uhr)"
)  # "05|03|27"
_DIGITS = str.maketrans("oO⁰¹³⁴⁵", "0001345")
_INSIDE_PHRASE = re.compile(r"[ .'/-]{0,3}")
_YEAR_FOLLOWS = re.compile(r"[ ./-]{1,2}(?:19|20)\d\d(?!\d)")
_NUMERIC_DATE_FOLLOWS = re.compile(r"[ .,]*\d\d?(?:[./-]\d|\D{0,6}[^\W\d]{3})")
_SPACES = re.compile(r"  +")
_ROMAN = "I II III IV V VI VII VIII IX X XI XII".split()
_SIGNS = {
    **{sign: sign for sign in ".,:/-+&'°@"},
    **dict.fromkeys("|;()[]{}•·・、!?*", s.PAUSE),
    **dict.fromkeys("→⟶➔>›»", s.DASH),
    "#": s.COUNTER,
    "%": s.UNIT,
}


class _Punctuation(dict[int, str]):
    def __missing__(self, code: int) -> str:
        is_currency = unicodedata.category(chr(code)) == "Sc"
        return s.CURRENCY if is_currency else s.FILLER


_PUNCTUATION = _Punctuation({ord(sign): symbol for sign, symbol in _SIGNS.items()} | {32: " "})


@dataclass(slots=True)
class Sentence:
    text: str = ""
    zones: list[str] = field(default_factory=list)  # abbreviations and names, by their symbols
    known: int = 0  # letters and digits that may belong to a date
    unknown: int = 0  # letters of the other words


def encode(text: str, lexicon: Lexicon) -> Sentence:
    """Return the text as a sentence of symbols."""
    return _Encoder(text, lexicon).run()


class _Encoder:
    def __init__(self, text: str, lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        self.sentence = Sentence()
        text = _AMERICAN_ZONE.sub(lambda zone: f" {zone[1][0].upper()}T", compose(text))
        text = _RATING.sub(" ", text) if "M/" in text else text
        text = _COMPACT_DAY.sub(r"\1-\2-\3", text) if text.startswith("20") else text
        text = _BARRED_DAY.sub(lambda day: day[0].replace(day[1], "."), text)
        text = _ODD_MINUTES.sub(lambda found: ":" + found[0][-2:].translate(_DIGITS), text)
        if "/" in text or "@" in text or "www." in text:
            text = _NOT_PROSE.sub(self._drop, text)
            text = _ZONE_NAME.sub(self._note_named_zone, text)
        self.original = _SEAM.sub(" ", text)
        self.folded = fold_letters(self.original)
        self.tokens: list[tuple[str, str]] = _TOKEN.findall(self.folded)

    def _drop(self, match: re.Match[str]) -> str:
        self.sentence.unknown += len(match[0])
        return " | "

    def _note_named_zone(self, match: re.Match[str]) -> str:
        name = zone_name(match[0])
        if name is None or self.sentence.zones:
            return match[0]
        self.sentence.zones.append(name)
        return " "

    def run(self) -> Sentence:
        sentence, tokens, longest = self.sentence, self.tokens, self.lexicon.longest
        named_zone = chr(s.FIRST_ZONE) if sentence.zones else ""
        output: list[str] = []
        index = end = 0
        previous = s.FILLER
        while index < len(tokens):
            gap, word = tokens[index]
            end += len(gap) + len(word)
            if (gap[:1] == "." or gap == "'") and not previous[-1].isdigit():
                gap = gap[1:] or " "  # ends a shortened word: "Sat.", "dall'8"
            elif gap[-1:] == "'" and not word.isdigit():
                gap = gap[:-1] or " "  # "'s avonds"
            output.append(gap.translate(_PUNCTUATION))
            symbol, count = None, 1
            if word in longest:
                symbol, count = self._look_up(index, end, previous)
            if word.isdecimal():
                symbol = symbol or word
            elif word and self.original[end - len(word) : end].isupper():
                symbol = self._capitals(index, end, previous) or symbol
            letters = len(word)
            for later_gap, later_word in tokens[index + 1 : index + count]:
                end += len(later_gap) + len(later_word)
                letters += len(later_word)
            if symbol is None:
                symbol = s.UNKNOWN if word.isalpha() or len(word) > 1 else s.FILLER
                if word == "t" and not gap and previous.isdigit():
                    symbol = s.FILLER  # 2027-03-05T19:00
            if symbol in (s.UNKNOWN, s.UNIT, s.COUNTER, s.STREET):
                sentence.unknown += letters
            elif symbol != s.FILLER:
                sentence.known += letters
            output.append(symbol)
            previous = symbol
            index += count
        sentence.text = _SPACES.sub(" ", "".join(output)).strip() + named_zone
        return sentence

    def _look_up(self, index: int, end: int, previous: str) -> tuple[str | None, int]:
        """Return the symbol of the longest phrase that starts here, and its number of words."""
        lexicon = self.lexicon
        gap, word = self.tokens[index]
        phrase: Phrase = (word,)
        for later_gap, later in self.tokens[index + 1 : index + lexicon.longest[word]]:
            if not _INSIDE_PHRASE.fullmatch(later_gap) or (later_gap and word.isdigit()):
                break
            phrase += (later,)
        follows_number = previous[-1].isdigit() and gap in ("", " ", ". ", ".")
        while phrase:
            symbol = lexicon.anywhere.get(phrase)
            if follows_number or previous == s.HOUR_AFTER:
                special = lexicon.after_number.get(phrase)
                # German "12:00 am Brunnen" is not twelve at night.
                if special == s.AM and symbol and gap and self._word_follows(index):
                    special = None
                symbol = (not gap and lexicon.glued_to_number.get(phrase)) or special or symbol
            if symbol:
                is_weekday = phrase in lexicon.also_weekday and not follows_number
                if is_weekday and _NUMERIC_DATE_FOLLOWS.match(self.folded, end):
                    symbol = self._weekday_or_month(phrase, index, symbol)
                return symbol, len(phrase)
            phrase = phrase[:-1]
        return None, 1

    def _word_follows(self, index: int) -> bool:
        gap, word = self.tokens[index + 1]
        return gap == " " and bool(word)

    def _weekday_or_month(self, phrase: Phrase, index: int, month: str) -> str:
        """So "mar 10 nov" and "mar 10/11" name a Tuesday; "mar 10, 2027" does not."""
        later = self.tokens[index + 2 : index + 7]
        is_numeric = later[0][0] in (".", "/", "-") and later[0][1].isdigit()
        names_month = any(s.is_month(self.lexicon.anywhere.get((w,), "")) for _, w in later)
        return self.lexicon.also_weekday[phrase] if is_numeric or names_month else month

    def _capitals(self, index: int, end: int, previous: str) -> str | None:
        """Read a Roman month or a zone's abbreviation, which only capitals tell from words."""
        word = self.tokens[index][1].upper()
        if word in _ROMAN and previous.isdigit() and len(previous) <= 2:
            is_other_word = (word.lower(),) in self.lexicon.anywhere
            is_customary = self.lexicon.language != "en" and not is_other_word
            is_minutes = self.tokens[index - 1][0] == ":"
            if not is_minutes and (is_customary or _YEAR_FOLLOWS.match(self.folded, end)):
                return chr(s.FIRST_MONTH + _ROMAN.index(word))
        is_after_time = previous in (s.AM, s.PM, s.HOUR_AFTER, s.NOON, s.MIDNIGHT) or (
            previous.isdigit() and self.tokens[index - 1][0] in (":", ".")
        )
        if word in ZONE_WORDS and is_after_time:
            is_other_word = (word.lower(),) in self.lexicon.anywhere
            if not is_other_word or self.lexicon.language == "en":
                self.sentence.zones.append(word)
                return chr(s.FIRST_ZONE + len(self.sentence.zones) - 1)
        return None
