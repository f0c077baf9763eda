"""When refused pages mean that a site refuses the crawler, for every crawl that follows links."""

from __future__ import annotations

from eventcrawl.model.failures import Cause, CrawlError

REFUSALS = frozenset((Cause.BLOCKED, Cause.UNAUTHORIZED, Cause.RATE_LIMITED))
MAX_IN_A_ROW = 10


class Refusals:
    """One refused page may be for members only, so the crawl goes on without it.

    MAX_IN_A_ROW refusals stop the crawl. One that ends with most of its pages refused has failed.
    """

    def __init__(self) -> None:
        self.last: CrawlError | None = None
        self._in_a_row = self._refused = self._others = 0

    def note(self, failure: CrawlError | None) -> None:
        """Count a page that was read (None) or that failed."""
        if failure and failure.cause in REFUSALS:
            self.last = failure
            self._refused += 1
            self._in_a_row += 1
        elif not (failure and failure.cause is Cause.ROBOTS):  # that page was never asked for
            self._others += 1
            self._in_a_row = 0

    @property
    def must_stop(self) -> bool:
        return self._in_a_row >= MAX_IN_A_ROW

    def block(self) -> CrawlError | None:
        """At the crawl's end: return the last refusal if most pages were refused."""
        return self.last if self._refused > self._others else None
