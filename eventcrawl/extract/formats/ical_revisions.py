"""Which of the iCalendar entries that share a UID still stand, and which are not for the public."""

from __future__ import annotations

from collections import defaultdict

from eventcrawl.extract.formats.ical_lines import Component
from eventcrawl.extract.formats.json_values import as_number
from eventcrawl.parsing.status import split_status
from eventcrawl.parsing.text import fold
from eventcrawl.parsing.words import Phrases

MAX_REVISIONS = 200  # more entries under one UID are a feed that reuses it

_HIDDEN_CLASSES = ("PRIVATE", "CONFIDENTIAL", "RESTRICTED")
_LONGEST_PLACEHOLDER = 30
_PRIVATE = Phrases("status", "private")
_AVAILABILITY = Phrases("status", "availability")


def is_private(event: Component) -> bool:
    """Whether an entry is marked private, or its whole title stands in for a hidden one."""
    if (event.text("CLASS") or event.text("X-CALENDARSERVER-ACCESS")).upper() in _HIDDEN_CLASSES:
        return True
    summary = event.first("SUMMARY")
    if summary is None or len(summary.value) > _LONGEST_PLACEHOLDER:
        return False
    title = fold(summary.text)
    return _PRIVATE.matches(title) or (
        _AVAILABILITY.matches(title)
        and not any(map(event.text, ("DESCRIPTION", "LOCATION", "URL")))
    )


def age(event: Component) -> tuple[float, str]:
    """A key that sorts older revisions first."""
    return _sequence(event), event.text("LAST-MODIFIED")


def is_newer(event: Component, other: Component) -> bool:
    """Whether an entry says that it was written after another."""
    (sequence, changed), (other_sequence, other_changed) = age(event), age(other)
    if sequence != other_sequence:
        return sequence > other_sequence
    return bool(other_changed) and changed > other_changed


def standing(events: list[Component]) -> list[Component]:
    """Return the entries of one UID, oldest first, less those that a later one revises.

    Some feeds give one UID to many shows, so a revision must also keep the title, or else the start
    and the place. Dates of one title that share a SEQUENCE are all meant.
    """
    if not 1 < len(events) <= MAX_REVISIONS:
        return events
    titles = {id(event): _title(event) for event in events}
    if len(known := set(titles.values()) - {""}) == 1:  # an entry without a title is that show's
        titles = dict.fromkeys(titles, known.pop())
    kept: list[Component] = []
    for event in sorted(events, key=age):
        kept = [old for old in kept if not _rewrites(event, old, titles)] + [event]
    starts: dict[tuple[str, float], set[str]] = defaultdict(set)
    for event in kept:
        starts[titles[id(event)], _sequence(event)].add(event.text("DTSTART"))
    reused = {title for (title, _), written in starts.items() if len(written) > 1}
    return [
        old
        for old in kept
        if (title := titles[id(old)]) in reused
        or not any(
            _sequence(new) > _sequence(old) and _same_title(title, titles[id(new)]) for new in kept
        )
    ]


def _rewrites(new: Component, old: Component, titles: dict[int, str]) -> bool:
    """Whether an entry is a later account of the same slot."""
    if new.text("DTSTART") != old.text("DTSTART") or not is_newer(new, old):
        return False
    agreements = (
        _same_title(titles[id(new)], titles[id(old)]),
        new.text("LOCATION") == old.text("LOCATION"),
    )
    return any(agreements) if _sequence(new) > _sequence(old) else all(agreements)


def _sequence(event: Component) -> float:
    return as_number(event.text("SEQUENCE")) or 0


def _title(event: Component) -> str:
    """The title as it is compared; empty if it is withheld."""
    return "" if is_private(event) else fold(split_status(event.text("SUMMARY")).title)


def _same_title(one: str, other: str) -> bool:
    """Whether two titles are the same, but for words added before or after."""
    short, long = sorted((one, other), key=len)
    return f" {short} " in f" {long} "
