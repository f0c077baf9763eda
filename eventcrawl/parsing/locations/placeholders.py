"""What stands where a venue's name should: "TBA", "online", "various places"."""

from __future__ import annotations

from eventcrawl.parsing.names import word_set, words
from eventcrawl.parsing.words import listed


def _padded_phrases(key: str) -> tuple[str, ...]:
    return tuple(f" {' '.join(words(phrase))} " for phrase in listed("no_venue", key))


_PLACE = word_set("no_venue", "place")
_HIDDEN = word_set("no_venue", "hidden")
_ONLINE = word_set("no_venue", "online", "with_online", "hybrid")
_LATER = word_set("no_venue", "later")
_ABBREVIATIONS = word_set("no_venue", "abbreviations")
_BLANK = _padded_phrases("blank")
_WHOLE = _padded_phrases("whole") + _BLANK
_OPENINGS = _padded_phrases("abbreviations") + _padded_phrases("openings")
_MEETING_DETAILS = _padded_phrases("meeting_details")
_PROMISES = _padded_phrases("promises")
_NEVER_IN_A_NAME = (_PLACE | _HIDDEN | _ONLINE) - word_set("no_venue", "also_names")
_LAST_WORDS = frozenset(promise.split()[-1] for promise in _PROMISES)


def is_placeholder(name: list[str], *, located: bool = False) -> bool:
    """Whether a name, as `names.words` spells it, means "TBA", "online" or "various places".

    Some names, such as "Zoom" and "Secret Place", are a real venue's if it is `located`.
    "Online" and "TBA" never are, since sources give them the organiser's address or a town's.
    """
    rest = [word for word in name if word not in _PLACE]
    if not name or _says_so_outright(name, rest):
        return True
    if located and _NEVER_IN_A_NAME.isdisjoint(name) and sum(x in _ONLINE for x in name) < 2:
        return False
    hidden = _HIDDEN.issuperset(rest) or (name[0] in _HIDDEN and name[-1] in _PLACE)
    return hidden or _ONLINE.issuperset(rest)


def is_blank(name: list[str]) -> bool:
    """Whether a name, as `names.words` spells it, only fills an empty field, as "N/A" does."""
    return f" {' '.join(name)} " in _BLANK


def speaks_of_no_place(address: str) -> bool:
    """Whether an address is a link, the way into an online meeting, or itself a placeholder."""
    said = words(address)
    text = f" {' '.join(said)} "
    return "://" in address or is_placeholder(said) or any(x in text for x in _MEETING_DETAILS)


def _says_so_outright(name: list[str], rest: list[str]) -> bool:
    if rest and (rest[-1] in _ABBREVIATIONS or (name[0] in _PLACE and rest[0] in _LATER)):
        return True
    text, short = f" {' '.join(name)} ", f" {' '.join(rest)} "
    if text in _WHOLE or text.startswith(_OPENINGS) or short.startswith(_OPENINGS):
        return True
    return not _LAST_WORDS.isdisjoint(name) and any(promise in text for promise in _PROMISES)
