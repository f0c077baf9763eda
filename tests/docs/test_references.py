"""The manual names everything that a user can meet, and links to nothing that is missing."""

import re

import pytest

from eventcrawl.model.failures import Cause
from eventcrawl.model.listing import Listing
from eventcrawl.recipe.schema import json_schema
from tests.support.cli import ROOT

PAGES = [ROOT / "README.md", ROOT / "bench" / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
MADE_LATER = {"bench/.envs"}
SOURCE = "\n".join(file.read_text() for file in (ROOT / "eventcrawl").rglob("*.py"))


def unnamed(names, page):
    text = (ROOT / "docs" / page).read_text()
    return {name for name in names if f"`{name}`" not in text}


def anchors(page):
    prose = re.sub(r"^```.*?^```", "", page.read_text(), flags=re.M | re.S)
    headings = re.findall(r"^#+ (.+)", prose, re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_recipe_key_is_described():
    schema = json_schema()
    blocks = [schema, *(block for name, block in schema["$defs"].items() if name != "Action")]
    assert not unnamed({key for block in blocks for key in block["properties"]}, "recipes.md")


def test_every_cause_and_feed_key_is_described():
    assert not unnamed(Cause, "runs.md")
    assert not unnamed(Listing.__slots__, "import-export.md")


def test_the_settings_page_has_exactly_the_settings():
    pattern = r"\bEVENTCRAWL_[A-Z_]*[A-Z]\b"
    page = (ROOT / "docs" / "settings.md").read_text()
    named = set(re.findall(pattern, page)) - {"EVENTCRAWL_FRESHNESS_SLUG"}
    prefixes = ("EVENTCRAWL_GEOCODER", "EVENTCRAWL_TMDB")  # the code adds their endings
    built = {f"{prefix}_{ending}" for prefix in prefixes for ending in ("URL", "RATE_LIMIT")}
    assert named == built | set(re.findall(pattern, SOURCE)) - {"EVENTCRAWL_TMDB"}


@each_page
def test_no_page_holds_a_merge_conflict(page):
    assert not re.findall(r"^[<>]{7} .*", page.read_text(), flags=re.M)


@each_page
def test_links_lead_somewhere(page):
    prose = re.sub(r"^```.*?^```|`[^`\n]*`", "", page.read_text(), flags=re.M | re.S)
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / file if file else page
        assert target.exists(), file
        assert not anchor or anchor in anchors(target), f"{file}#{anchor}"


@each_page
def test_named_paths_exist(page):
    """Capitals and <words> stand for any name. recipes/ and fixtures/ are also a user's folders."""
    folders = r"(?<![\w./-])(?:eventcrawl|tests|bench|docs|deploy|\.ci)/[\w./*<>-]*[\w/*>]"
    named = set(re.findall(folders, page.read_text())) - MADE_LATER
    patterns = {path: re.sub(r"<\w+>|\b(?!README)[A-Z]{2,}\w*", "*", path) for path in named}
    assert [path for path, pattern in patterns.items() if not any(ROOT.glob(pattern))] == []


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text()
    assert [page for page in PAGES[1:] if f"({page.relative_to(ROOT)})" not in readme] == []
