"""Writing a file atomically: readers see the old one or the new one, never a part."""

from __future__ import annotations

import os
import secrets
import shutil
from collections.abc import Iterable
from pathlib import Path

from eventcrawl.model.failures import Cause, CrawlError


def write_atomically(path: Path, chunks: Iterable[str]) -> None:
    """Replace a file with the chunks, or raise CrawlError and leave it as it was.

    The file keeps its permissions, a link is followed, and a pipe is written directly.
    """
    try:
        if path.exists() and not path.is_file():
            with path.open("w", encoding="utf-8", newline="") as file:
                file.writelines(chunks)
        else:
            _replace(path.resolve(), chunks)
    except OSError as error:
        raise CrawlError(Cause.FEED, f"cannot write {path}: {error.strerror}") from None


def _replace(path: Path, chunks: Iterable[str]) -> None:
    draft = path.with_name(f".{path.name[:40]}.{secrets.token_hex(6)}.tmp")
    file = draft.open("x", encoding="utf-8", newline="")
    try:
        with file:
            if path.exists():
                shutil.copymode(path, draft)
            file.writelines(chunks)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
