"""Dates and times as people and machines write them.

A text becomes a `sentence` of symbols by way of its language's `lexicon`. The `grammar` finds the
days and clock times in it, `timing` and `hours` choose the event's own, and `placing` and
`missing_years` put them on the calendar. `parse` runs these steps.
"""

from eventcrawl.parsing.dates.iso import parse_instant
from eventcrawl.parsing.dates.parse import parse_when, parse_when_rows
from eventcrawl.parsing.dates.shape import Shape, scan_text
from eventcrawl.parsing.dates.when import When, localize

__all__ = [
    "Shape",
    "When",
    "localize",
    "parse_instant",
    "parse_when",
    "parse_when_rows",
    "scan_text",
]
