"""What earlier runs fetched, so that this one can skip a request or make it conditional."""

from __future__ import annotations

from dataclasses import replace
from datetime import timedelta
from typing import NamedTuple

from scrapy.http import Response

from eventcrawl.engine.steps import Entry, Output, Step
from eventcrawl.model.context import Context
from eventcrawl.model.listing import Listing
from eventcrawl.model.run import Fetch
from eventcrawl.spiders.run import Run


class Known(NamedTuple):
    fetch: Fetch
    listings: list[Listing]

    @property
    def validators(self) -> dict[str, str]:
        headers = {"If-None-Match": self.fetch.etag, "If-Modified-Since": self.fetch.last_modified}
        return {name: value for name, value in headers.items() if value}


class Recall:
    def __init__(self, run: Run, context: Context, freshness: timedelta) -> None:
        self._run = run
        self._context = context
        fetches = run.store.fetches(run.start.source) if run.store and freshness else {}
        self._fresh = {k: f for k, f in fetches.items() if abs(run.now - f.fetched_at) < freshness}

    async def known(self, key: str) -> Known | None:
        """Return a fresh fetch and all its listings."""
        fetch = self._fresh.get(key)
        if fetch is None:
            return None
        listings = await self.stored(fetch.external_ids)
        return Known(fetch, listings) if len(listings) == len(fetch.external_ids) else None

    async def stored(self, external_ids: list[str]) -> list[Listing]:
        run = self._run
        return (
            await run.call(run.store.listings, run.start.source, external_ids) if run.store else []
        )

    def replay(self, known: Known, why: str) -> list[Entry]:
        self._run.account.report.counts[why] += 1
        self._run.account.fetches[known.fetch.key] = known.fetch
        return [
            Entry(context=self._context, listing=each, replayed=True) for each in known.listings
        ]

    async def keep_times(self, outputs: list[Output]) -> list[Output]:
        """When an event's own page fails, the time that it gave before beats no time at all."""
        entries = [output for output in outputs if isinstance(output, Entry) and output.listing]
        ids = [entry.listing.external_id for entry in entries if entry.listing]
        before = {listing.external_id: listing for listing in await self.stored(ids)}
        for entry in entries:
            new = entry.listing
            old = new and before.get(new.external_id)
            if new and old and old.local_start.date() == new.local_start.date():
                entry.listing = replace(
                    old, title=new.title, status=new.status, sold_out=new.sold_out
                )
        return outputs

    def note(self, key: str, response: Response, outputs: list[Output], *, detail: bool) -> None:
        """Have the pipelines list what a response gave, if a later run could use that."""
        etag, modified = (
            (response.headers.get(name) or b"").decode("latin-1") or None
            for name in ("ETag", "Last-Modified")
        )
        # A page whose script fetches its rows changes without its own validators changing.
        if response.request and ("render" in response.request.meta or response.request.body):
            etag = modified = None
        if not (detail or etag or modified) or any(isinstance(output, Step) for output in outputs):
            return
        fetch = Fetch(key=key, fetched_at=self._run.clock, etag=etag, last_modified=modified)
        self._run.account.fetches[key] = fetch
        for output in outputs:
            if isinstance(output, Entry):
                output.fetch = fetch
