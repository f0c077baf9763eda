"""`add`, against loopback sites. Every page is synthetic."""

import threading

import pytest
from ruamel.yaml import YAML

from eventcrawl.model.failures import CrawlError
from eventcrawl.operations.sources.prospects import read_prospects
from eventcrawl.parsing.links import address_key
from tests.support.cli import read_lines
from tests.support.pages import json_ld
from tests.support.site import Reply, Site


def page(name, *titles, head=""):
    events = (json_ld(x, f"2027-03-{5 + n:02}T20:00", f"/e/{x}") for n, x in enumerate(titles))
    meta = f'<meta property="og:site_name" content="{name}">'
    return f"<html><head>{meta}{head}</head><body>{''.join(events)}</body></html>"


def feed(*titles):
    events = "".join(
        f"BEGIN:VEVENT\nUID:{x}\nSUMMARY:{x}\nLOCATION:Hall\nDTSTART:202703{5 + n:02}T200000\n"
        "END:VEVENT\n"
        for n, x in enumerate(titles)
    )
    return f"BEGIN:VCALENDAR\n{events}END:VCALENDAR\n"


def outcomes(result):
    rows = [line.split("  ") for line in result.stdout.splitlines() if "  " in line.strip()]
    return [(row[0], next(filter(None, row[1:])).strip()) for row in rows]


def recipes(cli):
    return {x.parent.name: x.read_text() for x in cli.folder.glob("recipes/*/recipe.yaml")}


def test_a_spreadsheet_becomes_sources_once(cli, site):
    offers = "".join(f'<link type="text/calendar" href="/{x}.ics">' for x in ("hall", "copy"))
    site["/club"] = page("Owl Club", "Foxes", "Orchard")
    site["/old"] = Reply("", 301, {"Location": "/club"})
    site["/hall"] = page("Lantern Hall", "Comets", "Bison", head=offers)
    site["/hall.ics"] = site["/copy.ics"] = feed("Comets", "Bison")
    site["/kids"] = page("Owl Club", "Puppets", "Stories")
    site["/quiet.ics"] = feed()
    paths = "club club/?utm_source=x old hall hall.ics copy.ics kids quiet.ics gone".split()
    names = {"quiet.ics": "Cichy Kąt"}
    rows = [f"{names.get(path, '')};{site.url}/{path};Leeds;" for path in paths]
    text = "\r\n".join(["\ufeffOur sources;;;", "Name;URL;Town;Notes", *rows, ";;;", "x;ask Ann;;"])
    (cli.folder / "list.csv").write_text(text, encoding="utf-8")

    result = cli("add", "list.csv", "--country", "GB")
    assert outcomes(result) == [
        ("saved", "owl_club"),
        *[("already a source", "owl_club")] * 2,
        ("saved", "lantern_hall"),
        *[("already a source", "lantern_hall")] * 2,
        ("saved", "owl_club_2"),
        ("doubtful", "cichy_kat"),
        ("failed", f"{site.url}/gone"),
        ("failed", "ask Ann"),
    ], result.stderr
    assert result.returncode == 1 and "(line 11)" in result.stdout and "not_found" in result.stdout
    assert result.stderr == "note: these columns were ignored: Notes\n"
    saved = recipes(cli)
    assert saved["cichy_kat"].startswith("# Doubtful: No coming events")
    assert YAML().load(saved["lantern_hall"])["endpoints"]["events"]["url"] == "/hall.ics"

    site.hits.clear()
    again = cli("add", "list.csv", "--country", "GB")
    assert "8 already a source, 2 failed" in again.stdout
    assert recipes(cli) == saved and [hit.path for hit in site.pages] == ["/gone"]

    assert cli("schedule", "--once").returncode == 0
    cli("export", "-o", "all.jsonl")
    events = {x["title"]: x for x in read_lines(cli.folder / "all.jsonl")}
    assert len(events) == 6 and events["Foxes"]["source"] == "owl_club"
    assert events["Comets"]["timezone"] == "Europe/London"


def test_hosts_are_tried_side_by_side_and_each_host_in_turn(cli, site):
    both_asked, inside, most = threading.Barrier(2, timeout=60), [], []

    def answer(hit):
        inside.append(host := hit.headers["Host"])
        most.append(inside.count(host))
        both_asked.wait()
        inside.remove(host)
        return page(f"Hall {hit.path}", "Foxes", "Orchard")

    with Site() as other:
        site["*"] = other["*"] = answer
        urls = [f"{site.url}/a", f"{site.url}/b", f"{other.url}/c", f"{other.url}/d"]
        result = cli("add", *urls, "-a", "city=Leeds", "--country", "GB")
    assert result.returncode == 0 and "4 saved" in result.stdout, result.stdout
    assert most == [1] * 4


def test_with_no_folder_nothing_is_fetched(cli, site):
    result = cli("add", site.url, EVENTCRAWL_RECIPES="")
    assert result.returncode == 1 and "Set EVENTCRAWL_RECIPES" in result.stderr
    assert not site.hits


@pytest.mark.parametrize(
    "content",
    [
        b"url,city\nhttps://hall.example/on,Leeds\n",
        b"sep=;\r\nCity ; Web Site\r\n\r\nLeeds;hall.example/on\r\nCity ; Web Site\r\n;\r\n",
        "Miasto\tAdres strony\nLeeds\t<https://hall.example/on?fbclid=1>".encode("utf-16"),
        b'"URL","Website","City"\r"https://hall.example/on","hall.example","Leeds"\r',
        b"# ours\nhttps://hall.example/on\n\n",
    ],
)
def test_a_list_is_read_however_it_was_saved(content):
    [prospect], _ = read_prospects(content, "list.csv", {"city": "Leeds"})
    assert (prospect.url, prospect.details) == ("https://hall.example/on", {"city": "Leeds"})


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("url,city\na.example,Kraków".encode("cp1250"), "line 2: the file is not UTF-8"),
        (b"PK\x03\x04", "is a workbook"),
        (b"Hall,https://a.example,Leeds", "no column named url, and line 1"),
        (b'url,name\na.example,"Hall\nb.example,Club\n', 'line 2: a cell begins with "'),
        (b"link,website\na.example,b.example", "'link' and 'website' are both the column url"),
    ],
)
def test_a_list_that_cannot_be_read_for_sure_is_refused(content, words):
    with pytest.raises(CrawlError, match=words):
        read_prospects(content, "list.csv", {})


def test_a_row_with_a_stray_comma_is_not_guessed_at():
    [row], _ = read_prospects(b"url,name,city\na.example,Hall, The,Leeds", "list.csv", {})
    assert "more cells than there are headings" in row.problem


def test_addresses_differ_by_what_changes_the_page():
    same = ["https://www.A.example/club/?b=2&a=1#top", "http://a.example:80/club?a=1&b=2&gclid=3"]
    others = [f"https://a.example/{x}" for x in ("club", "Club", "club?a=2", "club#/kids")]
    assert len(set(map(address_key, same))) == 1
    assert len(set(map(address_key, [same[0], *others]))) == 5
