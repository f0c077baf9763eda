"""Ctrl-C, and processes that die or never return."""

import json
import signal
from contextlib import closing, suppress

import psutil
import pytest

from tests.faults.town import assert_failed


def edit_recipe(town, old, new):
    recipe = town.forks.folder / "recipes/guide/recipe.yaml"
    recipe.write_text(recipe.read_text().replace(old, new))


def assert_all_end(processes):
    def lives(process):
        with suppress(psutil.NoSuchProcess):
            return process.is_running() and process.status() != psutil.STATUS_ZOMBIE

    assert processes
    for _ in range(300):
        if not (processes := [each for each in processes if lives(each)]):
            return
        psutil.wait_procs(processes, 0.1)
    raise AssertionError(f"left behind: {processes}")


@pytest.fixture
def rendering(town, chromium):
    edit_recipe(town, "render: false", "render: true")
    town.forks.env["EVENTCRAWL_CHROMIUM"] = chromium
    edit_recipe(town, "?page={page}", "?page=1")


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_ctrl_c_closes_the_run_and_its_feed(town, sqlite, number):
    town.fill(sqlite)
    asked, released = town.hold_page(3)
    feed = town.forks.folder / "feed.json"
    process = town.start(sqlite, feed=["-O", feed])
    process.until(asked.is_set)
    process.send(number)
    assert_failed(process.wait(), "interrupted")
    released.set()
    lines = json.loads(feed.read_text())
    sqlite.check(lines)
    assert (len(lines), sqlite.last_run(), sqlite.doubted()) == (20, ("failed", "interrupted"), [])


def test_a_second_ctrl_c_does_not_wait_for_a_locked_database(town, sqlite):
    asked, released = town.hold_page(1)
    process = town.start(sqlite)
    process.until(asked.is_set)
    with closing(sqlite.connect()) as holder:
        holder.execute("BEGIN IMMEDIATE")
        released.set()
        process.send(signal.SIGINT)
        process.until(lambda: "Ctrl-C again" in process.log.read_text())
        process.send(signal.SIGINT)
        assert process.wait().status == -signal.SIGINT
    sqlite.check(town.lines())


def test_ctrl_c_while_a_run_waits_to_begin(town, sqlite):
    sqlite.check([])
    with closing(sqlite.connect()) as holder:
        holder.execute("BEGIN IMMEDIATE")
        process = town.start(sqlite)
        files = psutil.Process(process.pid).open_files
        process.until(lambda: any(file.path == str(sqlite.path) for file in files()))
        process.send(signal.SIGINT)
        ended = process.wait()
    assert (ended.status, ended.log, town.site.hits) == (-signal.SIGINT, "", [])


def test_a_pattern_that_runs_away_ends_at_the_deadline(town, sqlite):
    edit_recipe(town, "title: h2", "title: {selector: h2, regex: '(a+)+$'}")
    edit_recipe(town, "priority:", "deadline: 1s\npriority:")
    town.shows["guide"][0].title = "a" * 60 + "!"
    ended = town.crawl(sqlite, constants={"eventcrawl.runner.watchdog.GRACE": 0.5})
    assert_failed(ended, "deadline")


@pytest.mark.usefixtures("rendering")
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_no_browser_outlives_its_crawl(town, sqlite, number):
    asked, released = town.hold_page(1)
    process = town.start(sqlite)
    process.until(asked.is_set)
    family = process.descendants()
    if number == signal.SIGKILL:
        process.kill()
    else:
        process.send(number)
        assert_failed(process.wait(), "interrupted")
    assert_all_end(family)
    released.set()


@pytest.mark.usefixtures("rendering")
def test_a_killed_driver_leaves_a_clean_log_and_no_browser(town, sqlite):
    asked, released = town.hold_page(1)
    process = town.start(sqlite)
    process.until(asked.is_set)
    family = process.descendants()
    next(each for each in family if "run-driver" in each.cmdline()).kill()
    released.set()
    ended = process.wait()
    assert (ended.status, len(town.lines())) == (0, 10), ended.log
    assert not [
        line for line in ended.log.splitlines() if line.startswith(("error", "Traceback"))
    ], ended.log
    assert_all_end(family)
