"""Plain text: cleaned for storing, folded for comparing."""

from __future__ import annotations

import re
from html import unescape
from unicodedata import normalize

from anyascii import anyascii

# Colour codes, controls, lone surrogates, soft hyphens, zero-width spaces and direction overrides.
_UNPRINTABLE = re.compile(
    r"\x1b\[[0-9;]{0,20}m|"
    "[\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\xad\u200b\u202a-\u202e\u2066-\u2069"
    "\ud800-\udfff\ufeff\ufffe\uffff]"
)
_ENTITY = re.compile(r"&#?\w{1,32};")
_FOREIGN = re.compile(r"[^\x00-\x7f]+")  # anyascii takes as long over plain letters
_WORD = re.compile(r"[a-z0-9]+")
_HIDDEN = re.compile(r"<(script|style)\b[^<>]*>.*?(?:</\1\s*>|\Z)|<!--.*?(?:-->|\Z)", re.I | re.S)
_BREAK = re.compile(r"</?(?:br|p|div|li|tr|h[1-6])\b[^<>]*>", re.I)
_TAG = re.compile(r"</?[a-zA-Z][^<>]*>")


def printable(text: str) -> str:
    """Drop the characters that no database, file or terminal should be given."""
    return text if text.isprintable() else _UNPRINTABLE.sub("", text)


def clean(text: str) -> str:
    """Return printable text on one line, with each accented letter in its composed form."""
    return " ".join(normalize("NFC", printable(text)).split())


def clean_lines(text: str) -> str:
    """Clean each line, and keep no empty ones."""
    return "\n".join(filter(None, map(clean, text.splitlines())))


def decode_entities(text: str) -> str:
    """Decode only complete entities, so that `R&B` and `?a=1&copy=2` stay as they are."""
    return _ENTITY.sub(lambda match: unescape(match[0]), text) if "&" in text else text


def strip_html(text: str) -> str:
    """Return the text of a piece of HTML, a line for each paragraph."""
    if "<" in text:
        text = _TAG.sub("", _BREAK.sub("\n", _HIDDEN.sub("", text)))
    return clean_lines(decode_entities(text))


def fold(text: str) -> str:
    """Return the words in lower-case ASCII: `Kraków – Łódź` gives `krakow lodz`."""
    return " ".join(_WORD.findall((text if text.isascii() else _FOREIGN.sub(_spell, text)).lower()))


def _spell(letters: re.Match[str]) -> str:
    return anyascii(letters[0])


def shorten(text: str, length: int = 80) -> str:
    """Return one line of at most `length` characters, for a message."""
    text = clean(text[: length * 4])
    return text if len(text) <= length else text[: length - 1] + "…"
