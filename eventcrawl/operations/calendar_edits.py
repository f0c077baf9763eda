"""Read, check and save the calendar file's text. `curation/editing.py` makes the changes."""

from __future__ import annotations

from contextlib import suppress
from datetime import datetime
from pathlib import Path
from threading import Lock

from eventcrawl.curation.calendar_file import (
    CalendarError,
    CalendarFile,
    load_calendar,
    parse_document,
    read_document,
)
from eventcrawl.exporters.files import write_atomically
from eventcrawl.model.failures import Cause, CrawlError
from eventcrawl.recipe.document import MAX_BYTES
from eventcrawl.storage.sql.encoding import digest
from eventcrawl.storage.store import Store

_saving = Lock()


def calendar_text(store: Store) -> str:
    """Return the file as it is, even if broken, or "" if it is yet to be made."""
    path = _path(store)
    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
        if len(content) <= MAX_BYTES:
            return content.decode()
        problem = f"the file is over {MAX_BYTES >> 10} KB"
    except FileNotFoundError:
        return ""
    except OSError as error:
        problem = str(error.strerror)
    except UnicodeError:
        problem = "the file is not UTF-8 text; save it as UTF-8"
    raise CalendarError([f"{path}: {problem}"])


def version_of(text: str) -> str:
    """Return what a form carries, so that `save_calendar` notices another's edit."""
    return digest(text)


def check_calendar(store: Store, text: str) -> CalendarFile:
    """Return what a text would say as the calendar file, or raise CalendarError.

    Whoever typed it may have no shell, so it can name no new file outside the calendar's folder.
    """
    path = _path(store)
    named: list[Path] = []
    with suppress(CalendarError):
        load_calendar(read_document(path), named)
    return load_calendar(parse_document(text, str(path)), within=(path.parent, *named))


def save_calendar(store: Store, text: str, now: datetime, *, version: str) -> CalendarFile:
    """Check a text, write it and put it in force. If it is refused, nothing has changed.

    `version` is that of the text which was edited.
    """
    calendar = check_calendar(store, text)
    with _saving:
        if version_of(calendar_text(store)) != version:
            message = "the calendar file has changed since you opened it; open it again"
            raise CrawlError(Cause.BAD_INPUT, message)
        write_atomically(_path(store), [text])
        store.curator.follow(now)
    return calendar


def _path(store: Store) -> Path:
    if store.curator.path is None:
        raise CrawlError(Cause.BAD_INPUT, "there is no calendar file; set EVENTCRAWL_CALENDAR")
    return store.curator.path
