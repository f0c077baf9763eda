"""Synthetic pages that are huge, broken or random."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from eventcrawl.extract.items import extract_items
from eventcrawl.extract.page import Page
from eventcrawl.extract.plain import induce, read_plain
from eventcrawl.extract.plain.outline import MAX_ELEMENTS, MAX_ROWS
from eventcrawl.model.context import Context
from eventcrawl.model.failures import Cause, CrawlError
from eventcrawl.recipe.endpoint_schema import Items
from eventcrawl.recipe.templates import apply_mapping
from tests.extract.plain.synthetic import PROGRAMME, SHOWS, each, page, starts
from tests.support.page_cases import NOW, context

ROW = "<li><h3>{s.title}</h3><p>{s:d MMM yyyy HH:mm}</p></li>"


EXCESSES = {
    "too many elements": lambda: "<p>5 May</p>" * MAX_ELEMENTS,
    "too many rows": lambda: each(ROW) * (MAX_ROWS // len(SHOWS) + 1),
    "too many dates": lambda: "".join(f"<p>room {n}</p>" for n in range(MAX_ELEMENTS - 100)),
}


@pytest.mark.parametrize("excess", EXCESSES)
@pytest.mark.slow
def test_a_page_past_a_limit_is_refused_with_the_way_out(excess):
    with pytest.raises(CrawlError, match=f"{excess}.*write a recipe") as raised:
        induce(page(EXCESSES[excess]()), context())
    assert raised.value.cause is Cause.TOO_LARGE


@pytest.mark.slow
def test_lines_past_the_limit_of_steps_are_refused_unless_a_layout_reads_the_page():
    numbers = f"<p>{'ab 1 2 3 4 5 ' * 50}</p>" * 120
    with pytest.raises(CrawlError, match="write a recipe"):
        read_plain(page(numbers), context())
    assert len(read_plain(page(f"<ul>{each(ROW)}</ul>{numbers}"), context()).rows) == len(SHOWS)


def test_a_long_list_is_read_whole():
    assert len(induce(page(each(ROW) * 150), context()).drafts) == 150 * len(SHOWS)


def test_deep_nesting_needs_no_recursion():
    assert starts(page("<div>" * 3000 + each(ROW))) == list(PROGRAMME.items())


def test_one_huge_line_among_rows_cut_by_a_pattern():
    rows = each("<li>{s:EEE d MMM}: {s.title}, {s:h:mma}</li>")
    huge = "<li>Fri 5 Mar: " + "a: - , " * 50_000 + "<br>b</li>"
    drafts = induce(page(f"<ul>{rows * 4}{huge}{rows * 4}</ul>"), context()).drafts
    assert drafts[0] == {"title": "The Paper Lanterns", "when": "Fri 5 Mar 8:00PM"}


@pytest.mark.parametrize(
    ("tag", "attributes"),
    [
        ("o:p", ""),
        ("my-event", 'class="md:w-1/2 2xl 100% a,b"'),
        ("div", "id='a\"]' class='x)' data-hook='q\"]'"),
        ("div", 'class="{item.title} évènement"'),
        ("div", "class id hidden"),
    ],
)
def test_odd_names_never_reach_a_selector(tag, attributes):
    attributes = attributes.replace("{", "{{").replace("}", "}}")
    assert starts(page(each(f"<{tag} {attributes}>{ROW}</{tag}>"))) == list(PROGRAMME.items())


def test_a_page_with_no_address_language_or_zone():
    induced = induce(Page(each(ROW).encode()), Context(source="hall", now=NOW))
    assert [draft["title"] for draft in induced.drafts] == [show.title for show in SHOWS]


WORDS = st.sampled_from(
    [
        *("5 March 2027", "Fri 12.03.", "31/02", "March", "2027", "7", "Today", "9999-99-99"),
        *("20:00", "8pm", "Doors 19:00", "14:00, 17:30", "25:61", "1 Jan 0001", "31 Dec 9999"),
        *(
            "Kiko",
            "Salt & Ember",
            "Cancelled",
            "£5",
            " – ",
            ": ",
            "(",
            "\\",
            "{item.x}",
            "\x00",
            "",
        ),
        *("<br>", "<hr>", "</div>", "<img alt=Poster src=a.jpg>", "<!--", "<svg>", "<select>"),
    ]
)
TAGS = st.sampled_from(
    (
        "div|p|h1|h2|h3|span|b|li|td|tr|table|time|dt|dd|nav|footer|small|summary|frameset|"
        "a href=/e|a href=http://[|div class=title|div class=date|p class=end hidden|"
        "time datetime=2027-03-05T20:00Z|div data-date=2027-13-45|b class=badge"
    ).split("|")
)
MARKUP = st.recursive(
    WORDS,
    lambda inner: st.builds(
        lambda tag, parts, times: f"<{tag}>{' '.join(parts)}</{tag.split()[0]}>" * times,
        TAGS,
        st.lists(inner, min_size=1, max_size=4),
        st.integers(1, 3),
    ),
    max_leaves=12,
)


@settings(max_examples=150)
@given(MARKUP, MARKUP, st.sampled_from(["{s.title}", "<h3>{s.title}</h3>{s:d MMM}", "{s:HH:mm}"]))
def test_any_markup_gives_nothing_or_blocks_that_reproduce_the_drafts(head, row, field):
    row = row.replace("{", "{{").replace("}", "}}")
    html = head + each(f"<div>{field} {row}</div>", SHOWS[:4])
    rows = read_plain(Page(html.encode()), context()).rows
    assert all(row.title and row.when for row in rows if row.line and not row.inside)
    induced = induce(Page(html.encode()), context())
    if induced is not None:
        rows = extract_items(Page(html.encode()), Items.model_validate(induced.items))
        drafts = [apply_mapping(induced.event, {"item": r.values}) for r in rows if not r.missing]
        assert drafts == induced.drafts
        assert drafts
        assert 0 <= induced.quality <= 1
