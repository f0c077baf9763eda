"""Expand recurrence rules, with a bound on the work that any rule can cause."""

from __future__ import annotations

import re
from collections.abc import Iterator
from datetime import datetime, timedelta

from dateutil.rrule import rrulestr

from eventcrawl.extract.formats.limits import MAX_EVENTS, check_limit

HORIZON = timedelta(days=400)
MAX_STARTS_A_DAY = 48
MAX_STEPS = 500_000

_CYCLE = 400  # years after which dates and weekdays repeat
_PERIOD_DAYS = {"HOURLY": 1, "DAILY": 1, "WEEKLY": 7}
_PARTS = re.compile(
    r"\b(FREQ|INTERVAL|COUNT|UNTIL|WKST|BY(?:SETPOS|MONTH|MONTHDAY|YEARDAY|WEEKNO|DAY|HOUR|MINUTE"
    r"|SECOND))=([^;]+)"
)


def rule_parts(rule: str) -> dict[str, str]:
    """Split an RRULE value, leaving out empty and unknown parts."""
    return dict(_PARTS.findall(rule.upper().replace(" ", "")))


class Expander:
    """Expands the rules of one page, which share one allowance of work."""

    def __init__(self) -> None:
        self._steps = 0
        self._occurrences = 0

    def starts(
        self, parts: dict[str, str], start: datetime, first: datetime, last: datetime
    ) -> list[datetime]:
        """Return the rule's starts from `first` to `last`. All are naive wall times.

        The caller folds UNTIL into `last`. Raises ValueError for a rule that is invalid or too
        dense to be an event, and CrawlError when the page's allowance is spent.
        """
        _check(parts)
        if last < max(start, first):
            return []
        count = int(parts.get("COUNT", 0))
        if count <= 0:
            start = _skip_ahead(parts, start, first)
        starts = []
        for number, moment in enumerate(self._walk(parts, start, last), 1):
            if moment >= first:
                starts.append(moment)
            if number == count:
                break
        self._occurrences += len(starts)
        check_limit(self._occurrences, MAX_EVENTS, "occurrences")
        return starts

    def _walk(self, parts: dict[str, str], start: datetime, last: datetime) -> Iterator[datetime]:
        # dateutil searches for a rule's next match up to the year 9999, whatever UNTIL says, and
        # cannot be interrupted, which is why recurring-ical-events cannot be guarded from outside.
        # Running the rule in the calendar's last whole cycle keeps that search short.
        shift = (9999 - last.year) // _CYCLE * _CYCLE
        reached = start.replace(year=start.year + shift)
        rule = ";".join(f"{k}={v}" for k, v in parts.items() if k not in ("COUNT", "UNTIL"))
        try:
            for shifted in rrulestr(rule, dtstart=reached):
                self._spend(3 + (shifted - reached).days // _PERIOD_DAYS.get(parts["FREQ"], 7))
                reached = shifted
                moment = shifted.replace(year=shifted.year - shift)
                if moment > last:
                    return
                yield moment
        except (IndexError, TypeError) as error:  # such as the 99th Monday
            raise ValueError(error) from None
        self._spend((datetime.max - reached).days)

    def _spend(self, steps: int) -> None:
        self._steps += steps
        check_limit(self._steps, MAX_STEPS, "steps of recurrence rules to search")


def _check(parts: dict[str, str]) -> None:
    frequency = parts.get("FREQ")
    if frequency not in ("HOURLY", "DAILY", "WEEKLY", "MONTHLY", "YEARLY"):
        raise ValueError(f"FREQ={frequency} is not read")
    if not 0 < int(parts.get("INTERVAL", 1)) <= 1000:
        raise ValueError("INTERVAL must be from 1 to 1000")
    if max(value.count(",") for value in parts.values()) > 61:
        raise ValueError("too many values")
    if "BYSETPOS" in parts and (
        frequency in ("HOURLY", "DAILY") or parts["BYSETPOS"].count(",") > 5
    ):
        raise ValueError("this BYSETPOS is not read")
    daily = 24 if frequency == "HOURLY" and "BYHOUR" not in parts else 1
    for name in ("BYHOUR", "BYMINUTE", "BYSECOND"):
        daily *= parts.get(name, "").count(",") + 1
    if daily > MAX_STARTS_A_DAY:
        raise ValueError(f"over {MAX_STARTS_A_DAY} starts a day")


def _skip_ahead(parts: dict[str, str], start: datetime, first: datetime) -> datetime:
    """Move the start by whole periods to just before `first`, where periods have one length."""
    if parts["FREQ"] not in _PERIOD_DAYS:
        return start
    period = timedelta(days=_PERIOD_DAYS[parts["FREQ"]] * int(parts.get("INTERVAL", 1)))
    return start + period * max(0, (first - start) // period - 1)
