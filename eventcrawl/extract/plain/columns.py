"""Columns: what one field would read in each row, and the parts that its text can be cut into."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from typing import Any

from eventcrawl.extract.dom import HEADINGS
from eventcrawl.extract.plain.outline import NOT_TITLE, Box, roles_of
from eventcrawl.extract.plain.scanner import MAX_WHEN, DateScanner, clock_pattern
from eventcrawl.extract.plain.selectors import matches, names_of
from eventcrawl.extract.plain.weights import COSTS, THRESHOLDS
from eventcrawl.parsing.words import printed

MAX_LINES = 6  # of one element, each tried as a column
MAX_DATE_WORDS = 9
EXAMPLES = 3  # of a column's elements, whose markup stands for all of them
MAX_WRAPPERS = 4  # ancestors
MAX_WRAPPED = 5  # descendants
MAX_INNER = 12  # elements inside a title that are looked at
MAX_PRUNED = 50  # elements inside a title that may be left out
MAX_LEFT_OUT = 3  # selectors in a field's `without`
FACTS_REACH = 40  # characters

_MARKS = ("(?: [-–—|·•/@] |: )", ", ")
_DIGIT = re.compile(r"\d")
_FILM_FACTS = r" \([^()]{0,80}\b\d{4}\b[^()]{0,80}\)"  # "(Italy, 1963, 138 min)"


@dataclass(frozen=True, slots=True)
class RecipeField:
    """How one field of a recipe's `items` block reads a row."""

    selector: str = ""
    context: str = "self"
    attribute: str = "text"
    without: str | None = None
    line: int | None = None
    regex: str | None = None
    all: bool = False
    optional: bool = False

    def written(self) -> str | dict[str, Any]:
        """Return the field as a recipe would have it, with no key that says the default."""
        defaults = asdict(RecipeField())
        given = {key: value for key, value in asdict(self).items() if value != defaults[key]}
        return self.selector if given.keys() <= {"selector"} else {"selector": ""} | given


@dataclass
class Column:
    """What one field would read in the rows of a group's sample.

    `values` and `boxes` have an entry for each row, "" and None for a miss. `cost` is low for a
    field that is simple to read and likely to last.
    """

    field: RecipeField
    cost: float
    values: list[str]
    boxes: list[Box | None]

    @cached_property
    def filled(self) -> list[str]:
        return [value for value in self.values if value]

    @property
    def fill(self) -> float:
        """The share of the rows that have a value."""
        return len(self.filled) / len(self.values)

    @property
    def is_whole(self) -> bool:
        """Does it read its elements' text, and all of it?"""
        return self.field == RecipeField(self.field.selector, self.field.context)

    def share(self, test: Callable[[str], object]) -> float:
        """Return the share of the filled values that pass."""
        return sum(1 for value in self.filled if test(value)) / max(len(self.filled), 1)

    @cached_property
    def examples(self) -> list[Box]:
        """The elements of the filled values."""
        return [box for box, value in zip(self.boxes, self.values, strict=True) if box and value]

    @cached_property
    def roles(self) -> frozenset[str]:
        """What the markup says of most of its elements, and of wrappers with the same text."""
        boxes = self.examples[:EXAMPLES]
        said = [frozenset[str]().union(*map(roles_of, wrappers(box))) for box in boxes]
        return frozenset(r for r in frozenset[str]().union(*said) if _mostly(r, said))

    def overlaps(self, other: Column) -> bool:
        """Does one read text that the other reads too?"""
        for mine, theirs, a, b in zip(
            self.boxes, other.boxes, self.values, other.values, strict=True
        ):
            if a and b and (a in b or b in a):
                return not (mine and theirs) or mine.holds(theirs) or theirs.holds(mine)
        return False

    def derive(self, values: Iterable[str], cost: float, **options: Any) -> Column:
        """Return a column of the same elements, whose field has these options and further cost."""
        return Column(replace(self.field, **options), self.cost + cost, list(values), self.boxes)

    def matching(self, regex: str, cost: str = "pattern") -> Column:
        """Return the column as cut by a pattern. `cost` names an entry of COSTS."""
        if self.examples:
            self.examples[0].outline.effort.spend(len(self.values) // 2)
        found = (re.search(regex, value) for value in self.values)
        values = (match[match.lastindex or 0].strip() if match else "" for match in found)
        return self.derive(values, COSTS[cost], regex=regex)

    def attribute(self, name: str) -> Column:
        return self.derive((box.get(name) if box else "" for box in self.boxes), 0, attribute=name)


def _mostly(role: str, said: list[frozenset[str]]) -> bool:
    return 2 * sum(role in roles for roles in said) > len(said)


def wrappers(box: Box) -> list[Box]:
    """Return the box, and the ancestors and descendants that hold the very same text."""
    same = [box]
    for above in box.ancestors(MAX_WRAPPERS):
        if above.size != box.size:
            break
        same.append(above)
    return same + [inner for inner in box.descendants(MAX_WRAPPED) if inner.size == box.size > 0]


def completed(column: Column, rivals: Iterable[Column]) -> Column:
    """Add to a column's selector those of rivals that read the same thing in rows it misses."""
    for rival in rivals:
        if column.fill == 1 or column.field.selector.count(",") > 1:
            break
        selectors = (column.field.selector, rival.field.selector)
        if replace(rival.field, selector=selectors[0]) != column.field:
            continue
        if not all(selectors) or any(selector[0] == ">" for selector in selectors):
            continue
        pairs = list(zip(column.boxes, rival.boxes, strict=True))
        if any(a and b and b.order < a.order for a, b in pairs):
            continue
        values = [
            mine if box else theirs
            for box, mine, theirs in zip(column.boxes, column.values, rival.values, strict=True)
        ]
        both = sum(1 for a, b in pairs if a and b)
        gains = sum(map(bool, values)) > max(len(column.filled), len(rival.filled))
        if gains and 2 * both <= len(column.filled):
            field = replace(column.field, selector=", ".join(selectors))
            column = Column(field, column.cost, values, [a or b for a, b in pairs])
    return column


def with_text_parts(columns: list[Column], scanner: DateScanner) -> list[Column]:
    """Add the lines and cuts of the columns, once for each distinct text."""
    loose: dict[tuple[str, ...], Column] = {}
    for column in sorted(columns, key=lambda column: column.cost):
        is_full = column.fill >= THRESHOLDS["columns: fill to part into lines"]
        if is_full and (not column.examples or any(map(_is_loose, column.examples))):
            loose.setdefault(tuple(column.values), column)
    parts = [part for column in loose.values() for part in _lines_and_own_text(column)]
    parts = [part for part in parts if part.filled and tuple(part.values) not in loose]
    uncut = [*loose.values(), *parts]
    cuts = [cut for column in uncut for cut in _date_and_title_cuts(column, scanner)]
    return columns + parts + cuts


def _is_loose(box: Box) -> bool:
    """Whether the box has text that no child of its own marks."""
    if box.own or (box.tag in HEADINGS and len(box.children) > 1):
        return True
    return any(child.tag == "br" for child in box.children)


def _lines_and_own_text(column: Column) -> Iterator[Column]:
    if any(box.own and any(child.size for child in box.children) for box in column.examples):
        own = (box.text_without(box.children) if box else "" for box in column.boxes)
        yield column.derive(own, COSTS["own text"], without="*")
    yield from _without_asides(column)
    lines = [value.split("\n") for value in column.values]
    depth = min(max(map(len, lines)), MAX_LINES)
    for number in range(depth if depth > 1 else 0):
        values = (each[number] if number < len(each) else "" for each in lines)
        yield column.derive(values, COSTS["line"], line=number + 1)


def _without_asides(column: Column) -> Iterator[Column]:
    """Leave out the support act or the badge, and keep any other markup of the text."""
    names = {
        "small" if part.tag == "small" else names_of(part)[0][1]
        for box in column.examples
        for part in box.descendants(MAX_INNER)
        if 0 < part.size < box.size and (part.tag == "small" or roles_of(part) & NOT_TITLE)
    }

    def rest(box: Box) -> str:
        parts = box.descendants(MAX_PRUNED)
        return box.text_without([part for part in parts if any(matches(part, n) for n in names)])

    if 0 < len(names) <= MAX_LEFT_OUT:
        values = (rest(box) if box else "" for box in column.boxes)
        yield column.derive(values, COSTS["without an aside"], without=", ".join(sorted(names)))


def _date_and_title_cuts(column: Column, scanner: DateScanner) -> Iterator[Column]:
    """Yield the pieces of a column whose lines mix a date or a time with other words."""

    def is_mixed(value: str) -> bool:
        shape = scanner.shape(value)
        has_more = shape.coverage < THRESHOLDS["columns: coverage of a mixed line"]
        return "\n" not in value and (shape.has_date or shape.has_time) and has_more

    if column.fill < THRESHOLDS["columns: fill to cut"] or not column.share(_DIGIT.search):
        return
    if column.share(is_mixed) < THRESHOLDS["columns: mixed lines"]:
        yield from _labelled_hours(column, scanner)
        return
    clock = clock_pattern(column.filled)
    with_doors = column.share(lambda value: scanner.shape(value).has_doors)
    labelled = with_doors > THRESHOLDS["columns: lines that name the doors"]
    yield column.matching(_with_labels(clock) if labelled else _hours(clock), "time within a line")
    ending = rf"[ ,(@|–—-]{{1,3}}(?:{printed('before_clock')} )?{clock}.*"
    for pairs in (_leading(clock), _trailing()):
        when, rest = _best_cut(column, scanner, pairs)
        if when:
            yield column.matching(when, "cut of a line")
            yield _trimmed(column, rest, ending)
    timed = column.share(lambda value: re.search(rf"\w{ending}", value))
    if timed > THRESHOLDS["columns: lines that end in a time"]:
        yield _trimmed(column, "^(.+)", ending)


def _hours(clock: str) -> str:
    """Return a pattern for a time or a range, so that the end of "7-9pm" is never taken alone."""
    return rf"(?:\b[\d:]{{1,5}} ?[-–] ?)?{clock}(?: ?[-–] ?{clock})?"


def _with_labels(clock: str) -> str:
    """Return a pattern for one or two times with the words that tell doors from start."""
    hours = _hours(clock)
    return rf"(?:\b[^\W\d]+[]: ]{{1,3}}){{0,3}}{hours}(?:\D{{1,30}}{hours})?(?: [^\W\d]+)?"


def _labelled_hours(column: Column, scanner: DateScanner) -> Iterator[Column]:
    """Yield the times in long descriptions, if each is labelled as the doors or the start."""
    if column.share(lambda value: len(value) > MAX_WHEN) > THRESHOLDS["columns: long descriptions"]:
        pattern = _with_labels(clock_pattern(column.filled))
        found = column.matching(pattern, "time within a description")
        shapes = [scanner.shape(value) for value in found.filled]
        if shapes and all(shape.has_doors or shape.has_show for shape in shapes):
            yield found


def _leading(clock: str) -> Iterator[tuple[str, str]]:
    """Yield pairs of patterns, for a date that opens the line and for what follows it."""
    for mark in _MARKS:
        yield rf"^(.+?){mark}", rf"{mark}(.+)"
        yield rf"^(.+?{mark}.+?){mark}", rf"{mark}.+?{mark}(.+)"
    yield rf"^.*?{clock}", rf"{clock}\W+(.+)"
    for count in range(1, MAX_DATE_WORDS):
        yield rf"^(?:\S+ ){{{count}}}", rf"^(?:\S+ ){{{count}}}\W*(.+)"


def _trailing() -> Iterator[tuple[str, str]]:
    """Yield pairs of patterns, for a date that ends the line and for what precedes it."""
    for mark in (*_MARKS, r" \("):
        yield rf"^.+{mark}(.+)", rf"^(.+){mark}"
        yield rf"{mark}(.+)", rf"^(.+?){mark}"
    for mark in _MARKS[:1]:  # with a place after the date
        yield rf"{mark}(.+){mark}", rf"^(.+?){mark}"
    for count in range(1, MAX_DATE_WORDS):
        yield rf"(?: \S+){{{count}}}$", rf"^(.+)(?: \S+){{{count}}}$"


def _best_cut(
    column: Column, scanner: DateScanner, pairs: Iterator[tuple[str, str]]
) -> tuple[str, str]:
    """Return the pair that takes the most of the date and nothing else, or two empty patterns."""
    best, most = ("", ""), 0.0
    for number, (when, rest) in enumerate(pairs):
        pieces = column.matching(when).filled
        least = THRESHOLDS["columns: coverage of a cut date"]
        pure = [piece for piece in pieces if scanner.shape(piece).coverage > least]
        pure = [piece for piece in pure if scanner.is_when(piece)]
        # Among equals the earlier pair wins: a mark outlasts a count of words.
        letters = sum(sum(map(str.isalnum, piece)) for piece in pure)
        taken = letters * (1 - number * COSTS["later way to cut"])
        enough = THRESHOLDS["columns: cuts that give a date"] * len(column.filled)
        if len(pure) >= enough and taken > most:
            best, most = (when, rest), taken
    return best


def _trimmed(column: Column, rest: str, ending: str) -> Column:
    """Cut out the title, less any time that ends the line."""
    whole = column.matching(rest, "cut of a line")
    least = THRESHOLDS["columns: titles that end in a time"]
    if rest.endswith("(.+)") and whole.share(lambda value: re.search(ending, value)) > least:
        pattern = f"{rest.removesuffix('(.+)')}(.+?)(?:{ending}|(?!.))"
        return column.matching(pattern, "cut of a line")
    return whole


def trimmed_title(title: Column) -> Column:
    """Leave out a label that opens every title's line, or the facts that follow a film's name."""
    regex, lines = title.field.regex, title.filled
    labels = {line.partition(": ")[:2] for line in lines}
    if title.field.line and not regex and len(labels) == 1 and len(set(lines)) > 2:
        return title.matching(": (.+)")
    facts = title.share(lambda t: re.search(f"{_FILM_FACTS}$", t) and "," in t[-FACTS_REACH:])
    reads_to_the_end = not regex or regex.endswith("(.+)")
    if facts < THRESHOLDS["columns: titles with a film's facts"] or not reads_to_the_end:
        return title
    name = f"(.+?)(?:{_FILM_FACTS})?(?!.)"
    regex = (regex or "").removesuffix("(.+)") + name
    return title.derive(title.matching(name).values, COSTS["pattern"], regex=regex)
