"""JSON and JavaScript literals as pages really hold them."""

from __future__ import annotations

import html
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from eventcrawl.model.failures import Cause, CrawlError

MAX_DEPTH = 200

_DECODER = json.JSONDecoder(strict=False)  # raw line breaks inside strings are common
_OPENING = re.compile(r"[\[{]")
_NEXT_VALUE = re.compile(r"[\s,;]*(?=[\[{])")
_BAD_ESCAPE = re.compile(r'(\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})|\\')
_STRING_LINE = re.compile(r'^([ \t]*"[\w@]+"[ \t]*:[ \t]*")(.*)(",?[ \t\r]*)$', re.MULTILINE)
_BARE_QUOTE = re.compile(r'(?<!\\)"')
_NO_COMMA = re.compile(r'(["}\]\d])([ \t\r]*\n[ \t]*"[\w@]+"[ \t]*:)')
_NO_VALUE = re.compile(r'("\s{0,9}:)\s{0,9}(?=[,}])')


def too_deep() -> CrawlError:
    return CrawlError(Cause.TOO_LARGE, f"the page's JSON is nested over {MAX_DEPTH} levels deep")


def load_block(text: str) -> list[Any]:
    """Return the values in a script that should be JSON, mending what templates get wrong."""
    text = text[:40].replace("<![CDATA[", "") + text[40:]
    opening = _OPENING.search(text)
    if not opening:
        return []
    text = text[opening.start() :]
    if values := _load_each(text):
        return values
    if '"' not in text:
        text = html.unescape(text)
    text = _mend(text)
    return _load_each(text) or [load_literal(text)]


def load_literal(script: str) -> Any:
    """Return the JSON or JavaScript object or array that `script` opens with, or None."""
    try:
        with suppress(ValueError):
            return _DECODER.raw_decode(script)[0]
        import chompjs

        return chompjs.parse_js_object(script, loader_kwargs={"strict": False})
    except ValueError:
        return None
    except RecursionError:
        raise too_deep() from None


def objects_in(data: Any) -> Iterator[dict[str, Any]]:
    """Yield every object in document order."""
    stack = [(data, 0)]
    while stack:
        value, depth = stack.pop()
        if depth > MAX_DEPTH:
            raise too_deep()
        if isinstance(value, dict):
            yield value
            value = value.values()
        elif not isinstance(value, list):
            continue
        stack += [(child, depth + 1) for child in reversed(value) if type(child) in (dict, list)]


def _load_each(text: str) -> list[Any]:
    values, position = [], 0
    try:
        while gap := _NEXT_VALUE.match(text, position):
            value, position = _DECODER.raw_decode(text, gap.end())
            values.append(value)
    except ValueError:
        pass
    except RecursionError:
        raise too_deep() from None
    return values


def _mend(text: str) -> str:
    text = _BAD_ESCAPE.sub(lambda match: match[1] or "", text)
    text = _STRING_LINE.sub(_escape_inner_quotes, text)
    return _NO_VALUE.sub(r"\1null", _NO_COMMA.sub(r"\1,\2", text))


def _escape_inner_quotes(line: re.Match[str]) -> str:
    if '":' in line[2]:  # several members on the line
        return line[0]
    return line[1] + _BARE_QUOTE.sub(r'\\"', line[2]) + line[3]
