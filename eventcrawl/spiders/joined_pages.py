"""What joined pages gave in earlier runs, kept among the lookups."""

from __future__ import annotations

from datetime import timedelta
from typing import TYPE_CHECKING

from eventcrawl.engine.requests import join_key
from eventcrawl.engine.steps import Output, Step
from eventcrawl.engine.walk import Walk
from eventcrawl.extract.draft_values import storable
from eventcrawl.model.failures import CrawlError, Rejected
from eventcrawl.recipe.secrets import mask
from eventcrawl.spiders.run import Run

if TYPE_CHECKING:
    from eventcrawl.storage.store import Store

KEPT_FOR = timedelta(days=30)
"""How long rows may still stand in for a page that cannot be read."""


class JoinedPages:
    """Only a join with a `freshness` is kept. The run's own `freshness` may shorten that."""

    def __init__(self, run: Run, walk: Walk, freshness: timedelta) -> None:
        self._run = run
        self._walk = walk
        self._freshness = freshness
        self._service = f"join {run.start.source}"
        self._tidied = False

    async def spare(self, step: Step) -> list[Output] | None:
        """Return what goes on without a request for the step's page, or None if it needs one."""
        run, joins, earlier = self._run, self._walk.joins, None
        if run.store and (trusted := joins.join_of(step).freshness):
            from eventcrawl.storage.lookups import cache

            key = join_key(self._walk.plan, step)
            try:
                earlier = (await run.call(cache.recall, run.store, self._service, [key])).get(key)
            except CrawlError as error:
                run.stop(error)
            if earlier and abs(run.now - earlier.asked_at) < min(trusted, self._freshness):
                run.reporter.report.counts["skipped_fresh"] += 1
                return joins.answer(step, earlier.answer)
        return joins.spare(step, earlier.answer if earlier else None)

    async def keep(self, step: Step) -> None:
        run, joins = self._run, self._walk.joins
        rows = joins.news_of(step)
        if run.store and rows is not None and joins.join_of(step).freshness:
            try:
                await run.call(self._write, run.store, step, mask(storable(rows)))
            except Rejected:
                return  # too deep to store, so it is asked for again
            except CrawlError as error:
                run.stop(error)

    def _write(self, store: Store, step: Step, rows: object) -> None:
        from eventcrawl.storage.lookups import cache

        now = self._run.now
        if not self._tidied:
            self._tidied = True
            cache.erase_expired(store, now)
        found = cache.Lookup(outcome="found", answer=rows, asked_at=now, expires_at=now + KEPT_FOR)
        cache.remember(store, self._service, join_key(self._walk.plan, step), found)
