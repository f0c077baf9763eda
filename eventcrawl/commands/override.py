"""`eventcrawl override`: set fields by hand."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from scrapy.commands import ScrapyCommand
from scrapy.exceptions import UsageError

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
        return "ID FIELD=VALUE... [--reason TEXT]"

    def short_desc(self) -> str:
        return "Set fields of an event or a venue, whatever the sources say"

    def add_options(self, parser: ArgumentParser) -> None:
        super().add_options(parser)
        parser.add_argument("id", metavar="ID", help=ID_HELP)
        parser.add_argument("fields", nargs="+", metavar="FIELD=VALUE", help="no value clears it")
        add_reason(parser)

    @reports_errors
    def run(self, args: list[str], opts: Namespace) -> None:
        from eventcrawl.storage.decisions.corrections import override

        if stray := [word for word in opts.fields if "=" not in word]:
            raise UsageError(f"{stray[0]!r} is not FIELD=VALUE; quote a value that has spaces")
        fields = dict(word.split("=", 1) for word in opts.fields)
        with opened(self, args) as (store, now):
            say_outcome(store, override(store, opts.id, fields, now=now, reason=opts.reason))
