"""The site crawl's pure parts."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scrapy import Request

from eventcrawl.engine.frontier import Frontier, normal_url
from eventcrawl.engine.site.options import Scope, SiteOptions, checked_url
from eventcrawl.extract.markdown import to_markdown
from eventcrawl.extract.page import Page
from eventcrawl.extract.page_subject import reads_as_article


@pytest.mark.parametrize(
    ("link", "normal"),
    [
        ("HTTP://Hall.Example:80", "http://hall.example/"),
        ("../a/./b?utm_source=x&id=1#top", "https://hall.example/a/b?id=1"),
        ("/żal i", "https://hall.example/%C5%BCal%20i"),
        ("//hall.example/a/../b", "https://hall.example/b"),
        ("http://ann:pw@hall.example/", None),
        ("http://hall.example:99999/", None),
        ("javascript:go()", None),
    ],
)
def test_an_address_has_one_spelling(link, normal):
    assert normal_url(link, "https://hall.example/list/") == normal


PIECES = [
    *"/.?#&=%:@[]\\ \t-!;ßİ。／\u200b\u0301",
    "..",
    "%2e",
    "%2F",
    "a",
    "80",
    "::1",
    "xn--",
    "utm_a=1",
]


@settings(max_examples=500)
@given(
    st.sampled_from(["http://", "HTTPS://h.example", "webcal://h.example/"]),
    st.lists(st.sampled_from(PIECES)),
)
def test_an_accepted_address_can_be_requested_and_is_accepted_again_unchanged(start, pieces):
    """Options pass from server to worker as text, and a batch finds its answers by address."""
    try:
        url = checked_url(start + "".join(pieces))
    except ValueError:
        return
    assert checked_url(url) == url and Request(url).url


@pytest.mark.parametrize(("within", "count"), [("path", 1), ("host", 2), ("domain", 3), ("any", 4)])
def test_scopes_widen(within, count):
    boundary = Scope(within=within).boundary()
    boundary.add_seed("https://www.hall.example/events")
    urls = [
        "http://hall.example/events/1",
        "https://hall.example/eventsx",
        "https://shop.hall.example/",
        "https://nothall.example/",
    ]
    assert [url for url in urls if boundary.holds(url)] == urls[:count]


def test_depth_is_the_shortest_way_however_slowly_pages_answer():
    slow, quick, near, target = (f"http://h.example/{name}" for name in "abcd")
    frontier = Frontier([slow, quick], Scope().boundary(), None, 100)
    assert [*frontier.take(9)] == [(slow, 0), (quick, 0)]
    frontier.finish(0, [near])
    assert [*frontier.take(9)] == [(near, 1)]
    frontier.finish(1, [target])
    assert [*frontier.take(9)] == []
    frontier.finish(0, [target])
    assert [*frontier.take(9)] == [(target, 1)]


def test_seeds_are_split_as_typed_but_not_inside_an_address():
    typed = " http://a.example/x,y, https://b.example\nhttp://c.example/ "
    seeds = ["http://a.example/x,y", "https://b.example/", "http://c.example/"]
    assert SiteOptions.from_arguments({"seeds": typed}).seeds == seeds
    whole = ["http://a.example/?to=1,http://b.example/"]
    assert SiteOptions.from_arguments({"seeds": whole}).seeds == whole


@pytest.mark.parametrize("rows", [2, 2000])
def test_markdown_is_not_swollen_by_a_wide_cell_or_an_inline_image(rows):
    cells = (
        "<tr><td>5 April</td><td>Show</td></tr>" * rows
        + f"<tr><td>{'long ' * 500}</td><td>x</td></tr>"
    )
    picture = '<p><img alt="Poster" src="data:image/png;base64,AAAA"><svg><path d="M1"/></svg>'
    markdown = to_markdown(Page(f"<table>{cells}</table>{picture}".encode()))
    assert markdown.count("| 5 April | Show |\n") == rows and "| --- | --- |\n" in markdown
    assert markdown.endswith("| x |\n\nPoster\n")


def test_prose_is_a_detail_page_and_a_list_of_teasers_is_not():
    prose = "<p>" + "An evening of songs from the harbour. " * 5
    menu = "<nav>" + "<a href=/x>Another section of the site</a>" * 30 + "</nav>"
    assert reads_as_article(Page(f"{menu}<h1>Show</h1>{prose}".encode()))
    assert not reads_as_article(Page((f"<h2><a href=/s>Show</a></h2>{prose}" * 4).encode()))
