"""`follow`: reading every page of a site whose address matches a pattern."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from eventcrawl.engine.reporter import Reporter
from eventcrawl.engine.steps import Chain, Entry, Step
from eventcrawl.extract.page import Page
from eventcrawl.parsing.links import origin, web_url, without_tracking

MAX_FOLLOWED = 25_000


class Follower:
    def __init__(self, pattern: str, cap: int | None, reporter: Reporter) -> None:
        self._pattern = re.compile(pattern)
        self._cap = cap or MAX_FOLLOWED
        self._reporter = reporter
        self._origins: set[str] = set()
        self._hrefs: set[str] = set()
        # Each address: whether its page gave listings, or None until it has been read.
        self._pages: dict[str, bool | None] = {}
        self._waiting: dict[str, list[Entry]] = {}

    def links(self, step: Step, page: Page) -> Iterator[Step]:
        if step.role == "page":
            self._origins.add(origin(page.url))
            self._pages.setdefault(_address(page.url), None)
        base = page.base_url
        for node in page.tree.css("a[href]"):
            href = node.attrs["href"] or ""
            # Most links repeat from page to page; a glance at the raw text saves resolving them.
            if href in self._hrefs:
                continue
            if href.startswith(("/", "http://", "https://", "#")):
                self._hrefs.add(href)
            url = None if href.startswith("#") else web_url(href, base)
            if url is None or (url := _address(url)) in self._pages or not self._wanted(url):
                continue
            if len(self._pages) >= self._cap:
                self._reporter.leave_gap(f"stopped at max_pages ({self._cap}) with more to read")
                return
            self._pages[url] = None
            yield replace(step, role="link", url=url, number=1, chain=Chain())

    def settle(self, step: Step, url: str, entries: list[Entry]) -> Iterator[Entry]:
        """Prefer what an event's own page says to what a list says of it."""
        here = {_address(url), step.url or _address(url)}
        for address in here:
            self._pages[address] = bool(entries)
            waiting = self._waiting.pop(address, [])
            yield from () if entries else waiting
        for entry in entries:
            link = entry.listing and entry.listing.source_url
            own = _address(link) if link else None
            if own is None or own in here or self._pages.get(own, False) is False:
                yield entry
            elif self._pages[own] is None:
                self._waiting.setdefault(own, []).append(entry)

    def _wanted(self, url: str) -> bool:
        return origin(url) in self._origins and self._pattern.search(url) is not None


def _address(url: str) -> str:
    return without_tracking(url.partition("#")[0])
