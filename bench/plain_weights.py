"""Whether the page cases hold the plain reader's weights in place.

    python bench/plain_weights.py                          # every number, 10 seeds
    python bench/plain_weights.py TITLE_WEIGHTS --seeds 20 # one table
    python bench/plain_weights.py TITLE_WEIGHTS --each     # each weight alone; takes minutes

Each seed moves every number of the tables up or down by a fifth, and reads the cases of tests/pages
until one fails. A move that fails no case is one that the tests would not notice.
"""

import argparse
import random
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from eventcrawl.extract.plain.weights import TABLES
from tests.support.page_cases import all_cases
from tests.support.plain_rules import scaled_weights


def moves(tables, seeds, by, each):
    """Yield a name and the factors for each move."""
    keys = [(table, name) for table in tables for name in TABLES[table]]
    both = (1 - by, 1 + by)
    if each:
        yield from ((f"{key[1]} x {x:g}", {key: x}) for key in keys for x in both)
    else:
        for seed in range(seeds):
            chance = random.Random(seed)
            yield f"seed {seed}", {key: chance.choice(both) for key in keys}


def first_failure(cases):
    """Return the name of a case that fails, and move it to the front for the next search."""
    for number, case in enumerate(cases):
        if case.errors(case.read()):
            cases.insert(0, cases.pop(number))
            return case.name
    return None


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("tables", nargs="*", help=f"of {', '.join(TABLES)}")
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--by", type=float, default=0.2)
    parser.add_argument("--each", action="store_true")
    options = parser.parse_args()
    if unknown := set(options.tables) - set(TABLES):
        parser.error(f"no table is named {', '.join(unknown)}")
    cases = [case for case in all_cases() if not case.known_miss]
    cases.sort(key=lambda case: not case.name.startswith("close-"))
    if name := first_failure(cases):
        sys.exit(f"{name} fails with the weights as they are")
    noticed = []
    for move, factors in moves(options.tables or TABLES, options.seeds, options.by, options.each):
        with scaled_weights(factors):
            name = first_failure(cases)
        noticed.append(bool(name))
        print(f"{move}: {name or 'no case fails'}", flush=True)
    print(f"{sum(noticed)} of {len(noticed)} moves fail one of {len(cases)} cases")


if __name__ == "__main__":
    main()
