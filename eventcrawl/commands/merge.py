"""`merge`: two events, or two venues, are one."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from eventcrawl.console.command import BaseCommand
from eventcrawl.console.output import ID_HELP, add_reason, say_outcome


class Command(BaseCommand):
    usage = "ID ID [--reason TEXT]"
    summary = "Join two events or two venues"

    def add_own_options(self, parser: ArgumentParser) -> None:
        parser.add_argument("ids", nargs=2, metavar="ID", help=ID_HELP)
        add_reason(parser)

    def execute(self, args: list[str], opts: Namespace) -> None:
        from eventcrawl.storage.decisions.corrections import merge

        now = self.now()
        with self.open_store() as store:
            say_outcome(store, merge(store, *opts.ids, now=now, reason=opts.reason))
