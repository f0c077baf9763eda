"""Export lines as JSON: one a line, or one array."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

_encode = json.JSONEncoder(ensure_ascii=False).encode
# Markup, terminal controls, what some readers take for a line end, and what UTF-8 cannot hold.
_ESCAPED = re.compile("[<>\x7f-\x9f\u2028\u2029\ud800-\udfff]")


def dumps(value: Any) -> str:
    """Return one line of JSON that is also safe inside a `<script>` element."""
    return _ESCAPED.sub(lambda match: f"\\u{ord(match[0]):04x}", _encode(value))


def write_lines(events: Iterable[dict[str, Any]]) -> Iterator[str]:
    for event in events:
        yield dumps(event) + "\n"


def write_array(values: Iterable[dict[str, Any]]) -> Iterator[str]:
    yield "["
    separator = "\n"
    for value in values:
        yield separator + dumps(value)
        separator = ",\n"
    yield "\n]\n"
