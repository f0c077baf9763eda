"""Rules that find days."""

from __future__ import annotations

import re

from eventcrawl.parsing.dates import symbols as s
from eventcrawl.parsing.dates.customs import Order
from eventcrawl.parsing.dates.date_parts import Day, Parts
from eventcrawl.parsing.dates.grammar_rule import Match, rule
from eventcrawl.parsing.dates.other_numbers import quantity
from eventcrawl.parsing.dates.pairs import settle_pairs

_STREET_AFTER = re.compile(f" {s.STREET}(?! ?[{s.UNKNOWN}\\d])")


@rule(
    r"(?<!\d)(?:(?P<y>\d{4})(?P<gap>\. |[./-])(?P<m>1[0-2]|0?\d)(?P=gap)(?P<d><NUMBER>)(?![\d:])"
    r"|(?P<a><NUMBER>) ?(?P<mark>[./-]) ?(?P<b><NUMBER>) ?(?P=mark) ?(?P<year><YEAR>)"
    r"|<START>(?P<a2>\d\d) (?P<b2>\d\d) (?P<year2>20\d\d)(?!\d)"
    r"|(?<!\d[.:])(?P<a3><NUMBER>)(?P<mark3>[./-])(?P<b3><NUMBER>)(?P=mark3)(?P<year3>\d\d)"
    r"(?![\d:]|[./]\d| ?<HALF_DAY>| ?<HOUR_AFTER>(?! ?\d))"
    r")\.?(?: ?<YEAR_UNIT>)?",
    needs=r"\d ?[./ -] ?\d\d? ?[./ -] ?\d",
)
def numeric_date(parts: Parts, match: Match) -> str:
    """As in 2027.03.05, 5/3/2027, 05 03 2027 and 5.3.27, in the order of the pattern."""
    if match["y"]:
        return parts.add_day(
            Day(int(match["d"]), int(match["m"]), int(match["y"]), month_first=True)
        )
    first = match["a"] or match["a2"] or match["a3"]
    second = match["b"] or match["b2"] or match["b3"]
    year = match["year"] or match["year2"] or match["year3"]
    if match["year3"] and parts.order is Order.YEAR:
        return parts.add_day(Day(int(year), int(second), parts.full_year(first), month_first=True))
    mark = match["mark"] or match["mark3"]
    return parts.add_day(parts.numeric_day(int(first), int(second), mark, parts.full_year(year)))


@rule(
    r"(?P<street><STREET> ?(?:<UNKNOWN> (?=<MONTH>))?)?(?:"
    r"(?:<START>(?P<year_before>\d{4})(?:\.| ?<YEAR_UNIT>|,)?[ -]?)?"
    r"(?:(?P<month><MONTH>)[ ./-]{0,2}?(?<! -)(?<!- )(?P<day><NUMBER>)(?!\d|[:.]\d\d(?!\d))"
    r"<DAY_MARK><NO_QUANTITY>"
    r"|(?:<START>|(?<=\d/))(?P<day2><NUMBER>)<DAY_MARK>(?:[-/]| ?[,/]? ?)"
    r"(?:(?P<weekday><WEEKDAY>),? ?)?(?P<month2><MONTH>)(?<!, .))"
    r"(?:(?:[-/]|[ ,.]{0,3})(?P<year><YEAR>)(?!\.\d\d?\.\d)"
    r"|[ ,]{0,2}'(?P<short_year>\d\d)<STOP>"
    r"|(?:[-/.]| ?)(?(day2)(?P<maybe_year>\d\d)|, ?(?P<maybe_year2>\d\d))<STOP>"
    r"(?!<DAY_MARK> ?<MONTH>| ?<ORDINAL>)<NO_QUANTITY>)?"
    r"(?: ?<YEAR_UNIT>)?)",
    needs="<MONTH>",
)
def named_date(parts: Parts, match: Match) -> str:
    """As in "2027. March 5", "March 5, 2027" and "5th Fri March 27".

    Two digits after the month are a year only if it is near; else they stay for later rules.
    """
    is_before_street = match["day2"] and _STREET_AFTER.match(match.string, match.end("month2"))
    if match["street"] or is_before_street:
        return quantity(parts, match)
    month = ord(match["month"] or match["month2"]) - s.FIRST_MONTH + 1
    day = Day(int(match["day"] or match["day2"]), month, month_first=bool(match["month"]))
    year = match["year"] or match["short_year"]
    before = match["year_before"] or ""
    after = match["maybe_year"] or match["maybe_year2"] or ""
    if after and -1 <= parts.full_year(after) - parts.this_year <= 4:
        year, after = after, ""
    # In "Tour 2026, 3 May" the year belongs to the title.
    if before and not year and not match.string[: match.start()].rstrip().endswith(s.UNKNOWN):
        year, before = before, ""
    day.year = parts.full_year(year) if year else None
    parts.garbled |= match["year"] is not None and int(match["year"]) < 1950  # "3 May, 1930"
    rest = after and match.string[match.end("month2" if match["day2"] else "day") : match.end()]
    return (before and before + ",") + parts.add_day(day) + (match["weekday"] or "") + rest


@rule(
    r"(<WEEKDAY>,? ?)(\d\d)[ ,](0[1-9]|1[0-2])(?= ?,? ?(?:$|<CLOCK>|<LABEL>|<HOUR_BEFORE>))",
    needs=r"<WEEKDAY>,? ?\d\d[ ,]\d",
)
def spaced_pair(parts: Parts, match: Match) -> str:
    """As in "Fr 05 03", where the weekday vouches for the day."""
    return match[1] + parts.add_day(parts.numeric_day(int(match[2]), int(match[3]), " ", None))


@rule(r"^.*\d ?[./] ?\d.*$|^.*<WEEKDAY>,? ?\d\d?-\d.*$", needs=r"\d ?[./-] ?\d")
def pairs(parts: Parts, match: Match) -> str:
    return settle_pairs(parts, match[0])


@rule(
    r"(?<!\d)(?:<NUMBER><DAY_MARK>(?:<TO>@? ?| ?[&+/,] ?)(?:<WEEKDAY>,? ?)?){1,6}(?P<day><DAY>)",
    needs=r"\d.{0,9}<DAY>",
)
def days_before(parts: Parts, match: Match) -> str:
    """As in "3–5 May", "3 & 4 May": the earlier days share the month."""
    last = parts.day(match["day"])
    if last.month_first:
        return match[0]

    def share_month(number: Match) -> str:
        month, year = last.month, last.year
        if int(number[1]) >= 25 and last.day <= 6:  # "30.–2.11." starts in October
            month, year = (month - 1, year) if month > 1 else (12, year and year - 1)
        return parts.add_day(Day(int(number[1]), month, year))

    return re.sub(r"(\d+) ?[.°]*", share_month, match[0])


@rule(
    r"(?P<day><DAY>)(?P<more>(?:(?: ?, ?<WEEKDAY> ?,)?(?:<TO>| ?[&+/] ?|, ?(?=\d\d? ?[,&])"
    r"|(?:(?<=, \d)|(?<=, \d\d)), (?=\d\d?$))"
    r"(?:<WEEKDAY>,? ?)?<NUMBER><STOP>(?: ?<ORDINAL>|\.)?){1,6})"
    r"(?:[ ,]{1,2}(?P<year><YEAR>))?",
    needs=r"<DAY>.{1,9}\d",
)
def days_after(parts: Parts, match: Match) -> str:
    """As in "May 3–5, 2027": the later days share the month."""
    first = parts.day(match["day"])
    starts_hours = re.match(rf" ?- ?{s.CLOCK}", match.string[match.end() :])
    if not first.month_first or (starts_hours and not match["more"].startswith("-")):
        return match[0]
    if match["year"] and first.year is None:
        first.year = int(match["year"])

    def share_month(number: Match) -> str:
        return parts.add_day(Day(int(number[1]), first.month, first.year, month_first=True))

    return match["day"] + re.sub(r"(\d+) ?[.°]?", share_month, match["more"])
