"""The application on uvicorn."""

from __future__ import annotations

import asyncio
import logging
import socket

import uvicorn
from fastapi import FastAPI
from scrapy.settings import BaseSettings

from eventcrawl.model.failures import Cause, CrawlError
from eventcrawl.runner.logs import install_logging
from eventcrawl.web.access import Access, audit, is_loopback
from eventcrawl.web.app import create_app
from eventcrawl.web.connections import Connection, Connections
from eventcrawl.web.log_limit import PERIOD_SECONDS, LogLimit

logger = logging.getLogger(__name__)

BACKLOG = 2048
_UNSENT_BYTES = 256 * 1024
_TICKS_A_SECOND = 10


def serve(settings: BaseSettings, host: str, port: int) -> None:
    """Run until stopped. Raise CrawlError if the server cannot start."""
    if not (is_loopback(host) or Access(settings).has_tokens):
        raise CrawlError(
            Cause.BAD_INPUT,
            f"--host {host} is not loopback, so anyone could use the server;"
            " set EVENTCRAWL_API_TOKENS=NAME:SECRET",
        )
    install_logging(settings)
    audit.setLevel(logging.INFO)
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    app = create_app(settings)
    try:
        listener = socket.create_server((host.strip("[]"), port), family=family, backlog=BACKLOG)
    except OSError as error:
        reason = (error.strerror or str(error)).partition(" (")[0]
        raise CrawlError(Cause.BAD_INPUT, f"cannot listen on {host}:{port}: {reason}") from None
    # Its connections inherit these. With a short queue in the kernel, slow reading can be seen.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NOTSENT_LOWAT, _UNSENT_BYTES)
    _Server(app, listener).run([])


class _Server(uvicorn.Server):
    """Is run with no sockets, because `Connections` does the accepting."""

    def __init__(self, app: FastAPI, listener: socket.socket) -> None:
        config = uvicorn.Config(
            app,
            loop="asyncio",
            http=Connection,
            ws="none",
            lifespan="on",
            log_config=None,
            access_log=False,  # a query may hold a token
            server_header=False,
            timeout_graceful_shutdown=3,
        )
        super().__init__(config)
        service = app.state.service
        self._pool, self._listener = service.pool, listener
        self._connections = Connections(self.server_state.connections, service.client_timeout)
        self._log_limit = LogLimit()
        for handler in logging.root.handlers:
            handler.addFilter(self._log_limit)

    async def main_loop(self) -> None:
        def connection() -> Connection:
            return Connection(self.config, self.server_state, self.lifespan.state)

        host, port = self._listener.getsockname()[:2]
        logger.info("Serving on http://%s:%d", f"[{host}]" if ":" in host else host, port)
        with self._listener:
            async with asyncio.TaskGroup() as tasks:
                accepting = tasks.create_task(self._connections.accept(self._listener, connection))
                await super().main_loop()
                accepting.cancel()

    async def on_tick(self, counter: int) -> bool:
        if counter % _TICKS_A_SECOND == 0:
            self._connections.drop_stalled()
        if counter % (PERIOD_SECONDS * _TICKS_A_SECOND) == 0:
            self._log_limit.report()
        return await super().on_tick(counter)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        await self._pool.close()  # first, so that every stream gets its closing line
        await super().shutdown(sockets)
        self._log_limit.report()
