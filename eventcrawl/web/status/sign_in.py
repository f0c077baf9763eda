"""Signing a browser in and out with one of the API's tokens."""

from __future__ import annotations

from starlette.requests import Request
from starlette.responses import Response

from eventcrawl.web.errors import Refusal
from eventcrawl.web.status.visit import Visit


def ask_for_token(visit: Visit, problem: str = "") -> Response:
    back = visit.back if visit.request.method == "POST" else visit.here
    response = visit.page("sign_in.html", status=401, problem=problem, back=back)
    response.headers["WWW-Authenticate"] = "Bearer"  # Basic would open the browser's own dialog
    return response


def show_form(visit: Visit) -> Response:
    if not visit.state.service.access.has_tokens:
        return visit.redirect("/")
    return visit.page("sign_in.html", problem="", back="/")


def sign_in(visit: Visit) -> Response:
    token = visit.field("token")
    # Judged as a GET, so that a token which may only read can sign in too.
    reading = Request({**visit.request.scope, "method": "GET"})
    try:
        visit.state.service.access.identify(reading, token)
    except Refusal:
        return ask_for_token(visit, "That is not one of this server's tokens.")
    response = visit.redirect(visit.back)
    visit.set_cookie(response, "session", visit.state.tokens.put(token))
    return response


def sign_out(visit: Visit) -> Response:
    visit.state.tokens.pop(visit.cookie("session"))
    return visit.redirect("/", "You are signed out.")
