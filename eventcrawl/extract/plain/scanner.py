"""What a piece of text is: a date, a part of one, a time or a label."""

from __future__ import annotations

import re
from datetime import date
from functools import cache
from typing import Any
from zoneinfo import ZoneInfo

from eventcrawl.extract.discovery import names_a_page
from eventcrawl.extract.plain.outline import LABEL_WORDS, TEXT_STEPS, Effort
from eventcrawl.extract.plain.weights import THRESHOLDS
from eventcrawl.model.context import Context
from eventcrawl.parsing.countries import zone_of_country
from eventcrawl.parsing.dates import (
    Shape,
    When,
    parse_listed_days,
    parse_when,
    parse_when_rows,
    scan_text,
)
from eventcrawl.parsing.text import fold
from eventcrawl.parsing.words import Phrases, printed

SCANNED = 100  # characters of a long text that are enough to tell whether it gives a date
LINE_OPENING = 50  # characters within which a line's date stands
MAX_WHEN = 200  # characters; a date in longer text is part of a story
MAX_MONTH = 40  # characters in a month's heading
SHORT_WORD = 3  # letters; such a word may be "in" or "der"
MAX_LABEL_PHRASE = 60  # characters

_OPENING_HOURS = Phrases("page", "opening_hours")
_CLOSED = Phrases(
    "page", "open_or_closed", before="before_open_or_closed", after="after_open_or_closed"
)
_HALF_DAY = r"\d\d?(?:[:.]\d\d)? ?[apAP]\.?[mM]\b"
_UNIT = rf" ?{printed('after_clock')}| ?h\b"
_CLOCKS = (
    _HALF_DAY,
    rf"\d\d?:\d\d(?! ?[apAP]\.?[mM]\b)(?:{_UNIT})?",
    rf"(?:{_HALF_DAY}|\b(?<!\.)\d\d?(?:[:.h]\d\d\b(?!\.)(?:{_UNIT})?|{_UNIT}))",
)
_DAY = re.compile(rf"\D{{0,14}}\b(?:0?[1-9]|[12]\d|3[01]){printed('after_day')}?\b\D{{0,14}}")
_YEAR = re.compile(r"\b20\d\d\b")
_ANY_YEAR = re.compile(r"\b20\d\d\b|['’]\d\d\b")


def is_label(text: str) -> bool:
    """Is this the name of a fact or a section, or a word on opening, rather than a title?"""
    is_short = len(text) < MAX_LABEL_PHRASE
    return is_short and (LABEL_WORDS.matches(fold(text)) or is_about_opening(text))


def is_about_opening(text: str) -> bool:
    words = fold(text)
    return _CLOSED.matches(words) or _OPENING_HOURS.occur_in(words)


class DateScanner:
    """Reads dates in one page's language, country and zone; each text only once."""

    def __init__(self, context: Context, effort: Effort) -> None:
        self.effort = effort
        self.context = context
        self.now = context.now
        known = context.timezone or zone_of_country(context.country)
        self.has_zone, self.zone = bool(known), known or "UTC"
        self.shape = cache(self._shape)
        self.when = cache(self._when)

    def _shape(self, text: str) -> Shape:
        if len(text) > MAX_WHEN:
            return Shape()
        self.effort.spend(TEXT_STEPS)
        return scan_text(text, self.context.language, self.context.country)

    def _when(self, text: str) -> When | None:
        self.effort.spend(TEXT_STEPS)
        language, country = self.context.language, self.context.country
        return parse_when(
            text, timezone=self.zone, language=language, country=country, now=self.now
        )

    def when_rows(self, written: list[str]) -> list[When | None]:
        """Read a list's dates together, so that their order settles missing years."""
        self.effort.spend(TEXT_STEPS * len(written))
        language, country = self.context.language, self.context.country
        return parse_when_rows(
            written, timezone=self.zone, language=language, country=country, now=self.now
        )

    def listed_days(self, written: list[str], years: tuple[int, ...] = ()) -> list[list[When]]:
        """Read a list whose rows may name several days, under a heading that names `years`."""
        place = self.context
        return parse_listed_days(
            written,
            timezone=self.zone,
            language=place.language,
            country=place.country,
            now=self.now,
            years=years,
        )

    def is_when(self, text: str) -> bool:
        """Is this mostly a date, a time or a piece of one?"""
        shape = self.shape(text)
        named = shape.has_date or shape.has_time or shape.has_weekday or shape.has_month
        is_most = shape.coverage >= THRESHOLDS["text: coverage of a date or time"]
        return (named and is_most) or self.is_day(text)

    def is_day(self, text: str) -> bool:
        """Is this a day of the month, perhaps with its weekday, and no more?"""
        if not _DAY.fullmatch(text):
            return False
        shape = self.shape(text)
        bare = sum(map(str.isalpha, text)) <= 2
        return (bare or shape.has_weekday) and not (shape.has_date or shape.has_time)

    def is_month(self, text: str) -> bool:
        """Is this a month's name, perhaps with its year and a word or two, but with no day?"""
        if len(text) > MAX_MONTH or any(map(str.isdigit, _ANY_YEAR.sub("", text))):
            return False
        shape = self.shape(text)
        if not shape.has_month:
            return False
        words = text.split()
        others = [word for word in words if len(words) > 1 and not self.shape(word).has_month]
        if len(words) - len(others) > 2:  # a menu of months
            return False
        name = " ".join(word for word in others if len(word) > SHORT_WORD)
        is_most = shape.coverage >= THRESHOLDS["text: coverage of a month"]
        return is_most or has_year(text) or names_a_page(name)

    def placed(self, draft: dict[str, Any], when: When | None) -> dict[str, Any]:
        """Return the draft with its start, unless the zone was only assumed."""
        return draft | {"starts_at": when} if when and self.has_zone else draft

    def is_over(self, when: When) -> bool:
        """Whether its last day is past. One that began today may still be running."""
        zone = ZoneInfo(self.zone)
        last = (when.ends_at or when.starts_at).astimezone(zone)
        return last.date() < self.now.astimezone(zone).date()

    def is_upcoming(self, when: When) -> bool:
        return (when.ends_at or when.starts_at) > self.now


def has_year(text: str) -> bool:
    return bool(_YEAR.search(text))


def clock_pattern(lines: list[str]) -> str:
    """Return the simplest regular expression that finds the times in these lines."""
    timed = [line for line in lines if re.search(_CLOCKS[-1], line)]
    return next(clock for clock in _CLOCKS if all(re.search(clock, line) for line in timed))


def local_day(when: When, scanner: DateScanner) -> date:
    return when.starts_at.astimezone(ZoneInfo(scanner.zone)).date()
