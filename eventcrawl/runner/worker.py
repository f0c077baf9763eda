"""The inside of a pool's worker: it runs one task at a time, until the server goes away."""

from __future__ import annotations

import asyncio
import gc
import logging
import signal
import socket
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any

import psutil
from scrapy import Spider
from scrapy.crawler import AsyncCrawlerRunner, Crawler
from scrapy.settings import Settings
from scrapy.utils.reactor import install_reactor

from eventcrawl.download.guard import install_guard
from eventcrawl.extensions.stopping import stop_crawl
from eventcrawl.model.failures import Cause, CrawlError
from eventcrawl.runner.channel import Channel, Ended
from eventcrawl.runner.launch import launch, prepare_process
from eventcrawl.runner.liveness import kill_tree
from eventcrawl.spiders.trial import Trial
from eventcrawl.storage.store import Store

logger = logging.getLogger(__name__)

Task = Callable[..., Awaitable[Any]]
"""A module-level coroutine function. It gets the WorkerProcess, and then the server's arguments."""

STOP = "stop"
STOP_SECONDS = 5
"""How long a task has to end once it is told to."""

_ROBOTS_CACHE = "eventcrawl.middlewares.robots_cache.RobotsCacheMiddleware"


class WorkerProcess:
    """Gives each task the settings, an open database, and the means to crawl and to emit."""

    def __init__(self, settings: Settings, channel: Channel, guarded: bool) -> None:
        self.settings = settings
        self._guarded = guarded
        self.store = Store.from_settings(settings)
        self._scrapy = AsyncCrawlerRunner(settings)
        self._channel = channel
        self._stopping = asyncio.Event()

    async def emit(self, message: object) -> None:
        """Send the server something, and wait if it is not keeping up."""
        self._channel.send(message)
        with suppress(OSError):
            await self._channel.drain()

    def crawler(self, spider: type[Spider], **settings: Any) -> Crawler:
        """Return a crawler behind the address guard, if the pool is guarded."""
        crawler = Crawler(spider, self.settings)
        crawler.settings.setdict(settings, priority="cmdline")
        if self._guarded:
            install_guard(crawler.settings)
        return crawler

    async def crawl(
        self, crawler: Crawler, arguments: dict[str, Any], trial: Trial | None = None
    ) -> None:
        """Run a crawl to its end, or until the server says stop."""

        async def watch() -> None:
            await self._stopping.wait()
            stop_crawl(crawler)

        with launch(self._scrapy, crawler, arguments, trial) as task:
            watcher = asyncio.create_task(watch())
            try:
                await task
            finally:
                watcher.cancel()

    async def serve(self) -> None:
        """Say that the worker is ready, and run tasks until the channel closes."""
        running = None
        self._channel.send(Ended())
        with suppress(EOFError):
            while True:
                message = await self._channel.receive()
                if message == STOP:
                    self._stopping.set()
                else:
                    self._stopping.clear()
                    running = asyncio.create_task(self._run(*message))
        self._stopping.set()
        if running:
            await asyncio.wait([running], timeout=STOP_SECONDS)

    async def _run(self, task: Task, arguments: tuple[Any, ...]) -> None:
        try:
            self._channel.send(Ended(await task(self, *arguments)))
        except CrawlError as error:
            self._channel.send(Ended(error=CrawlError(error.cause, error.message)))
        except Exception:
            logger.exception("A crawl crashed")
            crash = CrawlError(Cause.INTERNAL, "the crawl crashed; see the server's log")
            self._channel.send(Ended(error=crash))
        asyncio.get_running_loop().call_soon(gc.collect)  # a crawler is full of cycles


def main(end: socket.socket, values: dict[str, Any], guarded: bool) -> None:
    """The entry point of a worker's process. `values` are the server's settings."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the server's to handle
    settings = Settings(values, priority="project")
    settings.setdict({"EVENTCRAWL_KEEP_BROWSER": True, "FEEDS": {}, "LOG_FILE_APPEND": True})
    settings["DOWNLOADER_MIDDLEWARES"][_ROBOTS_CACHE] = 90
    if settings["LOG_LEVEL"] == "INFO":  # the caller gets each crawl's summary
        settings["LOG_LEVEL"] = "WARNING"
    prepare_process(settings)
    install_reactor(settings["TWISTED_REACTOR"])
    from twisted.internet import reactor

    async def live() -> None:
        try:
            await WorkerProcess(settings, await Channel.open(end), guarded).serve()
        except Exception:
            logger.exception("A worker failed")
        for child in psutil.Process().children():
            kill_tree(child)
        psutil.Process().kill()  # a thread that waits for the database would hold up an exit

    life = asyncio.get_event_loop().create_task(live())
    reactor.run(installSignalHandlers=False)  # type: ignore[misc, call-arg]
    life.result()
