"""When each set of arguments is next due, worked out from its runs alone."""

from __future__ import annotations

from datetime import datetime, timedelta
from itertools import takewhile
from uuid import uuid4

from scrapy.settings import BaseSettings

from eventcrawl.model.failures import Cause
from eventcrawl.model.run import LEASED_JOBS
from eventcrawl.operations.schedule.sources import Slot, Source
from eventcrawl.parsing.settings import duration_setting
from eventcrawl.storage.crawls.runs import RUNS_KEPT, StoredRun

RUNS_PER_SLOT = 20
BACKOFF_FACTOR = 4

CUT_SHORT = (Cause.LOST, Cause.INTERRUPTED)
"""No fault of the source, so the first retry need not wait."""

REFUSALS = (Cause.BLOCKED, Cause.ROBOTS)
"""The site has said no, so it is not asked again before its usual time."""


def backoff_of(settings: BaseSettings) -> timedelta:
    name = "EVENTCRAWL_SCHEDULE_BACKOFF"
    return duration_setting(name, settings.get(name, "5m"))


def history_depth(source: Source | None) -> int:
    return min(RUNS_KEPT, RUNS_PER_SLOT * max(1, len(source.slots) if source else 1))


def new_job_id(kind: str, slot: Slot) -> str:
    return f"{kind}{slot.key}-{uuid4().hex[:16]}"


def slot_key(run: StoredRun) -> str | None:
    """Return None for a run that the schedule did not start."""
    job = run.job_id or ""
    return job.split("-")[1] if job.startswith(LEASED_JOBS) else None


def runs_of(slot: Slot, runs: list[StoredRun]) -> list[StoredRun]:
    """Return a slot's finished runs.

    A run by hand counts if it read the same listings in full, or was told when to come back.
    """
    days = window_days(slot.plan.window.span if slot.plan.uses_window else None)

    def counts(run: StoredRun) -> bool:
        if key := slot_key(run):
            return key == slot.key
        decisive = run.report.complete or (run.report.failed and run.report.not_before is not None)
        return run.scope == slot.scope and decisive and window_days(run.window) == days

    return [run for run in runs if run.outcome != "running" and counts(run)]


def failures_in_a_row(runs: list[StoredRun]) -> int:
    return len(list(takewhile(lambda run: run.outcome == "failed", runs)))


def due_at(slot: Slot, runs: list[StoredRun], backoff: timedelta) -> datetime | None:
    """`runs` are the slot's own, newest first. None means that it has never run."""
    if not runs:
        return None
    usual = _usual_time(slot, runs, backoff)
    return max(usual, runs[0].report.not_before or usual)


def _usual_time(slot: Slot, runs: list[StoredRun], backoff: timedelta) -> datetime:
    last, failures = runs[0], failures_in_a_row(runs)
    every = slot.plan.recipe.every
    if not failures or last.report.cause in REFUSALS:
        return last.started_at + every
    if failures == 1 and last.report.cause in CUT_SHORT:
        return last.started_at
    pause = backoff.total_seconds() * BACKOFF_FACTOR ** min(failures - 1, 20)
    wait = timedelta(seconds=min(pause, every.total_seconds()))
    return min((last.finished_at or last.started_at) + wait, last.started_at + every)


def window_days(window: tuple[datetime, datetime] | None) -> int | None:
    return round((window[1] - window[0]) / timedelta(days=1)) if window else None
