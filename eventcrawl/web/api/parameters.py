"""The API's router, whose POST routes take parameters from the JSON body and the query alike."""

from __future__ import annotations

import json
from collections.abc import Callable, Coroutine
from typing import Any

from fastapi import APIRouter
from fastapi.routing import APIRoute
from starlette.requests import Request
from starlette.responses import Response
from typing_extensions import TypedDict

from eventcrawl.model.api import Problem
from eventcrawl.web.access import token_in
from eventcrawl.web.errors import invalid
from eventcrawl.web.service import service_of


class Refused(TypedDict):
    api_version: str
    error: Problem


def api_router(tag: str) -> APIRouter:
    return APIRouter(tags=[tag], route_class=_Route, responses={"4XX": {"model": Refused}})


def query_of(request: Request) -> dict[str, Any]:
    """Return the query as a mapping. A repeated name gives a list; a `[]` suffix is dropped."""
    lists = {name: request.query_params.getlist(name) for name in request.query_params}
    return {name.removesuffix("[]"): all_ if all_[1:] else all_[0] for name, all_ in lists.items()}


class _Route(APIRoute):
    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def merged(request: Request) -> Response:
            if request.method != "POST":
                return await handle(request)
            service_of(request).access.identify(request, token_in(request))  # before any reading
            given = _parsed(await request.body()) | query_of(request)
            # `curl -d` calls its JSON a form. The Origin check, not the type, keeps pages out.
            headers = [pair for pair in request.scope["headers"] if pair[0] != b"content-type"]
            request.scope["headers"] = [*headers, (b"content-type", b"application/json")]
            return await handle(_Merged(request, given))

        return merged


class _Merged(Request):
    def __init__(self, request: Request, given: dict[str, Any]) -> None:
        super().__init__(request.scope, request.receive)
        self._given = given

    async def body(self) -> bytes:
        return json.dumps(self._given).encode()


def _parsed(body: bytes) -> dict[str, Any]:
    try:
        given = json.loads(body) if body.strip() else {}
        json.dumps(given, ensure_ascii=False).encode()  # refuses half a surrogate pair
    except (ValueError, RecursionError) as error:
        raise invalid("body", f"it is not JSON ({getattr(error, 'msg', 'unreadable')})") from None
    if not isinstance(given, dict):
        raise invalid("body", "it must be a JSON object")
    return given
