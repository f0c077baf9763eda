"""`undo`: revoke a decision."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from eventcrawl.console.command import BaseCommand
from eventcrawl.console.output import say_outcome


class Command(BaseCommand):
    usage = "[ID]"
    summary = "Take back a merge, split, override or hide"

    def add_own_options(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "id",
            nargs="?",
            metavar="ID",
            help="a decision, or an event or venue for its newest one (default: the newest of all)",
        )

    def execute(self, args: list[str], opts: Namespace) -> None:
        from eventcrawl.storage.decisions.corrections import undo

        now = self.now()
        with self.open_store() as store:
            say_outcome(store, undo(store, opts.id, now=now))
