"""What the status pages keep in memory between requests. A restart clears it."""

from __future__ import annotations

import secrets
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from eventcrawl.model.failures import CrawlError
from eventcrawl.operations.monitor import Monitor
from eventcrawl.operations.schedule.sources import RESCAN_SECONDS

if TYPE_CHECKING:
    from eventcrawl.web.service import Service

T = TypeVar("T")


class RecentValues(Generic[T]):
    """The newest values, each under a key that cannot be guessed."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._values: dict[str, T] = {}
        self._lock = threading.Lock()

    def put(self, value: T) -> str:
        key = secrets.token_urlsafe(24)
        with self._lock:
            self._values[key] = value
            if len(self._values) > self._size:
                del self._values[next(iter(self._values))]
        return key

    def get(self, key: str) -> T | None:
        return self._values.get(key)

    def pop(self, key: str) -> T | None:
        with self._lock:
            return self._values.pop(key, None)


class StatusState:
    """Holds sign-ins, trials and notices on the server; a browser gets only a key to each."""

    def __init__(self, service: Service) -> None:
        self.service = service
        self.monitor = Monitor(service.store, service.settings)
        self.tokens = RecentValues[str](1000)
        self.place: dict[str, str] = {}  # of the source that was added last
        self.trials = RecentValues[dict[str, Any]](50)
        self.notices = RecentValues[dict[str, str]](1000)

    @asynccontextmanager
    async def kept_fresh(self, _: object) -> AsyncIterator[None]:
        """Read new recipes and runs in the background, so that no page waits for all of them."""
        stopping = threading.Event()

        def watch() -> None:
            while not stopping.is_set():
                with suppress(CrawlError):  # a page meets the same trouble, and shows it
                    self.monitor.reload()
                    self.monitor.sources(self.service.now())
                stopping.wait(RESCAN_SECONDS - 1)

        threading.Thread(target=watch, name="status pages", daemon=True).start()
        yield
        stopping.set()
