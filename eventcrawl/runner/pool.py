"""Processes started in advance, so that a crawl begins at once and cannot take the server down."""

from __future__ import annotations

import asyncio
import socket
from collections.abc import AsyncIterator, Coroutine
from contextlib import asynccontextmanager, suppress
from time import monotonic
from typing import Any, Self

import psutil
from scrapy.settings import BaseSettings

from eventcrawl.model.failures import Cause, CrawlError
from eventcrawl.runner.channel import Channel, Ended
from eventcrawl.runner.forks import fork_server
from eventcrawl.runner.jobs import NoRoom
from eventcrawl.runner.liveness import kill_tree
from eventcrawl.runner.worker import STOP, STOP_SECONDS, Task, main

SPARES = 2
WAIT_SECONDS = 5
"""How long a request waits for a worker before it is refused."""
IDLE_SECONDS = 300
MAX_TASKS = 1000


class Worker:
    """The server's handle on one worker. `ended` is None while it runs a task."""

    def __init__(self, process: psutil.Process, channel: Channel) -> None:
        self.ended: Ended | None = None
        self.tasks = 0
        self.has_browser = False
        self.idle_since = monotonic()
        self._process = process
        self._channel = channel
        self._deadline: asyncio.TimerHandle | None = None

    @classmethod
    async def start(cls, settings: dict[str, Any], guarded: bool) -> Self:
        ours, theirs = socket.socketpair()
        with theirs:
            given = (theirs, settings, guarded)
            process = fork_server().Process(target=main, args=given, daemon=True)
            await asyncio.to_thread(process.start)
        worker = cls(psutil.Process(process.pid), await Channel.open(ours))
        await worker.result()
        return worker

    @property
    def is_alive(self) -> bool:
        return not self._channel.is_closed

    def begin(self, task: Task, arguments: tuple[Any, ...]) -> None:
        self.ended = None
        self.tasks += 1
        self._channel.send((task, arguments))

    async def receive(self) -> Any:
        """Return what the task emits next, or None once it has ended. It may be cancelled."""
        if self.ended is None:
            try:
                message = await self._channel.receive()
            except EOFError:
                self._channel.close()
                message = Ended(error=CrawlError(Cause.LOST, "the crawl's process died"))
            if not isinstance(message, Ended):
                return message
            self.ended = message
            if self._deadline:
                self._deadline.cancel()
                self._deadline = None
        return None

    async def result(self) -> Any:
        """Wait for the task's end, dropping what it emits. Raise its CrawlError."""
        while self.ended is None:
            await self.receive()
        if self.ended.error:
            raise self.ended.error
        return self.ended.result

    def stop(self) -> None:
        """Ask the task to end. If it does not, the process is killed."""
        if self.ended is None and self._deadline is None:
            self._channel.send(STOP)
            self._deadline = asyncio.get_running_loop().call_later(STOP_SECONDS, self.kill)

    def kill(self) -> None:
        self._channel.close()
        kill_tree(self._process)


class Pool:
    """Runs up to `size` tasks at once, each in a worker of its own.

    Crawls are `guarded` unless their addresses come from the operator's own command line.
    """

    def __init__(self, settings: BaseSettings, size: int, *, guarded: bool = True) -> None:
        self.size = size
        self._guarded = guarded
        self.closing = False
        # Scrapy's defaults stay behind, since it warns of a deprecated one that is set again.
        values = settings.copy_to_dict().items()
        self._settings = {name: value for name, value in values if settings.getpriority(name)}
        self._places = asyncio.Semaphore(size)
        self._idle: list[Worker] = []
        self._busy: set[Worker] = set()
        self._starting = 0
        self._chores: set[asyncio.Task[None]] = set()

    async def open(self) -> None:
        for _ in range(min(SPARES, self.size)):
            self._idle.append(await Worker.start(self._settings, self._guarded))

    async def close(self) -> None:
        """Stop every task, and wait until each has said how it ended."""
        self.closing = True
        for worker in self._busy:
            worker.stop()
        deadline = monotonic() + STOP_SECONDS + 1
        while (self._busy or self._starting) and monotonic() < deadline:
            await asyncio.sleep(0.02)
        for worker in (*self._idle, *self._busy):
            worker.kill()

    @asynccontextmanager
    async def run(self, task: Task, *arguments: Any, browser: bool) -> AsyncIterator[Worker]:
        """Raise NoRoom if no worker comes free. Leaving the block stops the task."""
        worker = await self._take(browser)
        try:
            worker.begin(task, arguments)
            yield worker
        finally:
            if worker.ended:
                self._give_back(worker)
            else:
                self._soon(self._reclaim(worker))

    def tidy(self) -> None:
        """Let go of workers that have long been idle, and replace those that died."""
        self._idle = [worker for worker in self._idle if worker.is_alive]
        while len(self._idle) > SPARES and self._idle[0].idle_since < monotonic() - IDLE_SECONDS:
            self._idle.pop(0).kill()
        if not (self._idle or self._starting or self.closing) and len(self._busy) < self.size:
            self._starting += 1
            self._soon(self._add_spare())

    async def _take(self, browser: bool) -> Worker:
        try:
            async with asyncio.timeout(WAIT_SECONDS):
                await self._places.acquire()
        except TimeoutError:
            raise NoRoom(
                Cause.INTERNAL, f"all {self.size} workers are busy (EVENTCRAWL_WORKERS)"
            ) from None
        try:
            while not self.closing:
                if living := [worker for worker in reversed(self._idle) if worker.is_alive]:
                    worker = min(living, key=lambda each: browser and not each.has_browser)
                    worker.has_browser |= browser
                    self._idle.remove(worker)
                    self._busy.add(worker)
                    return worker
                self._starting += 1
                await asyncio.shield(self._soon(self._add_spare()))
            raise NoRoom(Cause.INTERNAL, "the server is stopping")
        except BaseException:
            self._places.release()
            raise

    async def _add_spare(self) -> None:
        try:
            self._idle.append(await Worker.start(self._settings, self._guarded))
        finally:
            self._starting -= 1

    async def _reclaim(self, worker: Worker) -> None:
        worker.stop()
        with suppress(CrawlError):
            await worker.result()
        self._give_back(worker)

    def _give_back(self, worker: Worker) -> None:
        self._busy.discard(worker)
        if worker.is_alive and worker.tasks < MAX_TASKS and len(self._idle) < self.size:
            worker.idle_since = monotonic()
            self._idle.append(worker)
        else:
            worker.kill()
        self._places.release()

    def _soon(self, chore: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        task = asyncio.create_task(chore)
        self._chores.add(task)
        task.add_done_callback(self._chores.discard)
        return task
