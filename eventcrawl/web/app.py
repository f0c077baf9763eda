"""The application: the API's routes and the status pages."""

from __future__ import annotations

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from fastapi import FastAPI
from fastapi_offline import FastAPIOffline
from scrapy.settings import BaseSettings
from starlette.middleware.gzip import DEFAULT_EXCLUDED_CONTENT_TYPES, GZipMiddleware

from eventcrawl import __version__
from eventcrawl.model.api import API_VERSION
from eventcrawl.web.access import Gate
from eventcrawl.web.api import calendar, extract, jobs, recipes, spider
from eventcrawl.web.errors import Json, report_errors
from eventcrawl.web.service import Service
from eventcrawl.web.status.routes import add_status_routes
from eventcrawl.web.supervisor import Supervisor

MAX_BODY_BYTES = 2 * 1024 * 1024


def create_app(settings: BaseSettings) -> FastAPI:
    """Return the application. Raise CrawlError for a bad setting or a database out of reach."""
    service = Service(settings)
    supervisor = Supervisor(service)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        with service.store:
            await service.pool.open()
            supervising = asyncio.create_task(supervisor.run())
            yield
            supervising.cancel()
            await service.pool.close()

    app = FastAPIOffline(
        title="eventcrawl",
        version=__version__,
        lifespan=lifespan,
        default_response_class=Json,
        max_body_size=MAX_BODY_BYTES,
        redoc_url=None,
        static_url="/docs/static",
    )
    app.state.service = service
    report_errors(app)
    app.add_middleware(
        GZipMiddleware,
        minimum_size=1,  # an empty body, as of a 304, must stay empty
        compresslevel=4,
        exclude_content_types=(*DEFAULT_EXCLUDED_CONTENT_TYPES, "application/x-ndjson"),
    )
    app.add_middleware(Gate, access=service.access)

    @app.get("/health", tags=["server"])
    async def health() -> dict[str, str]:
        """Answers whenever the server does, and needs no token."""
        return {"api_version": API_VERSION, "status": "ok"}

    for module in (spider, jobs, extract, recipes, calendar):
        app.include_router(module.router)
    add_status_routes(app)
    return app
