"""The outcome of comparing two records."""

from __future__ import annotations

from enum import StrEnum
from typing import NamedTuple

SAME_FROM = 0.5
DOUBTFUL_FROM = 0.25


class Verdict(StrEnum):
    SAME = "same"
    DOUBTFUL = "doubtful"
    DIFFERENT = "different"


class Comparison(NamedTuple):
    """`score` runs from 0 to 1 and ranks pairs; `reasons` are written for a person."""

    verdict: Verdict
    score: float
    reasons: tuple[str, ...]


def ruled_out(reason: str) -> Comparison:
    return Comparison(Verdict.DIFFERENT, 0.0, (reason,))


def judged(score: float, *reasons: str) -> Comparison:
    if score >= SAME_FROM:
        return Comparison(Verdict.SAME, score, reasons)
    verdict = Verdict.DOUBTFUL if score >= DOUBTFUL_FROM else Verdict.DIFFERENT
    return Comparison(verdict, score, reasons)
