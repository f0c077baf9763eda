"""`split`: these are not one event, or not one venue."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from eventcrawl.console.command import BaseCommand
from eventcrawl.console.output import ID_HELP, add_reason, say_outcome


class Command(BaseCommand):
    usage = "ID [ID] [--reason TEXT]"
    summary = "Take a listing out of its event or venue, or keep two apart"

    def add_own_options(self, parser: ArgumentParser) -> None:
        parser.add_argument("first", metavar="ID", help=ID_HELP)
        parser.add_argument("second", nargs="?", metavar="ID", help="what to keep it apart from")
        add_reason(parser)

    def execute(self, args: list[str], opts: Namespace) -> None:
        from eventcrawl.storage.decisions.corrections import split

        now = self.now()
        with self.open_store() as store:
            say_outcome(store, split(store, opts.first, opts.second, now=now, reason=opts.reason))
