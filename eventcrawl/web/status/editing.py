"""The forms that correct an event, its series or a venue. Only what was changed is set by hand."""

from __future__ import annotations

from datetime import timedelta
from typing import get_args

from starlette.responses import Response

from eventcrawl.exporters.fields import exact_position
from eventcrawl.model.failures import Cause, CrawlError
from eventcrawl.model.listing import Status
from eventcrawl.parsing.categories import CATEGORIES
from eventcrawl.storage.decisions import corrections
from eventcrawl.storage.events.calendar import Line
from eventcrawl.storage.events.explanation import Explanation
from eventcrawl.web.status import wording
from eventcrawl.web.status.calendar import explained
from eventcrawl.web.status.confirming import EffectCheck, is_revising
from eventcrawl.web.status.deciding import done, reason
from eventcrawl.web.status.visit import Visit

_TEXTS = ("title", "description", "status", "category", "currency")
_LINKS = ("source_url", "ticket_url", "image_url")
_FLAGS = ("sold_out", "is_free", "keep")
_DAY = timedelta(days=1)
_MOMENTS = {"starts_at": "start", "ends_at": "end"}


def show_form(visit: Visit) -> Response:
    return _page(visit, explained(visit, visit.path("id")))


def save(visit: Visit) -> Response:
    found, series = explained(visit, visit.path("id")), visit.field("scope") == "series"
    if is_revising(visit):
        return _page(visit, found)
    edits = visit.edits(_values(found), long=["description"])
    if not edits:
        return visit.redirect(visit.back, "Nothing was changed.")
    check = EffectCheck(visit, "Correct all of these?", "Correct them")
    try:
        fields = _fields(visit, found.line, edits, series)
        decision = corrections.override(
            visit.store,
            found.line["id"],
            fields,
            now=visit.now,
            reason=reason(visit),
            series=series,
            check=check,
        )
    except CrawlError as error:
        if error.cause is not Cause.BAD_INPUT:
            raise
        return _page(visit, found, wording.in_labels(error.message))
    return done(visit, "Corrected", decision, check.effect)


def _fields(visit: Visit, line: Line, edits: dict[str, str], series: bool) -> dict[str, str]:
    """Return the changed inputs as the fields of an override."""
    fields = edits | {name: edits[name] or "false" for name in _FLAGS if name in edits}
    for name, stem in _MOMENTS.items():
        has_moved_day = fields.pop(f"{stem}_day", None) is not None
        if fields.pop(f"{stem}_clock", None) is None and not has_moved_day:
            continue
        day, clock = visit.field(f"{stem}_day"), visit.field(f"{stem}_clock")
        if name == "ends_at" and has_moved_day and not day:
            fields[name] = ""
            continue
        if series and (has_moved_day or not clock):
            message = "each date of a series keeps its own day; change only the time, or one date"
            raise CrawlError(Cause.BAD_INPUT, message)
        # A bare time of day is on the start's day, or for an end the first after the start.
        is_bare = not day or (name == "ends_at" and clock and not has_moved_day and _is_brief(line))
        fields[name] = clock if series or is_bare else f"{day}T{clock}".removesuffix("T")
    if fields.keys() & {"latitude", "longitude"}:
        fields |= {name: visit.field(name).replace(",", ".") for name in ("latitude", "longitude")}
    return fields | {
        x: fields[x].replace(",", ".") for x in ("min_price", "max_price") if x in fields
    }


def _is_brief(line: Line) -> bool:
    return not line["ends_at"] or wording.local(line, "ends_at") - wording.local(line) < _DAY


def _values(found: Explanation) -> dict[str, str]:
    line = found.line
    if found.subject == "venue":
        position = exact_position(line) or ("", "")
        texts = {name: line[name] or "" for name in ("name", "address", "city", "country")}
        return texts | {"latitude": str(position[0]), "longitude": str(position[1])}
    values = {name: line[name] or "" for name in (*_TEXTS, *_LINKS)}
    values |= {name: "true" * bool(line.get(name)) for name in _FLAGS}
    values |= {
        x: "" if line[x] is None else f"{line[x]:.2f}".removesuffix(".00")
        for x in ("min_price", "max_price")
    }
    values |= {"venue": line["venue_data"]["name"], "room": line["venue_data"]["room"] or ""}
    values["tags"] = ", ".join(line["tags"])
    if line["status"] == "withdrawn":
        values["status"] = ""
    for name, stem in _MOMENTS.items():
        values[f"{stem}_day"], values[f"{stem}_clock"] = _day_and_clock(line, name)
    return values


def _day_and_clock(line: Line, name: str) -> tuple[str, str]:
    if not line[name]:
        return "", ""
    local = wording.local(line, name)
    return f"{local:%Y-%m-%d}", "" if line["all_day"] else f"{local:%H:%M}"


def _page(visit: Visit, found: Explanation, problem: str = "") -> Response:
    return visit.page(
        f"edit_{found.subject}.html",
        status=400 if problem else 200,
        line=found.line,
        values=visit.shown(_values(found)),
        problem=problem,
        is_series=visit.field("scope") == "series",
        statuses=get_args(Status),
        categories=CATEGORIES,
    )
