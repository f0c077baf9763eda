"""The status site: pages rendered on the server, at `/` and under `/site/`, and `/metrics`."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from fastapi import FastAPI


def mount(app: FastAPI) -> None:
    # Imported late, as worker processes load `trial` from this package and need none of the rest.
    from eventcrawl.web.status.routes import add_routes

    add_routes(app)
