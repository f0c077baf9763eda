"""Every folder here is a test; README.md gives the format."""

import json

import pytest

from eventcrawl.extract.items import extract_items
from eventcrawl.recipe.endpoint_schema import Items
from eventcrawl.recipe.templates import apply_mapping
from tests.support.page_cases import all_cases


def as_test(case):
    miss = pytest.mark.xfail(reason=case.known_miss, raises=AssertionError, strict=True)
    return pytest.param(case, id=case.name, marks=[miss] if case.known_miss else [])


def drafts_of_saved_recipe(induced, page):
    items, event = json.loads(json.dumps([induced.items, induced.event]))
    rows = [row for row in extract_items(page, Items.model_validate(items)) if not row.missing]
    return [apply_mapping(event, {"item": row.values}) for row in rows]


@pytest.mark.parametrize("case", list(map(as_test, all_cases())))
def test_page(case):
    assert case.html.startswith(b"<!-- Synthetic")
    reading = case.read()
    assert case.errors(reading) == []
    # A crawl applies `unless` after the rows are read; extract/plain/test_recipes.py covers that.
    if reading.induced and "unless" not in reading.induced.items:
        assert drafts_of_saved_recipe(reading.induced, case.page()) == reading.induced.drafts
