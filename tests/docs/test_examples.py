"""The manual's examples, run as they are written."""

import doctest
import json
import re
import subprocess

import pytest

from eventcrawl.engine.lint import lint
from eventcrawl.recipe.catalog import Catalog, at_path
from tests.support.cli import PROGRAM, ROOT, read_lines

DOCS = ROOT / "docs"
EXAMPLE_SITE = DOCS / "examples" / "site"


def blocks(page, *languages):
    found = re.findall(r"^```(\w*)\n(.*?)^```", (DOCS / page).read_text(), re.M | re.S)
    return [(language, text) for language, text in found if language in languages]


def follow(page, address, site, cli):
    """Run the page's commands in turn, saving its recipes and checking its outputs."""
    for file in EXAMPLE_SITE.rglob("*.html"):
        site[f"/{file.relative_to(EXAMPLE_SITE)}"] = file.read_text()
    site["/"] = site["/events"] = site.routes["/index.html"]
    env = cli.env | {"PATH": f"{PROGRAM.parent}:{cli.env['PATH']}"}
    printed = ""
    for language, written in blocks(page, "sh", "yaml", "text"):
        text = written.replace(address, site.url)
        if language == "yaml":
            cli.recipe("lantern", text)
        elif language == "sh":
            command = ["bash", "-ec", text]
            done = subprocess.run(command, cwd=cli.folder, env=env, capture_output=True, text=True)
            printed = " ".join((done.stdout + done.stderr).split())
            assert done.returncode == 0, printed
        else:
            for line in text.splitlines():
                assert " ".join(line.split()) in printed


def test_the_tutorial(site, cli):
    follow("tutorial.md", "http://127.0.0.1:8000", site, cli)
    prices = {
        line["title"]: line["max_price"] for line in read_lines(cli.folder / "replayed.jsonl")
    }
    assert prices == {"Amber Foxes": 15, "Neon Orchard": None, "The Big Quiz": None}


def test_the_quick_start(site, cli):
    follow("quick-start.md", "https://venue.example", site, cli)
    assert (cli.folder / "calendar.ics").read_text().count("BEGIN:VEVENT") == 3


def test_the_quick_starts_python():
    [(_, text)] = blocks("quick-start.md", "pycon")
    examples = doctest.DocTestParser().get_doctest(text, {}, "quick start", None, 0)
    result = doctest.DocTestRunner().run(examples)
    assert result.attempted and not result.failed


@pytest.mark.parametrize(("_", "text"), blocks("recipes.md", "yaml") + blocks("sources.md", "yaml"))
def test_the_example_recipes_are_sound(_, text, cli):
    assert lint(at_path(cli.recipe("example", text)), Catalog()) == ([], [])


def test_the_example_scraper(site, cli, chromium):
    [(_, code)] = blocks("recipes.md", "python")
    pages = {"1": [{"title": "One"}], "2": [{"title": "Two"}], "3": []}
    site["/programme"] = lambda hit: f"<script>programme = {pages[hit.query['page']]}</script>"
    cli.recipe("scripted", f"base_url: {site.url}\nendpoints: {{read: {{}}}}", scraper_py=code)
    assert cli.crawl(name="scripted").lines == [{"title": "One"}, {"title": "Two"}]


def test_the_example_feed_line_is_a_real_one():
    (_, text), _ = blocks("import-export.md", "json")
    assert json.loads(text) in read_lines(ROOT / "fixtures" / "ra" / "expected.jsonl")
