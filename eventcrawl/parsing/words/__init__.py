"""The word lists: a TOML file for each language, and code.toml for the words of none.

en.toml explains every section. A file is read when its words are first asked for.
"""

from __future__ import annotations

import re
import tomllib
import unicodedata
from collections.abc import Iterable
from functools import cache, cached_property, lru_cache
from importlib.resources import files
from itertools import product

from eventcrawl.parsing.text import fold

Table = dict[str, list[str]]

_NO_LANGUAGE = "code"
_LANGUAGE_ALIASES = {"nb": "no", "nn": "no", "gsw": "de"}
# Letters and signs that Unicode does not decompose.
_PLAIN_LETTERS = {
    "ł": "l", "ø": "o", "đ": "d", "ı": "i", "ß": "s", "ς": "σ", "º": "°",
    **dict.fromkeys("‐‑‒–—―−~〜～", "-"),
    **dict.fromkeys("’‘`´ʼ", "'"),
    **dict.fromkeys("\u200b\u200e\u200f\u2060\ufeff", " "),
}  # fmt: skip


class _Folding(dict[int, str]):
    """A table for `str.translate` that works out each character when it is first met."""

    def __missing__(self, code: int) -> str:
        character = chr(code).lower()[0]
        if character in _PLAIN_LETTERS:
            folded = _PLAIN_LETTERS[character]
        elif character.isspace():
            folded = " "
        elif character.isdecimal():
            folded = str(int(character))
        else:
            base, *marks = list(unicodedata.normalize("NFKD", character))
            only_accents = all("\u0300" <= mark <= "\u036f" for mark in marks)
            folded = base.lower() if only_accents and not base.isdecimal() else character
        if code <= 0xFFFF:
            self[code] = folded
        return folded


_FOLDING = _Folding()


def fold_letters(text: str) -> str:
    """Lower the case and drop accents, character for character, so that positions are kept.

    Scripts are not transliterated. Every space becomes " ", every dash "-", every digit ASCII.
    """
    return text.translate(_FOLDING)


def compose(text: str) -> str:
    """Join accents that were typed apart from their letters, and drop soft hyphens."""
    return text if text.isascii() else unicodedata.normalize("NFC", text).replace("\xad", "")


@cache
def languages() -> tuple[str, ...]:
    """Return the codes of the languages that have a file."""
    names = (entry.name.partition(".") for entry in files(__name__).iterdir())
    return tuple(sorted(name for name, _, kind in names if kind == "toml" and name != _NO_LANGUAGE))


@lru_cache(maxsize=256)
def base_language(tag: str | None) -> str | None:
    """Reduce `pt-BR` or `de_CH` to its language."""
    language = (tag or "").strip().lower().replace("_", "-").partition("-")[0]
    return _LANGUAGE_ALIASES.get(language, language) or None


def written_table(language: str, section: str) -> Table:
    """Return the phrases of a section by their key; empty for a language with no file."""
    entries = _read(language).get(section, {}) if language in languages() else {}
    return {key: _split(phrases) for key, phrases in entries.items()}


def table(language: str, section: str) -> Table:
    """As `written_table`, with each phrase as `fold_letters` gives it."""
    written = written_table(language, section)
    return {key: list(map(fold_letters, phrases)) for key, phrases in written.items()}


def merged_table(section: str, names: Iterable[str]) -> Table:
    """Return a section's phrases in several languages together."""
    merged: Table = {}
    for language in names:
        for key, phrases in table(language, section).items():
            merged.setdefault(key, []).extend(phrases)
    return merged


@cache
def listed(section: str, key: str) -> tuple[str, ...]:
    """Return a key's phrases in all languages, as they are written, with those of code.toml first.

    A phrase such as "past shows/gigs" is given once for each choice. Raises KeyError for a key
    that no file has.
    """
    texts = [entries[key] for entries in _in_every_file(section) if key in entries]
    if not texts:
        raise KeyError(f"no word list has {key!r} under [{section}]")
    return spelled_out(written for text in texts for written in _split(text))


def spelled_out(phrases: Iterable[str]) -> tuple[str, ...]:
    """Return the phrases, with one such as "past shows/gigs" given once for each choice."""
    return tuple(dict.fromkeys(choice for phrase in phrases for choice in _choices(phrase)))


def keys(section: str) -> tuple[str, ...]:
    """Return the keys that any file has in a section."""
    return tuple({key: None for entries in _in_every_file(section) for key in entries})


def printed(key: str) -> str:
    """Return a regular expression for exactly the spellings under a key of [printed]."""
    longest_first = sorted(listed("printed", key), key=len, reverse=True)
    return f"(?:{'|'.join(map(re.escape, longest_first))})".replace("\\ ", " ")


class Phrases:
    """A key's phrases in all languages, to be looked for in text as `text.fold` gives it.

    A `*` at either end of a phrase stands for any letters. `before` and `after` are other keys of
    the section, whose phrases `matches` allows on that side. Making one reads no file.
    """

    def __init__(self, section: str, key: str, *, before: str = "", after: str = "") -> None:
        self._section, self._key, self._before, self._after = section, key, before, after

    def occur_in(self, folded: str) -> bool:
        """Whether a phrase stands anywhere in the text."""
        return any(map(f" {folded} ".__contains__, self._needles))

    def matches(self, folded: str) -> bool:
        """Whether the whole text is one phrase."""
        return self._whole.fullmatch(folded) is not None

    def removed_from(self, folded: str) -> str:
        """Return the text with a comma in place of each phrase."""
        text = f" {folded} "
        for needle in self._needles:
            text = text.replace(needle, " , ")
        return text.strip()

    @cached_property
    def _needles(self) -> list[str]:
        return [f" {phrase} ".replace(" *", "").replace("* ", "") for phrase in self._folded()]

    @cached_property
    def _whole(self) -> re.Pattern[str]:
        before = f"(?:{self._any_of(self._before)} )?" if self._before else ""
        after = f"(?: {self._any_of(self._after)})?" if self._after else ""
        return re.compile(before + self._any_of(self._key) + after)

    def _any_of(self, key: str) -> str:
        return f"(?:{'|'.join(self._folded(key))})".replace("*", r"\w*")

    def _folded(self, key: str = "") -> list[str]:
        return [_fold_phrase(phrase) for phrase in listed(self._section, key or self._key)]


def _fold_phrase(phrase: str) -> str:
    start, end = phrase[: -len(phrase.lstrip("* ")) or None], phrase[len(phrase.rstrip("* ")) :]
    return start + fold(phrase) + end


def _split(text: str) -> list[str]:
    return list(filter(None, map(str.strip, text.split(","))))


def _choices(phrase: str) -> Iterable[str]:
    if "/" not in phrase:
        return (phrase,)
    return map(" ".join, product(*(word.split("/") for word in phrase.split())))


@cache
def _in_every_file(section: str) -> list[dict[str, str]]:
    tables = map(_read, dict.fromkeys((_NO_LANGUAGE, "en", *languages())))
    return [sections[section] for sections in tables if section in sections]


@cache
def _read(name: str) -> dict[str, dict[str, str]]:
    try:
        return tomllib.loads((files(__name__) / f"{name}.toml").read_text("utf-8-sig"))
    except ValueError as error:
        raise ValueError(f"the word list {name}.toml cannot be read: {error}") from None
