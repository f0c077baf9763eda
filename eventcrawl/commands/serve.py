"""`serve`: the HTTP API and the status site."""

from __future__ import annotations

import signal
from argparse import ArgumentParser, Namespace
from contextlib import suppress

from scrapy.exceptions import UsageError

from eventcrawl.console.command import BaseCommand


class Command(BaseCommand):
    usage = "[--port N] [--host ADDRESS]"
    summary = "Serve the HTTP API and the status site"

    def add_own_options(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--port", type=int, default=8000, help="default 8000; 0 is any free one"
        )
        parser.add_argument(
            "--host", default="127.0.0.1", help="any but loopback needs EVENTCRAWL_API_TOKENS"
        )

    def execute(self, args: list[str], opts: Namespace) -> None:
        if not 0 <= opts.port <= 65535:
            raise UsageError("--port must be from 0 to 65535")
        from eventcrawl.web.server import serve

        signal.signal(signal.SIGTERM, signal.default_int_handler)  # unwind, as for Ctrl-C
        with suppress(KeyboardInterrupt):
            serve(self.settings, opts.host, opts.port)
