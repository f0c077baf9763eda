"""A recipe for a page after its redesign, offered only if it finds the events known before."""

from __future__ import annotations

import shlex
from dataclasses import dataclass
from typing import Any

from rapidfuzz.fuzz import token_set_ratio

from eventcrawl.model.failures import Cause, CrawlError
from eventcrawl.model.listing import Listing
from eventcrawl.operations.kept_pages import KeptPages, as_page
from eventcrawl.operations.repair_drafts import drafts_for
from eventcrawl.operations.schedule.sources import Source
from eventcrawl.parsing.text import fold
from eventcrawl.recipe.catalog import Catalog
from eventcrawl.recipe.editing import diff_of, edited
from eventcrawl.recipe.loading import Loaded
from eventcrawl.storage.crawls.monitoring import scope_listings
from eventcrawl.storage.crawls.runs import StoredRun
from eventcrawl.storage.sql.encoding import digest
from eventcrawl.storage.store import Store

MOST_KNOWN = 500
LEAST_SHARE = 0.6
"""Of the known listings, or of the page's if it has fewer, as the first of several pages does."""

_OF_REDESIGN = (Cause.NO_MATCH, Cause.DATES_UNREADABLE, Cause.ROWS_REJECTED, Cause.EXPECTATION)
_NOTICED = ("source_url", "ticket_url", "image_url", "description", "min_price", "category")


@dataclass(frozen=True, slots=True)
class Repair:
    file: str
    diff: str
    known: int  # upcoming listings that the source gave before
    found: int  # of those, by the repaired recipe on the kept page
    same_ids: int  # of those found
    lost: tuple[str, ...]  # fields that most of them had, and now lack
    text: str  # of the repaired recipe
    lines: list[dict[str, Any]]  # all that it finds on the kept pages
    is_sample: bool  # it was tried on a few detail pages, and `known` counts only their listings

    @property
    def summary(self) -> str:
        text = f"A repaired recipe finds {self.found} of the {self.known} known listings."
        if self.is_sample:
            text = f"On a few event pages, a repaired recipe finds {self.found} known listings."
        if self.lost:
            text += f" It does not find their {', '.join(self.lost)}."
        if self.same_ids < self.found:
            text += " Their ids change, so the old listings stay until they are withdrawn."
        return text

    @property
    def key(self) -> str:
        """What a form carries, so that only the repair that was shown is applied."""
        return digest(self.diff)

    @property
    def command(self) -> str:
        """Return the shell command that applies the diff from its standard input."""
        return f"patch --binary {shlex.quote(self.file)}"


def offer_repair(store: Store, catalog: Catalog, source: Source, run: StoredRun) -> Repair | None:
    """Return a repair, or None. It reads the response that the run kept, and sends no request."""
    evidence, loaded = run.report.evidence, source.loaded
    slot = next((slot for slot in source.slots if slot.scope == run.scope), None)
    if not (evidence and loaded and slot) or loaded.methods or run.report.cause not in _OF_REDESIGN:
        return None
    if not (known := scope_listings(store, run.scope, run.started_at, MOST_KNOWN)):
        return None
    details = list(map(as_page, run.report.unread_pages))
    secrets, now = slot.plan.secrets, run.started_at
    pages = KeptPages(
        as_page(evidence), source.location, catalog, now, details, slot.arguments, secrets
    )
    trial = _Trial(loaded, pages, known)
    try:
        offers = [trial.offer(data) for data in drafts_for(slot.plan, pages, known)]
    except CrawlError:
        return None
    # Of equals, `max` gives the first, which is the smallest change.
    return max(
        filter(None, offers), key=lambda r: (r.found, r.same_ids, -len(r.lost)), default=None
    )


@dataclass
class _Trial:
    loaded: Loaded
    pages: KeptPages
    known: list[Listing]

    def offer(self, data: dict[str, Any]) -> Repair | None:
        file = self.pages.location.file
        try:
            before = file.read_bytes().decode()
            after = edited(before, self.loaded, data)
            listings = self.pages.read_with(after) if data != self.loaded.data else []
        except (CrawlError, OSError, UnicodeError):
            return None
        pairs = [(old, new) for old in self.known if (new := _again(old, listings))]
        enough = LEAST_SHARE * min(len(self.known), len(listings))
        if len(pairs) < max(enough, min(2, len(self.known))):
            return None
        lost = tuple(
            name
            for name in _NOTICED
            if 2 * sum(_loses(old, new, name) for old, new in pairs) > len(pairs)
        )
        same_ids = sum(old.external_id == new.external_id for old, new in pairs)
        diff = diff_of(before, after, str(file))
        lines = [listing.to_json() for listing in listings]
        is_sample = len(data["endpoints"]) > 1
        known = len(listings) if is_sample else len(self.known)
        return Repair(str(file), diff, known, len(pairs), same_ids, lost, after, lines, is_sample)


def _again(old: Listing, listings: list[Listing]) -> Listing | None:
    """Return the listing of the same show at the same instant and venue, or None."""
    alike = [
        new
        for new in listings
        if (new.starts_at, new.all_day) == (old.starts_at, old.all_day)
        and token_set_ratio(fold(new.title), fold(old.title)) >= 90
        and token_set_ratio(fold(new.venue_data.name), fold(old.venue_data.name)) >= 90
    ]
    return max(alike, key=lambda new: new.external_id == old.external_id, default=None)


def _loses(old: Listing, new: Listing, name: str) -> bool:
    return getattr(old, name) is not None and getattr(new, name) is None
