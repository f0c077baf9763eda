"""Starting each source when it is due. All that it knows is in the database, so it may restart."""

from __future__ import annotations

import logging
from collections import Counter
from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Literal
from urllib.parse import urlsplit

from scrapy.settings import BaseSettings

from eventcrawl.model.failures import Cause, CrawlError
from eventcrawl.model.instants import current_time
from eventcrawl.model.run import ASKED_JOB, DUE_JOB
from eventcrawl.operations.monitor import Monitor
from eventcrawl.operations.schedule.jobs import OpenJobs, ScheduledJob
from eventcrawl.operations.schedule.sources import Slot, Source
from eventcrawl.operations.schedule.timetable import CUT_SHORT, due_at, runs_of
from eventcrawl.runner.jobs import NoRoom, Runner
from eventcrawl.runner.liveness import drop_dead_leases
from eventcrawl.spiders.setup import policy

logger = logging.getLogger(__name__)

Mode = Literal["daemon", "once", "now"]

RUNS_PER_HOST = 2
"""Runs on one host share its rate limit, so more of them would only miss their deadlines."""

MOST_EARLY = timedelta(minutes=30)


class Scheduler:
    """Starts the recipes in `names`, or with none the user's own, as each falls due."""

    def __init__(
        self,
        monitor: Monitor,
        runner: Runner,
        settings: BaseSettings,
        names: Sequence[str] = (),
        mode: Mode = "daemon",
    ) -> None:
        self.ended: dict[tuple[str, str], ScheduledJob] = {}  # each slot's last job that had a run
        self.refusal: NoRoom | None = None  # why the last job found no node
        self.busy: set[str] = set()  # sources that are due, but running elsewhere
        self._monitor, self._runner, self._settings = monitor, runner, settings
        self._names, self._mode = names, mode
        self._capacity = _jobs_setting(settings) * len(runner.places)
        self._tries: Counter[tuple[str, str]] = Counter()
        self._moved = False  # a job failed to start, and may be due again
        self.jobs = OpenJobs(monitor, runner)

    @property
    def now(self) -> datetime:
        return current_time(self._settings["EVENTCRAWL_NOW"])

    @property
    def is_at_work(self) -> bool:
        return bool(self.jobs.open) or self._moved

    def sources(self) -> list[Source]:
        finder = self._monitor.finder
        chosen = map(finder.find, self._names) if self._names else finder.own.values()
        return list({source.slug: source for source in chosen}.values())

    def step(self) -> None:
        """Take in the jobs that are over, and start what is due."""
        self.collect()
        self.refusal, self.busy, self._moved = None, set(), False
        if len(self.jobs.open) >= self._capacity or not (waiting := self._waiting()):
            return
        leased = drop_dead_leases(self._monitor.store, self._monitor.lease)
        for source, slot in waiting:
            if len(self.jobs.open) >= self._capacity or self.refusal:
                break
            if source.slug in self.jobs.open or self._crowds_its_host(slot):
                continue
            kind = ASKED_JOB if self._mode == "now" else DUE_JOB
            job = ScheduledJob(kind, source, slot, self._runner, self._monitor.lease)
            if source.slug in leased or self._is_running(source) or not self.jobs.claim(job):
                self.busy.add(source.slug)
            else:
                self._start(job)

    def collect(self) -> None:
        for job in self.jobs.collect(self.now):
            self._note(job)

    def _start(self, job: ScheduledJob) -> None:
        # Another scheduler may have run it between the last look and the claim.
        self._monitor.refresh(self.now)
        if self._is_running(job.source) or not self._due_since(job.source, job.slot):
            self.jobs.drop(job)
            return
        try:
            self.jobs.start(job)
        except CrawlError as error:
            if isinstance(error, NoRoom):
                self.refusal = error
            else:
                # A node that fell silent may have the job, and is cut off by the lease's end.
                cause = Cause.LOST if error.cause is Cause.CONNECTION else error.cause
                self.jobs.fail(job, cause, error.message, self.now)
                self._note(job)
                self._moved = True
            self.jobs.drop(job)
        else:
            logger.info("%s: started on %s", job.name, job.place)

    def _note(self, job: ScheduledJob) -> None:
        key, run = (job.source.slug, job.slot.key), job.run
        if run is None:
            logger.warning("%s: its job was lost before it began, and is due still", job.name)
            return
        self.ended[key] = job
        self._tries[key] += 1
        report, counts = run.report, run.report.counts
        if report.failed:
            logger.error("%s failed (%s): %s", job.name, report.cause, report.message)
        else:
            figures = (f"{counts[name]} {name}" for name in ("processed", "created", "updated"))
            logger.info("%s: %s", job.name, report.message or ", ".join(figures))
            for warning in report.warnings:
                logger.warning("%s: %s", job.name, warning)

    def _waiting(self) -> list[tuple[Source, Slot]]:
        """Return what is due, the longest waiting first, so that nothing starves."""
        due = [
            (since, source, slot)
            for source in self.sources()
            for slot in source.slots
            if source.slug not in self.jobs.open and (since := self._due_since(source, slot))
        ]
        return [(source, slot) for _, source, slot in sorted(due, key=lambda each: each[0])]

    def _due_since(self, source: Source, slot: Slot) -> datetime | None:
        now, key = self.now, (source.slug, slot.key)
        if self._mode != "daemon" and (last := self.ended.get(key)) and last.run:
            return now if self._tries[key] == 1 and last.run.report.cause in CUT_SHORT else None
        runs = runs_of(slot, self._monitor.history.runs.get(source.slug, []))
        due = due_at(slot, runs, self._monitor.backoff)
        if due is None or self._mode == "now":
            return now
        if self._mode == "once" and due == runs[0].started_at + slot.plan.recipe.every:
            # Or a daily cron line would find a daily source a few seconds short of due.
            due -= min(slot.plan.recipe.every / 20, MOST_EARLY)
            due = max(due, runs[0].report.not_before or due)
        return due if due <= now else None

    def _is_running(self, source: Source) -> bool:
        return any(run.source == source.slug for run in self._monitor.history.running)

    def _crowds_its_host(self, slot: Slot) -> bool:
        sharing = sum(_host(job.slot) == _host(slot) for job in self.jobs.open.values())
        pause = policy(slot.plan, "rate_limit", "EVENTCRAWL_RATE_LIMIT", self._settings)
        return bool(pause) and sharing >= RUNS_PER_HOST


def _host(slot: Slot) -> str:
    return urlsplit(slot.plan.recipe.base_url).netloc.lower()


def _jobs_setting(settings: BaseSettings) -> int:
    name = "EVENTCRAWL_SCHEDULE_JOBS"
    text = str(settings.get(name, 8)).strip()
    if not (text.isascii() and text.isdecimal() and len(text) <= 3 and 1 <= int(text) <= 256):
        raise CrawlError(Cause.BAD_INPUT, f"{name} must be a whole number from 1 to 256")
    return int(text)
