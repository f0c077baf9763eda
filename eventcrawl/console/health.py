"""The tables that `status` prints."""

from __future__ import annotations

import shlex
from datetime import datetime
from typing import TYPE_CHECKING

from eventcrawl.console.output import say
from eventcrawl.model.instants import format_instant

if TYPE_CHECKING:
    from eventcrawl.operations.health import SourceHealth
    from eventcrawl.operations.monitor import Monitor

RUNS_SHOWN = 10
REJECTIONS_SHOWN = 5


def say_sources(monitor: Monitor, rows: list[SourceHealth], now: datetime) -> None:
    from eventcrawl.operations.schedule.sources import SHIPPED_NOTE

    if rows:
        _say_table(rows, now)
        say()
    troubled = [row for row in rows if row.needs_attention]
    for row in troubled:
        for finding in row.findings:
            say(f"{row.slug}: {finding.cause}: {finding.message}")
        if monitor.repair_for(row):
            say(f"A repair is on offer: eventcrawl status {row.slug}", 1)
    if troubled:
        say()
        say(f"Needing attention: {len(troubled)} of {len(rows)}. For details: status SOURCE")
    else:
        say("Nothing needs attention." if rows else f"No source has run in {monitor.database}.")
    say(SHIPPED_NOTE)


def say_source(monitor: Monitor, row: SourceHealth, typed: str, now: datetime) -> None:
    _say_table([row], now)
    for finding in row.findings:
        say(f"{finding.cause}: {finding.message}")
    lines = [
        [
            format_instant(run.started_at),
            run.outcome,
            str(run.report.counts["processed"]),
            str(run.report.rejected.total()),
            run.report.cause or "",
            " ".join(f"{name}={value}" for name, value in run.params.items()),
        ]
        for run in monitor.runs(row.slug, RUNS_SHOWN)
    ]
    if lines:
        say()
        _say_columns("STARTED OUTCOME LISTINGS REJECTED CAUSE PARAMS", lines)
    if row.run_id and (run := monitor.run(row.run_id)):
        say()
        for rejection in run.report.rejections[:REJECTIONS_SHOWN]:
            say(f"Rejected for {rejection.reason}: {rejection.detail}")
        if evidence := run.report.evidence:
            say(f"The response is kept (HTTP {evidence.status}, {evidence.url}):")
            say(f"eventcrawl status {row.slug} --response", 1)
    if repair := monitor.repair_for(row):
        say(f"{repair.summary} Nothing has been changed. To take it:")
        say(f"eventcrawl status {shlex.quote(typed)} --diff | {repair.command}", 1)
        say()
        for line in repair.diff.splitlines():
            say(line)


def _say_table(rows: list[SourceHealth], now: datetime) -> None:
    lines = [
        [
            row.slug,
            row.state,
            str(row.counts[-1]) if row.counts else "-",
            f"{_span(row.last_run.started_at, now)} ago" if row.last_run else "never",
            _next_run(row, now),
            "; ".join(filter(None, (row.cause or row.note, _snooze(row, now)))),
        ]
        for row in rows
    ]
    _say_columns("SOURCE STATE LISTINGS LAST_RUN NEXT_RUN CAUSE", lines)


def _next_run(row: SourceHealth, now: datetime) -> str:
    if row.running or not row.can_run:
        return "running" if row.running else "-"
    at = row.next_run_at
    return f"in {_span(now, at)}" if at and at > now else "due"


def _snooze(row: SourceHealth, now: datetime) -> str:
    return f"snoozed for {_span(now, row.snoozed_until)}" if row.snoozed_until else ""


def _span(start: datetime, end: datetime) -> str:
    minutes = max(0, round((end - start).total_seconds() / 60))
    if minutes < 120:
        return f"{minutes} min"
    return f"{round(minutes / 60)} h" if minutes < 48 * 60 else f"{round(minutes / 1440)} d"


def _say_columns(head: str, lines: list[list[str]]) -> None:
    table = [[word.replace("_", " ") for word in head.split()], *lines]
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    for line in table:
        say("  ".join(map(str.ljust, line, widths)).rstrip())
