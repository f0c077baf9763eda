import subprocess
import zipfile
from collections import Counter

import psutil
import pytest

from tests.support.cli import ROOT, read_lines
from tests.support.pages import BANDS, list_recipe, shows
from tests.support.postgres import free_port
from tests.support.scheduling import HANGING, Gate, Sources, alive
from tests.support.scrapyd import Scrapyd, build_egg
from tests.support.waiting import wait_until

# scrapyd's jobs look dead at once to a scheduler on the same machine. This makes it a stranger.
ELSEWHERE = "import socket\nsocket.gethostname = lambda: 'elsewhere'\n"


@pytest.fixture(scope="module")
def egg(tmp_path_factory):
    return build_egg(tmp_path_factory.mktemp("project"))


def test_two_nodes_on_one_postgresql_outlive_the_loss_of_one(cli, site, postgres, egg, background):
    sources = Sources(cli, site, postgres.new_database())
    gates = {"north": Gate(shows(range(8))), "south": Gate(shows(range(4, 12)))}
    for slug, gate in gates.items():
        sources.add(slug, gate, "timeout: 3m")
    (cli.folder / "sitecustomize.py").write_text(ELSEWHERE)
    with (
        Scrapyd(cli.folder / "first", cli.env, stock=True) as first,
        Scrapyd(cli.folder / "second", cli.env, stock=True) as second,
    ):
        first.deploy(egg)
        second.deploy(egg)
        scheduler = background(
            *("schedule", "--once"),
            EVENTCRAWL_SCRAPYD=f"http://127.0.0.1:{free_port()}, {first.url}, {second.url}",
            EVENTCRAWL_LEASE="6s",
            PYTHONPATH=str(cli.folder),
        )
        wait_until(lambda: all(map(sources.asked, gates)))
        (lost,), (spared,) = ([job["spider"] for job in n.jobs("running")] for n in (first, second))
        first.kill()
        for gate in gates.values():
            gate.open.set()
        assert scheduler.wait(120) == 0, (cli.folder / "process.log").read_text()
        assert Counter(job["spider"] for job in second.jobs("finished")) == {lost: 1, spared: 1}
    assert (sources.outcomes(lost), sources.outcomes(spared)) == (["process_died", "ok"], ["ok"])
    events = sources.commands.events()
    assert sorted(event["title"] for event in events) == sorted(BANDS)
    assert sum(len(event["listings"]) for event in events) == 16
    assert {row["state"] for row in sources.status().values()} == {"ok"}


def test_the_egg_works_on_a_stock_scrapyd(cli, site, sources, egg, chromium, background):
    cli.recipe("typo", "base_url: [")
    with Scrapyd(cli.folder / "node", cli.env, stock=True) as node:
        alone = subprocess.run([node.python, "-Pc", "import eventcrawl"], capture_output=True)
        assert b"No module named 'eventcrawl'" in alone.stderr
        node.deploy(egg)
        feed = node.finish(node.schedule(spider="ra", replay=ROOT / "fixtures/ra"))
        assert (feed.parent.name, len(read_lines(feed))) == ("ra", 5)
        assert "5 processed" in (node.folder / f"logs/eventcrawl/ra/{feed.stem}.log").read_text()

        # Saved after the deploy, and both in need of the browser.
        page = f"<body><script>document.body.innerHTML = {shows([1, 2])!r}</script>"
        sources.add("drawn", page, text=list_recipe("/drawn").replace("false", "true"))
        sources.add("stuck", "<p>Synthetic</p>", scraper_py=HANGING)
        assert node.schedule(spider="typo")["status"] == "ok"
        (cli.folder / "sitecustomize.py").write_text(ELSEWHERE)
        scheduler = background(
            "schedule", "--once", EVENTCRAWL_SCRAPYD=node.url, PYTHONPATH=str(cli.folder)
        )
        wait_until(lambda: sources.asked("stuck") and sources.outcomes("drawn") == ["ok"])
        family = psutil.Process(node.process.pid).children(recursive=True)
        assert any("chrom" in process.name() for process in alive(family))
        sources.age_runs(hours=1)
        assert scheduler.wait(120) == 1
        wait_until(lambda: not alive(family))
    assert (sources.outcomes("stuck"), sources.outcomes("typo")) == (["deadline"], ["bad_recipe"])
    assert len(sources.commands.events()) == 2


def test_the_shipped_configuration(cli, sources, egg):
    login = {"SCRAPYD_USERNAME": "ops", "SCRAPYD_PASSWORD": "synthetic-password"}
    with Scrapyd(cli.folder / "node", cli.env | login) as node:
        reply = node.schedule(spider="recipe", name="ra", replay=ROOT / "fixtures/ra")
        assert len(read_lines(node.finish(reply))) == 5

        sources.add("late", shows([1]))
        refused = cli("schedule", "--once", EVENTCRAWL_SCRAPYD=node.url)
        assert (refused.returncode, "its user and password" in refused.stderr) == (1, True)
        address = node.url.replace("//", "//ops:synthetic-password@")
        taken = cli("schedule", "--once", "-L", "DEBUG", EVENTCRAWL_SCRAPYD=address)
        assert (taken.returncode, "synthetic-password" in taken.stderr) == (0, False)
        assert {job["spider"] for job in node.jobs("finished")} == {"recipe", "late"}

        # A deployed egg goes before the installed package.
        changed = cli.folder / "changed.egg"
        changed.write_bytes(egg.read_bytes())
        with zipfile.ZipFile(changed, "a") as archive:
            archive.writestr("eventcrawl/recipes/only_in_egg/recipe.yaml", "extends: ra")
        node.deploy(changed)
        listed = node.client.get("listspiders.json", params={"project": "eventcrawl"}).json()
        assert "only_in_egg" in listed["spiders"]


def test_a_node_on_another_database_crawls_nothing_and_loses_its_turn(cli, site, sources):
    sources.add("hall", shows([1]))
    stray = cli.env | {"EVENTCRAWL_DATABASE_URL": "sqlite:///stray.db"}
    with Scrapyd(cli.folder / "bad", stray) as bad, Scrapyd(cli.folder / "good", cli.env) as good:
        result = cli("schedule", "--once", EVENTCRAWL_SCRAPYD=f"{bad.url},{good.url}")
    assert (result.returncode, len(site.pages)) == (0, 1)
    assert sources.outcomes("hall") == ["process_died", "ok"]
    assert f"{bad.url} before its run began" in sources.runs("hall")[0].report.message
