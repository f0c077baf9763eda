"""`serve`: the HTTP API and the status site."""

from __future__ import annotations

import signal
from argparse import ArgumentParser, Namespace
from contextlib import suppress

from scrapy.commands import ScrapyCommand
from scrapy.exceptions import UsageError

from eventcrawl.commands import reports_errors


class Command(ScrapyCommand):
    requires_crawler_process = False

    def syntax(self) -> str:
        return "[--port N] [--host ADDRESS]"

    def short_desc(self) -> str:
        return "Serve the HTTP API and the status site"

    def add_options(self, parser: ArgumentParser) -> None:
        super().add_options(parser)
        parser.add_argument(
            "--port", type=int, default=8000, help="default 8000; 0 is any free one"
        )
        parser.add_argument(
            "--host", default="127.0.0.1", help="any but loopback needs EVENTCRAWL_API_TOKENS"
        )

    @reports_errors
    def run(self, args: list[str], opts: Namespace) -> None:
        if args:
            raise UsageError(f"unexpected {' '.join(args)!r}")
        if not 0 <= opts.port <= 65535:
            raise UsageError("--port must be from 0 to 65535")
        from eventcrawl.web.server import serve

        assert self.settings is not None
        signal.signal(signal.SIGTERM, signal.default_int_handler)  # unwind, as for Ctrl-C
        with suppress(KeyboardInterrupt):
            serve(self.settings, opts.host, opts.port)
