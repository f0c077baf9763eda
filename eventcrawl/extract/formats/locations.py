"""A place written on one line, split into a venue's name and its address."""

from __future__ import annotations

import re

from eventcrawl.model.draft import VenueDraft

ONLINE = "Online"

_BREAK = re.compile(r" @ |, |\n| at (?=\d)| \((?=[^()]*\d)")
_HOUSE_NUMBER = re.compile(r"\d{1,5}[a-z]? \w+ \w")


def split_location(text: str | None) -> VenueDraft:
    """`Town Hall, 1 High St, Leeds` gives a name and an address; a bare address is both."""
    text = (text or "").strip()[:500]
    if text.startswith(("http://", "https://")):
        return {} if "map" in text else {"name": ONLINE}
    cut = re.search(" @ ", text) or _BREAK.search(text)
    if not cut:
        return {"name": text} if text else {}
    name, address = text[: cut.start()], text[cut.end() :]
    if cut[0] == " (":
        address = address.replace(")", "", 1)
    return {"name": name, "address": text if _HOUSE_NUMBER.match(name) else address}
