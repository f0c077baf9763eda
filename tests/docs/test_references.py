"""The manual names everything that a user can meet, and links to nothing that is missing."""

import re

import pytest

from eventcrawl.model.failures import Cause
from eventcrawl.model.listing import Listing
from eventcrawl.recipe.schema import json_schema
from tests.support.cli import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
SOURCE = "\n".join(file.read_text() for file in (ROOT / "eventcrawl").rglob("*.py"))


def unnamed(names, page):
    text = (ROOT / "docs" / page).read_text()
    return {name for name in names if f"`{name}`" not in text}


def anchors(page):
    headings = re.findall(r"^#+ (.+)", page.read_text(), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_recipe_key_is_described():
    schema = json_schema()
    blocks = [schema, *(block for name, block in schema["$defs"].items() if name != "Action")]
    assert not unnamed({key for block in blocks for key in block["properties"]}, "recipes.md")


def test_every_cause_and_feed_key_is_described():
    assert not unnamed(Cause, "runs.md")
    assert not unnamed(Listing.__slots__, "feed.md")


def test_the_settings_page_has_exactly_the_settings():
    pattern = r"\bEVENTCRAWL_[A-Z_]*[A-Z]\b"
    page = (ROOT / "docs" / "settings.md").read_text()
    named = set(re.findall(pattern, page)) - {"EVENTCRAWL_FRESHNESS_SLUG"}
    assert named == set(re.findall(pattern, SOURCE)) - {"EVENTCRAWL_TMDB"}  # a prefix


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"^```.*?^```|`[^`\n]*`", "", page.read_text(), flags=re.M | re.S)
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / file if file else page
        assert target.exists(), file
        assert not anchor or anchor in anchors(target), f"{file}#{anchor}"


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text()
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []
