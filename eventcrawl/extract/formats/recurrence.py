"""Expand recurrence rules, with a bound on the work that any rule can cause."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from datetime import datetime, timedelta

from dateutil.rrule import rrulestr

from eventcrawl.extract.formats.limits import MAX_DESCRIPTIONS, MAX_EVENTS, check_limit
from eventcrawl.model.draft import Draft

HORIZON = timedelta(days=400)
SHORTER_HORIZONS = (300, 200, 150, 100, 60, 30)  # days; few, so that a page keeps to one of them
MAX_STARTS_A_DAY = 48
MAX_STEPS = 500_000
STEPS_FOR_EACH_RULE = 200  # more, which is what a yearly rule takes
MAX_RULES_WITH_OWN_STEPS = 5000

_CYCLE = 400  # years after which dates and weekdays repeat
_PERIOD_DAYS = {"HOURLY": 1, "DAILY": 1, "WEEKLY": 7}
_PERIOD_MONTHS = {"MONTHLY": 1, "YEARLY": 12}
_DAY_PARTS = {"BYWEEKNO", "BYYEARDAY", "BYMONTHDAY", "BYDAY"}
_PARTS = re.compile(
    r"\b(FREQ|INTERVAL|COUNT|UNTIL|WKST|BY(?:SETPOS|MONTH|MONTHDAY|YEARDAY|WEEKNO|DAY|HOUR|MINUTE"
    r"|SECOND))=([^;]+)"
)


def rule_parts(rule: str) -> dict[str, str]:
    """Split an RRULE value, leaving out empty and unknown parts."""
    return dict(_PARTS.findall(rule.upper().replace(" ", "")))


def within_limits(expand: Callable[[Expander], list[Draft]], now: datetime) -> list[Draft]:
    """Return a page's drafts, with its rules expanded as far ahead as the page's limits allow.

    If that is short of HORIZON, one more draft says so as a refusal.
    """
    for days in (HORIZON.days, *SHORTER_HORIZONS):
        expander = Expander(now, timedelta(days=days))
        try:
            drafts = expand(expander)
        except TooManyOccurrences:
            continue
        written = sum(len(draft.get("description") or "") for draft in drafts)
        if not expander.occurrences or (len(drafts) < MAX_EVENTS and written <= MAX_DESCRIPTIONS):
            break
    check_limit(expander.occurrences, MAX_EVENTS, "occurrences")
    if days < HORIZON.days:
        detail = f"the series have so many dates that they are listed only {days} days ahead"
        drafts.append({"refused": ("horizon_shortened", detail)})
    return drafts


class TooManyOccurrences(Exception):
    """The rules give more occurrences than a page may hold."""


class Expander:
    """Expands the rules of one page, which share one allowance of work."""

    def __init__(self, now: datetime, horizon: timedelta) -> None:
        self.now = now.replace(tzinfo=None)
        self.last = self.now + horizon
        self.occurrences = 0
        self._steps = 0
        self._rules = 0

    def starts(
        self, parts: dict[str, str], start: datetime, first: datetime, last: datetime
    ) -> list[datetime]:
        """Return the rule's starts from `first` to `last`. All are naive wall times.

        The caller folds UNTIL into `last`. Raises ValueError for a rule that is invalid or too
        dense to be an event, and CrawlError when the page's steps are spent.
        """
        _check(parts)
        if last < max(start, first):
            return []
        count = int(parts.get("COUNT", 0))
        if count <= 0 or _once_a_period(parts, start):
            parts, start, periods = _skip_ahead(parts, start, first)
            if 0 < count <= periods:
                return []
            count -= periods
        self._rules += 1
        if self._rules <= MAX_RULES_WITH_OWN_STEPS:
            self._steps -= STEPS_FOR_EACH_RULE
        starts = []
        for number, moment in enumerate(self._walk(parts, start, last), 1):
            if moment >= first:
                starts.append(moment)
            if number == count:
                break
        self.occurrences += len(starts)
        if self.occurrences > MAX_EVENTS:
            raise TooManyOccurrences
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


def _once_a_period(parts: dict[str, str], start: datetime) -> bool:
    """Whether every period has exactly one start, so that COUNT is known without counting."""
    if any(name.startswith("BY") for name in parts):
        return False
    is_leap_day = (start.month, start.day) == (2, 29)
    return {"MONTHLY": start.day <= 28, "YEARLY": not is_leap_day}.get(parts["FREQ"], True)


def _skip_ahead(
    parts: dict[str, str], start: datetime, first: datetime
) -> tuple[dict[str, str], datetime, int]:
    """Return the same rule begun just before `first`, and how many periods that leaves out."""
    frequency, interval = parts["FREQ"], int(parts.get("INTERVAL", 1))
    if frequency in _PERIOD_DAYS:
        period = timedelta(days=_PERIOD_DAYS[frequency] * interval)
        periods = max(0, (first - start) // period - 1)
        return parts, start + period * periods, periods * (24 if frequency == "HOURLY" else 1)
    months = _PERIOD_MONTHS[frequency]
    begun, wanted = ((day.year * 12 + day.month - 1) // months for day in (start, first))
    periods = (wanted - begun) // interval
    if periods <= 0:
        return parts, start, 0
    if not _DAY_PARTS & parts.keys():  # the rule takes these from its start, which is to move
        implied = {"BYMONTH": str(start.month)} if frequency == "YEARLY" else {}
        parts = implied | parts | {"BYMONTHDAY": str(start.day)}
    year, month = divmod((begun + periods * interval) * months, 12)
    return parts, start.replace(year=year, month=month + 1, day=1), periods
