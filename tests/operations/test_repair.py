import json
import subprocess

import pytest

from tests.support.pages import BANDS, json_ld, list_recipe, shows
from tests.support.scheduling import INDEXED_RECIPE, PLACE, later

pytestmark = pytest.mark.slow

USUAL = shows(range(8))


def redesigned(titles=BANDS[:8], hour=20, key="data-key"):
    cards = (
        f'<article class="gig" {key}="{n}"><h3 class="name">{title}</h3>'
        f'<p class="day">{n + 1} April 2027, {hour}:00</p></article>'
        for n, title in enumerate(titles)
    )
    return f"<html><body><main>{''.join(cards)}</main></body></html>"


STRUCTURED = "".join(
    json_ld(title, f"2027-04-0{n + 1}T20:00:00+02:00") for n, title in enumerate(BANDS[:8])
)


async def break_source(site, crawl, page):
    await crawl("hall")
    site["/hall"] = page
    assert (await crawl("hall", 1)).report.failed


def take_repair(sources, file):
    before = file.read_bytes()
    diff = sources.commands("status", "hall", "--diff").stdout
    assert file.read_bytes() == before
    subprocess.run(["patch", "--binary", file], input=diff.encode(), check=True)
    return [line for line in diff.splitlines()[2:] if line[0] in "+-"]


async def test_one_renamed_class_is_a_one_line_diff(sources, site, crawl):
    file = sources.add("hall", USUAL, "# A note to keep.")
    await break_source(site, crawl, USUAL.replace('"show"', '"gig"'))
    assert "A repair is on offer: eventcrawl status hall" in sources.commands("status").stdout
    assert "finds 8 of the 8 known listings" in sources.commands("status", "hall").stdout
    removed, added = take_repair(sources, file)
    assert (removed.split(), added.split()[:2]) == (
        ["-", "container:", ".show"],
        ["+", "container:"],
    )


async def test_a_recipe_that_is_run_by_its_path_is_repaired_by_its_path(sources, site, crawl):
    file = sources.add("hall", USUAL).rename(sources.cli.folder / "hall.yaml")
    await crawl(file)
    site["/hall"] = USUAL.replace("h2", "h3")
    await crawl(file, 1)
    assert "+        title: h3" in sources.commands("status", "hall.yaml", "--diff").stdout


async def test_an_optional_mark_that_no_row_has_today_is_kept(sources, site, crawl):
    text = list_recipe("/hall").replace("title: h2", "title: h2\n        mark: {selector: .off, optional: true}")  # fmt: skip
    file = sources.add("hall", USUAL, text=text + '      status: "{item.mark}"\n')
    await break_source(site, crawl, redesigned())
    assert not any("mark" in line for line in take_repair(sources, file))


async def test_a_list_that_now_has_the_dates_replaces_its_detail_pages(sources, site, crawl):
    site["*"] = lambda hit: shows([int(hit.path[1:])])
    links = "".join(f'<a class="more" href="/{n}">More</a>' for n in range(8))
    file = sources.add("hall", links, text=INDEXED_RECIPE)
    await break_source(site, crawl, redesigned())
    take_repair(sources, file)
    counts = (await crawl("hall", 1)).report.counts
    assert (counts["processed"], counts["created"], counts["requests"]) == (8, 0, 1)


async def test_redesigned_detail_pages_are_repaired_and_their_list_is_kept(sources, site, crawl):
    def page(hit):
        number = int(hit.path[1:])
        when = f"{number + 1} April 2027, 20:00"
        return f'<main><h1>{BANDS[number]}</h1><p class="starts">{when}</p></main>'

    site["*"] = lambda hit: shows([int(hit.path[1:])])
    links = "".join(f'<a class="more" href="/{n}">More</a>' for n in range(8))
    file = sources.add("hall", links, top="freshness: 0s", text=INDEXED_RECIPE)
    await crawl("hall")
    site["*"] = page
    assert (await crawl("hall", 1)).report.failed
    take_repair(sources, file)
    run = await crawl("hall", 1)
    assert (run.report.counts["processed"], run.report.counts["requests"]) == (8, 9)


@pytest.mark.parametrize("saved", ["plain", "windows", "extending"])
async def test_a_repair_keeps_the_listings_and_their_ids(sources, site, crawl, saved):
    file = sources.add("hall", USUAL)
    if saved == "windows":
        file.write_bytes(b"\xef\xbb\xbf" + file.read_bytes().rstrip().replace(b"\n", b"\r\n"))
    if saved == "extending":
        sources.add("parent", top="enabled: false", text=list_recipe("/hall"))
        file.write_text(f"extends: parent\n{PLACE}", encoding="utf-8")
    await break_source(site, crawl, redesigned())
    take_repair(sources, file)
    counts = (await crawl("hall", 1)).report.counts
    assert (counts["processed"], counts["created"]) == (8, 0)
    assert sources.status(later(days=1))["hall"]["state"] == "ok"


@pytest.mark.parametrize("page", [STRUCTURED, redesigned(key="hidden data-x")], ids=["ld", "html"])
async def test_when_ids_are_gone_the_offer_says_so_and_no_event_doubles(sources, site, crawl, page):
    file = sources.add("hall", USUAL)
    await break_source(site, crawl, page.replace('data-x="', 'data-x="x'))
    offer = json.loads(sources.commands("status", "hall", "--json").stdout)[0]["repair"]
    assert "Their ids change" in offer["summary"]
    take_repair(sources, file)
    assert (await crawl("hall", 1)).titles == sorted(BANDS[:8])
    assert len(sources.commands.events()) == 8


@pytest.mark.parametrize(
    "page", [redesigned(BANDS[4:]), redesigned(hour=18), "<p>Back soon</p>"], ids=range(3)
)
async def test_nothing_is_offered_unless_the_known_events_are_found(sources, site, crawl, page):
    sources.add("hall", USUAL)
    await break_source(site, crawl, page)
    result = sources.commands("status", "hall", "--diff")
    assert (result.returncode, result.stdout, "no repair" in result.stderr) == (1, "", True)
