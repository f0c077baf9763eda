"""Names and titles as comparable words."""

from __future__ import annotations

import re

from anyascii import anyascii

_WORD = re.compile(r"[a-z0-9]+")


def words(text: str) -> list[str]:
    """Return lower-case ASCII words, in order."""
    return _WORD.findall(anyascii(text).lower().replace("'", ""))
