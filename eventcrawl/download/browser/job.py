"""What a request wants of the browser: the value of its `meta["render"]`."""

from __future__ import annotations

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from eventcrawl.recipe.endpoint_schema import Action


@dataclass(frozen=True, kw_only=True)
class RenderJob:
    actions: Sequence[Action] = ()
    ready: str = ""  # with no actions, read the page once this matches or the network is quiet
    may_be_empty: bool = False  # past the end of a list, a `wait` finds nothing, and rightly so
    script: Callable[[Any], Awaitable[Any]] | None = None  # takes a blank page and does it all
    session: str | None = None
