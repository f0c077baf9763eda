"""Tell a closure, a term date or a room booking from an event, by its title."""

from __future__ import annotations

import re
from functools import lru_cache

from eventcrawl.curation.topics import ENGLISH, plain_words, subjects
from eventcrawl.parsing.text import fold
from eventcrawl.parsing.words import Phrases

_PLAIN, _CLOSED, _ALONE, _REASON, _FILLER, _UNLESS = (
    Phrases("notices", key) for key in ("plain", "closed", "alone", "reason", "filler", "unless")
)
_PART_ENDS = re.compile(r"[:;|()\[\]/!*–—]|\s-|-\s")
_NUMBER = re.compile(r"\b\d\w*")
_LONGEST_TITLE = 150


@lru_cache(maxsize=4096)
def is_notice(title: str, venue: str) -> bool:
    """Whether the title says that nothing is on: "Library closed", but not "Closed Doors"."""
    if len(title) > _LONGEST_TITLE or "?" in title:
        return False
    folded = fold(title)
    if not any(phrases.occur_in(folded) for phrases in (_PLAIN, _CLOSED, _ALONE)):
        return False
    parts = [fold(part) for part in _PART_ENDS.split(title)]
    others = [part for part in parts if not _ends_plainly(part)]
    if others != parts:
        return not _UNLESS.occur_in(_before_reason(folded)) and not any(map(_names_subject, others))
    before, is_closed, after = _CLOSED.removed_from(folded).partition(",")
    rest = f"{before} {_before_reason(after.strip())}" if is_closed else folded
    names_venue = set(fold(venue).split())
    left = _ALONE.removed_from(" ".join(rest.split())).replace(",", " ").split()
    is_found = bool(is_closed) or _ALONE.occur_in(folded)
    return is_found and _says_nothing(" ".join(x for x in left if x not in names_venue))


def _names_subject(part: str) -> bool:
    """Whether it is the second part of a title such as "No school: pottery for all"."""
    words = plain_words(_FILLER.removed_from(_before_reason(part)))
    return any(subjects((ENGLISH,)).named_in(words))


def _ends_plainly(part: str) -> bool:
    _, found, after = _PLAIN.removed_from(part).partition(",")
    return bool(found) and _says_nothing(_before_reason(after.strip()))


def _before_reason(folded: str) -> str:
    return _REASON.removed_from(folded.replace(",", " ")).partition(",")[0].strip()


def _says_nothing(folded: str) -> bool:
    return not _NUMBER.sub("", _FILLER.removed_from(folded)).strip(", ")
