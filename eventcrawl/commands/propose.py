"""`propose`: write a recipe for an address."""

from __future__ import annotations

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from eventcrawl.console.trials import TrialCommand
from eventcrawl.model.failures import Cause, CrawlError


class Command(TrialCommand):
    usage = "URL [-a timezone=... -a city=... -a country=...] [-o FILE]"
    summary = "Print the shortest recipe for an address, and preview its events"

    def add_own_options(self, parser: ArgumentParser) -> None:
        super().add_own_options(parser)
        parser.add_argument("-o", dest="file", type=Path, help="also save the recipe as a new file")

    def execute(self, args: list[str], opts: Namespace) -> None:
        from eventcrawl.console.preview import show_preview
        from eventcrawl.spiders.trial import FIRST_LOOK

        given = self.spider_arguments(args, opts)
        given["url"] = given.pop("name", args[0])
        if opts.file and opts.file.exists():
            raise CrawlError(Cause.BAD_INPUT, f"{opts.file} exists; remove it or name another file")
        result = self.try_recipe(FIRST_LOOK, given)
        # Only the recipe goes to standard output, so that it can be redirected.
        show_preview(result, 0, sys.stderr)
        if (recipe := result.proposed_recipe()) is None:
            self.exitcode = 1
            return
        print(recipe, end="")
        if opts.file:
            try:
                opts.file.parent.mkdir(parents=True, exist_ok=True)
                opts.file.write_text(recipe, encoding="utf-8")
            except OSError as error:
                raise CrawlError(
                    Cause.BAD_INPUT, f"cannot write {opts.file}: {error.strerror}"
                ) from None
