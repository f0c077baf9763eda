"""`eventcrawl split`: these are not one event, or not one venue."""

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
        return "ID [ID] [--reason TEXT]"

    def short_desc(self) -> str:
        return "Take a listing out of its event or venue, or keep two apart"

    def add_options(self, parser: ArgumentParser) -> None:
        super().add_options(parser)
        parser.add_argument("first", metavar="ID", help=ID_HELP)
        parser.add_argument("second", nargs="?", metavar="ID", help="what to keep it apart from")
        add_reason(parser)

    @reports_errors
    def run(self, args: list[str], opts: Namespace) -> None:
        from eventcrawl.storage.decisions.corrections import split

        with opened(self, args) as (store, now):
            say_outcome(store, split(store, opts.first, opts.second, now=now, reason=opts.reason))
