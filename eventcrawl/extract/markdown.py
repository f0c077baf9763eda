"""A page as Markdown, with its dates, tables and links."""

from __future__ import annotations

import re

from html_to_markdown import ConversionOptions, PreprocessingOptions, convert
from selectolax.lexbor import LexborHTMLParser

from eventcrawl.extract.dom import UNSEEN
from eventcrawl.extract.page import Page
from eventcrawl.parsing.text import printable

_SCRIPT_LINKS = ", ".join(f'a[href*="{scheme}:" i]' for scheme in ("script", "data"))
_LEFT_OUT = [*UNSEEN, "nav"]  # the converter is slower to drop them
_MAX_PADDING = 200_000
_TABLE_ROW = re.compile(r"\n\|.*")
_PADDING = re.compile(r"  +|(?<=\| )----+(?= )")
_CODE_OR_TAG = re.compile(r"^```.*?^```|`[^`\n]+`|(?P<tag><)(?=[a-zA-Z/!?])", re.M | re.S)


def to_markdown(page: Page) -> str:
    """Menus, scripts and inline images are left out, and links are made absolute."""
    tree = _prepared(page)
    # The converter is twice as fast on simple pages if it may pad tables and mark nothing. Padding
    # grows with rows times width, so a large table gives that up.
    padding = sum(len(table.css("tr")) * len(table.text()) for table in tree.css("table"))
    options = ConversionOptions(
        base_url=page.base_url,
        extract_metadata=False,
        autolinks=False,
        compact_tables=padding > _MAX_PADDING,
        highlight_style="none",
        # Some sites wrap the whole page in a form.
        preprocessing=PreprocessingOptions(remove_forms=False),
    )
    markdown = convert(tree.html or "", options).content or ""
    markdown = printable(_TABLE_ROW.sub(_compact, f"\n{markdown}")[1:] if padding else markdown)
    # What was text on the page must not become HTML where the Markdown is shown.
    return _CODE_OR_TAG.sub(_escaped, markdown) if "<" in markdown else markdown


def _prepared(page: Page) -> LexborHTMLParser:
    """Spell out dates that only an attribute holds, and turn script links into plain text."""
    tree = page.tree.clone()
    tree.strip_tags(_LEFT_OUT)
    for node in tree.css("time[datetime]"):
        stamp, shown = node.attrs["datetime"] or "", node.text()
        if stamp[:1].isdigit() and not re.search(r"\d", shown):
            node.insert_after(f" ({stamp})" if shown.strip() else stamp)
    for node in tree.css(_SCRIPT_LINKS):
        if re.match(r"(?i)\s*(\w*script|data):", node.attrs["href"] or ""):
            node.unwrap()
    for node in tree.css('img[src^="data:" i]'):
        node.replace_with(node.attrs.get("alt") or "")
    return tree


def _compact(row: re.Match[str]) -> str:
    return _PADDING.sub(lambda run: " " if run[0][0] == " " else "---", row[0])


def _escaped(match: re.Match[str]) -> str:
    return "&lt;" if match["tag"] else match[0]
