import os
import pty
import subprocess
from pathlib import Path

import psutil
import pytest

from tests.sources import standins
from tests.support.cli import PROGRAM, ROOT, read_lines
from tests.support.pages import list_recipe, shows
from tests.support.postgres import free_port
from tests.support.site import Reply


def test_a_second_run_updates_and_never_duplicates(cli, site, database_url):
    standins.ra(site)
    cli.env["EVENTCRAWL_DATABASE_URL"] = database_url.replace("postgresql:", "postgres:")
    first = cli.crawl(name="ra", base_url=site.url, rate_limit="0s")
    assert "5 processed, 5 created, 0 updated, 0 unchanged, 3 venues created" in first.stderr
    assert "written permission" in first.stderr
    renamed = standins.RA_ROWS[0]["event"] | {"title": "Amber Foxes till dawn"}
    standins.ra(site, [{"event": renamed}, *standins.RA_ROWS[1:]])
    second = cli.crawl(name="ra", base_url=site.url, rate_limit="0s")
    assert "5 processed, 0 created, 1 updated, 4 unchanged" in second.stderr
    assert {line["event_id"] for line in second.lines} == {line["event_id"] for line in first.lines}
    assert (first.returncode, second.returncode) == (0, 0)


def test_scrapy_itself_replays_the_main_job_on_a_scratch_database(cli):
    feed = cli.folder / "events.jsonl"
    command = [
        PROGRAM.with_name("scrapy"),
        "crawl",
        "recipe",
        "-a",
        "name=ra",
        "-a",
        "replay=fixtures/ra",
        "-O",
        feed,
    ]
    env = cli.env | {"EVENTCRAWL_DATABASE_URL": f"sqlite:///{cli.folder / 'real.db'}"}
    subprocess.run(command, cwd=ROOT, env=env, check=True, capture_output=True)
    assert read_lines(feed) == read_lines(ROOT / "fixtures/ra/expected.jsonl")
    assert not (cli.folder / "real.db").exists()


def test_a_failed_run_exits_non_zero_and_masks_its_secret_even_in_a_debug_log(cli, site):
    site["*"] = lambda hit: Reply(f"bad key {hit.query['apikey']}", 401)
    place = {"city": "Kraków", "country": "PL", "base_url": site.url, "rate_limit": "0s"}
    result = cli.crawl(
        "-L", "DEBUG", env={"TICKETMASTER_KEY": "synthetic-key"}, name="ticketmaster", **place
    )
    assert result.returncode == 1
    assert "ticketmaster failed (unauthorized)" in result.stderr
    assert "synthetic-key" not in result.stderr
    assert not any(
        b"synthetic-key" in file.read_bytes() for file in cli.folder.glob("eventcrawl.db*")
    )


@pytest.mark.parametrize(
    ("arguments", "env", "words"),
    [
        ({"name": "tiketmaster"}, {}, "did you mean ticketmaster?"),
        (
            {"name": "ticketmaster", "city": "Oslo", "country": "NO"},
            {"TICKETMASTER_KEY": ""},
            "TICKETMASTER_KEY",
        ),
        (
            {"name": "ra"},
            {"EVENTCRAWL_DATABASE_URL": "postgres://u:hunter22@127.0.0.1:{port}/x"},
            "database",
        ),
        ({"name": "off"}, {}, "off is disabled"),
    ],
)
def test_a_run_that_cannot_begin_says_so_in_one_line_and_keeps_the_old_feed(
    cli, site, arguments, env, words
):
    cli.recipe("off", list_recipe(top=f"base_url: {site.url}\nenabled: false"))
    feed = cli.folder / "old.jsonl"
    feed.write_text("kept")
    options = [
        word
        for pair in (arguments | {"base_url": site.url}).items()
        for word in ("-a", "=".join(pair))
    ]
    result = cli(
        "crawl",
        "recipe",
        *options,
        "-O",
        feed,
        **{k: v.format(port=free_port()) for k, v in env.items()},
    )
    [line] = result.stderr.splitlines()
    assert (result.returncode, words in line, "hunter22" in line) == (1, True, False)
    assert (site.hits, feed.read_text()) == ([], "kept")


def test_a_static_crawl_in_a_terminal_shows_progress_and_starts_nothing_else(cli, site):
    seen = {}

    def answer(hit):
        crawl = psutil.Process(process.pid)
        listening = [c for c in crawl.net_connections() if c.status == psutil.CONN_LISTEN]
        seen.update(children=crawl.children(), listening=listening)
        return shows([1, 2])

    site["/"] = answer
    path = cli.recipe("hall", list_recipe(top=f"base_url: {site.url}\ncity: Oslo\ncountry: NO"))
    screen, terminal = pty.openpty()
    command = [PROGRAM, "crawl", "recipe", "-a", f"name={Path(path).relative_to(cli.folder)}"]
    process = subprocess.Popen(command, cwd=cli.folder, env=cli.env, stderr=terminal)
    assert process.wait() == 0
    shown = os.read(screen, 10_000).decode()
    os.close(screen)
    os.close(terminal)
    assert seen == {"children": [], "listening": []}
    assert "\r\x1b[Khall: 0 requests" in shown
    assert shown.count("\n") == 1
