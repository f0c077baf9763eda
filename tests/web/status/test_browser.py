"""Real Chromium, used as a person would use it."""

from tests.support.listings import events
from tests.support.waiting import wait_until
from tests.web.status.town import page_of, whats_on


def press(page, name, scope=None):
    with page.expect_navigation():
        (scope or page).get_by_role("button", name=name).click()


def test_a_source_is_added_run_and_found_on_the_calendar(browse, town_server, town_web):
    town_web["/river"] = whats_on(["Otter Waltz", "Heron Night", "Reed Quartet"])
    recipes = town_server.cli.folder / "recipes"
    before = set(recipes.iterdir())

    def steps(page):
        page.goto("/")
        page.get_by_role("link", name="Add a source").click()
        page.get_by_label("Address").fill(f" {town_web.url}/river ")
        page.get_by_label("City").fill("Gdańsk")
        page.get_by_label("Country").fill("PL")
        press(page, "Find events")
        first = page.locator("tbody tr").first.inner_text()
        assert all(part in first for part in ("Otter Waltz", "Thu 1 Apr 2027, 20:00", "30 PLN"))
        assert page.get_by_role("heading", name="3 events found").is_visible()
        assert set(recipes.iterdir()) == before

        page.get_by_label("Name").fill("River Club: #1")
        press(page, "Save the source")
        [saved] = set(recipes.iterdir()) - before
        assert str(saved) in page.get_by_role("status").inner_text()
        assert page.locator("h1").inner_text() == "River Club: #1"

        wait_until(lambda: page.reload() and page.get_by_text("Healthy").count())
        with page.expect_navigation():
            page.get_by_role("link", name="Its events").click()
        titles = page.locator(".events .title").all_inner_texts()
        assert titles == ["Otter Waltz", "Heron Night", "Reed Quartet"]

    browse(town_server, steps)


def test_a_wrong_merge_is_split_and_the_split_undone(browse, town_server, town_store):
    def stored():
        return {e["id"]: len(e["listings"]) for e in events(town_store, text="Copper Choir")}

    before = stored()
    assert list(before.values()) == [2]

    def steps(page):
        page.goto("/site/calendar")
        page.get_by_role("searchbox").fill("copper")
        press(page, "Search")
        page.get_by_role("link", name="Copper Choir").click()
        press(page, "Split off: guide")
        assert page.get_by_role("heading", name="1 listing").is_visible()
        assert list(stored().values()) == [1, 1]

        press(page, "Undo", page.get_by_role("status"))
        assert page.get_by_role("heading", name="2 listings").is_visible()
        assert stored() == before

    browse(town_server, steps)


def test_a_pair_is_answered_and_undone_by_keyboard_alone(browse, town_server):
    def enter_on(page, words):
        for _ in range(40):
            page.keyboard.press("Tab")
            if page.locator(":focus").all_inner_texts() == [words]:
                assert (
                    page.evaluate("getComputedStyle(document.activeElement).outlineStyle")
                    == "solid"
                )
                with page.expect_navigation():
                    return page.keyboard.press("Enter")
        raise AssertionError(f"Tab never reaches {words}")

    def steps(page):
        page.goto("/")
        enter_on(page, "Review")
        pairs = page.locator(".pair").count()
        enter_on(page, "Skip to the content")
        enter_on(page, "Different")
        assert page.locator(".pair").count() == pairs - 1
        enter_on(page, "Undo")
        assert page.locator(".pair").count() == pairs

    browse(town_server, steps)


def test_every_page_fits_a_small_phone_and_names_its_controls(browse, town_server):
    paths = ("sources/tickets", "runs/28", "runs/42", "calendar?city=Kraków", "review", "add")
    unnamed = """[...document.querySelectorAll("input:not([type=hidden]), select")]
        .filter(field => !field.labels.length && !field.ariaLabel).map(field => field.name)"""

    def steps(page):
        for path in ("/", page_of("hall", 20), *(f"/site/{each}" for each in paths)):
            assert page.goto(path).ok, path
            assert page.evaluate("document.styleSheets[0].cssRules.length") > 100
            assert page.evaluate("document.documentElement.scrollWidth") == 320, path
            assert page.evaluate(unnamed) == [], path

    browse(town_server, steps, viewport={"width": 320, "height": 600})
