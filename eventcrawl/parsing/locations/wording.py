"""A place as its source worded it, from which the ids of venues and listings are made.

The reader improves and its word lists grow, while ids must stay. So nothing here may change.
"""

from __future__ import annotations

import re
from dataclasses import replace
from typing import Any

from eventcrawl.model.listing import AS_WRITTEN, IDENTIFYING, ONLINE, UNNAMED, VenueData
from eventcrawl.parsing.text import fold

_BREAK = re.compile(r" @ |, |\n| at (?=\d)| \((?=[^()]*\d)")
_HOUSE_NUMBER = re.compile(r"\d{1,5}[a-z]? \w+ \w")


def cut_once(text: str, own_city: str | None) -> dict[str, str]:
    """`Town Hall, 1 High St, Leeds` gives a name and an address; a bare address is both."""
    return {key: part for key, part in _parts(text).items() if (key, part) != ("name", own_city)}


def _parts(text: str) -> dict[str, str]:
    text = text.strip()[:500]
    if text.startswith(("http://", "https://")):
        return {} if "map" in text else {"name": ONLINE}
    cut = re.search(" @ ", text) or _BREAK.search(text)
    if not cut:
        return {"name": text} if text else {}
    name, address = text[: cut.start()], text[cut.end() :]
    if cut[0] == " (":
        address = address.replace(")", "", 1)
    return {"name": name, "address": text if _HOUSE_NUMBER.match(name) else address}


def earlier_wording(given: VenueData) -> VenueData | None:
    """Return the wording that an imported line carries, unless it has since been renamed."""
    written = given.metadata.get(AS_WRITTEN)
    if not isinstance(written, dict) or not all(map(_is_field, written.items())):
        return None
    earlier = replace(given, **written)
    said = f"{earlier.name} {earlier.address} {ONLINE} {UNNAMED}"
    is_kept = "name" in given.assumed or all(x in fold(said) for x in fold(given.name).split())
    return earlier if is_kept else None


def _is_field(entry: tuple[str, Any]) -> bool:
    name, value = entry
    kind = float if name in ("latitude", "longitude") else str
    return name in IDENTIFYING and (isinstance(value, kind) or (value is None and name != "name"))
