"""Tags as people type them."""

from __future__ import annotations

import re
from collections.abc import Iterable

from eventcrawl.parsing.text import clean, fold, shorten

MAX_TAG_LENGTH = 60


def read_tags(text: str) -> list[str]:
    """Return the tags of "family, step-free". Raise ValueError for one that cannot be a tag."""
    tags = list(filter(None, map(clean, re.split("[,;]", text))))
    for tag in tags:
        if not fold(tag) or len(tag) > MAX_TAG_LENGTH:
            raise ValueError(f"{shorten(tag)!r} is no tag; use 1 to {MAX_TAG_LENGTH} letters")
    return distinct_tags(tags)


def distinct_tags(tags: Iterable[str]) -> list[str]:
    """Keep the first spelling of each tag, whatever its case and accents."""
    first: dict[str, str] = {}
    for tag in tags:
        first.setdefault(fold(tag), tag)
    return list(first.values())
