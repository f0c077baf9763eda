"""A site crawl's totals."""

from __future__ import annotations

from time import monotonic

from eventcrawl.model.api import CrawledPage, CrawlStats
from eventcrawl.model.failures import CrawlError

MAX_DOMAINS = 1000


class Tally:
    """A page is crawled, failed or disallowed, and never two of them."""

    def __init__(self) -> None:
        self.crawled = self.failed = self.disallowed = 0
        self._domains: set[str] = set()
        self._began = monotonic()

    @property
    def pages(self) -> int:
        return self.crawled + self.failed + self.disallowed

    def add(self, page: CrawledPage) -> None:
        if page["disallowed"]:
            self.disallowed += 1
        elif page["fetch_error"]:
            self.failed += 1
        else:
            self.crawled += 1
        if len(self._domains) < MAX_DOMAINS:
            self._domains.add(page["url"].split("/", 3)[2])

    def stats(self, stop_reason: str | None = None, error: CrawlError | None = None) -> CrawlStats:
        return {
            "pages_crawled": self.crawled,
            "pages_failed": self.failed,
            "pages_disallowed": self.disallowed,
            "duration_seconds": round(monotonic() - self._began, 3),
            "stop_reason": stop_reason,
            "domains": sorted(self._domains),
            "error": {"code": error.cause, "message": error.message} if error else None,
        }
