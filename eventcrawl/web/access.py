"""Access control: a request needs a token or, where none is set, must come from this machine."""

from __future__ import annotations

import logging
import re
from base64 import b64decode
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from hashlib import sha256
from ipaddress import ip_address

from scrapy.settings import BaseSettings
from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from eventcrawl.model.failures import Cause, CrawlError
from eventcrawl.model.instants import format_instant
from eventcrawl.parsing.settings import count_setting
from eventcrawl.web.errors import Refusal, encode

audit = logging.getLogger("eventcrawl.audit")

AUDITED_READS = 100
"""Lines in a period of the log for one name's reads, and as many for its refusals."""

_TOKEN = re.compile(
    r"(?:(?P<name>[\w.@-]{1,64}):)?(?P<secret>[!-9;-~]+)"
    r"(?::(?P<pages>\d{1,12})|:(?P<public>(?i:public)))?"
)
_CALENDAR_PATH = re.compile(r"/(?:events(?:/[^/]+)?|changes|calendar\.ics)")
_CROSS_ORIGIN = {"Access-Control-Allow-Origin": "*", "Access-Control-Expose-Headers": "ETag"}
_PREFLIGHT = _CROSS_ORIGIN | {
    "Access-Control-Allow-Methods": "GET, HEAD",
    "Access-Control-Allow-Headers": "Authorization, If-None-Match",
    "Access-Control-Max-Age": "86400",
}


@dataclass(frozen=True, slots=True)
class Caller:
    name: str = ""  # empty where there are no tokens
    pages_a_day: int | None = None  # 0 is a token that only reads
    is_public: bool = False  # it reads only what the public may see of the calendar


class Access:
    """The configured tokens. Raises CrawlError if EVENTCRAWL_API_TOKENS cannot be read."""

    def __init__(self, settings: BaseSettings) -> None:
        quota = count_setting(settings, "EVENTCRAWL_TOKEN_PAGES", 100_000)
        self._callers: dict[str, Caller] = {}  # by digest, so that a look-up's time tells nothing
        entries = re.findall(r"[^,\s]+", ",".join(settings.getlist("EVENTCRAWL_API_TOKENS")))
        for number, entry in enumerate(entries, 1):
            token = _TOKEN.fullmatch(entry)
            if (
                token is None
                or _is_nameless_key(token)
                or (digest := _digest(token["secret"])) in self._callers
            ):
                raise CrawlError(
                    Cause.BAD_INPUT,
                    f"EVENTCRAWL_API_TOKENS: entry {number} must be NAME:SECRET,"
                    " NAME:SECRET:PAGES_A_DAY or NAME:SECRET:public, with a secret of its own"
                    " that has no colon",
                )
            name = token["name"] or f"token-{digest[:6]}"
            pages = 0 if token["public"] else int(token["pages"] or quota)
            self._callers[digest] = Caller(name, pages, is_public=bool(token["public"]))

    @property
    def has_tokens(self) -> bool:
        return bool(self._callers)

    @property
    def has_public_key(self) -> bool:
        return any(caller.is_public for caller in self._callers.values())

    def identify(self, request: Request, token: str | None, challenge: str = "Bearer") -> Caller:
        """Return who makes a request, or raise Refusal with 401 and the challenge, or with 403."""
        if not self.has_tokens:
            refuse_foreign(request)
            return Caller()
        caller = self._callers.get(_digest(token or ""))
        note(request, token=caller and caller.name)
        if caller is None:
            message = "the token is unknown" if token else "send `Authorization: Bearer TOKEN`"
            raise Refusal(401, "UNAUTHORIZED", message, headers={"WWW-Authenticate": challenge})
        if caller.is_public:
            if not _CALENDAR_PATH.fullmatch(request.scope["path"]):
                raise Refusal(403, "FORBIDDEN", f"the key {caller.name} opens only the calendar")
            request.scope["cross_origin"] = True
        elif request.headers.get("Authorization", "").lower().startswith("basic"):
            refuse_foreign(request)  # a browser sends these by itself, whichever page asks
        if caller.pages_a_day == 0 and request.method not in ("GET", "HEAD"):
            raise Refusal(403, "FORBIDDEN", f"the token {caller.name} may only read")
        return caller


def token_in(request: Request) -> str | None:
    """A bearer token, or the password of Basic authentication."""
    scheme, _, value = request.headers.get("Authorization", "").partition(" ")
    if scheme.lower() == "basic":
        with suppress(ValueError):
            return b64decode(value).decode().partition(":")[2]
    return value.strip() if scheme.lower() == "bearer" else None


def refuse_foreign(request: Request) -> None:
    """Refuse what another site's page makes a browser send. Following a link is allowed."""
    headers = request.headers
    origin, site = headers.get("Origin"), headers.get("Sec-Fetch-Site", "none")
    followed = request.method == "GET" and headers.get("Sec-Fetch-Dest") == "document"
    if origin is None:
        foreign = site not in ("none", "same-origin") and not followed
    else:
        own = origin.partition("://")[2].lower() == headers.get("Host", "").lower()
        foreign = not (own or site == "same-origin")
    if foreign:
        raise Refusal(403, "FORBIDDEN", "the request comes from a foreign Origin")


def is_loopback(host: str) -> bool:
    with suppress(ValueError):
        return ip_address(host.strip("[]")).is_loopback
    return host.lower().rstrip(".") == "localhost"


def note(request: Request, **facts: object) -> None:
    """Add to the request's audit line."""
    request.scope["audit"].update(facts)


class Gate:
    """Middleware that refuses a Host other than loopback or, with tokens, writes the audit.

    It also lets any site's script read the answers to a public key.
    """

    def __init__(self, app: ASGIApp, access: Access) -> None:
        self._app, self._access = app, access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        facts = scope["audit"] = {}
        host = re.sub(r":\d*$", "", Headers(scope=scope).get("Host", ""))
        if not (self._access.has_tokens or is_loopback(host)):
            message = "the Host is not loopback; set EVENTCRAWL_API_TOKENS to serve other names"
            return await Refusal(403, "FORBIDDEN", message).response()(scope, receive, send)

        asks_leave = scope["method"] == "OPTIONS" and _CALENDAR_PATH.fullmatch(scope["path"])
        if asks_leave and self._access.has_public_key:
            return await Response(status_code=204, headers=_PREFLIGHT)(scope, receive, send)

        async def noting(message: Message) -> None:
            if message["type"] == "http.response.start":
                facts["status"] = message["status"]
                if scope.get("cross_origin"):
                    MutableHeaders(scope=message).update(_CROSS_ORIGIN)
            await send(message)

        try:
            await self._app(scope, receive, noting)
        finally:
            if "token" in facts:
                _write_audit(scope, facts)


def _write_audit(scope: Scope, facts: dict[str, object]) -> None:
    # The query is left out: it may hold a token.
    line = {
        "at": format_instant(datetime.now(UTC)),
        "client": scope["client"] and scope["client"][0],
        "method": scope["method"],
        "path": scope["path"][:300],
    }
    refused = facts.get("status") not in range(200, 400)
    acted = "pages" in facts or not (refused or scope["method"] in ("GET", "HEAD"))
    limit = {"kind": (facts["token"], refused), "limit": None if acted else AUDITED_READS}
    audit.info("audit %s", encode(line | facts).decode(), extra=limit)


def _is_nameless_key(token: re.Match[str]) -> bool:
    """`SECRET:public` would otherwise make a full token whose secret is the word "public"."""
    return token["secret"].lower() == "public" and not (token["pages"] or token["public"])


def _digest(secret: str) -> str:
    return sha256(secret.encode(errors="replace")).hexdigest()
