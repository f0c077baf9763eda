"""Times in words, such as "half past seven" and "um halb acht", rewritten in digits."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import lru_cache

from eventcrawl.parsing import words

_SHIFTS = {
    "half_past": 30,
    "quarter_past": 15,
    "half_to": -30,
    "quarter_to": -15,
    "quarter_of": -45,
}
_SHIFTS_AFTER = {"and_half": 30, "and_quarter": 15, "less_quarter": -15}


def in_digits(text: str, language: str) -> str:
    """Return the text with its first spoken time as `7:30`, which leaves the half of day open."""
    vocabulary = _vocabulary(language)
    if vocabulary is None:
        return text
    pattern, hours, shifts = vocabulary
    text = words.compose(text)
    for match in pattern.finditer(words.fold_letters(text)):
        shift = shifts.get(match["before"] or match["after"] or "", 0)
        # "One Night Only" has an hour and a part of the day, and no word that makes it a time.
        if shift or (match["hour"] in hours and (match["at"] or match["unit"] or match["half"])):
            if not match["at"] and not hours.keys().isdisjoint(
                match.string[: match.start()].split()[-3:]
            ):
                break  # "ten past seven", "fünf vor halb acht"
            hour, minute = divmod(60 * (hours.get(match["hour"]) or int(match["hour"])) + shift, 60)
            start, end = match.span("time")
            return f"{text[:start]}{hour or 12}:{minute:02}{text[end:]}"
    return text


@lru_cache(maxsize=64)
def _vocabulary(language: str) -> tuple[re.Pattern[str], dict[str, int], dict[str, int]] | None:
    table, dates = words.table(language, "spoken"), words.table(language, "dates")
    if not table:
        return None
    hours = {form: n for n, forms in enumerate(table["hours"], 1) for form in forms.split("/")}
    before = {phrase: shift for key, shift in _SHIFTS.items() for phrase in table.get(key, ())}
    after = {phrase: shift for key, shift in _SHIFTS_AFTER.items() for phrase in table.get(key, ())}
    leads = (
        phrase
        for key in ("at", "at_or_to", "hour_before", "hour_before_or_to")
        for phrase in dates.get(key, ())
    )
    pattern = re.compile(
        rf"\b(?P<at>{_any_of(leads)} )?(?P<time>(?:(?P<before>{_any_of(before)}) )?"
        rf"(?P<hour>{_any_of(hours)}\b|(?:1[0-2]|[1-9])(?![.:]?\d))"
        rf"(?P<unit> {_any_of(dates.get('hour_after', ()))}\b)?(?: (?P<after>{_any_of(after)})\b)?)"
        r"(?P<half> [ap]\.?m\b)?"
    )
    return pattern, hours, before | after


def _any_of(phrases: Iterable[str]) -> str:
    return f"(?:{'|'.join(map(re.escape, sorted(phrases, key=len, reverse=True))) or '(?!)'})"
