"""Fit the risks in eventcrawl/extract/doubts.py, and measure them on sites left out of the fit.

PAGES is a folder with a folder for each page: input.*, and case.json with `url`, `content_type`,
`now`, `timezone`, `language`, `city` and `country`. WRONG is a text file that names each misread
page's folder at the start of a line, as the evaluation corpus's scorer prints them.
"""

import argparse
import json
import math
import zlib
from concurrent.futures import ProcessPoolExecutor
from datetime import datetime
from pathlib import Path
from statistics import fmean
from unittest.mock import patch
from urllib.parse import urlsplit

from eventcrawl.extract import doubts
from eventcrawl.extract.page import Page
from eventcrawl.extract.page_reader import read_page
from eventcrawl.extract.signs import signs_in_listings, signs_on_page
from eventcrawl.model.context import Context

FOLDS = 5
STEPS = 1500
RATE = 1.0
PRIOR = 0.8  # every sign's risk, until pages say otherwise
PULL = 1.5  # towards the prior, in pages
LEAST_RISK = 0.1


def read(folder):
    """Return a page's site, listings, and the signs on it."""
    case = json.loads((folder / "case.json").read_text(encoding="utf-8"))
    place = {key: case[key] for key in ("url", "timezone", "language", "city", "country")}
    context = Context(source="bench", now=datetime.fromisoformat(case["now"]), **place)
    page = Page(next(folder.glob("input.*")).read_bytes(), case["url"], case["content_type"])
    reading = read_page(page, context, lenient=True)
    signs = list(signs_on_page(reading, page, context))
    return urlsplit(case["url"]).hostname, reading.listings, signs


def fit(pages):
    """Return the base risk and the risks, by logistic regression."""
    rows = [
        ({x.name: x.strength for x in [*signs_in_listings(listings), *signs]}, is_wrong)
        for _, listings, signs, is_wrong in pages
    ]
    base, risks = 0, dict.fromkeys(doubts.RISKS, PRIOR)
    for _ in range(STEPS):
        slopes, mean = {name: PULL * (risk - PRIOR) for name, risk in risks.items()}, 0
        for strengths, is_wrong in rows:
            odds = base + sum(risks[name] * x for name, x in strengths.items())
            error = 1 / (1 + math.exp(-odds)) - is_wrong
            mean += error / len(rows)
            for name, strength in strengths.items():
                slopes[name] += error * strength
        base -= RATE * mean
        risks = {k: max(x - RATE * slopes[k] / len(rows), LEAST_RISK) for k, x in risks.items()}
    return round(base, 2), {name: round(risk, 2) for name, risk in risks.items()}


def assess(pages, base, risks):
    with patch.multiple(doubts, BASE_RISK=base, RISKS=risks):
        return [(doubts.assess_listings(x[1], x[2]), not x[3]) for x in pages]


def report(name, assessed):
    def line(label, some):
        print(f"  {label}: {sum(some)} of {len(some)} wholly right")

    print(name)
    line("with no warning", [right for x, right in assessed if not x.warnings])
    quiet = [right for x, right in assessed if all(w.concern == "venue" for w in x.warnings)]
    line("with none but of the venue", quiet)
    for low, high in ((0, 0.6), (0.6, 0.8), (0.8, 0.9), (0.9, 1.01)):
        if band := [(x.confidence, right) for x, right in assessed if low <= x.confidence < high]:
            line(f"confidence about {fmean(x for x, _ in band):.2f}", [x for _, x in band])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("wrong", type=Path)
    parser.add_argument("pages", type=Path, nargs="+")
    options = parser.parse_args()
    lines = options.wrong.read_text(encoding="utf-8").splitlines()
    wrong = {line.partition(":")[0] for line in lines}
    folders = sorted(case.parent for each in options.pages for case in each.glob("*/case.json"))
    with ProcessPoolExecutor() as pool:
        read_ones = zip(folders, pool.map(read, folders), strict=True)
        pages = [(*page, folder.name in wrong) for folder, page in read_ones if page[1]]
    base, risks = fit(pages)
    print(f"BASE_RISK = {base}\nRISKS = {json.dumps(risks, indent=4)}")
    report("As shipped", assess(pages, doubts.BASE_RISK, doubts.RISKS))
    left_out = []
    for fold in range(FOLDS):
        parts = ([], [])
        for page in pages:
            parts[zlib.crc32(page[0].encode()) % FOLDS == fold].append(page)
        left_out += assess(parts[True], *fit(parts[False]))
    report("Each site by a fit without it", left_out)


if __name__ == "__main__":
    main()
