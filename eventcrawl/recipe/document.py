"""A YAML file as plain data, with the line of every key."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from importlib.resources.abc import Traversable
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError
from ruamel.yaml.nodes import MappingNode, Node, ScalarNode, SequenceNode

from eventcrawl.model.failures import Cause, CrawlError
from eventcrawl.parsing.text import shorten
from eventcrawl.recipe.block import spell_key

MAX_BYTES = 256 * 1024
MAX_VALUES = 20_000
MAX_DEPTH = 30

_NO_BREAK = "this line has a no-break space, as web pages give; type a plain one"
_COMMA = "write a list as [a, b], and put quotes around a text that has a comma"
_CURLED = re.compile("[“„‘][^“”‘’]*[”“’]")

Path = tuple[str | int, ...]


@dataclass(frozen=True)
class RecipeProblem:
    path: Path
    message: str


def suggestion(word: object, known: Iterable[str]) -> str:
    """End a message about an unknown word with the nearest known one, or with all of them."""
    options = sorted(known)
    if close := get_close_matches(spell_key(word), options, n=1):
        return f"did you mean {close[0]}?"
    return f"use one of {', '.join(options)}" if options else "none is defined"


@dataclass
class Document:
    """A parsed file. Reading anything but a YAML mapping within limits raises CrawlError."""

    name: str
    data: dict[str, Any] = field(default_factory=dict)
    lines: dict[Path, int] = field(default_factory=dict)
    _values: int = 0

    @classmethod
    def read(cls, file: Traversable) -> Document:
        try:
            with file.open("rb") as stream:
                return cls.parse(stream.read(MAX_BYTES + 1), str(file))
        except OSError as error:
            raise CrawlError(Cause.BAD_RECIPE, f"{file}: {error.strerror}") from None

    @classmethod
    def parse(cls, content: bytes, name: str) -> Document:
        document = cls(name)
        if len(content) > MAX_BYTES:
            raise document._error(1, f"the file is over {MAX_BYTES >> 10} KB")
        try:
            root = YAML(typ="safe", pure=True).compose(content)
        except YAMLError as error:
            raise document._syntax_error(error, content) from None
        except RecursionError:
            raise document._error(1, f"it nests over {MAX_DEPTH} deep") from None
        if not isinstance(root, MappingNode):
            raise document._error(1, "expected lines of the form `key: value`")
        document.data = document._value(root, ())
        return document

    def line_of(self, path: Path) -> int | None:
        return self.lines.get(tuple(map(spell_key, path)))

    def _value(self, node: Node, path: Path) -> Any:
        """Convert a node. Aliases count toward the limits, so a small file cannot fill memory."""
        line = node.start_mark.line + 1
        self._values += 1
        if self._values > MAX_VALUES or len(path) > MAX_DEPTH:
            raise self._error(
                line, f"over {MAX_VALUES} values or {MAX_DEPTH} levels, aliases counted"
            )
        self.lines.setdefault(path, line)
        if isinstance(node, SequenceNode):
            return [self._value(item, (*path, str(n))) for n, item in enumerate(node.value)]
        return self._mapping(node, path) if isinstance(node, MappingNode) else _scalar(node)

    def _mapping(self, node: MappingNode, path: Path) -> dict[str, Any]:
        merged: dict[str, Any] = {}
        own: dict[str, Any] = {}
        for key, value in node.value:
            line = key.start_mark.line + 1
            is_bare = node.flow_style and value.value == "" and not value.style
            if is_bare and len(node.value) > 1:
                raise self._error(line, f"{shorten(str(key.value))} has no value; {_COMMA}")
            if is_bare or not isinstance(key.value, str):
                raise self._error(line, 'put quotes around a placeholder, as in "{item.title}"')
            if "\xa0" in key.value:
                raise self._error(line, _NO_BREAK)
            if _is_curled(value) and key.value not in ("name", "description", "terms"):
                raise self._error(line, 'YAML takes curly quotes as text; type straight ones: "')
            if key.value in own:
                raise self._error(line, f"{key.value} is given twice; remove one")
            if key.value == "<<":
                for shared in value.value if isinstance(value, SequenceNode) else [value]:
                    if not isinstance(inner := self._value(shared, (*path, "<<")), dict):
                        raise self._error(line, "<< takes a mapping")
                    merged = inner | merged
            else:
                self.lines[*path, spell_key(key.value)] = line
                own[key.value] = self._value(value, (*path, spell_key(key.value)))
        return merged | own

    def _syntax_error(self, error: YAMLError, content: bytes) -> CrawlError:
        mark = getattr(error, "problem_mark", None)
        if mark is None:
            return self._error(1, "the file is not UTF-8 text; save it as UTF-8")
        problem = str(getattr(error, "problem", ""))
        written = b"".join(content.splitlines()[mark.line : mark.line + 1])
        if b"\t" in written:
            return self._error(mark.line + 1, "YAML cannot take a tab here; use spaces")
        if written.startswith(b"```"):
            return self._error(mark.line + 1, "remove the ``` lines around the text")
        lines = content.splitlines()[: mark.line + 1]
        for number, line in enumerate(lines, 1):
            if re.match(rb"[ \w-]*:?\xc2\xa0", line):
                return self._error(number, _NO_BREAK)
        return self._error(
            mark.line + 1,
            f"{shorten(problem)}; check the indentation, and quote values that hold {{, : or #",
        )

    def _error(self, line: int, message: str) -> CrawlError:
        return CrawlError(Cause.BAD_RECIPE, f"{self.name}:{line}: {message}")


def describe_problems(
    problems: Iterable[RecipeProblem], documents: Sequence[Document]
) -> list[str]:
    """Return each problem as `file:line: key: fix`."""
    return [
        f"{place_of(x.path, documents)}: {'.'.join(map(str, x.path)) or 'the file'}: {x.message}"
        for x in problems
    ]


def place_of(path: Path, documents: Sequence[Document]) -> str:
    """Return the `file:line` of a key, or of the nearest above it, in the first file to have it."""
    places = (
        f"{document.name}:{line}"
        for length in range(len(path), -1, -1)
        for document in documents
        if (line := document.line_of(path[:length]))
    )
    return next(places, documents[0].name)


def _is_curled(node: Node) -> bool:
    return isinstance(node, ScalarNode) and not node.style and bool(_CURLED.fullmatch(node.value))


def _scalar(node: Node) -> Any:
    """Convert a scalar. Only plain decimals are numbers, not dates, `NO`, `19:30` or `007`."""
    text, kind = node.value, str(node.tag).rpartition(":")[2]
    if kind == "null":
        return None
    if kind == "bool":
        return text.lower() in ("true", "yes", "on")
    if kind == "int" and text.lstrip("-").isdecimal() and len(text) < 30 and str(int(text)) == text:
        return int(text)
    if kind == "float" and text.lstrip("-").replace(".", "", 1).isdecimal():
        return float(text)
    return text
