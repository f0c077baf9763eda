"""`eventcrawl` in real processes that are cheap to start, with a bound on time and memory.

Each is forked from a server that has done the imports, which are most of a short run.
"""

import gc
import importlib
import multiprocessing
import os
import resource
import signal
import sys
import time
from contextlib import suppress
from dataclasses import dataclass
from itertools import count

import psutil

from tests.support.cli import Cli

SECONDS = 120
"""A process that lives longer has hung. It is generous, so that a busy machine does not fail."""

MEGABYTES = 400

_FORKS = multiprocessing.get_context("forkserver")
_FORKS.set_forkserver_preload(
    [
        "pytest",  # a child imports its parent's main module again
        "scrapy.cmdline",
        "scrapy.core.engine",
        "scrapy.core.downloader.contextfactory",
        "scrapy.core.downloader.handlers.http11",
        "scrapy.downloadermiddlewares.cookies",
        "scrapy.extensions.feedexport",
        "sqlalchemy.dialects.postgresql.psycopg2",
        "sqlalchemy.dialects.sqlite",
        "twisted.internet.asyncioreactor",
        "eventcrawl.engine.auto",
        "eventcrawl.extensions.lookups",
        "eventcrawl.spiders.recipe",
        "eventcrawl.storage.store",
    ]
)


@dataclass
class Ended:
    status: int  # negative for a signal
    log: str
    seconds: float
    megabytes: float


class Process:
    """`file_limit` is the size at which every file meets a full disk.

    `constants` shortens the product's waits, as in {"eventcrawl.storage.sql.database.LOCK_SECONDS": 1}.
    """

    def __init__(self, args, folder, env, log, *, file_limit=None, constants=None, stdout=None):
        self.log = log
        self._peak = 0
        setup = (list(map(str, args)), folder, env, log, file_limit, constants or {}, stdout)
        self._process = _FORKS.Process(target=_run, args=setup)
        self._process.start()
        self._began = time.monotonic()
        self.pid = self._process.pid

    @property
    def alive(self):
        return self._process.is_alive()

    def send(self, number):
        """Signal the process and its group, as a terminal does."""
        with suppress(ProcessLookupError):
            if self.alive:
                (os.killpg if os.getpgid(self.pid) == self.pid else os.kill)(self.pid, number)

    def kill(self):
        """Kill the process alone, and leave its children to notice."""
        self._process.kill()

    def descendants(self):
        return psutil.Process(self.pid).children(recursive=True)

    def until(self, condition):
        """Wait for something that the process is to bring about."""
        while not condition():
            assert self.alive or condition(), f"it ended too soon: {self.log.read_text()}"
            self._watch()

    def wait(self):
        while self.alive:
            self._watch()
        log = self.log.read_text(errors="replace") if self.log.exists() else ""
        return Ended(self._process.exitcode, log, time.monotonic() - self._began, self._peak)

    def _watch(self):
        with suppress(psutil.Error):
            self._peak = max(self._peak, psutil.Process(self.pid).memory_info().rss / 2**20)
        seconds = time.monotonic() - self._began
        if seconds > SECONDS or self._peak > MEGABYTES:
            self.send(signal.SIGKILL)
            raise AssertionError(f"out of bounds after {seconds:.0f} s, at {self._peak:.0f} MB")
        self._process.join(0.01)


class Forks(Cli):
    """A folder with recipes, as `Cli` has it, whose commands are forked."""

    def __init__(self, folder):
        super().__init__(folder)
        self._numbers = count(1)
        self._started = []

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for process in self._started:
            process.send(signal.SIGKILL)

    def __call__(self, *args, **options):
        return self.start(*args, **options).wait()

    def start(self, *args, env=None, **options):
        log = self.folder / f"process-{next(self._numbers)}.log"
        process = Process(args, self.folder, self.env | (env or {}), log, **options)
        self._started = [*(each for each in self._started if each.alive), process]
        return process


def _run(args, folder, env, log, file_limit, constants, stdout):
    os.setpgrp()
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(env)
    os.dup2(os.open(log, os.O_WRONLY | os.O_CREAT | os.O_APPEND), 2)
    os.dup2(os.open(stdout, os.O_WRONLY) if stdout else 2, 1)
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
    if file_limit:
        resource.setrlimit(resource.RLIMIT_FSIZE, (file_limit, file_limit))
    for name, value in constants.items():
        module, _, attribute = name.rpartition(".")
        assert hasattr(importlib.import_module(module), attribute), name
        setattr(sys.modules[module], attribute, value)
    sys.argv = ["eventcrawl", *args]
    from eventcrawl.cli import main

    try:
        main()
    finally:
        gc.collect()  # as Python does at its exit, which is when forgotten errors are logged
