"""The page cases hold the vetoes and the weights in place, and the weights stay in their tables."""

import ast
import subprocess
import sys

import pytest

from eventcrawl.extract.plain.weights import TABLES
from tests.support.cli import ROOT
from tests.support.page_cases import PageCase, all_cases
from tests.support.plain_rules import veto_lists

SOURCE = [
    (path.name, node)
    for path in sorted((ROOT / "eventcrawl/extract/plain").rglob("*.py"))
    if path.name != "weights.py"
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
]
CONSTANTS = [(name, node) for name, node in SOURCE if isinstance(node, ast.Constant)]
VETO_CASES = [case for case in all_cases() if case.veto]


def test_every_veto_has_a_case():
    assert {case.veto for case in VETO_CASES} == set(veto_lists())


@pytest.mark.parametrize("case", VETO_CASES, ids=lambda case: case.name)
def test_a_case_is_misread_without_its_veto(case, monkeypatch):
    monkeypatch.setitem(veto_lists()[case.veto], case.veto, lambda *evidence: False)
    assert case.errors(case.read())


def test_no_decimal_constant_stands_outside_the_tables():
    inline = [(name, n.lineno) for name, n in CONSTANTS if isinstance(n.value, float) and n.value]
    assert inline == []


def test_every_weight_is_used():
    written = {node.value for _, node in CONSTANTS}
    assert [name for table in TABLES.values() for name in table if name not in written] == []


def test_every_weight_that_is_looked_up_exists():
    lookups = (node for _, node in SOURCE if isinstance(node, ast.Subscript))
    named = {
        (node.value.id, node.slice.value)
        for node in lookups
        if getattr(node.value, "id", None) in TABLES and isinstance(node.slice, ast.Constant)
    }
    assert named
    assert [(table, name) for table, name in named if name not in TABLES[table]] == []


def test_the_score_terms_of_a_page_can_be_shown():
    name = "cards-venue-as-the-larger-heading"
    command = [sys.executable, "bench/plain_scores.py", f"tests/pages/{name}"]
    shown = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True).stdout
    title, rival = (line for line in shown.splitlines() if line.startswith(("  title", "  rival")))
    assert PageCase.load(name).expected[0]["title"] in title
    assert "Old Mill" in rival
    assert "rank of the heading" in shown
