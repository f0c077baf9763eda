"""`add`: make sources of addresses, or of a spreadsheet of them."""

from __future__ import annotations

import asyncio
import sys
from argparse import ArgumentParser, Namespace
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING

from scrapy.exceptions import UsageError

from eventcrawl.console.command import BaseCommand
from eventcrawl.console.output import say
from eventcrawl.model.failures import Cause, CrawlError

if TYPE_CHECKING:
    from eventcrawl.operations.sources.adding import Addition, SourceAdder
    from eventcrawl.operations.sources.prospects import Prospect

_OUTCOMES = {
    "saved": "saved",
    "doubtful": "doubtful",
    "already": "already a source",
    "failed": "failed",
}
_DETAILS = ("name", "city", "country", "timezone", "language", "venue", "category", "tags")
_LISTS = (".csv", ".tsv", ".txt", ".xlsx", ".xls", ".ods")


class Command(BaseCommand):
    usage = "URL... | LIST.csv [--city CITY] [options]"
    summary = "Try addresses, and save a recipe for each in EVENTCRAWL_RECIPES"
    takes_words = True

    def add_own_options(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        for name in _DETAILS:
            add(f"--{name}", help="where a list's row gives none")
        add("-a", dest="pairs", action="append", default=[], metavar="NAME=VALUE", help="the same")
        add("--encoding", default="utf-8", help="of a list that is not UTF-8")
        add("--pause-doubtful", action="store_true", help="save doubtful sources as paused")

    def execute(self, args: list[str], opts: Namespace) -> None:
        from eventcrawl.operations.monitor import Monitor
        from eventcrawl.operations.sources.adding import SourceAdder

        details = {name: getattr(opts, name) or "" for name in _DETAILS}
        for name, is_pair, value in (pair.partition("=") for pair in opts.pairs):
            if name not in details or not is_pair:
                raise UsageError(f"-a takes NAME=VALUE, with one of {', '.join(_DETAILS)}")
            details[name] = value
        if unknown := [word for word in args if word.startswith("-") and word != "-"]:
            raise UsageError(f"unknown option {unknown[0]}")
        if not args:
            raise UsageError("give addresses, or a spreadsheet of them")
        prospects = [each for word in args for each in _prospects(word, details, opts.encoding)]
        # Each trial's cause is in the report. This priority still gives way to -L.
        self.settings.set("LOG_LEVEL", "CRITICAL", priority="spider")
        with self.open_store() as store:
            adder = SourceAdder(
                Monitor(store, self.settings), self.now(), pause_doubtful=opts.pause_doubtful
            )
            counts = asyncio.run(self._add(adder, prospects))
        totals = [f"{counts[key]:,} {words}" for key, words in _OUTCOMES.items() if counts[key]]
        say(f"{', '.join(totals) or 'The list is empty'}.")
        if counts["doubtful"]:
            state = "paused until `resume`" if opts.pause_doubtful else "saved too"
            say(f"A doubtful source is {state}; check it with `eventcrawl preview SOURCE`.")
        if counts["saved"] or counts["doubtful"]:
            say("`eventcrawl schedule --once` crawls the new sources.")
        self.exitcode = int(bool(counts["failed"]))

    async def _add(self, adder: SourceAdder, prospects: list[Prospect]) -> Counter[str]:
        from eventcrawl.operations.sources.adding import operator_look

        counts: Counter[str] = Counter()
        async with operator_look(self.settings) as look:
            async for addition in adder.add_all(prospects, look):
                counts[addition.outcome] += 1
                _say_addition(addition)
        return counts


def _prospects(word: str, details: dict[str, str], encoding: str) -> list[Prospect]:
    from eventcrawl.operations.sources.prospects import prospect_for, read_prospects
    from eventcrawl.parsing.spreadsheets import MAX_BYTES

    is_list = word == "-" or word.lower().endswith(_LISTS) or Path(word[:250]).is_file()
    if "://" in word or not is_list:
        return [prospect_for(word, details)]
    try:
        with open(sys.stdin.fileno() if word == "-" else word, "rb") as file:  # noqa: PTH123
            prospects, ignored = read_prospects(file.read(MAX_BYTES + 1), word, details, encoding)
    except OSError as error:
        raise CrawlError(Cause.BAD_INPUT, f"cannot read {word}: {error.strerror}") from None
    if ignored:
        print(f"note: these columns were ignored: {', '.join(ignored)}", file=sys.stderr)
    return prospects


def _say_addition(addition: Addition) -> None:
    prospect, outcome = addition.prospect, addition.outcome
    parts = [f"{_OUTCOMES[outcome]:<8}", addition.slug, prospect.url]
    if outcome in ("saved", "doubtful"):
        parts.append(f"{addition.name}, {addition.events} event{'s' * (addition.events != 1)}")
    elif outcome == "failed" and prospect.line:
        parts.append(f"(line {prospect.line})")
    say("  ".join(filter(None, parts)))
    for reason in addition.reasons:
        say(f"{addition.cause}: {reason}" if addition.cause else reason, 5)
    sys.stdout.flush()
