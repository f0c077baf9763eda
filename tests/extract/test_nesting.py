"""The nesting limit, against the depth that the parser really reaches. All pages are synthetic."""

import random

import pytest
from selectolax.lexbor import LexborHTMLParser

from eventcrawl.extract.nesting import nests_too_deep
from eventcrawl.extract.page import MAX_NESTING, Page
from eventcrawl.model.failures import Cause, CrawlError

# A beginning, and what is repeated after it, with its number in place of {}.
DEEP = [
    *(("<svg>", f"<{name}>") for name in "path circle use a td input link option style".split()),
    *(("<math>", f"<{name}>") for name in "mrow mi source tr".split()),
    ("", "<path>"),
    ("", "<rect/>"),
    ("", "<div/>"),
    ("<svg>", "<path d=x/>"),
    ("<svg><p>", "<path/>"),
    ("<svg><foreignObject>", "<path/>"),
    ("<svg>", "<g><![CDATA[ > </g> ]]>"),
    ("", "<li><dd>"),
    ("", "<span><div></span></div>"),
    ("", "<div><table></div></table>"),
    ("", "<td><div></td>"),
    ("", "<form><div></form>"),
    ("", '<div title="</div>">'),
    ("", "<div><script></div></script>"),
    ("", "<div><!-- </div> -->"),
    ("<script><!--</script>", "<div>"),
    ("", "<p><b id={}></p>"),
    ("", "<div><b></div>x"),
]
SLOPPY = [
    ("<svg>", '<path d="M0 0"/>'),
    ("<svg>", "<g><title>Seat</title><circle></circle></g>"),
    ("", "<svg><path><path></svg>"),
    ("", "<p><svg><use></p>"),
    ("<math>", "<mi>x</mi><mspace/>"),
    ("<ul>", "<li><a href={}><span>Show"),
    ("<dl>", "<dt>Day<dd><p>Show"),
    ("<table>", "<tr><th>Day<td><p><font id={}>Show</p>"),
    ("<select>", "<option>Show"),
    ("", "<p><i>Show</i><br><img>"),
    ("", "<a name={}>Show"),
    ("", "<b><p>Show</b></p>"),
    ("", "<h2>Show</h3>"),
    ("", "<div><form><input></form></div>"),
    ("", "<script>'<div>'</script>"),
]


def repeated(start, part, times):
    return start + "".join(part.format(number) for number in range(times))


def parsed_depth(html):
    level, depth = [LexborHTMLParser(html).root], 0
    while level := [child for node in level for child in node.iter()]:
        depth += 1
    return depth


@pytest.mark.parametrize(("start", "part"), DEEP)
def test_whatever_nests_counts(start, part):
    assert parsed_depth(repeated(start, part, 50)) >= 50
    with pytest.raises(CrawlError, match="nests them over 5000 deep") as raised:
        _ = Page(repeated(start, part, MAX_NESTING + 1).encode()).tree
    assert raised.value.cause is Cause.TOO_LARGE


@pytest.mark.parametrize(("start", "part"), SLOPPY)
def test_what_the_parser_closes_by_itself_does_not(start, part):
    html = repeated(start, part, 200)
    assert parsed_depth(html) < 12 and not nests_too_deep(html, 12, 5000)


def test_unclosed_formatting_cannot_make_millions_of_elements():
    with pytest.raises(CrawlError, match="leaves too many unclosed"):
        _ = Page((repeated("<p>", "<b id={}>", 1000) + "<p>x" * 3000).encode()).tree


def test_no_repeated_run_of_tags_nests_unnoticed():
    names = (
        "a b button caption dd desc div font foreignObject form g h1 h2 li math mi nobr object"
        " optgroup option p path rt ruby select span svg table tbody td th title tr ul"
    ).split()
    tags = [f"<{name}>" for name in names] * 2 + [f"</{name}>" for name in names]
    tags += ["<path/>", "<svg/>", "<b id={}>", "<input>", "x"]
    chance = random.Random(1)
    for _ in range(1500):
        start, part = ("".join(chance.choices(tags, k=chance.randint(1, k))) for k in (3, 5))
        html = repeated(start, part, 40)
        # The parser adds a tbody and a tr of its own to a table and its cell.
        assert (
            nests_too_deep(html, parsed_depth(html) // 2 - 10, 10**9) or parsed_depth(html) < 22
        ), (start, part)
