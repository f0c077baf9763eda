"""Finding silent breakage: a run that ended well, but is unlike its source's earlier runs."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import timedelta
from statistics import median, median_low

from eventcrawl.model.failures import Cause
from eventcrawl.operations.schedule.timetable import window_days
from eventcrawl.storage.crawls.runs import StoredRun

BASELINE = 5
"""How many sound runs a run is compared with."""

ACCEPTED_AFTER = 10
"""How many odd runs in a row make the new normal."""

FEW = 5
"""Fewer listings than this prove nothing."""

NIGHT = range(6)

# Fields whose loss a reader would notice. Flags such as sold_out come and go by themselves.
_WATCHED = (
    "description source_url ticket_url image_url ends_at min_price category performers"
    " venue_data.address venue_data.latitude"
).split()


@dataclass(frozen=True, slots=True)
class Finding:
    cause: str
    message: str


def drift(runs: list[StoredRun]) -> list[Finding]:
    """Return how the newest of a series' healthy runs differs from the normal ones before it.

    Abnormal runs stay out of the baseline, so a source that stays broken stays reported.
    """
    newest = runs[0]
    kind = (newest.report.complete, window_days(newest.window))
    sound: list[StoredRun] = []
    odd: list[StoredRun] = []
    findings: list[Finding] = []
    for run in reversed(runs):
        if run.outcome != "ok" or (run.report.complete, window_days(run.window)) != kind:
            continue
        if len(odd) >= ACCEPTED_AFTER:
            sound, odd = odd, []
        before = sound[-BASELINE:]
        checks = (_fewer, _emptier, _nearer, _at_night) if before else (_at_night,)
        findings = [finding for check in checks for finding in check(run, before)]
        findings += _shifted(run, before, any(map(_has_moved, odd)))
        if findings:
            odd.append(run)
        else:
            sound.append(run)
            odd = []
    return findings


def _found(run: StoredRun) -> int:
    return run.report.counts["processed"]


def _fewer(run: StoredRun, before: list[StoredRun]) -> Iterator[Finding]:
    usual, found = median_low(map(_found, before)), _found(run)
    promised = before[-1].report.furthest
    if run.report.cause is Cause.EMPTY:
        if _found(before[-1]) > 2 and promised and promised > run.started_at + timedelta(days=1):
            had = f"it had {_found(before[-1])} listings, up to {promised:%Y-%m-%d}"
            yield Finding(Cause.EMPTY.value, f"{run.report.message}, but {had}")
    # A programme that runs out as its shows pass, such as a festival's, loses nothing.
    elif usual >= FEW and 2 * found < min(usual, _still_expected(before[-1], run)):
        yield Finding("fewer_rows", f"found {found} listings, against a usual {usual}")


def _still_expected(earlier: StoredRun, run: StoredRun) -> float:
    """How many of an earlier run's listings are still to come, were they evenly spread."""
    if (horizon := _horizon(earlier)) <= 0:
        return 0
    passed = (run.started_at - earlier.started_at) / timedelta(days=1) / horizon
    return _found(earlier) * (1 - passed)


def _emptier(run: StoredRun, before: list[StoredRun]) -> Iterator[Finding]:
    earlier = [_shares(each) for each in before if _found(each) >= FEW]
    if _found(run) < FEW or not earlier:
        return
    lost = [
        f"{name} is in {share:.0%} of listings, against a usual {usual:.0%}"
        for name, share in _shares(run).items()
        if (usual := median(each[name] for each in earlier)) >= 0.5 and share < usual / 3
    ]
    if lost:
        yield Finding("field_missing", "; ".join(lost))


def _shares(run: StoredRun) -> dict[str, float]:
    counts = {name: run.report.filled[name] for name in _WATCHED}
    counts["a start time"] = run.report.start_hours.total()
    return {name: count / _found(run) for name, count in counts.items()}


def _horizon(run: StoredRun) -> float:
    furthest = run.report.furthest
    return (furthest - run.started_at) / timedelta(days=1) if furthest else 0


def _nearer(run: StoredRun, before: list[StoredRun]) -> Iterator[Finding]:
    furthest = run.report.furthest
    earlier = [each.report.furthest for each in before if each.report.furthest]
    if not furthest or not earlier or _found(before[-1]) < FEW:
        return
    usual = median_low(earlier)
    if usual - furthest > timedelta(days=7) and 3 * _horizon(run) < median(map(_horizon, before)):
        message = f"its dates end on {furthest:%Y-%m-%d}, and used to reach {usual:%Y-%m-%d}"
        yield Finding("horizon_shrank", message)


def _has_moved(run: StoredRun) -> tuple[int, int] | None:
    """Return the hours by which most stored starts moved together, and how many did."""
    for minutes, count in run.report.shifts.most_common(1):
        if minutes % 60 == 0 and count >= 3 and 2 * count >= run.report.start_hours.total():
            return minutes // 60, count
    return None


def _shifted(run: StoredRun, before: list[StoredRun], had_moved: bool) -> list[Finding]:
    """Report a shift of start times, seen in moved listings or in the spread of start hours."""
    advice = "check the site and the recipe's timezone"
    if not had_moved and (moved := _has_moved(run)):
        return [Finding("times_shifted", f"{moved[1]} starts moved by {moved[0]:+} h; {advice}")]
    hours = run.report.start_hours
    usual = sum((each.report.start_hours for each in before), Counter[int]())
    if min(hours.total(), usual.total()) < FEW or _overlap(hours, usual, 0) > 0.5:
        return []
    best = max(range(-11, 13), key=lambda by: _overlap(hours, usual, by))
    if _overlap(hours, usual, best) < 0.85:
        return []
    return [Finding("times_shifted", f"starts are {best:+} h from their usual hours; {advice}")]


def _overlap(hours: Counter[int], usual: Counter[int], by: int) -> float:
    total, usual_total = hours.total(), usual.total()
    return sum(min(n / total, usual[(hour - by) % 24] / usual_total) for hour, n in hours.items())


def _at_night(run: StoredRun, before: list[StoredRun]) -> Iterator[Finding]:
    hours = run.report.start_hours
    # With nothing to compare with, midnight may be a club's real hour.
    night = sum(hours[hour] for hour in (NIGHT if before else NIGHT[1:]))
    if hours.total() < FEW or 2 * night < hours.total():
        return
    usual = sum((each.report.start_hours for each in before), Counter[int]())
    if 4 * sum(usual[hour] for hour in NIGHT) <= usual.total():
        where = f"{night} of {hours.total()} starts fall between midnight and 06:00"
        yield Finding("night_starts", f"{where}; check the times and the recipe's timezone")
