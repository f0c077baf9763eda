"""Find the days and clock times in a sentence.

Rules run from the most certain to the least, and each replaces what it has understood with one
symbol. "Oct 3 - 8pm" is thus no range of hours: the month has already taken the 3.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from datetime import timedelta, timezone
from functools import partial

from eventcrawl.parsing.dates import symbols as s
from eventcrawl.parsing.dates.customs import Order
from eventcrawl.parsing.dates.pairs import settle_pairs
from eventcrawl.parsing.dates.parts import Day, Parts
from eventcrawl.parsing.dates.sentence import Sentence

Match = re.Match[str]
Action = Callable[[Parts, Match], str]

_FRAGMENTS = {
    **{name: re.escape(value) if len(value) == 1 else value
       for name, value in vars(s).items() if name.isupper() and isinstance(value, str)},
    "START": r"(?<!\d)(?<!\d[.:/])",  # not the tail of another number
    "STOP": r"(?!\d|[.:/]\d)",
    "NUMBER": r"\d\d?",
    "YEAR": r"\d{4}(?![\d:])",
    "AMOUNT": r"\d+(?:[.,]\d+)?",
    "DAY_MARK": rf"(?: ?{s.ORDINAL}|\.{s.ORDINAL}?)?",
    "TO": rf" ?(?:[{s.DASH}{s.UNTIL}] ?){{1,2}}",
    "NO_QUANTITY": rf"(?! ?(?:{s.UNIT}|\$(?! ?\d)))",
}  # fmt: skip
_STREET_AFTER = re.compile(f" {s.STREET}(?! ?[{s.UNKNOWN}\\d])")
_RULES: list[tuple[re.Pattern[str] | None, re.Pattern[str], Action]] = []


def _compile(pattern: str) -> re.Pattern[str]:
    return re.compile(re.sub(r"<([A-Z_]+)>", lambda name: _FRAGMENTS[name[1]], pattern))


def _rule(pattern: str, needs: str | None = None) -> Callable[[Action], Action]:
    """Add a rule. `<NAME>` is a symbol or fragment; `needs` is a quick test for skipping it."""

    def register(action: Action) -> Action:
        _RULES.append((_compile(needs) if needs else None, _compile(pattern), action))
        return action

    return register


def find_parts(sentence: Sentence, order: Order | None, this_year: int) -> Parts:
    parts = Parts(sentence.text, order, this_year, sentence.zones)
    text = parts.text
    for needs, pattern, action in _RULES:
        if needs is None or needs.search(text):
            text = pattern.sub(partial(action, parts), text)
    parts.text = text
    return parts


def _quantity(parts: Parts, match: Match) -> str:
    parts.other_digits += sum(map(str.isdigit, match[0]))
    return f",{s.UNKNOWN},"


@_rule(r"<BETWEEN>(?:([^&<UNKNOWN>]{1,14})&)?", needs="<BETWEEN>")
def _between(parts: Parts, match: Match) -> str:
    return match[1].strip() + s.DASH if match[1] else ""


@_rule(
    r"(<NUMBER>(?:[.:]\d\d)? ?<HALF_DAY>? ?)<DOORS_THEN_SHOW>(?= ?<NUMBER>(?:[.:]\d\d| ?<PM>))"
    r"|<DOORS_THEN_SHOW>",
    needs="<DOORS_THEN_SHOW>",
)
def _doors_then_show(parts: Parts, match: Match) -> str:
    return f"{s.DOORS}{match[1]},{s.SHOW}" if match[1] else s.UNKNOWN


@_rule(r"(<LABEL> ?/ ?<LABEL>[ :]*)(<NUMBER>)/(<NUMBER>)<STOP>", needs="<LABEL> ?/")
def _two_labelled_hours(parts: Parts, match: Match) -> str:
    """Doors/show: 7/8pm."""
    return f"{match[1]}{parts.add_clock(match[2])}/{parts.add_clock(match[3])}"


# Prices, phone numbers and ages, where no date could look like them.
_rule(
    r"(?<!\d)<CURRENCY><AMOUNT>(?:-<AMOUNT>(?![\d:]| ?<HALF_DAY>))?"
    r"|\+(?![01]\d[034][05](?!\d))\d(?:[ -]?\d){7,}|(?<![\d.])\d{5,}(?:-\d+)?"
    r"|<START>(?:0\d([. -])\d\d(?:\1\d\d){3}"
    r"|\d{3}(?:, ?|[ .-])\d{3}[ .-]\d{2,4}|\d{3}-\d{4}|24/7)<STOP>"
    r"|<START>\d\d?\+(?!\d)",
    needs=r"[$+]|\d{5}|\d\d[ ./-]\d\d[ .-]\d\d[ .-]|(?<!\d)\d{3}[ .,-]|24/7",
)(_quantity)


@_rule(
    r"(?<!\d)(?:(?P<y>\d{4})(?P<gap>\. |[./-])(?P<m>1[0-2]|0?\d)(?P=gap)(?P<d><NUMBER>)(?![\d:])"
    r"|(?P<a><NUMBER>) ?(?P<mark>[./-]) ?(?P<b><NUMBER>) ?(?P=mark) ?(?P<year><YEAR>)"
    r"|<START>(?P<a2>\d\d) (?P<b2>\d\d) (?P<year2>20\d\d)(?!\d)"
    r"|(?<!\d[.:])(?P<a3><NUMBER>)(?P<mark3>[./-])(?P<b3><NUMBER>)(?P=mark3)(?P<year3>\d\d)"
    r"(?![\d:]|[./]\d| ?<HALF_DAY>| ?<HOUR_AFTER>(?! ?\d))"
    r")\.?(?: ?<YEAR_UNIT>)?",
    needs=r"\d ?[./ -] ?\d\d? ?[./ -] ?\d",
)
def _numeric_date(parts: Parts, match: Match) -> str:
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


@_rule(
    r"(?<=\d:\d\d)(?P<zone> ?<ZONE>)?(?: ?(?P<sign>\+|(?<=<ZONE>)-|-(?=[01]\d[034][05]\b)"
    r"|(?<=:\d\d:\d\d)-(?=(?:0\d|1[0-2]):\d\d(?!:)))(?P<h>1[0-4]|0?\d)"
    r"(?::?(?P<m>[034][05])|(?(zone)|(?!)))(?![\d:]))"
    r"|(?<=[<AM><PM><HOUR_AFTER>]),? ?<ZONE> ?(?P<sign2>[+-])(?P<h2>1[0-4]|0?\d)(?::(?P<m2>\d\d))?"
    r"(?![\d:]| ?<HALF_DAY>)",
    needs=r"\+|<ZONE>-|:\d\d ?-[01]\d[034]|:\d\d:\d\d-",
)
def _offset(parts: Parts, match: Match) -> str:
    written = re.search(s.ZONE, match[0])
    if written and parts.zones[ord(written[0]) - s.FIRST_ZONE] not in ("UTC", "GMT"):
        return match[0]
    hours, minutes = match["h"] or match["h2"], match["m"] or match["m2"] or "0"
    parts.zones = [*parts.zones, f"{match['sign'] or match['sign2']}{hours}:{minutes}"]
    return chr(s.FIRST_ZONE + len(parts.zones) - 1)


@_rule(
    r"(?<!\d)(<NUMBER>)(?:(?: ?<HOUR_AFTER>)?:| : (?=\d\d(?!:))| :(?=30))(\d\d)"
    r"(?::(\d\d)(?:\.\d{3,})?)?(?!\d)",
    needs=":",
)
def _clock_with_colon(parts: Parts, match: Match) -> str:
    return parts.add_clock(*match.groups())


@_rule(
    r"<START>(<NUMBER>)(?:<HOUR_AFTER>(\d\d)(?!\d)| ?<HOUR_AFTER> ?([0-5][05])<STOP>"
    r"(?!<DAY_MARK> ?<MONTH>|\.|<TO><NUMBER><DAY_MARK> ?<MONTH>| ?[<HOUR_AFTER><CURRENCY>]))"
    r"(?: ?<UNIT>)?",
    needs="<HOUR_AFTER> ?\\d",
)
def _clock_with_minutes(parts: Parts, match: Match) -> str:
    return parts.add_clock(match[1], match[2] or match[3]) + s.HOUR_AFTER


@_rule(
    r"(?:<START>|(?<=\d[.:]\d\d/))(<NUMBER>)(?:(?:\.|[,'](?=\d\d ?<HOUR_AFTER>))(\d\d))?"
    r"(?= ?(?:<HALF_DAY>|<HOUR_AFTER>))"
    r"|<START>([012]?\d)([0-5][05])(?=<HALF_DAY>| ?<HOUR_AFTER>(?! ?[\d\ue400-\ue5ff]))"
    r"|<START>(\d)([0-5][05])(?= <HALF_DAY>)",
    needs=r"\d ?(?:<HALF_DAY>|<HOUR_AFTER>)",
)
@_rule(
    r"(?<=<HOUR_BEFORE>):? ?(?:(<NUMBER>)(?:[.,](\d\d))?|([012]\d)([0-5][05]))"
    r"(?!\d|\.\d|<DAY_MARK> ?<MONTH>(?! ?\d\d?(?!\d))| ?<ORDINAL>)<NO_QUANTITY>",
    needs=r"<HOUR_BEFORE>:? ?\d",
)
def _marked_clock(parts: Parts, match: Match) -> str:
    return parts.add_clock(*filter(None, match.groups()))


@_rule(r"(?:(?:<START>12|(<CLOCK>)) ?)?([<NOON><MIDNIGHT>])", needs="[<NOON><MIDNIGHT>]")
def _noon_or_midnight(parts: Parts, match: Match) -> str:
    if match[1] and parts.clock(match[1]).hour not in (0, 12, 24):
        return match[1] + (s.PM if match[2] == s.NOON and parts.clock(match[1]).hour < 4 else "")
    minutes = parts.clock(match[1]).minute if match[1] else 0
    symbol = parts.add_clock("12" if match[2] == s.NOON else "24")
    parts.clock(symbol).exact = True
    parts.clock(symbol).minute = minutes
    return symbol


@_rule(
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
def _named_date(parts: Parts, match: Match) -> str:
    is_before_street = match["day2"] and _STREET_AFTER.match(match.string, match.end("month2"))
    if match["street"] or is_before_street:
        return _quantity(parts, match)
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


_rule(
    r"<START><AMOUNT>(?:<TO><AMOUNT>)?(?:,-)? ?(?:<UNIT>|<CURRENCY>)|<CURRENCY> ?<AMOUNT>"
    r"|<COUNTER>[: ]{0,2}\d+(?:-\d+)?<STOP>|\+ ?\d+ ?<UNKNOWN>",
    needs="[<UNIT><CURRENCY><COUNTER>+]",
)(_quantity)


@_rule(r"^.*\d[./] ?\d.*$|^.*<WEEKDAY>,? ?\d\d?-\d.*$", needs=r"\d[./-] ?\d")
def _pairs(parts: Parts, match: Match) -> str:
    return settle_pairs(parts, match[0])


@_rule(
    r"(?<!\d)(?:<NUMBER><DAY_MARK>(?:<TO>@? ?| ?[&+/,] ?)(?:<WEEKDAY>,? ?)?){1,6}(?P<day><DAY>)",
    needs=r"\d.{0,9}<DAY>",
)
def _days_before(parts: Parts, match: Match) -> str:
    """ "3–5 May", "3 & 4 May": the earlier days share the month."""
    last = parts.day(match["day"])
    if last.month_first:
        return match[0]

    def share_month(number: Match) -> str:
        month, year = last.month, last.year
        if int(number[1]) >= 25 and last.day <= 6:  # "30.–2.11." starts in October
            month, year = (month - 1, year) if month > 1 else (12, year and year - 1)
        return parts.add_day(Day(int(number[1]), month, year))

    return re.sub(r"(\d+) ?[.°]*", share_month, match[0])


@_rule(
    r"(?P<day><DAY>)(?P<more>(?:(?: ?, ?<WEEKDAY> ?,)?(?:<TO>| ?[&+/] ?|, ?(?=\d\d? ?[,&]))"
    r"(?:<WEEKDAY>,? ?)?<NUMBER><STOP>(?: ?<ORDINAL>|\.)?){1,6})"
    r"(?:[ ,]{1,2}(?P<year><YEAR>))?",
    needs=r"<DAY>.{1,9}\d",
)
def _days_after(parts: Parts, match: Match) -> str:
    """ "May 3–5, 2027": the later days share the month."""
    first = parts.day(match["day"])
    starts_hours = re.match(rf" ?- ?{s.CLOCK}", match.string[match.end() :])
    if not first.month_first or (starts_hours and not match["more"].startswith("-")):
        return match[0]
    if match["year"] and first.year is None:
        first.year = int(match["year"])

    def share_month(number: Match) -> str:
        return parts.add_day(Day(int(number[1]), first.month, first.year, month_first=True))

    return match["day"] + re.sub(r"(\d+) ?[.°]?", share_month, match["more"])


@_rule(
    r"(?<![\d<UNKNOWN>])(<NUMBER>)(?=<TO>[<AT><HOUR_BEFORE>]? ?<CLOCK>|/<CLOCK>)"
    r"(?:(?<!<UNKNOWN> \d)(?<!<UNKNOWN> \d\d)|(?=[-/]<CLOCK>))",
    needs=r"\d.{1,7}<CLOCK>",
)
def _first_hour(parts: Parts, match: Match) -> str:
    """ "7-9pm"."""
    return parts.add_clock(match[1]) if int(match[1]) <= 24 else match[0]


@_rule(
    r"(<DAY>[ ,:]*(?:<WEEKDAY>[ ,]*)?<AT>? ?)(<NUMBER>)(<TO><AT>? ?)(<NUMBER>)<STOP>"
    r"(?! ?<UNKNOWN>)",
    needs=r"\d ?[-T]",
)
def _bare_hours(parts: Parts, match: Match) -> str:
    """ "3.10., 10–18"."""
    if max(int(match[2]), int(match[4])) > 24:
        return match[0]
    return match[1] + parts.add_clock(match[2]) + match[3] + parts.add_clock(match[4])


@_rule(
    r"((?:<CLOCK>(?: ?[<HOUR_AFTER><AM><PM>])?<TO>|<AT>|<LABEL>:?|<HOUR_AFTER>) ?)"
    r"(<NUMBER>)<STOP>(?! ?[<UNKNOWN><ORDINAL><STREET>])(?:(<TO>)(<NUMBER>)<STOP>)?"
    r"|(?<!\d)(<NUMBER>)(?= ?<HOUR_BEFORE>(?!:? ?<CLOCK>))",
    needs=r"\d",
)
def _hour_in_context(parts: Parts, match: Match) -> str:
    """ "doors 7", "at 8", "7pm-9", "19 godz."."""
    if match[5]:
        return parts.add_clock(match[5]) if 6 <= int(match[5]) <= 24 else s.UNKNOWN
    if int(match[2]) > 24:
        return match[0]
    end = match[3] + parts.add_clock(match[4]) if match[4] else ""
    return match[1] + parts.add_clock(match[2]) + end


@_rule(
    r"(?:(?P<before><HALF_DAY>) ?)?(?P<clock><CLOCK>)(?P<unit>\.? ?<HOUR_AFTER>)?"
    r"(?: ?(?P<half><HALF_DAY>))?(?:[ ,]{0,2}(?P<zone><ZONE>),?)?",
    needs="<HALF_DAY>|<ZONE>|<HOUR_AFTER>",
)
def _clock_details(parts: Parts, match: Match) -> str:
    clock = parts.clock(match["clock"])
    clock.half = match["half"] or match["before"]
    clock.exact |= bool(match["unit"]) and clock.hour > 8
    if match["zone"]:
        written = parts.zones[ord(match["zone"]) - s.FIRST_ZONE]
        clock.zone = _fixed_offset(written) if written[0] in "+-" else written
    return match["clock"]


def _fixed_offset(written: str) -> timezone:
    hours, minutes = written[1:].split(":")
    offset = timedelta(hours=int(hours), minutes=int(minutes))
    return timezone(-offset if written[0] == "-" else offset)
