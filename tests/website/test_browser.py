"""Real Chromium, on a published site that a loopback host serves from a subfolder."""

from datetime import datetime
from types import SimpleNamespace

import pytest

from tests.support.cli import NOW
from tests.support.site import Site
from tests.support.website import host, show

MARKUP = "<img src=x onerror=\"document.title='run'\">"


@pytest.fixture
def visit(browse, site, krakow):
    """`visit(steps)` opens the front page at a time, for a visitor in another zone."""
    host(site, krakow.public, "/krakow/")

    def visit(steps, now=NOW, **options):
        def timed(page):
            errors = []
            page.on("pageerror", lambda error: errors.append(error))
            page.clock.set_fixed_time(datetime.fromisoformat(now))
            page.goto("/krakow/")
            steps(page)
            assert errors == []

        browse(site, timed, timezone_id="Pacific/Auckland", **options)

    return visit


def shown(page, selector="h3"):
    return [
        " ".join(x.split())
        for x in page.locator(selector).locator("visible=true").all_inner_texts()
    ]


def found(page, count):
    page.get_by_role("status").filter(has_text=f"Found: {count}").wait_for()
    return shown(page)


def follow(page, name):
    with page.expect_navigation():
        page.get_by_role("link", name=name).first.click()


def test_a_resident_finds_a_show_and_adds_it_to_a_calendar(visit):
    def steps(page):
        follow(page, "This weekend")
        follow(page, "Amber Foxes")
        assert shown(page, ".fact-when dd") == ["Friday, 5 March 2027, 20:00"]
        with page.expect_download() as download:
            page.get_by_role("link", name="Add to calendar").click()
        assert "DTSTART:20270305T190000Z" in download.value.path().read_text()
        follow(page, "Klub Pod Lipami")
        assert "Cancelled Copper Choir" in shown(page)
        follow(page, "Venues")
        page.get_by_role("searchbox").fill("laka")
        assert shown(page, ".places b") == ["Galeria Łąka"]

    visit(steps)


def test_search_and_filters_answer_at_once_and_survive_going_back(visit, site):
    def steps(page):
        assert not any("search.js" in hit.path for hit in site.hits)
        page.get_by_role("searchbox").fill("zolte LOD")
        assert found(page, 1) == ["Żółte Łodzie"]
        page.get_by_role("searchbox").fill("tuba")
        follow(page, "Żółte Łodzie")
        page.go_back()
        assert found(page, 1) == ["Żółte Łodzie"]

        page.get_by_role("button", name="Clear").click()
        page.get_by_label("When").select_option("weekend")
        assert found(page, 4) == ["Amber Foxes", "Salt Fair", "Paper Moons", "Maps of Nowhere"]
        page.get_by_label("What").select_option("feeds/music")
        assert found(page, 1) == ["Amber Foxes"]
        page.get_by_label("Where").select_option(label="Wieliczka")
        page.get_by_text("Nothing matches").wait_for()

        page.goto("/krakow/?free=is_free")
        assert found(page, 1) == ["Morning Rowing"]
        page.goto("/krakow/feeds/music.html?q=klub")
        assert "Cancelled Copper Choir" in found(page, 6)

    visit(steps)


def test_a_stale_site_still_knows_what_day_it_is(visit):
    def on_tuesday(page):
        assert shown(page, ".day h2")[:2] == ["Tuesday 2 March Today", "Wednesday 3 March Tomorrow"]
        assert shown(page, ".alert") == []
        follow(page, "Today")
        assert shown(page) == ["Paper Moons", "Żółte Łodzie"]

    def a_week_later(page):
        follow(page, "This weekend")
        assert shown(page) == ["Sold out Quiet Harbour"]
        assert "last updated on Monday, 1 March 2027" in shown(page, ".alert")[0]

    def next_year(page):
        assert "Velvet Orchard" in shown(page)
        assert (shown(page, ".label"), len(shown(page, ".alert"))) == ([], 1)
        follow(page, "Velvet Orchard")
        assert shown(page, ".alert") == ["This event is over."]

    visit(lambda page: assert_first(page, "Velvet Orchard"), now="2027-03-01T17:00:00Z")
    visit(on_tuesday, now="2027-03-01T23:30:00Z")
    visit(a_week_later, now="2027-03-08T09:00:00Z")
    visit(next_year, now="2028-03-01T09:00:00Z")


def assert_first(page, title):
    assert shown(page, ".day h3")[0] == title


def test_every_page_fits_a_small_phone_in_light_and_dark(visit, krakow):
    others = ("today", "dates", "running", "venues", "subscribe", "feeds/music", "embed", "404")
    backgrounds = set()

    def steps(page):
        for path in ("", krakow.path_of("Paper Moons"), *(f"{each}.html" for each in others)):
            assert page.goto(f"/krakow/{path}").ok
            assert page.evaluate("document.styleSheets[0].cssRules.length") > 100
            assert page.evaluate("document.documentElement.scrollWidth") == 320, path
        for scheme in ("light", "dark"):
            page.emulate_media(color_scheme=scheme)
            backgrounds.add(page.evaluate("getComputedStyle(document.body).backgroundColor"))

    visit(steps, viewport={"width": 320, "height": 600})
    assert len(backgrounds) == 2


def test_the_snippet_embeds_a_feed_in_another_site(browse, site, website):
    website.describe("feeds: {music: {category: concerts}}")
    website.publish(show("Foxes", 5, category="concerts"), show("Rowing", 6, category="sports"))
    [event] = website.events("--category", "concerts")
    assert website("override", event["id"], f"title=Foxes {MARKUP}").returncode == 0
    website.publish()
    host(site, website.public)

    def steps(page):
        page.clock.set_fixed_time(datetime.fromisoformat(NOW))
        page.goto(f"{site.url}/?q=foxes")
        assert (found(page, 1), page.locator("img").count()) == ([f"Foxes {MARKUP}"], 0)
        page.goto(f"{site.url}/subscribe.html")
        music = page.locator("[id='feeds/music']")
        link = music.get_by_role("link", name="Apple or Outlook").get_attribute("href")
        assert link == f"{site.url.replace('http', 'webcal')}/feeds/music.ics"
        blog["/"] = f"<h1>A blog</h1>{music.locator('textarea').input_value()}"
        page.goto(blog.url)
        frame = page.frame_locator("iframe")
        frame.locator("h3").wait_for()
        assert shown(frame) == [f"Foxes {MARKUP}"]
        with page.context.expect_page() as opened:
            frame.get_by_role("link", name="Foxes").click()
        assert opened.value.locator("h1").inner_text() == f"Foxes {MARKUP}"

    with Site() as blog:
        browse(SimpleNamespace(url="http://127.0.0.1"), steps)
