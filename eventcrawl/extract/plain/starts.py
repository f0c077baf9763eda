"""The choice of the columns that, put together, say when each row's event starts."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from math import prod
from zoneinfo import ZoneInfo

from eventcrawl.extract.dom import HEADINGS
from eventcrawl.extract.plain.columns import EXAMPLES, Column, completed
from eventcrawl.extract.plain.date_columns import (
    STAMP,
    Weigh,
    WhenParts,
    fullest,
    glued_clocks,
    joint_before,
    propose_dates,
)
from eventcrawl.extract.plain.outline import Box
from eventcrawl.extract.plain.rows import RowGroup
from eventcrawl.extract.plain.scanner import DateScanner, has_year, is_about_opening
from eventcrawl.extract.plain.vetoes import Vetoes, first_veto
from eventcrawl.extract.plain.weights import (
    START_FACTORS,
    START_WEIGHTS,
    THRESHOLDS,
    between,
    weighted_sum,
)
from eventcrawl.parsing.dates import When
from eventcrawl.parsing.text import clean, fold
from eventcrawl.parsing.words import Phrases, printed

LABEL_REACH = 60  # characters
QUICK_ROWS = 7  # of the sample, on which a way is first rated
MAX_CLOCK_COLUMNS = 6
MAX_UNTIMED_FINALISTS = 3
MAX_TIMED_FINALISTS = 2
MAX_CHECKED_FINALISTS = 2
TITLE_SEARCH = 20  # elements of a part that are searched for a title
MAX_DATE_WORD = 9  # letters; a longer heading is no weekday or month
MORNING = 7  # the first hour at which events commonly start
CURRENCY_PIECES = 3  # of text after an amount
CURRENCY_REACH = 4  # characters
MAX_LABELS = 20  # own texts of a parent that may label a child
HOURS_PIECES = 40  # of text before a time that may call it opening hours
HOURS_LINES = 6
RANGE_REACH = 14  # characters before the end of a range that hold its start
MAX_CHECKED_VALUES = 5
LINE_PIECES = 12  # of text before a box that may be on its line

_ZONED = re.compile(r"\d:\d\d.*(?:Z|[+-]\d\d:?\d\d)$")
_PLACES = {"following": "after the row", "column": "in a column's head", "heading": "in a heading"}
_MONEY = f"(?:[€£$]|{printed('money')})"
_DAILY = Phrases("page", "daily")


@dataclass
class Starts:
    """One way to read when the sample's rows start: the columns, and what they give if joined."""

    parts: WhenParts
    written: list[str]
    whens: list[When | None]
    factors: list[tuple[str, float]]  # named; the score is their product
    score: float

    @property
    def date(self) -> Column:
        """The part that gives the day."""
        return next(iter(self.parts.values()))

    @property
    def own(self) -> list[Column]:
        """The parts that are inside the rows."""
        return [column for column in self.parts.values() if column.field.context == "self"]

    @property
    def read(self) -> float:
        """The share of the rows that have a date."""
        return sum(when is not None for when in self.whens) / len(self.whens)

    @property
    def timed(self) -> float:
        """The share of the rows that have a time of day."""
        return sum(bool(when and not when.all_day) for when in self.whens) / len(self.whens)


def choose_starts(
    group: RowGroup,
    columns: list[Column],
    scanner: DateScanner,
    weigh: Weigh = lambda column: 1,
) -> Starts | None:
    """Return the best-scoring way to read the rows' starts, or None if too few have a date.

    It takes the best few ways to read the date, and adds to each the times that improve it.
    """

    def rated(parts: WhenParts, *, quick: bool = True) -> Starts:
        step = max(len(group.sample) // QUICK_ROWS, 1) if quick else 1
        return _rate(parts, scanner, min(map(weigh, parts.values())), step)

    def with_clock(starts: Starts, name: str) -> Starts:
        free = [c for c in clocks if not any(map(c.overlaps, starts.parts.values()))]
        options = [rated(starts.parts | {name: completed(clock, free)}) for clock in free]
        if not free and name == "time":
            options += [rated(starts.parts | glued) for glued in glued_clocks(columns)]
        return max([starts, *options], key=lambda option: option.score)

    columns = _possible_starts(columns, scanner)
    clocks = fullest(_clock_columns(columns, scanner), weigh, MAX_CLOCK_COLUMNS)
    proposed = propose_dates(group, columns, scanner, weigh)
    dates = sorted(map(rated, proposed), key=lambda starts: -starts.score)
    enough = THRESHOLDS["starts: timed rows of a timed list"]
    bare = [starts for starts in dates if starts.timed < enough][:MAX_UNTIMED_FINALISTS]
    timed = [starts for starts in dates if starts.timed >= enough][:MAX_TIMED_FINALISTS]
    finalists = [with_clock(starts, "time") for starts in timed + bare if starts.read]
    finalists.sort(key=lambda starts: -starts.score)
    if finalists and "time" in finalists[0].parts:
        finalists[0] = with_clock(finalists[0], "show")
    # So far each was tried on a part of the sample only.
    checked = [rated(starts.parts, quick=False) for starts in finalists[:MAX_CHECKED_FINALISTS]]
    read = [starts for starts in checked if starts.read >= THRESHOLDS["starts: rows with a date"]]
    return max(read, key=lambda starts: starts.score, default=None)


def _rate(parts: WhenParts, scanner: DateScanner, nearness: float, step: int) -> Starts:
    """Score the parts on every `step`th row of the sample."""
    columns = list(parts.values())
    rows = zip(*(column.values[::step] for column in columns), strict=True)
    template = "".join(joint_before(name) + "{}" for name in parts)
    written = [clean(template.format(*values)) if values[0] else "" for values in rows]
    whens = [scanner.when(text) if text else None for text in written]

    factors = [("nearness to the title", nearness)]
    for name, column in parts.items():
        factors.append(("selector cost", 1 - column.cost * START_WEIGHTS["loss by selector cost"]))
        factors += [(feature, START_FACTORS[feature]) for feature in _part_features(name, column)]
    if len(whens) == 1 and len(columns) > 1 and columns[0].examples and columns[-1].examples:
        # On the page of one event, its time stands by its date.
        apart = abs(columns[0].examples[0].order - columns[-1].examples[0].order)
        loss = apart * START_WEIGHTS["loss by elements from date to time"]
        factors.append(("time far from the date", 1 / (1 + loss)))
    if len(whens) > 2 and len({when and when.starts_at for when in whens}) == 1:
        factors.append(("one start for all rows", START_FACTORS["one start for all rows"]))
    pairs = zip(written, whens, strict=True)
    worth = sum(_worth(text, when, scanner) for text, when in pairs if when)
    factors.append(("mean worth of a row", worth / len(whens)))

    place = min((box.order for box in columns[-1].examples[:1]), default=0)
    tie_break = place * START_WEIGHTS["loss by place in the page"]
    score = prod(factor for _, factor in factors) - tie_break
    return Starts(parts, written, whens, factors, score)


def _part_features(name: str, column: Column) -> Iterator[str]:
    """Yield the entries of START_FACTORS that apply to one part."""
    field, roles = column.field, column.roles
    yield "each part"
    if name != "year":
        if field.context != "self":
            yield _PLACES.get(field.context, "in a sibling")
        if field.regex or field.without:
            yield "cut from other text"
    if roles & {"posted", "length"}:
        yield "named as a posting or a length"
    if roles & {"end", "doors"}:
        yield "named as an end or the doors"
    elif "when" in roles:
        yield "named as a date"
    if column.is_whole and any(map(_holds_a_title, column.examples[:2])):
        yield "holds a title"
    if column.share(_ZONED.search) > THRESHOLDS["starts: values with an offset"]:
        yield "has an offset"


def _holds_a_title(box: Box) -> bool:
    inner = box.descendants(TITLE_SEARCH)
    headings = (part.text for part in inner if part.tag in HEADINGS and part.size < box.size)
    return any(len(text) > MAX_DATE_WORD and not any(map(str.isdigit, text)) for text in headings)


def _worth(text: str, when: When, scanner: DateScanner) -> float:
    """Return what one row's start is worth: more the more it says, less for unread words."""
    shape = scanner.shape(text)
    features = {
        "date": True,
        "year": has_year(text),
        "weekday": shape.has_weekday,
        "end": bool(when.ends_at),
    }
    if not when.all_day:
        hour = when.starts_at.astimezone(ZoneInfo(scanner.zone)).hour
        features["time in the small hours" if 0 < hour < MORNING else "time"] = True
        if when.doors_at:
            is_before = when.doors_at < when.starts_at
            features["doors before the start" if is_before else "doors only"] = True
    coverage = 1 if STAMP.match(text) else shape.coverage
    worth = weighted_sum(features, START_WEIGHTS)
    worth *= between(START_FACTORS["all other words"], coverage)
    return worth if scanner.is_upcoming(when) else worth * START_FACTORS["past"]


def _clock_columns(columns: list[Column], scanner: DateScanner) -> list[Column]:
    def is_clock(text: str) -> bool:
        shape = scanner.shape(text)
        is_opening = shape.has_weekdays
        is_most = shape.coverage >= THRESHOLDS["starts: coverage of a time"]
        return shape.has_time and not (shape.has_date or is_opening) and is_most

    least = THRESHOLDS["dates: values of the column's kind"]
    return [c for c in columns if c.share(is_clock) >= least and not first_veto(CLOCK_VETOES, c)]


def _possible_starts(columns: list[Column], scanner: DateScanner) -> list[Column]:
    """Return the columns, less those whose dates or times are not when an event starts."""
    timely = [column for column in columns if _says_when(column, scanner)]
    barred = [column for column in timely if first_veto(START_VETOES, column, scanner)]
    # A badge that says "On sale" may stand before the event's own date, if the row has no other.
    doubted = [c for c in timely if c not in barred and _is_aside(c, scanner, sure=False)]
    least = THRESHOLDS["starts: fill of a rival to a doubted date"]
    days = (c for c in timely if doubted and c.fill > least and scanner.shape(c.filled[0]).has_date)
    if any(not any(map(column.overlaps, barred + doubted)) for column in days):
        barred += doubted
    unwanted = set(map(id, barred))
    return [column for column in columns if id(column) not in unwanted]


def _is_beside_currency(column: Column) -> bool:
    """Whether the values are amounts, as the "22.00" of `<b>22.00</b> €` is."""

    def is_price(box: Box, value: str) -> bool:
        after = box.outline.text(box.end, box.end + CURRENCY_PIECES)
        said = f"{_line_before(box)[-CURRENCY_REACH:]} {box.text} {after[:CURRENCY_REACH]}"
        return bool(re.search(rf"{re.escape(value)} ?{_MONEY}|{_MONEY} ?{re.escape(value)}", said))

    amounts = [pair for pair in _first_values(column) if re.fullmatch(r"\d+\.\d\d", pair[1])]
    return bool(amounts) and ("price" in column.roles or all(is_price(*pair) for pair in amounts))


def _says_when(column: Column, scanner: DateScanner) -> bool:
    first = column.filled[0] if column.filled else ""
    if not any(map(str.isdigit, first)):
        return False
    return scanner.shape(first).has_date or scanner.shape(first).has_time


def _is_aside(column: Column, scanner: DateScanner, *, sure: bool) -> bool:
    """Do its values follow words such as "on sale" or "closing date"?"""

    def follows_label(box: Box, value: str) -> bool:
        inside = box.text.partition(value)[0] if value in box.text else ""
        before = "" if inside else _line_before(box)
        is_own = box.parent is not None and before.endswith(tuple(box.parent.own[:MAX_LABELS]))
        is_beside = not sure and box.parent is not None and before in box.parent.text
        lead = inside or (before if is_own or is_beside or before.endswith(":") else "")
        if not lead or scanner.shape(value).ends_aside:
            return False
        return scanner.shape(f"{lead[-LABEL_REACH:]} {value}").ends_aside

    said = [follows_label(box, value) for box, value in _first_values(column)]
    return 2 * sum(said) > len(said)


def _needs_its_label(column: Column, scanner: DateScanner) -> bool:
    """Whether the time is the doors only by the word before it, as in `Doors <b>19:00</b>`."""

    def is_labelled(box: Box) -> bool:
        before = _line_before(box)[-LABEL_REACH:]
        if box.parent is None or not before.endswith(tuple(box.parent.own[:MAX_LABELS])):
            return False
        return scanner.shape(before).has_doors and not scanner.shape(box.parent.text).has_date

    if not column.is_whole or scanner.shape(column.filled[0]).has_date:
        return False
    is_the_show = scanner.shape(column.filled[0]).has_show
    return all(map(is_labelled, column.examples[:EXAMPLES])) and not is_the_show


def _is_hours_or_length(column: Column, scanner: DateScanner) -> bool:
    """Whether a time on the page of one event is an opening hour, or the length of a song."""
    if len(column.values) > 1 or not column.examples or scanner.shape(column.filled[0]).has_date:
        return False
    box = column.examples[0]
    if re.fullmatch(r"0?[0-5]:\d\d", column.filled[0]) and "when" not in column.roles:
        return True
    lines = box.outline.text(max(box.start - HOURS_PIECES, 0), box.end).split("\n")
    for line in reversed(lines[-HOURS_LINES:]):
        shape = scanner.shape(line)
        if shape.has_date or shape.has_show:
            break
        is_daily = shape.has_weekdays or _DAILY.occur_in(fold(line))
        if is_daily or is_about_opening(line[:LABEL_REACH]):
            return True
    return False


def _ends_a_range(column: Column, scanner: DateScanner) -> bool:
    """Is it the 22:00 of `20:00 - <span>22:00</span>`?"""
    if scanner.shape(column.filled[0]).has_date:
        return False
    leads = [_line_before(box) for box in column.examples[:EXAMPLES]] if column.is_whole else []
    dashed = (lead for lead in leads if lead.endswith(("-", "–", "—")))
    ranges = sum(scanner.shape(lead[-RANGE_REACH:]).has_time for lead in dashed)
    return 2 * ranges > len(leads)


def _first_values(column: Column) -> list[tuple[Box, str]]:
    pairs = zip(column.boxes, column.values, strict=True)
    return [(box, value) for box, value in pairs if box and value][:MAX_CHECKED_VALUES]


def _line_before(box: Box) -> str:
    return box.outline.text(max(box.start - LINE_PIECES, 0), box.start).rpartition("\n")[2]


START_VETOES: Vetoes[Column, DateScanner] = {
    "labelled as another date": partial(_is_aside, sure=True),
    "end of a range": _ends_a_range,
    "doors without their label": _needs_its_label,
    "opening hour or length": _is_hours_or_length,
}
CLOCK_VETOES: Vetoes[Column] = {"amount of money": _is_beside_currency}
