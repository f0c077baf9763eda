from concurrent.futures import ThreadPoolExecutor

import pytest
from playwright.sync_api import sync_playwright

from eventcrawl.storage.store import Store
from tests.support.server import Server
from tests.support.site import Site
from tests.web.status import town
from tests.web.status.visitor import Visitor


@pytest.fixture(scope="session")
def town_web():
    """The site that the town's recipes, and the addresses that tests paste, lead to."""
    with Site() as site:
        yield site


@pytest.fixture(scope="session")
def town_server(tmp_path_factory, town_web):
    """Shared, so a test undoes its decisions and adds its own events only to other cities."""
    server = Server(tmp_path_factory.mktemp("town"))
    town.build(server.cli, town_web.url)
    with server:
        yield server


@pytest.fixture(scope="session")
def town_store(town_server):
    with Store.open(town.database_of(town_server.cli)) as store:
        yield store


@pytest.fixture
def visitor(town_server):
    with Visitor(town_server.url) as visitor:
        yield visitor


@pytest.fixture(scope="session")
def browse(chromium):
    """`browse(server, steps)` calls `steps(page)` in a new browser profile.

    All of it happens on a thread of its own, as Playwright cannot share the reactor's.
    """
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
