"""What the release offers keeps working. Adding to it is free."""

import json
import sqlite3
import subprocess
import sys
from contextlib import closing
from datetime import datetime
from pkgutil import resolve_name

import pytest
from scrapyd import webservice

import eventcrawl
from tests.released.pins import RECORDED, read_table
from tests.released.surface import broken
from tests.support.cli import NOW, read_lines

RECIPE = """
    base_url: https://hall.example
    timezone: Europe/Warsaw
    language: pl
    city: Kraków
    country: PL
    rate_limit: 1h
    params: {hall: main}
    endpoints:
      other: {url: /other}
      shows:
        url: /shows?hall={hall}&q={query}&page={page}&to={last_day}&in={country}-{language}
        format: json
        items: {container: shows}
        event: {title: "{item.title}", when: "{item.when}"}
"""


def test_nothing_that_was_released_is_gone_or_changed(surface):
    if problems := broken(read_table(RECORDED / "surface.json"), surface):
        advice = "Users rely on these. Keep each working as it did, beside any new name."
        pytest.fail("\n".join([advice, *problems]), pytrace=False)


@pytest.mark.parametrize(
    ("change", "problems"),
    [
        ({"b": True, "a requires": [], "a at most": 9}, 0),
        ({"a": "is a switch"}, 1),
        ({"a requires": ["x", "y"], "a at most": 4}, 2),
    ],
)
def test_only_a_narrower_surface_is_broken(change, problems):
    promised = {"a": "takes a value", "a requires": ["x"], "a at most": 5}
    assert len(broken(promised, promised | change)) == problems
    assert broken(promised, {}) == ["a: was 'takes a value', now 'gone'"]


def test_the_parsers_results_keep_their_fields():
    now = datetime.fromisoformat(NOW)
    when = eventcrawl.parse_when("5 March, 7-9pm", timezone="UTC", language="en", now=now)
    assert (when.starts_at.hour, when.ends_at.hour, when.all_day) == (19, 21, False)
    price = eventcrawl.parse_price("£5-8")
    assert (price.min_price, price.max_price, price.currency, price.is_free) == (5, 8, "GBP", False)


def test_the_recipe_spiders_arguments_keep_their_meanings(cli, site):
    """`_recipe`, `_source` and `_job` come from a scheduler, which may be of an older release."""
    site["/shows"] = {"shows": [{"title": "Velvet Orchard", "when": "5 March 2027, 8pm"}]}
    cli.recipe("hall", RECIPE)
    place = {"timezone": "Europe/London", "language": "en", "city": "Leeds", "country": "GB"}
    result = cli.crawl(
        **{"_recipe": "hall", "_source": "hall", "_job": "job-7"} | place,
        **{"endpoint": "shows", "page": 3, "q": "jazz", "hall": "small", "venue": "Lantern Hall"},
        **{"base_url": site.url, "rate_limit": "0s", "days_ahead": 9, "max_pages": 5},
        **{"freshness": "1h", "deadline": "3m"},
    )
    assert result.returncode == 0, result.stderr
    query = {"hall": "small", "q": "jazz", "page": "3", "to": "2027-03-10", "in": "GB-en"}
    assert [(hit.path, hit.query) for hit in site.pages] == [("/shows", query)]
    [listing] = result.lines
    venue = listing["venue_data"]
    assert listing["starts_at"] == "2027-03-05T20:00:00Z"
    assert (venue["name"], venue["city"], venue["country"]) == ("Lantern Hall", "Leeds", "GB")
    assert _runs(cli) == [("hall", "job-7", None)]


def test_a_job_that_cannot_begin_is_recorded_under_its_source(cli):
    assert cli.crawl(_recipe="gone", _source="hall", _job="job-8").returncode == 1
    assert _runs(cli) == [("hall", "job-8", "unknown_recipe")]


def test_the_site_spiders_arguments_keep_their_meanings(cli, site):
    links = "".join(f'<a href="/{path}">{path}</a>' for path in ("shows/1", "shop"))
    site["/"] = f"<title>Hall</title><p>{'Welcome. ' * 300}</p>{links}"
    site["/shows/1"] = '<title>Show</title><a href="/shows/2">next</a>'
    arguments = {
        **{"seeds": site.url, "scope": json.dumps({"allow": "/shows/"}), "depth": 1},
        **{"include": "title,content", "exclude": "mime", "max_content_bytes": 2000},
        **{"max_pages": 9, "render": "false", "rate_limit": "0s", "timezone": "Europe/London"},
        **{"language": "en", "city": "Leeds", "country": "GB", "_job": "job-9"},
    }
    words = [word for name, value in arguments.items() for word in ("-a", f"{name}={value}")]
    result = cli("crawl", "site", *words, "-O", "pages.jsonl")
    assert result.returncode == 0, result.stderr
    pages = read_lines(cli.folder / "pages.jsonl")
    assert [(x["title"], x["truncated"]) for x in pages] == [("Hall", True), ("Show", False)]
    assert not {"mime", "links"} & pages[0].keys()


def test_the_names_in_deployed_configurations_resolve():
    """These are in copies of the release's scrapyd.conf and scrapy.cfg, and in installed scripts."""
    assert issubclass(resolve_name("eventcrawl.operations.scrapyd.Schedule"), webservice.Schedule)
    assert resolve_name("eventcrawl.settings").BOT_NAME == "eventcrawl"
    assert callable(resolve_name("eventcrawl.cli:main"))


def test_the_released_scrapyd_runner_runs_a_command(cli):
    runner = [sys.executable, "-m", "eventcrawl.operations.scrapyd", "list"]
    env = cli.env | {"SCRAPY_PROJECT": "eventcrawl"}
    result = subprocess.run(runner, cwd=cli.folder, env=env, capture_output=True, text=True)
    assert {"recipe", "site"} <= set(result.stdout.split()), result.stderr


def _runs(cli):
    with closing(sqlite3.connect(cli.folder / "eventcrawl.db")) as database:
        return database.execute("SELECT source, job_id, cause FROM runs").fetchall()
