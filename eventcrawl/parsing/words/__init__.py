"""The word tables: one TOML file for each language, beside this module."""

from __future__ import annotations

import tomllib
import unicodedata
from collections.abc import Iterable
from functools import cache, lru_cache
from importlib.resources import files

Table = dict[str, list[str]]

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
    names = (entry.name for entry in files(__name__).iterdir())
    return tuple(sorted(name.removesuffix(".toml") for name in names if name.endswith(".toml")))


@lru_cache(maxsize=256)
def base_language(tag: str | None) -> str | None:
    """Reduce `pt-BR` or `de_CH` to its language."""
    language = (tag or "").strip().lower().replace("_", "-").partition("-")[0]
    return _LANGUAGE_ALIASES.get(language, language) or None


def table(language: str, section: str) -> Table:
    """Return the folded phrases of a section by their key; empty for a language with no file."""
    entries = _read(language).get(section, {}) if language in languages() else {}
    return {
        key: [fold_letters(phrase.strip()) for phrase in phrases.split(",") if phrase.strip()]
        for key, phrases in entries.items()
    }


def merged_table(section: str, names: Iterable[str]) -> Table:
    """Return a section's phrases in several languages together."""
    merged: Table = {}
    for language in names:
        for key, phrases in table(language, section).items():
            merged.setdefault(key, []).extend(phrases)
    return merged


@cache
def _read(language: str) -> dict[str, dict[str, str]]:
    return tomllib.loads((files(__name__) / f"{language}.toml").read_text("utf-8"))
