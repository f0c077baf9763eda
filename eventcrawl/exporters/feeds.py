"""Where Scrapy's feeds go, such that a write that fails is noticed and spoils no later run."""

from __future__ import annotations

import os
from pathlib import Path
from typing import IO

from scrapy import Spider
from scrapy.extensions.feedexport import FileFeedStorage, StdoutFeedStorage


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
