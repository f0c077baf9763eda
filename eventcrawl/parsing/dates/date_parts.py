"""The days and clock times found in a sentence."""

from __future__ import annotations

from dataclasses import dataclass, field
from datetime import tzinfo

from eventcrawl.parsing.dates import symbols as s
from eventcrawl.parsing.dates.customs import Order


@dataclass(slots=True)
class Day:
    """A day as written. Either `day` and `month` are set, or `days_ahead`, or only `weekday`."""

    day: int = 0
    month: int = 0
    year: int | None = None
    weekday: int | None = None  # 0 is Monday
    days_ahead: int | None = None  # "tomorrow" is 1
    month_first: bool = False
    weak: bool = False  # "3/4" and "tomorrow" are also a fraction and half a film title


@dataclass(slots=True)
class Clock:
    """A time as written."""

    hour: int
    minute: int = 0
    second: int = 0
    half: str | None = None  # a symbol such as PM
    exact: bool = False  # written in a way that only the 24-hour clock allows
    zone: str | tzinfo | None = None
    marked: bool = True  # by its form or a word; else it is a time only if the text is a date


@dataclass(slots=True)
class Parts:
    """A sentence whose days and clocks are replaced by symbols that index these lists."""

    text: str
    order: Order | None
    this_year: int
    zones: list[str]
    days: list[Day] = field(default_factory=list)
    clocks: list[Clock] = field(default_factory=list)
    orders_seen: set[Order] = field(default_factory=set)  # proved by a number over 12
    used_order: bool = False  # some date could be read both ways
    garbled: bool = False  # something is shaped like a date or time but cannot be one
    other_digits: int = 0  # of prices, ages and the like

    def add_day(self, day: Day) -> str:
        self.days.append(day)
        return chr(s.FIRST_DAY + len(self.days) - 1)

    def add_clock(self, hour: str, minute: str | None = None, second: str | None = None) -> str:
        clock = Clock(int(hour), int(minute or 0), int(second or 0))
        clock.exact = hour[0] == "0" or clock.hour > 12 or second is not None
        if (clock.hour, clock.minute) > (24, 0) or clock.minute > 59 or clock.second > 59:
            self.garbled = True
        self.clocks.append(clock)
        return chr(s.FIRST_CLOCK + len(self.clocks) - 1)

    def add_unmarked_clock(self, hour: str, minute: str | None = None) -> str:
        symbol = self.add_clock(hour, minute)
        self.clock(symbol).marked = False
        return symbol

    def day(self, symbol: str) -> Day:
        return self.days[ord(symbol) - s.FIRST_DAY]

    def clock(self, symbol: str) -> Clock:
        return self.clocks[ord(symbol) - s.FIRST_CLOCK]

    def numeric_day(self, first: int, second: int, separator: str, year: int | None) -> Day:
        """Return the day for two numbers, in the only possible order or else the local one."""
        if first > 12 or second > 12:
            month_first = second > 12
            # A widget may write 10/23 anywhere, but where days come first 10.23. is a slip.
            self.garbled |= month_first and separator == "." and self.order is Order.DAY
            self.orders_seen.add(Order.MONTH if month_first else Order.DAY)
        elif separator == "." and self.order is None:
            month_first = False
        else:
            self.used_order |= first != second
            month_first = self.order is Order.MONTH or (self.order is Order.YEAR and not year)
        day, month = (second, first) if month_first else (first, second)
        return Day(day, month, year, month_first=month_first)

    def full_year(self, digits: str) -> int:
        if len(digits) > 2:
            return int(digits)
        year = 2000 + int(digits)
        return year if year <= self.this_year + 20 else year - 100
