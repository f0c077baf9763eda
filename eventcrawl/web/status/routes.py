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
from eventcrawl.storage.sql.encoding import digest
from eventcrawl.web.access import token_in
from eventcrawl.web.errors import Refusal
from eventcrawl.web.status import (
    adding,
    adding_many,
    calendar,
    confirming,
    deciding,
    editing,
    own_events,
    review,
    rules,
    sign_in,
    source_changes,
    sources,
)
from eventcrawl.web.status.rendering import assets
from eventcrawl.web.status.state import SentForm, StatusState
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
    ("GET", "/site/sources/{slug}/edit", source_changes.show_form),
    ("POST", "/site/sources/{slug}/edit", source_changes.edit),
    ("POST", "/site/sources/{slug}/repair", source_changes.apply_repair),
    ("POST", "/site/sources/{slug}/version", source_changes.restore_version),
    ("POST", "/site/sources/{slug}/pause", source_changes.pause),
    ("POST", "/site/sources/{slug}/resume", source_changes.resume),
    ("POST", "/site/sources/{slug}/remove", source_changes.remove),
    ("POST", "/site/sources/{slug}/restore", source_changes.restore),
    ("GET", "/site/runs/{id}", sources.show_run),
    ("GET", "/site/runs/{id}/response", sources.download_response),
    ("GET", "/site/calendar", calendar.show_calendar),
    ("GET", "/site/events/{id}", calendar.show_group),
    ("GET", "/site/venues/{id}", calendar.show_group),
    ("GET", "/site/edit/{id}", editing.show_form),
    ("POST", "/site/edit/{id}", editing.save),
    ("GET", "/site/join/{id}", deciding.find_other),
    ("GET", "/site/review", review.show_review),
    ("GET", "/site/decisions", review.show_decisions),
    ("GET", "/site/held/{source}", review.show_held),
    ("POST", "/site/release", review.release),
    ("POST", "/site/keep", review.keep),
    ("POST", "/site/outdated", review.answer_outdated),
    ("POST", "/site/merge", deciding.merge),
    ("POST", "/site/split", deciding.split),
    ("POST", "/site/hide", deciding.hide),
    ("POST", "/site/undo", deciding.undo),
    ("POST", "/site/take-back", confirming.take_back),
    ("GET", "/site/own", own_events.show_entries),
    ("GET", "/site/own/{key}", own_events.show_form),
    ("POST", "/site/own/{key}", own_events.save),
    ("POST", "/site/own/{key}/end", own_events.end),
    ("GET", "/site/rules", rules.show_calendar_file),
    ("GET", "/site/rules/{part}/{key}", rules.show_form),
    ("POST", "/site/rules/{part}/{key}", rules.save),
    ("GET", "/site/add", adding.show_form),
    ("POST", "/site/add", adding.try_it),
    ("GET", "/site/add/{trial}", adding.show_trial),
    ("POST", "/site/add/{trial}", adding.save),
    ("GET", "/site/add-many", adding_many.show_form),
    ("POST", "/site/add-many", adding_many.begin),
    ("GET", "/site/add-many/{key}", adding_many.show_progress),
    ("GET", "/site/sign-in", sign_in.show_form),
    ("POST", "/site/sign-in", sign_in.sign_in),
    ("POST", "/site/sign-out", sign_in.sign_out),
    ("GET", "/site/{rest:path}", _no_such_page),
)
_OPEN = (sign_in.show_form, sign_in.sign_in, sign_in.sign_out)
_FORMS = (
    *(adding.show_form, adding.show_trial, adding_many.show_form, source_changes.show_form),
    *(editing.show_form, deciding.find_other, own_events.show_form, rules.show_form),
)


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
        except confirming.Unconfirmed as asked:
            response = await run_in_threadpool(asked.page, visit)
        except Refusal as error:
            response = _explain(visit, error.status, error.message)
        except CrawlError as error:
            response = _explain(visit, 503 if error.cause is Cause.DATABASE else 400, error.message)
        except ClientDisconnect:
            raise
        except Exception:
            logger.exception("The page %r failed", request.url.path)
            response = _explain(visit, 500, "The server failed. Its log has the details.")
        finally:
            await visit.form.close()
        response.headers.update(HEADERS)
        return response

    return endpoint


async def _answer(visit: Visit, view: View) -> Response:
    is_post = visit.request.method == "POST"
    if is_post:
        await visit.read_form()
    if view in _OPEN:
        return await _call(visit, view)
    visit.admit()
    if view in _FORMS and not visit.can_act:
        raise refusal(403, f"The token {visit.user} may only read.")
    return await (_once if is_post and visit.field("page_key") else _call)(visit, view)


async def _call(visit: Visit, view: View) -> Response:
    is_async = inspect.iscoroutinefunction(view)
    response: Response = await (view(visit) if is_async else run_in_threadpool(view, visit))
    return response


async def _once(visit: Visit, view: View) -> Response:
    """Answer a form that is sent again as it was answered before, without acting again."""
    key = digest(visit.request.url.path, repr(visit.typed))
    if (sent := visit.state.sent.get(key)) is None:
        visit.state.sent.put(sent := SentForm(), key)
    async with sent.turn:
        if sent.led_to is None:
            response = await _call(visit, view)
            sent.led_to, sent.notice = response.headers.get("Location"), visit.notice_key
            return response
    if sent.notice and visit.state.notices.get(sent.notice) is None:
        return visit.redirect(sent.led_to, "That was done already, so nothing has changed.")
    response = visit.redirect(sent.led_to)
    visit.set_cookie(response, "notice", sent.notice)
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
