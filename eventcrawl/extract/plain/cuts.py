"""Regular expressions that part the date from the title where one line holds both."""

from __future__ import annotations

import re
from collections.abc import Iterator

from eventcrawl.extract.plain.columns import Column
from eventcrawl.extract.plain.texts import MAX_WHEN, Texts, clock_pattern
from eventcrawl.parsing.words import printed

_MARKS = ("(?: [-–—|·•/@] |: )", ", ")
_DIGIT = re.compile(r"\d")
_MAX_WORDS = 9
_FILM_FACTS = r" \([^()]{0,80}\b\d{4}\b[^()]{0,80}\)"  # "(Italy, 1963, 138 min)"


def cuts(column: Column, texts: Texts) -> Iterator[Column]:
    """Yield the pieces of a column whose lines mix a date or a time with other words."""

    def is_mixed(value: str) -> bool:
        shape = texts.shape(value)
        return "\n" not in value and (shape.has_date or shape.has_time) and shape.coverage < 0.85

    if column.fill < 0.5 or not column.share(_DIGIT.search):
        return
    if column.share(is_mixed) < 0.6:
        yield from _labelled_hours(column, texts)
        return
    clock = clock_pattern(column.filled)
    labelled = column.share(lambda value: texts.shape(value).has_doors) > 0.3
    yield column.matching(_with_labels(clock) if labelled else _hours(clock), 3)
    ending = rf"[ ,(@|–—-]{{1,3}}(?:{printed('before_clock')} )?{clock}.*"
    for pairs in (_leading(clock), _trailing()):
        when, rest = _best_cut(column, texts, pairs)
        if when:
            yield column.matching(when, 2)
            yield _trimmed(column, rest, ending)
    if column.share(lambda value: re.search(rf"\w{ending}", value)) > 0.6:
        yield _trimmed(column, "^(.+)", ending)


def _hours(clock: str) -> str:
    """Both ends of "7-9pm" are taken, or its end would pass for the start."""
    return rf"(?:\b[\d:]{{1,5}} ?[-–] ?)?{clock}(?: ?[-–] ?{clock})?"


def _with_labels(clock: str) -> str:
    """Labels tell the doors from the start, whichever side of their times they stand on."""
    hours = _hours(clock)
    return rf"(?:\b[^\W\d]+[]: ]{{1,3}}){{0,3}}{hours}(?:\D{{1,30}}{hours})?(?: [^\W\d]+)?"


def _labelled_hours(column: Column, texts: Texts) -> Iterator[Column]:
    """A time in a long description is the event's only if a label says so."""
    if column.share(lambda value: len(value) > MAX_WHEN) > 0.3:
        found = column.matching(_with_labels(clock_pattern(column.filled)), 4)
        shapes = [texts.shape(value) for value in found.filled]
        if shapes and all(shape.has_doors or shape.has_show for shape in shapes):
            yield found


def _leading(clock: str) -> Iterator[tuple[str, str]]:
    """Yield pairs of patterns, for a date that opens the line and for what follows it."""
    for mark in _MARKS:
        yield rf"^(.+?){mark}", rf"{mark}(.+)"
        yield rf"^(.+?{mark}.+?){mark}", rf"{mark}.+?{mark}(.+)"
    yield rf"^.*?{clock}", rf"{clock}\W+(.+)"
    for count in range(1, _MAX_WORDS):
        yield rf"^(?:\S+ ){{{count}}}", rf"^(?:\S+ ){{{count}}}\W*(.+)"


def _trailing() -> Iterator[tuple[str, str]]:
    for mark in (*_MARKS, r" \("):
        yield rf"^.+{mark}(.+)", rf"^(.+){mark}"
        yield rf"{mark}(.+)", rf"^(.+?){mark}"
    for mark in _MARKS[:1]:  # with a place after the date
        yield rf"{mark}(.+){mark}", rf"^(.+?){mark}"
    for count in range(1, _MAX_WORDS):
        yield rf"(?: \S+){{{count}}}$", rf"^(.+)(?: \S+){{{count}}}$"


def _best_cut(column: Column, texts: Texts, pairs: Iterator[tuple[str, str]]) -> tuple[str, str]:
    """Return the pair that takes the most of the date and nothing else, or two empty patterns."""
    best, most = ("", ""), 0.0
    for number, (when, rest) in enumerate(pairs):
        pieces = column.matching(when).filled
        pure = [piece for piece in pieces if texts.shape(piece).coverage > 0.95]
        pure = [piece for piece in pure if texts.is_when(piece)]
        # Among equals the earlier pair wins: a mark outlasts a count of words.
        taken = sum(sum(map(str.isalnum, piece)) for piece in pure) * (1 - number / 200)
        if len(pure) >= 0.7 * len(column.filled) and taken > most:
            best, most = (when, rest), taken
    return best


def _trimmed(column: Column, rest: str, ending: str) -> Column:
    """Cut out the title, less any time that ends the line."""
    whole = column.matching(rest, 2)
    if rest.endswith("(.+)") and whole.share(lambda value: re.search(ending, value)) > 0.4:
        return column.matching(f"{rest.removesuffix('(.+)')}(.+?)(?:{ending}|(?!.))", 2)
    return whole


def trimmed_title(title: Column) -> Column:
    """Leave out a label that opens every title's line, or the facts that follow a film's name."""
    regex, lines = title.rule.regex, title.filled
    labels = {line.partition(": ")[:2] for line in lines}
    if title.rule.line and not regex and len(labels) == 1 and len(set(lines)) > 2:
        return title.matching(": (.+)")
    facts = title.share(lambda line: re.search(f"{_FILM_FACTS}$", line) and "," in line[-40:])
    if facts < 0.6 or not (regex or "(.+)").endswith("(.+)"):
        return title
    name = f"(.+?)(?:{_FILM_FACTS})?(?!.)"
    return title.derive(
        title.matching(name).values, 1, regex=(regex or "").removesuffix("(.+)") + name
    )
