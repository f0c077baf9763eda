"""The long form of tests/faults: kill -9 at random moments, and sites that break at random places.

    python bench/faults.py [--kills 200] [--rounds 3] [--seed 0] [--databases sqlite postgresql]

It starts its own site and PostgreSQL on loopback, and exits 1 if any trial fails.
"""

import argparse
import sys
import tempfile
import time
from collections import Counter
from contextlib import ExitStack
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from tests.faults.kills import Kills
from tests.faults.processes import MEGABYTES, SECONDS, Forks
from tests.faults.sites import FAULTS, try_fault
from tests.faults.town import Database, Town
from tests.support.postgres import Postgres
from tests.support.site import Site

PAGES, ROWS = 12, 25


def kill_trials(folder, postgres, count, seed):
    """A quarter of the kills fall on a first run, and the rest on the next day's."""
    tally = Counter()
    with Site() as site, Forks(folder) as forks, Database(folder, postgres) as database:
        town = Town(site, forks, seed=seed, pages=PAGES, rows=ROWS)
        for day, trials in enumerate((count // 4, count - count // 4)):
            if day:
                town.fill(database)
                town.next_day()
            kills = Kills(town, database, seed + day)
            for number in range(trials):
                try:
                    kill = kills.at_random()
                except AssertionError as error:
                    tally["failed"] += 1
                    print(f"day {day + 1}, kill {number + 1}: {error}")
                else:
                    tally["after" if kill.finished else "during" if kill.lines else "before"] += 1
    return tally


def site_trials(folder, rounds, seed):
    ends, failed = [], 0
    with Site() as site, Forks(folder) as forks:
        town = Town(site, forks, seed=seed)
        filled = town.fill(Database(folder))
        for round_seed in range(seed, seed + rounds):
            for name in FAULTS:
                try:
                    ends.append(try_fault(town, filled, name, round_seed))
                except AssertionError as error:
                    failed += 1
                    print(f"{name}, seed {round_seed}: {error}")
    return ends, failed


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    kinds = ["sqlite", "postgresql"]
    parser.add_argument("--kills", type=int, default=200, help="on each database")
    parser.add_argument("--rounds", type=int, default=3, help="of every fault of a site")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--databases", nargs="+", choices=kinds, default=kinds)
    options = parser.parse_args()
    failures = 0
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        for kind in options.databases if options.kills else ():
            postgres = stack.enter_context(Postgres()) if kind == "postgresql" else None
            began = time.monotonic()
            tally = kill_trials(folder, postgres, options.kills, options.seed)
            failures += tally["failed"]
            print(
                f"{kind}: {options.kills} kills in {time.monotonic() - began:.0f} s,"
                f" {tally['failed']} failed; {tally['before']} fell before the first feed line,"
                f" {tally['during']} amid the feed, {tally['after']} after the run's last write",
                flush=True,
            )
        if options.rounds:
            ends, failed = site_trials(folder, options.rounds, options.seed)
            failures += failed
            seconds = max((each.seconds for each in ends), default=0)
            megabytes = max((each.megabytes for each in ends), default=0)
            print(
                f"sites: {len(ends) + failed} trials of {len(FAULTS)} faults, {failed} failed;"
                f" at most {seconds:.1f} s of {SECONDS} and {megabytes:.0f} MB of {MEGABYTES}"
            )
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main())
