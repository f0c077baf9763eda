"""Starts queued jobs, fails dead ones, sends their webhooks and erases old ones.

The database alone says what state a job is in, so a restart or a second server changes nothing.
"""

from __future__ import annotations

import asyncio
import logging
from collections import Counter
from collections.abc import Coroutine
from contextlib import suppress
from datetime import timedelta
from time import monotonic, time
from typing import Any

from eventcrawl.extensions.heartbeat import lease_seconds
from eventcrawl.model.api import Problem
from eventcrawl.model.failures import Cause, CrawlError
from eventcrawl.runner.jobs import NoRoom, Runner, WatchedJob
from eventcrawl.runner.liveness import DIED, is_dead
from eventcrawl.runner.nodes import NodeRunner
from eventcrawl.runner.tasks import run_job
from eventcrawl.storage.crawls import usage
from eventcrawl.storage.crawls.jobs import StoredJob
from eventcrawl.web.api.webhooks import WebhookSender
from eventcrawl.web.service import Service

logger = logging.getLogger(__name__)

ROUND_SECONDS = 0.5
EXPIRY_SECONDS = 60
MAX_DELIVERIES = 20

_NODE_SETTINGS = ("EVENTCRAWL_ALLOW_NETWORKS", "EVENTCRAWL_RATE_LIMIT", "EVENTCRAWL_NOW")


class Supervisor:
    def __init__(self, service: Service) -> None:
        settings = service.settings
        self._service, self._jobs = service, service.jobs
        shared = {name: settings[name] or "" for name in _NODE_SETTINGS}
        self._nodes = NodeRunner.from_settings(settings, shared)
        self._lease = lease_seconds(settings)
        backoff = service.duration("EVENTCRAWL_RETRY_BACKOFF").total_seconds()
        self._webhooks = WebhookSender(self._jobs, service.policy, settings["USER_AGENT"], backoff)
        self._launches: dict[str, asyncio.Task[None]] = {}  # by job
        self._chores: dict[str, asyncio.Task[None]] = {}
        self._heard: dict[str, tuple[int, float]] = {}  # a job's beats, and since when
        self._next_expiry = 0.0

    async def run(self) -> None:
        service = self._service
        while True:
            service.jobs_changed.clear()
            try:
                await self._round()
            except Exception as error:  # the next round may find the database back
                _log(error)
            with suppress(TimeoutError):
                async with asyncio.timeout(ROUND_SECONDS):
                    await service.jobs_changed.wait()

    async def _round(self) -> None:
        self._service.pool.tidy()
        launched = set(self._launches)
        jobs = {job.id: job for job in await asyncio.to_thread(self._jobs.open)}
        self._heard = {name: heard for name, heard in self._heard.items() if name in jobs}
        for name in self._launches.keys() - jobs.keys():
            self._launches[name].cancel()
        for job in jobs.values():
            if job.status == "running":
                await self._check(job)
        # Half the workers stay free for callers who are waiting, and owners take turns.
        room = len(jobs) if self._nodes else max(1, self._service.pool.size // 2)
        queued = [job for job in jobs.values() if job.status == "queued" and job.id not in launched]
        while queued and len(self._launches) < room and not self._service.pool.closing:
            busy = Counter(jobs[name].owner for name in self._launches if name in jobs)
            queued.remove(job := min(queued, key=lambda each: busy[each.owner]))
            self._start(self._launches, job.id, self._launch(job))
        for job in await asyncio.to_thread(self._jobs.webhooks_due, time()):
            if len(self._chores) < MAX_DELIVERIES:
                self._start(self._chores, job.id, self._webhooks.deliver(job))
        if monotonic() >= self._next_expiry:
            interval = min(EXPIRY_SECONDS, self._service.retention.total_seconds())
            self._next_expiry = monotonic() + interval
            self._start(self._chores, "expiry", asyncio.to_thread(self._expire))

    async def _check(self, job: StoredJob) -> None:
        """Fail a running job if it is dead or hung."""
        if self._heard.get(job.id, (None,))[0] != job.beats:
            self._heard[job.id] = job.beats, monotonic()
        silence = monotonic() - self._heard[job.id][1]
        if job.process and is_dead(job.process, silence, self._lease):
            await self._fail(job, Cause.LOST, DIED)
        elif silence > self._lease:  # it lives, but hangs
            await self._fail(job, Cause.LOST, f"the crawl was silent for {self._lease:g}s")

    async def _launch(self, job: StoredJob) -> None:
        try:
            await (self._on_node(job, self._nodes) if self._nodes else self._on_worker(job))
        except CrawlError as error:
            current = await asyncio.to_thread(self._jobs.get, job.id)
            # Another server may have been first, and a node's job answers for itself.
            elsewhere = self._nodes or error.cause is Cause.BAD_INPUT
            if current and (current.status == "queued" or not elsewhere):
                await self._fail(job, error.cause, error.message)
        self._service.jobs_changed.set()

    async def _on_worker(self, job: StoredJob) -> None:
        pool = self._service.pool
        with suppress(NoRoom):  # the job stays queued
            async with pool.run(run_job, job.id, browser=job.options["render"]) as worker:
                await worker.result()

    async def _on_node(self, job: StoredJob, nodes: Runner) -> None:
        """Follow the job until it runs. From then on its own beats tell whether it lives."""
        watched = WatchedJob(job.id, nodes, self._lease)
        lost = False
        try:
            while await self._is_queued(job):
                if lost := watched.is_gone:
                    raise watched.never_began()
                try:
                    if not watched.place:
                        await asyncio.to_thread(watched.start, "site", {"job": job.id})
                except CrawlError:
                    if watched.waited > self._lease:
                        raise
                await asyncio.sleep(2 * ROUND_SECONDS)
                await asyncio.to_thread(watched.look)
        finally:
            watched.forget(lost=lost)

    async def _is_queued(self, job: StoredJob) -> bool:
        current = await asyncio.to_thread(self._jobs.get, job.id)
        return current is not None and current.status == "queued"

    async def _fail(self, job: StoredJob, code: str, message: str) -> None:
        problem: Problem = {"code": code, "message": message}
        now = self._service.now()
        await asyncio.to_thread(self._jobs.end, job.id, "failed", "failed", problem, now)

    def _expire(self) -> None:
        now = self._service.now()
        self._jobs.expire(now - self._service.retention)
        before = now - timedelta(days=1)
        self._service.store.database.write(lambda db: usage.forget(db, before), lock=False)

    @staticmethod
    def _start(
        running: dict[str, asyncio.Task[None]], name: str, work: Coroutine[Any, Any, None]
    ) -> None:
        def finished(task: asyncio.Task[None]) -> None:
            del running[name]
            if not task.cancelled() and (error := task.exception()):
                _log(error)

        if name in running:
            work.close()
        else:
            running[name] = asyncio.create_task(work)
            running[name].add_done_callback(finished)


def _log(error: BaseException) -> None:
    logger.error("jobs: %s", error, exc_info=None if isinstance(error, CrawlError) else error)
