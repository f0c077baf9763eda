"""`eventcrawl decisions`: list, export and load corrections."""

from __future__ import annotations

import json
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from scrapy.commands import ScrapyCommand
from scrapy.exceptions import UsageError

from eventcrawl.commands import reports_errors
from eventcrawl.console.output import (
    opened,
    say,
    say_decision,
)
from eventcrawl.model.failures import Cause, CrawlError


class Command(ScrapyCommand):
    requires_crawler_process = False

    def syntax(self) -> str:
        return "[list | export FILE | load FILE]"

    def short_desc(self) -> str:
        return "List merges, splits, overrides and hides, or export or load them"

    def add_options(self, parser: ArgumentParser) -> None:
        super().add_options(parser)
        parser.add_argument("action", nargs="?", default="list", choices=["list", "export", "load"])
        parser.add_argument("file", nargs="?", metavar="FILE", help="JSON lines; - is a pipe")

    @reports_errors
    def run(self, args: list[str], opts: Namespace) -> None:
        from eventcrawl.storage.decisions import corrections, decision_files

        if (opts.action == "list") != (opts.file is None):
            raise UsageError("export and load take one file, and list takes none")
        with opened(self, args) as (store, now):
            if opts.action == "load":
                total, news = decision_files.load(store, _read(opts.file), opts.file, now=now)
                say(f"Decisions in the file: {total:,}; new or newly undone: {news:,}")
                return
            history = corrections.history(store)
        if opts.action == "export":
            lines = (json.dumps(decision_files.to_json(x), ensure_ascii=False) for x in history)
            _write(opts.file, [line + "\n" for line in lines])
            return
        for decision in history:
            say_decision(decision)
        if not history:
            say("No decisions yet.")


def _read(name: str) -> bytes:
    try:
        return sys.stdin.buffer.read() if name == "-" else Path(name).read_bytes()
    except OSError as error:
        raise CrawlError(Cause.BAD_INPUT, f"cannot read {name}: {error.strerror}") from None


def _write(name: str, lines: list[str]) -> None:
    from eventcrawl.exporters.files import write_atomically

    if name == "-":
        sys.stdout.buffer.writelines(line.encode() for line in lines)
    else:
        write_atomically(Path(name), lines)
        say(f"Decisions exported: {len(lines):,}")
