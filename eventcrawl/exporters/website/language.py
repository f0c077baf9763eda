"""Dates, times, prices and words in a calendar's language. Everything returned is plain text."""

from __future__ import annotations

import tomllib
from collections.abc import Mapping
from datetime import date, datetime, time
from functools import cache
from importlib.resources import files
from typing import Any

from babel import Locale, UnknownLocaleError
from babel.dates import format_date, format_skeleton, format_time
from babel.numbers import format_currency, format_decimal

from eventcrawl.model.failures import Cause, CrawlError

_WORDS = files("eventcrawl.exporters.website") / "words"


class Language:
    """`own` replaces some of the words. A language with no file of words gets the English ones."""

    def __init__(self, code: str, country: str | None, today: date, own: Mapping[str, Any]) -> None:
        self.locale = _locale(code, country)
        self.code = code
        self.is_translated = bool(own) or (_WORDS / f"{code}.toml").is_file()
        self.words = _shipped("en")
        for words in (_shipped(code), own):
            for key, value in words.items():
                self.words[key] = self.words[key] | value if isinstance(value, dict) else value
        self._year = today.year
        # Babel takes a tenth of a millisecond for each, and a calendar repeats a few hundred.
        self._skeleton = cache(self._format_skeleton)
        self._clock = cache(self._format_clock)
        self._money = cache(self._format_money)
        self.full_day = cache(self._format_full_day)

    def say(self, key: str, **values: object) -> str:
        text: str = self.words[key]
        return _filled(text, values)

    def counted(self, key: str, count: int) -> str:
        forms = self.words["counted"][key]
        text = forms.get(self.locale.plural_form(count), forms["other"])
        return _filled(text, {"count": self._money(count, None)})

    def category(self, key: str | None) -> str:
        """Return a category's name; "other" has none."""
        name: str = self.words["categories"].get(key, "")
        return name

    def weekday(self, day: date, width: str = "wide") -> str:
        name: str = self.locale.days["stand-alone"][width][day.weekday()]
        return _capital(name)

    def month(self, day: date) -> str:
        return _capital(self._skeleton("yMMMM", day))

    def short_month(self, day: date) -> str:
        return self._skeleton("MMM", day)

    def day(self, day: date) -> str:
        """Return `5 March`. This and the shorter forms add a year that is not the present one."""
        return self._skeleton("MMMMd" if day.year == self._year else "yMMMMd", day)

    def short_day(self, day: date) -> str:
        return self._skeleton("MMMEd" if day.year == self._year else "yMMMEd", day)

    def bare_day(self, day: date) -> str:
        return self._skeleton("MMMd" if day.year == self._year else "yMMMd", day)

    def clock(self, moment: datetime) -> str:
        return self._clock(moment.time())

    def moment(self, moment: datetime, *, all_day: bool = False) -> str:
        day = self.full_day(moment.date())
        return day if all_day else f"{day}, {self.clock(moment)}"

    def price(self, line: Mapping[str, Any]) -> str:
        if line["is_free"]:
            return self.say("free")
        low, high = (
            "" if line[name] is None else self._money(line[name], line["currency"])
            for name in ("min_price", "max_price")
        )
        if not low:
            return high and self.say("up_to", price=high)
        return low if high in ("", low) else f"{low}–{high}"

    def _format_skeleton(self, skeleton: str, day: date) -> str:
        if skeleton == "yMMMMd":  # few locales list it, and the nearest one shortens the month
            return format_date(day, "long", self.locale)
        return format_skeleton(skeleton, datetime.combine(day, time()), locale=self.locale)

    def _format_full_day(self, day: date) -> str:
        return format_date(day, "full", self.locale)

    def _format_clock(self, clock: time) -> str:
        return format_time(clock, "short", locale=self.locale)

    def _format_money(self, amount: float, currency: str | None) -> str:
        if not currency:
            return format_decimal(amount, locale=self.locale)
        if amount % 1:
            return format_currency(amount, currency, locale=self.locale)
        whole = self.locale.currency_formats["standard"].pattern.replace(".00", "")
        return format_currency(amount, currency, whole, self.locale, currency_digits=False)


def check_words(own: Mapping[str, Any], file: str) -> None:
    """Raise CrawlError unless each of an operator's words replaces a shipped one of its kind."""

    def check(given: Any, shipped: Any, key: str) -> None:
        if shipped is None:
            raise CrawlError(Cause.BAD_INPUT, f"{file}: the site has no word called {key}")
        is_counted = key.startswith("counted.") and isinstance(shipped, dict)
        if type(given) is not type(shipped) or (is_counted and "other" not in given):
            kind = "a text in quotes" if isinstance(shipped, str) else "a table"
            wanted = 'like {one = "…", other = "…"}' if is_counted else kind
            raise CrawlError(Cause.BAD_INPUT, f"{file}: {key} must be {wanted}")
        for name, value in given.items() if isinstance(given, dict) else ():
            check(value, "" if is_counted else shipped.get(name), f"{key}.{name}".lstrip("."))

    check(dict(own), _shipped("en"), "")


def _shipped(code: str) -> dict[str, Any]:
    file = _WORDS / f"{code}.toml"
    return tomllib.loads(file.read_text(encoding="utf-8")) if file.is_file() else {}


def _locale(code: str, country: str | None) -> Locale:
    """The country decides between `7:30 PM` and `19:30`, where Babel knows the pair."""
    for territory in (country, None):
        try:
            return Locale(code, territory)
        except UnknownLocaleError:
            continue
    raise CrawlError(Cause.BAD_INPUT, f"language: {code!r} is not a known language; try en or pl")


def _filled(text: str, values: Mapping[str, object]) -> str:
    for name, value in values.items():
        text = text.replace(f"{{{name}}}", str(value))
    return text


def _capital(text: str) -> str:
    return text[:1].upper() + text[1:]
