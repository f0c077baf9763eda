"""Every package that is imported is declared, rather than borrowed from another's dependencies."""

import ast
import re
import sys
import tomllib
from importlib.metadata import packages_distributions

import pytest

from tests.support.cli import ROOT

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
PROVIDERS = packages_distributions()
# The crawl benchmark's peers run in environments of their own, which its contenders.py declares.
OTHER_ENVIRONMENTS = (ROOT / "bench" / "crawl" / "peers", ROOT / "bench" / ".envs")
OWN = {"eventcrawl", "tests", "bench"}
NEWER_STANDARD_LIBRARY = {"compression"}


def canonical(requirement):
    return re.sub(r"[-_.]+", "-", re.match(r"[\w.-]+", requirement)[0]).lower()


def imported_by(file):
    for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def undeclared(files, extras):
    """A package that is not installed is taken to be named as it is imported."""
    optional = PROJECT["optional-dependencies"]
    required = [*PROJECT["dependencies"], *(each for extra in extras for each in optional[extra])]
    declared = set(map(canonical, required))
    found = set()
    for file in files:
        for module in imported_by(file):
            top = module.partition(".")[0]
            is_local = top in OWN or any(file.with_name(x).exists() for x in (top, f"{top}.py"))
            if is_local or top in sys.stdlib_module_names | NEWER_STANDARD_LIBRARY:
                continue
            if declared.isdisjoint(map(canonical, PROVIDERS.get(top, [top]))):
                found.add((top, file.name))
    return sorted(found)


def sources(folder):
    files = (ROOT / folder).rglob("*.py")
    return [file for file in files if not any(map(file.is_relative_to, OTHER_ENVIRONMENTS))]


@pytest.mark.parametrize(
    ("folder", "extras"),
    [("eventcrawl", []), ("recipes", []), ("tests", ["dev"]), ("bench", ["dev", "bench"])],
)
def test_every_imported_package_is_declared(folder, extras):
    assert undeclared(sources(folder), extras) == [], "declare these in pyproject.toml"


def test_a_dependencys_dependency_is_not_declared(tmp_path):
    file = tmp_path / "module.py"
    file.write_text(
        "import json, scrapy\n\ndef read():\n    from lxml import etree\n    import pytest"
    )
    assert undeclared([file], []) == [("lxml", "module.py"), ("pytest", "module.py")]
