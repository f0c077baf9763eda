"""Scrapy's feeds, such that no scraped key and no failed write spoils a file unnoticed."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO, Any

from scrapy import Spider
from scrapy.exporters import JsonLinesItemExporter, XmlItemExporter
from scrapy.extensions.feedexport import FileFeedStorage, StdoutFeedStorage
from scrapy.utils.python import is_listlike


class FeedFile(FileFeedStorage):
    """When appending, begins on a new line: a full disk may have left half of one."""

    def open(self, spider: Spider) -> IO[bytes]:
        file = super().open(spider)
        if self.path.endswith((".jsonl", ".jl", ".jsonlines")) and file.seekable() and file.tell():
            with Path(self.path).open("rb") as old:
                old.seek(-1, os.SEEK_END)
                file.write(b"" if old.read() == b"\n" else b"\n")
        return file


class FeedPipe(StdoutFeedStorage):
    """Flushes before the run is judged, rather than as Python exits."""

    def store(self, file: IO[bytes]) -> None:
        try:
            file.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), file.fileno())  # Python would flush again
            raise


class LinesExporter(JsonLinesItemExporter):
    """A plain dict needs none of Scrapy's work on each field."""

    def export_item(self, item: Any) -> None:
        if type(item) is dict and self.fields_to_export is None:
            self.file.write((self.encoder.encode(item) + "\n").encode(self.encoding or "utf-8"))
        else:
            super().export_item(item)


class SafeXmlItemExporter(XmlItemExporter):
    """Scrapy writes a key as an element's name unchecked, and sources choose some keys."""

    def get_serialized_fields(self, *args: Any, **kwargs: Any) -> Iterable[tuple[str, Any]]:
        return _Elements(super().get_serialized_fields(*args, **kwargs)).items()


class _Elements:
    """Fields under names that XML allows. Not a dict, since two keys may get one name."""

    def __init__(self, fields: Iterable[tuple[Any, Any]]) -> None:
        self._fields = fields

    def items(self) -> Iterator[tuple[str, Any]]:
        for key, value in self._fields:
            yield re.sub(r"^(?![A-Za-z_])|[^\w.-]", "_", str(key), flags=re.ASCII), _nested(value)


def _nested(value: Any) -> Any:
    if hasattr(value, "items"):
        return _Elements(value.items())
    return [_nested(each) for each in value] if is_listlike(value) else value
