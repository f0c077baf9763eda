"""Find the days and clock times in a sentence.

Rules run from the most certain to the least, and each replaces what it has understood with one
symbol. "Oct 3 - 8pm" is thus no range of hours: the month has already taken the 3.
"""

from __future__ import annotations

import re
from functools import partial

from eventcrawl.parsing.dates import clock_rules, day_rules, other_numbers
from eventcrawl.parsing.dates.customs import Order
from eventcrawl.parsing.dates.date_parts import Parts
from eventcrawl.parsing.dates.sentence import Sentence

ANY_YEAR = 2026
"""For a text that is not placed on the calendar. It decides only if "3 May 27" has a year."""

_DIGIT = re.compile(r"\d")
_RULES_FOR_NUMBERS = (
    other_numbers.unmistakable,
    day_rules.numeric_date,
    clock_rules.two_labelled_hours,
    clock_rules.offset,
    clock_rules.clock_with_colon,
    clock_rules.clock_with_minutes,
    clock_rules.clock_in_two_pieces,
    clock_rules.clock_after_mark,
    clock_rules.clock_before_mark,
    clock_rules.noon_or_midnight,
    day_rules.named_date,
    other_numbers.beside_a_unit,
    day_rules.spaced_pair,
    day_rules.pairs,
    day_rules.days_before,
    day_rules.days_after,
    clock_rules.first_hour,
    clock_rules.bare_hours,
    clock_rules.hour_in_context,
)
_STAGES = (
    ((clock_rules.between, clock_rules.doors_then_show), False),
    (_RULES_FOR_NUMBERS, True),
    ((clock_rules.noon_or_midnight, clock_rules.clock_details), False),
)


def find_parts(sentence: Sentence, order: Order | None, this_year: int) -> Parts:
    parts = Parts(sentence.text, order, this_year, sentence.zones)
    text = parts.text
    for rules, stops_without_digits in _STAGES:
        for rule in rules:
            if rule.needs.search(text):
                text = rule.pattern.sub(partial(rule.action, parts), text)
                if stops_without_digits and not _DIGIT.search(text):
                    break
    parts.text = text
    return parts
