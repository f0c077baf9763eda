"""How evidence about two records becomes a verdict."""

from __future__ import annotations

from collections.abc import Mapping
from enum import StrEnum
from math import exp
from typing import NamedTuple

SAME_FROM = 0.5
DOUBTFUL_FROM = 0.2


class Verdict(StrEnum):
    SAME = "same"
    DOUBTFUL = "doubtful"
    DIFFERENT = "different"


class Comparison(NamedTuple):
    """`score` runs from 0 to 1 and ranks pairs; `reasons` are written for a person."""

    verdict: Verdict
    score: float
    reasons: tuple[str, ...]


class Evidence(NamedTuple):
    """Measurements of a pair, by the name of their weight.

    `doubt` is a reason to leave the pair to a person, however well it scores.
    """

    measures: dict[str, float]
    reasons: list[str]
    doubt: str | None = None


def ruled_out(reason: str) -> Comparison:
    return Comparison(Verdict.DIFFERENT, 0.0, (reason,))


def weigh(evidence: Evidence | Comparison, weights: Mapping[str, float]) -> Comparison:
    """Score evidence with a logistic model. What a rule has already settled passes through."""
    if isinstance(evidence, Comparison):
        return evidence
    total = weights["base"] + sum(weights[name] * size for name, size in evidence.measures.items())
    score = round(1 / (1 + exp(-total)), 6)
    reasons = tuple(evidence.reasons)
    if score < DOUBTFUL_FROM:
        return Comparison(Verdict.DIFFERENT, score, reasons)
    if evidence.doubt:
        return Comparison(Verdict.DOUBTFUL, score, (*reasons, evidence.doubt))
    return Comparison(Verdict.SAME if score >= SAME_FROM else Verdict.DOUBTFUL, score, reasons)
