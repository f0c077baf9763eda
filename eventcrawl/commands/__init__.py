"""Subcommands. Scrapy imports every module here at each start, so they import lazily."""

from __future__ import annotations

import sys
from argparse import Namespace
from collections.abc import Callable
from functools import wraps
from io import TextIOWrapper
from typing import TypeVar

from scrapy.commands import ScrapyCommand

from eventcrawl.model.failures import CrawlError

C = TypeVar("C", bound=ScrapyCommand)
Run = Callable[[C, list[str], Namespace], None]


def reports_errors(run: Run[C]) -> Run[C]:
    """Make a command's `run` turn a CrawlError into one line on stderr and exit status 1."""

    @wraps(run)
    def guarded(self: C, args: list[str], opts: Namespace) -> None:
        if isinstance(sys.stdout, TextIOWrapper):  # a terminal may lack a title's letters
            sys.stdout.reconfigure(errors="replace")
        try:
            run(self, args, opts)
        except CrawlError as error:
            print(f"error: {error}", file=sys.stderr)
            self.exitcode = 1

    return guarded
