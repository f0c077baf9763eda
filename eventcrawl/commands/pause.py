"""`pause`: stop crawling a source, and keep its events."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from eventcrawl.console.command import BaseCommand
from eventcrawl.console.output import say


class Command(BaseCommand):
    usage = "SOURCE"
    summary = "Stop crawling a source; its events stay as they were last read"

    def add_own_options(self, parser: ArgumentParser) -> None:
        parser.add_argument("source", metavar="SOURCE", help="its slug or its name")

    def execute(self, args: list[str], opts: Namespace) -> None:
        from eventcrawl.operations.monitor import Monitor
        from eventcrawl.operations.sources.removing import set_paused

        with self.open_store() as store:
            slug, changed = set_paused(Monitor(store, self.settings), opts.source, True)
        state = "paused" if changed else "paused already"
        say(f"{slug} is {state}. Its events stay, and are not updated.")
