"""How evidence about two records becomes a verdict."""

from __future__ import annotations

from collections.abc import Mapping
from enum import StrEnum
from math import exp
from typing import NamedTuple

SAME_FROM = 0.5
DOUBTFUL_FROM = 0.2
_LEAST_SCORE = 1e-6


class Verdict(StrEnum):
    SAME = "same"
    DOUBTFUL = "doubtful"
    DIFFERENT = "different"


class Comparison(NamedTuple):
    """`score` runs from 0 to 1 and ranks pairs; `reasons` are written for a person.

    A score under DOUBTFUL_FROM is `different`. It is 0 only if no lesson could change that.
    """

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


def unlikely(*reasons: str) -> Comparison:
    """Return a `different` that other lessons might overturn."""
    return Comparison(Verdict.DIFFERENT, _LEAST_SCORE, reasons)


def weigh(
    evidence: Evidence | Comparison, weights: Mapping[str, float], *, lenient: bool = False
) -> Comparison:
    """Score evidence with a logistic model. What a rule has already settled passes through.

    A pair that scores under SAME_FROM and raises a doubt as well is not worth a person's time,
    unless `lenient`.
    """
    if isinstance(evidence, Comparison):
        return evidence
    total = weights["base"] + sum(weights[name] * size for name, size in evidence.measures.items())
    score = max(round(1 / (1 + exp(-total)), 6), _LEAST_SCORE)
    reasons = tuple(evidence.reasons)
    if score < DOUBTFUL_FROM:
        return Comparison(Verdict.DIFFERENT, score, reasons)
    if evidence.doubt and score < SAME_FROM and not lenient:
        return unlikely(*reasons, evidence.doubt)
    if evidence.doubt:
        return Comparison(Verdict.DOUBTFUL, score, (*reasons, evidence.doubt))
    return Comparison(Verdict.SAME if score >= SAME_FROM else Verdict.DOUBTFUL, score, reasons)
