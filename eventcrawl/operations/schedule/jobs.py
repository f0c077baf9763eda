"""The jobs that a scheduler has started, each watched until it has a run with an outcome."""

from __future__ import annotations

from datetime import datetime
from time import monotonic

from eventcrawl.extensions.heartbeat import BEATS_PER_LEASE, Heartbeat
from eventcrawl.model.failures import Cause
from eventcrawl.model.run import RunStart
from eventcrawl.operations.monitor import Monitor
from eventcrawl.operations.schedule.sources import Slot, Source
from eventcrawl.operations.schedule.timetable import new_job_id, slot_key
from eventcrawl.runner.jobs import Runner, WatchedJob
from eventcrawl.runner.liveness import DIED, failure, is_hung, kill_tree
from eventcrawl.storage.crawls import liveness, processes
from eventcrawl.storage.crawls.runs import StoredRun

_OF_NODE = (Cause.LOST, Cause.UNKNOWN_RECIPE)


class ScheduledJob(WatchedJob):
    """The job of one slot, with its run once that has begun."""

    def __init__(self, kind: str, source: Source, slot: Slot, runner: Runner, lease: float) -> None:
        super().__init__(new_job_id(kind, slot), runner, lease)
        self.source, self.slot = source, slot
        self.run: StoredRun | None = None

    @property
    def name(self) -> str:
        return f"{self.source.slug} {self.slot.label}".strip()


class OpenJobs:
    """A job holds its source's lease. Without it the job cannot begin, wherever it is queued."""

    def __init__(self, monitor: Monitor, runner: Runner) -> None:
        self.open: dict[str, ScheduledJob] = {}  # by slug
        self._monitor, self._store, self._runner = monitor, monitor.store, runner
        self._holder = processes.own_name()
        self._heartbeat = Heartbeat(monitor.lease / BEATS_PER_LEASE, self._renew_leases)
        self._heartbeat.start()

    def claim(self, job: ScheduledJob) -> bool:
        """Take the source's lease. Return False if another scheduler has it."""
        if liveness.take_lease(self._store, job.source.slug, job.id, self._holder):
            self.open[job.source.slug] = job
        return job.source.slug in self.open

    def start(self, job: ScheduledJob) -> None:
        names = {"_recipe": job.source.location.slug, "_source": job.source.slug}
        job.start("recipe", job.slot.arguments | names)

    def drop(self, job: ScheduledJob) -> None:
        liveness.release_leases(self._store, [job.id])
        del self.open[job.source.slug]
        job.forget(lost=not job.run or job.run.report.cause in _OF_NODE)

    def collect(self, now: datetime) -> list[ScheduledJob]:
        """Return the jobs that are over. One that has no `run` never began, and is due still."""
        for job in self.open.values():
            job.look()
        self._monitor.refresh(now)
        self._end_hung_runs(now)
        over = []
        for job in list(self.open.values()):
            run = self._run_of(job)
            if (run and run.outcome) != (job.run and job.run.outcome):
                job.changed_at = monotonic()
            job.run = run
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
        self._heartbeat.stop()
        liveness.release_leases(self._store, [job.id for job in self.open.values()])

    def _settle(self, job: ScheduledJob, now: datetime) -> bool:
        """Return whether the job is over, and fail it if it ended without storing an outcome."""
        if job.run is None:
            return self._settle_unbegun(job, now)
        if job.run.outcome == "running":  # only its pulse can judge a job that cannot be found
            if job.state == "finished":
                self._kill(job.run)  # it lives on if only the fork server died
                self.fail(job, Cause.LOST, DIED, now)
            return job.state == "finished"
        if job.state != "running":
            return True
        lingers = job.run.report.cause is Cause.LOST or job.waited > self._monitor.lease
        if lingers:
            self._runner.kill(job.id)
        return lingers

    def _settle_unbegun(self, job: ScheduledJob, now: datetime) -> bool:
        allowed = job.slot.plan.recipe.deadline.total_seconds() + self._monitor.lease
        if job.state == "running" and job.waited > allowed:
            self._runner.kill(job.id)
        elif job.place and not job.is_gone:
            return False
        # If its node is cut off, or its lease was taken, it is no failure of the source.
        if job.place and job.state != "unreachable" and self._holds_lease(job):
            self.fail(job, Cause.LOST, job.never_began().message, now)
        return True

    def _holds_lease(self, job: ScheduledJob) -> bool:
        return any(lease.job_id == job.id for lease in liveness.read_leases(self._store))

    def _end_hung_runs(self, now: datetime) -> None:
        """Fail each hung run. Only those that the schedule started are killed too."""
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
            kill_tree(process)
        self._runner.kill(run.job_id or "")

    def _run_of(self, job: ScheduledJob) -> StoredRun | None:
        runs = self._monitor.history.runs.get(job.source.slug, ())
        return next((run for run in runs if run.job_id == job.id), None)

    def _renew_leases(self) -> None:
        if self.open:
            liveness.renew_leases(self._store, self._holder)
