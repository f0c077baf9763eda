"""How a trial differs from an ordinary run of a recipe."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from eventcrawl.recipe.fixture import FixtureFolder
    from eventcrawl.storage.store import Store


@dataclass(frozen=True, kw_only=True)
class Trial:
    """A run that leaves the calendar as it is. Even a disabled recipe can be tried."""

    max_pages: int | None = None
    """Of each list, unless the arguments give a number."""
    max_requests: float = math.inf
    """Of each kind, to each endpoint."""
    raw: bool = False
    """Give rows as they were extracted, rather than listings."""
    recording: FixtureFolder | None = None
    """Gets every response. Listings then go through a scratch database, as they do in a replay."""
    pacing_store: Store | None = None
    """The database through which to share each host's rate limit with other crawls."""


FIRST_LOOK = Trial(max_pages=1, max_requests=3)
