"""`override`: set fields by hand."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from scrapy.exceptions import UsageError

from eventcrawl.console.command import BaseCommand
from eventcrawl.console.output import ID_HELP, add_reason, add_series, say_outcome


class Command(BaseCommand):
    usage = "ID FIELD=VALUE... [--series] [--reason TEXT]"
    summary = "Set fields of an event, its series or a venue, whatever the sources say"

    def add_own_options(self, parser: ArgumentParser) -> None:
        parser.add_argument("id", metavar="ID", help=ID_HELP)
        parser.add_argument("fields", nargs="+", metavar="FIELD=VALUE", help="no value clears it")
        add_series(parser)
        add_reason(parser)

    def execute(self, args: list[str], opts: Namespace) -> None:
        from eventcrawl.storage.decisions.corrections import override

        if stray := [word for word in opts.fields if "=" not in word]:
            raise UsageError(f"{stray[0]!r} is not FIELD=VALUE; quote a value that has spaces")
        fields = dict(word.split("=", 1) for word in opts.fields)
        now = self.now()
        with self.open_store() as store:
            say_outcome(
                store,
                override(store, opts.id, fields, now=now, reason=opts.reason, series=opts.series),
            )
