import pytest
from ruamel.yaml import YAML

from eventcrawl.model.failures import CrawlError
from eventcrawl.operations.sources.recipe_files import save_recipe
from eventcrawl.recipe.catalog import Catalog
from tests.support.site import Reply
from tests.web.status.town import whats_on

PLACE = {"city": "Sopot", "country": "PL"}


def find(visitor, url, **place):
    return visitor.press(visitor.open("/site/add"), "Find events", url=url, **PLACE | place)


def test_only_the_servers_own_proposal_is_saved_and_only_once(visitor, town_server, town_web):
    town_web["/pier"] = whats_on(["Gull Song", "Tide Table"])
    page = find(visitor, f"{town_web.url}/pier")
    name = 'Pier "7": {x} & [y]\nsecrets: [HOME]'
    saved = visitor.press(page, "Save the source", name=name, recipe="secrets: [HOME]", slug="../x")
    file = town_server.cli.folder / "recipes" / saved.path.rpartition("/")[2] / "recipe.yaml"
    text = file.read_text()
    recipe = YAML().load(text)
    assert recipe["name"] == name.replace("\n", " ") == saved.texts("h1")[0]
    assert "secrets" not in recipe and (recipe["city"], recipe["guarded"]) == ("Sopot", True)
    assert "It has not run yet" in saved.text
    assert visitor.open("/site/add").tree.css_first("[name=city]").attributes["value"] == "Sopot"

    again = visitor.press(page, "Save the source", name="Another")
    assert again.path == saved.path and "nothing was saved" in again.text
    assert "is a source already" in visitor.open(page.path).text
    assert file.read_text() == text
    assert not list(file.parents[1].glob(".*"))


def test_an_address_that_fails_names_its_cause_and_cannot_be_saved(visitor, town_web):
    town_web["/gone"] = Reply("Not found", 404)
    page = find(visitor, f"{town_web.url}/gone")
    assert page.texts("[role=alert] b") == ["Not found"]
    assert "Save the source" not in page.text
    _, hidden = page.form("Find events")
    del hidden["look"]
    assert visitor.post(page.path, data=hidden).status_code == 400


@pytest.mark.parametrize(
    ("url", "place", "words"),
    [
        (" ", {}, "Paste an address"),
        ("ftp://127.0.0.1/events", {}, "not an http, https or webcal address"),
        ("{web}/pier", {"timezone": "Warsaw time"}, "timezone"),
    ],
)
def test_bad_input_is_explained_and_stays_in_the_form(visitor, town_web, url, place, words):
    url = url.format(web=town_web.url)
    page = find(visitor, url, **place)
    assert words in page.texts("[role=alert]")[0]
    values = {
        field.attributes.get("name"): field.attributes.get("value")
        for field in page.tree.css("input")
    }
    assert (values["url"] or "", values["city"]) == (url.strip(), "Sopot")


def test_a_recipe_that_cannot_be_saved_leaves_nothing_behind(tmp_path):
    recipe = "base_url: https://pier.example\nendpoints: {events: {url: /}}\n"
    (tmp_path / "pier").mkdir()
    (tmp_path / "pier" / "notes.txt").write_text("mine")
    for folder, text, words in (
        ("", recipe, "Set EVENTCRAWL_RECIPES"),
        (tmp_path, recipe, "Cannot write"),
        (tmp_path, recipe + "evry: 1d", "evry"),
    ):
        with pytest.raises(CrawlError, match=words):
            save_recipe(Catalog(str(folder)), "pier", text)
    assert [path.name for path in tmp_path.rglob("*")] == ["pier", "notes.txt"]
    assert save_recipe(Catalog(str(tmp_path / "new")), "pier", recipe).read_text() == recipe
