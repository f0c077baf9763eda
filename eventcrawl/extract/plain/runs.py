"""A programme typed into an editor: each event is a dated line and the lines below it."""

from __future__ import annotations

import re
from dataclasses import replace
from functools import lru_cache

from eventcrawl.extract.discovery import names_a_page
from eventcrawl.extract.plain.fit import Fit, fit_rows
from eventcrawl.extract.plain.groups import Group
from eventcrawl.extract.plain.outline import HEADINGS, Box
from eventcrawl.extract.plain.texts import Texts
from eventcrawl.parsing.dates.lexicon import load_locale
from eventcrawl.parsing.words import base_language

MAX_RUN_LINES = 6
LEAST_RUNS = 3

_WEEKDAY = r"(?:[^\W\d]+\W{1,3})?"
_STRESSED = ("b", "strong", "a", *HEADINGS)


def fit_runs(seeds: list[Box], texts: Texts) -> Fit | None:
    """Return None unless each date opens a run whose first or second line is its title."""
    days = [seed for seed in seeds if not seed.in_margin and _gives_day(seed, texts)]
    holder = _holder(days)
    if holder is None or holder.end - holder.start > 1400:
        return None
    text = holder.outline.text(holder.start, holder.end)
    opener = max(_openers(texts.context.language), key=lambda o: len(re.findall(f"(?m)^{o}", text)))
    pattern = rf"(?m)^{opener}.*(?:\n(?!{opener}).*){{0,{MAX_RUN_LINES - 1}}}"
    runs = list(re.finditer(pattern, text))
    if len(runs) < LEAST_RUNS or _may_be_a_title(text[: runs[0].start()], holder):
        return None
    stressed = [box.text for box in holder.descendants(1400) if box.tag in _STRESSED and box.text]
    rows = [holder.fragment(run[0], [s for s in stressed if s in run[0]]) for run in runs]
    fit = fit_rows(Group(rows, pattern, [holder]), texts)
    if fit is None or not (fit.title.values[0] and fit.title.values[-1]):
        return None
    is_prose = fit.title.share(lambda title: title.endswith(".") or len(title) > 80) > 0.3
    if is_prose or fit.title.rule.line not in (1, 2, 3) or fit.schedule.read < 0.8:
        return None
    return replace(fit, confidence=min(fit.confidence, 0.6))


def _gives_day(seed: Box, texts: Texts) -> bool:
    return any(texts.shape(text[:50]).has_date for text in seed.own[:6])


def _holder(days: list[Box]) -> Box | None:
    """Return the smallest element near the dates that holds most of them."""
    if not days:
        return None
    middle = max(days, key=lambda box: len(box.own)) if len(days) < 3 else days[len(days) // 2]
    if len(middle.own) >= 2 * LEAST_RUNS:
        return middle
    around = (middle, *middle.ancestors(4))
    return next((box for box in around if sum(map(box.holds, days)) > 0.8 * len(days)), None)


def _may_be_a_title(before: str, holder: Box) -> bool:
    """If titles stand above their dates, each date would get the next event's."""
    last = before.strip().rpartition("\n")[2]
    if not last or last.endswith((".", ":", "!")) or names_a_page(last):
        return False
    headings = [box for box in holder.descendants(1400) if box.tag in HEADINGS]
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
