"""The limits on searching one page. Work is counted, not timed, so a page's fate never varies."""

from __future__ import annotations

from eventcrawl.model.failures import Cause, CrawlError

MAX_ELEMENTS = 30_000
MAX_ROWS = 3000
MAX_STEPS = 400_000  # a step is about as much work as looking at one element of one row
TEXT_STEPS = 15  # for reading a date


class Effort:
    def __init__(self, url: str) -> None:
        self.url = url
        self.steps = 0

    def spend(self, steps: int) -> None:
        self.steps += steps
        if self.steps > MAX_STEPS:
            raise self.refusal("too many dates in too many kinds of element")

    def refusal(self, excess: str) -> CrawlError:
        return CrawlError(
            Cause.TOO_LARGE,
            f"{self.url} has {excess} to be read without selectors; write a recipe for it",
        )
