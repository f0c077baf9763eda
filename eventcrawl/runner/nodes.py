"""Jobs on the scrapyd nodes in EVENTCRAWL_SCRAPYD. Calls block, and are safe from any thread."""

from __future__ import annotations

import logging
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from time import monotonic, sleep
from typing import Any, Self
from urllib.parse import urlsplit

import httpx
from scrapy.settings import BaseSettings

from eventcrawl.model.failures import Cause, CrawlError
from eventcrawl.parsing.text import shorten
from eventcrawl.runner.jobs import JobState, NoRoom
from eventcrawl.spiders.loader import SPIDERS

logger = logging.getLogger(__name__)

PROJECT = "eventcrawl"
REST_SECONDS = 15
"""How long a node that did not answer is passed over, so that it slows nothing."""
SUSPECT_SECONDS = 600
"""A node that loses every job is always the least busy, so one that lost a job goes last."""

_TIMEOUT = httpx.Timeout(10, connect=3)
_START_TIMEOUT = httpx.Timeout(60, connect=3)  # scrapyd may first start Python to list the spiders
_RESERVED = ("project", "spider", "jobid", "priority", "setting", "settings", "name", "_version")


class ScrapydNode:
    """One scrapyd. Calls raise CrawlError. `name` is its address, without any password."""

    def __init__(self, address: str) -> None:
        try:
            url = httpx.URL(address if "://" in address else f"http://{address}")
            valid = url.scheme in ("http", "https") and url.host and urlsplit(str(url)).port != 0
        except (httpx.InvalidURL, ValueError):
            valid = False
        if not valid or "@" in url.raw_path.decode() + url.fragment:
            raise CrawlError(
                Cause.BAD_INPUT,
                "EVENTCRAWL_SCRAPYD must be addresses such as http://127.0.0.1:6800, separated by"
                " commas; percent-encode any punctuation in a password",
            )
        self.name = str(url.copy_with(userinfo=b"")).rstrip("/")
        auth = (url.username, url.password) if url.userinfo else None
        self._client = httpx.Client(base_url=self.name, auth=auth, trust_env=False)
        self._rests_until = 0.0
        self._problem = ""

    def load(self) -> int:
        """Return the number of its running and pending jobs."""
        reply = self._ask("GET", "daemonstatus.json", {})
        return int(reply.get("running", 0)) + int(reply.get("pending", 0))

    def start(
        self, job_id: str, spider: str, arguments: Mapping[str, str], settings: Mapping[str, str]
    ) -> None:
        """A recipe runs under its own name where it can, which gives it its own logs and feeds."""
        options = [f"{name}={value}" for name, value in settings.items()]
        form = {**arguments, "jobid": job_id, "setting": options}
        if (recipe := arguments.get("_recipe")) and recipe not in SPIDERS:
            try:
                self._ask("POST", "schedule.json", form | {"spider": recipe}, _START_TIMEOUT)
            except NoRoom as refusal:
                # A stock scrapyd knows no recipe that was saved after it listed its spiders.
                if f"spider '{recipe}' not found" not in refusal.message:
                    raise
            else:
                return
        self._ask("POST", "schedule.json", form | {"spider": spider}, _START_TIMEOUT)

    def state(self, job_id: str) -> JobState:
        state: JobState | None = self._ask("GET", "status.json", {"job": job_id}).get("currstate")
        return state or "unknown"

    def kill(self, job_id: str) -> None:
        self._ask("POST", "cancel.json", {"job": job_id, "signal": "KILL"})

    def _ask(
        self, method: str, path: str, values: Mapping[str, Any], timeout: httpx.Timeout = _TIMEOUT
    ) -> dict[str, Any]:
        if monotonic() < self._rests_until:
            raise NoRoom(Cause.CONNECTION, self._problem)
        values = {**values, "project": PROJECT}
        query, form = (values, None) if method == "GET" else (None, values)
        try:
            response = self._client.request(method, path, params=query, data=form, timeout=timeout)
        except httpx.HTTPError as error:
            self._rests_until = monotonic() + REST_SECONDS
            self._problem = f"scrapyd at {self.name} does not answer ({type(error).__name__})"
            unsent = isinstance(error, httpx.ConnectError | httpx.ConnectTimeout)
            raise (NoRoom if unsent else CrawlError)(Cause.CONNECTION, self._problem) from None
        reply = None
        with suppress(ValueError):
            reply = response.json()
        if not isinstance(reply, dict):
            fix = "its user and password" if response.status_code == 401 else "its address"
            problem = f"{self.name} answered HTTP {response.status_code}, not as scrapyd does"
            raise NoRoom(Cause.API_ERROR, f"{problem}; check {fix} in EVENTCRAWL_SCRAPYD")
        if reply.get("status") != "ok":
            said = shorten(str(reply.get("message")).strip().rpartition("\n")[2], 200)
            fix = "; run scrapyd-deploy" if said == f"project '{PROJECT}' not found" else ""
            raise NoRoom(Cause.API_ERROR, f"scrapyd at {self.name} refused: {said}{fix}")
        return reply


class NodeRunner:
    """A Runner. `shared` are settings for every job; scrapyd logs them, so none may be secret."""

    def __init__(self, nodes: Sequence[ScrapydNode], shared: Mapping[str, str]) -> None:
        self.places = [node.name for node in nodes]
        self._nodes, self._shared = nodes, shared
        self._placed: dict[str, ScrapydNode] = {}
        self._suspect_until = dict.fromkeys(nodes, 0.0)
        self._problems: Sequence[str] = ()

    @classmethod
    def from_settings(cls, settings: BaseSettings, shared: Mapping[str, str]) -> Self | None:
        """Return None if EVENTCRAWL_SCRAPYD names no node."""
        addresses = re.split(r"[\s,]+", ",".join(settings.getlist("EVENTCRAWL_SCRAPYD")))
        nodes = {node.name: node for node in map(ScrapydNode, filter(None, addresses))}
        return cls(list(nodes.values()), shared) if nodes else None

    def start(self, job_id: str, spider: str, arguments: Mapping[str, str]) -> str:
        """Start a job on the least busy node that takes it."""
        if taken := [name for name in arguments if name in _RESERVED]:
            message = f"scrapyd keeps the argument name {taken[0]!r} for itself; rename the param"
            raise CrawlError(Cause.BAD_INPUT, message)
        ranks, problems = {}, []
        for node in self._nodes:
            try:
                ranks[node] = self._suspect_until[node] > monotonic(), node.load()
            except CrawlError as error:
                problems.append(error.message)
        for node in sorted(ranks, key=ranks.__getitem__):
            try:
                node.start(job_id, spider, arguments, self._shared)
            except NoRoom as refusal:
                problems.append(refusal.message)
            else:
                self._warn_once(problems)
                self._placed[job_id] = node
                return node.name
        raise NoRoom(Cause.CONNECTION, f"no node took the job: {'; '.join(problems)}")

    def state(self, job_id: str) -> JobState:
        try:
            return self._placed[job_id].state(job_id)
        except CrawlError:
            return "unreachable"

    def kill(self, job_id: str) -> None:
        # An earlier scheduler's job may be on any node.
        for node in [self._placed[job_id]] if job_id in self._placed else self._nodes:
            with suppress(CrawlError):
                node.kill(job_id)

    def forget(self, job_id: str, *, lost: bool) -> None:
        node = self._placed.pop(job_id)
        if lost:
            self._suspect_until[node] = monotonic() + SUSPECT_SECONDS

    def wait(self, seconds: float) -> None:
        sleep(seconds)

    def close(self) -> None:
        """Stop nothing: jobs go on by themselves."""

    def _warn_once(self, problems: Sequence[str]) -> None:
        for problem in problems:
            if problem not in self._problems:
                logger.warning("%s; the other nodes take its share", problem)
        self._problems = problems
