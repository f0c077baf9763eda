"""The jobs that a scheduler has started, each watched until it has a run with an outcome."""

from __future__ import annotations

import threading
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from time import monotonic

from eventcrawl.extensions.heartbeat import BEATS_PER_LEASE
from eventcrawl.model.failures import Cause, CrawlError
from eventcrawl.model.run import RunStart
from eventcrawl.operations.monitor import Monitor
from eventcrawl.operations.schedule.sources import Slot, Source
from eventcrawl.operations.schedule.timetable import slot_key
from eventcrawl.runner.jobs import Runner
from eventcrawl.runner.liveness import DIED, failure, is_hung
from eventcrawl.runner.nodes import JobState
from eventcrawl.storage.crawls import liveness, processes
from eventcrawl.storage.crawls.runs import StoredRun

_OF_NODE = (Cause.LOST, Cause.UNKNOWN_RECIPE)


@dataclass
class ScheduledJob:
    id: str
    source: Source
    slot: Slot
    place: str = ""
    state: JobState | None = "pending"
    # When its state, or its run's outcome, last changed.
    since: float = field(default_factory=monotonic)
    run: StoredRun | None = None

    @property
    def name(self) -> str:
        return f"{self.source.slug} {self.slot.label}".strip()


class OpenJobs:
    """A job holds its source's lease. Without it the job cannot begin, wherever it is queued."""

    def __init__(self, monitor: Monitor, runner: Runner) -> None:
        self.open: dict[str, ScheduledJob] = {}  # by slug
        self._monitor, self._store, self._runner = monitor, monitor.store, runner
        self._holder = processes.own_name()
        self._closed = threading.Event()
        threading.Thread(target=self._renew, daemon=True).start()

    def claim(self, job: ScheduledJob) -> bool:
        """Return False if another scheduler has the source."""
        if liveness.take_lease(self._store, job.source.slug, job.id, self._holder):
            self.open[job.source.slug] = job
        return job.source.slug in self.open

    def start(self, job: ScheduledJob) -> None:
        arguments = job.slot.arguments | {"_source": job.source.slug}
        job.place = self._runner.start(job.id, job.source.location.slug, arguments)

    def drop(self, job: ScheduledJob) -> None:
        liveness.release_leases(self._store, [job.id])
        del self.open[job.source.slug]
        if job.place:
            self._runner.forget(job.id, lost=not job.run or job.run.report.cause in _OF_NODE)

    def collect(self, now: datetime) -> list[ScheduledJob]:
        """Return the jobs that are over. One that has no `run` never began, and is due still."""
        # States first: a job that has ended by now has stored all that it ever will.
        states = {job.id: self._runner.state(job.id) for job in self.open.values() if job.place}
        self._monitor.refresh(now)
        self._end_hung_runs(now)
        over = []
        for job in list(self.open.values()):
            state, run = states.get(job.id), self._run_of(job)
            if (state, run and run.outcome) != (job.state, job.run and job.run.outcome):
                job.since = monotonic()
            job.state, job.run = state, run
            if self._settle(job, now):
                self.drop(job)
                over.append(job)
        return over

    def fail(self, job: ScheduledJob, cause: Cause, message: str, now: datetime) -> None:
        """Close the job's run for it, so that health shows the failure and retries slow down."""
        recipe = job.slot.plan.recipe
        start = RunStart(
            source=job.source.slug,
            name=recipe.name,
            priority=recipe.priority,
            started_at=now,
            params=job.slot.plan.params,
            job_id=job.id,
        )
        run_id = job.run.id if job.run else self._store.begin_run(start)
        self._store.finish_run(run_id, failure(cause, message), now=now)
        self._monitor.refresh(now)
        job.run = self._run_of(job)

    def close(self) -> None:
        self._closed.set()
        liveness.release_leases(self._store, [job.id for job in self.open.values()])

    def _settle(self, job: ScheduledJob, now: datetime) -> bool:
        run, state = job.run, job.state
        waited, lease = monotonic() - job.since, self._monitor.lease
        if run and run.outcome != "running":
            lingers = state == "running"
            if lingers and (run.report.cause is Cause.LOST or waited > lease):
                self._runner.kill(job.id)
                return True
            return not lingers
        if run:  # any state but this one leaves it to the run's pulse
            if state == "finished":
                self._kill(run)  # it lives on if only the fork server died
                self.fail(job, Cause.LOST, DIED, now)
            return state == "finished"
        if not job.place or (state is None and waited > lease):
            return True
        if state == "running" and waited > job.slot.plan.recipe.deadline.total_seconds() + lease:
            self._runner.kill(job.id)
        elif state not in ("finished", "unknown"):
            return False
        if any(each.job_id == job.id for each in liveness.read_leases(self._store)):
            message = f"the job {job.id} ended on {job.place} before its run began; see the log"
            self.fail(job, Cause.LOST, f"{message}, and check EVENTCRAWL_DATABASE_URL there", now)
        return True

    def _end_hung_runs(self, now: datetime) -> None:
        """A run that the schedule did not start is closed, but its process is its owner's."""
        history, lease = self._monitor.history, self._monitor.lease
        hung = [run for run in history.running if is_hung(run, history.pulses.get(run.id), lease)]
        for run in hung:
            message = "it hung past its deadline; is a scraper.py or a regex stuck in a loop?"
            if slot_key(run):
                self._kill(run)  # first, as it may hold the database's lock
            self._store.finish_run(run.id, failure(Cause.DEADLINE, message), now=now)
        if hung:
            self._monitor.refresh(now)

    def _kill(self, run: StoredRun) -> None:
        pulse = self._monitor.history.pulses.get(run.id)
        if pulse and (process := processes.find(pulse.process)):
            processes.kill_tree(process)
        self._runner.kill(run.job_id or "")

    def _run_of(self, job: ScheduledJob) -> StoredRun | None:
        runs = self._monitor.history.runs.get(job.source.slug, ())
        return next((run for run in runs if run.job_id == job.id), None)

    def _renew(self) -> None:
        while not self._closed.wait(self._monitor.lease / BEATS_PER_LEASE):
            with suppress(CrawlError):  # the scheduler's own calls report a database that is down
                if self.open:
                    liveness.renew_leases(self._store, self._holder)
