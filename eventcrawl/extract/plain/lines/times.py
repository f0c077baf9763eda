"""The time of a date that has none beside it: on a line of its own, or stated once for all."""

from __future__ import annotations

import re
from collections.abc import Iterable
from itertools import takewhile

from eventcrawl.extract.plain.lines import wording
from eventcrawl.extract.plain.lines.lists import DatedLine, LineList
from eventcrawl.extract.plain.lines.page_lines import Line
from eventcrawl.extract.plain.outline import roles_of
from eventcrawl.extract.plain.scanner import DateScanner, is_about_opening
from eventcrawl.parsing.dates import When

OWN_LINES = 4  # below a date that is in no card
MAX_OWN_TIMES = 4  # lines, as for the doors, the start, an interval and the end
MAX_INTRO = 8  # lines between a heading and its list, or after the list
MAX_LABEL = 30  # characters beside a time that stands alone
ANY_DAY = "2030-01-15"

_APART = (",", "|", "•", "·")  # as between a place and a time
_SENTENCE_END = re.compile(r"(?<=\w{4})[.!?] ")
_RUNNING_TIME = re.compile(r"[0-4]:[0-5][1-46-9]|[0-4]:[1245]0|[1-3] ?h ?\d\d")


def own_time(row: DatedLine, scanner: DateScanner) -> str:
    """Return the time in the dated line, or on a line that belongs to it; else ""."""
    beside = row.below + row.above if row.has_card else row.below[:OWN_LINES]
    if not row.has_card:
        beside = list(takewhile(lambda line: not 0 < line.rank <= 2, beside))
    labels = {line.number + 1: line.text for line in beside if not line.mentions}
    short = [line for line in beside if line.mentions and sum(map(len, line.rest)) <= MAX_LABEL]
    if len(short) > MAX_OWN_TIMES:  # a list of something else, such as songs with their lengths
        short = [line for line in short if scanner.shape(line.text).has_show]
    short = [x for x in short if not scanner.shape(labels.get(x.number, "")).has_weekdays]
    short = [x for x in short if _lead(x).endswith(_APART) or wording.leads_to_a_start(_lead(x))]
    told = [line for line in beside if row.has_card and _announces_a_start(line)]
    times = [
        (time, f"{labels.get(line.number, '')[:MAX_LABEL] * (not line.rest)} {time}")
        for line in (row.line, *short, *told)
        if (time := _time_in(line, scanner))
    ]
    # The start comes before any other time, and the doors after.
    shapes = {time: scanner.shape(labelled) for time, labelled in reversed(times)}
    order = [time for time, _ in times]
    return min(order, key=lambda t: (not shapes[t].has_show, shapes[t].has_doors), default="")


def stated_time(
    found: LineList, lines: list[Line], scanner: DateScanner, *, of_gatherings: bool
) -> str:
    """Return the one time that the list's introduction, else the page, gives for every date."""
    first, last = found.rows[0].line, found.rows[-1].line
    after = takewhile(_is_text, lines[last.number + 1 :][:MAX_INTRO])
    before = takewhile(lambda line: not line.dates, reversed(lines[: first.number][-MAX_INTRO:]))
    start = found.headings[0].number if found.headings else 0
    intro = [line for line in before if line.number >= start and not line.cell]
    scopes = [found.head, intro, list(after)]
    scopes += [list(takewhile(_is_text, lines[h.number + 1 :][:MAX_INTRO])) for h in found.headings]
    timed = [line for line in lines if line.mentions and not line.dates]
    scopes += [[line for line in timed if not line.rest and scanner.shape(line.text).has_show]]
    for number, scope in enumerate([*scopes, timed]):
        general = [line for line in scope if _is_general(line, is_near=number < 2)]
        general = [x for x in general if of_gatherings or not wording.names_a_gathering(_lead(x))]
        times = _distinct((_time_in(line, scanner) for line in general), scanner)
        if times:
            return times[0] if len(times) == 1 else ""
    return ""


def _is_text(line: Line) -> bool:
    return not line.dates and not line.block.tag.startswith("h")


def _is_general(line: Line, *, is_near: bool) -> bool:
    """Whether the line may say when all the events begin."""
    if line.dates or not line.mentions or line.text.startswith("**"):
        return False
    is_short = is_near and sum(map(len, line.rest)) <= MAX_LABEL
    is_bare = is_short and wording.leads_to_a_start(_lead(line))
    return is_bare or _announces_a_start(line) or wording.names_a_gathering(line.text)


def _announces_a_start(line: Line) -> bool:
    is_said = bool(line.mentions) and wording.announces(line.text)
    return is_said and wording.leads_to_a_start(_lead(line))


def _lead(line: Line) -> str:
    """Return the words before a line's first time, in its sentence."""
    return _SENTENCE_END.split(line.text[: line.mentions[0].start])[-1].strip()


def _time_in(line: Line, scanner: DateScanner) -> str:
    times = [mention for mention in line.mentions if not mention.has_date]
    if not times or is_about_opening(line.text) or wording.denies_an_event(line.text):
        return ""
    if wording.says_daily(line.text) or roles_of(line.box) & {"end", "length", "posted"}:
        return ""
    lead = scanner.shape(line.text[: times[-1].end])
    if lead.ends_aside or lead.has_weekdays or _RUNNING_TIME.fullmatch(times[0].text):
        return ""
    all_of_them = ", ".join(time.text for time in times)
    return all_of_them if _on_any_day(all_of_them, scanner) else ""


def _on_any_day(time: str, scanner: DateScanner) -> When | None:
    return scanner.when(f"{ANY_DAY} {time}")


def _distinct(times: Iterable[str], scanner: DateScanner) -> list[str]:
    whens = ((time, _on_any_day(time, scanner)) for time in times if time)
    return list({when.starts_at: time for time, when in whens if when}.values())
