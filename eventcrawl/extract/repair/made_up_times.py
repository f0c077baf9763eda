"""Times of day that a template made up, found out by the times that the page shows."""

from __future__ import annotations

from datetime import datetime
from zoneinfo import ZoneInfo

from eventcrawl.extract.formats import Draft
from eventcrawl.extract.formats.moments import day_of
from eventcrawl.extract.repair.shown import Shown, clocks_in
from eventcrawl.model.context import Context

_SAMPLE = 8


def drop_made_up_times(drafts: list[Draft], shown: Shown, context: Context) -> None:
    """Keep only the days, so that the hours are taken from the page, if it never shows these.

    Date pickers store a day as its noon, and PHP's `H:m` writes the month for the minutes.
    """
    starts: list[datetime] = [
        d["starts_at"] for d in drafts if isinstance(d["starts_at"], datetime)
    ]
    if len(starts) < len(drafts) or not context.timezone:
        return
    is_noon = len(starts) > 2 and all((start.hour, start.minute) == (12, 0) for start in starts)
    if not (is_noon or all(start.minute == start.month for start in starts)):
        return
    contradicted = 0
    sample = drafts[:: len(drafts) // _SAMPLE + 1]
    for draft in sample:
        start, clocks = draft["starts_at"], clocks_in(shown.around(draft["title"]))
        local = start.astimezone(ZoneInfo(context.timezone)) if start.tzinfo else start
        if clocks & {(start.hour, start.minute), (local.hour, local.minute)}:
            return
        contradicted += any(is_noon or hour in (start.hour, local.hour) for hour, _ in clocks)
    if 2 * contradicted > len(sample):
        for draft in drafts:
            start, end = draft["starts_at"], draft["ends_at"]
            draft.setdefault("metadata", {})["written_start"] = start.isoformat()
            draft["starts_at"] = start.date()
            if isinstance(end, datetime):
                draft["ends_at"] = day_of(end) if (end - start).days > 0 else None
