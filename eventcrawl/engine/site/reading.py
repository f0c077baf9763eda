"""A site crawl's record of each page, and its totals. Only the wanted fields are computed."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime
from time import monotonic
from typing import TYPE_CHECKING, Any, cast

from eventcrawl.engine.frontier import LinkReader
from eventcrawl.engine.reporter import LEFT_OUT
from eventcrawl.engine.site.options import PlaceOptions, SiteOptions, matcher
from eventcrawl.extract import head
from eventcrawl.extract.challenges import challenge_error
from eventcrawl.extract.page import Page
from eventcrawl.model.api import CrawledPage, CrawlStats
from eventcrawl.model.context import Context
from eventcrawl.model.failures import Cause, CrawlError
from eventcrawl.parsing.text import shorten

if TYPE_CHECKING:
    from eventcrawl.extract.page_reader import Reading

MAX_DOMAINS = 1000

_EMPTY: dict[str, Any] = {"links": list, "events": list, "metadata": dict}


class PageReader:
    def __init__(self, options: SiteOptions, now: datetime, *, robots_obeyed: bool) -> None:
        self._options = options
        self._wanted = options.wanted
        self._now = now
        self._robots_obeyed = robots_obeyed
        self._links = LinkReader()
        self._is_detail_url = matcher(options.detail_pattern) if options.detail_pattern else None

    def blank(self, url: str, depth: int) -> CrawledPage:
        """Return a page's record with every field that it is to have, and nothing known yet."""
        record: dict[str, Any] = {
            "url": url,
            "final_url": None,
            "canonical_url": None,
            "depth": depth,
            "status_code": None,
            "mime": None,
            "charset": None,
            "fetch_time_ms": None,
            "truncated": False,
            "robots_obeyed": self._robots_obeyed,
            "disallowed": False,
            "fetch_error": None,
            "parse_error": None,
        }
        for name in sorted(self._wanted):
            record[name] = _EMPTY[name]() if name in _EMPTY else None
        if self._options.details_only:
            record["is_detail"] = False
        return cast(CrawledPage, record)

    @property
    def finds_events(self) -> bool:
        return self._options.details_only or "events" in self._wanted

    def read(self, record: CrawledPage, page: Page, *, is_html: bool, follow: bool) -> list[str]:
        """Fill the record from a text body, and return its links if they are needed.

        Trouble goes in the record's `parse_error`; the fields read before it stay.
        """
        links: list[str] = []
        try:
            if "content" in self._wanted and not self._options.details_only:
                record["content"] = self._cut(record, page.text)
            if is_html:
                if block := challenge_error(page.url, page.text):
                    record["fetch_error"] = f"{block.cause}: {block}"
                    return []
                links = self._links.links(page) if follow or "links" in self._wanted else []
                self._read_head(record, page, links)
            self._read_body(record, page, is_html)
        except CrawlError as error:
            record["parse_error"] = f"{error.cause}: {error}"
        except Exception as error:  # one odd page must not end the crawl
            record["parse_error"] = f"{Cause.INTERNAL}: {shorten(repr(error), 200)}"
        return links

    def _read_head(self, record: CrawledPage, page: Page, links: list[str]) -> None:
        record["canonical_url"] = head.canonical_url(page)
        if "title" in self._wanted:
            record["title"] = head.title_of(page)
        if "links" in self._wanted:
            record["links"] = links
        if "metadata" in self._wanted:
            record["metadata"] = head.metadata_of(page)

    def _read_body(self, record: CrawledPage, page: Page, is_html: bool) -> None:
        reading = None
        if self._options.details_only:
            record["is_detail"], reading = self._judge(page) if is_html else (False, None)
            if not record["is_detail"]:
                return
            if "content" in self._wanted:
                record["content"] = self._cut(record, page.text)
        if "markdown" in self._wanted:
            from eventcrawl.extract.markdown import to_markdown

            record["markdown"] = self._cut(record, to_markdown(page) if is_html else page.text)
        if "events" in self._wanted:
            reading = reading or self._events(page)
            record["events"] = [listing.to_json() for listing in reading.listings]
            unread = [
                row for row in reading.rejections if row.reason not in (*LEFT_OUT, "too_far_ahead")
            ]
            if unread and not reading.listings:
                why = f"{unread[0].reason}: {unread[0].detail}"
                raise CrawlError(Cause.ROWS_REJECTED, f"no event could be read ({why})")

    def _judge(self, page: Page) -> tuple[bool, Reading | None]:
        """Return whether it is a detail page, and its own events if they had to be read."""
        from eventcrawl.extract.page_subject import is_headed, own_listings, reads_as_article

        if self._is_detail_url:
            return self._is_detail_url(page.url), None
        reading = self._events(page)
        own = replace(reading, listings=own_listings(page, reading.listings))
        # An event that is past or unreadable still has a page of its own.
        if own.listings or any(is_headed(page, row.row.get("title")) for row in own.rejections):
            return True, own
        return not reading.listings and reads_as_article(page), own

    def _events(self, page: Page) -> Reading:
        from eventcrawl.extract.page_reader import read_page

        place = {name: getattr(self._options, name) for name in PlaceOptions.model_fields}
        context = Context(source="auto", now=self._now, url=page.url, **place)
        return read_page(page, context, lenient=True)

    def _cut(self, record: CrawledPage, text: str) -> str:
        limit = self._options.max_content_bytes
        if 4 * len(text) <= limit or len(encoded := text.encode(errors="replace")) <= limit:
            return text
        record["truncated"] = True
        return encoded[:limit].decode(errors="ignore")


def failure_of(record: CrawledPage) -> CrawlError | None:
    """Read `fetch_error` back."""
    cause, _, message = (record["fetch_error"] or "").partition(": ")
    return CrawlError(Cause(cause), message) if cause else None


def without(record: CrawledPage, names: Iterable[str]) -> CrawledPage:
    """Leave fields out. A page always keeps its `url`."""
    if not (dropped := set(names) - {"url"}):
        return record
    return cast(CrawledPage, {name: value for name, value in record.items() if name not in dropped})


class PageCounts:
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
