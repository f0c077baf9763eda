"""When stored listings may stand in for a request."""

from __future__ import annotations

import re
from dataclasses import replace
from datetime import datetime, timedelta
from hashlib import blake2b
from typing import TYPE_CHECKING, NamedTuple

from eventcrawl.engine.requests import pagination_of
from eventcrawl.engine.steps import Entry, Output, Step
from eventcrawl.extract.formats import events_calendar
from eventcrawl.extract.repair.merging import with_place
from eventcrawl.model.context import Context
from eventcrawl.model.listing import Listing
from eventcrawl.model.run import Fetch
from eventcrawl.recipe.plan import Plan

if TYPE_CHECKING:
    from eventcrawl.spiders.run import Run

IMMINENT = timedelta(hours=72)
"""Cancellations come late, so a page is read again when its event is this near."""
_STAMP = re.compile(rb"\nDTSTAMP:\w+")


def stands_alone(plan: Plan, step: Step, url: str) -> bool:
    """Whether a step's reply can give nothing but listings, so that they may replace it."""
    if step.role in ("status", "join") or plan.recipe.subscription or events_calendar.site_of(url):
        return False
    endpoint = plan.recipe.endpoints[step.endpoint]
    leads_on = plan.recipe.children(step.endpoint) or pagination_of(endpoint) or endpoint.follow
    return step.role == "time" or (step.endpoint in plan.targets and not leads_on)


def is_detail(plan: Plan, step: Step) -> bool:
    """Whether a row led to the step, and would change if there were news."""
    sources = plan.recipe.endpoints[step.endpoint].for_each
    return step.role == "time" or len(sources) == len(plan.recipe.parents(step.endpoint)) == 1


def can_skip(plan: Plan, step: Step, stored: list[Listing], now: datetime) -> bool:
    """A page that lists different shows is an index, whatever led to it, and is always read."""
    coming = [listing for listing in stored if listing.over_at > now]
    return (
        is_detail(plan, step)
        and len({listing.title for listing in coming}) == 1
        and all(listing.starts_at > now + IMMINENT for listing in coming)
    )


def calendar_digest(body: bytes) -> str | None:
    """Return a digest of an iCalendar feed, which means the same on whatever day it is read.

    Many servers stamp each entry with the time of the request, so DTSTAMP is left out.
    """
    if b"BEGIN:VCALENDAR" not in body[:20]:
        return None
    return blake2b(_STAMP.sub(b"", body), digest_size=16).hexdigest()


class KnownFetch(NamedTuple):
    """An earlier fetch of a request, and the stored listings that it gave."""

    fetch: Fetch
    listings: list[Listing]

    @property
    def validators(self) -> dict[str, str]:
        headers = {"If-None-Match": self.fetch.etag, "If-Modified-Since": self.fetch.last_modified}
        return {name: value for name, value in headers.items() if value}

    def is_repeated_by(self, status: int, digest: str | None) -> bool:
        return status == 304 or (status == 200 and bool(digest) and digest == self.fetch.digest)


class FetchHistory:
    """What earlier runs fetched, so that this one can skip a request or make it conditional."""

    def __init__(self, run: Run, context: Context, freshness: timedelta) -> None:
        self._run = run
        self._context = context
        fetches = run.store.fetches(run.start.source) if run.store and freshness else {}
        self._fresh = {k: f for k, f in fetches.items() if abs(run.now - f.fetched_at) < freshness}

    async def known(self, key: str) -> KnownFetch | None:
        """Return a fresh fetch and all its listings."""
        fetch = self._fresh.get(key)
        if fetch is None:
            return None
        listings = await self.stored(fetch.external_ids)
        return KnownFetch(fetch, listings) if len(listings) == len(fetch.external_ids) else None

    async def stored(self, external_ids: list[str]) -> list[Listing]:
        run = self._run
        return (
            await run.call(run.store.listings, run.start.source, external_ids) if run.store else []
        )

    def replay(self, known: KnownFetch, why: str) -> list[Entry]:
        self._run.reporter.report.counts[why] += 1
        self._run.reporter.fetches[known.fetch.key] = known.fetch
        return [
            Entry(context=self._context, listing=each, replayed=True) for each in known.listings
        ]

    async def keep_time(self, entry: Entry) -> None:
        """Give a row that has only a day the time that its own page gave in an earlier run."""
        if (new := entry.listing) is None or not new.all_day:
            return
        for old in await self.stored([new.external_id]):
            if old.local_start.date() == new.local_start.date():
                entry.listing = replace(
                    old, title=new.title, status=new.status, sold_out=new.sold_out
                )

    async def keep_place(self, entry: Entry) -> None:
        """Give a listing the place that its own page gave in an earlier run."""
        if (new := entry.listing) is not None:
            for old in await self.stored([new.external_id]):
                entry.listing = with_place(new, old)

    async def keep_status(self, entry: Entry) -> None:
        """Give a listing whose page was not read the status that an earlier run found there."""
        if (new := entry.listing) is None or new.status != "scheduled":
            return
        for old in await self.stored([new.external_id]):
            if old.starts_at == new.starts_at:
                new.status = old.status

    def note(
        self,
        key: str,
        outputs: list[Output],
        etag: str | None = None,
        modified: str | None = None,
        *,
        digest: str | None = None,
        detail: bool,
    ) -> None:
        """Have the pipelines list what a response gave, if a later run could use that."""
        steps = [output for output in outputs if isinstance(output, Step)]
        if not (detail or etag or modified or digest) or not all(
            detail and x.receipt for x in steps
        ):
            return
        fetch = Fetch(
            key=key, fetched_at=self._run.clock, etag=etag, last_modified=modified, digest=digest
        )
        self._run.reporter.fetches[key] = fetch
        for output in outputs:
            if isinstance(output, Entry):
                output.fetch = fetch
            elif isinstance(output, Step) and output.receipt:
                output.receipt.fetch = fetch
