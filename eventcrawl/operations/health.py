"""One source's health, from its recipe and its recent runs. Nothing here reads or writes."""

from __future__ import annotations

import time
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from itertools import pairwise
from typing import Any, Literal

from eventcrawl.model.failures import Cause
from eventcrawl.model.instants import format_instant
from eventcrawl.operations.drift import Finding, drift
from eventcrawl.operations.schedule.sources import Source
from eventcrawl.operations.schedule.timetable import due_at, failures_in_a_row, runs_of
from eventcrawl.storage.crawls.runs import StoredRun

State = Literal["broken", "failed", "overdue", "warning", "new", "empty", "ok", "off"]
STATES: tuple[State, ...] = ("broken", "failed", "overdue", "warning", "new", "empty", "ok", "off")
"""From worst to best."""

TROUBLE = STATES[:4]
LEAST_GRACE = timedelta(hours=1)
LEAST_PATIENCE = timedelta(days=2)
ABANDONED_AFTER = timedelta(days=30)
"""What is off the schedule stops asking for attention after this long, once its dates are past."""


@dataclass(frozen=True, slots=True, kw_only=True)
class SourceHealth:
    slug: str
    name: str
    state: State
    findings: tuple[Finding, ...] = ()  # the worst first
    note: str = ""  # said when there is no finding
    run_id: int | None = None  # the run that the first finding is about
    failures: int = 0  # in a row
    counts: tuple[int, ...] = ()  # listings in each recent run, oldest first
    last_run: StoredRun | None = None
    next_run_at: datetime | None = None
    can_run: bool = False  # the schedule answers for it
    running: bool = False
    snoozed_until: datetime | None = None

    @property
    def cause(self) -> str | None:
        return self.findings[0].cause if self.findings else None

    @property
    def message(self) -> str:
        return self.findings[0].message if self.findings else self.note

    @property
    def needs_attention(self) -> bool:
        return self.state in TROUBLE and self.snoozed_until is None

    def to_json(self) -> dict[str, Any]:
        instants = {
            "last_run_at": self.last_run and self.last_run.started_at,
            "next_run_at": self.next_run_at,
            "snoozed_until": self.snoozed_until,
        }
        return {
            "source": self.slug,
            "name": self.name,
            "state": self.state,
            "cause": self.cause,
            "message": self.message,
            "needs_attention": self.needs_attention,
            "findings": [{"cause": each.cause, "message": each.message} for each in self.findings],
            "run_id": self.run_id,
            "running": self.running,
            "counts": list(self.counts),
        } | {key: at and format_instant(at) for key, at in instants.items()}


@dataclass(frozen=True, slots=True)
class SeriesHealth:
    """The state of one series of runs: those of one set of arguments."""

    state: State
    findings: list[Finding] = field(default_factory=list)
    runs: list[StoredRun] = field(default_factory=list)


class Examination:
    """The costly part of a source's health, which does not depend on the time. `at` adds that."""

    def __init__(
        self, slug: str, name: str, source: Source | None, runs: list[StoredRun], backoff: timedelta
    ) -> None:
        self.source, self.runs = source, runs
        self._slug = slug
        self._name = source.loaded.recipe.name if source and source.loaded else name
        self._finished = [run for run in runs if run.outcome != "running"]
        slots = source.slots if source else []
        own = [runs_of(slot, runs) for slot in slots]
        self._due = [due_at(slot, each, backoff) for slot, each in zip(slots, own, strict=True)]
        self._series = [
            (slot.label, each) for slot, each in zip(slots, own, strict=True) if each
        ] + _by_hand(self._finished, {run.id for each in own for run in each}, bool(slots))
        self._verdicts = [_judge(label, each) for label, each in self._series]
        self.holding = {each[0].scope for _, each in self._series if each[0].settlement.held}
        gaps = [new.started_at - old.started_at for new, old in pairwise(runs)]
        self._patience = max(LEAST_PATIENCE, 1.25 * max(gaps, default=LEAST_PATIENCE / 2))
        self._last: tuple[object, SourceHealth] | None = None

    def at(
        self, now: datetime, *, snoozed_until: datetime | None, running: bool, held: Collection[str]
    ) -> SourceHealth:
        """Return the health at an instant. `held` has the scopes with held listings."""
        late = None if running else self._late(now) if self.source else self._stale(now)
        abandoned = self._is_abandoned(now)
        held = [scope for scope in self.holding if scope in held]
        key = (late, abandoned, snoozed_until, running, held)
        if self._last is None or self._last[0] != key:
            health = self._health(late, abandoned, held)
            self._last = key, replace(health, snoozed_until=snoozed_until, running=running)
        return self._last[1]

    def _is_abandoned(self, now: datetime) -> bool:
        if self.source or not self.runs or now - self.runs[0].started_at <= ABANDONED_AFTER:
            return False
        return not any(run.report.furthest and run.report.furthest > now for run in self.runs)

    def _stale(self, now: datetime) -> Finding | None:
        """Report an unscheduled source that has gone longer without a run than it usually does."""
        if not self._finished or now - self.runs[0].started_at <= self._patience:
            return None
        return Finding(
            Cause.OVERDUE.value,
            f"last crawled at {format_instant(self.runs[0].started_at)}, and not on the schedule;"
            " crawl it again, save its recipe in EVENTCRAWL_RECIPES, or snooze it",
        )

    def _late(self, now: datetime) -> Finding | None:
        if not (self.source and self.source.loaded and self._due):
            return None
        every = self.source.loaded.recipe.every
        grace = max(every / 4, LEAST_GRACE)
        advice = "is `eventcrawl schedule` running, and are its nodes up?"
        if missed := [due for due in self._due if due and now - due > grace]:
            return Finding(
                Cause.OVERDUE.value, f"due since {format_instant(min(missed))}; {advice}"
            )
        waited = time.time() - self.source.saved_at
        if None in self._due and self.source.saved_at and waited > (every + grace).total_seconds():
            return Finding(Cause.OVERDUE.value, f"it has never been started; {advice}")
        return None

    def _health(self, late: Finding | None, abandoned: bool, held: list[str]) -> SourceHealth:
        source = self.source
        verdicts = self._verdicts + [
            SeriesHealth("warning", [_held(self._slug, runs[0])], runs)
            for _, runs in self._series
            if runs[0].scope in held and runs[0].settlement.held
        ]
        if late:
            verdicts.append(SeriesHealth("overdue", [late]))
        if source and source.problem:
            finding = Finding(source.problem.cause.value, source.problem.message)
            verdicts.append(SeriesHealth("broken", [finding]))
        why_off = source.why_off if source else "not crawled for a month" * abandoned
        if why_off:
            verdicts = [SeriesHealth("off")]
        verdicts.sort(key=lambda verdict: STATES.index(verdict.state))
        worst = verdicts[0] if verdicts else SeriesHealth("new")
        shown = worst.runs or (self._series[0][1] if self._series else [])
        notes = {"off": why_off, "new": "not run yet"}
        warnings = shown[0].report.warnings if shown else []
        note = "; ".join(warnings + ["not on the schedule"] * (not source))
        return SourceHealth(
            slug=self._slug,
            name=self._name,
            state=worst.state,
            findings=tuple(finding for verdict in verdicts for finding in verdict.findings),
            note=notes.get(worst.state, note),
            run_id=worst.runs[0].id if worst.runs else None,
            failures=failures_in_a_row(worst.runs),
            counts=tuple(run.report.counts["processed"] for run in reversed(shown)),
            last_run=next(iter(self._finished), None),
            next_run_at=min(filter(None, self._due), default=None),
            can_run=bool(self._due),
        )


def _by_hand(
    runs: list[StoredRun], in_slots: set[int], scheduled: bool
) -> list[tuple[str, list[StoredRun]]]:
    """Return the unscheduled series to judge: the latest, and with no schedule, recent ones."""
    by_scope = defaultdict(list)
    for run in runs:
        by_scope[run.scope].append(run)

    def matters(run: StoredRun) -> bool:
        # A job that could not begin has no deadline, and no true scope in which to be mended.
        recent = run.deadline_at and runs[0].started_at - run.started_at < timedelta(days=7)
        return run.id not in in_slots and (run is runs[0] or bool(recent and not scheduled))

    return [
        (" ".join(f"{k}={v}" for k, v in each[0].params.items()) * (len(by_scope) > 1), each)
        for each in by_scope.values()
        if matters(each[0])
    ]


def _judge(label: str, runs: list[StoredRun]) -> SeriesHealth:
    report = runs[0].report
    own = [Finding(report.cause.value, report.message)] if report.cause else []
    state: State
    if report.failed:
        state, findings = "failed", own
    elif findings := drift(runs):
        state = "warning"
    else:
        state, findings = ("empty" if own else "ok"), own
    lead = f"{label}: " if label else ""
    return SeriesHealth(
        state, [Finding(each.cause, lead + each.message) for each in findings], runs
    )


def _held(slug: str, run: StoredRun) -> Finding:
    return Finding(
        "listings_held",
        f"{run.settlement.held} listings vanished at once and are still on the calendar;"
        f" if they are really gone, run `eventcrawl review --release {slug}`",
    )
