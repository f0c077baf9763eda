"""Whether two listings are one event."""

from __future__ import annotations

from collections.abc import Iterable

from eventcrawl.matching.grouping import Grouping, form_groups
from eventcrawl.matching.listing_records import ListingKey, ListingRecord
from eventcrawl.matching.rulings import NO_RULINGS, VenueRulings
from eventcrawl.matching.verdicts import Comparison, judged, ruled_out


def compare_events(
    a: ListingRecord, b: ListingRecord, venues: VenueRulings = NO_RULINGS
) -> Comparison:
    if set(a.keys).isdisjoint(b.probes):
        return ruled_out("title or start differ")
    ruling = venues.ruling(a.venue.key, b.venue.key)
    if ruling is False or not (ruling or a.venue.name == b.venue.name):
        return ruled_out("the venues differ")
    return judged(1.0, "same title, start and venue")


def group_events(
    records: Iterable[ListingRecord],
    same: Iterable[tuple[ListingKey, ListingKey]] = (),
    different: Iterable[tuple[ListingKey, ListingKey]] = (),
    venues: VenueRulings = NO_RULINGS,
) -> Grouping[ListingKey]:
    by_key = {record.key: record for record in records}
    return form_groups(
        by_key, same, different, lambda a, b: compare_events(a, b, venues), lambda a, b: None
    )
