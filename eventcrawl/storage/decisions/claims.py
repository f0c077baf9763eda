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


def claims_of(listings: Sequence[Listing], fields: Iterable[str]) -> dict[str, list[str]]:
    """Return what the listings say of those of the fields that are TOPICS."""
    return {name: sorted({_said(x, name) for x in listings}) for name in fields if name in TOPICS}


def weigh_corrections(event: Event, ranked: Sequence[Listing], made: Sequence[Decision]) -> None:
    """End the conflicts that a person has settled, and open one where a source has news since.

    `made` holds the event's overrides, oldest first.
    """
    for name, topic in TOPICS.items():
        last = next((each for each in reversed(made) if name in each.fields), None)
        if last is None or not last.claims or name not in last.claims:
            continue
        own, conflicts = last.fields[name], dict(event.conflicts)
        conflicts.pop(topic, None)
        if {_said(x, name) for x in ranked} - {own, *last.claims[name]}:
            said = [(x.source, x.external_id, _said(x, name)) for x in ranked]
            conflicts[topic] = [
                {"source": source, "external_id": key, name: value}
                for source, key, value in (*said, (BY_HAND, last.id, own))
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
    return listing.status.replace("rescheduled", "scheduled")
