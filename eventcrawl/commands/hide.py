"""`hide`: take something off the calendar."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from eventcrawl.console.command import BaseCommand
from eventcrawl.console.output import ID_HELP, add_reason, add_series, say_outcome


class Command(BaseCommand):
    usage = "ID [--series] [--reason TEXT]"
    summary = "Take an event, its series, or all of a venue's events, off the calendar"

    def add_own_options(self, parser: ArgumentParser) -> None:
        parser.add_argument("id", metavar="ID", help=ID_HELP)
        add_series(parser)
        add_reason(parser)

    def execute(self, args: list[str], opts: Namespace) -> None:
        from eventcrawl.storage.decisions.corrections import hide

        now = self.now()
        with self.open_store() as store:
            say_outcome(
                store, hide(store, opts.id, now=now, reason=opts.reason, series=opts.series)
            )
