"""Why the plain reader reads a page as it does: each candidate's score terms, and the vetoes.

    python bench/plain_scores.py tests/pages/cards-accordion
    python bench/plain_scores.py saved.html --language de --country DE --now 2026-10-01

A folder is read as its page case says. A file is read with the options.
"""

import argparse
import json
import sys
from collections import Counter
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from eventcrawl.extract.page import Page
from eventcrawl.extract.plain import induce
from eventcrawl.extract.plain.outline import Effort, Outline
from eventcrawl.extract.plain.rows import find_groups, find_seeds
from eventcrawl.extract.plain.scanner import DateScanner
from eventcrawl.extract.plain.search import rank_lists
from eventcrawl.extract.plain.single_event import propose_single_event
from eventcrawl.extract.plain.titles import TitleScorer
from eventcrawl.extract.plain.weights import TITLE_WEIGHTS
from tests.support.page_cases import PageCase, context
from tests.support.plain_rules import veto_lists

SHOWN = 3  # lists, and rival titles of each


def count_vetoes():
    """Return a counter of the vetoes that apply from now on."""
    fired = Counter()

    def counted(name, applies):
        def veto(*evidence):
            refused = applies(*evidence)
            fired.update([name] if refused else [])
            return refused

        return veto

    for name, vetoes in veto_lists().items():
        vetoes[name] = counted(name, vetoes[name])
    return fired


def show_terms(terms, form):
    for name, value in terms:
        print(f"      {form.format(value):>8}  {name}")


def show_starts(starts):
    fields = {name: column.field.written() for name, column in starts.parts.items()}
    print(f"  start {starts.score:.3f}  {fields}  {starts.written[0]!r}")
    show_terms(starts.factors, "x {:.3f}")


def show_titles(candidate, scanner):
    scorer = TitleScorer(candidate.group, candidate.columns, candidate.starts, scanner)
    rivals = (column for _, column in scorer.ranked(candidate.columns + scorer.above))
    distinct = {}
    for column in (candidate.title, *rivals):
        distinct.setdefault(tuple(column.values), column)
    for number, column in enumerate(list(distinct.values())[:SHOWN]):
        said = f"fill {column.fill:.2f}  {column.field.written()}  {column.filled[0][:60]!r}"
        print(f"  {'rival' if number else 'title'} {scorer.score(column):.2f}  {said}")
        features = scorer.features(column).items()
        show_terms(((name, TITLE_WEIGHTS[name] * x) for name, x in features if x), "{:+.2f}")


def explain(page, given):
    effort = Effort(page.url)
    outline, scanner = Outline(page, effort), DateScanner(given, effort)
    seeds = find_seeds(outline, scanner)
    for candidate in rank_lists(find_groups(outline, seeds, scanner), scanner)[:SHOWN]:
        rows = candidate.group.rows
        print(f"List of {len(rows)} <{rows[0].tag}>: value {candidate.value(scanner):.2f}")
        show_terms(candidate.factors(scanner).items(), "x {:.3f}")
        show_starts(candidate.starts)
        show_titles(candidate, scanner)
    if single := propose_single_event(outline, seeds, [], scanner):
        print(f"As one event: {single.title.values[0]!r}, confidence {single.confidence}")
        show_starts(single.starts)

    fired = count_vetoes()
    induced = induce(page, given)
    print("Vetoes:", ", ".join(f"{name} ({count})" for name, count in fired.items()) or "none")
    print("Chosen:", json.dumps(induced.items, ensure_ascii=False) if induced else "nothing")


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("page", type=Path, help="an HTML file, or a folder of tests/pages")
    parser.add_argument("--url", default="https://page.example/")
    parser.add_argument("--language", default="en")
    parser.add_argument("--country", default="GB")
    parser.add_argument("--timezone", default="UTC")
    parser.add_argument("--now", type=datetime.fromisoformat, default=datetime.now(UTC))
    options = parser.parse_args()
    if not options.page.exists():
        parser.error(f"{options.page} does not exist")
    if options.page.is_dir():
        case = PageCase.load(options.page.name)
        explain(case.page(), case.context())
    else:
        given = context(options.language, options.country)
        now = options.now.astimezone(UTC)
        given = replace(given, url=options.url, timezone=options.timezone, now=now, venue=None)
        explain(Page(options.page.read_bytes(), options.url), given)


if __name__ == "__main__":
    main()
