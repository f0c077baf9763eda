"""A CSV file as people save it: any separator, a title above the header, headings in any language.

The headings' words are in the word lists, in a section for each kind of table.
"""

from __future__ import annotations

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass
from io import StringIO
from itertools import islice

from w3lib.encoding import html_to_unicode, resolve_encoding

from eventcrawl.model.failures import Cause, CrawlError
from eventcrawl.parsing import words
from eventcrawl.parsing.text import clean, fold, shorten

MAX_BYTES = 50 * 1024 * 1024
MAX_TITLE_ROWS = 20

_SEPARATORS = ",;\t|"
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_REMARK = re.compile(r"\(.*?\)|\[.*?\]")  # "Start (24 h)"
_ESCAPED_FORMULA = re.compile(r"'(?=\s*[=+\-@＝＋－＠])")


@dataclass(frozen=True, slots=True)
class SheetRow:
    line: int
    cells: dict[str, str]  # by column, without the empty ones
    problem: str = ""  # why its cells cannot be trusted


@dataclass(frozen=True, slots=True)
class Sheet:
    columns: list[str]
    rows: list[SheetRow]
    ignored: list[str]  # the headings that mean nothing


def sheet_text(content: bytes, name: str, encoding: str = "utf-8") -> str:
    """Return a file's text. Raise CrawlError unless it is in `encoding` or begins with a mark."""
    if len(content) > MAX_BYTES:
        raise CrawlError(Cause.TOO_LARGE, f"{name} is over {MAX_BYTES >> 20} MB; split it")
    if content.startswith(_WORKBOOKS):
        raise CrawlError(Cause.WRONG_FORMAT, f'{name} is a workbook; save it as "CSV UTF-8"')
    if not resolve_encoding(encoding):
        raise CrawlError(Cause.BAD_INPUT, f"{encoding!r} is no encoding such as windows-1252")
    text = html_to_unicode(f"text/csv; charset={encoding}", content)[1]
    if wrong := re.search("[\ufffd\x00]" if "\ufffd".encode() not in content else "\x00", text):
        line = len(text[: wrong.end()].splitlines())
        fix = 'save it as "CSV UTF-8", or give --encoding, such as windows-1252 or windows-1250'
        message = f"{name}, line {line}: the file is not {encoding.upper()}; {fix}"
        raise CrawlError(Cause.WRONG_FORMAT, message)
    return text


def read_sheet(text: str, name: str, section: str, needed: str) -> Sheet | None:
    """Return the table whose headings are in `section`, or None if no row heads a `needed` column.

    Raises CrawlError for a column that is there twice, and for a quotation that never ends.
    """
    known = {
        _letters(heading): column
        for column in words.keys(section)
        for heading in (*words.listed(section, column), column)
    }
    found = [
        (len({*columns} - {None}), -line, separator, columns, cells)
        for separator in _SEPARATORS
        for line, cells in _first_rows(text, separator)
        if needed in (columns := [known.get(_letters(cell)) for cell in cells])
    ]
    if not found:
        return None
    _, line, separator, columns, headings = max(found, key=lambda each: each[:2])
    columns = _each_once(columns, headings, f"{name}, line {-line}")
    rows = [
        _row(number, cells, columns, separator)
        for number, cells in _records(text, separator, name)
        if number > -line and cells != headings and not _is_blank(cells, columns)
    ]
    pairs = zip(headings, columns, strict=True)
    ignored = [shorten(heading, 40) for heading, column in pairs if heading and not column]
    return Sheet(list(filter(None, columns)), rows, ignored)


def _letters(heading: str) -> str:
    return fold(_REMARK.sub("", heading[:100])).replace(" ", "")


def _each_once(columns: list[str | None], headings: list[str], place: str) -> list[str | None]:
    """Of several headings for one column, keep the one that is its own name."""
    kept = list(columns)
    for column in filter(None, columns):
        twins = [at for at, each in enumerate(columns) if each == column]
        exact = [at for at in twins if _letters(headings[at]) == _letters(column)]
        if len(exact or twins) > 1:
            both = " and ".join(repr(shorten(headings[at], 40)) for at in (exact or twins)[:2])
            message = f"{place}: {both} are both the column {column}; rename one"
            raise CrawlError(Cause.BAD_INPUT, message)
        for at in set(twins) - set(exact or twins):
            kept[at] = None
    return kept


def _first_rows(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    lines = ((n, line) for n, line in enumerate(StringIO(text, None), 1) if line.strip())
    for number, line in islice(lines, MAX_TITLE_ROWS + 1):
        cells = next(csv.reader([line[:10_000]], delimiter=separator, skipinitialspace=True))
        yield number, [cell.strip() for cell in cells]


def _records(text: str, separator: str, name: str) -> Iterator[tuple[int, list[str]]]:
    """Yield each row with the line that it begins on."""
    # The row after the file's own is lost only in a quotation that never ends.
    reader = csv.reader(StringIO(text + "\n\0", None), delimiter=separator, skipinitialspace=True)
    number = 1
    try:
        for cells in reader:
            if cells == ["\0"]:
                return
            if cells and cells[-1].endswith("\0"):
                break
            yield number, [cell.strip() for cell in cells]
            number = reader.line_num + 1
    except csv.Error:
        pass
    problem = 'a cell begins with " and does not end with one, or is too long'
    raise CrawlError(Cause.WRONG_FORMAT, f"{name}, line {number}: {problem}")


def _is_blank(cells: list[str], columns: list[str | None]) -> bool:
    """Whether a row is empty, or is a comment: one cell that begins with # and a space."""
    filled = list(filter(clean, cells))
    return not filled or (cells[0].startswith("# ") and (len(filled) == 1 or len(columns) == 1))


def _row(line: int, cells: list[str], columns: list[str | None], separator: str) -> SheetRow:
    values = {
        column: cell[1:] if _ESCAPED_FORMULA.match(cell) else cell
        for column, cell in zip(columns, cells, strict=False)
        if column and clean(cell)
    }
    if any(cells[len(columns) :]):
        fix = f"put quotes around a cell that holds {separator!r}"
        return SheetRow(line, values, f"it has more cells than there are headings; {fix}")
    return SheetRow(line, values)
