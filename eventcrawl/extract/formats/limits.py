"""How much one page may hold."""

from __future__ import annotations

from eventcrawl.model.failures import Cause, CrawlError

MAX_EVENTS = 20_000
MAX_DESCRIPTIONS = 30_000_000  # characters, counted for each occurrence


def check_limit(count: int, limit: int, things: str) -> None:
    if count > limit:
        raise CrawlError(
            Cause.TOO_LARGE,
            f"the page has over {limit:,} {things}; ask its site for less at a time",
        )
