"""`geocode`: work through the venues and films that wait for a lookup."""

from __future__ import annotations

import math
from argparse import ArgumentParser, Namespace

from eventcrawl.console.command import BaseCommand
from eventcrawl.model.failures import Cause, CrawlError


class Command(BaseCommand):
    summary = "Look up the venues that lack coordinates, and the films that lack a TMDB id"

    def add_own_options(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--retry", action="store_true", help="ask again for what was not found before"
        )

    def execute(self, args: list[str], opts: Namespace) -> None:
        from eventcrawl.lookups.config import GEOCODERS, choose_geocoder, tmdb_config
        from eventcrawl.lookups.passes import run_pass
        from eventcrawl.storage.lookups.cache import forget_misses

        if not choose_geocoder(self.settings) and not tmdb_config(self.settings):
            message = f"set EVENTCRAWL_GEOCODER to one of {', '.join(GEOCODERS)}, or set TMDB_KEY"
            raise CrawlError(Cause.BAD_INPUT, f"lookups are off; {message}")
        problems = []
        with self.open_store() as store:
            if opts.retry:
                forget_misses(store)
            for totals in run_pass(store, self.settings, default_time=math.inf):
                print(totals, flush=True)
                if totals.problem:
                    problems.append(f"{totals.service.name}: {totals.problem}")
        if problems:
            raise CrawlError(Cause.API_ERROR, "; ".join(problems))
