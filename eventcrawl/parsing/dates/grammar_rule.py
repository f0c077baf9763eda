"""What a rule of the grammar is, and the fragments that its pattern may use."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass

from eventcrawl.parsing.dates import symbols as s
from eventcrawl.parsing.dates.date_parts import Parts

Match = re.Match[str]
Action = Callable[[Parts, Match], str]

_FRAGMENTS = {
    **{name: re.escape(value) if len(value) == 1 else value
       for name, value in vars(s).items() if name.isupper() and isinstance(value, str)},
    "START": r"(?<!\d)(?<!\d[.:/])",  # not the tail of another number
    "STOP": r"(?!\d|[.:/]\d)",
    "NUMBER": r"\d\d?",
    "YEAR": r"\d{4}(?![\d:])",
    "AMOUNT": r"\d+(?:[.,]\d+)?",
    "DAY_MARK": rf"(?: ?{s.ORDINAL}|\.{s.ORDINAL}?)?",
    "TO": rf" ?(?:[{s.DASH}{s.UNTIL}] ?){{1,2}}",
    "NO_QUANTITY": rf"(?! ?(?:{s.UNIT}|\$(?! ?\d)))",
}  # fmt: skip


@dataclass(frozen=True, slots=True)
class GrammarRule:
    """`action` records what `pattern` has matched, and returns the text to stand in its place."""

    pattern: re.Pattern[str]
    needs: re.Pattern[str]  # a quick test: without it, the pattern cannot match
    action: Action


def rule(pattern: str, needs: str) -> Callable[[Action], GrammarRule]:
    """Make a rule of an action. In both patterns, `<NAME>` is a symbol or a fragment."""
    return lambda action: GrammarRule(_compile(pattern), _compile(needs), action)


def _compile(pattern: str) -> re.Pattern[str]:
    return re.compile(re.sub(r"<([A-Z_]+)>", lambda name: _FRAGMENTS[name[1]], pattern))
