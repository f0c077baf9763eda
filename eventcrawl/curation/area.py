"""The area that a calendar covers."""

from __future__ import annotations

from functools import cached_property
from math import pi, sqrt
from typing import Any, Self

from pydantic import ValidationInfo, field_validator, model_validator

from eventcrawl.curation.filter_values import Setting, texts_of
from eventcrawl.curation.filters import Line
from eventcrawl.curation.geography import (
    Circle,
    Distances,
    District,
    Outlines,
    Towns,
    circle_of,
    find_town,
    is_in_towns,
    lacks_centre,
    point_of,
)
from eventcrawl.matching.positions import Position, metres_between
from eventcrawl.model.listing import ASSUMED, UNNAMED, is_approximate
from eventcrawl.parsing.locations.gazetteer import Town
from eventcrawl.recipe.block import Block, spell_keys

_PEOPLE_PER_SQUARE_KM = 1000  # sparse, so that a town is sooner too large than too small
_LEAST_SPREAD = 2000
_OUTSKIRTS = 20_000
"""How many metres beyond a town's spread a venue can lie that its source puts in that town."""


class Area(Block):
    """All of the towns, the distances and the boundary together."""

    towns: Towns = ()
    within: Distances = ()
    boundary: Outlines = ()

    @model_validator(mode="before")
    @classmethod
    def _join_centre(cls, given: Any) -> Any:
        """`{within: 25km, of: Leeds}` is `{within: 25km of Leeds}`."""
        if not isinstance(given, dict) or "of" not in (given := spell_keys(given)):
            return given
        centre = given.pop("of")
        if "within" not in given:
            raise ValueError("`of` needs a distance, such as `within: 25km`")
        is_point = isinstance(centre, list) and all(isinstance(x, int | float) for x in centre)
        centres = [" ".join(texts_of(centre))] if is_point else texts_of(centre)
        return given | {
            "within": [f"{x} of {y}" for x in texts_of(given["within"]) for y in centres]
        }

    @field_validator("within", mode="before")
    @classmethod
    def _around_towns(cls, given: Any, info: ValidationInfo) -> list[str]:
        """A bare "25km" is around each of the towns."""
        towns = info.data.get("towns")
        return [
            distance
            for text in texts_of(given)
            for distance in (
                [f"{text} of {town}" for town in towns] if towns and lacks_centre(text) else [text]
            )
        ]

    @model_validator(mode="after")
    def _is_somewhere(self) -> Self:
        if not (self.towns or self.within or self.boundary):
            raise ValueError("give towns, within or boundary")
        return self

    def holds(self, line: Line) -> bool:
        """Whether an export line is inside, as is any whose place is unknown."""
        venue = line["venue_data"]
        point, assumed = point_of(venue), venue["metadata"].get(ASSUMED, ())
        exact = None if is_approximate(venue) else point
        if line["online"] or (not exact and venue["name"] == UNNAMED and "city" in assumed):
            return True
        here = Setting(timezone=line["timezone"], country=venue["country"])
        if self._has_town_of(venue, exact, here, is_named="city" not in assumed):
            return True
        if point is None:
            return bool(self._shapes) or not venue["city"]
        # Only the town's centre is known, so the venue is inside if any of the town may be.
        town = None if exact else find_town(venue["city"], here)
        doubt = 0 if exact else _spread(town)
        return any(shape.metres_to(point) <= doubt for shape in self._shapes)

    def _has_town_of(
        self, venue: dict[str, Any], exact: Position | None, here: Setting, *, is_named: bool
    ) -> bool:
        is_listed = is_in_towns(self.towns, venue)
        if exact is None or (venue["city"] and is_named):
            return is_listed
        # The town is unknown or only the source's own, as for an away game: coordinates decide.
        for town in (find_town(name, here) for name in self.towns):
            if town is None:
                if is_listed or not venue["city"]:
                    return True
                continue
            reach = _spread(town) + (_OUTSKIRTS if is_listed else 0)
            if metres_between(Position(town.latitude, town.longitude), exact) <= reach:
                return True
        return False

    @cached_property
    def _shapes(self) -> list[Circle | District]:
        return [*map(circle_of, self.within), *self.boundary]


def _spread(town: Town | None) -> float:
    """Return how many metres a town may reach from its centre."""
    people = town.population if town else 0
    return max(_LEAST_SPREAD, 1000 * sqrt(people / _PEOPLE_PER_SQUARE_KM / pi))
