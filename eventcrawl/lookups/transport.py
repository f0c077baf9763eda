"""One HTTP request to a lookup service, and what its failure means.

Scrapy's downloader is not used: imports have none, and it logs addresses, which may hold a key.
"""

from __future__ import annotations

import asyncio
import json
import ssl
from datetime import timedelta
from functools import cache
from threading import Thread
from typing import Any

import httpx

from eventcrawl.lookups.config import ServiceConfig
from eventcrawl.lookups.services.base import LookupRequest
from eventcrawl.parsing.retry_after import parse_retry_after
from eventcrawl.parsing.text import shorten
from eventcrawl.recipe.secrets import MASK, silence_httpx

MAX_BYTES = 2_000_000
REST = timedelta(hours=1)
LONGEST_REST = timedelta(days=7)


class Unanswered(Exception):
    """The service gave no answer. `rest` is how long it is to be left alone."""

    def __init__(self, problem: str, rest: timedelta | None = None) -> None:
        super().__init__(problem)
        self.rest = rest


def fetch(config: ServiceConfig, request: LookupRequest, timeout: float) -> Any:
    """Return the reply's JSON, or raise Unanswered, within `timeout` seconds in all.

    It blocks. A redirect is not followed, since it would carry the key elsewhere.
    """
    silence_httpx()
    sending = asyncio.wait_for(_send(config, request), timeout)
    try:
        response, body = asyncio.run_coroutine_threadsafe(sending, _loop()).result()
    except TimeoutError:
        raise Unanswered(f"no reply within {timeout:.0f} s") from None
    # The last two come from a proxy variable that httpx cannot use.
    except (httpx.HTTPError, httpx.InvalidURL, OSError, ValueError, ImportError) as error:
        reason = _masked(str(error) or type(error).__name__, config)
        raise Unanswered(shorten(f"cannot reach {config.url}: {reason}", 200)) from None
    try:
        data = json.loads(body)
    except (ValueError, RecursionError):
        data = None
    if response.status_code != 200:
        raise _refusal(response, data, config)
    if data is None:
        raise Unanswered("blocked, or the wrong address: the reply is not JSON", REST)
    return data


async def _send(config: ServiceConfig, request: LookupRequest) -> tuple[httpx.Response, bytes]:
    headers = {
        "User-Agent": config.user_agent,
        "Accept": "application/json",
        "Accept-Encoding": "identity",  # so that MAX_BYTES bounds what is held in memory
        **request.headers,
    }
    method, url = "GET" if request.body is None else "POST", config.url + request.path
    async with (
        httpx.AsyncClient(headers=headers, verify=_system_trust(), timeout=None) as client,
        client.stream(method, url, params=request.params, json=request.body) as response,
    ):
        body = bytearray()
        try:
            async for chunk in response.aiter_raw():
                body += chunk
                if len(body) > MAX_BYTES:
                    raise Unanswered(f"the reply is over {MAX_BYTES:,} bytes")
        except httpx.TransportError:
            raise Unanswered("the reply was cut short") from None
        return response, bytes(body)


@cache
def _loop() -> asyncio.AbstractEventLoop:
    """Return the loop that sends. httpx's blocking client limits each read, but not their sum."""
    loop = asyncio.new_event_loop()
    Thread(target=loop.run_forever, name="lookups", daemon=True).start()
    return loop


@cache
def _system_trust() -> ssl.SSLContext:
    return ssl.create_default_context()


def _refusal(response: httpx.Response, data: Any, config: ServiceConfig) -> Unanswered:
    status = response.status_code
    problem = f"HTTP {status}"
    match data:
        case {"error": {"message": said}} | {"status_message": said} | {"message": said}:
            problem += f": {shorten(_masked(str(said), config), 200)}"
    if header := response.headers.get("Retry-After"):
        wait = parse_retry_after(header)
        rest = REST if wait is None else timedelta(seconds=wait)
        return Unanswered(problem, min(rest, LONGEST_REST))
    # With a key, 403 is a fault in the account, which its owner will want to retry at once.
    if status == 429 or (status == 403 and not config.key):
        return Unanswered(f"blocked: {problem}", REST)
    return Unanswered(problem)


def _masked(text: str, config: ServiceConfig) -> str:
    return text.replace(config.key, MASK) if config.key else text
