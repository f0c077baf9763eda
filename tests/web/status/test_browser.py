"""Real Chromium, used as a person would use it."""

from tests.support.listings import events
from tests.web.status.editor import press
from tests.web.status.town import page_of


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
        press(page, "Split off: City Guide")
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
        press(page, "Undo")
        assert page.locator(".pair").count() == pairs

    browse(town_server, steps)


def test_every_page_fits_a_small_phone_and_names_its_controls(browse, town_server):
    paths = ("sources/tickets", "runs/28", "runs/42", "calendar?city=Kraków", "review", "add")
    paths += ("add-many", "own/new", "sources/hall/edit", "rules")
    paths += tuple(page_of("hall", 20).replace("/site/events", each) for each in ("edit", "join"))
    unnamed = """[...document.querySelectorAll("input:not([type=hidden]), select, textarea")]
        .filter(field => !field.labels.length && !field.ariaLabel).map(field => field.name)"""

    def steps(page):
        for path in ("/", page_of("hall", 20), *(f"/site/{each}" for each in paths)):
            assert page.goto(path).ok, path
            assert page.evaluate("document.styleSheets[0].cssRules.length") > 100
            assert page.evaluate("document.documentElement.scrollWidth") == 320, path
            assert page.evaluate(unnamed) == [], path

    browse(town_server, steps, viewport={"width": 320, "height": 600})


def test_the_apis_manual_loads_nothing_from_another_host(browse, town_server):
    def steps(page):
        page.goto("/docs")
        page.get_by_text("/calendar.ics", exact=True).first.wait_for()

    browse(town_server, steps)
