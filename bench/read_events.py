"""Compare `read_events` with extruct on saved pages that hold structured data.

    pip install -e '.[bench]'
    python bench/read_events.py FOLDER

It needs outside data: real pages, which belong to their publishers. FOLDER holds a folder for each,
with `input.html` and a `case.json` that gives `"kind": "structured"`, `url`, `content_type`,
`timezone`, `language`, `city`, `country`, `now`, and the `expected` events, each with a `title` and
a `starts_at` or a `date`.

extruct only lifts JSON-LD and microdata out of the page; `read_events` goes on to finished
listings. The column `parse` is the HTML parse alone, which is part of `read_events`.
"""

import argparse
import json
import time
from contextlib import suppress
from datetime import datetime
from functools import partial
from pathlib import Path
from statistics import median

import extruct
from selectolax.lexbor import LexborHTMLParser

from eventcrawl import read_events

KEYS = ("url", "content_type", "timezone", "language", "city", "country")


def lift(body, url, syntaxes):
    # With errors="strict" one bad block would end extruct's work early.
    with suppress(ValueError):
        extruct.extract(body, base_url=url, syntaxes=syntaxes, errors="ignore")


def milliseconds(call):
    start = time.process_time()
    call()
    return 1000 * (time.process_time() - start)


def check(path, case, listings):
    """A fast reading counts only if it has the start of each event that the case expects."""
    found = {listing.starts_at for listing in listings}
    days = {listing.local_start.date().isoformat() for listing in listings}
    for event in case["expected"]:
        others = event.get("also_ok_starts_at") or []
        starts = [event.get("starts_at"), *([others] if isinstance(others, str) else others)]
        instants = map(datetime.fromisoformat, filter(None, starts))
        if event.get("date") not in days and found.isdisjoint(instants):
            raise SystemExit(f"{path}: {event['title']} was not found")


def compare(path, case, rounds, syntaxes):
    """Return each side's median CPU time, from interleaved runs after one to warm up."""
    body = path.read_bytes()
    arguments = {key: case[key] for key in KEYS} | {"now": datetime.fromisoformat(case["now"])}
    check(path, case, read_events(body, **arguments))
    calls = (
        partial(LexborHTMLParser, body),
        partial(read_events, body, **arguments),
        partial(lift, body, case["url"], syntaxes),
    )
    times = [[milliseconds(call) for call in calls] for _ in range(rounds + 1)][1:]
    return tuple(map(median, zip(*times, strict=True)))


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path, nargs="?", help="the saved pages")
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument("--all-syntaxes", action="store_true", help="run extruct as by default")
    options = parser.parse_args()
    syntaxes = extruct.SYNTAXES if options.all_syntaxes else ["json-ld", "microdata"]
    results = {}
    for path in sorted(options.folder.glob("*/input.html")) if options.folder else ():
        case = json.loads(path.with_name("case.json").read_text("utf-8"))
        if case["kind"] == "structured":
            results[path.parent.name] = compare(path, case, options.rounds, syntaxes)
    if not results:
        parser.error(
            "this needs saved pages with structured data, which are not in the repository: give a"
            " folder of NAME/input.html and NAME/case.json; --help has their format"
        )
    ratios = [theirs / ours for _, ours, theirs in results.values()]
    results["all pages"] = tuple(map(sum, zip(*results.values(), strict=True)))
    print(f"{'CPU ms':40}{'parse':>8}{'read_events':>12}{'extruct':>10}{'ratio':>8}")
    for name, (parse, ours, theirs) in results.items():
        print(f"{name:40}{parse:8.2f}{ours:12.2f}{theirs:10.2f}{theirs / ours:8.1f}")
    print(f"median ratio of a page: {median(ratios):.1f}")


if __name__ == "__main__":
    main()
