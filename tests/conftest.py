import gc
import inspect
import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
import pytest_twisted
from hypothesis import HealthCheck, settings

from eventcrawl.download.browser.chromium import find_chromium
from eventcrawl.model.failures import CrawlError
from tests.support.cli import ROOT, Cli
from tests.support.crawler import Crawls
from tests.support.postgres import Postgres, find_programs
from tests.support.quick import Quick
from tests.support.site import Site

PLAYWRIGHTS_CHROMIUM = """
from playwright.sync_api import sync_playwright
with sync_playwright() as playwright:
    print(playwright.chromium.executable_path)
"""

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption(
        "--quick",
        action="store_true",
        help="skip property tests, those marked slow, and those that start a process",
    )


def pytest_configure(config):
    if config.getoption("quick"):
        config.pluginmanager.register(Quick())


def pytest_collection_modifyitems(items):
    """An `async def` test awaits Deferreds."""
    for item in items:
        if inspect.iscoroutinefunction(item.obj):
            item.obj = pytest_twisted.ensureDeferred(item.obj)


def pytest_collection_finish():
    """What collecting made lives to the end, so the garbage collector need not look at it again."""
    gc.freeze()


def unavailable(reason):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


@pytest.fixture
def site():
    with Site() as site:
        yield site


@pytest.fixture
def cli(tmp_path):
    return Cli(tmp_path)


@pytest.fixture
def crawls(tmp_path, site):
    return Crawls(tmp_path, site)


@pytest.fixture(scope="session")
def postgres():
    if find_programs() is None:
        unavailable("PostgreSQL's initdb was not found")
    with Postgres() as server:
        yield server


@pytest.fixture(params=["sqlite", "postgresql"])
def database_url(request, tmp_path):
    """An empty database of each kind."""
    if request.param == "sqlite":
        return f"sqlite:///{tmp_path / 'test.db'}"
    return request.getfixturevalue("postgres").new_database()


@pytest.fixture(scope="session")
def chromium():
    """The path of the browser that crawls use."""
    # In another process, because Playwright's blocking API cannot share the reactor's thread.
    command = [sys.executable, "-c", PLAYWRIGHTS_CHROMIUM]
    own = subprocess.run(command, capture_output=True, text=True).stdout.strip()
    try:
        return find_chromium(os.environ.get("EVENTCRAWL_CHROMIUM"), own)
    except CrawlError as error:
        unavailable(str(error))


@pytest.fixture(scope="session")
def browse(chromium):
    """`browse(server, steps)` calls `steps(page)` in a new browser profile.

    All of it happens on a thread of its own, as Playwright cannot share the reactor's.
    """
    from playwright.sync_api import sync_playwright

    with ThreadPoolExecutor(1) as thread:
        playwright = thread.submit(lambda: sync_playwright().start()).result()
        browser = thread.submit(playwright.chromium.launch, executable_path=chromium).result()

        def visit(server, steps, options):
            with browser.new_context(base_url=server.url, **options) as context:
                context.set_default_timeout(120_000)
                page, trouble = context.new_page(), []
                page.on("request", lambda r: r.url.startswith(server.url) or trouble.append(r.url))
                page.on("console", lambda m: "Security Policy" in m.text and trouble.append(m.text))
                steps(page)
                assert trouble == []

        yield lambda server, steps, **options: thread.submit(visit, server, steps, options).result()
        thread.submit(browser.close).result()
        thread.submit(playwright.stop).result()


@pytest.fixture(scope="session")
def surface(tmp_path_factory):
    """Today's commands, settings, recipe keys, routes and so on; see tests/released/surface.py."""
    file = tmp_path_factory.mktemp("surface") / "surface.json"
    subprocess.run([sys.executable, "-m", "tests.released.surface", file], cwd=ROOT, check=True)
    return json.loads(file.read_text(encoding="utf-8"))


@pytest.fixture(scope="session")
def corpus():
    """The evaluation corpus, which is not part of the project."""
    folder = ROOT.parent / "shared" / "corpus"
    if not folder.is_dir():
        pytest.skip("the evaluation corpus is not beside the checkout")
    return folder
