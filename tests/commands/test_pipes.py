"""Commands whose reader has left, as after `| head`."""

import os
import subprocess

import pytest

from eventcrawl.storage.store import Store
from tests.support.cli import PROGRAM
from tests.support.listings import listing, put
from tests.support.town import tree


def into_closed_pipe(cli, *args, program=PROGRAM):
    reading, writing = os.pipe()
    os.close(reading)
    with os.fdopen(writing, "wb") as pipe:
        streams = {"stdout": pipe, "stderr": subprocess.PIPE}
        env = cli.env | {"SCRAPY_SETTINGS_MODULE": "eventcrawl.settings"}
        return subprocess.run([program, *args], cwd=cli.folder, env=env, text=True, **streams)


@pytest.mark.parametrize(
    ("program", "command"),
    [("eventcrawl", "export -h"), ("eventcrawl", "export -o -"), ("scrapy", "decisions")],
)
def test_a_command_ends_in_silence(cli, program, command):
    with Store.open(f"sqlite:///{cli.folder / 'eventcrawl.db'}") as store:
        put(store, listing("hall", "1", "Jazz"))
    cli.env.pop("PYTHONUNBUFFERED", None)
    result = into_closed_pipe(cli, *command.split(), program=PROGRAM.with_name(program))
    assert (result.returncode, result.stderr) == (1, "")


@pytest.mark.parametrize("pages", [1, 2000])
def test_a_site_crawl_stops_and_names_its_feed(cli, site, pages):
    tree(site, pages, padding=0 if pages == 1 else 10_000)
    arguments = ("-a", f"seeds={site.url}/0", "-a", "include=markdown", "-o", "-:jsonl")
    result = into_closed_pipe(cli, "crawl", "site", *arguments)
    assert (result.returncode, result.stderr.count("site failed (feed)")) == (1, 1), result.stderr
    assert "Traceback" not in result.stderr and len(site.pages) < 1000
