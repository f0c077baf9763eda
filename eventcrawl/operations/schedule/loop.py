"""The loop of `eventcrawl schedule`: it steps a Scheduler, logs, reports and publishes."""

from __future__ import annotations

import logging
import signal
from collections.abc import Sequence
from pathlib import Path
from time import monotonic

from scrapy.settings import BaseSettings

from eventcrawl.model.failures import Cause, CrawlError
from eventcrawl.operations.digest import send_digest
from eventcrawl.operations.imports.series import roll_forward
from eventcrawl.operations.monitor import Monitor
from eventcrawl.operations.recipients import recipients_of
from eventcrawl.operations.schedule.republishing import Republisher
from eventcrawl.operations.schedule.scheduler import Mode, Scheduler
from eventcrawl.operations.schedule.sources import SHIPPED_NOTE
from eventcrawl.runner.forks import ForkRunner
from eventcrawl.runner.jobs import Runner
from eventcrawl.runner.nodes import NodeRunner
from eventcrawl.storage.listings.series import series_of

logger = logging.getLogger(__name__)

TICK_SECONDS = 1.0
DIGEST_SECONDS = 600
"""The least time between digests. One waits as long again for the runs under way to end."""
LEARNING_SECONDS = 600
"""How long learning waits for the runs under way to end."""
LEARNING_REST = 20
"""Between two passes of learning, the daemon rests this many times as long as one took."""

# A run must agree with its scheduler on these. The rest, secrets above all, is each node's own.
_SHARED = ("EVENTCRAWL_NOW", "EVENTCRAWL_LEASE")


class SchedulerLoop:
    """Raises CrawlError as it is built if a setting or a name is wrong."""

    def __init__(
        self, monitor: Monitor, settings: BaseSettings, names: Sequence[str], mode: Mode
    ) -> None:
        shared = {name: str(settings[name]) for name in _SHARED if settings[name]}
        nodes = NodeRunner.from_settings(settings, shared)
        self._monitor, self._names, self._mode = monitor, names, mode
        self._recipients = recipients_of(settings)
        self._runner: Runner = nodes or ForkRunner(settings)
        self._scheduler = Scheduler(monitor, self._runner, settings, names, mode)
        folder = settings.get("EVENTCRAWL_PUBLISH")
        self._website = Republisher(monitor.store, Path(folder)) if folder else None
        self._stopping = False
        self._said: set[str] = set()
        self._digest_at = self._quiet_until = self._learn_at = self._rules_at = monotonic()

    def work(self) -> bool:
        """Run until stopped, or until one pass is over. Return whether all went well."""
        self._introduce()
        before = {n: signal.signal(n, self._stop) for n in (signal.SIGINT, signal.SIGTERM)}
        try:
            while not self._stopping and self._step():
                self._runner.wait(TICK_SECONDS)
        finally:
            self._runner.close()
            self._scheduler.collect()
            self._scheduler.jobs.close()
            for number, handler in before.items():
                signal.signal(number, handler)
        return self._mode == "daemon" or self._conclude()

    def _stop(self, *_: object) -> None:
        self._stopping = True

    def _introduce(self) -> None:
        self._monitor.refresh(self._scheduler.now)
        if problem := self._monitor.finder.folder_problem():
            raise CrawlError(Cause.BAD_INPUT, problem)
        sources = self._scheduler.sources()
        if not (sources or self._monitor.finder.catalog.folders or series_of(self._monitor.store)):
            raise CrawlError(Cause.BAD_INPUT, f"there is nothing to schedule. {SHIPPED_NOTE}")
        for source in sources:
            if source.problem and source.problem.cause is Cause.UNKNOWN_RECIPE:
                raise source.problem
            if source.why_off:
                say = logger.warning if self._names else logger.info
                say("%s is not run: %s", source.slug, source.why_off)
            elif source.loaded and (terms := source.loaded.recipe.terms):
                logger.info("%s terms: %s", source.slug, " ".join(terms.split()))
        count = sum(bool(source.slots) for source in sources)
        places = ", ".join(self._runner.places)
        logger.info("Scheduling %d source%s on %s.", count, "s" * (count != 1), places)
        if not self._names:
            (logger.info if sources else logger.warning)(SHIPPED_NOTE)

    def _step(self) -> bool:
        """Return whether to go on. A daemon outlasts any trouble, and says each once."""
        scheduler, finder = self._scheduler, self._monitor.finder
        problems, is_rolling = [], False
        try:
            if monotonic() >= self._rules_at:  # a step also follows each run's end
                self._rules_at = monotonic() + TICK_SECONDS
                self._monitor.store.curator.keep_up(scheduler.now)
            is_rolling = roll_forward(self._monitor.store, scheduler.now)
            scheduler.step()
            problems += [str(each.problem) for each in scheduler.sources() if each.problem]
            problems += map(str, filter(None, [scheduler.refusal, finder.folder_problem()]))
            if self._mode == "daemon":
                self._learn_in_time()
                self._digest_in_time()
                if self._website:
                    self._website.publish_in_time(scheduler.now, is_busy=scheduler.is_at_work)
        except CrawlError as error:
            if self._mode != "daemon":
                raise
            problems += [str(error)]
        for problem in problems:
            if problem not in self._said:
                logger.error("%s", problem)
        self._said = set(problems)
        return self._mode == "daemon" or scheduler.is_at_work or is_rolling

    def _learn_in_time(self) -> None:
        began = monotonic()
        if began >= self._learn_at + LEARNING_SECONDS * self._scheduler.is_at_work:
            self._monitor.store.learn(now=self._scheduler.now)
            self._learn_at = began + LEARNING_REST * (monotonic() - began)

    def _digest_in_time(self) -> None:
        if self._scheduler.is_at_work:
            self._digest_at = min(self._digest_at, monotonic())
        patience = DIGEST_SECONDS * self._scheduler.is_at_work
        if monotonic() >= max(self._digest_at + patience, self._quiet_until):
            self._digest_at = monotonic() + 60
            if self._send_digest() is not False:
                self._quiet_until = monotonic() + DIGEST_SECONDS

    def _send_digest(self) -> bool | None:
        """Return whether there was news, or None if it could not be sent."""
        try:
            recipients, now = self._recipients, self._scheduler.now
            return bool(recipients) and send_digest(self._monitor, recipients, now)
        except CrawlError as error:
            logger.error("%s", error)
            return None

    def _conclude(self) -> bool:
        scheduler = self._scheduler
        self._monitor.store.learn(now=scheduler.now)
        for slug in sorted(scheduler.busy):
            logger.info("%s is running already, so it was left alone", slug)
        runs = [job.run for job in scheduler.ended.values() if job.run]
        failed = sum(run.report.failed for run in runs)
        if runs or self._said:
            logger.info("Runs: %d ok, %d failed.", len(runs) - failed, failed)
        elif not scheduler.busy:
            logger.info("Nothing is due; `eventcrawl status` shows each next run.")
        rows = self._monitor.sources(scheduler.now)
        ran = {run.source for run in runs if not run.report.failed}
        for row in rows:
            if row.slug in ran and row.needs_attention and row.state == "warning":
                logger.warning("%s (%s): %s", row.slug, row.cause, row.message)
        unsent = self._mode == "once" and self._send_digest() is None
        uncurated = self._monitor.store.curator.problem
        idle = self._mode == "now" and not runs
        website = None if self._stopping else self._website
        unpublished = website and not website.publish(scheduler.now)
        faults = failed, self._said, self._stopping, unsent, idle, uncurated, unpublished
        return not any(faults)
