"""A page as Markdown, with its dates, tables and links."""

from __future__ import annotations

import re

from html_to_markdown import ConversionOptions, PreprocessingOptions, convert

from eventcrawl.extract.page import Page
from eventcrawl.parsing.text import printable

_SCRIPT_LINKS = ", ".join(f'a[href*="{scheme}:" i]' for scheme in ("script", "data"))
_UNSEEN = ["script", "style", "template", "svg", "nav"]  # the converter is slower to drop them
_CODE_OR_TAG = re.compile(r"^```.*?^```|`[^`\n]+`|(?P<tag><)(?=[a-zA-Z/!?])", re.M | re.S)


def to_markdown(page: Page) -> str:
    """Menus, scripts and inline images are left out, and links are made absolute."""
    options = ConversionOptions(
        base_url=page.base_url,
        extract_metadata=False,
        autolinks=False,
        compact_tables=True,
        inline_data_media="alt_text_only",
        # Some sites wrap the whole page in a form.
        preprocessing=PreprocessingOptions(remove_forms=False),
    )
    markdown = convert(_prepared(page), options).content or ""
    # What was text on the page must not become HTML where the Markdown is shown.
    return (
        _CODE_OR_TAG.sub(_escaped, printable(markdown)) if "<" in markdown else printable(markdown)
    )


def _prepared(page: Page) -> str:
    """Spell out dates that only an attribute holds, and turn script links into plain text."""
    tree = page.tree.clone()
    tree.strip_tags(_UNSEEN)
    for node in tree.css("time[datetime]"):
        stamp, shown = node.attrs["datetime"] or "", node.text()
        if stamp[:1].isdigit() and not re.search(r"\d", shown):
            node.insert_after(f" ({stamp})" if shown.strip() else stamp)
    for node in tree.css(_SCRIPT_LINKS):
        if re.match(r"(?i)\s*(\w*script|data):", node.attrs["href"] or ""):
            node.unwrap()
    return tree.html or ""


def _escaped(match: re.Match[str]) -> str:
    return "&lt;" if match["tag"] else match[0]
