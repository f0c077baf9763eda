"""The calendar file's pages: its name, area, rules and feeds, each tried on the stored events."""

from __future__ import annotations

from datetime import datetime

from starlette.responses import Response

from eventcrawl.curation.calendar_file import CalendarError, CalendarFile
from eventcrawl.operations.calendar_edits import (
    calendar_text,
    check_calendar,
    save_calendar,
    version_of,
)
from eventcrawl.operations.curation import Tally, caught_by, tally
from eventcrawl.parsing.categories import CATEGORIES
from eventcrawl.web.errors import Refusal
from eventcrawl.web.status.calendar_parts import PARTS, CalendarPart, RulePart
from eventcrawl.web.status.confirming import MANY, Unconfirmed, is_confirmed, is_revising
from eventcrawl.web.status.rendering import address
from eventcrawl.web.status.visit import Visit, refusal
from eventcrawl.web.status.wording import counted


def show_calendar_file(visit: Visit) -> Response:
    curator = visit.store.curator
    curator.keep_up(visit.now)
    if curator.path is None or curator.calendar is None:
        return visit.page("rules.html", calendar=None)
    return visit.page(
        "rules.html",
        calendar=curator.calendar,
        problem=curator.problem and curator.problem.message,
        tally=tally(visit.store, curator.calendar, {}, visit.now),
        version="" if curator.problem else version_of(calendar_text(visit.store)),
    )


def show_form(visit: Visit) -> Response:
    text = calendar_text(visit.store)
    calendar = check_calendar(visit.store, text)
    part = _part(visit, calendar)
    is_new = not any(part.values().values())
    return _page(visit, part, version_of(text), None if is_new else calendar)


def save(visit: Visit) -> Response:
    """Save a part's form, or with `do` only preview it, remove the part or move it up."""
    store, action, version = visit.store, visit.field("do"), visit.required("version")
    before = calendar_text(store)
    if version_of(before) != version:
        raise refusal(400, "The rules have changed since you opened this page. Open it again.")
    part = _part(visit, check_calendar(store, before))
    edits = visit.edits(part.values())
    try:
        if action == "remove":
            text = part.removed(before)
        elif action == "up" and isinstance(part, RulePart):
            text = part.moved_up(before)
        else:
            text = part.edited(before, edits)
        edited = check_calendar(store, text)
    except (CalendarError, Refusal) as error:
        # A file's message begins with its name and the line, which the form has no use for.
        problem = (
            error.lines[0].split(": ", 2)[-1] if isinstance(error, CalendarError) else error.message
        )
        return _page(visit, part, version, None, problem)
    if action == "preview" or is_revising(visit):
        return _page(visit, part, version, edited)
    found = tally(store, edited, {}, visit.now)
    if found.changing >= MANY and not is_confirmed(visit):
        verb = "Remove" if action == "remove" else "Save"
        raise Unconfirmed(f"{verb} this {part.noun}?", f"{verb} it", [_effect(found, "would be ")])
    save_calendar(store, text, visit.now, version=version)

    def way_back(now: datetime) -> str:
        save_calendar(store, before, now, version=version_of(text))
        return f"The {part.noun} is as it was."

    notice = f"{'Removed' if action == 'remove' else 'Saved'} the {part.noun}. {_effect(found, '')}"
    return visit.redirect(address("rules"), notice, undo=way_back)


def _effect(found: Tally, verb: str) -> str:
    counts = {
        "taken off the calendar": len(found.leaving),
        "put back on the calendar": len(found.returning),
        "given other tags or another category": found.relabelled,
    }
    parts = [f"{counted(count, 'event')} {verb}{words}" for words, count in counts.items() if count]
    return f"{', '.join(parts) or 'No event changed'}."


def _part(visit: Visit, calendar: CalendarFile) -> CalendarPart:
    if kind := PARTS.get(visit.path("part")):
        return kind(calendar, visit.path("key"))
    raise refusal(404, "There is no page at this address.")


def _page(
    visit: Visit, part: CalendarPart, version: str, tried: CalendarFile | None, problem: str = ""
) -> Response:
    subject = part.subject(tried) if tried else None
    caught = (
        None
        if subject is None
        else caught_by(visit.store, subject, visit.now, position=part.position)
    )
    return visit.page(
        "rule.html",
        status=400 if problem else 200,
        kind=visit.path("part"),
        noun=part.noun,
        values=visit.shown(part.values()),
        version=version,
        caught=caught,
        categories=CATEGORIES,
        sources=visit.source_names,
        problem=problem,
    )
