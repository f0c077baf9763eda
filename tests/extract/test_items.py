import pytest

from eventcrawl.extract.items import extract_items
from eventcrawl.extract.page import Page
from eventcrawl.recipe.endpoint_schema import Items

HTML = b"""<!-- synthetic --><h1>Hall</h1><h2>May</h2>
<section data-room="A">
  <div class="row" id="r1"><b>5</b> First<br>7 pm, 9 pm<div class="row-x"><i>a</i><i>b</i></div></div>
  <p>after one</p>
  <h2></h2>
  <div class="row" id="r2"><b>6</b> Second <a href="/x">Tickets from 12.50</a><script>x()</script></div>
</section>
<h2>June</h2><div class="row" id="r3"><b>7</b> Third</div>"""


def column(rule, **block):
    items = Items.model_validate({"container": ".row", "fields": {"x": rule}} | block)
    return [row.values["x"] for row in extract_items(Page(HTML, "https://hall.example/a/"), items)]


@pytest.mark.parametrize(
    ("rule", "values"),
    [
        ("", ["5 First\n7 pm, 9 pm\na b", "6 Second Tickets from 12.50", "7 Third"]),
        (".row", [None, None, None]),
        ("> b", ["5", "6", "7"]),
        ('a:has-text("tickets")', [None, "Tickets from 12.50", None]),
        ({"attribute": "ID"}, ["r1", "r2", "r3"]),
        ({"selector": "i, .row-x i", "all": True}, [["a", "b"], [], []]),
        ({"without": "b, a", "line": 1}, ["First", "Second", "Third"]),
        ({"regex": r"(\d) pm", "all": True}, [["7", "9"], [], []]),
        ({"selector": "h2", "context": "heading"}, ["May", "May", "June"]),
        ({"selector": "h1", "context": "page"}, ["Hall"] * 3),
        ({"attribute": "data-room", "context": "parent"}, ["A", "A", None]),
        ({"context": "next_sibling"}, ["after one", None, None]),
        ({"context": "previous_sibling"}, [None, "", "June"]),
        ({"selector": "p", "context": "following"}, ["after one", None, None]),
        ({"selector": "a", "transform": "regex_float"}, [None, 12.5, None]),
        ({"selector": "b", "transform": "iso_date"}, [None, None, None]),
        (
            {"selector": "a", "attribute": "href", "transform": "absolute_url"},
            [None, "https://hall.example/x", None],
        ),
        ({"selector": "div", "attribute": "html", "transform": "strip_html"}, ["ab", None, None]),
    ],
)
def test_fields(rule, values):
    assert column(rule) == values


def test_split_makes_a_row_of_each_match():
    assert column("", split=r"\d pm") == ["7 pm", "9 pm"]
    assert column("b", split=r"\d pm") == ["5", "5"]


def test_only_a_required_field_that_matches_nothing_is_missing():
    fields = {
        "a": "a",
        "b": {"selector": "a", "optional": True},
        "c": {"selector": "b", "transform": "iso_date"},
    }
    rows = extract_items(Page(HTML), Items.model_validate({"container": ".row", "fields": fields}))
    assert [list(row.missing) for row in rows] == [["a"], [], ["a"]]
