from datetime import date
from urllib.parse import parse_qs, urlsplit

import pytest
from hypothesis import given
from hypothesis import strategies as st

from eventcrawl.model.failures import CrawlError
from eventcrawl.recipe.document import Document
from eventcrawl.recipe.endpoint_schema import Param
from eventcrawl.recipe.params import resolve_params
from eventcrawl.recipe.templates import apply_mapping, fill, fill_url
from eventcrawl.recipe.window import Window

SCOPE = {
    "item": {"a": "x", "n": 3, "none": None, "tags": ["rock", "IMAX"]},
    "day": date(2027, 3, 5),
}


@pytest.mark.parametrize(
    ("rule", "value"),
    [
        ("{item.n}", 3),
        ("{item.a}-{item.tags.1} {day:%d.%m.}", "x-IMAX 05.03."),
        ("{{item}} {item.a}", "{item} x"),
        ("id_{item.none}", None),
        ("{item.a} {item.none}", "x"),
        ({"first_of": ["{item.none}", "{item.absent.deep}", "{item.a}"]}, "x"),
        ({"value": "{item.tags}", "lookup": {"imax": "big"}}, "big"),
        ({"value": "{item.a}", "lookup": {"y": 1}}, "x"),
        ({"value": "{item.a}", "lookup": {"y": 1}, "default": "other"}, "other"),
    ],
)
def test_event_values(rule, value):
    assert apply_mapping({"key": rule}, SCOPE).get("key") == value


@given(st.text(min_size=1))
def test_a_value_is_never_expanded_and_never_leaves_its_part_of_an_address(text):
    assert fill("<{a}>", {"a": text, "b": "leak"}) == f"<{text}>"
    parts = urlsplit(fill_url("https://site.example/x/{a}?q={a}&z=1", {"a": text}))
    assert (parts.netloc, parts.fragment) == ("site.example", "")
    assert parse_qs(parts.query) == {"q": [text], "z": ["1"]}


@given(st.text("ab:-[]{}&*!|>'\"#%@?, \n\t1", max_size=40))
def test_any_text_is_a_document_or_a_located_error(text):
    try:
        assert isinstance(Document.parse(text.encode(), "file").data, dict)
    except CrawlError as error:
        assert error.message.startswith("file:")


@given(st.dates(date(2000, 1, 1), date(2100, 1, 1)), st.integers(1, 700))
def test_halves_cover_a_window_exactly(first, length):
    window = Window(first, date.fromordinal(first.toordinal() + length), "Europe/Warsaw")
    early, late = window.halves()
    assert early.days() + late.days() == window.days()
    assert (late.span[0] - early.span[1]).total_seconds() == 1


@pytest.mark.parametrize(
    ("param", "value", "words"),
    [
        ({"required": True}, None, "x is required"),
        ({"default": 1}, "many", "whole number"),
        ({"type": "number", "maximum": 5}, "6", "at most 5"),
        ({"choices": ["new", "top"]}, "nwe", "did you mean new"),
        ({"pattern": "^a"}, "b", "must match"),
    ],
)
def test_a_bad_param_is_named(param, value, words):
    with pytest.raises(CrawlError, match=words):
        resolve_params({"x": Param.model_validate(param)}, {"x": value} if value else {})
