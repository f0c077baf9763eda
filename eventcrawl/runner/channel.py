"""Messages between the server and one of its own workers."""

from __future__ import annotations

import asyncio
import pickle
import socket
from dataclasses import dataclass
from typing import Any, Self

from eventcrawl.model.failures import CrawlError

_HEADER = 4


@dataclass(frozen=True, slots=True)
class Ended:
    """A task's last message."""

    result: Any = None
    error: CrawlError | None = None


class Channel:
    """Pickled messages over a socket. It buffers little, so a stalled reader stalls the writer."""

    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._reader, self._writer = reader, writer
        self._size: int | None = None

    @classmethod
    async def open(cls, end: socket.socket) -> Self:
        return cls(*await asyncio.open_connection(sock=end))

    @property
    def is_closed(self) -> bool:
        return self._reader.at_eof() or self._writer.is_closing()

    def send(self, message: object) -> None:
        if not self.is_closed:
            data = pickle.dumps(message)
            self._writer.write(len(data).to_bytes(_HEADER) + data)

    async def drain(self) -> None:
        await self._writer.drain()

    async def receive(self) -> Any:
        """Raise EOFError if the other side is gone. Cancelling it loses nothing."""
        try:
            if self._size is None:
                self._size = int.from_bytes(await self._reader.readexactly(_HEADER))
            data = await self._reader.readexactly(self._size)
        except OSError:
            raise EOFError from None
        self._size = None
        return pickle.loads(data)

    def close(self) -> None:
        self._writer.close()
