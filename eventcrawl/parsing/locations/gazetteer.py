"""The world's towns and regions, by name. bench/build_gazetteer.py writes the data.

gazetteer.zip holds a table for each country, and one of the world's large cities. A table is
unpacked when first asked for, and searched as it is: its lines are sorted. A line has a name's
key, its marks, and the fields of `Town`. The mark `~` says that the name is not the town's own,
and `*` that `find_city` goes by it. A region's line has its key and the word "region".
"""

from __future__ import annotations

import re
from bisect import bisect_left
from functools import lru_cache
from importlib.resources import files
from math import cos, hypot, radians
from typing import NamedTuple
from zipfile import ZipFile

from eventcrawl.parsing.names import words

WORLD = "world"
METRES_PER_DEGREE = 111_200

_QUALIFIER = re.compile(r"[,(/].*|\b\d[\d-]*")


class Town(NamedTuple):
    """`region` is a postal abbreviation, and is known in the US, Canada and Australia."""

    name: str
    country: str
    region: str
    latitude: float
    longitude: float
    population: int
    zone: str

    def km_from(self, other: Town) -> float:
        east = (self.longitude - other.longitude) * cos(radians(self.latitude))
        return METRES_PER_DEGREE * hypot(self.latitude - other.latitude, east) / 1000


class City(NamedTuple):
    """`name` is in the form that `name_key` gives. `centre` is known for large cities only."""

    name: str
    centre: tuple[float, float] | None = None


def name_key(name: str) -> str:
    return " ".join(words(name))


@lru_cache(maxsize=8192)
def towns_named(name: str, country: str | None, *, own_name: bool = False) -> tuple[Town, ...]:
    """Return the towns of that name, largest first; without a country, only a large city."""
    found = [
        _town(fields)
        for marks, *fields in _lines(name_key(name), country)
        if fields and not (own_name and "~" in marks)
    ]
    return tuple(sorted(found, key=lambda town: -town.population))


def is_region(name: str, country: str | None) -> bool:
    return ["region"] in _lines(name_key(name), country)


@lru_cache(maxsize=4096)
def find_city(text: str | None, country: str | None = None) -> City:
    """Kraków, Krakau, Cracow, Краків and "31-001 Krakow, Poland" are one city.

    Without a country, a shared name means the largest city that has it.
    """
    return city_spelt(name_key(_QUALIFIER.sub(" ", text or "")), country)


@lru_cache(maxsize=16_384)
def city_spelt(key: str, country: str | None) -> City:
    """Find a city by a name that is already in the form that `name_key` gives."""
    for marks, *fields in _lines(key, country):
        if "*" in marks:
            town = _town(fields)
            return City(name_key(town.name), (town.latitude, town.longitude))
    return City(key)


def _town(fields: list[str]) -> Town:
    name, country, region, latitude, longitude, population, zone = fields
    return Town(name, country, region, float(latitude), float(longitude), int(population), zone)


def _lines(key: str, country: str | None) -> list[list[str]]:
    table = _table(country.upper() if country and len(country) == 2 else WORLD)
    start, end = (bisect_left(table, key.encode() + after) for after in (b"\t", b"\n"))
    return [line.decode().split("\t")[1:] for line in table[start:end]]


@lru_cache(maxsize=32)
def _table(name: str) -> list[bytes]:
    with (files(__package__) / "gazetteer.zip").open("rb") as file, ZipFile(file) as archive:
        member = f"{name}.tsv"
        return archive.read(member).splitlines() if member in archive.namelist() else []
