"""Names and titles as words that compare equal across scripts, accents and spellings."""

from __future__ import annotations

import re
import unicodedata
from contextlib import suppress

from anyascii import anyascii

from eventcrawl.parsing.glosses import gloss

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
            text = "".join([f" {x} " if ord(x) in _IDEOGRAPHS else x for x in gloss(text)])
        text = anyascii(text)
    text = text.lower().replace("`", "'")
    if "'" in text:
        text = _ELISION.sub(r"\1 ", text).replace("'", "")
    text = _INITIALS.sub(lambda match: match[0].replace(".", "").replace(" ", ""), text)
    return text.replace("ue", "u").replace("oe", "o").replace("ae", "a")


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


def word_set(text: str) -> frozenset[str]:
    """Read a word list, written in ordinary spelling, into the form that `words` gives."""
    return frozenset(split_words(to_ascii(",".join(text.split()))))  # "i z" is no initials


def word_classes(classes: dict[str, str]) -> dict[str, str]:
    """Map each word of several word lists to the name of its list."""
    return {word: name for name, text in classes.items() for word in word_set(text)}
