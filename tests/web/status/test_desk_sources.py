"""A source's whole life, in real Chromium. Every page is synthetic."""

import pytest
from ruamel.yaml import YAML

from tests.support.pages import BANDS, json_ld, list_recipe, shows
from tests.support.waiting import wait_until
from tests.web.status.editor import fill, follow, notice, press, press_twice, rows, text, undo
from tests.web.status.town import whats_on


@pytest.fixture
def edit(browse, town_server):
    return lambda steps: browse(town_server, steps, bypass_csp=True)  # for `press_twice`


@pytest.fixture
def recipe(town_server):
    folder = town_server.cli.folder / "recipes"
    return lambda slug: YAML().load(folder / slug / "recipe.yaml")


def look(page, url, **place):
    page.goto("/site/add")
    fill(page, Address=url, **{"City": "Gdańsk", "Country": "PL"} | place)
    press(page, "Find events")


def save(page, name, *, run=False):
    page.get_by_label("Name").fill(name)
    page.get_by_label("Run it now").set_checked(run)
    press(page, "Save the source")


def until_run(page, words):
    wait_until(lambda: page.reload() and words in text(page) and "Run now" in text(page))


def test_a_source_is_added_edited_paused_removed_and_brought_back(edit, town_web, recipe):
    town_web["/river"] = whats_on(["Otter Waltz", "Heron Night", "Reed Quartet"])

    def titles(page):
        page.goto("/site/calendar?source=river_club")
        return page.locator(".events .title").all_inner_texts()

    def steps(page):
        look(page, f" {town_web.url}/river ")
        assert rows(page)[0].startswith("Otter Waltz Thu 1 Apr 2027, 20:00")
        assert page.get_by_label("Name").input_value() == "Hall"  # its venue, and not its host
        page.get_by_label("Name").fill("River Club")
        press_twice(page, "Save the source")
        assert notice(page) == "Saved. It is starting."
        until_run(page, "Healthy")
        assert f"{town_web.url}/river" in text(page, ".heading")

        follow(page, "Edit")
        fill(page, Name="Aardvark Club", Tags="waterside")
        press(page, "Save the changes")
        assert "It lists 3 coming events" in text(page) and "tags" not in recipe("river_club")
        press(page, "Save the changes")
        assert recipe("river_club")["tags"] == ["waterside"]
        page.goto("/?show=healthy")
        assert text(page, "tbody th") == "Aardvark Club 127.0.0.1"

        page.goto("/site/sources/river_club/edit")
        fill(page, Country="Atlantis")
        press(page, "Save the changes")
        assert "'Atlantis' is not a country" in text(page, "[role=alert]")
        fill(page, City="Manchester", Country="PL")
        press(page, "Save the changes")
        assert "Manchester is in GB" in text(page, "[role=alert]")
        press(page, "Bring back: version 1")
        press(page, "Bring it back")
        assert text(page, "h1") == "River Club"

        press(page, "Pause")
        assert recipe("river_club")["enabled"] is False
        press(page, "Resume")
        press(page, "Remove")
        assert "3 events would leave the calendar" in text(page)
        press(page, "Remove it")
        assert titles(page) == []
        page.goto("/")
        page.get_by_text("1 removed source").click()
        press(page, "Bring back: River Club")
        assert titles(page) == ["Otter Waltz", "Heron Night", "Reed Quartet"]

    edit(steps)


def test_the_place_on_the_screen_decides(edit, town_web, recipe):
    town_web["/thames"] = town_web["/wisla"] = shows(range(4))

    def steps(page):
        look(page, f"{town_web.url}/thames", City="", Country="")
        assert "Where is this?" in text(page) and "no_timezone" not in text(page)
        fill(page, City="Leeds", Time_zone="Europe/London")
        press(page, "Find events")
        fill(page, City="London")
        save(page, "Thames Club")
        assert "a new look" in notice(page)
        save(page, "Thames Club")
        assert recipe("thames_club")["city"] == "London"

        look(page, f"{town_web.url}/wisla", City="Kraków")
        assert "Europe/Warsaw" in rows(page)[0]
        fill(page, Time_zone="Europe/London")
        press(page, "Find events")
        assert "Kraków is in Europe/Warsaw" in text(page)
        look(page, f"{town_web.url}/wisla", City="Kraków", Country="GB")
        assert "Kraków is in Europe/Warsaw" in text(page)
        look(page, f"{town_web.url}/wisla", City="Chicago", Country="")
        assert "America/Chicago" in rows(page)[0]

    edit(steps)


def test_the_right_text_is_chosen_for_a_field_before_and_after_saving(edit, town_web, recipe):
    cards = (
        f'<li class="gig"><h3>Cellar Sessions no. {n + 1}</h3><p class="who">{band}</p>'
        f'<p class="at">{"Vault" if n % 2 else "Yard"}</p><p>{n + 10} April 2027, 19:00</p>'
        "<b>20:30</b></li>"
        for n, band in enumerate(BANDS[:5])
    )
    town_web["/cellar"] = f"<html><body><ul>{''.join(cards)}</ul></body></html>"

    def choose(page, field, sample):
        if not page.get_by_role("group", name=field).is_visible():
            page.get_by_text("Something was read wrongly").click()
        page.get_by_role("group", name=field).get_by_label(sample).first.check()

    def steps(page):
        look(page, f"{town_web.url}/cellar", Venue="Old Cellar")
        assert rows(page)[0].startswith("Cellar Sessions")
        choose(page, "Title", "Amber Foxes")
        choose(page, "Time", "20:30")
        press(page, "Show the events so")
        assert (
            rows(page)[0] == "Amber Foxes Sat 10 Apr 2027, 20:30 Europe/Warsaw Old Cellar, Gdańsk"
        )
        save(page, "Cellar", run=True)
        until_run(page, "Healthy")

        follow(page, "Edit")
        follow(page, "Change its address or what is read")
        press(page, "Find events")
        assert rows(page)[0].startswith("Amber Foxes Sat 10 Apr 2027, 20:30")
        choose(page, "Venue", "Yard")
        press(page, "Show the events so")
        save(page, "Cellar", run=True)
        press(page, "Save the source")
        wait_until(lambda: page.goto("/site/calendar?source=cellar") and "Vault" in text(page))
        assert recipe("cellar")["guarded"] is True

    edit(steps)


def test_another_address_of_a_source_leads_to_it(edit, town_web):
    link = '<link rel="alternate" type="text/calendar" href="/mill.ics">'
    town_web["/mill"] = link + whats_on(["Flour Power", "Millrace", "Sack Race"])
    entry = "BEGIN:VEVENT\nUID:1\nSUMMARY:Flour Power\nDTSTART:20270401T200000\nEND:VEVENT"
    town_web["/mill.ics"] = f"BEGIN:VCALENDAR\n{entry}\nEND:VCALENDAR"

    def steps(page):
        look(page, f"{town_web.url}/mill")
        save(page, "The Mill")
        for path in ("/mill?utm_source=x", "/mill.ics"):
            look(page, town_web.url + path)
            assert page.get_by_role("button", name="Save the source").count() == 0
            follow(page, "The Mill")
            assert page.url.endswith("/sources/the_mill")

    edit(steps)


def test_a_spreadsheet_becomes_sources(edit, town_web, recipe):
    town_web["/quay"] = whats_on(["Knot Night", "Rope Trick"])
    sheet = f"Name;URL\r\nQuay;{town_web.url}/quay\r\nAgain;{town_web.url}/quay/\r\nBad;no address"

    def steps(page):
        page.goto("/site/add")
        follow(page, "Add many at once")
        file = {"name": "list.csv", "mimeType": "text/csv", "buffer": sheet.encode("utf-8-sig")}
        page.get_by_label("CSV file").set_input_files(file)
        fill(page, City="Gdynia", Country="PL")
        press(page, "Add them")
        page.get_by_role("heading", name="Tried 3 sources").wait_for()
        badges = page.locator(".listed .badge").all_inner_texts()
        assert badges == ["Saved", "Already a source", "Failed"]
        assert (recipe("quay")["city"], recipe("quay")["guarded"]) == ("Gdynia", True)

    edit(steps)


def test_a_redesign_is_repaired_with_one_button(edit, town_server, town_web):
    top = f"base_url: {town_web.url}\ntimezone: Europe/Warsaw\ncity: Opole\ncountry: PL\n"
    file = town_server.cli.recipe("club", list_recipe("/club", top))
    before, town_web["/club"] = file.read_text(), shows(range(8))

    def steps(page):
        page.goto("/site/sources/club")
        press(page, "Run now")
        until_run(page, "Healthy")
        town_web["/club"] = shows(range(8)).replace('"show"', '"gig"')
        press(page, "Run now")
        until_run(page, "The page has changed")
        page.goto("/")
        assert "ask its owner for a feed" in text(page)  # the whole advice for a blocked source
        follow(page, "Repair on offer")
        assert len(rows(page)) == 8 and ".show" not in text(page)
        assert file.read_text() == before
        press(page, "Apply the repair")
        assert "container: .gig" in file.read_text()
        undo(page)
        assert file.read_text() == before

    edit(steps)


async def test_a_guarded_source_reaches_only_permitted_addresses(crawls, site):
    site["/"] = json_ld("Owl Trio", "2027-03-05T20:00")
    guarded = "guarded: true\nendpoints: {events: {url: /, render: false}}"
    assert "EVENTCRAWL_ALLOW_NETWORKS" in (await crawls(guarded)).report.message
    assert site.hits == []
    crawls.settings["EVENTCRAWL_ALLOW_NETWORKS"] = "127.0.0.1/32"
    assert (await crawls(guarded)).titles == ["Owl Trio"]
