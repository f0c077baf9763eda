"""Tell a closure, a term date or a room booking from an event, by its title."""

from __future__ import annotations

import re
from functools import lru_cache

from eventcrawl.parsing.text import fold
from eventcrawl.parsing.words import Phrases

_PLAIN, _ALONE, _REASON, _FILLER, _UNLESS = (
    Phrases("notices", key) for key in ("plain", "alone", "reason", "filler", "unless")
)
_PART_ENDS = re.compile(r"[:;|()\[\]/!*–—]|\s-|-\s")
_NUMBER = re.compile(r"\b\d\w*")
_LONGEST_TITLE = 150


@lru_cache(maxsize=4096)
def is_notice(title: str, venue: str) -> bool:
    """Whether the title says that nothing is on: "Library closed", but not "Closed Doors"."""
    folded = fold(title[:_LONGEST_TITLE])
    if not (_PLAIN.occur_in(folded) or _ALONE.occur_in(folded)) or "?" in title:
        return False
    if any(map(_ends_plainly, map(fold, _PART_ENDS.split(title[:_LONGEST_TITLE])))):
        return not _UNLESS.occur_in(_before_reason(folded))
    before, found, after = _ALONE.removed_from(folded).partition(",")
    rest = f"{before} {_before_reason(after.strip())}".split()
    names_venue = set(fold(venue).split())
    return bool(found) and _says_nothing(" ".join(x for x in rest if x not in names_venue))


def _ends_plainly(part: str) -> bool:
    _, found, after = _PLAIN.removed_from(part).partition(",")
    return bool(found) and _says_nothing(_before_reason(after.strip()))


def _before_reason(folded: str) -> str:
    return _REASON.removed_from(folded.replace(",", " ")).partition(",")[0].strip()


def _says_nothing(folded: str) -> bool:
    return not _NUMBER.sub("", _FILLER.removed_from(folded)).strip(", ")
