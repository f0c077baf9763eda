"""`import`: listings from any other scraper, a spreadsheet or a calendar file."""

from __future__ import annotations

import gc
import sys
from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime
from io import BufferedReader, TextIOWrapper
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from scrapy.exceptions import UsageError

from eventcrawl.console.command import BaseCommand
from eventcrawl.model.context import Context
from eventcrawl.model.failures import Cause, CrawlError, Rejected

if TYPE_CHECKING:
    from scrapy.settings import Settings

    from eventcrawl.operations.import_run import Importer
    from eventcrawl.storage.store import Store

_AnyImporter = TypeVar("_AnyImporter", bound="Importer")

_OUTCOMES = {
    "created": "new",
    "updated": "updated",
    "unchanged": "unchanged",
    "repeated": "repeated",
    "past": "past",
    "gone": "withdrawn or merged",
    "private": "private",
    "bad": "bad",
}


class Command(BaseCommand):
    usage = "[options] FILE"
    summary = "Store listings from a JSON lines, CSV or iCalendar file (- is standard input)"
    takes_words = True

    def add_own_options(self, parser: ArgumentParser) -> None:
        parser.add_argument("--source", metavar="SLUG", help="for lines that name no source")
        parser.add_argument("--timezone", metavar="ZONE", help="for lines that name no zone")
        parser.add_argument("--city", help="for venues that name no city")
        parser.add_argument("--venue", help="for lines that name no place")
        parser.add_argument("--country", help="for venues that name no country")
        parser.add_argument("--language", metavar="CODE", help="of dates written in words")
        parser.add_argument(
            "--priority",
            type=int,
            metavar="0-100",
            help="of the file's sources (default: a known source keeps its own, a new one gets 50)",
        )
        parser.add_argument("--encoding", default="utf-8", help="of a CSV or iCalendar file")
        parser.add_argument(
            "--replace",
            action="store_true",
            help="withdraw what was imported for the file's sources before, and is not in it",
        )
        parser.add_argument("--strict", action="store_true", help="exit 1 if any line is bad")

    def execute(self, args: list[str], opts: Namespace) -> None:
        from eventcrawl.operations.import_lines import is_sheet_or_calendar
        from eventcrawl.operations.import_run import MAX_IGNORED_KEYS, is_mostly_bad
        from eventcrawl.parsing.text import clean

        if len(args) != 1 or args[0].startswith("--"):
            raise UsageError(f"give one file, not {' '.join(args)!r}" if args else "give a file")
        name = "standard input" if args[0] == "-" else clean(args[0])
        context = _defaults(opts, self.now())
        with _open(args[0], name) as file:
            load = self._load_file if is_sheet_or_calendar(file.peek(), name) else self._load_lines
            importer, kind = load(file, name, context, opts)
        counts = importer.counts
        if keys := sorted(importer.ignored_keys)[:MAX_IGNORED_KEYS]:
            noun = "keys" if kind == "line" else "columns"
            _say(f"note: these {noun} are unknown and were ignored: {', '.join(keys)}")
        if counts["without_id"] and kind == "line":
            _say("note: a line with no external_id becomes a second event if its start changes")
        elif counts["without_id"] and not opts.replace:
            _say("note: a row with no id becomes a second event if it is edited; see --replace")
        print(_summary(counts, kind))
        bad, rows = counts["bad"], counts["rows"]
        if is_mostly_bad(bad, rows) or (bad and opts.strict):
            noun = "CSV row" if kind == "row" else kind
            problem = f"{bad:,} of {rows:,} {noun}s are bad; any others loaded"
            raise CrawlError(Cause.ROWS_REJECTED, f"{Cause.ROWS_REJECTED}: {problem}")

    def _load_lines(
        self, file: BufferedReader, name: str, context: Context, opts: Namespace
    ) -> tuple[Importer, str]:
        from eventcrawl.operations.import_lines import numbered_lines
        from eventcrawl.operations.import_run import Importer

        if opts.replace or opts.encoding != "utf-8":
            raise UsageError("--replace and --encoding are for CSV and iCalendar files")
        # A byte that is not UTF-8 survives decoding, so that only its own line is refused.
        lines = numbered_lines(TextIOWrapper(file, "utf-8-sig", "surrogateescape"), name)
        with self._importing(Importer, name, context, opts) as importer:
            importer.load(lines)
        return importer, "line"

    def _load_file(
        self, file: BufferedReader, name: str, context: Context, opts: Namespace
    ) -> tuple[Importer, str]:
        from eventcrawl.operations.imports.reading import read_file, source_for
        from eventcrawl.operations.imports.storing import FileImporter
        from eventcrawl.parsing.spreadsheets import MAX_BYTES
        from eventcrawl.parsing.text import clean

        if not context.source and isinstance(file.name, str):  # standard input has a number
            context = replace(context, source=source_for(name))
        found = read_file(file.read(MAX_BYTES + 1), name, context, opts.encoding)
        with self._importing(FileImporter, name, context, opts) as importer:
            importer.load_file(found, replace=opts.replace, on_note=lambda x: print(clean(x)))
        if not opts.source and importer.sources == [context.source]:
            _say(f"note: the source is {context.source}, after the file; --source names another")
        return importer, found.kind

    @contextmanager
    def _importing(
        self, kind: type[_AnyImporter], name: str, context: Context, opts: Namespace
    ) -> Iterator[_AnyImporter]:
        from eventcrawl.parsing.text import clean

        def report(place: str, rejected: Rejected) -> None:
            _say(clean(f"{name}, {place}: {rejected}"))

        with self.open_store() as store:
            with _rare_collections():
                yield kind(
                    store,
                    context,
                    name=Path(name).name,
                    priority=opts.priority,
                    clock=self.now,
                    on_bad_line=report,
                )
            _look_up(store, self.settings)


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
        venue=clean(opts.venue or "") or None,
    )


@contextmanager
def _open(path: str, name: str) -> Iterator[BufferedReader]:
    try:
        where = sys.stdin.fileno() if path == "-" else path
        with open(where, "rb") as file:  # noqa: PTH123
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


def _summary(counts: Counter[str], kind: str) -> str:
    outcomes = [f"{counts[key]:,} {words}" for key, words in _OUTCOMES.items() if counts[key]]
    total = f"{counts['rows']:,} {kind}{'' if counts['rows'] == 1 else 's'}"
    if counts["series"]:
        total += f", {counts['series']:,} repeating"
    gone = f"; {counts['withdrawn']:,} withdrawn" if counts["withdrawn"] else ""
    return f"{total}: {', '.join(outcomes) or 'nothing to import'}{gone}"


def _say(message: str) -> None:
    print(message, file=sys.stderr)
