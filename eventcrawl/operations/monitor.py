"""The health of every source, for `status`, the digest, the metrics and the status pages."""

from __future__ import annotations

import os
import subprocess
import sys
import threading
from collections.abc import Collection
from datetime import datetime
from typing import TYPE_CHECKING, Any, NamedTuple

from scrapy.settings import BaseSettings

from eventcrawl.extensions.heartbeat import lease_seconds
from eventcrawl.model.failures import Cause, CrawlError
from eventcrawl.model.run import DUE_JOB
from eventcrawl.operations.health import STATES, Examination, SourceHealth
from eventcrawl.operations.schedule.sources import RESCAN_SECONDS, Source, SourceFinder
from eventcrawl.operations.schedule.timetable import backoff_of, history_depth
from eventcrawl.parsing.text import shorten
from eventcrawl.recipe.document import suggestion
from eventcrawl.runner.liveness import is_hung, reap
from eventcrawl.storage.crawls import monitoring
from eventcrawl.storage.crawls.runs import StoredRun
from eventcrawl.storage.store import Store

if TYPE_CHECKING:
    from eventcrawl.operations.repair import Repair

MOST_RUNS_ASKED = 8


class _State(NamedTuple):
    """What can change a source's health with no new run and no edit to its recipe."""

    snoozes: dict[str, datetime]
    running: set[str]
    held: set[str]

    def health(self, slug: str, examination: Examination, now: datetime) -> SourceHealth:
        until, running = self.snoozes.get(slug), slug in self.running
        return examination.at(now, snoozed_until=until, running=running, held=self.held)


class _Answer(NamedTuple):
    """The health of all sources, with what it was worked out from."""

    at: datetime
    own: dict[str, Source]
    runs: dict[str, list[StoredRun]]
    holding: list[str]
    state: _State
    rows: list[SourceHealth]


class Monitor:
    """Reads the sources' health, rereading only what has changed. Calls block; thread-safe."""

    def __init__(self, store: Store, settings: BaseSettings) -> None:
        self.store = store
        self.database = store.database.name
        self.finder = SourceFinder(settings.get("EVENTCRAWL_RECIPES"))
        self.history = monitoring.History(store)
        self.lease = lease_seconds(settings)
        self.backoff = backoff_of(settings)
        self._settings = settings
        self._lock = threading.RLock()
        self._examinations: dict[str, Examination] = {}
        self._last: _Answer | None = None
        self._repairs: dict[str, tuple[object, Repair | None]] = {}
        self._by_path: dict[str, Source] = {}
        self._asked: dict[str, subprocess.Popen[bytes]] = {}

    def refresh(self, now: datetime) -> None:
        """Catch up with the recipes and the runs, and mark runs whose process died as failed."""
        with self._lock:
            self.finder.refresh()
            self.history.refresh(self._depth)
            if reap(self.history, now, self.lease):
                self.history.refresh(self._depth)

    def reload(self) -> None:
        """Look at every recipe file now, rather than within a few seconds."""
        with self._lock:
            self.finder.refresh(force=True)

    def sources(self, now: datetime) -> list[SourceHealth]:
        """Return every source: those that need attention first, worst on top, then by slug."""
        with self._lock:
            self.refresh(now)
            own, runs, last = self.finder.own, self.history.runs, self._last
            # Both are replaced when they change, so while they stand only the clock has moved.
            stands = last and last.own is own and last.runs is runs
            recent = last and 0 <= (now - last.at).total_seconds() < RESCAN_SECONDS
            if last and stands and recent and last.state == self._state(last.holding, now):
                return list(last.rows)
            self._examinations = {slug: self._examine(slug) for slug in own.keys() | runs.keys()}
            holding = [scope for each in self._examinations.values() for scope in each.holding]
            state = self._state(holding, now)
            rows = [state.health(slug, each, now) for slug, each in self._examinations.items()]
            rows.sort(key=lambda r: (STATES.index(r.state if r.needs_attention else "ok"), r.slug))
            self._last = _Answer(now, own, runs, holding, state, rows)
            return list(rows)

    def source(self, slug: str, now: datetime) -> SourceHealth | None:
        with self._lock:
            self.refresh(now)
            if slug not in self.finder.own and slug not in self.history.runs:
                return None
            examination = self._examinations[slug] = self._examine(slug)
            return self._state(examination.holding, now).health(slug, examination, now)

    def named(self, name: str, now: datetime) -> SourceHealth:
        """Find a source by what a person typed, or raise CrawlError."""
        rows = {row.slug: row for row in self.sources(now)}
        if row := rows.get(name) or rows.get(name.strip().lower()):
            return row
        fix = shorten(suggestion(shorten(name), rows), 200)
        raise CrawlError(Cause.BAD_INPUT, f"no source is named {shorten(name)!r}; {fix}")

    def slug_for(self, name: str) -> str:
        """Return the slug for a name or a recipe's path. A path's file is then used for repairs."""
        is_path = os.sep in name or name.lower().endswith((".yaml", ".yml"))
        if not (is_path and (source := self.finder.at(name))):
            return name
        self._by_path[source.slug] = source
        return source.slug

    def describe(self, health: SourceHealth) -> dict[str, Any]:
        """Return a source's health as `status --json` gives it."""
        repair = self.repair_for(health)
        offer = repair and {"file": repair.file, "summary": repair.summary, "diff": repair.diff}
        return health.to_json() | {"repair": offer}

    def runs(self, slug: str, limit: int = 20) -> list[StoredRun]:
        return monitoring.read_runs(self.store, slug, limit)

    def run(self, run_id: int) -> StoredRun | None:
        return monitoring.read_run(self.store, run_id)

    def repair(self, slug: str, now: datetime) -> Repair | None:
        """Offer a recipe that reads the page on which the source failed. Nothing is saved."""
        return self.repair_for(health) if (health := self.source(slug, now)) else None

    def repair_for(self, health: SourceHealth) -> Repair | None:
        if health.state != "failed" or health.run_id is None:
            return None
        from eventcrawl.operations.repair import offer_repair

        with self._lock:
            source = self._by_path.get(health.slug) or self._recipe_of(health.slug)
        if source is None or source.loaded is None:
            return None
        key = (health.run_id, id(source.loaded), source.loaded.fingerprint)
        known = self._repairs.get(health.slug)
        if known is None or known[0] != key:
            run = self.run(health.run_id)
            repair = offer_repair(self.store, self.finder.catalog, source, run) if run else None
            known = self._repairs[health.slug] = key, repair
        return known[1]

    def snooze(self, slug: str, until: datetime | None, now: datetime) -> str:
        """Keep a source out of the digest and the exit status, and return its slug.

        It goes on running. None ends the snooze.
        """
        if until is not None and until <= now:
            raise CrawlError(Cause.BAD_INPUT, "a snooze must end in the future")
        slug = self.named(slug, now).slug
        monitoring.set_snooze(self.store, slug, until)
        return slug

    def run_now(self, slug: str, now: datetime) -> None:
        """Start `eventcrawl schedule --now` for one source, and return without waiting."""
        with self._lock:
            health = self.named(slug, now)
            if health.running:
                raise CrawlError(Cause.BAD_INPUT, f"{health.slug} is running already")
            if not health.can_run:
                raise CrawlError(Cause.BAD_INPUT, f"{health.slug} cannot run: {health.message}")
            if len(self._asked) >= MOST_RUNS_ASKED:
                raise CrawlError(Cause.BAD_INPUT, "too many runs were asked for; wait for one")
            self._asked[health.slug] = subprocess.Popen(
                [sys.executable, "-Pm", "eventcrawl", "schedule", "--now", health.slug],
                env=os.environ | self._environment(),
                stdin=subprocess.DEVNULL,
            )

    def _environment(self) -> dict[str, str]:
        """Return the settings as environment variables, which other users cannot read."""
        return {
            name: os.pathsep.join(map(str, value)) if isinstance(value, list) else str(value)
            for name, value in self._settings.items()
            if isinstance(name, str) and name.startswith("EVENTCRAWL_") and value is not None
        }

    def _state(self, holding: Collection[str], now: datetime) -> _State:
        held = monitoring.scopes_holding(self.store, holding) if holding else set()
        return _State(monitoring.read_snoozes(self.store, now), self._running(), held)

    def _running(self) -> set[str]:
        """Return the sources with a run under way. A hung run does not count."""
        self._asked = {slug: each for slug, each in self._asked.items() if each.poll() is None}
        pulses = self.history.pulses
        alive = (r for r in self.history.running if not is_hung(r, pulses.get(r.id), self.lease))
        return {*self._asked, *(run.source for run in alive)}

    def _depth(self, slug: str) -> int:
        return history_depth(self._recipe_of(slug))

    def _recipe_of(self, slug: str) -> Source | None:
        return self.finder.own.get(slug) or self.finder.shipped(slug)

    def _examine(self, slug: str) -> Examination:
        runs = self.history.runs.get(slug, _NO_RUNS)
        known = self._examinations.get(slug)
        own = self.finder.own.get(slug)
        if known and known.runs is runs and (known.source is own or (not own and _shipped(known))):
            return known
        source = own or self._enrolled(slug, runs)
        return Examination(slug, self.history.names.get(slug, slug), source, runs, self.backoff)

    def _enrolled(self, slug: str, runs: list[StoredRun]) -> Source | None:
        """Return a shipped source if the schedule has ever run it, else None."""
        was_named = any((run.job_id or "").startswith(DUE_JOB) for run in runs)
        return self.finder.shipped(slug) if was_named else None


_NO_RUNS: list[StoredRun] = []


def _shipped(examination: Examination) -> bool:
    return examination.source is not None and examination.source.location.shipped
