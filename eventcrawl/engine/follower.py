"""`follow`: reading every page of a site whose address matches a pattern."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Literal
from urllib.parse import unquote

from eventcrawl.engine.frontier import Boundary, Frontier, LinkReader, normal_url
from eventcrawl.engine.reporter import Reporter
from eventcrawl.engine.steps import Chain, Entry, Output, Step
from eventcrawl.extract.page import Page

MAX_FOLLOWED = 25_000
WINDOW = 512
"""Steps that may be unfinished at once. Other addresses wait as text, which is far smaller."""

_State = Literal["queued", "listings", "nothing", "unread"]


class Follower:
    """Turns the frontier's addresses into `link` steps.

    Each such step must come back to `on_page` or `without`, or the frontier hands out no more.
    A listing that links to a queued page waits for it, since an event's own page knows best.
    """

    def __init__(
        self, pattern: str, max_pages: int | None, max_depth: int | None, reporter: Reporter
    ) -> None:
        search = re.compile(pattern).search
        boundary = Boundary("host", lambda url: search(url) or search(unquote(url)))
        self._max_pages, self._max_depth = max_pages or MAX_FOLLOWED, max_depth
        self._frontier = Frontier([], boundary, max_depth, self._max_pages)
        self._links = LinkReader()
        self._reporter = reporter
        self._found_by: dict[str, Step] = {}  # for each address that has no step yet
        self._unfinished: dict[str, int] = {}  # each step's address and depth
        self._states: dict[str, _State] = {}
        self._waiting: dict[str, list[Entry]] = {}

    def on_page(self, step: Step, page: Page, entries: list[Entry]) -> list[Output]:
        """Return the next steps, and the entries that need not wait any longer."""
        frontier, depth = self._frontier, step.depth if step.role == "link" else 0
        address = page.url if page.url == step.url else normal_url(page.url) or page.url
        if step.role == "link":
            frontier.redirected(address, depth)
        else:
            frontier.start_from(address)
        links = self._links.links(page)
        for url in frontier.add_links(depth, links):
            self._found_by[url], self._states[url] = step, "queued"
        if frontier.capped:
            self._reporter.leave_gap(f"stopped at max_pages ({self._max_pages}) with more to read")
        if not frontier.follows(depth) and any(map(frontier.is_new, links)):
            self._reporter.leave_gap(f"stopped at DEPTH_LIMIT ({self._max_depth})")
        here = {address, step.url or address}
        released = self._settle(here, "listings" if entries else "nothing")
        return [*self._next_steps(step), *released, *self._pass_on(entries, here)]

    def without(self, step: Step, *, exists: bool) -> list[Output]:
        """Go on without a step's page. If it `exists`, what it said in earlier runs still holds."""
        released = self._settle({step.url or ""}, "unread" if exists else "nothing")
        return [*self._next_steps(step), *released]

    def _next_steps(self, done: Step) -> Iterator[Step]:
        if done.role == "link" and done.url in self._unfinished:  # a browser's try comes twice
            self._frontier.finish(self._unfinished.pop(done.url))
        for url, depth in self._frontier.take(WINDOW):
            if (finder := self._found_by.pop(url, None)) is None:  # read already, by a longer way
                self._frontier.finish(depth)
                continue
            self._unfinished[url] = depth
            yield replace(finder, role="link", url=url, depth=depth, number=1, chain=Chain())

    def _settle(self, addresses: set[str], state: _State) -> list[Entry]:
        """Note what a page gave, and return the waiting entries that it does not replace."""
        self._states.update(dict.fromkeys(addresses, state))
        waiting = [entry for address in addresses for entry in self._waiting.pop(address, ())]
        for entry in waiting:
            entry.own_page_unread = state == "unread"
        return [] if state == "listings" else waiting

    def _pass_on(self, entries: list[Entry], here: set[str]) -> Iterator[Entry]:
        for entry in entries:
            link = entry.listing and entry.listing.source_url
            own = normal_url(link) if link and link not in here else None
            state = self._states.get(own, "nothing") if own and own not in here else "nothing"
            if own and state == "queued":
                self._waiting.setdefault(own, []).append(entry)
            elif state != "listings":
                entry.own_page_unread = state == "unread"
                yield entry
