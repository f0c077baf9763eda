"""Publishing the calendar as a static website."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from eventcrawl.curation.calendar_file import CalendarFile
from eventcrawl.exporters.website.edition import Edition
from eventcrawl.exporters.website.folder import FileCounts, Manifest, open_folder
from eventcrawl.exporters.website.pages import OPTIONAL, website_files
from eventcrawl.lookups.credits import credited_services
from eventcrawl.model.failures import Cause, CrawlError
from eventcrawl.storage.events.calendar import EVERYTHING, snapshot
from eventcrawl.storage.listings.sources import source_names
from eventcrawl.storage.store import Store

LEAST_SHARE = 0.25
"""Of the published events that are not yet over; a calendar with fewer has suddenly emptied."""


@dataclass(frozen=True, slots=True)
class Publication:
    folder: Path
    events: int
    files: FileCounts
    warnings: list[str]

    def __str__(self) -> str:
        total, written, removed = self.files
        return (
            f"{self.events:,} event{'s' * (self.events != 1)} published to {self.folder}:"
            f" {total:,} files, of which {written:,} written; {removed:,} removed"
        )


def publish(store: Store, folder: Path, now: datetime, *, allow_empty: bool = False) -> Publication:
    """Write the website, or raise CrawlError and leave the folder as it was."""
    calendar = store.curator.follow(now) or CalendarFile()
    with open_folder(folder) as target:
        names, credited = source_names(store), credited_services(store)
        with snapshot(store) as state:
            events = state.events(EVERYTHING, now)
            edition = Edition(calendar, events, now=now, source_names=names, credited=credited)
            merged = state.merged_ids(now)
        if not allow_empty:
            _refuse_if_emptied(len(edition.shows), target.before, folder, now)
        endings = Counter(show.over for show in edition.shows)
        files = target.replace(website_files(edition, merged), endings, OPTIONAL)
    return Publication(folder, len(edition.shows), files, _warnings(edition))


def _refuse_if_emptied(count: int, before: Manifest, folder: Path, now: datetime) -> None:
    expected = sum(number for over, number in before.endings.items() if over > now.timestamp())
    if count < expected * LEAST_SHARE or (before.endings and not count):
        raise CrawlError(
            Cause.BAD_INPUT,
            f"the calendar has emptied, from {expected or sum(before.endings.values()):,} events"
            f" to {count:,}, so {folder} was left as it is. Check the database, the rules and"
            " `eventcrawl status`; if it is right, publish with --allow-empty",
        )


def _warnings(edition: Edition) -> list[str]:
    warnings = []
    if not edition.url:
        warnings.append(
            "the sitemap, RSS and link previews need the site's address; give it as `url` in the"
            " calendar file that EVENTCRAWL_CALENDAR names"
        )
    if not edition.language.is_translated:
        warnings.append(
            f"there are no words for the language {edition.language.code}, so only the dates are"
            " in it; put yours in words.toml, in the folder that `site: templates` names"
        )
    return warnings
