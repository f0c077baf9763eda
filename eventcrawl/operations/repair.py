"""A recipe for a page after its redesign, offered only if it finds the events known before."""

from __future__ import annotations

import shlex
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from rapidfuzz.fuzz import token_set_ratio

from eventcrawl.engine.checks import selector_problems
from eventcrawl.engine.reporter import Reporter
from eventcrawl.engine.steps import Entry, Step
from eventcrawl.engine.walk import Walk
from eventcrawl.extract.page import Page
from eventcrawl.extract.unify import unify
from eventcrawl.extract.validate import validate
from eventcrawl.model.failures import Cause, CrawlError, Rejected
from eventcrawl.model.listing import Listing
from eventcrawl.operations.repair_drafts import drafts_for
from eventcrawl.operations.schedule.sources import Slot, Source
from eventcrawl.parsing.text import fold
from eventcrawl.recipe.catalog import Catalog
from eventcrawl.recipe.document import Document
from eventcrawl.recipe.editing import diff_of, edited
from eventcrawl.recipe.loading import load_document
from eventcrawl.recipe.plan import make_plan
from eventcrawl.storage.crawls.monitoring import scope_listings
from eventcrawl.storage.crawls.runs import StoredRun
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

    @property
    def summary(self) -> str:
        text = f"A repaired recipe finds {self.found} of the {self.known} known listings."
        if self.lost:
            text += f" It does not find their {', '.join(self.lost)}."
        if self.same_ids < self.found:
            text += " Their ids change, so the old listings stay until they are withdrawn."
        return text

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
    page = Page(evidence.body.encode(), evidence.url, "text/html; charset=utf-8")
    trial = _Trial(catalog, source, slot, page, run.started_at, known)
    context = replace(slot.plan.context, now=run.started_at, url=evidence.url)
    try:
        offers = [trial.offer(data) for data in drafts_for(slot.plan, page, context, known)]
    except CrawlError:
        return None
    # Of equals, `max` gives the first, which is the smallest change.
    return max(
        filter(None, offers), key=lambda r: (r.found, r.same_ids, -len(r.lost)), default=None
    )


@dataclass
class _Trial:
    catalog: Catalog
    source: Source
    slot: Slot
    page: Page
    now: datetime
    known: list[Listing]

    def offer(self, data: dict[str, Any]) -> Repair | None:
        assert self.source.loaded
        file = self.source.location.file
        try:
            before = file.read_bytes().decode()
            after = edited(before, self.source.loaded, data)
            listings = self._read(after) if data != self.source.loaded.data else []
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
        return Repair(str(file), diff, len(self.known), len(pairs), same_ids, lost)

    def _read(self, text: str) -> list[Listing]:
        """Read the kept page as a run of the recipe `text` would."""
        location, slot = self.source.location, self.slot
        document = Document.parse(text.encode(), str(location.file))
        loaded = load_document(document, location, self.catalog)
        loaded.refuse(selector_problems(loaded))
        plan = make_plan(loaded, slot.arguments, self.now, slot.plan.secrets)
        walk = Walk(plan, Reporter())
        first = next(walk.start())
        outputs = walk.on_page(first, self.page) if isinstance(first, Step) else []
        listings = []
        for output in outputs:
            if isinstance(output, Step) and output.role in ("feed", "time"):
                outputs += walk.on_failure(output, CrawlError(Cause.NOT_FOUND, "not kept"), "")
            elif isinstance(output, Entry):
                try:
                    validate(
                        listing := output.listing or unify(output.draft, output.context), self.now
                    )
                except Rejected:
                    continue
                listings.append(listing)
        return listings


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
