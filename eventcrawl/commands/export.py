"""`export`: the calendar, or its changes, as a file."""

from __future__ import annotations

import os
import signal
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Iterable, Iterator
from datetime import date, datetime
from pathlib import Path
from typing import Any

from eventcrawl.console.command import BaseCommand
from eventcrawl.model.failures import Cause, CrawlError

TEXT_FILTERS = {
    "feed": "a feed of the calendar file; like each filter, it can be repeated to mean `or`",
    "title": "whole words, or a /regular expression/",
    "description": "whole words, or a /regular expression/",
    "venue": "its id, its name, or words of it",
    "town": "under any of its names",
    "city": "the same as --town",
    "within": "such as '25km of Leeds'",
    "neighbourhood": "as the calendar file names them",
    "source": "the slug of a source that lists it",
    "category": "such as concerts",
    "tag": "as a rule, a recipe or `override` gave it",
    "weekday": "of its start: sat, mon-fri or weekend",
    "hour": "of its start: 18-22 or 'after 6pm'",
    "length": "'over 3d', 'under 30m' or 1h-2h",
}
FLAG_FILTERS = {
    "online": "held only online",
    "free": "said to cost nothing",
    "notice": "a closure, a term date or a room booking",
}


class Command(BaseCommand):
    usage = "-o FILE [--since REVISION] [options]"
    summary = "Write the events as JSON lines, iCalendar, JSON-LD or CSV"
    needs_calendar = True
    written = 0

    def add_own_options(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("-o", "-O", "--output", metavar="FILE", required=True, help="- is standard output")
        add("--format", help="jsonl, json, ics, jsonld or csv (default: by the file's extension)")
        add("--since", type=_revision, metavar="REVISION", help="all that changed after it")
        for name, meaning in TEXT_FILTERS.items():
            add(f"--{name}", action="append", help=meaning)
        for name, meaning in FLAG_FILTERS.items():
            add(f"--{name}", nargs="?", const="true", metavar="true|false", help=meaning)
        add("--from", type=_bound, dest="start", metavar="DATE", help="on or after this day")
        add("--to", type=_bound, dest="end", metavar="DATE", help="on or before this day")
        add("--include-ended", action="store_true", help="past events too")

    def execute(self, args: list[str], opts: Namespace) -> None:
        from eventcrawl.exporters.formats import choose_format
        from eventcrawl.operations.selection import with_filters
        from eventcrawl.storage.events import calendar

        form = choose_format(opts.format, opts.output)
        _check(opts, shows_removals=form.shows_removals)
        period = calendar.EventFilter(
            start=opts.start, end=opts.end, include_ended=opts.include_ended
        )
        given = {name: getattr(opts, name) for name in TEXT_FILTERS | FLAG_FILTERS}
        now = self.now()
        with self.open_store() as store, calendar.snapshot(store) as state:
            wanted = with_filters(store, period, given, now)
            if Path(opts.output).resolve() == Path(store.engine.url.database or "").resolve():
                raise CrawlError(Cause.BAD_INPUT, f"{opts.output} is the database itself")
            if opts.since is None:
                events = state.events(wanted, now)
            elif opts.since <= state.revision:
                events = state.changes(opts.since, wanted, described=True)
            else:
                raise CrawlError(
                    Cause.BAD_INPUT,
                    f"--since {opts.since} is past this database's last revision,"
                    f" {state.revision}; if it was replaced or restored, start again from 0",
                )
            if file := store.curator.unnamed_file():
                note = f"EVENTCRAWL_CALENDAR is not set; the last rules read from {file} still hold"
                print(note, file=sys.stderr)
            _write(opts.output, form.write(self._counted(events)))
        noun = ("event" if opts.since is None else "change") + ("" if self.written == 1 else "s")
        report = f"{self.written:,} {noun} exported; for later changes: --since {state.revision}"
        print(report, file=sys.stderr)

    def _counted(self, events: Iterable[dict[str, Any]]) -> Iterator[dict[str, Any]]:
        for event in events:
            self.written += 1
            yield event


def _check(opts: Namespace, *, shows_removals: bool) -> None:
    if opts.since is not None and not shows_removals:
        message = "this format cannot say that an event was withdrawn; use jsonl with --since"
        raise CrawlError(Cause.BAD_INPUT, message)
    if opts.start and type(opts.start) is type(opts.end) and opts.start > opts.end:
        raise CrawlError(Cause.BAD_INPUT, f"--from {opts.start} is after --to {opts.end}")


def _write(output: str, chunks: Iterable[str]) -> None:
    from eventcrawl.exporters.files import write_atomically

    if output != "-":
        # Unwind when terminated, so that the unfinished file is removed.
        handler = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
        try:
            write_atomically(Path(output), chunks)
        finally:
            signal.signal(signal.SIGTERM, handler)
        return
    try:
        sys.stdout.buffer.writelines(chunk.encode() for chunk in chunks)
        sys.stdout.buffer.flush()
    except BrokenPipeError:
        raise
    except OSError as error:
        # Python flushes the stream again as it exits, and would print a traceback.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise CrawlError(Cause.FEED, f"cannot write standard output: {error.strerror}") from None


def _revision(text: str) -> int:
    if not (text.isdecimal() and len(text) < 19):
        raise ArgumentTypeError(f"{text!r} is not a revision; give 0, or what an export printed")
    return int(text)


def _bound(text: str) -> date | datetime:
    try:
        if len(text) <= 10:
            return date.fromisoformat(text)
        if (instant := datetime.fromisoformat(text)).tzinfo:
            return instant
    except ValueError:
        pass
    raise ArgumentTypeError(f"{text!r} is neither like 2027-03-05 nor like 2027-03-05T19:00:00Z")
