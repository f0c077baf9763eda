"""Whether two venue listings are one place."""

from __future__ import annotations

from collections.abc import Iterable

from eventcrawl.matching.grouping import Grouping, form_groups
from eventcrawl.matching.venue_records import VenueRecord
from eventcrawl.matching.verdicts import Comparison, judged, ruled_out


def compare_venues(a: VenueRecord, b: VenueRecord) -> Comparison:
    if set(a.keys).isdisjoint(b.probes):
        return ruled_out("the names differ")
    return judged(1.0, "same name")


def group_venues(
    records: Iterable[VenueRecord],
    same: Iterable[tuple[str, str]] = (),
    different: Iterable[tuple[str, str]] = (),
) -> Grouping[str]:
    by_key = {record.key: record for record in records}
    return form_groups(by_key, same, different, compare_venues, lambda a, b: None)
