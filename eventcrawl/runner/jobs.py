"""Jobs: crawls that run in a process of their own and report through the database."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from time import monotonic
from typing import Literal, Protocol

from eventcrawl.model.failures import Cause, CrawlError

JobState = Literal["pending", "running", "finished", "unknown", "unreachable"]
"""`unknown`: its machine has not heard of it. `unreachable`: its machine does not answer."""


class NoRoom(CrawlError):
    """Nothing was started, so it is safe to ask elsewhere or later."""


class Runner(Protocol):
    """Where jobs run: ForkRunner on this machine, NodeRunner on scrapyd. Calls block."""

    @property
    def places(self) -> Sequence[str]:
        """The names of its machines."""

    def start(self, job_id: str, spider: str, arguments: Mapping[str, str]) -> str:
        """Return the job's place. Raise NoRoom if there is none for now."""

    def state(self, job_id: str) -> JobState: ...

    def kill(self, job_id: str) -> None:
        """End a job and its browser at once, if it can be reached."""

    def forget(self, job_id: str, *, lost: bool) -> None:
        """Drop what is kept about a job. `lost` blames its machine."""

    def wait(self, seconds: float) -> None:
        """Sleep, but perhaps wake when a job ends."""

    def close(self) -> None:
        """Stop the jobs that cannot outlive this process."""


class WatchedJob:
    """A job as its runner sees it. Until its heartbeat begins, nothing else can tell its fate."""

    def __init__(self, job_id: str, runner: Runner, lease: float) -> None:
        self.id = job_id
        self.place = ""  # empty until it is started
        self.state: JobState = "pending"
        self.changed_at = monotonic()
        self._runner, self._lease = runner, lease

    @property
    def waited(self) -> float:
        """Seconds since the last change."""
        return monotonic() - self.changed_at

    @property
    def is_gone(self) -> bool:
        """Whether it has ended, or could not be found for a whole lease."""
        missing = self.state in ("unknown", "unreachable")
        return self.state == "finished" or (missing and self.waited > self._lease)

    def start(self, spider: str, arguments: Mapping[str, str]) -> None:
        self.place = self._runner.start(self.id, spider, arguments)
        self.changed_at = monotonic()

    def look(self) -> None:
        """Ask for its state. Read the database afterwards: by then an ended job has stored all."""
        if self.place and (state := self._runner.state(self.id)) != self.state:
            self.state, self.changed_at = state, monotonic()

    def forget(self, *, lost: bool) -> None:
        if self.place:
            self._runner.forget(self.id, lost=lost)

    def never_began(self) -> CrawlError:
        """Return the error of a job that is gone and left no trace in the database."""
        if self.state == "unreachable":
            return CrawlError(Cause.CONNECTION, f"{self.place} took the job, and does not answer")
        return CrawlError(
            Cause.LOST,
            f"the job {self.id} ended on {self.place} before its run began; see the log,"
            " and check EVENTCRAWL_DATABASE_URL there",
        )
