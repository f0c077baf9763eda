"""What the sources said when a time or a status was set by hand, and what they have said since."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from eventcrawl.model.event import BY_HAND, Event
from eventcrawl.model.instants import format_instant
from eventcrawl.model.listing import Listing
from eventcrawl.storage.decisions.in_force import Decision

TOPICS = {"starts_at": "time", "status": "status"}
"""The fields on which sources can disagree, each with its key in an event's `conflicts`."""

CLAIMED = {"starts_at": "starts_at", "start_time": "starts_at", "status": "status"}
"""The fields of an override whose claims are kept, each with the event's field that it sets."""


def claims_of(listings: Sequence[Listing], fields: Iterable[str]) -> dict[str, list[str]]:
    """Return what the listings say of those of the fields that are CLAIMED."""
    return {name: sorted({_said(x, name) for x in listings}) for name in fields if name in CLAIMED}


def weigh_corrections(event: Event, ranked: Sequence[Listing], made: Sequence[Decision]) -> None:
    """End the conflicts that a person has settled, and open one where a source has news since.

    `made` holds the overrides of the event's series and then its own, oldest first.
    """
    latest = {
        CLAIMED[name]: (each, name) for each in made for name in each.fields if name in CLAIMED
    }
    for field, (decision, name) in latest.items():
        if not decision.claims or name not in decision.claims:
            continue
        conflicts = {key: x for key, x in event.conflicts.items() if key != TOPICS[field]}
        if {_said(x, name) for x in ranked} - {_said(event.chosen, name), *decision.claims[name]}:
            said = [
                *((x.source, x.external_id, x) for x in ranked),
                (BY_HAND, decision.id, event.chosen),
            ]
            conflicts[TOPICS[field]] = [
                {"source": source, "external_id": key, field: _said(listing, field)}
                for source, key, listing in said
            ]
        event.conflicts = conflicts


def outdated_fields(line: Mapping[str, Any]) -> list[str]:
    """Return the fields set by hand, of which a source has since said something new."""
    conflicts = line["conflicts"]
    return [
        name
        for name, topic in TOPICS.items()
        if any(claim["source"] == BY_HAND for claim in conflicts.get(topic, ()))
    ]


def _said(listing: Listing, name: str) -> str:
    if name == "starts_at":
        return format_instant(listing.starts_at)
    if name == "start_time":
        return f"{listing.local_start:%H:%M}"
    return listing.status.replace("rescheduled", "scheduled")
