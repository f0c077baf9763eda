"""Coordinates, and how far they can be trusted."""

from __future__ import annotations

from math import cos, floor, hypot, radians
from typing import NamedTuple

METRES_PER_DEGREE = 111_200
NEARBY = 300
"""Venues within this many metres are compared even if their names only begin alike."""

_CENTRE_RADIUS = 25


class Position(NamedTuple):
    """`error` is how many metres rounding may have moved the point."""

    latitude: float
    longitude: float
    error: float = 0.0


def read_position(
    latitude: float | None, longitude: float | None, centre: tuple[float, float] | None
) -> Position | None:
    """Return None for what sources give when they don't know: 0,0 or the city's `centre`."""
    if latitude is None or longitude is None or not (latitude or longitude):
        return None
    if not (abs(latitude) <= 90 and abs(longitude) <= 180):
        return None
    position = Position(latitude, longitude)
    if centre and metres_between(position, Position(*centre)) < _CENTRE_RADIUS:
        return None
    if round(latitude, 3) != latitude:
        return position
    for digits in range(4):
        if round(latitude, digits) == latitude and round(longitude, digits) == longitude:
            return Position(latitude, longitude, 0.7 * METRES_PER_DEGREE / 10**digits)
    return position


def metres_between(a: Position, b: Position) -> float:
    east = (a.longitude - b.longitude) * cos(radians((a.latitude + b.latitude) / 2))
    return METRES_PER_DEGREE * hypot(a.latitude - b.latitude, east)


def cells_around(position: Position) -> list[str]:
    """Return the position's own grid cell, then the others that lie within NEARBY of it."""
    size = 2.2 * NEARBY / METRES_PER_DEGREE
    north = position.latitude / size
    cells = []
    for row in _nearest_two(north):
        east = position.longitude * cos(radians(row * size)) / size
        cells += [f"{row},{column}" for column in _nearest_two(east)]
    return cells


def _nearest_two(coordinate: float) -> tuple[int, int]:
    own = floor(coordinate)
    return own, own + 1 if coordinate - own >= 0.5 else own - 1
