"""The review queue, and the forms that make and undo decisions."""

from __future__ import annotations

import re

from starlette.responses import Response

from eventcrawl.storage.decisions import corrections, review
from eventcrawl.storage.decisions.in_force import Decision
from eventcrawl.web.status import wording
from eventcrawl.web.status.visit import Visit

PAIRS_SHOWN = 10
DECISIONS_SHOWN = 25


def show_review(visit: Visit) -> Response:
    # One more than is shown tells whether more are waiting.
    venues = review.doubtful_pairs(visit.store, "venue", visit.now, limit=PAIRS_SHOWN + 1)
    events = review.doubtful_pairs(visit.store, "event", visit.now, limit=PAIRS_SHOWN + 1)
    holds = review.holds(visit.store, visit.now)
    return visit.page("review.html", venues=venues, events=events, holds=holds, shown=PAIRS_SHOWN)


def show_decisions(visit: Visit) -> Response:
    total = review.count_decisions(visit.store)
    paging = visit.paging(DECISIONS_SHOWN, total)
    decisions = review.latest_decisions(visit.store, limit=paging.size, offset=paging.offset)
    return visit.page("decisions.html", decisions=decisions, paging=paging, total=total)


def merge(visit: Visit) -> Response:
    first, second = visit.required("a"), _reference(visit.required("b"))
    decision = corrections.merge(visit.store, first, second, now=visit.now, reason=_reason(visit))
    return _done(visit, "Joined", decision)


def split(visit: Visit) -> Response:
    first, second = visit.required("a"), visit.field("b") or None
    decision = corrections.split(visit.store, first, second, now=visit.now, reason=_reason(visit))
    return _done(visit, "Kept apart" if second else "Split", decision)


def hide(visit: Visit) -> Response:
    reference = visit.required("a")
    decision = corrections.hide(visit.store, reference, now=visit.now, reason=_reason(visit))
    return _done(visit, "Hidden", decision)


def undo(visit: Visit) -> Response:
    decision = corrections.undo(visit.store, visit.required("decision"), now=visit.now)
    return visit.redirect(visit.back, f"Undone: {decision.about}")


def release(visit: Visit) -> Response:
    count = review.release(visit.store, visit.required("source"), now=visit.now)
    return visit.redirect(visit.back, f"Withdrew {wording.counted(count, 'listing')}.")


def _reference(typed: str) -> str:
    """Return the id in the address of an event's or a venue's page, or else the text as typed."""
    page = re.search(r"/site/(?:events|venues)/(\w+)", typed)
    return page[1] if page else typed


def _reason(visit: Visit) -> str:
    return f"by {visit.user} on the status site" if visit.user else "on the status site"


def _done(visit: Visit, verb: str, decision: Decision) -> Response:
    return visit.redirect(visit.back, f"{verb}: {decision.about}", undo=decision.id)
