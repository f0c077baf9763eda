"""How dates and times are written in a place."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum
from functools import lru_cache

from eventcrawl.parsing.countries import country_code, country_of_zone
from eventcrawl.parsing.dates.lexicon import load_locale
from eventcrawl.parsing.words import base_language

# Where English speakers say "7:30" and mean the evening.
_TWELVE_HOUR_COUNTRIES = {"US", "CA", "GB", "IE", "AU", "NZ", "IN", "PH"}


class Order(Enum):
    """Which number comes first in a date made of numbers."""

    DAY = "d"
    MONTH = "M"
    YEAR = "y"


# CLDR gives the official order, which in these places is not what people type.
_ORDERS: dict[tuple[str, str | None], Order | None] = {
    ("en", None): None,
    ("en", "CA"): None,
    ("es", "US"): None,
    ("fr", "CA"): Order.DAY,
    ("en", "ZA"): Order.DAY,
}


@dataclass(frozen=True, slots=True)
class Customs:
    language: str
    order: Order | None  # None where both 3/10 and 10/3 are in use
    twelve_hour: bool


@lru_cache(maxsize=256)
def customs_for(language: str | None, country: str | None, zone: str) -> Customs:
    """What is not given is taken from the language's region, the zone and the country."""
    region = (language or "").replace("_", "-").partition("-")[2]
    place = country_code(country) or country_of_zone(zone) or country_code(region)
    spoken = base_language(language) or _main_language(place)
    return Customs(
        language=spoken,
        order=_order(spoken, place),
        twelve_hour=spoken == "en" and (place is None or place in _TWELVE_HOUR_COUNTRIES),
    )


def _main_language(country: str | None) -> str:
    from babel.core import get_global

    likely = get_global("likely_subtags").get(f"und_{country}", "en")
    return base_language(likely) or "en"


def _order(language: str, country: str | None) -> Order | None:
    if (language, country) in _ORDERS:
        return _ORDERS[language, country]
    locale = load_locale(f"{language}_{country}")
    if locale is None and language == "en":
        # A visitors' page follows its country, and plain "en" would be American.
        locale = load_locale(f"{_main_language(country)}_{country}")
    elif locale is None:
        locale = load_locale(language)
    if locale is None:
        return None
    first = _first_field(locale.date_formats["short"].pattern)
    if first is Order.YEAR and _first_field(locale.datetime_skeletons["Md"].pattern) is Order.DAY:
        return Order.DAY
    return first


def _first_field(pattern: str) -> Order:
    return Order(next(letter for letter in pattern.replace("L", "M") if letter in "dMy"))
