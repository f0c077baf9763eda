"""The scorer that comes with the evaluation corpus, and the floors that it is held to."""

import re
import subprocess
import sys
import tomllib
from pathlib import Path

FLOORS = tomllib.loads(Path(__file__).with_name("floors.toml").read_text())
SLOW = ("city", "wild")
"""Each has a test file of its own, as a file's tests all run in one worker."""


def run_scorer(corpus, *words):
    command = [sys.executable, corpus.parent / "score", *words]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    return result.stdout


def check(corpus, kind):
    summary = run_scorer(corpus, kind).splitlines()[-1]
    figures = {name: float(value) for name, value in re.findall(r"(\w+)=([\d.]+)", summary)}
    assert figures.keys() == FLOORS[kind].keys(), "give each figure a floor in floors.toml"
    fallen = [f"{name} >= {floor}" for name, floor in FLOORS[kind].items() if figures[name] < floor]
    assert not fallen, f"{summary}; see why with `python {corpus.parent / 'score'} {kind} --misses`"
