"""Groups of rows proposed as lists of events, and what each is worth."""

from __future__ import annotations

import math
import re
from dataclasses import dataclass, replace
from functools import lru_cache

from eventcrawl.extract.discovery import names_a_page
from eventcrawl.extract.dom import HEADINGS
from eventcrawl.extract.plain.columns import Column, RecipeField, with_text_parts, wrappers
from eventcrawl.extract.plain.element_columns import element_columns, head_of_column, run_after
from eventcrawl.extract.plain.outline import Box, is_prominent
from eventcrawl.extract.plain.rows import MAX_OWN_TEXTS, RowGroup, day_before, widen
from eventcrawl.extract.plain.scanner import LINE_OPENING, DateScanner, clock_pattern
from eventcrawl.extract.plain.selectors import name_rows, names_of
from eventcrawl.extract.plain.starts import Starts, choose_starts
from eventcrawl.extract.plain.titles import choose_title
from eventcrawl.extract.plain.vetoes import (
    CANDIDATE_VETOES,
    DATED_ROW_VETOES,
    ROW_VETOES,
    first_veto,
)
from eventcrawl.extract.plain.weights import COSTS, LIST_FACTORS, THRESHOLDS, between, share
from eventcrawl.parsing.dates.lexicon import load_locale
from eventcrawl.parsing.words import base_language

MAX_COLUMNS = 250
MAX_RUN_LINES = 6
LEAST_RUNS = 3
MAX_FLAT_ROW = 25  # elements
MAX_DAY_ELEMENTS = 2000
LEADER_REACH = 3  # ancestors of a title that may open its run
MAX_TYPED = 1400  # pieces of text, or elements, in a typed programme
MAX_TYPED_TITLE = 80  # characters
LAST_TITLE_LINE = 3  # of a run
HOLDER_REACH = 4  # ancestors of a date that may hold a typed programme

_WEEKDAY = r"(?:[^\W\d]+\W{1,3})?"
_STRESSED = ("b", "strong", "a", *HEADINGS)


@dataclass
class Candidate:
    """A group of rows with the columns chosen for their starts and their title."""

    group: RowGroup
    columns: list[Column]
    starts: Starts
    title: Column
    confidence: float  # in the title, from 0 to 1
    container: str | None = None  # if it has been named already
    beside: list[Box] | None = None  # on a page of one event, where its badges may be

    def value(self, scanner: DateScanner) -> float:
        """Estimate how many good events the rows hold. It is at most `best_value(group)`."""
        in_sample = math.prod(self.factors(scanner).values())
        return in_sample * len(self.group.rows) / len(self.title.values)

    def factors(self, scanner: DateScanner) -> dict[str, float]:
        """Return the named numbers whose product is the value of the sample."""
        pairs = zip(self.title.values, self.starts.whens, strict=True)
        events = dict.fromkeys((title, when) for title, when in pairs if title and when)
        past, timed = LIST_FACTORS["past event"], LIST_FACTORS["event with a time"]
        worth = sum(
            (1 if scanner.is_upcoming(when) else past) * (1 if when.all_day else timed)
            for _, when in events
        )
        applies = {
            "title outside the rows": self.title.field.context != "self",
            "date outside the rows": len(self.starts.own) < len(self.starts.parts),
            "in a margin": self.group.rows[0].in_margin,
        }
        distinct = len(events) / len(self.title.values)
        doubt = LIST_FACTORS["no confidence in the title"]
        return {
            "worth of the events": worth,
            **{name: LIST_FACTORS[name] for name in applies if applies[name]},
            "distinct share": math.pow(distinct, LIST_FACTORS["power of the distinct share"]),
            "confidence in the title": between(doubt, self.confidence),
        }


def best_value(group: RowGroup) -> float:
    """Return the value that no candidate with these rows can pass."""
    return len(group.rows) * LIST_FACTORS["event with a time"]


def propose_list(group: RowGroup, scanner: DateScanner) -> Candidate | None:
    """Choose the rows' starts and title. Return None if they lack either, or a veto applies."""
    if first_veto(ROW_VETOES, group):
        return None
    columns, container = _columns_of(group, scanner)
    starts = choose_starts(group, columns, scanner)
    if starts is None or first_veto(DATED_ROW_VETOES, group, starts, scanner):
        return None
    chosen = choose_title(group, columns, starts, scanner)
    if chosen is None:
        return None
    candidate = Candidate(group, columns, starts, *chosen, container)
    return None if first_veto(CANDIDATE_VETOES, candidate, scanner) else candidate


def _columns_of(group: RowGroup, scanner: DateScanner) -> tuple[list[Column], str | None]:
    """Return the rows' columns, and their container's selector if it had to be chosen for them."""
    columns, container = element_columns(group, "self"), None
    if not group.split and _is_flat(group):
        inner = [names_of(box)[0][1] for box in group.rows[0].descendants(2)]
        container = name_rows(group.rows, inner)
        exact = container and not has_strays(group, container)
        for context in ("following", "next_sibling", "previous_sibling")[0 if exact else 1 :]:
            columns += element_columns(group, context)
    columns = with_text_parts(sorted(columns, key=lambda c: -len(c.filled))[:MAX_COLUMNS], scanner)
    return columns + _days_of_lines(group, scanner) + _days_of_columns(group, scanner), container


def _days_of_lines(group: RowGroup, scanner: DateScanner) -> list[Column]:
    """Read the day that opens the line from which each showtime was cut."""
    lines = [row.outline.boxes[row.order].text for row in group.sample]
    if not group.split or group.split != clock_pattern(lines):
        return []
    field = RecipeField("", "heading")
    whole = Column(field, COSTS["text around the row"], lines, list(group.sample))
    days = whole.matching(day_before(group.split))
    dated = days.share(lambda text: scanner.shape(text).has_date)
    return [days] if dated > THRESHOLDS["dates: lines that open with a day"] else []


def _days_of_columns(group: RowGroup, scanner: DateScanner) -> list[Column]:
    """Read the days at the top of a week's grid."""
    heads = set(map(head_of_column, group.sample))
    if len(heads) < 2 or not all(head and scanner.shape(head.text).has_date for head in heads):
        return []
    return [column for column in element_columns(group, "column") if not column.field.selector]


def has_strays(group: RowGroup, container: str) -> bool:
    """Whether the selector finds more elements than the group's own."""
    return len(group.rows[0].outline.select(container)) > len(group.whole or group.rows)


def _is_flat(group: RowGroup) -> bool:
    """Does text of some other element, or of none, stand between most rows and the next?"""

    def has_company(row: Box) -> bool:
        loose = row.parent is not None and bool(row.parent.own)
        return loose or any(box.size for box in run_after(row, group))

    rows = group.sample
    parents = len({row.parent for row in rows}) / len(rows)
    small = share(row.last - row.order < MAX_FLAT_ROW for row in rows)
    return (
        parents <= THRESHOLDS["rows: most with a parent of their own, if flat"]
        and small > THRESHOLDS["rows: small ones, if flat"]
        and share(map(has_company, rows)) >= THRESHOLDS["rows: with text between them, if flat"]
    )


def rows_by_title(candidate: Candidate) -> RowGroup | None:
    """Where each "row" is really a day with several titles in it, return a row for each title."""
    field, group = candidate.title.field, candidate.group
    if field.context in ("heading", "previous_sibling") and not group.split:
        return _runs_by_title(candidate)
    if not field.selector or field.selector[0] == ">":
        return None
    if not all(_stands_alone(box) for box in candidate.title.examples):
        return None
    if candidate.starts.timed > THRESHOLDS["starts: timed rows of a timed list"]:
        return None
    days = [[row] if field.context == "self" else run_after(row, group) for row in group.rows]
    tops = (top for day in days for top in day)
    inside = {box for top in tops for box in [top, *top.descendants(MAX_DAY_ELEMENTS)]}
    titles = [box for box in group.rows[0].outline.select(field.selector) if box in inside]
    titles = [box for box in titles if box.size and not group.rows_in(box)]
    if len(titles) <= len(group.rows):
        return None
    # Two titles in every row are a title and a subtitle, or one for phones and one for desks.
    if len(titles) == 2 * len(group.rows) and len({box.parent for box in titles}) < len(titles):
        return None
    rows = widen(titles)
    separate = all(row.tag in ("a", "li", "tr") or row.last > row.order for row in rows)
    return RowGroup(rows, by_title=True) if separate or field.context != "self" else None


def _runs_by_title(candidate: Candidate) -> RowGroup | None:
    """Return the siblings that open each run with its title, if there is one for each row."""
    group, field = candidate.group, candidate.title.field
    if field.context == "previous_sibling":
        leaders = [box for row in group.rows if (box := row.sibling(-1))]
    else:
        parents = {row.parent for row in group.rows}
        titles = group.rows[0].outline.select(field.selector)
        around = (box for title in titles for box in (title, *title.ancestors(LEADER_REACH)))
        leaders = [box for box in around if box.parent in parents]
    one_each = len(set(leaders)) == len(group.rows) == len(leaders)
    alike = len({box.tag for box in leaders}) == 1
    return RowGroup(leaders, by_title=True) if one_each and alike else None


def _stands_alone(box: Box) -> bool:
    return any(is_prominent(same) or same.tag in ("a", "li") for same in wrappers(box))


def propose_typed_list(seeds: list[Box], scanner: DateScanner) -> Candidate | None:
    """Read a programme typed into an editor, where an event is a dated line and those below it.

    Return None unless each run has its title in one of its first lines.
    """
    days = [seed for seed in seeds if not seed.in_margin and _gives_day(seed, scanner)]
    holder = _holder_of_runs(days)
    if holder is None or holder.end - holder.start > MAX_TYPED:
        return None
    text = holder.outline.text(holder.start, holder.end)
    openers = _openers(scanner.context.language)
    opener = max(openers, key=lambda form: len(re.findall(f"(?m)^{form}", text)))
    pattern = rf"(?m)^{opener}.*(?:\n(?!{opener}).*){{0,{MAX_RUN_LINES - 1}}}"
    runs = list(re.finditer(pattern, text))
    if len(runs) < LEAST_RUNS or _may_be_a_title(text[: runs[0].start()], holder):
        return None
    stressed = [b.text for b in holder.descendants(MAX_TYPED) if b.tag in _STRESSED and b.text]
    rows = [holder.fragment(run[0], [s for s in stressed if s in run[0]]) for run in runs]
    candidate = propose_list(RowGroup(rows, pattern, [holder]), scanner)
    if candidate is None or not (candidate.title.values[0] and candidate.title.values[-1]):
        return None
    prose = candidate.title.share(lambda title: title.endswith(".") or len(title) > MAX_TYPED_TITLE)
    is_early = 0 < (candidate.title.field.line or 0) <= LAST_TITLE_LINE
    if prose > THRESHOLDS["typed: most titles that are prose"] or not is_early:
        return None
    if candidate.starts.read < THRESHOLDS["typed: runs with a date"]:
        return None
    most = THRESHOLDS["typed: most confidence"]
    return replace(candidate, confidence=min(candidate.confidence, most))


def _gives_day(seed: Box, scanner: DateScanner) -> bool:
    return any(scanner.shape(text[:LINE_OPENING]).has_date for text in seed.own[:MAX_OWN_TEXTS])


def _holder_of_runs(days: list[Box]) -> Box | None:
    """Return the smallest element near the dates that holds most of them."""
    if not days:
        return None
    is_few = len(days) < LEAST_RUNS
    middle = max(days, key=lambda box: len(box.own)) if is_few else days[len(days) // 2]
    if len(middle.own) >= 2 * LEAST_RUNS:
        return middle
    around = (middle, *middle.ancestors(HOLDER_REACH))
    least = THRESHOLDS["typed: dates in one element"]
    return next((box for box in around if share(map(box.holds, days)) > least), None)


def _may_be_a_title(before: str, holder: Box) -> bool:
    """Whether the line before the first date may be a title, so that each would get the next's."""
    last = before.strip().rpartition("\n")[2]
    if not last or last.endswith((".", ":", "!")) or names_a_page(last):
        return False
    headings = [box for box in holder.descendants(MAX_TYPED) if box.tag in HEADINGS]
    same = next((box.tag for box in headings if box.text == last), None)
    return same is None or sum(box.tag == same for box in headings) > 2


@lru_cache(maxsize=16)
def _openers(language: str | None) -> list[str]:
    """Return patterns for the ways in which a line may open with a day."""
    locale = load_locale(base_language(language) or "en")
    names = locale.months["format"]["wide"].values() if locale else ()
    month = f"(?i:{'|'.join(dict.fromkeys(re.escape(name[:3].lower()) for name in names))})"
    forms = [r"\d\d?(?:\. ?\d\d?\.|/\d\d?\b)"]
    if names:
        forms += [rf"\d\d?\w{{0,2}}\.? (?:\w\w )?{month}", rf"{month}\w*\.? \d"]
    return [_WEEKDAY + form for form in forms]
