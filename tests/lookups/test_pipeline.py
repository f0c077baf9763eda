import csv
import signal
import time

import pytest

from eventcrawl.model.listing import is_approximate
from tests.support.commands import Commands
from tests.support.lookups import film, nominatim, place, tmdb
from tests.support.site import Reply

KEY = "0123456789abcdef"
SHOWS = [
    {"id": 1, "film": "Zimowy ogród", "at": "2027-03-05T20:00", "venue": "Klub Pod Lipami"},
    {"id": 2, "film": "=Lato", "at": "2027-03-06T20:00", "venue": "Bursztyn"},
]


@pytest.fixture
def crawl(cli, site, stand_in):
    cli.env |= stand_in | {"EVENTCRAWL_GEOCODER": "nominatim", "TMDB_KEY": ""}
    site["/shows"] = SHOWS

    def crawl(*options, deadline="10m", start=False, **env):
        recipe = f"""
            name: Synthetic cinema
            slug: cinema
            base_url: {site.url}
            deadline: {deadline}
            timezone: Europe/Warsaw
            city: Kraków
            country: PL
            endpoints:
              index:
                url: /shows
                format: json
                items:
                  container: "@"
                  fields: {{id: id, film: film, at: at, venue: venue}}
                event:
                  external_id: "{{item.id}}"
                  title: "{{item.film}}"
                  starts_at: "{{item.at}}"
                  venue_data: {{name: "{{item.venue}}"}}
                  movie: {{title: "{{item.film}}"}}
        """
        cli.recipe("cinema", recipe)
        if start:
            return cli.start("crawl", "recipe", "-a", "name=cinema", **env)
        return cli.crawl(*options, name="cinema", env=env)

    return crawl


def searches(site):
    return [hit for hit in site.hits if hit.path == "/search"]


def test_a_crawl_ends_with_its_venues_located_and_its_films_matched(crawl, cli, site):
    site["/search"] = nominatim(place())
    site["/3/search/movie"] = tmdb(film(9, "Zimowy ogród", 2027))
    result = crawl("-L", "DEBUG", "-O", "feed.csv", TMDB_KEY=KEY)
    assert result.returncode == 0, result.stderr
    assert "nominatim: 1 found, 1 not found" in result.stderr
    assert KEY not in result.stderr
    run = Commands(cli.folder)
    found = [(is_approximate(x["venue_data"]), x["movie"]["tmdb_id"]) for x in run.events()]
    assert found == [(False, 9), (True, None)]
    assert run.events()[0]["venue_data"]["latitude"] == 50.06891
    with (cli.folder / "feed.csv").open(encoding="utf-8", newline="") as file:
        assert {row["title"] for row in csv.DictReader(file)} == {"Zimowy ogród", "'=Lato"}
    imported = run("import", "feed.jsonl", "--strict")
    assert (imported.stdout, imported.stderr) == ("2 lines: 2 unchanged\n", "")


def test_an_outage_is_a_warning_and_the_crawl_succeeds(crawl, site):
    site["/search"] = Reply("", 503)
    result = crawl()
    assert (result.returncode, len(result.lines)) == (0, 2)
    assert "warning: nominatim: 0 found, 0 not found, 2 waiting" in result.stderr


def test_lookups_end_before_the_deadline(crawl, site):
    site["/search"] = []
    result = crawl(
        deadline="40s", EVENTCRAWL_LOOKUP_TIME="1h", EVENTCRAWL_GEOCODER_RATE_LIMIT="45s"
    )
    assert (result.returncode, len(searches(site))) == (0, 1)


def test_a_crawl_that_is_stopped_does_not_wait_for_its_next_slot(crawl, site):
    site["/search"] = []
    process = crawl(start=True, EVENTCRAWL_LOOKUP_TIME="9m", EVENTCRAWL_GEOCODER_RATE_LIMIT="5m")
    try:
        while not searches(site) and process.poll() is None:
            time.sleep(0.05)
        process.send_signal(signal.SIGTERM)
        process.wait(60)
    finally:
        process.kill()
    assert len(searches(site)) == 1
