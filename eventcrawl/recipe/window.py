"""The days that a run asks for."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from typing import Any
from zoneinfo import ZoneInfo

DAY = timedelta(days=1)
WINDOW_NAMES = frozenset(("first_day", "last_day", "window_start", "window_end", "window_days"))


class Period(date):
    """The first day of a day or a month, with parts that placeholders reach as `{day.offset}`."""

    parts: dict[str, Any]
    form: str

    @classmethod
    def of(cls, day: date, form: str, **parts: Any) -> Period:
        period = cls(day.year, day.month, day.day)
        period.form, period.parts = form, parts
        return period

    def __str__(self) -> str:
        return self.strftime(self.form)


@dataclass(frozen=True)
class Window:
    """Local days, both included."""

    first: date
    last: date
    zone: str

    @classmethod
    def ahead(cls, now: datetime, days: int, zone: str) -> Window:
        today = now.astimezone(ZoneInfo(zone)).date()
        return cls(today, today + days * DAY, zone)

    @property
    def span(self) -> tuple[datetime, datetime]:
        """The first and the last second, in UTC."""
        start, end = (
            datetime.combine(day, time(), ZoneInfo(self.zone)).astimezone(UTC)
            for day in (self.first, self.last + DAY)
        )
        return start, end - timedelta(seconds=1)

    def values(self) -> dict[str, Any]:
        start, end = self.span
        return {
            "first_day": self.first,
            "last_day": self.last,
            "window_start": start,
            "window_end": end,
            "window_days": (self.last - self.first).days + 1,
        }

    def days(self) -> list[Period]:
        count = (self.last - self.first).days + 1
        return [Period.of(self.first + n * DAY, "%Y-%m-%d", offset=n) for n in range(count)]

    def months(self) -> list[Period]:
        firsts = sorted({date(day.year, day.month, 1) for day in self.days()})
        return [
            Period.of(
                day,
                "%Y-%m",
                offset=n,
                first_day=day,
                last_day=(day + 31 * DAY).replace(day=1) - DAY,
            )
            for n, day in enumerate(firsts)
        ]

    def halves(self) -> list[Window]:
        """Return the window split in two, or nothing if it is a single day."""
        if self.first == self.last:
            return []
        middle = self.first + (self.last - self.first).days // 2 * DAY
        return [Window(self.first, middle, self.zone), Window(middle + DAY, self.last, self.zone)]
