"""Times that a template made up or put in the wrong zone, corrected by those the page shows."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from datetime import UTC, datetime, time, timedelta
from itertools import pairwise
from zoneinfo import ZoneInfo

from eventcrawl.extract.repair.shown import Shown
from eventcrawl.model.context import Context
from eventcrawl.model.draft import Draft
from eventcrawl.parsing.countries import zone_of_country
from eventcrawl.parsing.dates import day_of, parse_when
from eventcrawl.parsing.text import fold

Fault = Callable[[datetime, ZoneInfo], datetime]

_SAMPLE = 8
_NIGHT = range(1, 7)


def _as_written(moment: datetime, zone: ZoneInfo) -> datetime:
    return moment.astimezone(zone) if moment.tzinfo else moment


def _stamped_on_wall_time(moment: datetime, zone: ZoneInfo) -> datetime:
    return moment.replace(tzinfo=None)


def _left_in_utc(moment: datetime, zone: ZoneInfo) -> datetime:
    return moment.replace(tzinfo=UTC).astimezone(zone)


def _converted_twice(moment: datetime, zone: ZoneInfo) -> datetime:
    return (moment.astimezone(UTC) if moment.tzinfo else moment).replace(tzinfo=None)


def _without_pm(moment: datetime, zone: ZoneInfo) -> datetime:
    wall = moment.replace(tzinfo=None)
    return wall + timedelta(hours=12) if 0 < wall.hour < 12 else wall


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
        start, clocks = draft["starts_at"], shown.clocks(shown.around(draft["title"] or ""))
        local = start.astimezone(ZoneInfo(context.timezone)) if start.tzinfo else start
        if clocks & {_clock_of(start), _clock_of(local)}:
            return
        contradicted += any(is_noon or clock.hour in (start.hour, local.hour) for clock in clocks)
    if 2 * contradicted > len(sample):
        for draft in drafts:
            start, end = draft["starts_at"], draft["ends_at"]
            draft.setdefault("metadata", {})["written_start"] = start.isoformat()
            draft["starts_at"] = start.date()
            if isinstance(end, datetime):
                draft["ends_at"] = day_of(end) if (end - start).days > 0 else None


def correct_offsets(drafts: list[Draft], shown: Shown, context: Context) -> None:
    """Move times by their offset if the page shows them so, and not as they are written.

    One template writes a whole page, so a sample of its events decides for all.
    """
    timed = [
        (draft, ZoneInfo(name))
        for draft in drafts
        if isinstance(draft["starts_at"], datetime)
        and (name := draft.get("timezone") or context.timezone)
    ]
    suspects = [(draft, zone, _possible_faults(draft, zone, context)) for draft, zone in timed]
    suspects = [suspect for suspect in suspects if suspect[2]]
    votes: Counter[Fault] = Counter()
    for draft, zone, faults in suspects[:: len(suspects) // _SAMPLE + 1]:
        votes.update(_confirmed(draft, zone, faults, shown, context))
    fault = max(votes, key=votes.__getitem__, default=_as_written)
    if votes[fault] <= 2 * votes[_as_written]:
        # Midnight UTC throughout is how a database writes a day with no time.
        if votes[_as_written] or not _are_days(drafts, [suspect[1] for suspect in suspects]):
            return
        fault = _stamped_on_wall_time
    for draft, zone, faults in suspects:
        if fault in faults:
            draft.setdefault("metadata", {})["written_start"] = draft["starts_at"].isoformat()
            for key in ("starts_at", "ends_at"):
                if isinstance(draft.get(key), datetime):
                    draft[key] = fault(draft[key], zone)


def _confirmed(
    draft: Draft, zone: ZoneInfo, faults: list[Fault], shown: Shown, context: Context
) -> list[Fault]:
    """Return the readings of the event's times that the text around its title bears out best."""
    pieces = shown.around(draft["title"] or "")
    clocks = shown.clocks(pieces)
    moments = [draft[key] for key in ("starts_at", "ends_at") if isinstance(draft[key], datetime)]

    if not clocks:
        return []

    def seen(fault: Fault) -> list[bool]:
        return [_clock_of(fault(moment, zone)) in clocks for moment in moments]

    written = seen(_as_written)
    better = [
        fault
        for fault in faults
        if seen(fault)[0]
        and sum(seen(fault)) > sum(written)
        # A server that renders in UTC shows American evenings as small hours.
        and fault(moments[0], zone).hour not in _NIGHT
    ]
    if _without_pm in better and not written[0]:
        return [_without_pm]
    if _is_consistent(moments[0], zone):  # a sound-looking time needs both of its ends moved
        better = [fault for fault in better if seen(fault) == [True, True]]
    if better and len(clocks) == 1 and _shows_doors(pieces, shown, zone, context):
        return []  # doors open an hour or two early, which is also the size of many offsets
    return better or ([_as_written] if written[0] else [])


def _shows_doors(pieces: list[str], shown: Shown, zone: ZoneInfo, context: Context) -> bool:
    """Whether the first time among the pieces is that of the doors."""
    timed = (pair for pair in pairwise(["", *pieces]) if shown.clocks([pair[1]]))
    label, clock = next(timed, ("", ""))
    readings = (
        parse_when(option, timezone=zone.key, language=context.language, now=context.now)
        for option in (clock, f"{context.now:%F} {clock}", f"{context.now:%F} {label} {clock}")
    )
    return any(when and when.doors_at for when in readings)


def _possible_faults(draft: Draft, zone: ZoneInfo, context: Context) -> list[Fault]:
    start: datetime = draft["starts_at"]
    is_morning = 0 < start.hour < 12 and (start.tzinfo is None or _is_consistent(start, zone))
    return _offset_faults(draft, zone, context) + [_without_pm] * is_morning


def _offset_faults(draft: Draft, zone: ZoneInfo, context: Context) -> list[Fault]:
    start: datetime = draft["starts_at"]
    if start.tzinfo is None:
        return [_left_in_utc] if zone.utcoffset(start) else []
    if _is_consistent(start, zone):
        has_end = isinstance(draft["ends_at"], datetime)
        return [_left_in_utc, _converted_twice] if has_end and start.utcoffset() else []
    is_wrong = start.utcoffset() == timedelta() or _is_local(draft, zone, context)
    return [_stamped_on_wall_time] if is_wrong else []


def _is_consistent(start: datetime, zone: ZoneInfo) -> bool:
    return start.tzinfo is not None and start.astimezone(zone).utcoffset() == start.utcoffset()


def _is_local(draft: Draft, zone: ZoneInfo, context: Context) -> bool:
    """False where another offset may simply be right: on a tour, or across a wide country."""
    venue = draft.get("venue_data") or {}
    if draft.get("timezone") or zone_of_country(venue.get("country")) == zone.key:
        return True
    if city := venue.get("city"):
        return fold(city) == fold(context.city or "")
    if not (venue.get("name") or venue.get("address") or venue.get("written")):
        return True
    start = draft["starts_at"]
    seasons = {zone.utcoffset(datetime(start.year, month, 1)) for month in (1, 7)}
    return start.utcoffset() in seasons and zone_of_country(context.country) == zone.key


def _are_days(drafts: list[Draft], zones: list[ZoneInfo]) -> bool:
    """Whether every start is midnight UTC and means a day, rather than an American evening."""
    starts = [draft["starts_at"] for draft in drafts]
    if len(starts) < 2 or not zones:
        return False
    if not all(
        isinstance(start, datetime) and start.timetz() == time(tzinfo=UTC) for start in starts
    ):
        return False
    ends = [draft["ends_at"] for draft in drafts if isinstance(draft["ends_at"], datetime)]
    if ends:
        return all(not time() < end.time() < time(23, 59) for end in ends)
    return not 17 <= starts[0].astimezone(zones[0]).hour <= 21 or len(starts) > 5


def _clock_of(moment: datetime) -> time:
    return time(moment.hour, moment.minute)
