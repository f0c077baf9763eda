"""The calendar: its events, its changes, and a feed to subscribe to."""

from __future__ import annotations

import asyncio
import re
from datetime import date, datetime
from difflib import get_close_matches
from typing import Annotated, Any

from fastapi import Query, Request, Response
from fastapi.responses import StreamingResponse
from pydantic import ConfigDict, Field

from eventcrawl.engine.site.options import Name, Options, Whole
from eventcrawl.exporters.ical import hides_cancelled
from eventcrawl.exporters.public import Line, public_line
from eventcrawl.model.api import API_VERSION
from eventcrawl.operations.selection import FilterError, with_filters
from eventcrawl.parsing.text import shorten
from eventcrawl.storage.events import calendar
from eventcrawl.web.access import Caller, token_in
from eventcrawl.web.api.parameters import api_router
from eventcrawl.web.disconnects import while_connected
from eventcrawl.web.errors import Json, Refusal, invalid
from eventcrawl.web.service import Asker, Served, Service

router = api_router("calendar")

Repeated = Annotated[list[Name], Field(max_length=50)]
Limit = Annotated[Whole, Field(ge=1, le=1000)]

# Calendar programs know no other scheme, and many send a password only once they are asked.
_CHALLENGE = 'Basic realm="eventcrawl", charset="UTF-8"'


class Filters(Options):
    feed: Repeated = Field([], description="A feed of the calendar file.")
    title: Repeated = Field([], description="Whole words, or a /regular expression/.")
    description: Repeated = []
    venue: Repeated = Field([], description="Its id, its name, or words of it.")
    town: Repeated = []
    city: Repeated = Field([], description="The same as `town`.")
    within: Repeated = Field([], description="Such as `25km of Leeds`.")
    neighbourhood: Repeated = []
    source: Repeated = []
    category: Repeated = []
    tag: Repeated = []
    weekday: Repeated = Field([], description="`sat`, `mon-fri` or `weekend`.")
    hour: Repeated = Field([], description="`18-22` or `after 6pm`.")
    length: Repeated = Field([], description="`over 3d`, `under 30m` or `1h-2h`.")
    online: bool | None = None
    free: bool | None = None
    notice: bool | None = None
    start: Name | None = Field(None, alias="from", description="A day or an instant.")
    end: Name | None = Field(None, alias="to", description="A day or an instant.")
    q: Name | None = Field(None, description="Words of the title, a performer or the venue.")
    include_ended: bool = False

    def wanted(self, service: Service, caller: Caller) -> calendar.EventFilter:
        """Put edited rules in force, and return the query. This blocks."""
        service.keep_up()
        if caller.is_public and self.description:  # it would reveal what the excerpt leaves out
            raise Refusal(403, "FORBIDDEN", "a public key cannot filter by description")
        start, end = _bound("from", self.start), _bound("to", self.end)
        if start and end and type(start) is type(end) and start > end:
            raise invalid("from", "it is after `to`")
        given = self.model_dump(
            include=Filters.model_fields.keys() - {"q", "start", "end", "include_ended"}
        )
        wanted = calendar.EventFilter(
            start=start, end=end, text=self.q, include_ended=self.include_ended
        )
        try:
            return with_filters(service.store, wanted, given, service.now())
        except FilterError as error:
            raise invalid(error.key, error.problem) from None


class EventsQuery(Filters):
    cursor: str | None = Field(None, pattern="^[0-9a-f]{1,15}$")
    limit: Limit = 100


class FeedQuery(Filters):
    model_config = ConfigDict(extra="allow")  # programs add parameters to get past caches

    token: str | None = Field(None, description="For programs that cannot send a header.")

    def wanted(self, service: Service, caller: Caller) -> calendar.EventFilter:
        """Raise Refusal for a misspelt filter, which would otherwise give the whole calendar."""
        known = [field.alias or name for name, field in Filters.model_fields.items()]
        for name in self.model_extra or ():
            if meant := get_close_matches(name.lower(), known, 1, 0.8):
                raise invalid(name, f"there is no such filter; did you mean {meant[0]}?")
        return super().wanted(service, caller)


class ChangesQuery(Options):
    since: Whole = Field(0, ge=0, description="The `revision` of the previous answer.")
    limit: Limit = 1000


@router.get("/events", response_model=dict[str, Any])
def events(asked: Annotated[EventsQuery, Query()], service: Served, caller: Asker) -> Response:
    """The events that have not ended, by start. A repeated filter means "or"."""
    page = calendar.page(
        service.store,
        asked.wanted(service, caller),
        service.now(),
        limit=asked.limit,
        cursor=asked.cursor,
    )
    lines = _as_seen(page.events, service, caller)
    found = {"events": lines, "next_cursor": page.next_cursor, "revision": page.revision}
    return Json({"api_version": API_VERSION} | found)


@router.get("/events/{event_id}", response_model=dict[str, Any])
def event(event_id: str, service: Served, caller: Asker) -> Response:
    """One event in any state. A merged one redirects, but not for good: a merge can be undone."""
    service.keep_up()
    line = calendar.event(service.store, event_id)
    if line is None:
        raise Refusal(404, "NOT_FOUND", f"there is no event {shorten(event_id)}")
    answer = {"api_version": API_VERSION} | _as_seen([line], service, caller)[0]
    if line["status"] == "merged":
        return Json(answer, 307, {"Location": f"/events/{line['merged_into']}"})
    return Json(answer)


@router.get("/changes", response_model=dict[str, Any])
def changes(asked: Annotated[ChangesQuery, Query()], service: Served, caller: Asker) -> Response:
    """Every event that changed after a revision, withdrawn and merged ones too."""
    service.keep_up()
    page = calendar.changes_page(service.store, asked.since, limit=asked.limit)
    if asked.since > page.revision:
        raise invalid(
            "since",
            f"the last revision is {page.revision};"
            " if the database was replaced or restored, start again from 0",
        )
    lines = _as_seen(page.events, service, caller)
    found = {"changes": lines, "revision": page.revision, "done": page.next_cursor is None}
    return Json({"api_version": API_VERSION} | found)


@router.head("/calendar.ics", include_in_schema=False)
@router.get("/calendar.ics", response_class=Response)
async def feed(asked: Annotated[FeedQuery, Query()], request: Request, service: Served) -> Response:
    """The events as iCalendar, with the filters of /events. Other parameters are ignored."""
    caller = service.access.identify(request, asked.token or token_in(request), _CHALLENGE)
    visible = hides_cancelled(request.headers.get("User-Agent", ""))
    wanted = await asyncio.to_thread(asked.wanted, service, caller)
    public = service.extent_for(caller)
    current = service.feeds.current(wanted, keep_cancelled_visible=visible, public=public)
    built = await while_connected(request, current)
    headers = {"ETag": f"W/{built.etag}", "Cache-Control": "private, no-cache"}
    if built.etag in request.headers.get("If-None-Match", ""):
        return Response(status_code=304, headers=headers | {"Vary": "Accept-Encoding"})
    if gzipped := "gzip" in request.headers.get("Accept-Encoding", ""):
        headers |= {"Content-Encoding": "gzip", "Vary": "Accept-Encoding"}
    headers["Content-Length"] = str(len(built.gzipped) if gzipped else built.size)
    chunks = () if request.method == "HEAD" else built.chunks(gzipped=gzipped)
    return StreamingResponse(chunks, headers=headers, media_type="text/calendar")


def _as_seen(lines: list[Line], service: Service, caller: Caller) -> list[Line]:
    extent = service.extent_for(caller)
    return [public_line(line, extent) for line in lines] if extent else lines


def _bound(name: str, text: str | None) -> date | datetime | None:
    if text is None:
        return None
    try:
        if len(text) <= 10:
            return date.fromisoformat(text)
        # The + of an offset arrives as a space unless it was percent-encoded.
        instant = datetime.fromisoformat(re.sub(r"(?<=:\d\d) (?=\d\d:?\d\d$)", "+", text))
        if instant.tzinfo:
            return instant
    except ValueError:
        pass
    raise invalid(name, "write it like 2027-03-05 or like 2027-03-05T19:00:00Z")
