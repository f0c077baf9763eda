"""Client connections: how many may be open, and how long each may keep the server waiting.

uvicorn times only the pause between two requests, and its `limit_concurrency` accepts every
connection and then refuses the real callers, so idle clients could use up the process's files.
"""

from __future__ import annotations

import asyncio
import logging
import resource
import socket
from collections.abc import Callable, Collection
from time import monotonic
from typing import Any, cast

import h11
from starlette.requests import Request
from uvicorn.protocols.http.h11_impl import H11Protocol

logger = logging.getLogger(__name__)

MAX_CONNECTIONS = 2000
SENDING_GRACE = 1.0
READING_GRACE = 5.0
"""Seconds for which a client may delay its request, or its reading, while others need its place."""

_PAUSE = 0.1


def allow_stalling(request: Request, seconds: float) -> None:
    """Let this request's client read nothing for so long, even while the server is full."""
    request.state.stall_seconds = seconds


class Connection(H11Protocol):
    """Knows since when its client has owed a whole request, or has read nothing."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._owed_since = self._read_at = monotonic()
        self._unsent = 0

    def on_response_complete(self) -> None:
        self._owed_since = monotonic()
        super().on_response_complete()

    def resume_writing(self) -> None:
        self._read_at = monotonic()
        super().resume_writing()

    def overdue(self, sending: float, reading: float) -> float:
        """Return the seconds by which the client has overstayed these limits; 0 if it has not."""
        now, unsent = monotonic(), self.transport.get_write_buffer_size()
        if unsent < self._unsent or not self._unsent:
            self._read_at = now
        self._unsent = unsent
        if unsent:
            self._owed_since = now
            state = self.scope["state"] if self.scope else {}
            return max(0.0, now - self._read_at - float(state.get("stall_seconds", reading)))
        if self.conn.their_state in (h11.IDLE, h11.SEND_BODY):
            return max(0.0, now - self._owed_since - sending)
        return 0.0


class Connections:
    """Accepts up to `limit` connections. Further callers wait in the listener's backlog.

    `current` is uvicorn's own set, which each connection joins and leaves by itself.
    """

    def __init__(self, current: Collection[object], timeout: float) -> None:
        self.limit = min(MAX_CONNECTIONS, _file_limit(2 * MAX_CONNECTIONS) // 2)
        self._current = cast("Collection[Connection]", current)
        self._timeout = timeout

    async def accept(self, listener: socket.socket, connection: Callable[[], Connection]) -> None:
        """Run until cancelled."""
        loop = asyncio.get_running_loop()
        listener.setblocking(False)
        while True:
            try:
                client, _ = await loop.sock_accept(listener)
                await self._make_room()
                await loop.connect_accepted_socket(connection, client)
            except OSError as error:
                logger.warning("cannot accept a connection: %s", error)
                await asyncio.sleep(_PAUSE)

    def drop_stalled(self) -> None:
        """Close the connections that are past the timeout. Call it about once a second."""
        for each in self._current:
            if each.overdue(self._timeout, self._timeout):
                each.transport.abort()

    async def _make_room(self) -> None:
        while len(self._current) >= self.limit:
            logger.warning("%d connections are open, which is the limit", self.limit)
            delays = {each: each.overdue(SENDING_GRACE, READING_GRACE) for each in self._current}
            slowest = max(delays, key=delays.__getitem__)
            if delays[slowest]:
                slowest.transport.abort()
                await asyncio.sleep(0)
                continue
            for each in self._current:  # or busy clients could keep their places for ever
                each.retire(within=0)
            await asyncio.sleep(_PAUSE)


def _file_limit(wanted: int) -> int:
    """Raise the process's limit of open files to `wanted` if that is allowed. Return up to that."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    allowed = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
    if soft != resource.RLIM_INFINITY and soft < allowed:
        resource.setrlimit(resource.RLIMIT_NOFILE, (allowed, hard))
    return allowed
