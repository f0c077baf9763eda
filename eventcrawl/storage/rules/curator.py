"""Keep the rules in force in step with the calendar file and the recipes.

Events are derived by the stored rules alone, so a process that names no file changes nothing.
Reading YAML takes slow imports, which are made only when there is a file to read.
"""

from __future__ import annotations

import logging
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING, Any

from sqlalchemy import Connection

from eventcrawl.model.failures import CrawlError
from eventcrawl.recipe.catalog import Catalog, RecipeFile, at_path
from eventcrawl.storage.groups.derivation import read_priorities
from eventcrawl.storage.rules.rule_sets import (
    CALENDAR,
    RuleSet,
    digest_of,
    read_rule_sets,
    rules_in_force,
    save_rule_sets,
)
from eventcrawl.storage.rules.ruled_lines import ruled_otherwise

if TYPE_CHECKING:
    from eventcrawl.curation.calendar_file import CalendarFile
    from eventcrawl.recipe.document import Document
    from eventcrawl.recipe.loading import Loaded
    from eventcrawl.storage.store import Store

logger = logging.getLogger(__name__)

_Read = tuple[RuleSet, dict[str, Any]]
_Stamps = dict[Path, tuple[int, ...]]
_LAST_GOOD = "the last good rules stay in force"


class Curator:
    """Follows the files for one process.

    `calendar` is the last good calendar file that it read, and `problem` what is wrong with it now.
    """

    def __init__(self, store: Store, path: str | None = None, recipes: str | None = None) -> None:
        self._store = store
        self.path = Path(path).expanduser().absolute() if path else None
        self.calendar: CalendarFile | None = None
        self.problem: CrawlError | None = None
        self._catalog = Catalog(recipes)
        self._lock = Lock()
        self._seen: _Stamps = {}  # the calendar's files when they were last read
        self._unreadable: dict[str, int] = {}  # by source, the edit that broke its recipe
        self._logged: CrawlError | None = None

    def follow(self, now: datetime) -> CalendarFile | None:
        """Put edited rules in force, and return the calendar file if one is named.

        Raises CrawlError while that is broken. It is applied at the first call and after each
        edit, so that two servers with different files do not take turns.
        """
        self._catch_up(now)
        if self.problem:
            raise self.problem.with_traceback(None)
        return self.calendar

    def unnamed_file(self) -> str | None:
        """Return the calendar file whose rules are in force, if this process names none."""
        head = None if self.path else self._store.database.read(read_rule_sets).get(CALENDAR)
        return head.files[0] if head and head.digest else None

    def keep_up(self, now: datetime) -> None:
        """As `follow`, but a broken file is only logged, once."""
        self._catch_up(now)
        self._log_problem()

    def begin_crawl(self, loaded: Loaded, now: datetime) -> None:
        """Put a recipe's rules in force, and a later edit of the calendar file that is in force.

        A crawl may run where there is only an old copy, and so never applies another file.
        """
        stored = self._store.database.read(read_rule_sets)
        read = []
        if loaded.documents[0].lines:  # it is a file, and was not made up for an address
            read.append(_read_recipe(loaded.recipe.slug, loaded.data, loaded.documents))
        head = stored.get(CALENDAR)
        if self.path and (head is None or (head.files[0] == str(self.path) and _is_edited(head))):
            read += self._read_calendar(self.path)[1]
            self._log_problem()
        self._put_in_force(read, stored, now)

    def _catch_up(self, now: datetime) -> None:
        with self._lock:
            stored = self._store.database.read(read_rule_sets)
            read = [x for head in stored.values() if (x := self._edited_recipe(head))]
            read += self._unfollowed_recipes(stored)
            seen = self._seen
            if self.path and (not seen or seen != _stamps(seen)):
                seen, fresh = self._read_calendar(self.path)
                _warn_of_takeover(stored.get(CALENDAR), fresh)
                read += fresh
            self._put_in_force(read, stored, now)
            self._seen = seen

    def _log_problem(self) -> None:
        if self.problem and self.problem is not self._logged:
            logger.error("%s", self.problem)
        self._logged = self.problem

    def _read_calendar(self, path: Path) -> tuple[_Stamps, list[_Read]]:
        from eventcrawl.curation.calendar_file import CalendarRules, load_calendar, read_document

        seen = _stamps([path])
        named: list[Path] = []
        try:
            document = read_document(path)
            self.calendar, self.problem = load_calendar(document, named), None
        except CrawlError as error:
            self.problem = CrawlError(error.cause, f"{error}; {_LAST_GOOD}")
            return _stamps(named) | seen, []
        content = self.calendar.written(CalendarRules.model_fields)
        return _stamps(named) | seen, [_described(CALENDAR, content, [document], named)]

    def _edited_recipe(self, head: RuleSet) -> _Read | None:
        """A recipe that is gone or broken keeps its rules."""
        if head.owner == CALENDAR or not _is_edited(head):
            return None
        location = at_path(Path(head.files[0]))
        return location and self._read_again(head.owner, location, _changed_at(head.files))

    def _unfollowed_recipes(self, stored: dict[str, RuleSet]) -> list[_Read]:
        """Read those that no crawl has left here: after an upgrade, or once they have moved."""
        if not self._catalog.folders:
            return []
        slugs = self._store.database.read(read_priorities)
        lost = [x for x in slugs if x not in stored or not _changed_at(stored[x].files[:1])]
        recipes, read = self._catalog.recipes() if lost else {}, []
        for slug in lost:
            location = recipes.get(slug)
            if location and (slug in stored or _may_have_rules(location)):
                read.append(self._read_again(slug, location, _changed_at([str(location.file)])))
        return list(filter(None, read))

    def _read_again(self, slug: str, location: RecipeFile, changed_at: int) -> _Read | None:
        if location.shipped or changed_at == self._unreadable.get(slug):
            return None
        from eventcrawl.recipe.document import Document
        from eventcrawl.recipe.loading import merge_parents

        try:
            data, documents, _ = merge_parents(
                Document.read(location.file), location, self._catalog
            )
            fresh, content = _read_recipe(slug, data, documents)
        except CrawlError as error:
            self._unreadable[slug] = changed_at
            logger.warning("%s; %s", error, _LAST_GOOD)
            return None
        return replace(fresh, changed_at=changed_at), content

    def _put_in_force(self, read: list[_Read], stored: dict[str, RuleSet], now: datetime) -> None:
        def write(connection: Connection) -> None:
            before = read_rule_sets(connection)
            save_rule_sets(connection, news)
            if any(x.digest != getattr(before.get(x.owner), "digest", None) for x, _ in news):
                derivation = self._store.derivation(connection, now)
                changing = ruled_otherwise(connection, rules_in_force(connection))
                derivation.listings.affected.update(changing)
                derivation.run()

        if news := [(head, content) for head, content in read if head != stored.get(head.owner)]:
            self._store.database.write(write)


def _warn_of_takeover(before: RuleSet | None, read: list[_Read]) -> None:
    for head, _ in read:
        if before and before.files[0] != head.files[0] and before.digest != head.digest:
            logger.warning("The rules of %s replace those of %s", head.files[0], before.files[0])


def _may_have_rules(location: RecipeFile) -> bool:
    """Spare most recipes the parsing, and a reader of the database the write."""
    with suppress(OSError):
        return bool(re.search(rb"(?i)\b(rules|tags)\W*:", location.file.read_bytes()))
    return False


def _read_recipe(slug: str, data: dict[str, Any], documents: Sequence[Document]) -> _Read:
    from eventcrawl.curation.calendar_file import source_rules

    rules = source_rules(data, documents)
    return _described(slug, rules.written(type(rules).model_fields) if rules else {}, documents, [])


def _described(
    owner: str, content: dict[str, Any], documents: Sequence[Document], named: list[Path]
) -> _Read:
    from eventcrawl.recipe.document import place_of

    files = [
        str(Path(file).absolute()) for file in (*(x.name for x in documents), *map(str, named))
    ]
    head = RuleSet(
        owner=owner,
        files=files,
        changed_at=_changed_at(files),
        places=[place_of(("rules", n), documents) for n in range(len(content.get("rules", ())))],
        digest=digest_of(content),
    )
    return head, content


def _stamps(files: Iterable[Path]) -> _Stamps:
    return {file: _stamp(file) for file in files}


def _stamp(file: Path) -> tuple[int, ...]:
    """Return when a file was last written or moved there, and what else tells it from another."""
    with suppress(OSError, ValueError):
        status = file.stat()
        return status.st_ctime_ns, status.st_mtime_ns, status.st_size, status.st_ino
    return (0,)


def _changed_at(files: Iterable[str]) -> int:
    return max(_stamp(Path(file))[0] for file in files)


def _is_edited(head: RuleSet) -> bool:
    return _changed_at(head.files) > head.changed_at
