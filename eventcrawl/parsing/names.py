"""Names and titles as words that compare equal across scripts, accents and spellings."""

from __future__ import annotations

import re
import unicodedata
from contextlib import suppress
from functools import cache

from anyascii import anyascii

from eventcrawl.parsing.words import keys, listed

MAX_LENGTH = 300
"""Only this many characters of a name are read, which bounds the cost of comparing two."""

_WORD = re.compile(r"[a-z0-9]+")
_IDEOGRAPHS = range(0x3400, 0xA000)  # a pattern for so wide a range takes milliseconds to compile
_ELISION = re.compile(r"\b(?:del|al)?(l|d)'(?=[aeiouhy])")
_SYMBOL = re.compile("[©®™\u2600-\u27bf\u2b00-\u2bff\U0001f000-\U0001faff]")
_INITIALS = re.compile(r"\b(?:[a-z](?:\. ?| ))+[a-z]\b")


def to_ascii(text: str) -> str:
    """Return lower-case ASCII with its punctuation. Müller, Mueller and Muller come out alike."""
    if not text.isascii():
        if "Ã" in text:  # UTF-8 that some program read as Windows-1252
            with suppress(UnicodeError):
                text = text.encode("cp1252").decode()
        # anyascii would spell out emoji, and run the syllables of Chinese together.
        text = _SYMBOL.sub(" ", unicodedata.normalize("NFC", text))
        if max(text) >= "\u3040":  # Japanese and Chinese begin here
            text = "".join([f" {x} " if ord(x) in _IDEOGRAPHS else x for x in _gloss(text)])
        text = anyascii(text)
    text = text.lower().replace("`", "'")
    if "'" in text:
        text = _ELISION.sub(r"\1 ", text).replace("'", "")
    text = _INITIALS.sub(lambda match: match[0].replace(".", "").replace(" ", ""), text)
    return text.replace("ue", "u").replace("oe", "o").replace("ae", "a")


def _gloss(text: str) -> str:
    """Put English for the generic words of scripts that have no spaces between words."""
    terms, english = _glosses()
    return terms.sub(lambda match: f" {english[match[0]]} ", text)


@cache
def _glosses() -> tuple[re.Pattern[str], dict[str, str]]:
    english = {term: key for key in keys("glosses") for term in listed("glosses", key)}
    return re.compile("|".join(sorted(english, key=len, reverse=True))), english


def has_ideographs(text: str) -> bool:
    return not text.isascii() and any(ord(letter) in _IDEOGRAPHS for letter in text[:MAX_LENGTH])


def split_words(ascii_text: str) -> list[str]:
    """Return the words of `to_ascii` text, less a plural or possessive s."""
    return [
        word[:-1] if word[-1] == "s" and len(word) > 3 and word[-2] != "s" else word
        for word in _WORD.findall(ascii_text)
    ]


def words(text: str) -> list[str]:
    """Return the comparable words of a name: `St. Mary's Café` gives st, mary, cafe."""
    return split_words(to_ascii(text[:MAX_LENGTH]))


def word_set(section: str, *lists: str) -> frozenset[str]:
    """Return the words under these keys, in all languages, in the form that `words` gives."""
    text = ",".join([word for key in lists for word in listed(section, key)])
    return frozenset(split_words(to_ascii(text)))


def word_classes(section: str) -> dict[str, str]:
    """Map each word of a section, in the form that `words` gives, to its key."""
    return {word: key for key in keys(section) for word in word_set(section, key)}


def any_spelling(section: str, key: str) -> str:
    """Return a regular expression for a key's phrases, as they stand in `to_ascii` text."""
    return f"(?:{'|'.join(re.escape(to_ascii(phrase)) for phrase in listed(section, key))})"
