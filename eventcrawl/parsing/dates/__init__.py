"""Dates and times as people and machines write them.

A text becomes a `sentence` of symbols by way of its language's `lexicon`. The `grammar` finds the
days and clock times in it, `timing` and `hours` choose the event's own, and `placing` and
`missing_years` put them on the calendar. `parse` runs these steps. `clocks`, `shape` and `mentions`
ask the grammar smaller questions, and what programs write is read by `machine` alone.
"""

from eventcrawl.parsing.dates.clocks import clocks_in, read_clock
from eventcrawl.parsing.dates.machine import (
    Moment,
    day_of,
    parse_instant,
    place_moment,
    read_moment,
)
from eventcrawl.parsing.dates.mentions import DateMention, find_mentions
from eventcrawl.parsing.dates.parse import parse_listed_days, parse_when, parse_when_rows
from eventcrawl.parsing.dates.shape import Shape, scan_text
from eventcrawl.parsing.dates.when import When, localize

__all__ = [
    "DateMention",
    "Moment",
    "Shape",
    "When",
    "clocks_in",
    "day_of",
    "find_mentions",
    "localize",
    "parse_instant",
    "parse_listed_days",
    "parse_when",
    "parse_when_rows",
    "place_moment",
    "read_clock",
    "read_moment",
    "scan_text",
]
