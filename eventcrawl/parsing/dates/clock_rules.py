"""Rules that find clock times."""

from __future__ import annotations

import re
from datetime import timedelta, timezone

from eventcrawl.parsing.dates import symbols as s
from eventcrawl.parsing.dates.date_parts import Parts
from eventcrawl.parsing.dates.grammar_rule import Match, rule


@rule(r"<BETWEEN>(?:([^&<UNKNOWN>]{1,14})&)?", needs="<BETWEEN>")
def between(parts: Parts, match: Match) -> str:
    """Make a range of "between 2 and 4"."""
    return match[1].strip() + s.DASH if match[1] else ""


@rule(
    r"(<NUMBER>(?:[.:]\d\d)? ?<HALF_DAY>? ?)<DOORS_THEN_SHOW>(?= ?<NUMBER>(?:[.:]\d\d| ?<PM>))"
    r"|<DOORS_THEN_SHOW>",
    needs="<DOORS_THEN_SHOW>",
)
def doors_then_show(parts: Parts, match: Match) -> str:
    """As in "7pm for 7.30pm"."""
    return f"{s.DOORS}{match[1]},{s.SHOW}" if match[1] else s.UNKNOWN


@rule(r"(<LABEL> ?/ ?<LABEL>[ :]*)(<NUMBER>)/(<NUMBER>)<STOP>", needs="<LABEL> ?/")
def two_labelled_hours(parts: Parts, match: Match) -> str:
    """Doors/show: 7/8pm."""
    return f"{match[1]}{parts.add_clock(match[2])}/{parts.add_clock(match[3])}"


@rule(
    r"(?<=\d:\d\d)(?P<zone> ?<ZONE>)?(?: ?(?P<sign>\+|(?<=<ZONE>)-|-(?=[01]\d[034][05]\b)"
    r"|(?<=:\d\d:\d\d)-(?=(?:0\d|1[0-2]):\d\d(?!:)))(?P<h>1[0-4]|0?\d)"
    r"(?::?(?P<m>[034][05])|(?(zone)|(?!)))(?![\d:]))"
    r"|(?<=[<AM><PM><HOUR_AFTER>]),? ?<ZONE> ?(?P<sign2>[+-])(?P<h2>1[0-4]|0?\d)(?::(?P<m2>\d\d))?"
    r"(?![\d:]| ?<HALF_DAY>)",
    needs=r"\+|<ZONE>-|:\d\d ?-[01]\d[034]|:\d\d:\d\d-",
)
def offset(parts: Parts, match: Match) -> str:
    """As in "19:00 +0200" and "7pm GMT-4". "-05:00" is one only after seconds."""
    written = re.search(s.ZONE, match[0])
    if written and parts.zones[ord(written[0]) - s.FIRST_ZONE] not in ("UTC", "GMT"):
        return match[0]
    hours, minutes = match["h"] or match["h2"], match["m"] or match["m2"] or "0"
    parts.zones = [*parts.zones, f"{match['sign'] or match['sign2']}{hours}:{minutes}"]
    return chr(s.FIRST_ZONE + len(parts.zones) - 1)


@rule(
    r"(?<!\d)(<NUMBER>)(?:(?: ?<HOUR_AFTER>)?:| : (?=\d\d(?!:))| :(?=30))(\d\d)"
    r"(?::(\d\d)(?:\.\d{3,})?)?(?!\d)",
    needs=":",
)
def clock_with_colon(parts: Parts, match: Match) -> str:
    return parts.add_clock(*match.groups())


@rule(
    r"<START>(<NUMBER>)(?:<HOUR_AFTER>(\d\d)(?!\d)| ?<HOUR_AFTER> ?([0-5][05])<STOP>"
    r"(?!<DAY_MARK> ?<MONTH>|\.|<TO><NUMBER><DAY_MARK> ?<MONTH>| ?[<HOUR_AFTER><CURRENCY>]))"
    r"(?: ?<UNIT>)?",
    needs="<HOUR_AFTER> ?\\d",
)
def clock_with_minutes(parts: Parts, match: Match) -> str:
    """As in "20h30" and "20 Uhr 30", but not "20h 30 octobre"."""
    return parts.add_clock(match[1], match[2] or match[3]) + s.HOUR_AFTER


@rule(
    r"<START>(1[3-9]|2[0-3]) (30|45|00)(?= ?<HOUR_AFTER>)",
    needs=r"\d (?:30|45|00) ?<HOUR_AFTER>",
)
def clock_in_two_pieces(parts: Parts, match: Match) -> str:
    """As in "19 30 Uhr", where the minutes were set as a superscript."""
    return parts.add_clock(match[1], match[2])


def _marked_clock(parts: Parts, match: Match) -> str:
    return parts.add_clock(*filter(None, match.groups()))


# "7.30pm", "20 Uhr", "1930hrs", "730 pm"
clock_before_mark = rule(
    r"(?:<START>|(?<=\d[.:]\d\d/))(<NUMBER>)(?:(?:\.|[,'](?=\d\d ?<HOUR_AFTER>))(\d\d))?"
    r"(?= ?(?:<HALF_DAY>|<HOUR_AFTER>))"
    r"|<START>([012]?\d)([0-5][05])(?=<HALF_DAY>| ?<HOUR_AFTER>(?! ?[\d\ue400-\ue5ff]))"
    r"|<START>(\d)([0-5][05])(?= <HALF_DAY>)",
    needs=r"\d ?(?:<HALF_DAY>|<HOUR_AFTER>)",
)(_marked_clock)

# "godz. 19", "ore 17,30", "kl. 1900"
clock_after_mark = rule(
    r"(?<=<HOUR_BEFORE>):? ?(?:(<NUMBER>)(?:[.,](\d\d))?|([012]\d)([0-5][05]))"
    r"(?!\d|\.\d|<DAY_MARK> ?<MONTH>(?! ?\d\d?(?!\d))| ?<ORDINAL>)<NO_QUANTITY>",
    needs=r"<HOUR_BEFORE>:? ?\d",
)(_marked_clock)


@rule(r"(?:(?:<START>12|(<CLOCK>)) ?)?([<NOON><MIDNIGHT>])", needs="[<NOON><MIDNIGHT>]")
def noon_or_midnight(parts: Parts, match: Match) -> str:
    """Midnight ends its day, so it is 24:00."""
    if match[1] and parts.clock(match[1]).hour not in (0, 12, 24):
        return match[1] + (s.PM if match[2] == s.NOON and parts.clock(match[1]).hour < 4 else "")
    minutes = parts.clock(match[1]).minute if match[1] else 0
    symbol = parts.add_clock("12" if match[2] == s.NOON else "24")
    parts.clock(symbol).exact = True
    parts.clock(symbol).minute = minutes
    parts.clock(symbol).marked = match[0] != match[2]  # the word alone may be part of a title
    return symbol


@rule(
    r"(?<![\d<UNKNOWN>])(<NUMBER>)(?=<TO>[<AT><HOUR_BEFORE>]? ?<CLOCK>|/<CLOCK>)"
    r"(?:(?<!<UNKNOWN> \d)(?<!<UNKNOWN> \d\d)|(?=[-/]<CLOCK>))",
    needs=r"\d.{1,7}<CLOCK>",
)
def first_hour(parts: Parts, match: Match) -> str:
    """As in "7-9pm"."""
    return parts.add_unmarked_clock(match[1]) if int(match[1]) <= 24 else match[0]


@rule(
    r"(<DAY>[ ,:]*(?:<WEEKDAY>[ ,]*)?<AT>? ?)(<NUMBER>)(<TO><AT>? ?)(<NUMBER>)<STOP>"
    r"(?! ?<UNKNOWN>)",
    needs=r"\d ?[-T]",
)
def bare_hours(parts: Parts, match: Match) -> str:
    """As in "3.10., 10–18"."""
    if max(int(match[2]), int(match[4])) > 24:
        return match[0]
    start, end = parts.add_unmarked_clock(match[2]), parts.add_unmarked_clock(match[4])
    return match[1] + start + match[3] + end


@rule(
    r"((?:<CLOCK>(?: ?[<HOUR_AFTER><AM><PM>])?<TO>|<AT>|<LABEL>:?|<HOUR_AFTER>) ?)"
    r"(<NUMBER>)<STOP>(?! ?[<UNKNOWN><ORDINAL><STREET>])(?:(<TO>)(<NUMBER>)<STOP>)?"
    r"|(?<!\d)(<NUMBER>)(?= ?<HOUR_BEFORE>(?!:? ?<CLOCK>))",
    needs=r"\d",
)
def hour_in_context(parts: Parts, match: Match) -> str:
    """As in "doors 7", "at 8", "7pm-9", "19 godz."."""
    if match[5]:
        return parts.add_unmarked_clock(match[5]) if 6 <= int(match[5]) <= 24 else s.UNKNOWN
    if int(match[2]) > 24:
        return match[0]
    end = match[3] + parts.add_unmarked_clock(match[4]) if match[4] else ""
    return match[1] + parts.add_unmarked_clock(match[2]) + end


@rule(
    r"(?:(?P<before><HALF_DAY>) ?(?:<HOUR_BEFORE> ?)?)?"
    r"(?P<clock><CLOCK>)(?P<unit>\.? ?<HOUR_AFTER>)?"
    r"(?: ?(?P<half><HALF_DAY>))?(?:[ ,]{0,2}(?P<zone><ZONE>),?)?",
    needs="<HALF_DAY>|<ZONE>|<HOUR_AFTER>",
)
def clock_details(parts: Parts, match: Match) -> str:
    """Give each clock the half of the day and the zone that stand beside it."""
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
