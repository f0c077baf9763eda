"""One name for a city that sources spell in many languages, and where its centre lies."""

from __future__ import annotations

import re
from functools import cache, lru_cache
from importlib.resources import files
from typing import NamedTuple

from eventcrawl.parsing.names import words

_QUALIFIER = re.compile(r"[,(/].*|\b\d[\d-]*")


class City(NamedTuple):
    """`name` is in the form that `names.words` gives. `centre` is known for large cities only."""

    name: str
    centre: tuple[float, float] | None = None


@lru_cache(maxsize=4096)
def find_city(text: str | None, country: str | None = None) -> City:
    """Return one city for Kraków, Krakau, Cracow, Краків and "31-001 Krakow, Poland".

    Without a country, a shared name means the largest city that has it.
    """
    return city_spelt(" ".join(words(_QUALIFIER.sub(" ", text or ""))), country)


def city_spelt(name: str, country: str | None) -> City:
    """Find a city by a name that is already in the form that `names.words` gives."""
    code = country.upper() if country and len(country) == 2 else ""
    return _cities(code).get(name) or City(name)


@cache
def _cities(country: str) -> dict[str, City]:
    table = (files("eventcrawl.parsing") / "cities.tsv").read_text(encoding="ascii")
    own: dict[str, City] = {}
    other: dict[str, City] = {}
    for line in table.splitlines():
        if line.startswith(country) and not line.startswith("#"):
            _, name, latitude, longitude, names = line.split("\t")
            city = own.setdefault(name, City(name, (float(latitude), float(longitude))))
            for other_name in filter(None, names.split(",")):
                other.setdefault(other_name, city)
    return other | own
