"""Have a release write the databases and files that later code must open.

From the checkout's root, with the Python of an environment in which the release is installed:

    RELEASE/bin/python -m tests.released.make_data NAME

It fills tests/released/data/NAME. Nothing here imports eventcrawl: only its command is run.
"""

import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.released import databases, town
from tests.released.pins import write_table
from tests.released.upkeep import Operator, arguments, carry_on, load_files
from tests.support.cli import Cli
from tests.support.postgres import Postgres
from tests.support.site import Site

SOURCES = ("hall", "guide", "library", "cinema", *town.PROPOSED)


def write_recipes(operator):
    operator.begin(1)
    for slug, text in town.RECIPES.items():
        operator.cli.recipe(slug, text)
    for slug, url in town.PROPOSED.items():
        operator.online("propose", url, *arguments(town.PLACE), "-o", f"recipes/{slug}/recipe.yaml")


def crawl(operator, day, sources):
    operator.begin(day)
    for slug in sources:
        operator.online("crawl", "recipe", "-a", f"name={slug}", "-O", f"feeds/{slug}.jsonl")
    operator.crawl_bare_url("-O", "feeds/market.jsonl")


def decide(operator):
    """Make every kind of decision about events and about venues, and revoke one."""

    def event(title):
        return next(x for x in operator.events() if x["title"] == title and not x["merged_into"])

    def venue(title):
        return event(title)["venue_data"]["id"]

    operator("merge", "hall:103", event("An Evening of Strings")["id"], "--reason", "one concert")
    operator("split", "hall:107", "--reason", "another trio")
    operator("override", "hall:101", "title=Velvet Orchard: farewell", "min_price=9")
    operator("override", event("Café Crème Swing")["id"], "description=Bring shoes.")
    operator("override", event("Old Maps")["id"], "category=arts")
    operator("hide", "hall:104", "--reason", "private")
    operator("hide", event("Saltmarsh")["id"])
    operator("hide", event("Storytime")["id"])
    operator("hide", "hall:102")
    operator("undo")
    operator("merge", venue("Code Club"), venue("Storytime"), "--reason", "it means the library")
    operator("split", venue("Paper Boats"), venue("Flower Fair"))
    operator("split", venue("Harbour Quiz"))
    operator("override", venue("Café Crème Swing"), f"name={town.RENAMED}")
    operator("hide", venue("Members' Supper"))


def store_job(operator):
    operator.site["/"] = '<title>Synthetic</title><a href="/blog">Blog</a> <a href="/lost">Lost</a>'
    with operator.server() as server:
        job = server.job([operator.site.url])
        assert server.stats(job)["status"] == "done"
    return job


def live(operator):
    """Three days of use. Return the path of the stored job."""
    crawl(operator, 1, SOURCES)
    crawl(operator, 2, ["hall"])
    decide(operator)
    crawl(operator, 3, ["hall"])
    operator.cli.recipe("lost", "{base_url: 'http://lost.example', endpoints: {events: {url: /x}}}")
    failed = operator.cli.crawl(
        name="lost", env=operator.settings | town.environment(operator.site)
    )
    assert failed.returncode == 1
    shutil.rmtree(operator.cli.folder / "recipes" / "lost")
    operator("snooze", "cinema", "7d")
    return store_job(operator)


def keep_files(operator, data):
    shutil.copytree(operator.cli.folder / "recipes", data / "recipes")
    shutil.copytree(operator.cli.folder / "feeds", data / "feeds")
    operator("decisions", "export", data / "decisions.jsonl")
    for slug in ("hall", "library", "blog"):
        operator.online("record", slug, "-o", data / "fixtures" / slug)


def main(name):
    data = databases.DATA / name
    data.mkdir(parents=True)
    with TemporaryDirectory() as scratch, Postgres() as postgres, Site() as site:

        def operator_of(kind, purpose):
            folder = Path(scratch) / f"{kind}-{purpose}"
            folder.mkdir()
            url = f"sqlite:///{folder}/x.db" if kind == "sqlite" else postgres.new_database()
            return Operator(Cli(folder), site, url), url

        for kind in ("sqlite", "postgresql"):
            operator, url = operator_of(kind, "first")
            write_recipes(operator)
            job = live(operator)
            databases.keep(url, data)
            if kind == "sqlite":
                keep_files(operator, data)
            operator, url = operator_of(kind, "later")
            databases.restore(data, url)
            write_table(data / f"{kind}.json", {"job path": job} | carry_on(operator, data, job))
        write_table(data / "files.json", load_files(operator_of("sqlite", "files")[0], data))


if __name__ == "__main__":
    main(*sys.argv[1:])
