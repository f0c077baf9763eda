"""The private names of other projects: all in one file, and all still there."""

import ast
import inspect
import re
import sys
import tomllib
from functools import cache
from importlib import import_module
from importlib.metadata import packages_distributions

import pytest
from scrapy.core.downloader.handlers.http11 import HTTP11DownloadHandler
from scrapy.settings import default_settings
from scrapy_playwright.handler import ScrapyPlaywrightDownloadHandler

from eventcrawl import settings
from tests.support.cli import ROOT

LIBRARIES = ("scrapy", "twisted", "playwright", "scrapy_playwright")
COMPAT = ROOT / "eventcrawl/download/compat.py"
ATTRIBUTES = {"_pool", "_contextFactory"}
METHODS = {
    "_create_page": ["request", "spider"],
    "_download_request_with_page": ["request", "page", "spider"],
    "_download_request_with_retry": ["request", "spider"],
    "_get_response_and_download": ["request", "page", "spider"],
}
DOCUMENTED_BY_PYTHON = {"_asdict", "_replace", "_fields", "_make", "_exit"}


@cache
def sources():
    return {path: ast.parse(path.read_bytes()) for path in ROOT.glob("eventcrawl/**/*.py")}


def private(names):
    return {name for name in names if name.startswith("_") and not name.endswith("__")}


def used(tree):
    return private(node.attr for node in ast.walk(tree) if isinstance(node, ast.Attribute))


def defined(tree):
    return private(
        getattr(node, "name", None) or getattr(node, "attr", None) or getattr(node, "id", "")
        for node in ast.walk(tree)
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef)
        or isinstance(getattr(node, "ctx", None), ast.Store)
    )


def imported(tree):
    for node in ast.walk(tree):
        if isinstance(node, ast.Import | ast.ImportFrom):
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            yield from ((prefix + alias.name).split(".") for alias in node.names)


@cache
def inherited(cls):
    """The private names that a class has from the libraries."""
    bases = [base for base in cls.__mro__ if base.__module__.partition(".")[0] in LIBRARIES]
    return {name for base in bases for name in defined(ast.parse(inspect.getsource(base)))}


def foreign_names(tree, load):
    """Private names that a module imports, inherits, or reads without having defined them."""
    ours = [parts for parts in imported(tree) if parts[0] in LIBRARIES]
    found = {name for parts in ours for name in private(parts)}
    found |= used(tree) - defined(tree) - DOCUMENTED_BY_PYTHON
    for node in tree.body if ours else ():
        if isinstance(node, ast.ClassDef) and node.bases:
            found |= (used(node) | defined(node)) & inherited(load(node.name))
    return found


def test_each_private_name_still_exists():
    assert used(sources()[COMPAT]) == ATTRIBUTES | METHODS.keys()
    assert inherited(HTTP11DownloadHandler) >= ATTRIBUTES
    for name, parameters in METHODS.items():
        method = getattr(ScrapyPlaywrightDownloadHandler, name)
        assert list(inspect.signature(method).parameters) == ["self", *parameters]
    assert len(default_settings.EXTENSIONS_BASE) - len(settings.EXTENSIONS_BASE) == 1


def test_no_other_file_uses_one():
    found = {}
    for path, tree in sources().items():
        module = ".".join(path.relative_to(ROOT).with_suffix("").parts)
        names = foreign_names(tree, lambda name, at=module: getattr(import_module(at), name))
        if names and path != COMPAT:
            found[module] = names
    assert found == {}


@pytest.mark.parametrize(
    ("code", "name"),
    [
        ("from twisted.web._newclient import HTTP11ClientProtocol", "_newclient"),
        ("def pool(handler): return handler._pool", "_pool"),
        (
            "from scrapy.exporters import XmlItemExporter\n"
            "class Mine(XmlItemExporter):\n  def _export_xml_field(self): pass",
            "_export_xml_field",
        ),
    ],
)
def test_the_check_sees_each_kind_of_use(code, name):
    exec(code, names := {"__name__": "sample"})
    assert foreign_names(ast.parse(code), names.get) == {name}


def test_every_imported_package_is_declared():
    def key(requirement):
        return re.sub(r"[_.]", "-", re.match(r"[\w.-]+", requirement)[0]).lower()

    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    declared, providers = set(map(key, project["dependencies"])), packages_distributions()
    names = {parts[0] for tree in sources().values() for parts in imported(tree)}
    # Python has `compression` from 3.14, and `backports` stands in for it until then.
    names -= {*sys.stdlib_module_names, "eventcrawl", "compression", "backports"}
    assert {name for name in names if not declared & set(map(key, providers[name]))} == set()
