"""The Events Calendar's API does not say what is cancelled, so its listings wait for its pages.

The site's list is read page by page until it has shown them all; then the own pages of the rest.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import timedelta

from eventcrawl.engine.refusals import REFUSALS
from eventcrawl.engine.reporter import Reporter
from eventcrawl.engine.steps import Chain, Entry, Output, Step
from eventcrawl.extract.discovery import find_next
from eventcrawl.extract.formats.events_calendar import list_pages
from eventcrawl.extract.page import Page
from eventcrawl.extract.repair.shown import path_of
from eventcrawl.model.failures import Cause, CrawlError
from eventcrawl.model.listing import Listing
from eventcrawl.parsing.links import origin
from eventcrawl.parsing.text import fold

MAX_PAGES = 100
MAX_FAILURES = 3
FEW = 10  # listings whose own pages cost less than another walk through the list
ZONE_ERROR = timedelta(hours=15)  # a page's markup may give the typed hour as UTC


@dataclass
class _Site:
    """One site's pages, of which one at a time is on its way."""

    address: str
    lists: list[str]  # first pages that are still to try
    following: str | None = None  # the next page of the list being read
    in_list: set[str] = field(default_factory=set)  # what that list has shown
    shown: dict[str, list[Listing]] = field(default_factory=lambda: defaultdict(list))
    waiting: list[Entry] = field(default_factory=list)
    asked: set[str] = field(default_factory=set)
    busy: bool = False
    reads_list: bool = False  # as against an event's own page
    failures: int = 0
    problem: str = ""

    def learn(self, page: Page, listings: list[Listing], *, is_list: bool) -> None:
        for listing in listings:
            for key in _keys(listing):
                self.shown[key].append(listing)
        rows = {_keys(listing)[0] for listing in listings}
        self.following = find_next(page) if is_list and rows - self.in_list else None
        self.in_list |= rows

    def counterpart(self, listing: Listing) -> Listing | None:
        """Return what a page has shown for a listing of the API."""
        shown = (other for key in _keys(listing) for other in self.shown.get(key, ()))
        near = (other for other in shown if abs(other.starts_at - listing.starts_at) < ZONE_ERROR)
        return min(near, key=lambda other: abs(other.starts_at - listing.starts_at), default=None)

    def next_page(self) -> str | None:
        if self.failures >= MAX_FAILURES or len(self.asked) >= MAX_PAGES:
            return None
        self.reads_list = True
        if self._is_new(self.following):
            return self.following
        while self.lists and not (self.shown and len(self.waiting) <= FEW):
            self.in_list = set()
            if self._is_new(url := self.lists.pop(0)):
                return url
        self.reads_list = False
        own_pages = (entry.listing.source_url for entry in self.waiting if entry.listing)
        return next(filter(self._is_new, own_pages), None)

    def _is_new(self, url: str | None) -> bool:
        return bool(url) and url not in self.asked and origin(url or "") == origin(self.address)


class StatusPages:
    """Every entry that is added comes out again, once each `status` step has come back."""

    def __init__(self, reporter: Reporter) -> None:
        self._reporter = reporter
        self._sites: dict[str, _Site] = {}

    def add(self, step: Step, address: str, entries: list[Entry]) -> Iterator[Output]:
        """Take the entries of an API reply from the site at `address`."""
        site = self._sites.setdefault(address, _Site(address, list_pages(address)))
        if step.fallback and not site.busy:
            site.asked.add(step.fallback.page.url)
            site.learn(step.fallback.page, step.fallback.reading.listings, is_list=True)
        for entry in entries:
            if entry.listing:
                site.waiting.append(entry)
            else:
                yield entry
        if not site.busy:
            yield from self._go_on(site, step)

    def on_page(self, step: Step, page: Page, listings: list[Listing]) -> Iterator[Output]:
        site = self._sites[step.came_from]
        site.learn(page, listings, is_list=site.reads_list)
        return self._go_on(site, step)

    def on_failure(self, step: Step, error: CrawlError) -> Iterator[Output]:
        site = self._sites[step.came_from]
        site.problem = f" ({error})"
        if error.cause not in (Cause.NOT_FOUND, Cause.ROBOTS):
            site.failures += MAX_FAILURES if error.cause in REFUSALS else 1
        return self._go_on(site, step)

    def without(self, step: Step) -> Iterator[Output]:
        """Ask for no more pages, since this one may not be sent."""
        site = self._sites[step.came_from]
        site.failures = MAX_FAILURES
        return self._go_on(site, step)

    def _go_on(self, site: _Site, step: Step) -> Iterator[Output]:
        entries, site.waiting = site.waiting, []
        for entry in entries:
            if entry.listing and (shown := site.counterpart(entry.listing)):
                if shown.status != "scheduled" and entry.listing.status != "cancelled":
                    entry.listing.status = shown.status
                yield entry
            else:
                site.waiting.append(entry)
        url = site.next_page() if site.waiting else None
        site.busy = url is not None
        if url:
            site.asked.add(url)
            ask = replace(step, role="status", url=url, came_from=site.address)
            yield replace(ask, chain=Chain(), fallback=None, render=False)
        elif site.waiting:
            self._reporter.warn(
                f"some events were not found on the pages of {site.address}, which alone say what"
                f" is cancelled, so they keep their last status{site.problem}"
            )
            entries, site.waiting = site.waiting, []
            yield from (replace(entry, status_unread=True) for entry in entries)


def _keys(listing: Listing) -> list[str]:
    """Return its title with its start, then the path of its link if it has one."""
    path = path_of(listing.source_url or "")
    return [f"{listing.starts_at} {fold(listing.title)}", *filter(None, [path])]
