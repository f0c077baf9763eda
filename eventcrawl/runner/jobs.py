"""What the schedule asks of a place where runs happen, and scrapyd nodes as such a place."""

from __future__ import annotations

import logging
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Protocol

from scrapy.settings import BaseSettings

from eventcrawl.model.failures import CrawlError
from eventcrawl.runner.nodes import JobState, Nodes, ScrapydNode
from eventcrawl.spiders.loader import SPIDERS

logger = logging.getLogger(__name__)

SUSPECT_SECONDS = 600
"""A node that loses every job is always the least busy, so one that lost a job goes last."""

# A run must agree with its scheduler on these. The rest, secrets above all, is each node's own.
_SHARED = ("EVENTCRAWL_NOW", "EVENTCRAWL_LEASE")


class Runner(Protocol):
    machines: int

    def start(self, job_id: str, recipe: str, arguments: Mapping[str, str]) -> str:
        """Return where the job runs. Raise NoRoom if there is nowhere for now."""

    def state(self, job_id: str) -> JobState | None:
        """Return None if its machine does not answer."""

    def kill(self, job_id: str) -> None:
        """End a job and its browser at once, if it can be reached."""

    def forget(self, job_id: str, *, lost: bool) -> None:
        """`lost` blames its machine."""

    def wait(self, seconds: float) -> None:
        """Sleep, but perhaps wake when a job ends."""

    def leave(self) -> None:
        """The scheduler is stopping."""


class NodeRunner:
    def __init__(self, nodes: Nodes, settings: BaseSettings) -> None:
        self.machines = len(nodes)
        self._nodes = nodes
        self._settings = {name: str(settings[name]) for name in _SHARED if settings[name]}
        self._placed: dict[str, ScrapydNode] = {}
        self._lost_at: dict[ScrapydNode, float] = {}
        self._problems: Sequence[str] = ()

    def start(self, job_id: str, recipe: str, arguments: Mapping[str, str]) -> str:
        spider = "recipe" if recipe in SPIDERS else recipe
        since = time.monotonic() - SUSPECT_SECONDS
        node = self._nodes.start(
            spider,
            {**arguments, "_recipe": recipe},
            job_id=job_id,
            settings=self._settings,
            last=[node for node, at in self._lost_at.items() if at > since],
        )
        for problem in self._nodes.passed_over:
            if problem not in self._problems:
                logger.warning("%s; the other nodes take its share", problem)
        self._problems = self._nodes.passed_over
        self._placed[job_id] = node
        return node.name

    def state(self, job_id: str) -> JobState | None:
        try:
            return self._placed[job_id].state(job_id)
        except CrawlError:
            return None

    def kill(self, job_id: str) -> None:
        """An earlier scheduler's job may be on any node."""
        for node in [self._placed[job_id]] if job_id in self._placed else self._nodes:
            with suppress(CrawlError):
                node.cancel(job_id, kill=True)

    def forget(self, job_id: str, *, lost: bool) -> None:
        node = self._placed.pop(job_id)
        if lost:
            self._lost_at[node] = time.monotonic()

    def wait(self, seconds: float) -> None:
        time.sleep(seconds)

    def leave(self) -> None:
        """Runs go on without a scheduler, and a job that has not begun ends for want of a lease."""
