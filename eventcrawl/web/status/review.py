"""What waits for an editor: doubtful pairs, outdated corrections and held listings."""

from __future__ import annotations

from datetime import datetime

from starlette.responses import Response

from eventcrawl.storage.decisions import corrections, review
from eventcrawl.storage.decisions.claims import TOPICS, outdated_fields
from eventcrawl.storage.events.finder import Subject
from eventcrawl.web.status import wording
from eventcrawl.web.status.calendar import explained, zones_of
from eventcrawl.web.status.deciding import reason
from eventcrawl.web.status.visit import Visit, refusal

PAIRS_SHOWN = 10
DECISIONS_SHOWN = 25
HELD_SHOWN = 1000


def show_review(visit: Visit) -> Response:
    subjects: tuple[Subject, ...] = ("venue", "event")
    queues = {x: review.queue(visit.store, x, visit.now, limit=PAIRS_SHOWN) for x in subjects}
    # The question that has taken the answered one's place, or else the nearest.
    places = [f"{x}-{n}" for x, each in queues.items() for n in range(len(each.pairs))]
    asked = visit.query("at")
    order = [(place.startswith("event"), place) for place in places]
    later = [place for key, place in order if (key, place) >= (asked.startswith("event"), asked)]
    return visit.page(
        "review.html",
        queues=queues,
        focus=asked and next(iter(later or places[-1:]), ""),
        holds=review.holds(visit.store, visit.now),
        outdated=review.outdated_corrections(visit.store, visit.now),
    )


def show_decisions(visit: Visit) -> Response:
    total = review.count_decisions(visit.store)
    paging = visit.paging(DECISIONS_SHOWN, total)
    decisions = review.latest_decisions(visit.store, limit=paging.size, offset=paging.offset)
    zones = zones_of(visit, decisions)
    return visit.page(
        "decisions.html", decisions=decisions, zones=zones, paging=paging, total=total
    )


def show_held(visit: Visit) -> Response:
    source = visit.path("source")
    held = review.held(visit.store, source, visit.now)
    hold = next((x for x in review.holds(visit.store, visit.now) if x.source == source), None)
    shown = dict(list(held.items())[:HELD_SHOWN])
    return visit.page("held.html", source=source, hold=hold, held=shown)


def release(visit: Visit) -> Response:
    return _answer_hold(visit, keep=False)


def keep(visit: Visit) -> Response:
    return _answer_hold(visit, keep=True)


def answer_outdated(visit: Visit) -> Response:
    """Keep a field as it was set by hand, or let it follow the sources again."""
    store, found, name = visit.store, explained(visit, visit.required("a")), visit.required("name")
    line, why = found.line, reason(visit)
    if found.subject != "event" or name not in outdated_fields(line):
        raise refusal(400, "That has been answered already.")
    about = f"The {TOPICS[name]} of {line['title']}"

    def set_to(value: str, now: datetime) -> str:
        if name == "starts_at" and line["all_day"]:
            value = f"{wording.local(line | {name: value}):%Y-%m-%d}"
        return corrections.override(store, line["id"], {name: value}, now=now, reason=why).id

    def way_back(now: datetime) -> str:
        set_to(line[name], now)
        return f"{about} is yours again."

    if not visit.field("follow"):
        return visit.redirect(
            visit.back, f"{about} stays yours.", undo=set_to(line[name], visit.now)
        )
    if corrections.follow_sources(store, line["id"], name, now=visit.now):
        return visit.redirect(visit.back, f"{about} follows its sources again.", undo=way_back)
    theirs = set_to(line["conflicts"][TOPICS[name]][0][name], visit.now)  # one date of a series
    return visit.redirect(visit.back, f"{about} is now its source's.", undo=theirs)


def _answer_hold(visit: Visit, *, keep: bool) -> Response:
    store, source = visit.store, visit.required("source")
    ticked = set(visit.fields("listing")) if visit.field("ticked") else None
    if ticked == set():
        raise refusal(400, "Tick at least one listing.")
    ended = review.answer_hold(store, source, keep=keep, now=visit.now, only=ticked)

    def hold_again(now: datetime) -> str:
        return f"Held again: {wording.counted(review.undo_hold(store, ended, now=now), 'listing')}."

    listings = wording.counted(ended.count, "listing")
    notice = f"{'Kept' if keep else 'Withdrew'} {listings} of {visit.name_of(source)}."
    return visit.redirect(visit.back, notice, undo=hold_again)
