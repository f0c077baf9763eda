"""A SOCKS5 proxy (RFC 1928) through which this process's Chromium makes every connection.

Playwright's routing misses redirects and WebSockets, and sees names rather than addresses.
"""

from __future__ import annotations

import asyncio
import socket
from asyncio import StreamReader, StreamWriter
from contextlib import closing, suppress
from functools import cached_property
from typing import Any

from eventcrawl.download.guard.resolving import connect
from eventcrawl.model.failures import CrawlError
from eventcrawl.parsing.networks import AddressPolicy

_NO_AUTHENTICATION = b"\x05\x00"
_CONNECT_BY_NAME = b"\x05\x01\x00\x03"  # Chromium sends even an IP address as a name
_GRANTED = b"\x05\x00\x00\x01" + bytes(6)
_REFUSED = b"\x05\x02\x00\x01" + bytes(6)
# WebRTC would send UDP past the proxy. Full Chromium reads one flag, its headless shell the other.
_ARGUMENTS = (
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
)


class Proxy:
    def __init__(self) -> None:
        self.last_failure: CrawlError | None = None
        self._policy = AddressPolicy()
        self._server: asyncio.Task[asyncio.Server] | None = None
        self._clients: set[asyncio.Task[Any] | None] = set()

    @cached_property
    def _socket(self) -> socket.socket:
        """Has its port from the start, but listens only once a page is rendered."""
        bound = socket.socket()
        bound.bind(("127.0.0.1", 0))
        return bound

    def launch_options(self, others: dict[str, Any]) -> dict[str, Any]:
        server = f"socks5://127.0.0.1:{self._socket.getsockname()[1]}"
        # Without this rule, Chromium goes to loopback and link-local addresses directly.
        proxy = {"server": server, "bypass": "<-loopback>"}
        return others | {"proxy": proxy, "args": [*others.get("args", ()), *_ARGUMENTS]}

    async def start(self, policy: AddressPolicy) -> None:
        self._policy = policy
        if self._server is None:
            self._server = asyncio.create_task(asyncio.start_server(self._serve, sock=self._socket))
        await asyncio.shield(self._server)

    async def _serve(self, reader: StreamReader, writer: StreamWriter) -> None:
        self._clients.add(asyncio.current_task())  # the loop holds its tasks only weakly
        try:
            with closing(writer), suppress(OSError, EOFError):
                await self._relay(reader, writer)
        finally:
            self._clients.discard(asyncio.current_task())

    async def _relay(self, reader: StreamReader, writer: StreamWriter) -> None:
        _, methods = await reader.readexactly(2)
        await reader.readexactly(methods)
        writer.write(_NO_AUTHENTICATION)
        if await reader.readexactly(4) != _CONNECT_BY_NAME:
            writer.write(_REFUSED)
            return
        (length,) = await reader.readexactly(1)
        host = (await reader.readexactly(length)).decode("ascii", "replace")
        port = int.from_bytes(await reader.readexactly(2))
        try:
            far_reader, far_writer = await connect(
                self._policy, host, lambda address: asyncio.open_connection(address, port)
            )
        except CrawlError as error:
            self.last_failure = error
            writer.write(_REFUSED)
            return
        writer.write(_GRANTED)
        await asyncio.gather(_copy(reader, far_writer), _copy(far_reader, writer))


async def _copy(source: StreamReader, target: StreamWriter) -> None:
    with closing(target), suppress(OSError):
        while data := await source.read(65536):
            target.write(data)
            await target.drain()


PROXY = Proxy()
