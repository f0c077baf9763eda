"""The private names of other projects: all in one file, and all still there."""

import ast
import inspect
from functools import cache
from importlib import import_module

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
def inherited(cls, packages):
    """The private names that a class has from these packages."""
    bases = [base for base in cls.__mro__ if base.__module__.partition(".")[0] in packages]
    return {name for base in bases for name in defined(ast.parse(inspect.getsource(base)))}


def foreign_names(tree, load):
    """Private names that a module imports, inherits, or reads without having defined them."""
    ours = [parts for parts in imported(tree) if parts[0] in LIBRARIES]
    found = {name for parts in ours for name in private(parts)}
    found |= used(tree) - defined(tree) - DOCUMENTED_BY_PYTHON
    for node in tree.body:
        if isinstance(node, ast.ClassDef) and node.bases:
            cls = load(node.name)
            found -= inherited(cls, ("eventcrawl",))
            found |= (used(node) | defined(node)) & inherited(cls, tuple(LIBRARIES))
    return found


def test_each_private_name_still_exists():
    assert used(sources()[COMPAT]) == ATTRIBUTES | METHODS.keys()
    assert inherited(HTTP11DownloadHandler, tuple(LIBRARIES)) >= ATTRIBUTES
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
