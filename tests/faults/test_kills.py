import json
import os
import signal

from tests.faults.kills import Kills
from tests.faults.town import Town
from tests.support.commands import line


def test_killed_on_a_new_database(town, database):
    kills = Kills(town, database, seed=1)
    for _ in range(2):
        kills.at_random()


def test_killed_while_shows_move_merge_and_vanish(site, forks, database):
    town = Town(site, forks, rows=30)
    town.fill(database)
    town.next_day()
    kills = Kills(town, database, seed=2)
    for _ in range(2):
        kills.at_random()

    asked, released = town.hold_page(3)

    def part_way(process):
        process.until(lambda: asked.is_set() and town.lines())
        process.kill()
        released.set()

    kill = kills.when(part_way)
    assert (0 < kill.lines <= 60, kill.finished) == (True, False)


def test_an_import_that_is_killed_can_be_run_again(forks, sqlite):
    days = [f"2027-{month:02}-{day:02}" for month in range(4, 12) for day in range(1, 26)]
    lines = [line(day, starts_at=f"{day}T19:00:00Z") for day in days]
    (forks.folder / "in.jsonl").write_text("".join(json.dumps(each) + "\n" for each in lines))
    sqlite.check([])
    with sqlite.copy() as calm:
        assert forks("import", "in.jsonl", env={"EVENTCRAWL_DATABASE_URL": calm.url}).status == 0
        expected = calm.state()
    env = {"EVENTCRAWL_DATABASE_URL": sqlite.url}
    batches = {"eventcrawl.operations.import_run._BATCH_LISTINGS": 1}
    os.mkfifo(pipe := forks.folder / "pipe.jsonl")
    process = forks.start("import", pipe, env=env, constants=batches)
    with pipe.open("w") as file:  # left open, so that the import cannot end first
        file.writelines(json.dumps(each) + "\n" for each in lines[:100])
        file.flush()
        process.until(lambda: sqlite.rows("SELECT 1 FROM listings"))
        process.kill()
    assert process.wait().status == -signal.SIGKILL
    sqlite.check([])
    assert forks("import", "in.jsonl", env=env).status == 0
    assert sqlite.state() == expected
