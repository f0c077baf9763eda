"""One `eventcrawl schedule --once` against as many `scrapy crawl` commands in turn.

    python bench/schedule.py [--sources 100] [--events 20]

Each source is a synthetic page on its own loopback port, with no pause between requests. Both ways
start from an empty SQLite database, and must end with the same calendar.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

ROOT = Path(__file__).parents[1]
sys.path.insert(0, str(ROOT))

from tests.support.cli import Cli  # noqa: E402
from tests.support.pages import list_recipe, shows  # noqa: E402
from tests.support.scheduling import PLACE  # noqa: E402
from tests.support.site import Site  # noqa: E402


def measure(cli, name, commands):
    """Return the seconds that the commands took, and the listings that they stored."""
    database = f"sqlite:///{cli.folder / name}.db"
    env = cli.env | {"EVENTCRAWL_DATABASE_URL": database}
    began = time.perf_counter()
    for program, *words in commands:
        command = [Path(sys.executable).with_name(program), *words]
        done = subprocess.run(command, cwd=ROOT, env=env, capture_output=True, text=True)
        if done.returncode:
            sys.exit(done.stderr)
    seconds = time.perf_counter() - began
    lines = cli("export", "-o", "-", EVENTCRAWL_DATABASE_URL=database).stdout.splitlines()
    return seconds, sorted(
        (each["source"], each["external_id"], event["title"], event["starts_at"])
        for event in map(json.loads, lines)
        for each in event["listings"]
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--sources", type=int, default=100)
    parser.add_argument("--events", type=int, default=20, help="on each source's page")
    options = parser.parse_args()
    slugs = [f"source{number}" for number in range(options.sources)]
    with ExitStack() as stack:
        cli = Cli(Path(stack.enter_context(tempfile.TemporaryDirectory())))
        for number, slug in enumerate(slugs):
            site = stack.enter_context(Site())
            site["/"] = shows(range(number, number + options.events))
            recipe = list_recipe(top=f"base_url: {site.url}\n{PLACE}")
            cli.recipe(slug, recipe.replace("Hall", f"Hall {number + 1}"))
        crawls = [("scrapy", "crawl", "recipe", "-a", f"name={slug}") for slug in slugs]
        measure(cli, "warm", crawls[:1])
        together, stored = measure(cli, "schedule", [("eventcrawl", "schedule", "--once")])
        in_turn, expected = measure(cli, "crawls", crawls)
    if stored != expected or len(stored) != options.sources * options.events:
        sys.exit(f"wrong output: {len(stored)} listings against {len(expected)}")
    print(f"{options.sources} sources, {len(stored)} listings, {os.cpu_count()} cores")
    print(f"scrapy crawl, in turn  {in_turn:7.1f} s")
    print(f"schedule --once        {together:7.1f} s")
    print(f"ratio                  {in_turn / together:7.1f}")


if __name__ == "__main__":
    main()
