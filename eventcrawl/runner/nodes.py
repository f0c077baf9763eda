"""The scrapyd nodes that EVENTCRAWL_SCRAPYD names. Calls block, and are safe from any thread."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from time import monotonic
from typing import Any, Literal
from urllib.parse import urlsplit

import httpx
from scrapy.settings import BaseSettings

from eventcrawl.model.failures import Cause, CrawlError
from eventcrawl.parsing.text import shorten

PROJECT = "eventcrawl"
REST_SECONDS = 15
"""How long a node that did not answer is passed over, so that it slows nothing."""

JobState = Literal["pending", "running", "finished", "unknown"]

_TIMEOUT = httpx.Timeout(10, connect=3)
_START_TIMEOUT = httpx.Timeout(60, connect=3)  # scrapyd may first start Python to list the spiders
_RESERVED = ("project", "spider", "jobid", "priority", "setting", "settings", "name", "_version")


class NoRoom(CrawlError):
    """Nothing was started, so it is safe to ask elsewhere or later."""


class ScrapydNode:
    """Raises CrawlError if it cannot be reached. `name` is its address, without any password."""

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

    def load(self) -> tuple[int, int]:
        """Return the numbers of running and of pending jobs."""
        reply = self._ask("GET", "daemonstatus.json", {})
        return int(reply.get("running", 0)), int(reply.get("pending", 0))

    def start(
        self, spider: str, arguments: Mapping[str, str], job_id: str, settings: Mapping[str, str]
    ) -> None:
        form = {
            **arguments,
            "spider": spider,
            "jobid": job_id,
            "setting": [f"{name}={value}" for name, value in settings.items()],
        }
        try:
            self._ask("POST", "schedule.json", form, _START_TIMEOUT)
        except NoRoom as refusal:
            # A stock scrapyd knows no recipe that was saved after it listed its spiders.
            if "_recipe" not in arguments or f"spider '{spider}' not found" not in refusal.message:
                raise
            self._ask("POST", "schedule.json", form | {"spider": "recipe"}, _START_TIMEOUT)

    def state(self, job_id: str) -> JobState:
        state: JobState | None = self._ask("GET", "status.json", {"job": job_id}).get("currstate")
        return state or "unknown"

    def cancel(self, job_id: str, *, kill: bool = False) -> None:
        """Drop a pending job, or stop a running one as Ctrl-C does."""
        self._ask("POST", "cancel.json", {"job": job_id, "signal": "KILL" if kill else "INT"})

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


class Nodes(list[ScrapydNode]):
    """Empty when the setting is."""

    passed_over: Sequence[str] = ()  # what was wrong with other nodes at the last start

    @classmethod
    def from_settings(cls, settings: BaseSettings) -> Nodes:
        addresses = re.split(r"[\s,]+", ",".join(settings.getlist("EVENTCRAWL_SCRAPYD")))
        nodes = (ScrapydNode(address) for address in addresses if address)
        return cls({node.name: node for node in nodes}.values())

    def named(self, name: str) -> ScrapydNode | None:
        return next((node for node in self if node.name == name), None)

    def start(
        self,
        spider: str,
        arguments: Mapping[str, str],
        *,
        job_id: str,
        settings: Mapping[str, str] | None = None,
        last: Collection[ScrapydNode] = (),
    ) -> ScrapydNode:
        """Start a job on the least busy node that takes it. scrapyd logs what is passed here.

        The nodes in `last` are asked only if no other takes it.
        """
        if taken := [name for name in arguments if name in _RESERVED]:
            message = f"scrapyd keeps the argument name {taken[0]!r} for itself; rename the param"
            raise CrawlError(Cause.BAD_INPUT, message)
        loads, problems = self.loads()
        for node in sorted(loads, key=lambda node: (node in last, sum(loads[node]))):
            try:
                node.start(spider, arguments, job_id, settings or {})
            except NoRoom as refusal:
                problems.append(refusal.message)
            else:
                self.passed_over = problems
                return node
        raise NoRoom(Cause.CONNECTION, f"no node took the job: {'; '.join(problems)}")

    def loads(self) -> tuple[dict[ScrapydNode, tuple[int, int]], list[str]]:
        """Return each live node's running and pending jobs, and what is wrong with the others."""
        loads, problems = {}, []
        for node in self:
            try:
                loads[node] = node.load()
            except CrawlError as error:
                problems.append(error.message)
        return loads, problems
