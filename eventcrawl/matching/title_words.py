"""Words in titles that say little about which event is meant, or that tell two apart.

The words are in parsing/words, where en.toml explains each list.
"""

from __future__ import annotations

from collections.abc import Sequence

from eventcrawl.matching.venue_names import KINDS
from eventcrawl.parsing.names import word_classes, word_set, words
from eventcrawl.parsing.words import Phrases, keys, listed


def _status_words() -> list[str]:
    """Return the marks of one word. Those of a longer one, such as "new date", may be a title's."""
    kinds = ("cancelled", "postponed", "rescheduled", "sold_out")
    marks = (words(mark) for kind in kinds for mark in listed("status", kind) if " " not in mark)
    return [mark[0] for mark in marks if len(mark) == 1]


def _sides(section: str) -> dict[str, tuple[str, str]]:
    """Map each word to its aspect and its side: "boys" gives ("team", "men")."""
    parted = {word: key.partition("_") for word, key in word_classes(section).items()}
    return {word: (aspect, side) for word, (aspect, _, side) in parted.items()}


def _add_ons_by_start() -> dict[str, list[tuple[str, str]]]:
    index: dict[str, list[tuple[str, str]]] = {}
    for kind in keys("add_ons"):
        for phrase in listed("add_ons", kind):
            spelt = " ".join(words(phrase)) + ("" if phrase.endswith("*") else " ")
            index.setdefault(spelt.split()[0][:4], []).append((spelt, kind))
    return index


CONTRASTS = _sides("contrasts")
VERSIONS = _sides("versions")
NUMERALS = word_classes("numerals")
NOISE = word_set("titles", "noise").union(_status_words())
ROUTINE = word_set("titles", "routine")
STAGINGS = word_set("titles", "stagings")
INSTALMENTS = word_set("titles", "instalments")
COUNTERS = INSTALMENTS | word_set("titles", "counters")
CALENDAR = word_set("titles", "months").union(
    word for word, (aspect, _) in CONTRASTS.items() if aspect == "weekday"
)
PADDING = CALENDAR | word_set("titles", "padding", "regions")
COMMON = word_set("titles", "common", "padding").union(ROUTINE, STAGINGS, CALENDAR, KINDS)
FESTIVAL = Phrases("titles", "festival")

_ADD_ONS = _add_ons_by_start()
_ADD_ON_LABELS = word_set("titles", "add_on_labels")
_NONE: frozenset[str] = frozenset()


def find_add_ons(title: list[str], segments: Sequence[Sequence[str]]) -> frozenset[str]:
    """Return the kinds of thing, sold or held beside a show, that a title's words name.

    A label counts only where it stands alone beside the title, as in "Show - Suites".
    """
    kinds = [
        kind
        for index, word in enumerate(title)
        for phrase, kind in _ADD_ONS.get(word[:4], ())
        if " ".join([*title[index : index + 4], ""]).startswith(phrase)
    ]
    if len(segments) > 1 and any(map(_ADD_ON_LABELS.issuperset, segments)):
        kinds.append("upgrade")
    return frozenset(kinds) if kinds else _NONE
