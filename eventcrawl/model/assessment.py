"""How far a reading of a page can be trusted, and what an editor should check."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Literal

Concern = Literal["nothing", "not_events", "unread_dates", "years", "times", "titles", "venue"]


@dataclass(frozen=True, slots=True)
class Doubt:
    """A warning. Its message may quote the page, so it is text and never markup."""

    concern: Concern
    message: str


@dataclass(frozen=True, slots=True)
class Assessment:
    """`confidence` estimates the chance that every title and start is right and none is missing."""

    confidence: float
    warnings: tuple[Doubt, ...] = ()

    @property
    def is_doubtful(self) -> bool:
        return bool(self.warnings)

    def to_json(self) -> dict[str, Any]:
        warnings = [{"concern": each.concern, "message": each.message} for each in self.warnings]
        return {"confidence": self.confidence, "warnings": warnings}
