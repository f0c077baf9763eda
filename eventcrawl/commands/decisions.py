"""`decisions`: list, export and load corrections."""

from __future__ import annotations

import json
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from scrapy.exceptions import UsageError

from eventcrawl.console.command import BaseCommand
from eventcrawl.console.output import say, say_decision
from eventcrawl.model.failures import Cause, CrawlError


class Command(BaseCommand):
    usage = "[list | export FILE | load FILE]"
    summary = "List merges, splits, overrides and hides, or export or load them"

    def add_own_options(self, parser: ArgumentParser) -> None:
        parser.add_argument("action", nargs="?", default="list", choices=["list", "export", "load"])
        parser.add_argument("file", nargs="?", metavar="FILE", help="JSON lines; - is a pipe")

    def execute(self, args: list[str], opts: Namespace) -> None:
        from eventcrawl.storage.decisions import corrections, decision_files

        if (opts.action == "list") != (opts.file is None):
            raise UsageError("export and load take one file, and list takes none")
        now = self.now()
        with self.open_store() as store:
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
