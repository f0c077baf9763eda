"""Contenders in turn on one piece of work: checked, measured and printed side by side."""

import json
import os
import statistics
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from contenders import PEERS
from measuring import Usage, measure

ENV = {
    name: value
    for name, value in os.environ.items()
    if not name.startswith(("EVENTCRAWL_", "SCRAPY_", "PYTHON"))
} | {
    "PYTHONPATH": str(PEERS),
    "EVENTCRAWL_NOW": "2027-01-01T00:00:00Z",
    "EVENTCRAWL_RATE_LIMIT": "0s",
}


@dataclass(frozen=True)
class Work:
    """`starts` has each title that the output must hold, with its start."""

    pages: int
    starts: dict[str, str]


@dataclass(frozen=True)
class Result:
    usage: Usage
    latencies: list[float]


@contextmanager
def serving(*command: object) -> Iterator[str]:
    """Run a site, and give the address that it prints."""
    with subprocess.Popen([*map(str, command)], stdout=subprocess.PIPE, text=True) as server:
        try:
            yield server.stdout.readline().strip()
        finally:
            server.terminate()


def race(title: str, entrants: dict[str, tuple[list[str], Work]], runs: int) -> None:
    """Print each entrant's median run. Ratios are against the first entrant."""
    results: dict[str, list[Result]] = {name: [] for name in entrants}
    for _ in range(runs):
        for name, (command, work) in entrants.items():
            results[name].append(_run(name, command, work))
    print(f"\n{title}")
    columns = ("seconds", "pages/s", "CPU ms/pg", "p50 ms", "p95 ms", "peak MB", "time", "memory")
    print(f"  {'':40}" + "".join(f"{column:>10}" for column in columns))
    first = None
    for name, (_, work) in entrants.items():
        middle = sorted(results[name], key=lambda result: result.usage.seconds)[runs // 2]
        usage, first = middle.usage, first or middle.usage
        cells = [f"{usage.seconds:.2f}", *_per_page(middle, work.pages), f"{usage.megabytes:.0f}"]
        cells += [f"{usage.seconds / first.seconds:.2f}x"]
        cells += [f"{usage.megabytes / first.megabytes:.2f}x"]
        print(f"  {name:40}" + "".join(f"{cell:>10}" for cell in cells), flush=True)


def _per_page(result: Result, pages: int) -> list[str]:
    if len(result.latencies) < 2:
        return ["-"] * 4
    cuts = statistics.quantiles(result.latencies, n=20, method="inclusive")
    rates = (pages / result.usage.seconds, 1000 * result.usage.cpu / pages)
    return [*(f"{rate:.1f}" for rate in rates), *(f"{1000 * cuts[n]:.0f}" for n in (9, 18))]


def _run(name: str, command: list[str], work: Work) -> Result:
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        usage = measure(command, folder, ENV)
        _check(name, folder / "out.jsonl", work)
        return Result(usage, json.loads((folder / "latencies.json").read_text()))


def _check(name: str, output: Path, work: Work) -> None:
    missing = dict(work.starts)
    with output.open() as lines:
        for line in map(json.loads, lines):
            start = work.starts.get(line["title"])
            given = line.get("starts_at", start)  # a crawl of titles and links has no start
            if start is None or datetime.fromisoformat(given) != datetime.fromisoformat(start):
                raise SystemExit(f"{name} gave a wrong line: {line}")
            if "event_id" in line and not line["event_id"]:
                raise SystemExit(f"{name} did not store {line}")
            missing.pop(line["title"], None)
    if missing:
        raise SystemExit(f"{name} missed {len(missing)} of {len(work.starts)} events")
