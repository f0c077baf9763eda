"""Rules that take prices, phone numbers, ages and room numbers out of a sentence."""

from __future__ import annotations

from eventcrawl.parsing.dates import symbols as s
from eventcrawl.parsing.dates.date_parts import Parts
from eventcrawl.parsing.dates.grammar_rule import Match, rule


def quantity(parts: Parts, match: Match) -> str:
    """Replace a number with an ordinary word."""
    parts.other_digits += sum(map(str.isdigit, match[0]))
    return f",{s.UNKNOWN},"


# Prices, phone numbers and ages, where no date could look like them.
unmistakable = rule(
    r"(?<!\d)<CURRENCY><AMOUNT>(?:-<AMOUNT>(?![\d:]| ?<HALF_DAY>))?"
    r"|\+(?![01]\d[034][05](?!\d))\d(?:[ -]?\d){7,}|(?<![\d.])\d{5,}(?:-\d+)?"
    r"|<START>(?:0\d([. -])\d\d(?:\1\d\d){3}"
    r"|\d{3}(?:, ?|[ .-])\d{3}[ .-]\d{2,4}|\d{3}-\d{4}|24/7)<STOP>"
    r"|<START>\d\d?\+(?!\d)",
    needs=r"[$+]|\d{5}|\d\d[ ./-]\d\d[ .-]\d\d[ .-]|(?<!\d)\d{3}[ .,-]|24/7",
)(quantity)

# "12 €" and "room 12", which must wait until a month has claimed its day and year.
beside_a_unit = rule(
    r"<START><AMOUNT>(?:<TO><AMOUNT>)?(?:,-)? ?(?:<UNIT>|<CURRENCY>)|<CURRENCY> ?<AMOUNT>"
    r"|<COUNTER>[: ]{0,2}\d+(?:-\d+)?<STOP>|\+ ?\d+ ?<UNKNOWN>",
    needs="[<UNIT><CURRENCY><COUNTER>+]",
)(quantity)
