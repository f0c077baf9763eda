"""One request for a status page: its caller, its inputs, and the ways to answer it."""

from __future__ import annotations

import re
import secrets
from typing import TYPE_CHECKING, Any, NamedTuple
from urllib.parse import quote, urlencode

from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response

from eventcrawl.parsing.text import clean, shorten
from eventcrawl.web.access import refuse_foreign, token_in
from eventcrawl.web.errors import Refusal
from eventcrawl.web.status.rendering import render
from eventcrawl.web.status.state import StatusState

if TYPE_CHECKING:
    from eventcrawl.web.access import Caller

MAX_VALUE_LENGTH = 4000
_OWN_PAGE = re.compile(r"/(site/[\w%/.~-]*)?(\?[!-~]*)?", re.ASCII)
_CSRF = re.compile("[0-9a-f]{32}")


def refusal(status: int, message: str) -> Refusal:
    return Refusal(status, "", message)


class ListPage(NamedTuple):
    number: int
    size: int
    offset: int


class Visit:
    def __init__(self, request: Request, state: StatusState) -> None:
        self.request, self.state = request, state
        self.store, self.monitor = state.service.store, state.monitor
        self.now = state.service.now()
        self.caller: Caller | None = None
        self.signed_in = False
        self._form: dict[str, str] = {}
        known = self.cookie("csrf")
        self.csrf = known if _CSRF.fullmatch(known) else secrets.token_hex(16)

    @property
    def user(self) -> str:
        return self.caller.name if self.caller else ""

    def admit(self) -> None:
        """Apply the API's access rules, to the request's own token or the one signed in with."""
        remembered = self.state.tokens.get(self.cookie("session"))
        token = token_in(self.request)
        self.signed_in = bool(remembered and not token)
        self.caller = self.state.service.access.identify(self.request, token or remembered)

    async def read_form(self) -> None:
        """Read the posted form. Raise Refusal unless it came from one of this server's pages."""
        refuse_foreign(self.request)
        form = await self.request.form(max_files=0, max_fields=20)
        self._form = {name: value for name, value in form.items() if isinstance(value, str)}
        if not secrets.compare_digest(self.field("csrf").encode(), self.csrf.encode()):
            message = "This form has expired, or cookies are off. Reload its page and try again."
            raise refusal(403, message)

    def path(self, name: str) -> str:
        return _typed(name, self.request.path_params[name])

    def query(self, name: str) -> str:
        return _typed(name, self.request.query_params.get(name, ""))

    def field(self, name: str) -> str:
        return _typed(name, self._form.get(name, ""))

    def required(self, name: str) -> str:
        if value := self.field(name):
            return value
        raise refusal(400, f"The form's field {name!r} is empty. Fill it in and try again.")

    def paging(self, size: int, total: int) -> ListPage:
        """Return the page that the query asks for. A page past the end gives the last one."""
        text = self.query("page") or "1"
        if not re.fullmatch("[1-9][0-9]{0,8}", text):
            raise refusal(400, f"The page is {shorten(text)!r}; give a number from 1.")
        number = min(int(text), max(1, -(-total // size)))
        return ListPage(number, size, (number - 1) * size)

    @property
    def here(self) -> str:
        return self.with_query()

    @property
    def back(self) -> str:
        """The page that the form was on, or `/` if that is not one of the status pages."""
        given = self._form.get("back", "")
        return given if _OWN_PAGE.fullmatch(given) else "/"

    def with_query(self, **changes: object) -> str:
        values = dict(self.request.query_params) | changes
        query = urlencode({name: value for name, value in values.items() if value})
        return quote(self.request.scope["path"]) + (query and f"?{query}")

    def page(self, template: str, *, status: int = 200, **values: Any) -> Response:
        notice = self.state.notices.pop(self.cookie("notice"))
        text = render(template, {"visit": self, "notice": notice, **values})
        response = HTMLResponse(text, status)
        if self.csrf != self.cookie("csrf"):
            self.set_cookie(response, "csrf", self.csrf)
        return response

    def redirect(self, to: str, notice: str = "", *, undo: str = "") -> Response:
        """Redirect. The next page shows the notice once, with a button for the decision `undo`."""
        response = RedirectResponse(to, 303)
        if notice:
            key = self.state.notices.put({"text": notice, "undo": undo})
            self.set_cookie(response, "notice", key)
        return response

    def cookie(self, name: str) -> str:
        return self.request.cookies.get(self._cookie_name(name), "")

    def set_cookie(self, response: Response, name: str, value: str) -> None:
        secure = self.request.url.scheme == "https"
        response.set_cookie(self._cookie_name(name), value, httponly=True, secure=secure)

    def _cookie_name(self, name: str) -> str:
        """Return a name that includes the port, since servers on one host share their cookies."""
        _, port = self.request.scope["server"]
        return f"eventcrawl_{name}_{port}"


def _typed(name: str, value: str) -> str:
    if len(value) > MAX_VALUE_LENGTH:
        raise refusal(400, f"The value of {name!r} is over {MAX_VALUE_LENGTH:,} characters long.")
    return clean(value)
