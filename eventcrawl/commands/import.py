"""`import`: listings from any other scraper."""

from __future__ import annotations

import gc
import sys
from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, TextIO

from scrapy.exceptions import UsageError

from eventcrawl.console.command import BaseCommand
from eventcrawl.model.context import Context
from eventcrawl.model.failures import Cause, CrawlError, Rejected

if TYPE_CHECKING:
    from scrapy.settings import Settings

    from eventcrawl.storage.store import Store

_OUTCOMES = {
    "created": "new",
    "updated": "updated",
    "unchanged": "unchanged",
    "repeated": "repeated",
    "past": "past",
    "gone": "withdrawn or merged",
    "bad": "bad",
}


class Command(BaseCommand):
    usage = "[options] FILE.jsonl"
    summary = "Store listings from a JSON lines file (- is standard input)"
    takes_words = True

    def add_own_options(self, parser: ArgumentParser) -> None:
        parser.add_argument("--source", metavar="SLUG", help="for lines that name no source")
        parser.add_argument("--timezone", metavar="ZONE", help="for lines that name no zone")
        parser.add_argument("--city", help="for venues that name no city")
        parser.add_argument("--country", help="for venues that name no country")
        parser.add_argument("--language", metavar="CODE", help="of dates written in words")
        parser.add_argument(
            "--priority",
            type=int,
            metavar="0-100",
            help="of the file's sources (default: a known source keeps its own, a new one gets 50)",
        )
        parser.add_argument("--strict", action="store_true", help="exit 1 if any line is bad")

    def execute(self, args: list[str], opts: Namespace) -> None:
        from eventcrawl.operations.import_lines import numbered_lines
        from eventcrawl.operations.import_run import MAX_IGNORED_KEYS, Importer, is_mostly_bad
        from eventcrawl.parsing.text import clean

        if len(args) != 1 or args[0].startswith("--"):
            raise UsageError(f"give one file, not {' '.join(args)!r}" if args else "give a file")
        name = "standard input" if args[0] == "-" else clean(args[0])
        context = _defaults(opts, self.now())

        def report(number: int, rejected: Rejected) -> None:
            _say(f"{name}, line {number}: {clean(str(rejected))}")

        with _open(args[0], name) as file:
            lines = numbered_lines(file, name)
            with self.open_store() as store:
                importer = Importer(
                    store,
                    context,
                    name=Path(name).name,
                    priority=opts.priority,
                    clock=self.now,
                    on_bad_line=report,
                )
                with _rare_collections():
                    importer.load(lines)
                _look_up(store, self.settings)
        counts = importer.counts
        if keys := sorted(importer.ignored_keys)[:MAX_IGNORED_KEYS]:
            _say(f"note: these keys are unknown and were ignored: {', '.join(keys)}")
        if counts["without_id"]:
            _say("note: a line with no external_id becomes a second event if its start changes")
        print(_summary(counts))
        bad, rows = counts["bad"], counts["rows"]
        if is_mostly_bad(bad, rows) or (bad and opts.strict):
            message = f"{Cause.ROWS_REJECTED}: {bad:,} of {rows:,} lines are bad; any others loaded"
            raise CrawlError(Cause.ROWS_REJECTED, message)


def _defaults(opts: Namespace, now: datetime) -> Context:
    from eventcrawl.parsing.countries import country_code, zone_name
    from eventcrawl.parsing.text import clean

    zone, country = zone_name(opts.timezone), country_code(opts.country)
    for wrong, problem in (
        (opts.timezone and not zone, f"--timezone {opts.timezone!r}: give one like Europe/Warsaw"),
        (opts.country and not country, f"--country {opts.country!r}: give a code like PL"),
        (not 0 <= (opts.priority or 0) <= 100, f"--priority {opts.priority}: give 0 to 100"),
    ):
        if wrong:
            raise CrawlError(Cause.BAD_INPUT, problem)
    return Context(
        source=clean(opts.source or ""),
        now=now,
        timezone=zone,
        language=clean(opts.language or "").lower() or None,
        city=clean(opts.city or "") or None,
        country=country,
    )


@contextmanager
def _open(path: str, name: str) -> Iterator[TextIO]:
    # A byte that is not UTF-8 survives decoding, so that only its own line is refused.
    try:
        where = sys.stdin.fileno() if path == "-" else path
        with open(where, encoding="utf-8-sig", errors="surrogateescape") as file:  # noqa: PTH123
            yield file
    except OSError as error:
        raise CrawlError(Cause.BAD_INPUT, f"cannot read {name}: {error.strerror}") from None


@contextmanager
def _rare_collections() -> Iterator[None]:
    """A batch is many objects and few cycles; by default the collector takes 15% of the time."""
    usual = gc.get_threshold()
    gc.freeze()
    gc.set_threshold(100_000, 50, 50)
    try:
        yield
    finally:
        gc.set_threshold(*usual)
        gc.unfreeze()


def _look_up(store: Store, settings: Settings) -> None:
    """The listings are stored, so no trouble here fails the import."""
    from eventcrawl.lookups.passes import run_pass

    try:
        for tally in run_pass(store, settings):
            _say(f"{tally}; stopped: {tally.problem}" if tally.problem else str(tally))
    except CrawlError as error:
        _say(f"warning: lookups were skipped: {error}")


def _summary(counts: Counter[str]) -> str:
    outcomes = [f"{counts[key]:,} {words}" for key, words in _OUTCOMES.items() if counts[key]]
    total = f"{counts['rows']:,} line{'' if counts['rows'] == 1 else 's'}"
    return f"{total}: {', '.join(outcomes) or 'nothing to import'}"


def _say(message: str) -> None:
    print(message, file=sys.stderr)
