"""One request for a status page: its caller, its inputs, and the ways to answer it."""

from __future__ import annotations

import re
import secrets
from collections.abc import Collection, Iterable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple
from urllib.parse import quote, urlencode

from starlette.datastructures import FormData
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response

from eventcrawl.parsing.text import clean, printable, shorten
from eventcrawl.storage.listings.sources import source_names
from eventcrawl.web.access import refuse_foreign, token_in
from eventcrawl.web.errors import Refusal
from eventcrawl.web.status.rendering import render
from eventcrawl.web.status.state import Notice, StatusState, WayBack

if TYPE_CHECKING:
    from eventcrawl.curation.calendar_file import CalendarFile
    from eventcrawl.web.access import Caller

MAX_VALUE_LENGTH = 4000
MAX_TEXT_LENGTH = 50_000
MAX_FIELDS = 1100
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
        self.form = FormData()
        self.page_key = secrets.token_hex(8)  # in each form of the page that answers
        self.notice_key = ""
        known = self.cookie("csrf")
        self.csrf = known if _CSRF.fullmatch(known) else secrets.token_hex(16)

    @property
    def user(self) -> str:
        return self.caller.name if self.caller else ""

    @property
    def can_act(self) -> bool:
        return self.caller is not None and self.caller.pages_a_day != 0

    @cached_property
    def calendar(self) -> CalendarFile | None:
        return self.store.curator.calendar

    @cached_property
    def source_names(self) -> dict[str, str]:
        """By slug, in the order of the names."""
        own = self.monitor.finder.own.items()
        names = source_names(self.store) | {
            slug: x.loaded.recipe.name for slug, x in own if x.loaded
        }
        return dict(sorted(names.items(), key=lambda each: each[1].casefold()))

    def name_of(self, source: str) -> str:
        return self.source_names.get(source) or source

    def admit(self) -> None:
        """Apply the API's access rules, to the request's own token or the one signed in with."""
        remembered = self.state.tokens.get(self.cookie("session"))
        token = token_in(self.request)
        self.signed_in = bool(remembered and not token)
        self.caller = self.state.service.access.identify(self.request, token or remembered)

    async def read_form(self) -> None:
        """Read the posted form. Raise Refusal unless it came from one of this server's pages."""
        refuse_foreign(self.request)
        self.form = await self.request.form(max_files=1, max_fields=MAX_FIELDS)
        if not secrets.compare_digest(self.field("csrf").encode(), self.csrf.encode()):
            message = "This form has expired, or cookies are off. Reload its page and try again."
            raise refusal(403, message)

    def path(self, name: str) -> str:
        return _typed(name, self.request.path_params[name])

    def query(self, name: str) -> str:
        return _typed(name, self.request.query_params.get(name, ""))

    def field(self, name: str) -> str:
        return _typed(name, next(reversed(self.fields(name)), ""))

    def fields(self, name: str) -> list[str]:
        """Return every value of a field as it was sent. Its length is not checked."""
        return [value for value in self.form.getlist(name) if isinstance(value, str)]

    def lines(self, name: str) -> str:
        text = "".join(self.fields(name))
        if len(text) > MAX_TEXT_LENGTH:
            raise refusal(400, f"The {name} is over {MAX_TEXT_LENGTH:,} characters long.")
        return "\n".join(printable(text).strip().splitlines())

    def edits(self, names: Iterable[str], long: Collection[str] = ()) -> dict[str, str]:
        """Return the fields that differ from what the form first showed, in `was_NAME`."""
        pairs = (
            (name, read(name), read(f"was_{name}"))
            for name in names
            for read in [self.lines if name in long else self.field]
        )
        return {name: value for name, value, was in pairs if value != was}

    def shown(self, values: Mapping[str, str]) -> dict[str, tuple[str, str]]:
        """Return for each field what it holds and what it first held, also in a form sent back."""
        if not self.form:
            return {name: (value, value) for name, value in values.items()}
        return {x: ("".join(self.fields(x)), "".join(self.fields(f"was_{x}"))) for x in values}

    @property
    def typed(self) -> list[tuple[str, str]]:
        return [(name, x) for name, x in self.form.multi_items() if isinstance(x, str)]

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
        given = "".join(self.fields("back")[:1])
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

    def redirect(self, to: str, notice: str = "", *, undo: str | WayBack = "") -> Response:
        """Redirect. The next page shows the notice once, with a button for `undo`.

        That is a decision's id, or a function that undoes anything else.
        """
        response = RedirectResponse(to, 303)
        if notice:
            if isinstance(undo, str):
                shown = Notice(notice, decision=undo)
            else:
                shown = Notice(notice, way_back=self.state.ways_back.put((notice, undo)))
            self.notice_key = self.state.notices.put(shown)
            self.set_cookie(response, "notice", self.notice_key)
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
