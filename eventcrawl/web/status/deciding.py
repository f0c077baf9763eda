"""The forms that join, split, hide and undo."""

from __future__ import annotations

import re
from datetime import timedelta

from starlette.responses import Response

from eventcrawl.matching.positions import Position, metres_between
from eventcrawl.parsing.text import fold, shorten
from eventcrawl.storage.decisions import corrections
from eventcrawl.storage.decisions.effects import Effect
from eventcrawl.storage.decisions.in_force import Decision
from eventcrawl.storage.events import calendar
from eventcrawl.storage.events.calendar import EventFilter, Line
from eventcrawl.storage.events.explanation import Explanation, explain
from eventcrawl.web.status import wording
from eventcrawl.web.status.calendar import explained
from eventcrawl.web.status.confirming import EffectCheck, is_confirmed, is_counted
from eventcrawl.web.status.visit import Visit

FOUND_SHOWN = 20
_EVENTS_SEARCHED = 500
_FAR_METRES = 1000
_FAR_TIME = timedelta(hours=4)
_REFERENCE = re.compile(r"(?:^|/)((?:evt|ven)_[0-9a-f]{16})")


def find_other(visit: Visit) -> Response:
    """Offer the events or venues that a search finds, to join one to this."""
    found = explained(visit, visit.path("id"))
    line, is_event = found.line, found.subject == "event"
    text = visit.query("q") or line["title" if is_event else "name"]
    if pasted := _REFERENCE.search(text):
        other = explained(visit, pasted[1])
        others = [other.line] * (other.subject == found.subject)
    else:
        wanted = EventFilter(terms=visit.state.vocabulary.terms_for(text))
        others = calendar.page(visit.store, wanted, visit.now, limit=_EVENTS_SEARCHED).events
        if is_event:
            others.sort(key=lambda other: _time_apart(other, line))
        else:
            others = list({x["venue_data"]["id"]: x["venue_data"] for x in others}.values())
            others.sort(key=lambda venue: fold(text) not in fold(venue["name"]))
    others = [other for other in others if other["id"] != line["id"]][:FOUND_SHOWN]
    return visit.page("join.html", subject=found.subject, line=line, q=text, others=others)


def merge(visit: Visit) -> Response:
    typed = visit.required("b")
    second = pasted[1] if (pasted := _REFERENCE.search(typed)) else typed
    a, b = explain(visit.store, visit.required("a")), explain(visit.store, second)
    hides = [
        x.id for each in (a, b) for x in each.decisions if x.kind == "hide" and not x.revoked_at
    ]
    check = EffectCheck(visit, f"Join these two {a.subject}s?", "Join them")

    def preview(effect: Effect) -> None:
        check.effect = effect
        doubts = _doubts(a, b)
        if not is_confirmed(visit) and (doubts or not is_counted(visit)):
            asked = check.asking()
            asked.warnings, asked.unhide = doubts, hides
            raise asked

    decision = corrections.merge(
        visit.store, visit.field("a"), second, now=visit.now, reason=reason(visit), check=preview
    )
    return done(visit, "Joined", decision, check.effect)


def split(visit: Visit) -> Response:
    first, second = visit.required("a"), visit.field("b") or None
    check = EffectCheck(visit, "Keep these apart?", "Keep them apart")
    decision = corrections.split(
        visit.store, first, second, now=visit.now, reason=reason(visit), check=check
    )
    return done(visit, "Kept apart" if second else "Split off", decision, check.effect)


def hide(visit: Visit) -> Response:
    reference, series = visit.required("a"), bool(visit.field("series"))
    for each in explain(visit.store, reference).decisions:
        if each.kind == "hide" and not each.revoked_at and (each.series or not series):
            return visit.redirect(visit.back, f"Hidden already: {each.about}", undo=each.id)
    check = EffectCheck(visit, "Hide all of these?", "Hide them")
    decision = corrections.hide(
        visit.store, reference, now=visit.now, reason=reason(visit), series=series, check=check
    )
    return done(visit, "Hidden", decision, check.effect)


def undo(visit: Visit) -> Response:
    check = EffectCheck(visit, "Undo this decision?", "Undo it")
    decision = corrections.undo(visit.store, visit.required("decision"), now=visit.now, check=check)
    return visit.redirect(visit.back, _said("Undone", decision, check.effect))


def reason(visit: Visit) -> str:
    return f"by {visit.user} on the status site" if visit.user else "on the status site"


def done(visit: Visit, verb: str, decision: Decision, effect: Effect) -> Response:
    return visit.redirect(visit.back, _said(verb, decision, effect), undo=decision.id)


def _said(verb: str, decision: Decision, effect: Effect) -> str:
    about = " and ".join(shorten(side, 45) for side in decision.about.split(" | ", 1))
    return f"{verb}: {about}{'.' * (not about.endswith('…'))} {wording.told(effect)}"


def _doubts(a: Explanation, b: Explanation) -> list[str]:
    """Return why two things may not be one, and what joining them would cost."""
    doubts, lines = [], (a.line, b.line)
    venues = [line.get("venue_data", line) for line in lines]
    if any(x.get("withdrawn_because") == "hidden" or x.get("hidden") for x in lines):
        doubts.append("One of them is hidden, so the joined one would be hidden too.")
    if a.subject == "event" and (gap := _time_apart(*lines)) > _FAR_TIME:
        doubts.append(f"They start {wording.duration(gap)} apart.")
    points = [Position(x["latitude"], x["longitude"]) for x in venues if x["latitude"] is not None]
    if len(towns := {fold(x["city"]): x["city"] for x in venues if x["city"]}) > 1:
        doubts.append(f"They are in different towns: {' and '.join(towns.values())}.")
    elif points[1:] and (metres := metres_between(*points)) > _FAR_METRES:
        doubts.append(f"They are {metres / 1000:.0f} km apart.")
    return doubts


def _time_apart(a: Line, b: Line) -> timedelta:
    if a["all_day"] or b["all_day"]:
        return abs(wording.local(a).date() - wording.local(b).date())
    return abs(wording.local(a) - wording.local(b))
