"""Change one entry of the calendar file's text, and leave every other line as it was typed.

A comment belongs to the entry below it, and moves or goes with it. ruamel.yaml's round trip gives
it to the entry above, so lines are spliced here, and the result is read back to be sure of it.
"""

from __future__ import annotations

import io
import re
from collections.abc import Callable
from itertools import pairwise
from typing import Any, NamedTuple

from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError

from eventcrawl.curation.calendar_file import CalendarError, feed_key, parse_document
from eventcrawl.recipe.block import spell_key

_BOM = "\ufeff"
_NAME = "the calendar file"
_BY_TEXT = f"{_NAME} is laid out so that this cannot be changed alone; edit its text"
_FILLER = re.compile(r"\s*(#|$)|(---|\.\.\.)\s*(#|$)|%")


class _Entry(NamedTuple):
    """One key of a mapping, or one item of a list, whose `key` is None."""

    key: str | None
    value: Any
    above: list[str]  # its comments
    lines: list[str]
    below: list[str]  # blank lines, and comments that belong to no entry


_Change = Callable[[list[_Entry], str], None]  # given the entries and their indentation


def with_key(text: str, key: str, value: Any) -> str:
    """Set a key at the top of the file, such as `name` or `area`. None removes it."""
    return _edited(text, None, lambda all_, pad: _set(all_, pad, key, value, spell_key))


def with_feed(text: str, name: str, wanted: dict[str, Any] | None) -> str:
    """Add or replace a feed. None removes it."""
    return _edited(text, "feeds", lambda all_, pad: _set(all_, pad, name, wanted, feed_key))


def with_rule(text: str, rule: dict[str, Any] | None, position: int | None = None) -> str:
    """Replace the rule at a position, counted from 0, or add one at the end. None removes it."""

    def change(rules: list[_Entry], pad: str) -> None:
        _put(rules, pad, None if position is None else _checked(position, rules), None, rule)

    return _edited(text, "rules", change)


def with_rule_moved(text: str, position: int, to: int) -> str:
    def change(rules: list[_Entry], _: str) -> None:
        rules.insert(_checked(to, rules), rules.pop(_checked(position, rules)))

    return _edited(text, "rules", change)


def _checked(position: int, rules: list[_Entry]) -> int:
    if not 0 <= position < len(rules):
        raise CalendarError([f"{_NAME} has no rule {position + 1}"])
    return position


def _set(entries: list[_Entry], pad: str, key: str, value: Any, same: Callable[[str], str]) -> None:
    _put(entries, pad, _find(entries, key, same), key, value)


def _find(entries: list[_Entry], key: str, same: Callable[[str], str]) -> int | None:
    return next((n for n, x in enumerate(entries) if same(x.key or "") == same(key)), None)


def _put(entries: list[_Entry], pad: str, at: int | None, key: str | None, value: Any) -> None:
    """Replace an entry, keeping its comments, or add one. A value of None removes it."""
    if at is None:
        entries += [] if value is None else [_Entry(key, value, [], [_line(pad, key, value)], [])]
        return
    old = entries[at]
    if value is None:
        del entries[at]
        if at:
            entries[at - 1] = entries[at - 1]._replace(below=_joined(entries[at - 1], old))
    elif (key, value) != (old.key, old.value):
        first, *others = _comments(old.lines) or [""]
        above = old.above + [pad + comment for comment in others]
        line = f"{_line(pad, key, value)}  {first}".rstrip()
        entries[at] = _Entry(key, value, above, [line], old.below)


def _joined(before: _Entry, removed: _Entry) -> list[str]:
    return before.below + removed.below if any(map(str.strip, removed.below)) else before.below


def _edited(text: str, section: str | None, change: _Change) -> str:
    """Apply `change` to the top of the file, or to the entries of one of its keys."""
    plain = re.sub("\r\n?", "\n", text.removeprefix(_BOM))
    data = _data(plain)
    lines = _in_blocks(plain, data, section).removesuffix("\n").split("\n") if plain else []
    head, top, pad = _split(lines, data, "")
    try:
        if section is None:
            change(top, pad)
        else:
            _change_section(top, pad, section, change)
    except YAMLError:
        raise CalendarError([_BY_TEXT]) from None
    result = "".join(f"{line}\n" for line in head + _lines_of(top))
    if _data(result) != {entry.key: entry.value for entry in top}:
        raise CalendarError([_BY_TEXT])
    return _BOM * text.startswith(_BOM) + result.replace("\n", "\r\n" if "\r\n" in text else "\n")


def _change_section(top: list[_Entry], pad: str, section: str, change: _Change) -> None:
    if (at := _find(top, section, spell_key)) is None:
        at = len(top)
        top.append(_Entry(section, None, [], [f"{pad}{section}:"], []))
    old = top[at]
    if old.value and not isinstance(old.value, list if section == "rules" else dict):
        raise CalendarError([_BY_TEXT])
    title = re.sub(r":\s*(\[\s*\]|\{\s*\}|~|null)", ":", old.lines[0], count=1)
    head, entries, inner = _split(old.lines[1:], old.value or {}, pad + "  ")
    change(entries, inner)
    value = [x.value for x in entries] if section == "rules" else {x.key: x.value for x in entries}
    top[at] = old._replace(value=value or None, lines=[title, *head, *_lines_of(entries)])


def _split(lines: list[str], data: Any, pad: str) -> tuple[list[str], list[_Entry], str]:
    """Return what precedes the entries of a block, those, and their indentation or else `pad`."""
    filled = [n for n, line in enumerate(lines) if not _FILLER.match(line)]
    if not data:
        return [line for n, line in enumerate(lines) if n not in filled], [], pad
    pad = re.split(r"\S", lines[filled[0]])[0] if filled else pad
    opening = re.compile(pad + (r"-(\s|$)" if isinstance(data, list) else r"(?!-\s|-$)[^\s\]}]"))
    starts = [n for n in filled if opening.match(lines[n])]
    if len(starts) != len(data):
        raise CalendarError([_BY_TEXT])
    tops = []
    for top in starts:
        while top and re.match(rf" {{0,{len(pad)}}}#", lines[top - 1]):
            top -= 1
        tops.append(top)
    if not pad:
        tops[0] = starts[0]  # what opens the file is about all of it
    pairs = [(None, value) for value in data] if isinstance(data, list) else data.items()
    entries = []
    for (key, value), start, (top, end) in zip(
        pairs, starts, pairwise([*tops, len(lines)]), strict=True
    ):
        last = max(n for n in filled if n < end) + 1
        entries.append(_Entry(key, value, lines[top:start], lines[start:last], lines[last:end]))
    return lines[: tops[0]], entries, pad


def _lines_of(entries: list[_Entry]) -> list[str]:
    return [line for entry in entries for line in entry.above + entry.lines + entry.below]


def _data(text: str) -> dict[str, Any]:
    if all(map(_FILLER.match, text.split("\n"))):
        return {}
    return parse_document(text, _NAME).data


def _in_blocks(text: str, data: dict[str, Any], section: str | None) -> str:
    """Give each entry its own line, if the file or the section is in brackets, as JSON is."""
    if not data:
        return text
    yaml = YAML()
    yaml.preserve_quotes, yaml.width = True, 10**6
    yaml.indent(sequence=4, offset=2)
    tree = yaml.load(text)
    nodes = [tree, *(x for key, x in tree.items() if spell_key(key) == section and x)]
    bracketed = [node for node in nodes if hasattr(node, "fa") and node.fa.flow_style()]
    if not bracketed:
        return text
    for node in bracketed:
        node.fa.set_block_style()
    yaml.dump(tree, written := io.StringIO())
    return written.getvalue()


def _line(pad: str, key: str | None, value: Any) -> str:
    return pad + ("-" if key is None else f"{_inline(key)}:") + f" {_inline(value)}"


def _inline(value: Any) -> str:
    yaml = YAML()
    yaml.default_flow_style, yaml.width = True, 10**6
    yaml.representer.ignore_aliases = lambda _: True
    yaml.dump({"k": value}, written := io.StringIO())
    return written.getvalue().strip().removeprefix("{k: ").removesuffix("}")


def _comments(lines: list[str]) -> list[str]:
    """Return the comments among an entry's lines, which are what no token covers."""
    text = "\n".join(lines)
    tokens = list(YAML(typ="safe", pure=True).scan(text))
    gaps = (text[a.end_mark.index : b.start_mark.index] for a, b in pairwise(tokens))
    return [comment for gap in gaps for comment in re.findall("#.*", gap)]
