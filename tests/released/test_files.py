"""The feeds, decisions, fixtures and recipes that a release wrote still work."""

import pytest

from tests.released.databases import RELEASES
from tests.released.pins import read_table
from tests.released.places import with_one_id_a_place
from tests.released.upkeep import Operator, load_files
from tests.support.cli import read_lines
from tests.support.commands import Commands

each_release = pytest.mark.parametrize("data", RELEASES, ids=lambda data: data.name)
LASTING = ("source", "event_id", "title", "starts_at", "ends_at", "all_day", "status", "min_price")
FIXTURES = [folder for data in RELEASES for folder in sorted((data / "fixtures").iterdir())]


@each_release
def test_feeds_and_decisions_make_the_same_calendar(data, cli, site, database_url):
    operator = Operator(cli, site, database_url, Commands(cli.folder))
    now, released = load_files(operator, data), read_table(data / "files.json")
    assert with_one_id_a_place(now) == with_one_id_a_place(released)


@each_release
def test_recipes_are_still_sound(data, tmp_path):
    recipes = sorted((data / "recipes").iterdir())
    result = Commands(tmp_path)("lint", *recipes)
    assert result.returncode == 0, result.stdout + result.stderr


@pytest.mark.parametrize("folder", FIXTURES, ids=lambda x: f"{x.parents[1].name}-{x.name}")
def test_a_fixture_replays_to_the_same_feed(folder, cli):
    result = cli.crawl(
        replay=folder, env={"EVENTCRAWL_RECIPES": str(folder.parents[1] / "recipes")}
    )
    assert result.returncode == 0, result.stderr
    now, released = (
        {line["external_id"]: line for line in lines}
        for lines in (result.lines, read_lines(folder / "expected.jsonl"))
    )
    assert now.keys() == released.keys()
    for key, line in released.items():
        assert {name: now[key][name] for name in LASTING} == {name: line[name] for name in LASTING}
        assert now[key].keys() >= line.keys()
        assert now[key]["venue_data"].keys() >= line["venue_data"].keys()
