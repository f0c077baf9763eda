"""Printing scraped text, decisions and match reasons, and the options that corrections share."""

from __future__ import annotations

import json
import sys
from argparse import ArgumentParser
from dataclasses import asdict
from datetime import datetime
from typing import TYPE_CHECKING, Any

from eventcrawl.model.instants import format_instant

if TYPE_CHECKING:
    from eventcrawl.storage.decisions.in_force import Decision
    from eventcrawl.storage.events.explanation import Link
    from eventcrawl.storage.store import Store

_DATES_SHOWN = 5
ID_HELP = "an event's or a venue's id, or a listing as SOURCE:EXTERNAL_ID"
_COMMANDS = {"same": "merge", "different": "split"}


def add_reason(parser: ArgumentParser) -> None:
    parser.add_argument("--reason", default="", metavar="TEXT", help="kept with the decision")


def add_series(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--series",
        action="store_true",
        help="every date of this title at this venue, later ones too",
    )


def say(text: str = "", indent: int = 0) -> None:
    """Print a line that may hold scraped text."""
    from eventcrawl.parsing.text import printable

    line = "  " * indent + " ".join(printable(text).splitlines())
    encoding = sys.stdout.encoding
    print(line.encode(encoding, errors="replace").decode(encoding))


def say_json(value: Any) -> None:
    def plain(item: Any) -> Any:
        return format_instant(item) if isinstance(item, datetime) else asdict(item)

    print(json.dumps(value, default=plain, indent=2))


def say_link(link: Link, indent: int = 1) -> None:
    for member in (link.a, link.b):
        say(f"{member.group}  {member.reference}  {member.label}", indent)
    say(f"{link.verdict} ({link.score:.2f}): {'; '.join(link.reasons)}", indent + 1)


def say_decision(decision: Decision, indent: int = 0) -> None:
    parts = [decision.id, f"{decision.made_at:%Y-%m-%d}"]
    parts += [_COMMANDS.get(decision.kind, decision.kind), decision.about]
    parts += [f"{name}={_typed(value)}" for name, value in decision.fields.items()]
    parts += [f"because: {decision.reason}"] if decision.reason else []
    say("  ".join(parts + ["(undone)"] * bool(decision.revoked_at)), indent)


def _typed(value: Any) -> str:
    return "" if value is None else ",".join(value) if isinstance(value, list) else str(value)


def say_outcome(store: Store, decision: Decision) -> None:
    """Print a decision, and what its events or venues are now."""
    from eventcrawl.model.event import BY_RULE, OUTSIDE
    from eventcrawl.storage.decisions.corrections import groups_of
    from eventcrawl.storage.events import calendar

    say_decision(decision)
    groups = list(groups_of(store, decision).items())
    shown = groups[:_DATES_SHOWN] if decision.series else groups
    for group, label in shown:
        say(f"{group}  {label}", 1)
    if len(groups) > len(shown):
        say(f"and {len(groups) - len(shown):,} more", 1)
    line = calendar.event(store, groups[0][0]) if groups else None
    if line and line["withdrawn_because"] in (BY_RULE, OUTSIDE):
        say(f"The rules drop it. To keep it: eventcrawl override {line['id']} keep=true")
    if not decision.revoked_at:
        say(f"To take it back: eventcrawl undo {decision.id}")
