"""Selectors for elements, each with a cost: low for one that reads well and will last."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache

from eventcrawl.extract.plain.hints import NAMING_ATTRIBUTES, roles_in
from eventcrawl.extract.plain.outline import HEADINGS, Box

Costed = tuple[float, str]

TELLING = 2.0  # a name that costs no more than this says what the element is
MAX_NAMES = 5
MAX_TRIES = 60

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
_TAG_COSTS = dict.fromkeys([*HEADINGS, "time", "article", "main", "img", "address"], 1.5)
_TAG_COSTS |= {"div": 3.5, "span": 3.5}


@lru_cache(maxsize=8192)
def class_names(classes: str) -> tuple[Costed, ...]:
    """Return selectors for the classes that are neither generated nor a passing state."""
    names = []
    styled = bool(_STYLED.search(classes))
    for name in (name for name in classes.split()[:30] if len(name) < 90):
        if generated := _READABLE_STEM.fullmatch(name):
            names.append((TELLING, f'[class*="{generated[1] or generated[2]}"]'))
        elif styled and name.isalpha() and len(name) < 8:
            continue
        elif _IDENTIFIER.fullmatch(name) and not _HASHED.search(name):
            cost = 4.0 if _UTILITY.search(name) else 1.0 if roles_in(name) else 1.8
            names.append(((7.0 if _STATE.search(name) else cost) + len(name) / 500, f".{name}"))
    return tuple(sorted(names)[:MAX_NAMES])


def names_of(box: Box) -> list[Costed]:
    """Return the simple selectors that match a box, cheapest first."""
    if box.names is None:
        names = [(_TAG_COSTS.get(box.tag, 2.4), box.tag if _is_plain(box.tag) else "*")]
        if box.attributes:
            names += class_names(box.get("class"))
            if _is_plain(key := box.get("id")) and not re.search(r"\d\d|[-_]\d", key):
                names.append((1.9, f"#{key}"))
            for attribute in NAMING_ATTRIBUTES:
                if attribute in box.attributes and _is_plain(value := box.get(attribute)):
                    names.append((1.6, f'[{attribute}="{value}"]'))
        box.names = sorted(names)
    return box.names


def matches(box: Box, name: str) -> bool:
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
            found += [(above_cost + cost + 0.2, f"{above} > {name}") for cost, name in names[:2]]
            if above_cost <= TELLING:
                found.append((above_cost + 5, f"{above} > {step_to(box)}"))
    cost, name = names[0]
    found += [(above_cost + cost, f"{above} {name}") for above_cost, above in landmarks]
    if box.tag in ("td", "dd", "p", "li"):
        found.append((5.0, step_to(box)))
    return found


def page_selectors(box: Box) -> list[Costed]:
    """Return selectors by which a box and its like might be found in the whole page."""
    above = (names_of(ancestor)[0] for ancestor in box.ancestors(8))
    landmarks = tuple(name for name in above if name[0] <= TELLING)[:4]
    found = near_selectors(box, landmarks)
    names = names_of(box)
    if _is_plain(box.tag):
        found += [(cost + 2, box.tag + name) for cost, name in names if name[0] == "."]
    path, cost = names[0][1], names[0][0]
    for ancestor in box.ancestors(5):
        path, cost = f"{names_of(ancestor)[0][1]} > {path}", cost + 2.5
        found.append((cost, path))
        found.append((cost + 4, f"{step_to(ancestor)} > {path.partition(' > ')[2]}"))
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
        # A lost row is a lost event; a stray is only a row that yields nothing.
        total = cost + (10 + 200 * lost if lost else 0) + (3 + 30 * strays if strays else 0)
        if strays < 0.95 and (best is None or total < best[0]):
            best = (total, selector)
    return best[1] if best else None


def _with_tests(tries: list[Costed], telltales: list[str]) -> Iterator[Costed]:
    yield from tries
    for test in [*(f":has({telltale})" for telltale in telltales), ":not(:first-child)"]:
        yield from ((cost + 3, selector + test) for cost, selector in tries[:8])
