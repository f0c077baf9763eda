"""The manual's examples, run against a loopback site; and the client's failures."""

import json
import re
import shlex
import subprocess

import pytest

from eventcrawl import ApiError, Client
from tests.support.cli import ROOT, read_lines
from tests.support.site import Reply
from tests.support.town import SHOWS, venue


@pytest.fixture
def examples(api, site):
    venue(site)

    def read(page, language):
        text = (ROOT / "docs" / page).read_text(encoding="utf-8")
        text = text.replace("https://hall.example", site.url).replace(
            "http://127.0.0.1:8000", api.url
        )
        return "".join(re.findall(f"```{language}\n(.*?)```", text, re.S))

    return read


def test_the_clients_examples(examples, site, capsys):
    exec(examples("api.md", "python"), names := {})
    names["client"].close()
    printed = capsys.readouterr().out
    for number, title in SHOWS.items():
        start = f"2027-04-0{number}T18:00:00Z"
        for lead in ("#", f"{site.url}/shows/{number}", "streamed", "stored", start):
            assert printed.count(f"{lead} {title}\n") == 1
    assert "400 INVALID_PARAMS depth: " in printed


def test_the_curl_examples(examples):
    commands = [
        shlex.split(line)
        for line in examples("api.md", "sh").splitlines()
        if line.startswith("curl")
    ]
    said = [
        subprocess.check_output([*command, "-sf", "--noproxy", "*"], text=True)
        for command in commands
    ]
    urls, stream, page, events = (json.loads(text.splitlines()[-1]) for text in said)
    assert len(urls["discovered_urls"]) == stream["data"]["pages_crawled"] == 4
    assert "# Amber Foxes" in page["markdown"] and "events" in events


def test_the_site_crawls_examples(examples, cli):
    for line in examples("site-crawl.md", "sh").splitlines():
        assert cli(*shlex.split(line)[1:]).returncode == 0
        assert {page["title"] for page in read_lines(cli.folder / "pages.jsonl")} == {
            "Hall",
            *SHOWS.values(),
        }


def test_the_client_raises_after_a_failed_jobs_last_page(api, site):
    with Client(api.url) as client:
        pages = client.fetch_results(client.spider(site.url, result_mode="store")["job_id"])
        assert next(pages)["status_code"] == 404
        with pytest.raises(ApiError, match="not_found: "):
            next(pages)


def test_the_client_reports_a_cut_stream_a_proxys_page_and_overload(site):
    with Client(site.url, token="secret") as client:
        site["/spider"] = '{"type": "page", "data": {}}\n'
        with pytest.raises(ApiError, match="ended before its stats line"):
            list(client.spider_stream("http://hall.example"))
        site["/spider"] = Reply("<h1>Busy</h1>", 429, {"Retry-After": "7"})
        with pytest.raises(ApiError) as raised:
            client.spider("http://hall.example")
    assert (raised.value.status, raised.value.retry_after) == (429, 7)
    assert site.hits[0].headers["Authorization"] == "Bearer secret"
