"""What people's decisions about venues mean for the events held there."""

from __future__ import annotations

from collections.abc import Iterable, Mapping


class VenueRulings:
    """Venue decisions, extended to every member of the venue groups that they touch.

    `group_of` maps a venue key to its group's id, for at least the members of those groups.
    """

    def __init__(
        self,
        same: Iterable[tuple[str, str]] = (),
        different: Iterable[tuple[str, str]] = (),
        group_of: Mapping[str, object] | None = None,
    ) -> None:
        self._group_of = groups = group_of or {}
        self._merged = {groups[a] for a, b in same if a in groups and groups[a] == groups.get(b)}
        self._split = {
            frozenset((groups[a], groups[b])) for a, b in different if a in groups and b in groups
        }

    def ruling(self, a: str, b: str) -> bool | None:
        """Return True if a person merged the two venues, False if one split them, else None."""
        if a == b or a not in self._group_of or b not in self._group_of:
            return None
        first, second = self._group_of[a], self._group_of[b]
        if first == second:
            return True if first in self._merged else None
        return False if frozenset((first, second)) in self._split else None


NO_RULINGS = VenueRulings()
