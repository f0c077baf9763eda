"""From an address on a platform, or a page with its widget, to a recipe. No platform is asked."""

import json
import re
import shutil

import pytest

from eventcrawl.engine.lint import lint
from eventcrawl.extract.sightings import find_sightings
from eventcrawl.model.failures import Cause, CrawlError
from eventcrawl.recipe.catalog import Catalog, at_path
from eventcrawl.recipe.loading import load_recipe
from eventcrawl.recipe.platforms import known_platforms
from eventcrawl.spiders.trial import FIRST_LOOK, Trial
from tests.support.cli import ROOT
from tests.support.pages import json_ld
from tests.support.reading import page_of

PLATFORMS = known_platforms(Catalog())
PROPOSED = [x.slug for x in PLATFORMS if not all(sign.feed for sign in x.signs)]
DICE = '<script>DiceEventListWidget.create({"apiKey":"the-venues-key","venues":["Hall"]})</script>'


def seen(address, page=None):
    found = find_sightings(PLATFORMS, address, page, feeds=False)
    return " ".join(word for x in found for word in (x.platform.slug, *x.values.values()))


@pytest.mark.parametrize(
    ("address", "expected"),
    [
        ("www.eventbrite.co.uk/o/hall-2-12345?aff=x", "eventbrite 12345"),
        ("www.eventbrite.com/e/one-show-tickets-12345", ""),
        ("eventbrite.com.example/o/hall-12345", ""),
        ("www.meetup.com/de-DE/schach-k%C3%B6ln/events/", "meetup schach-köln"),
        ("www.meetup.com/chess/events/12345/", ""),
        ("www.meetup.com/find/?keywords=chess", ""),
        ("www.ticketmaster.co.uk/the-hall-tickets-leeds/venue/77", "ticketmaster_page the-hall 77"),
        ("lu.ma/embed/calendar/cal-Ab1/events", "luma cal-Ab1"),
        ("dice.fm/promoters/night-owls-x1", "dice /promoters/night-owls-x1"),
        ("dice.fm/event/one-show", ""),
        ("www.trumba.com/calendars/town?filterview=Kids%20only", "trumba town Kids only"),
        ("town.libcal.com/calendar?cid=12&t=d", "libcal https://town.libcal.com 12"),
        ("town.libcal.com/calendar?cid=-1", ""),
        ("tockify.com/town.events/agenda", "tockify town.events"),
        ("tockify.com/town.events/detail/1/2", ""),
        ("town.bibliocommons.com/v2/events", "bibliocommons town"),
        ("gateway.bibliocommons.com/v2/libraries/town/rss/events?types=7", "bibliocommons town 7"),
        ("town.bibliocommons.com/v2/events?locations=A&locations=B", ""),
        ("town.bibliocommons.com/v2/events?q=chess", ""),
        ("town.bibliocommons.com/events/6a06", ""),
        ("Town.Legistar.com/", "legistar Town"),
        ("town.legistar.com/MeetingDetail.aspx?ID=1", ""),
        ("system.spektrix.com/hall/website/EventList.aspx", "spektrix hall"),
    ],
)
def test_an_address(address, expected):
    assert seen(f"https://{address}") == expected


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        (DICE, "dice_api Hall venues"),
        (DICE.replace('"Hall"', '"Hall","Cellar"'), ""),
        ('<iframe src="https://lu.ma/embed/calendar/cal-Ab1/events"></iframe>', "luma cal-Ab1"),
        ('<iframe src="https://town.legistar.com/Calendar.aspx"></iframe>', "legistar town"),
        (
            "<script>$Trumba.addSpud({webName: 'town', url: {filterview: 'Kids'}})</script>",
            "trumba town Kids",
        ),
        (
            '<script src="/spektrix-loader.js"></script><x-basket client-name="hall">',
            "spektrix hall",
        ),
        ('<a href="https://www.meetup.com/chess/">Our group</a> <a href="//tockify.com/x">', ""),
    ],
)
def test_a_widget(html, expected):
    assert seen("https://hall.example/events", page_of(html)) == expected


@pytest.mark.parametrize("name", PROPOSED)
async def test_the_proposed_recipe_is_short_and_gives_the_same_listings(crawls, name):
    replay = str(ROOT / "fixtures" / name)
    first = await crawls.run(Trial(), replay=replay)
    text = first.tried.proposed_recipe()
    assert f"\nextends: {name}\n" in text and "subscription" not in text
    assert len(text.splitlines()) <= 12
    (file := crawls.folder.parent / "proposed.yaml").write_text(text)
    assert lint(at_path(file), Catalog()) == ([], [])
    recipe = load_recipe(at_path(file), Catalog()).recipe
    assert recipe.terms and all(secret in text for secret in recipe.secrets)

    index = json.loads((ROOT / "fixtures" / name / "fixture.json").read_bytes())
    copy = shutil.copytree(replay, crawls.folder / "fixture")
    (copy / "fixture.json").write_text(json.dumps(index | {"arguments": {}}))
    again = await crawls.run(Trial(), name="proposed", replay=str(copy))
    assert again.cause is None
    assert sorted(map(repr, again.lines)) == sorted(map(repr, first.lines))


@pytest.mark.slow
async def test_a_widgets_key_is_left_alone_and_the_users_is_asked_for(crawls, site, monkeypatch):
    monkeypatch.delenv("DICE_KEY", raising=False)
    site["/"] = f"<title>Hall</title>{DICE}"
    crawls.settings["EVENTCRAWL_CHROMIUM"] = "/nonexistent"
    result = await crawls.run(FIRST_LOOK, url=site.url, timezone="Europe/London", city="Leeds")
    assert result.cause is Cause.MISSING_SECRET and "DICE_KEY" in result.report.message
    recipe = result.tried.proposed_recipe()
    assert "extends: dice_api" in recipe and "the-venues-key" not in recipe


def localist(site):
    """Serve a calendar, and return the widget that shows it."""
    reply = json.loads((ROOT / "fixtures" / "localist" / "003-events.json").read_bytes())
    site["/api/2/events"] = reply
    return f'<script src="{site.url}/widget/view?schools=college"></script>'


async def test_a_pages_own_events_come_before_a_widgets(crawls, site):
    site["/"] = json_ld("Own Show", "2027-03-05T20:00") + localist(site)
    result = await crawls.url("/")
    assert (result.titles, len(site.pages)) == (["Own Show"], 1)
    assert "also embeds Localist" in result.report.warnings[0]


def test_add_saves_a_widgets_platform(cli, site):
    site["/events"] = f'<meta property="og:site_name" content="Owl College">{localist(site)}'
    for outcome in ("saved", "already a source"):
        result = cli("add", f"{site.url}/events", "--timezone=America/Chicago", "--city=Evanston")
        assert result.stdout.startswith(outcome), result.stdout + result.stderr
    assert "extends: localist" in (cli.folder / "recipes/owl_college/recipe.yaml").read_text()
    assert [line["title"] for line in cli.crawl(name="owl_college").lines] == ["Star Party"]


def own_platform(crawls, recipe, signs):
    (folder := crawls.folder.parent / "_platforms" / "owlcal").mkdir(parents=True)
    (folder / "recipe.yaml").write_text(recipe)
    (folder / "signs.toml").write_text(f'name = "OwlCal"\n[[sign]]\n{signs}')


async def test_a_feed_that_robots_txt_forbids_is_not_subscribed_to(crawls, site):
    recipe = f"base_url: {site.url}\nendpoints: {{events: {{url: '/feeds/town.ics'}}}}"
    own_platform(crawls, recipe, "address = '/owls$'")
    site["/robots.txt"] = "User-agent: *\nDisallow: /feeds"
    result = await crawls.run(FIRST_LOOK, url=f"{site.url}/owls")
    assert (result.cause, site.pages, result.tried.proposed_recipe()) == (Cause.ROBOTS, [], None)
    assert "`subscription: true`" in result.report.message


async def test_a_page_cannot_choose_where_a_key_goes(crawls, site, monkeypatch):
    monkeypatch.setenv("OWL_KEY", "synthetic-key")
    recipe = "secrets: [OWL_KEY]\nendpoints: {events: {url: '/api?key={OWL_KEY}'}}"
    own_platform(crawls, recipe, "text = 'owlcal at (?P<base_url>\\S+)'")
    site["/"] = f"<p>owlcal at {site.url} </p>"
    assert (await crawls.url("/")).cause is Cause.BAD_RECIPE
    assert [hit.path for hit in site.pages] == ["/"]


def test_a_mistake_in_signs_is_named(crawls):
    own_platform(crawls, "endpoints: {}", "adress = 'x'")
    with pytest.raises(CrawlError, match=r"signs\.toml: sign\.0\.adress"):
        known_platforms(Catalog([crawls.folder.parent]))


async def test_a_recipe_that_bears_a_platforms_name_can_still_be_extended(crawls, site):
    (crawls.folder.parent / "meetup.yaml").write_text("endpoints: {events: {url: /mine}}")
    site["/mine"] = json_ld("Own Show", "2027-03-05T20:00")
    assert (await crawls("extends: meetup")).titles == ["Own Show"]


def test_the_code_names_none_of_these_platforms():
    names = {x.name for x in PLATFORMS if x.slug in PROPOSED}
    pattern = re.compile(rf"\b(?:{'|'.join(names)})\b", re.IGNORECASE)
    files = (ROOT / "eventcrawl").rglob("*.py")
    assert [file.name for file in files if pattern.search(file.read_text())] == []
