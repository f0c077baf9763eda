"""`eventcrawl undo`: revoke a decision."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from scrapy.commands import ScrapyCommand

from eventcrawl.commands import reports_errors
from eventcrawl.console.output import (
    opened,
    say_outcome,
)


class Command(ScrapyCommand):
    requires_crawler_process = False

    def syntax(self) -> str:
        return "[ID]"

    def short_desc(self) -> str:
        return "Take back a merge, split, override or hide"

    def add_options(self, parser: ArgumentParser) -> None:
        super().add_options(parser)
        parser.add_argument(
            "id",
            nargs="?",
            metavar="ID",
            help="a decision, or an event or venue for its newest one (default: the newest of all)",
        )

    @reports_errors
    def run(self, args: list[str], opts: Namespace) -> None:
        from eventcrawl.storage.decisions.corrections import undo

        with opened(self, args) as (store, now):
            say_outcome(store, undo(store, opts.id, now=now))
