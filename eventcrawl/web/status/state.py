"""What the status pages keep in memory between requests. A restart clears it."""

from __future__ import annotations

import asyncio
import secrets
import threading
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from datetime import datetime
from typing import TYPE_CHECKING, Generic, TypeVar

from eventcrawl.model.failures import CrawlError
from eventcrawl.operations.monitor import Monitor
from eventcrawl.operations.schedule.sources import RESCAN_SECONDS
from eventcrawl.storage.events.vocabulary import Vocabulary

if TYPE_CHECKING:
    from eventcrawl.web.service import Service
    from eventcrawl.web.status.adding import TriedAddress
    from eventcrawl.web.status.adding_many import AddedList

T = TypeVar("T")


class RecentValues(Generic[T]):
    """The newest values, each under a key that cannot be guessed."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._values: dict[str, T] = {}
        self._lock = threading.Lock()

    def put(self, value: T, key: str = "") -> str:
        key = key or secrets.token_urlsafe(24)
        with self._lock:
            self._values[key] = value
            if len(self._values) > self._size:
                del self._values[next(iter(self._values))]
        return key

    def get(self, key: str) -> T | None:
        return self._values.get(key)

    def items(self) -> list[tuple[str, T]]:
        """Return the keys and values, newest first."""
        with self._lock:
            return list(reversed(self._values.items()))

    def pop(self, key: str) -> T | None:
        with self._lock:
            return self._values.pop(key, None)


@dataclass(frozen=True, slots=True)
class Notice:
    """What the next page says. It can offer to undo a `decision`, or else a kept `way_back`."""

    text: str
    decision: str = ""
    way_back: str = ""


@dataclass(slots=True)
class SentForm:
    """One sending of a form, which a double click repeats."""

    turn: asyncio.Lock = field(default_factory=asyncio.Lock)
    led_to: str | None = None  # once it has acted
    notice: str = ""  # its key


WayBack = Callable[[datetime], str]
"""Undoes an action at an instant, and says what that did."""


class StatusState:
    """Holds sign-ins, trials and notices on the server; a browser gets only a key to each."""

    def __init__(self, service: Service) -> None:
        self.service = service
        self.monitor = Monitor(service.store, service.settings)
        self.tokens = RecentValues[str](1000)
        self.place: dict[str, str] = {}  # of the source that was added last
        self.vocabulary = Vocabulary(service.store)
        self.trials: RecentValues[TriedAddress] = RecentValues(30)
        self.lists: RecentValues[AddedList] = RecentValues(20)
        self.adding: asyncio.Task[None] | None = None  # the list that is being tried
        self.notices = RecentValues[Notice](1000)
        self.sent = RecentValues[SentForm](1000)
        self.ways_back = RecentValues[tuple[str, WayBack]](100)  # each after its notice

    @asynccontextmanager
    async def kept_fresh(self, _: object) -> AsyncIterator[None]:
        """Read new recipes and runs in the background, so that no page waits for all of them."""
        stopping = threading.Event()

        def watch() -> None:
            while not stopping.is_set():
                with suppress(CrawlError):  # a page meets the same trouble, and shows it
                    self.monitor.reload()
                    for source in self.monitor.sources(self.service.now()):
                        self.monitor.repair_for(source)
                    self.vocabulary.catch_up()
                stopping.wait(RESCAN_SECONDS - 1)

        threading.Thread(target=watch, name="status pages", daemon=True).start()
        yield
        stopping.set()
        if self.adding:
            self.adding.cancel()
