"""Towns, distances and outlines, as the calendar file gives them, and where an event lies."""

from __future__ import annotations

import json
import re
from functools import lru_cache
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

from pydantic import BeforeValidator, ValidationInfo

from eventcrawl.curation.filter_values import Setting, setting_of, texts_of
from eventcrawl.matching.positions import Position, metres_between
from eventcrawl.parsing.countries import country_code
from eventcrawl.parsing.locations.gazetteer import Town, find_city, is_region
from eventcrawl.parsing.locations.localities import outstanding
from eventcrawl.parsing.locations.reading import towns_meant
from eventcrawl.parsing.text import clean

if TYPE_CHECKING:
    from shapely.geometry.base import BaseGeometry

MAX_GEOJSON_BYTES = 20 * 1024 * 1024

_METRES = {"km": 1000, "kilomet": 1000, "mi": 1609.344, "m": 1}
_DISTANCE = re.compile(
    r"(\d{1,5}(?:[.,]\d{1,3})?) ?(km|kilomet|mi|m)(?:les?|(?:et)?(?:er|re)s?)?"
    r"(?: (?:of|from|around) (.+))?",
    re.I,
)
_POINT = re.compile(r"[(\[]?(-?\d+(?:\.\d+)?)(?: ?, ?| )(-?\d+(?:\.\d+)?)[)\]]?")
_NAME_KEY = re.compile("name|nazwa|nom|naam|navn|neighbou?rhood|district|ward", re.I)


class Circle(NamedTuple):
    centre: Position
    metres: float

    def metres_to(self, point: Position) -> float:
        """Return how far outside it a point lies; 0 inside."""
        return max(0, metres_between(self.centre, point) - self.metres)


class District(NamedTuple):
    """A GeoJSON feature: its name, if it has one, and its geometry as JSON."""

    name: str
    geometry: str

    def holds(self, point: Position) -> bool:
        from shapely import intersects_xy

        return bool(intersects_xy(_shape(self.geometry), point.longitude, point.latitude))

    def metres_to(self, point: Position) -> float:
        return 0 if self.holds(point) else _metres_to(self.geometry, point)


def point_of(venue: dict[str, Any]) -> Position | None:
    """Return where an export line's venue is, which may be only the centre of its town."""
    latitude, longitude = venue["latitude"], venue["longitude"]
    return Position(latitude, longitude) if latitude or longitude else None


def is_in_towns(towns: tuple[str, ...], venue: dict[str, Any]) -> bool:
    """Whether the venue's town is one of these, under any of its names."""
    country = venue["country"]
    return bool(venue["city"]) and find_city(venue["city"], country).name in _keys(towns, country)


@lru_cache(maxsize=256)
def _keys(towns: tuple[str, ...], country: str | None) -> set[str]:
    return {find_city(town, country).name for town in towns}


def find_town(name: str, setting: Setting) -> Town | None:
    """Return the one town that "Otley", "Windsor, CA" or "Basel, Switzerland" means here."""
    town, _, last = name.rpartition(",")
    found = outstanding(towns_meant(name, setting.country, setting.timezone))
    if town and not (found and found.region == last.strip().upper()):
        abroad = country_code(last)
        return (abroad and outstanding(towns_meant(town, abroad, setting.timezone))) or found
    return found


def read_towns(given: Any, setting: Setting) -> tuple[str, ...]:
    """Read "Leeds, Otley" as two towns, and "Windsor, CA" as one."""
    towns: list[str] = []
    for text in texts_of(given):
        first, *parts = texts_of(text, commas=True)
        towns.append(first)
        for part in parts:
            if len(part) == 2 or country_code(part) or is_region(part, setting.country):
                towns[-1] += f", {part}"
            else:
                towns.append(part)
    return tuple(towns)


def read_distance(text: str, setting: Setting) -> str:
    """Return "25km of Leeds" with coordinates in place of the town."""
    if not (match := _DISTANCE.fullmatch(text)) or not match[3]:
        raise ValueError(f"{text!r} is not like 25km of Leeds, or 10mi of 53.8 -1.55")
    if point := _POINT.fullmatch(match[3]):
        latitude, longitude = float(point[1]), float(point[2])
        if abs(latitude) > 90 or abs(longitude) > 180:
            raise ValueError(f"{match[3]} is not on Earth; give the latitude first")
        return text
    if (town := find_town(match[3], setting)) is None:
        raise ValueError(
            f"no one town is known as {match[3]!r}; set `timezone`, add its region or country after"
            " a comma, or give its latitude and longitude"
        )
    return f"{match[1]}{match[2]} of {town.latitude:f} {town.longitude:f}"


def lacks_centre(text: str) -> bool:
    return bool((match := _DISTANCE.fullmatch(text)) and not match[3])


@lru_cache(maxsize=1024)
def circle_of(distance: str) -> Circle:
    """Undo `read_distance`."""
    match = _DISTANCE.fullmatch(distance)
    point = match and _POINT.fullmatch(match[3])
    assert match and point
    metres = float(match[1].replace(",", ".")) * _METRES[match[2].lower()]
    return Circle(Position(float(point[1]), float(point[2])), metres)


def _towns(given: Any, info: ValidationInfo) -> tuple[str, ...]:
    """Stored rules have no setting, and their towns are apart already."""
    return tuple(texts_of(given)) if info.context is None else read_towns(given, setting_of(info))


def _distances(given: Any, info: ValidationInfo) -> tuple[str, ...]:
    return tuple(read_distance(text, setting_of(info)) for text in texts_of(given))


def _outlines(given: Any, info: ValidationInfo) -> Any:
    """Read the GeoJSON file that is named. Stored rules hold the outlines themselves."""
    if info.context is None and isinstance(given, list | tuple):
        return given
    if not isinstance(given, str):
        raise ValueError("expected the name of a GeoJSON file")
    path = setting_of(info).path_of(given)
    try:
        with path.open("rb") as file:
            content = file.read(MAX_GEOJSON_BYTES + 1)
        return _read_geojson(content)
    except OSError as error:
        raise ValueError(f"{path}: {error.strerror}") from None
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None


def _read_geojson(content: bytes) -> list[District]:
    if len(content) > MAX_GEOJSON_BYTES:
        raise ValueError(f"it is over {MAX_GEOJSON_BYTES >> 20} MB; simplify its outlines")
    from shapely.errors import ShapelyError
    from shapely.geometry import shape

    outlines = []
    try:
        data = json.loads(content)
        for feature in data.get("features", [data]):
            geometry = feature.get("geometry", feature)
            if not geometry or not (area := shape(geometry)).area:
                continue
            west, south, east, north = area.bounds
            if not (-180 <= west <= east <= 180 and -90 <= south <= north <= 90):
                raise ValueError("its coordinates are not degrees; save it as WGS 84 (EPSG:4326)")
            outlines.append(District(_name_in(feature.get("properties")), json.dumps(geometry)))
    except json.JSONDecodeError as error:
        raise ValueError(f"line {error.lineno} is not JSON: {error.msg}") from None
    except (ShapelyError, AttributeError, LookupError, TypeError, RecursionError):
        raise ValueError("it is not GeoJSON") from None
    if not outlines:
        raise ValueError("it has no Polygon or MultiPolygon")
    return outlines


def _name_in(properties: dict[str, Any] | None) -> str:
    """Return the property `name`, else the first text under a key such as `WARD_NAME`."""
    texts = {key: value for key, value in (properties or {}).items() if isinstance(value, str)}
    keys = sorted(filter(_NAME_KEY.search, texts), key=lambda key: key.lower() != "name")
    return clean(texts[keys[0]]) if keys else ""


@lru_cache(maxsize=65_536)
def _metres_to(geometry: str, point: Position) -> float:
    from shapely import Point, shortest_line

    here = Point(point.longitude, point.latitude)
    longitude, latitude = shortest_line(_shape(geometry), here).coords[0]
    return metres_between(Position(latitude, longitude), point)


@lru_cache(maxsize=2048)
def _shape(geometry: str) -> BaseGeometry:
    from shapely import make_valid, prepare
    from shapely.geometry import shape

    valid = make_valid(shape(json.loads(geometry)))
    prepare(valid)
    return valid


Towns = Annotated[tuple[str, ...], BeforeValidator(_towns)]
Distances = Annotated[tuple[str, ...], BeforeValidator(_distances)]
Outlines = Annotated[tuple[District, ...], BeforeValidator(_outlines)]
