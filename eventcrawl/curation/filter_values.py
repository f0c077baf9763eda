"""The values of a filter's keys, as an editor types them.

Each reader raises ValueError with the fix, and gives a value that it would read again unchanged.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import timedelta
from functools import cache, lru_cache
from math import inf
from pathlib import Path
from typing import Annotated, Any

from pydantic import BeforeValidator, ValidationInfo

from eventcrawl.curation.phrases import check_phrase
from eventcrawl.parsing.categories import CATEGORIES, category_of
from eventcrawl.parsing.durations import parse_duration
from eventcrawl.parsing.tags import read_tags
from eventcrawl.parsing.text import clean, fold, shorten
from eventcrawl.recipe.document import suggestion

MAX_VALUES = 1000
MAX_LENGTH = 300
MINUTES_A_DAY = 24 * 60

WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")

_TO = re.compile(r"\s*[-–—]\s*|\s+(?:to|until)\s+")
_CLOCK = re.compile(r"(\d\d?)(?:[:.]([0-5]\d))?\s*(?:([ap])\.?m\.?)?")
_ONE_SIDED = re.compile(r"(after|from|before|until|over|under|at least|at most|[<>]=?)\s*(.+)")
_SECOND = 1.0


@dataclass(frozen=True, slots=True)
class Setting:
    """Where a filter was written, which says what its towns, weekdays and files are."""

    timezone: str | None = None
    country: str | None = None
    language: str | None = None
    folder: Path = Path()
    files: list[Path] = field(default_factory=list)  # gathers the files that it names
    within: tuple[Path, ...] = ()  # if any, the only files and folders that it may name

    def path_of(self, name: str | Path) -> Path:
        """Return a file or folder that is named there, or raise ValueError."""
        path = self.folder / name
        if self.within and not any(path.resolve().is_relative_to(x.resolve()) for x in self.within):
            raise ValueError(f"{name} is not in the calendar file's folder; put it there")
        self.files.append(path)
        return path


def setting_of(info: ValidationInfo) -> Setting:
    return info.context if isinstance(info.context, Setting) else Setting()


def texts_of(given: Any, *, commas: bool = False) -> list[str]:
    """Return one value or a list of them as texts. With `commas`, "a, b" is a list too."""
    values = given if isinstance(given, list | tuple) else [given]
    if len(values) > MAX_VALUES:
        raise ValueError(f"it has over {MAX_VALUES} values")
    if any(isinstance(value, dict | list) for value in values):
        raise ValueError("expected words or a list such as [a, b]; quote a text that has a colon")
    texts = [clean(str(value)) for value in values if value is not None]
    if commas:
        texts = [part.strip() for text in texts for part in text.split(",")]
    if long := [text for text in texts if len(text) > MAX_LENGTH]:
        raise ValueError(f"{shorten(long[0], 30)!r} is over {MAX_LENGTH} characters")
    if not any(texts):
        raise ValueError("it has no value; give one, or remove the key")
    return list(filter(None, texts))


def each(read: Callable[[str], Any], *, commas: bool = True) -> BeforeValidator:
    return BeforeValidator(lambda given: tuple(map(read, texts_of(given, commas=commas))))


def read_category(text: Any) -> str:
    if not isinstance(text, str):
        raise ValueError("expected one category, such as concerts")
    if (category := category_of(text.strip().lower())) is None:
        raise ValueError(f"{text!r} is no category; {suggestion(text, CATEGORIES)}")
    return category


@lru_cache(maxsize=256)
def minutes_of(text: str) -> tuple[int, int]:
    """Return the first minute of the day that "18-22" or "after 6pm" takes in, and the first not.

    The second is the lower when the hours pass midnight.
    """
    written = text.lower()
    try:
        if sided := _ONE_SIDED.fullmatch(written):
            minute = _minute(sided[2])
            is_start = sided[1] in ("after", "from", ">", ">=", "over", "at least")
            first, last = (minute, MINUTES_A_DAY) if is_start else (0, minute or MINUTES_A_DAY)
        elif len(ends := _TO.split(written)) == 2:
            first, last = map(_minute, ends)
            is_afternoon = "p" in ends[1] and "m" not in ends[0] and first + 720 < last
            first += 720 if is_afternoon else 0  # "6-9pm"
        else:
            first = _minute(written)
            last = first + (1 if re.search(r"[:.]\d", written) else 60)
        if first != last:
            return first, last
    except ValueError:
        pass
    raise ValueError(f"{text!r} is not like 18-22, after 18:00 or before 9am")


def _minute(text: str) -> int:
    clock = _CLOCK.fullmatch(text)
    if clock is None or int(clock[1]) > (12 if clock[3] else 24):
        raise ValueError
    hour = int(clock[1]) % 12 + (12 if clock[3] == "p" else 0) if clock[3] else int(clock[1])
    return min(hour * 60 + int(clock[2] or 0), MINUTES_A_DAY)


@lru_cache(maxsize=256)
def seconds_of(text: str) -> tuple[float, float]:
    """Return the least and the greatest length that "over 3d" or "1h-2h" takes in."""
    written = text.lower()
    try:
        if sided := _ONE_SIDED.fullmatch(written):
            bound = _seconds(sided[2])
            if sided[1] in ("over", ">", "at least", ">=", "from"):
                return bound + _SECOND * (sided[1] in ("over", ">")), inf
            if sided[1] in ("under", "<", "at most", "<=", "until"):
                return 0, bound - _SECOND * (sided[1] in ("under", "<"))
        ends = _TO.split(written)
        if ends[0].isdecimal():  # "1-2h"
            ends[0] += ends[-1].lstrip("0123456789.")
        if len(ends) <= 2 and _seconds(ends[0]) <= _seconds(ends[-1]):
            return _seconds(ends[0]), _seconds(ends[-1])
    except ValueError:
        pass
    raise ValueError(f"{text!r} is not like over 3d, under 30m or 1h-2h")


def _seconds(text: str) -> float:
    return parse_duration(text) / timedelta(seconds=1)


def _checked(read: Callable[[str], object]) -> Callable[[str], str]:
    def check(text: str) -> str:
        read(text)
        return text

    return check


def _weekdays(given: Any, info: ValidationInfo) -> tuple[str, ...]:
    names = _weekday_names(setting_of(info).language)
    found: set[int] = set()
    for text in texts_of(given, commas=True):
        ends = [fold(end) for end in _TO.split(text.lower())]
        days = [names.get(end, names.get(end.removesuffix("s"))) for end in ends]
        if len(days) > 2 or days[0] is None or days[-1] is None:
            raise ValueError(f"{text!r} is not like saturday, mon-fri or weekend")
        first, last = days[0][0], days[-1][-1]
        found.update((first + step) % 7 for step in range((last - first) % 7 + 1))
    return tuple(WEEKDAYS[day] for day in sorted(found))


@cache
def _weekday_names(language: str | None) -> dict[str, tuple[int, int]]:
    """Return the first and the last day that a word names, in English or the language."""
    names = {"weekend": (5, 6), "weekday": (0, 4)}
    names |= {x[:n]: (day, day) for day, x in enumerate(WEEKDAYS) for n in range(3, len(x) + 1)}
    if language in (None, "en"):
        return names
    from babel import Locale, localedata

    forms = Locale(language).days["stand-alone"] if language and localedata.exists(language) else {}
    local = (pair for width in ("abbreviated", "wide") for pair in forms.get(width, {}).items())
    return {fold(name): (day, day) for day, name in local} | names


def _flag(given: Any) -> Any:
    if given is None:
        raise ValueError("it has no value; give true or false")
    return given


Wordings = Annotated[tuple[str, ...], each(_checked(check_phrase), commas=False)]
Names = Annotated[tuple[str, ...], each(str)]
Tags = Annotated[tuple[str, ...], BeforeValidator(lambda x: read_tags(",".join(texts_of(x))))]
Categories = Annotated[tuple[str, ...], each(read_category)]
Weekdays = Annotated[tuple[str, ...], BeforeValidator(_weekdays)]
Hours = Annotated[tuple[str, ...], each(_checked(minutes_of))]
Lengths = Annotated[tuple[str, ...], each(_checked(seconds_of))]
Flag = Annotated[bool | None, BeforeValidator(_flag)]
