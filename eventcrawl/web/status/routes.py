"""The status pages' addresses, and the checks and headers that every request goes through."""

from __future__ import annotations

import inspect
import logging
from collections.abc import Awaitable, Callable
from typing import Any

from fastapi import APIRouter, FastAPI
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response

from eventcrawl.model.failures import Cause, CrawlError
from eventcrawl.operations import metrics
from eventcrawl.web.access import token_in
from eventcrawl.web.errors import Refusal
from eventcrawl.web.status import adding, calendar, review, sign_in, sources
from eventcrawl.web.status.rendering import assets
from eventcrawl.web.status.state import StatusState
from eventcrawl.web.status.visit import Visit, refusal

logger = logging.getLogger(__name__)

View = Callable[[Visit], Any]

HEADERS = {
    "Content-Security-Policy": "default-src 'none'; style-src 'self'; img-src 'self';"
    " form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",  # with no-referrer, a browser's forms would have no Origin
    "Cache-Control": "no-store",
}
_HEADINGS = {400: "That did not work", 403: "Not allowed", 404: "Not found", 429: "Too busy"}


def _no_such_page(visit: Visit) -> Response:
    raise refusal(404, "There is no page at this address.")


ROUTES: tuple[tuple[str, str, View], ...] = (
    ("GET", "/", sources.show_sources),
    ("GET", "/site/", sources.show_sources),
    ("GET", "/site/sources/{slug}", sources.show_source),
    ("GET", "/site/sources/{slug}/repair", sources.download_repair),
    ("POST", "/site/sources/{slug}/run", sources.run_now),
    ("POST", "/site/sources/{slug}/snooze", sources.snooze),
    ("POST", "/site/sources/{slug}/wake", sources.wake),
    ("GET", "/site/runs/{id}", sources.show_run),
    ("GET", "/site/runs/{id}/response", sources.download_response),
    ("GET", "/site/calendar", calendar.show_calendar),
    ("GET", "/site/events/{id}", calendar.show_group),
    ("GET", "/site/venues/{id}", calendar.show_group),
    ("GET", "/site/review", review.show_review),
    ("GET", "/site/decisions", review.show_decisions),
    ("POST", "/site/merge", review.merge),
    ("POST", "/site/split", review.split),
    ("POST", "/site/hide", review.hide),
    ("POST", "/site/undo", review.undo),
    ("POST", "/site/release", review.release),
    ("GET", "/site/add", adding.show_form),
    ("POST", "/site/add", adding.try_it),
    ("GET", "/site/add/{trial}", adding.show_trial),
    ("POST", "/site/add/{trial}", adding.save),
    ("POST", "/site/sign-in", sign_in.sign_in),
    ("POST", "/site/sign-out", sign_in.sign_out),
    ("GET", "/site/{rest:path}", _no_such_page),
)
_OPEN = (sign_in.sign_in, sign_in.sign_out)


def add_status_routes(app: FastAPI) -> None:
    state = app.state.status = StatusState(app.state.service)
    app.include_router(APIRouter(lifespan=state.kept_fresh))
    app.add_route("/metrics", _metrics, include_in_schema=False)
    app.add_route("/site/static/{name}", _asset, include_in_schema=False)
    for method, path, view in ROUTES:
        app.add_route(path, _endpoint(view), [method], include_in_schema=False)


def _endpoint(view: View) -> Callable[[Request], Awaitable[Response]]:
    async def endpoint(request: Request) -> Response:
        visit = Visit(request, request.app.state.status)
        try:
            response = await _answer(visit, view)
        except Refusal as error:
            response = _explain(visit, error.status, error.message)
        except CrawlError as error:
            response = _explain(visit, 503 if error.cause is Cause.DATABASE else 400, error.message)
        except ClientDisconnect:
            raise
        except Exception:
            logger.exception("The page %r failed", request.url.path)
            response = _explain(visit, 500, "The server failed. Its log has the details.")
        response.headers.update(HEADERS)
        return response

    return endpoint


async def _answer(visit: Visit, view: View) -> Response:
    if visit.request.method == "POST":
        await visit.read_form()
    if view not in _OPEN:
        visit.admit()
    is_async = inspect.iscoroutinefunction(view)
    response: Response = await (view(visit) if is_async else run_in_threadpool(view, visit))
    return response


def _explain(visit: Visit, status: int, message: str) -> Response:
    if status == 401:
        return sign_in.ask_for_token(visit)
    heading = _HEADINGS.get(status, "Something went wrong")
    return visit.page("error.html", status=status, heading=heading, message=message)


async def _asset(request: Request) -> Response:
    """Serve a static file. It needs no token, since the sign-in page uses it too."""
    if asset := assets().get(request.path_params["name"]):
        headers = HEADERS | {"Cache-Control": "max-age=31536000, immutable"}
        return Response(asset.body, media_type=asset.media_type, headers=headers)
    return Response(status_code=404)


async def _metrics(request: Request) -> Response:
    state: StatusState = request.app.state.status
    state.service.access.identify(request, token_in(request))
    text = await run_in_threadpool(metrics.metrics_text, state.monitor, state.service.now())
    return Response(text, media_type=metrics.CONTENT_TYPE)
