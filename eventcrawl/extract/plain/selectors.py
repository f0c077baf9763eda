"""Selectors for elements, each with a cost: low for one that reads well and will last."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache

from eventcrawl.extract.dom import HEADINGS
from eventcrawl.extract.plain.outline import NAMING_ATTRIBUTES, Box, roles_in
from eventcrawl.extract.plain.weights import COSTS, THRESHOLDS

Costed = tuple[float, str]

MAX_NAMES = 5
MAX_TRIES = 60
MAX_CLASSES = 30  # of one element
MAX_CLASS = 90  # characters
MAX_STYLED_HASH = 8  # letters
LANDMARK_REACH = 8  # ancestors
MAX_LANDMARKS = 4
MAX_CHAIN = 5  # ancestors named in one selector
MAX_TESTED_TRIES = 8

_IDENTIFIER = re.compile(r"[A-Za-z_][\w-]{0,60}", re.ASCII)
_READABLE_STEM = re.compile(  # as CSS modules and styled-components write them
    r"([A-Za-z][\w-]*?_[A-Za-z-]+_)_{1,2}(?=.*[A-Z\d])[\w-]{5}"
    r"|([A-Z][A-Za-z_]+-)(?:sc-)?[a-z\d]{6,8}-\d+"
)
_STYLED = re.compile(r"\bsc-|-[a-z\d]{6}-\d+\b")
_HASHED = re.compile(
    r"^(?:css|sc|jsx|svelte|astro|emotion|styled|framer|comp)-|^_|\d{3}|\d[A-Za-z]+\d"
    r"|[A-Za-z]\d+[A-Za-z]|^(?=.{5,8}$)(?:[a-z]{0,2}[A-Z]){2}|[A-Z]{2}[a-z]{0,2}$"
    r"|^(?=.{4,8}$)(?=.*[A-Z]).*[\d_]|^(?=.*[a-z][A-Z]{2})(?=[A-Za-z]{8,}$)"
)
_STATE = re.compile(
    r"(?:^|[-_])(?:odd|even|first|last|alt|active|current|selected|open|hidden|visible|invisible"
    r"|featured|highlight\w*|today|past|new|sold-?out|cancell?ed|loaded|lazy\w*|empty)(?:$|[-_])"
    r"|^(?:is|has|no|category|tag|status)-|--",
    re.I,
)
_UTILITY = re.compile(
    r"^(?:[mp][trblxyse]?|[wh]|d|text|font|fw|fs|bg|flex|grid|col|gap|items|justify|align|border"
    r"|rounded|shadow|leading|tracking|space|overflow|min|max|z|top|left|right|bottom|float|object"
    r"|small|medium|large|uk|w3|order|self|line|transition|duration|opacity|cursor)[-_]"
    r"|^(?:flex|grid|block|inline.*|relative|absolute|row|col|cell|clearfix|group|container"
    r"|uppercase|truncate|border|rounded|shadow|left|right|center|bold|small)$|\d"
)
_TAG_KINDS = dict.fromkeys([*HEADINGS, "time", "article", "main", "img", "address"], "telling tag")
_TAG_KINDS |= {"div": "div or span", "span": "div or span"}


@lru_cache(maxsize=8192)
def class_names(classes: str) -> tuple[Costed, ...]:
    """Return selectors for the classes that are neither generated nor a passing state."""
    names = []
    styled = bool(_STYLED.search(classes))
    for name in (name for name in classes.split()[:MAX_CLASSES] if len(name) < MAX_CLASS):
        if generated := _READABLE_STEM.fullmatch(name):
            names.append((COSTS["telling"], f'[class*="{generated[1] or generated[2]}"]'))
        elif styled and name.isalpha() and len(name) < MAX_STYLED_HASH:
            continue
        elif _IDENTIFIER.fullmatch(name) and not _HASHED.search(name):
            cost = COSTS[_kind_of_class(name)] + len(name) * COSTS["letter of a class"]
            names.append((cost, f".{name}"))
    return tuple(sorted(names)[:MAX_NAMES])


def _kind_of_class(name: str) -> str:
    if _STATE.search(name):
        return "class of a passing state"
    if _UTILITY.search(name):
        return "utility class"
    return "class with a role" if roles_in(name) else "other class"


def names_of(box: Box) -> list[Costed]:
    """Return the simple selectors that match a box, cheapest first."""
    if box.names is None:
        cost = COSTS[_TAG_KINDS.get(box.tag, "other tag")]
        names = [(cost, box.tag if _is_plain(box.tag) else "*")]
        if box.attributes:
            names += class_names(box.get("class"))
            if _is_plain(key := box.get("id")) and not re.search(r"\d\d|[-_]\d", key):
                names.append((COSTS["id"], f"#{key}"))
            for attribute in NAMING_ATTRIBUTES:
                if attribute in box.attributes and _is_plain(value := box.get(attribute)):
                    names.append((COSTS["naming attribute"], f'[{attribute}="{value}"]'))
        box.names = sorted(names)
    return box.names


def matches(box: Box, name: str) -> bool:
    """Whether `name` is one of the box's simple selectors."""
    return any(name == own for _, own in names_of(box))


@lru_cache(maxsize=8192)
def _is_plain(name: str) -> bool:
    return bool(_IDENTIFIER.fullmatch(name)) and not _HASHED.search(name)


def step_to(box: Box) -> str:
    """Return the selector that tells a box from its siblings by position."""
    if box.parent is None or not _is_plain(box.tag):
        return "*"
    return f"{box.tag}:nth-of-type({box.parent.ranks[box.index]})"


def near_selectors(box: Box, landmarks: tuple[Costed, ...] = ()) -> list[Costed]:
    """Return selectors that name the box, alone, under its parent or under a landmark."""
    names = names_of(box)
    found = list(names)
    if box.parent is not None:
        for above_cost, above in names_of(box.parent)[:2]:
            extra = COSTS["under its parent"]
            found += [(above_cost + cost + extra, f"{above} > {name}") for cost, name in names[:2]]
            if above_cost <= COSTS["telling"]:
                extra = COSTS["position under its parent"]
                found.append((above_cost + extra, f"{above} > {step_to(box)}"))
    cost, name = names[0]
    found += [(above_cost + cost, f"{above} {name}") for above_cost, above in landmarks]
    if box.tag in ("td", "dd", "p", "li"):
        found.append((COSTS["position"], step_to(box)))
    return found


def page_selectors(box: Box) -> list[Costed]:
    """Return selectors by which a box and its like might be found in the whole page."""
    above = (names_of(ancestor)[0] for ancestor in box.ancestors(LANDMARK_REACH))
    landmarks = tuple(name for name in above if name[0] <= COSTS["telling"])[:MAX_LANDMARKS]
    found = near_selectors(box, landmarks)
    names = names_of(box)
    if _is_plain(box.tag):
        extra = COSTS["tag with its class"]
        found += [(cost + extra, box.tag + name) for cost, name in names if name[0] == "."]
    path, cost = names[0][1], names[0][0]
    for ancestor in box.ancestors(MAX_CHAIN):
        path, cost = f"{names_of(ancestor)[0][1]} > {path}", cost + COSTS["ancestor in a chain"]
        found.append((cost, path))
        placed = f"{step_to(ancestor)} > {path.partition(' > ')[2]}"
        found.append((cost + COSTS["position of an ancestor"], placed))
    return sorted(set(found))


def name_rows(rows: list[Box], telltales: list[str]) -> str | None:
    """Return the selector that best matches these rows and nothing else in the page.

    `telltales` select things that every row holds, for rows that look like their neighbours.
    """
    outline, wanted = rows[0].outline, set(rows)
    common = set(page_selectors(rows[0])) | set(page_selectors(rows[len(rows) // 2]))
    tries = sorted(common)[:MAX_TRIES]
    best: Costed | None = None
    for cost, selector in _with_tests(tries, telltales):
        if best is not None and best[0] <= cost:
            continue
        found = outline.select(selector)
        hits = len(wanted.intersection(found))
        lost, strays = 1 - hits / len(wanted), 1 - hits / max(len(found), 1)
        total = cost + (COSTS["loses rows"] + COSTS["share of rows lost"] * lost if lost else 0)
        total += COSTS["finds strays"] + COSTS["share of strays"] * strays if strays else 0
        is_usable = strays < THRESHOLDS["rows: most strays of a container"]
        if is_usable and (best is None or total < best[0]):
            best = (total, selector)
    return best[1] if best else None


def _with_tests(tries: list[Costed], telltales: list[str]) -> Iterator[Costed]:
    yield from tries
    for test in [*(f":has({telltale})" for telltale in telltales), ":not(:first-child)"]:
        extra = COSTS["test on a container"]
        yield from ((cost + extra, selector + test) for cost, selector in tries[:MAX_TESTED_TRIES])
