"""Telling live processes from dead and hung ones, and clearing up after those."""

from __future__ import annotations

from contextlib import suppress
from datetime import datetime, timedelta

import psutil

from eventcrawl.model.failures import Cause
from eventcrawl.model.run import RunReport
from eventcrawl.storage.crawls import processes
from eventcrawl.storage.crawls.liveness import Pulse, read_leases, release_leases
from eventcrawl.storage.crawls.monitoring import History
from eventcrawl.storage.crawls.runs import StoredRun
from eventcrawl.storage.store import Store

DIED = "its process or its machine died; was it killed, or out of memory?"

UNWATCHED_GRACE = timedelta(minutes=10)
"""How long after its deadline a run that never had a pulse is taken for dead."""


def is_dead(process: str, silence: float, lease: float) -> bool:
    """The one test of liveness, for the process of a run, of a stored job or of a scheduler.

    A process on this machine is looked for. One elsewhere is dead after a lease of silence.
    """
    return processes.find(process) is None if processes.is_here(process) else silence > lease


def is_hung(run: StoredRun, pulse: Pulse | None, lease: float) -> bool:
    """Whether a run is more than one lease past the deadline at which it should have ended."""
    if pulse is None or run.deadline_at is None:
        return False
    return pulse.age > (run.deadline_at - run.started_at).total_seconds() + lease


def reap(history: History, now: datetime, lease: float) -> bool:
    """Mark each run whose process died as failed, and return whether there was one."""
    found = False
    for run in history.running:
        if pulse := history.pulses.get(run.id):
            dead = is_dead(pulse.process, pulse.silence, lease)
        else:
            dead = now > (run.deadline_at or run.started_at) + UNWATCHED_GRACE
        if dead:
            history.store.finish_run(run.id, failure(Cause.LOST, DIED), now=now)
            found = True
    return found


def drop_dead_leases(store: Store, lease: float) -> set[str]:
    """Free what dead schedulers held, and return the names that are still leased."""
    leases = read_leases(store)
    dead = [each for each in leases if is_dead(each.process, each.silence, lease)]
    release_leases(store, [each.job_id for each in dead])
    return {each.name for each in leases if each not in dead}


def kill_tree(process: psutil.Process) -> None:
    """Kill a process and all below it. Chromium is in a process group of its own."""
    with suppress(psutil.Error):
        for each in [process, *process.children(recursive=True)]:
            with suppress(psutil.Error):
                each.kill()


def failure(cause: Cause, message: str) -> RunReport:
    return RunReport(cause=cause, message=message, complete=False)
