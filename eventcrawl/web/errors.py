"""Refusals, and the one shape in which the API reports them."""

from __future__ import annotations

import json
from http import HTTPStatus
from typing import Any

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.responses import JSONResponse

from eventcrawl.engine.site.options import describe
from eventcrawl.model.api import API_VERSION, Problem
from eventcrawl.model.failures import Cause, CrawlError

RETRY_SECONDS = 5


class Json(JSONResponse):
    def render(self, content: Any) -> bytes:
        return encode(content)


def encode(content: Any) -> bytes:
    """Return compact JSON in ASCII, so that no scraped character can end a line."""
    return json.dumps(content, separators=(",", ":")).encode()


class Refusal(Exception):
    def __init__(
        self,
        status: int,
        code: str,
        message: str,
        details: dict[str, Any] | None = None,
        headers: dict[str, str] | None = None,
    ) -> None:
        super().__init__(message)
        self.status, self.code, self.message = status, code, message
        self.details, self.headers = details, headers

    @property
    def problem(self) -> Problem:
        return {"code": self.code, "message": self.message, "details": self.details}

    def response(self) -> Json:
        return Json({"api_version": API_VERSION, "error": self.problem}, self.status, self.headers)


def invalid(field: str, message: str) -> Refusal:
    return Refusal(400, "INVALID_PARAMS", f"{field}: {message}", {"field": field})


def overloaded(message: str, code: str = "OVERLOADED", seconds: int = RETRY_SECONDS) -> Refusal:
    return Refusal(429, code, message, headers={"Retry-After": str(seconds)})


def hung_up() -> Refusal:
    return Refusal(499, "DISCONNECTED", "the client hung up")


def refusal_for(error: Exception) -> Refusal:
    if isinstance(error, Refusal):
        return error
    if isinstance(error, ClientDisconnect):
        return hung_up()
    if isinstance(error, RequestValidationError):
        first = error.errors()[0]
        field, message = describe(first | {"loc": first["loc"][1:]})
        return Refusal(400, "INVALID_PARAMS", message, {"field": field})
    if isinstance(error, HTTPException):
        code, headers = HTTPStatus(error.status_code).name, dict(error.headers or {})
        return Refusal(error.status_code, code, error.detail, headers=headers)
    if not isinstance(error, CrawlError):
        return Refusal(500, "INTERNAL_ERROR", "the server failed; see its log")
    if error.cause is Cause.BAD_INPUT:
        return Refusal(400, "INVALID_PARAMS", error.message)
    status = 503 if error.cause is Cause.DATABASE else 500
    return Refusal(status, "INTERNAL_ERROR", error.message, {"cause": error.cause})


def report_errors(app: FastAPI) -> None:
    async def answer(_: Request, error: Exception) -> Json:
        return refusal_for(error).response()

    expected = (Refusal, RequestValidationError, HTTPException, ClientDisconnect, CrawlError)
    for kind in (*expected, Exception):
        app.add_exception_handler(kind, answer)
