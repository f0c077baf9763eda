"""The application on uvicorn."""

from __future__ import annotations

import logging
import socket

import uvicorn
from fastapi import FastAPI
from scrapy.settings import BaseSettings

from eventcrawl.model.failures import Cause, CrawlError
from eventcrawl.runner.logs import install_logging
from eventcrawl.web.access import Access, audit, is_loopback
from eventcrawl.web.app import create_app

logger = logging.getLogger(__name__)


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
        listener = socket.create_server((host.strip("[]"), port), family=family, backlog=1024)
    except OSError as error:
        reason = (error.strerror or str(error)).partition(" (")[0]
        raise CrawlError(Cause.BAD_INPUT, f"cannot listen on {host}:{port}: {reason}") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # its connections inherit this
    _Server(app).run([listener])


class _Server(uvicorn.Server):
    def __init__(self, app: FastAPI) -> None:
        config = uvicorn.Config(
            app,
            loop="asyncio",
            ws="none",
            lifespan="on",
            log_config=None,
            access_log=False,  # a query may hold a token
            server_header=False,
            timeout_graceful_shutdown=3,
        )
        super().__init__(config)
        self._pool = app.state.service.pool

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        for listener in sockets if sockets and self.started else ():
            host, port = listener.getsockname()[:2]
            logger.info("Serving on http://%s:%d", f"[{host}]" if ":" in host else host, port)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        await self._pool.close()  # first, so that every stream gets its closing line
        await super().shutdown(sockets)
