"""One HTTP request to a lookup service, and what its failure means.

Scrapy's downloader is not used: imports have none, and it logs addresses, which may hold a key.
"""

from __future__ import annotations

import json
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime
from http.client import HTTPException
from queue import Empty, SimpleQueue
from threading import Thread
from typing import Any
from urllib.parse import urlencode
from urllib.request import HTTPErrorProcessor, Request, build_opener

from eventcrawl.lookups.service import Call
from eventcrawl.parsing.text import shorten
from eventcrawl.pipelines.lookups.config import Access

MAX_BYTES = 2_000_000
REST = timedelta(hours=1)
LONGEST_REST = timedelta(days=7)


class Unanswered(Exception):
    """The service gave no answer. `rest` is how long it is to be left alone."""

    def __init__(self, problem: str, rest: timedelta | None = None) -> None:
        super().__init__(problem)
        self.rest = rest


@dataclass(frozen=True, slots=True)
class _Reply:
    status: int
    retry_after: str
    body: bytes


class _AnyStatus(HTTPErrorProcessor):
    """Return every reply as it is. Following a redirect would carry the key elsewhere."""

    def http_response(self, request: Request, response: Any) -> Any:
        return response

    https_response = http_response


def fetch(access: Access, call: Call, timeout: float) -> Any:
    """Return the reply's JSON, or raise Unanswered, within `timeout` seconds."""
    outcomes: SimpleQueue[_Reply | str] = SimpleQueue()
    # A socket's own timeout covers neither name resolution nor a reply that trickles in.
    Thread(target=lambda: outcomes.put(_send(access, call, timeout + 1)), daemon=True).start()
    try:
        reply = outcomes.get(timeout=timeout)
    except Empty:
        raise Unanswered(f"no reply within {timeout:.0f} s") from None
    if isinstance(reply, str):
        raise Unanswered(shorten(_masked(reply, access), 200))
    if len(reply.body) > MAX_BYTES:
        raise Unanswered(f"the reply is over {MAX_BYTES:,} bytes")
    try:
        data = json.loads(reply.body)
    except (ValueError, RecursionError):
        data = None
    if reply.status != 200:
        raise _refusal(reply, data, access)
    if data is None:
        raise Unanswered("blocked, or the wrong address: the reply is not JSON", REST)
    return data


def _send(access: Access, call: Call, timeout: float) -> _Reply | str:
    headers = {"User-Agent": access.user_agent, "Accept": "application/json", **call.headers}
    body = None
    if call.body is not None:
        body, headers["Content-Type"] = json.dumps(call.body).encode(), "application/json"
    query = f"?{urlencode(call.params)}" if call.params else ""
    try:
        request = Request(access.url + call.path + query, body, headers)
        with build_opener(_AnyStatus).open(request, timeout=timeout) as response:
            content = response.read(MAX_BYTES + 1)
            if response.length and len(content) <= MAX_BYTES:
                return "the reply was cut short"
            return _Reply(response.status, response.headers.get("Retry-After", ""), content)
    except (OSError, HTTPException, ValueError, OverflowError) as error:
        return f"cannot reach {access.url}: {getattr(error, 'reason', error)}"


def _refusal(reply: _Reply, data: Any, access: Access) -> Unanswered:
    problem = f"HTTP {reply.status}"
    match data:
        case {"error": {"message": said}} | {"status_message": said} | {"message": said}:
            problem += f": {shorten(_masked(str(said), access), 200)}"
    if reply.retry_after:
        return Unanswered(problem, min(_wait(reply.retry_after.strip()), LONGEST_REST))
    # With a key, 403 is a fault in the account, which its owner will want to retry at once.
    if reply.status == 429 or (reply.status == 403 and not access.key):
        return Unanswered(f"blocked: {problem}", REST)
    return Unanswered(problem)


def _wait(retry_after: str) -> timedelta:
    if retry_after.isdecimal():
        return timedelta(seconds=int(retry_after[:9]))
    try:
        return parsedate_to_datetime(retry_after) - datetime.now(UTC)
    except (TypeError, ValueError, OverflowError):
        return REST


def _masked(text: str, access: Access) -> str:
    return text.replace(access.key, "***") if access.key else text
