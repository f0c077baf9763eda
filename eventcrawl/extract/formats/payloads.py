"""The data that a page carries for its own scripts, in the ways that frameworks embed it."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

from eventcrawl.extract.formats.loose_json import MAX_DEPTH, load_block, load_literal, too_deep
from eventcrawl.extract.page import Page

MAX_LITERALS = 5000  # of one script
MAX_FAILED_LITERALS = 100

_DECODER = json.JSONDecoder(strict=False)
_DATED = re.compile(r"20\d\d(?:-\d|/\d|[01]\d[0-3]\d(?:T|\d{4}\b|\b))|1[5-9]\d{8}|\.20\d\d| 20\d\d")
_STRING = r""""(?:[^"\\]++|\\.)*+"|'(?:[^'\\\n]++|\\.)*+'"""
_FLIGHT = re.compile(rf"__next_f\.push\(\[1, ?({_STRING})", re.S)
_FLIGHT_ROW = re.compile(r"[0-9a-f]*+:(?:T([0-9a-f]{1,7}),)?")
_PARSED = re.compile(rf"JSON\.parse\(\s*+({_STRING})", re.S)
_JS_ESCAPE = re.compile(r"\\(?:x([0-9a-fA-F]{2})|u([0-9a-fA-F]{4})|(.))", re.S)
_LITERAL = re.compile(r"""(?:[=(:,]|\breturn)\s*+((?:\[\s*+){0,3}\{\s*+["']?[\w$@-]++["']?\s*+:)""")
_TOKEN = re.compile(rf"{_STRING}|//[^\n]*+|/\*.*?(?:\*/|\Z)|[\[\]{{}}\"']", re.S)
_NUXT = re.compile(r"__NUXT__ ?= ?\(function ?\(([\w$, ]*+)\)")
_NUXT_NAME = re.compile(rf"{_STRING}|[\w$]++(?!:)", re.S)
_NUXT_ARGUMENT = re.compile(rf"""(?:{_STRING}|[^,"']++)++""", re.S)
_ATTRIBUTE = re.compile(r"""=(?:"\s*+\[?\{&(?:quot|#0?34|#x22);|'\s*+\[?\{")""")
_ATTRIBUTE_NAME = re.compile(r"[\s\"']([:@\w.-]{1,60})$")


def payloads(page: Page) -> Iterator[tuple[str, Any]]:
    """Yield each piece of data that may hold dates, with the name that the page gives it."""
    flight: list[str] = []
    for script in page.tree.css("script:not([src])"):
        kind, text = (script.attributes.get("type") or "").lower(), script.text()
        if "__next_f.push" in text[:200]:
            flight += map(_unquote, _FLIGHT.findall(text))
        elif "ld+json" in kind or not _DATED.search(text):
            continue
        elif "json" in kind:
            is_nuxt = script.id == "__NUXT_DATA__" or "data-nuxt-data" in script.attributes
            for value in load_block(text):
                yield script.id or "", _unpack_devalue(value) if is_nuxt else value
        else:
            yield from islice(_literals(_without_nuxt_names(text)), MAX_LITERALS)
            for quoted in _PARSED.findall(text):
                yield "", load_block(_unquote(quoted))
    yield from _flight_rows("".join(flight))
    yield from _attributes(page)


def _attributes(page: Page) -> Iterator[tuple[str, Any]]:
    before = (page.text[max(0, m.start() - 61) : m.start()] for m in _ATTRIBUTE.finditer(page.text))
    names = dict.fromkeys(
        match[1].lower() for match in map(_ATTRIBUTE_NAME.search, before) if match
    )
    for name in list(names)[:20]:
        escaped = "".join(c if c.isalpha() else f"\\{ord(c):x} " for c in name)
        for element in page.tree.css(f"[{escaped}]"):
            if _DATED.search(text := element.attributes.get(name) or ""):
                for value in load_block(text):
                    yield name, _unpack_astro(value) if element.tag == "astro-island" else value


def _flight_rows(stream: str) -> Iterator[tuple[str, Any]]:
    """Read a Next.js stream: a row is `id:JSON` to the line's end, or `id:T<bytes>,text`."""
    data = stream.encode(errors="replace").decode("latin-1")  # so that positions count bytes
    position = 0
    while position < len(data):
        row = _FLIGHT_ROW.match(data, position)
        if row and row[1]:
            position = row.end() + int(row[1], 16)
            continue
        end = data.find("\n", position) + 1 or len(data)
        if row and data.startswith(("[", "{"), row.end()) and _DATED.search(data, row.end(), end):
            text = data[row.end() : end].encode("latin-1").decode(errors="replace")
            yield "", load_block(text.replace('"$D', '"').replace('"$undefined"', "null"))
        position = end


def _literals(script: str) -> Iterator[tuple[str, Any]]:
    position = failures = 0
    while failures < MAX_FAILED_LITERALS and (found := _LITERAL.search(script, position)):
        start = found.start(1)
        value, position = None, start + 1
        if found[1].rstrip(": ").endswith('"'):
            try:
                value, position = _DECODER.raw_decode(script, start)
            except (ValueError, RecursionError):
                failures += 1
        if value is None:
            end = _end_of_literal(script, start)
            if end is None:
                return
            literal = script[start:end]
            if _DATED.search(literal) and (value := load_literal(literal)) is None:
                failures += 1  # code, such as a widget's options, though there may be data inside
            else:
                position = end
        if value is not None:
            yield script[max(0, found.start() - 30) : found.start()].rpartition(";")[2], value


def _end_of_literal(script: str, start: int) -> int | None:
    depth = 0
    for token in _TOKEN.finditer(script, start):
        if token[0] in ("[", "{"):
            depth += 1
        elif token[0] in ("]", "}") and (depth := depth - 1) == 0:
            return token.end()
        elif token[0] in ('"', "'"):  # a quote that nothing closes
            break
    return None


def _without_nuxt_names(script: str) -> str:
    """Write back in place the repeated values that Nuxt 2 passes as a function's arguments."""
    header = _NUXT.search(script)
    end = header and _end_of_literal(script, header.end())
    if not header or not end:
        return script
    call, arguments, position = script[end:].lstrip(")(").rstrip("); \n"), [], 0
    while argument := _NUXT_ARGUMENT.match(call, position):
        arguments.append(argument[0])
        position = argument.end() + 1
        if call[argument.end() : position] != ",":
            break
    values = dict(zip(header[1].replace(" ", "").split(","), arguments, strict=False))
    values = {name: "null" if text == "void 0" else text for name, text in values.items()}
    values = {name: text if len(text) < 300 else "null" for name, text in values.items()}
    return _NUXT_NAME.sub(lambda word: values.get(word[0], word[0]), script[header.end() : end])


def _unquote(literal: str) -> str:
    def character(escape: re.Match[str]) -> str:
        if code := escape[1] or escape[2]:
            return chr(int(code, 16))
        return {"n": "\n", "t": "\t", "r": "\r"}.get(escape[3], escape[3])

    try:
        return str(json.loads(literal, strict=False))
    except ValueError:
        return _JS_ESCAPE.sub(character, literal[1:-1])


def _unpack_devalue(table: Any) -> Any:
    """Unpack the flat table of Nuxt 3 and SvelteKit, whose members are indexes from root row 0.

    A row that is used twice becomes one shared object, and a cycle ends in None.
    """
    done: dict[int, Any] = {}

    def value_at(index: Any, depth: int) -> Any:
        if type(index) is not int or not 0 <= index < len(table):
            return None
        if depth > MAX_DEPTH:
            raise too_deep()
        if index not in done:
            done[index] = None
            done[index] = unpacked(table[index], depth + 1)
        return done[index]

    def unpacked(row: Any, depth: int) -> Any:
        if isinstance(row, dict):
            return {key: value_at(index, depth) for key, index in row.items()}
        if not isinstance(row, list):
            return row
        if len(row) == 2 and isinstance(row[0], str):  # ["Date", text] or ["Reactive", index]
            return row[1] if isinstance(row[1], str) else value_at(row[1], depth)
        return [value_at(index, depth) for index in row]

    return value_at(0, 0) if isinstance(table, list) else table


def _unpack_astro(value: Any, depth: int = 0) -> Any:
    """Unpack an Astro island's properties, each of which is written as [kind, value]."""
    if depth > MAX_DEPTH:
        raise too_deep()
    if isinstance(value, dict):
        return {key: _unpack_astro(inner, depth + 1) for key, inner in value.items()}
    if not isinstance(value, list):
        return value
    if len(value) == 2 and type(value[0]) is int:
        return _unpack_astro(value[1], depth + 1)
    return [_unpack_astro(inner, depth + 1) for inner in value] if value != [0] else None
