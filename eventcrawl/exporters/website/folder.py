"""Replacing the files of a published folder, and none but those that an earlier run wrote."""

from __future__ import annotations

import fcntl
import os
import shutil
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from pydantic import BaseModel, ValidationError, field_validator

from eventcrawl.exporters.files import write_atomically
from eventcrawl.model.failures import Cause, CrawlError

MANIFEST = ".eventcrawl-files.json"
_DRAFTS = ".eventcrawl-drafts"


class Manifest(BaseModel):
    """What was last published. A host may serve it, so it holds nothing that the pages do not."""

    files: list[str] = []
    endings: dict[int, int] = {}
    """How many events end at each instant, in epoch seconds."""

    @field_validator("files")
    @classmethod
    def _stay_inside(cls, names: list[str]) -> list[str]:
        if any({"", ".."}.intersection(name.split("/")) for name in names):
            raise ValueError("a path leaves the folder")
        return names


class FileCounts(NamedTuple):
    total: int
    written: int
    removed: int


class PublishedFolder:
    """A folder that this process alone is publishing to; see `open_folder`."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._checked = {""}
        try:
            self.before = Manifest.model_validate_json((path / MANIFEST).read_bytes())
        except FileNotFoundError:
            self.before = Manifest()
        except ValidationError:
            message = f"{path / MANIFEST} is damaged; restore it, or publish to an empty folder"
            raise CrawlError(Cause.FEED, message) from None

    def replace(
        self, files: Iterable[tuple[str, str]], endings: dict[int, int], optional: Collection[str]
    ) -> FileCounts:
        """Put the (name, text) pairs in place in their order, then remove the files that are gone.

        Nothing changes until every file is drafted, and a file with the same text is left alone.
        Somebody else's file under one of the names is an error, unless the name is `optional`.
        """
        owned, drafts = set(self.before.files), self._path / _DRAFTS
        names, changed = list[str](), list[str]()
        shutil.rmtree(drafts, ignore_errors=True)  # of a run that was killed
        drafts.mkdir()
        try:
            for name, text in files:
                self._check_parents(name)
                target, body = f"{self._path}/{name}", text.encode()
                if name not in owned and os.path.lexists(target):
                    if name in optional:
                        continue
                    raise _in_the_way(target)
                names.append(name)
                if name not in owned or not _holds(target, body):
                    with open(f"{drafts}/{len(changed)}", "wb") as draft:  # noqa: PTH123
                        draft.write(body)
                    changed.append(name)
            gone = owned.difference(names)
            for name in gone:
                self._check_parents(name)
            # Claimed first, so that the run after a killed one knows the new files as its own.
            self._record(Manifest(files=[*names, *gone], endings=self.before.endings))
            for folder in {name.rpartition("/")[0] for name in changed}:
                (self._path / folder).mkdir(parents=True, exist_ok=True)
            for number, name in enumerate(changed):
                os.replace(f"{drafts}/{number}", f"{self._path}/{name}")  # noqa: PTH105
        finally:
            shutil.rmtree(drafts, ignore_errors=True)
        self._remove(gone)
        self._record(Manifest(files=names, endings=endings))
        return FileCounts(len(names), len(changed), len(gone))

    def _check_parents(self, name: str) -> None:
        """Refuse a link or a file where a subfolder belongs."""
        folder = name.rpartition("/")[0]
        if folder not in self._checked:
            self._check_parents(folder)
            path = self._path / folder
            if path.is_symlink() or (path.exists() and not path.is_dir()):
                raise _in_the_way(str(path))
            self._checked.add(folder)

    def _remove(self, names: Collection[str]) -> None:
        for name in names:
            (self._path / name).unlink(missing_ok=True)
        folders = {folder for name in names for folder in PurePosixPath(name).parents[:-1]}
        for folder in sorted(folders, reverse=True):
            with suppress(OSError):  # it still holds something
                (self._path / folder).rmdir()

    def _record(self, manifest: Manifest) -> None:
        write_atomically(self._path / MANIFEST, [manifest.model_dump_json()])


@contextmanager
def open_folder(path: Path) -> Iterator[PublishedFolder]:
    """Make the folder if need be, and wait for any other run that is publishing to it."""
    try:
        if path.exists() and not path.is_dir():
            raise CrawlError(Cause.BAD_INPUT, f"{path} is a file; name a folder to publish to")
        path.mkdir(parents=True, exist_ok=True)
        lock = os.open(path, os.O_RDONLY)
        try:
            fcntl.flock(lock, fcntl.LOCK_EX)
            yield PublishedFolder(path)
        finally:
            os.close(lock)
    except OSError as error:
        raise CrawlError(Cause.FEED, f"cannot publish to {path}: {error.strerror}") from None


def _holds(path: str, body: bytes) -> bool:
    with suppress(FileNotFoundError), open(path, "rb") as file:  # noqa: PTH123
        return file.read() == body
    return False


def _in_the_way(path: str) -> CrawlError:
    return CrawlError(
        Cause.FEED,
        f"{path} is in the way, and `publish` did not write it; move it, or use another folder."
        " Nothing was changed",
    )
