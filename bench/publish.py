"""How long `eventcrawl publish` takes, against a JSON lines export plus an iCalendar one.

    python bench/publish.py                 # 10,000 events
    python bench/publish.py --profile       # and where the time goes

The events are those of import_speed.py, packed into four months, with three feeds. Each command
runs as a whole process, in turn, and the median of each is shown.
"""

import argparse
import json
import pstats
import shutil
import sys
from datetime import datetime, timedelta
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from import_speed import FIRST_DAY, make_listings, measure

CALENDAR = """\
name: What's on
url: https://whatson.example
feeds:
  music: {category: [concerts, nightlife]}
  stage: {category: [theatre, comedy]}
  evenings: {hour: after 18:00}
"""


def write_events(path, size):
    """Each show is listed once, so that there are as many events as listings."""
    seen = set()
    with path.open("w") as file:
        for listing in make_listings(2 * size, 1):
            if len(seen) < size and (act := listing["performers"][0]["name"]) not in seen:
                seen.add(act)
                start = datetime.fromisoformat(listing["starts_at"])
                start -= timedelta(days=(start - FIRST_DAY).days // 120 * 120)
                print(json.dumps(listing | {"starts_at": start.isoformat()}), file=file)


def compare(folder, options):
    url, site = f"sqlite:///{folder / 'bench.db'}", folder / "site"
    (folder / "calendar.yaml").write_text(CALENDAR)
    setting = ("-s", f"EVENTCRAWL_CALENDAR={folder / 'calendar.yaml'}")

    def run(*words, before=()):
        return measure([sys.executable, *before, "-m", "eventcrawl", *words, *setting], url)

    write_events(folder / "in.jsonl", options.size)
    run("import", folder / "in.jsonl")
    costs = {"export, JSON lines": [], "export, iCalendar": [], "publish": [], "publish again": []}
    for _ in range(options.runs):
        shutil.rmtree(site, ignore_errors=True)
        costs["export, JSON lines"].append(run("export", "-o", folder / "out.jsonl"))
        costs["export, iCalendar"].append(run("export", "-o", folder / "out.ics"))
        costs["publish"].append(run("publish", site))
        costs["publish again"].append(run("publish", site))
    exported = len((folder / "out.jsonl").read_bytes().splitlines())
    if (pages := len(list(site.glob("events/*.ics")))) != exported:
        sys.exit(f"{exported} events were exported, but {pages} published")
    medians = {name: [*map(median, zip(*each, strict=True))] for name, each in costs.items()}
    for name, (wall, cpu, megabytes) in medians.items():
        print(f"{name:<20} {wall:>6.1f} s wall  {cpu:>6.1f} s CPU  {megabytes:>4.0f} MB")
    lines, calendar, published, _ = medians.values()
    wall, cpu = (published[n] / (lines[n] + calendar[n]) for n in (0, 1))
    print(f"{exported:,} events; publish against both exports: {wall:.2f} wall, {cpu:.2f} CPU")
    first = ("index.html", "assets/site.css", "assets/site.js", "assets/icon.svg")
    size = sum((site / name).stat().st_size for name in first)
    print(f"the first page with all that it loads: {size / 1000:.0f} KB, uncompressed")
    if options.profile:
        shutil.rmtree(site)
        run("publish", site, before=("-m", "cProfile", "-o", folder / "profile"))
        pstats.Stats(str(folder / "profile")).sort_stats("cumulative").print_stats("eventcrawl", 40)


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--size", type=int, default=10_000)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--profile", action="store_true")
    with TemporaryDirectory() as folder:
        compare(Path(folder), parser.parse_args())


if __name__ == "__main__":
    main()
