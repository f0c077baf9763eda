import psutil
import pytest

from eventcrawl.runner.liveness import kill_tree
from tests.support.scheduling import Sources, later


@pytest.fixture
def sources(cli, site):
    return Sources(cli, site)


@pytest.fixture
def crawl(crawls, sources):
    """`await crawl(slug, day)` runs a source in the test's own process, some days on."""
    crawls.settings |= sources.commands.settings

    def run(slug, day=0, **arguments):
        crawls.settings["EVENTCRAWL_NOW"] = later(days=day)
        return crawls.run(name=slug and str(slug), **arguments)

    return run


@pytest.fixture
def background(cli):
    """Starts commands, and ends whatever a failed test leaves of them."""
    started = []

    def start(*args, **options):
        started.append(cli.start(*args, **options))
        return started[-1]

    yield start
    for process in started:
        if process.poll() is None:
            kill_tree(psutil.Process(process.pid))
            process.wait()
