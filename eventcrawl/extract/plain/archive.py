"""Rows under a heading such as "Past events", whose bare dates would read as next year's."""

from __future__ import annotations

import re
from bisect import bisect_right

from eventcrawl.extract.plain.groups import Group
from eventcrawl.parsing.text import fold
from eventcrawl.parsing.words import Phrases

HEADINGS = "h1, h2, h3, h4"

_PAST = Phrases("page", "past")
_YEAR = re.compile(r" \d{4}$")


def past_section(group: Group) -> tuple[str, str] | None:
    """Return a selector for the headings over the rows, and a pattern for the one of the past."""
    outline = group.rows[0].outline
    for heading in outline.select(HEADINGS):
        if not _PAST.matches(_YEAR.sub("", fold(heading.text))) or group.row_of(heading):
            continue
        # It holds until the next heading of its own rank or above, and only within its block.
        selector = ", ".join(f"h{rank}" for rank in range(1, int(heading.tag[1]) + 1))
        peers = outline.select(selector)
        if any(map(group.row_of, peers)):
            kind = heading.get("class").split()[:1]
            if not (kind and kind[0].replace("-", "_").isidentifier()):
                continue
            selector = f"{heading.tag}.{kind[0]}"
            peers = outline.select(selector)
        orders = [peer.order for peer in peers]
        below = [r for r in group.rows if bisect_right(orders, r.order) - 1 == peers.index(heading)]
        if below and heading.in_margin == below[0].in_margin:
            block = next((box for box in heading.ancestors(3) if box.holds(below[0])), None)
            if block and not any(map(group.row_of, peers)):
                return selector, f"^{re.escape(heading.text)}$"
    return None
