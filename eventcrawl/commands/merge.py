"""`eventcrawl merge`: two events, or two venues, are one."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from scrapy.commands import ScrapyCommand

from eventcrawl.commands import reports_errors
from eventcrawl.console.output import (
    ID_HELP,
    add_reason,
    opened,
    say_outcome,
)


class Command(ScrapyCommand):
    requires_crawler_process = False

    def syntax(self) -> str:
        return "ID ID [--reason TEXT]"

    def short_desc(self) -> str:
        return "Join two events or two venues"

    def add_options(self, parser: ArgumentParser) -> None:
        super().add_options(parser)
        parser.add_argument("ids", nargs=2, metavar="ID", help=ID_HELP)
        add_reason(parser)

    @reports_errors
    def run(self, args: list[str], opts: Namespace) -> None:
        from eventcrawl.storage.decisions.corrections import merge

        with opened(self, args) as (store, now):
            say_outcome(store, merge(store, *opts.ids, now=now, reason=opts.reason))
