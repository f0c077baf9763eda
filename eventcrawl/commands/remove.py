"""`remove`: take a source and its listings off the calendar."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from shlex import quote
from typing import TYPE_CHECKING

from eventcrawl.console.command import BaseCommand
from eventcrawl.console.output import say

if TYPE_CHECKING:
    from eventcrawl.operations.sources.removing import Removal


class Command(BaseCommand):
    summary = "Take a source off the schedule, and its listings off the calendar"
    usage = "SOURCE [--erase | --dry-run | --undo]"

    def add_own_options(self, parser: ArgumentParser) -> None:
        parser.add_argument("source", metavar="SOURCE", help="its slug or its name")
        add = parser.add_mutually_exclusive_group().add_argument
        add("--erase", action="store_true", help="also delete what it said, for good")
        add("--dry-run", action="store_true", help="only count what would leave")
        add("--undo", action="store_true", help="bring back a source that was removed")

    def execute(self, args: list[str], opts: Namespace) -> None:
        from eventcrawl.operations.monitor import Monitor
        from eventcrawl.operations.sources import removing

        now = self.now()
        with self.open_store() as store:
            monitor = Monitor(store, self.settings)
            if opts.dry_run:
                _say_share(removing.plan_removal(monitor, opts.source, now), "would leave")
            elif opts.undo:
                _say_share(removing.restore_source(monitor, opts.source, now), "came back to")
            else:
                removal = removing.remove_source(monitor, opts.source, now, erase=opts.erase)
                _say_share(removal, "left")
                if removal.recipe:
                    say(f"Its recipe is kept in {removal.recipe}")
                undo = f"To take it back: eventcrawl remove {quote(removal.slug)} --undo"
                say("What it said is erased." if opts.erase else undo)


def _say_share(removal: Removal, verb: str) -> None:
    share = removal.share
    events = f"{share.leaving:,} event{'s' * (share.leaving != 1)}"
    others = f"; other sources list {share.staying:,} more of its events" if share.staying else ""
    say(f"{removal.slug}: {events} {verb} the calendar{others}.")
