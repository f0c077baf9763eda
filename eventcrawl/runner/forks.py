"""Jobs as processes of this machine, each forked from a server that has done the importing."""

from __future__ import annotations

import logging
import multiprocessing
import os
import signal
from collections.abc import Mapping
from contextlib import suppress
from multiprocessing import forkserver
from multiprocessing.connection import wait
from multiprocessing.context import ForkServerContext
from multiprocessing.process import BaseProcess
from time import monotonic
from typing import Any

import psutil
from scrapy.settings import SETTINGS_PRIORITIES, BaseSettings

from eventcrawl.model.failures import Cause, CrawlError
from eventcrawl.runner.jobs import JobState
from eventcrawl.runner.liveness import kill_tree

logger = logging.getLogger(__name__)

STOP_SECONDS = 20
"""How long runs get to end by themselves when the scheduler stops."""


def fork_server() -> ForkServerContext:
    """Return the context whose processes begin with everything in preload.py imported."""
    os.environ["PYTHONSAFEPATH"] = "1"  # or the server would import from the current folder
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["eventcrawl.runner.preload"])
    return context


class ForkRunner:
    """A Runner. Its jobs get the settings that were given with `-s`, and log only errors."""

    places = ("this machine",)

    def __init__(self, settings: BaseSettings) -> None:
        typed = SETTINGS_PRIORITIES["cmdline"]
        self._options = {k: v for k, v in settings.items() if settings.getpriority(k) == typed}
        self._processes: dict[str, BaseProcess] = {}
        fork_server()
        with suppress(OSError):  # `start` meets the same trouble, and reports it
            forkserver.ensure_running()  # it does its importing while the recipes are read

    def start(self, job_id: str, spider: str, arguments: Mapping[str, str]) -> str:
        given = {**arguments, "_job": job_id}
        process = fork_server().Process(target=_crawl, args=(spider, given, self._options))
        try:
            process.start()
        except (OSError, EOFError) as error:
            raise CrawlError(Cause.INTERNAL, f"no process could be started: {error!r}") from None
        self._processes[job_id] = process
        return self.places[0]

    def state(self, job_id: str) -> JobState:
        return "running" if self._processes[job_id].is_alive() else "finished"

    def kill(self, job_id: str) -> None:
        if (process := self._processes.get(job_id)) and process.is_alive():
            with suppress(psutil.Error):
                kill_tree(psutil.Process(process.pid))
            process.join(STOP_SECONDS)

    def forget(self, job_id: str, *, lost: bool) -> None:
        del self._processes[job_id]

    def wait(self, seconds: float) -> None:
        wait([process.sentinel for process in self._processes.values()], seconds)

    def close(self) -> None:
        for process in self._processes.values():
            if process.pid and process.is_alive():
                with suppress(ProcessLookupError):
                    os.kill(process.pid, signal.SIGTERM)
        give_up_at = monotonic() + STOP_SECONDS
        for job_id, process in self._processes.items():
            process.join(max(0, give_up_at - monotonic()))
            self.kill(job_id)


def _crawl(spider: str, arguments: dict[str, str], options: dict[Any, Any]) -> None:
    from scrapy.crawler import AsyncCrawlerProcess
    from scrapy.utils.project import get_project_settings

    from eventcrawl.extensions import lifecycle
    from eventcrawl.runner.launch import crawl_to_end

    os.setsid()  # Ctrl-C must reach a run once, through the scheduler: twice is an unclean stop
    settings = get_project_settings()
    settings.setdict({"LOG_INSTALL_ROOT_HANDLER": False, "LOG_LEVEL": "ERROR", "LOG_VERSIONS": []})
    settings.setdict(options, "cmdline")
    process = AsyncCrawlerProcess(settings)
    lifecycle.logger.disabled = True  # the scheduler reports each run from the database
    try:
        crawl_to_end(process, process.create_crawler(spider), arguments)
    except CrawlError as error:
        if error.cause is Cause.DATABASE:  # any other cause has been stored
            logger.error("%s: %s", arguments.get("_source", spider), error)
