"""Compare hand-set and fitted matching weights, leaving out one region at a time.

    python bench/matching.py FOLDER [--weights]

It needs outside data: labelled pairs, which are not ours to publish. FOLDER holds events.jsonl and
venues.jsonl, with a pair on each line: {"a", "b", "same", "set"}. `a` and `b` are feed lines, or
their `venue_data`; `same` is the label, and `set` the region. See bench/README.md.

Every record is grouped with all the others, as an import would, and a pair counts as joined when
its two records end in one group. `--weights` prints the weights fitted on every pair.
"""

import argparse
import json
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from math import exp
from pathlib import Path
from unittest.mock import patch

from eventcrawl.matching import group_events, group_venues, prepare_listing, prepare_venue, weights
from eventcrawl.matching.events import _compare, event_evidence
from eventcrawl.matching.venue_evidence import venue_evidence
from eventcrawl.matching.venue_records import digest
from eventcrawl.matching.venues import relate_venues
from eventcrawl.matching.verdicts import Evidence
from eventcrawl.model.listing import Listing, VenueData

HAND_SET = {
    "venues": {
        "base": -4.0,
        "other trade": -1.5,
        "tenant": -1.5,
        "letters alike": 1.0,
        "letters contained": 1.0,
        "shared words": 0.5,
        "adds words": 0,
        "adds a kind": 0,
        "in address": -0.5,
        "same kind": 0.5,
        "doublings of 100 m": 0,
        "equal": 1.0,
        "shorter covered": 3.0,
        "longer covered": 2.0,
        "more words": -0.7,
        "rival words": -2.0,
        "only common words": -2.0,
        "only the street": -1.0,
        "begins otherwise": -1.0,
        "other kind": -2.5,
        "other number": -2.0,
        "address: same": 1.0,
        "address: same street": 0.5,
        "address: other number": -1.0,
        "address: other street": -1.0,
        "doublings of 50 m": -1.0,
        "no distance, same address": 1.0,
        "no distance": -1.0,
        "no distance, other address": -3.0,
        "no distance, more words": -1.0,
    },
    "events": {
        "base": -5.7,
        "equal": 1.0,
        "shorter covered": 4.0,
        "longer covered": 1.5,
        "shared words": 2.0,
        "rival words": -1.5,
        "same lead": 1.0,
        "same opening": 0.5,
        "same start and venue": 0.5,
        "letters contained": 2.0,
        "only common words": -1.0,
        "same start": 1.0,
        "doors": 1.0,
        "hours apart": -1.5,
        "same venue": 1.0,
        "related venues": 0.0,
        "a venue is unknown": -1.5,
        "unrelated venue names": -2.5,
        "different venues": -6.0,
        "routine title elsewhere": -3.0,
        "other start elsewhere": -1.0,
        "date only": -0.5,
        "earlier start": -0.5,
        "one names a version": -1.0,
    },
}
PULL = 1.0
"""How strongly a fitted weight is drawn to its hand-set value. Unseen evidence stays there."""


@dataclass
class Task:
    name: str
    pairs: list  # (record, record, same, region)
    shipped: dict[str, float]
    evidence: Callable
    group: Callable


def read_pairs(path, prepare, region):
    rows = map(json.loads, path.read_text(encoding="utf-8").splitlines())
    return [(prepare("a", row), prepare("b", row), row["same"], region(row)) for row in rows]


def read_tasks(folder):
    def listing(side, row):
        external_id = digest(json.dumps(row[side], sort_keys=True))
        return prepare_listing(Listing.from_json(row[side] | {"external_id": external_id}))

    def venue(side, row):
        return prepare_venue(side, VenueData(**row[side]))

    def city(row):
        return row["a"]["city"] if row["set"].startswith("geoer") else row["set"]

    venues = read_pairs(folder / "venues.jsonl", venue, city)
    events = read_pairs(folder / "events.jsonl", listing, lambda row: row["set"])
    return [
        Task("venues", venues, weights.VENUE_WEIGHTS, venue_evidence, group_venues),
        Task("events", events, weights.EVENT_WEIGHTS, event_evidence, group_events),
    ]


def fit(task, pairs):
    """Fit a logistic regression by coordinate descent, on the pairs that no rule settles."""
    prior = HAND_SET[task.name]
    found = [(task.evidence(a, b), same) for a, b, same, _ in pairs]
    rows = [(x.measures | {"base": 1}, same) for x, same in found if isinstance(x, Evidence)]
    fitted = dict(prior)
    totals = [sum(prior[name] * size for name, size in row.items()) for row, _ in rows]
    columns = {
        name: [(index, row[name], same) for index, (row, same) in enumerate(rows) if row.get(name)]
        for name in prior
    }
    for _ in range(60):
        for name, column in columns.items():
            slope, curve = PULL * (fitted[name] - prior[name]), PULL
            for index, size, same in column:
                chance = 1 / (1 + exp(-totals[index]))
                slope += size * (chance - same)
                curve += size * size * chance * (1 - chance)
            step = max(-1, min(1, slope / curve))
            fitted[name] -= step
            for index, size, _ in column:
                totals[index] -= step * size
    return {name: round(weight, 2) for name, weight in fitted.items()}


def count(task, pairs, trial_weights):
    """Count pairs by (joined, same)."""
    relate_venues.cache_clear()
    _compare.cache_clear()
    with patch.dict(task.shipped, trial_weights):
        grouping = task.group(record for pair in pairs for record in pair[:2])
    group_of = {key: group for group in grouping.groups for key in group}
    return Counter((group_of[a.key] == group_of[b.key], same) for a, b, same, _ in pairs)


def figures(counts):
    right, wrong, missed = counts[True, True], counts[True, False], counts[False, True]
    precision, recall = right / max(right + wrong, 1), right / max(right + missed, 1)
    f1 = 2 * right / max(2 * right + wrong + missed, 1)
    return f"P {precision:.3f} R {recall:.3f} F1 {f1:.3f}"


def report(task):
    print(f"{task.name:<22}{'hand-set':<28}fitted on the other regions")
    all_hand_set, all_fitted = Counter(), Counter()
    for region in sorted({pair[3] for pair in task.pairs}):
        inside = [pair for pair in task.pairs if pair[3] == region]
        outside = [pair for pair in task.pairs if pair[3] != region]
        hand_set = count(task, inside, HAND_SET[task.name])
        fitted = count(task, inside, fit(task, outside))
        print(f"  {region:<15}{len(inside):>4} {figures(hand_set)}    {figures(fitted)}")
        all_hand_set += hand_set
        all_fitted += fitted
    print(f"  {'all':<15}{len(task.pairs):>4} {figures(all_hand_set)}    {figures(all_fitted)}")
    print(f"  shipped weights, on the pairs they saw: {figures(count(task, task.pairs, {}))}")


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path, nargs="?", help="the labelled pairs")
    parser.add_argument("--weights", action="store_true")
    arguments = parser.parse_args()
    folder = arguments.folder
    if not (folder and all((folder / f"{name}.jsonl").is_file() for name in HAND_SET)):
        parser.error(
            "this needs labelled pairs, which are not in the repository: give a folder that holds"
            " events.jsonl and venues.jsonl; --help has their format"
        )
    for task in read_tasks(folder):
        report(task)
        if arguments.weights:
            print(json.dumps(fit(task, task.pairs), indent=4))


if __name__ == "__main__":
    main()
