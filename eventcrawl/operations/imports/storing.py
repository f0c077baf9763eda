"""Storing the entries of a spreadsheet or an iCalendar file, and ending what it no longer holds."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable

from eventcrawl.identity.ids import line_id
from eventcrawl.model.failures import Rejected
from eventcrawl.operations.import_run import Importer
from eventcrawl.operations.imports.reading import EventFile, FileEntry
from eventcrawl.storage.listings.series import (
    KeptSeries,
    series_of,
    store_series,
    withdraw_named,
    withdraw_others,
)

_FIXES = {
    "no_city": "give its town, or --city for the whole file",
    "no_timezone": "give its timezone, or --timezone or --country for the whole file",
}
_SKIPPED = {"private": "private", "withdrawn": "gone"}


class FileImporter(Importer):
    """`counts` also has the `series` that are kept, and the dates `withdrawn`."""

    def load_file(self, file: EventFile, *, replace: bool, on_note: Callable[[str], None]) -> None:
        """Store the entries, and end the series that a file of this name had and this one lacks.

        With `replace`, all else that was imported for its sources is withdrawn too. If any entry is
        bad, nothing is taken for missing.
        """
        self.ignored_keys.update(file.ignored)
        self._unlisted: defaultdict[str, set[str]] = defaultdict(set)
        with self._runs_closed():
            for entry in file.entries:
                self._take_entry(entry, on_note)
            self._write()
            for source, ids in self._unlisted.items():
                ids -= {x.external_id for entry in file.entries for x in entry.listings}
                self.counts["withdrawn"] += withdraw_named(
                    self._store, source, ids, self._context.now
                )
            self._end_missing(file.entries, replace, on_note)

    def _take_entry(self, entry: FileEntry, on_note: Callable[[str], None]) -> None:
        self.counts["rows"] += 1
        try:
            if entry.rejected:
                raise entry.rejected
            run = self._run_of(entry.source)
        except Rejected as rejected:
            if skipped := _SKIPPED.get(rejected.reason):
                self.counts[skipped] += 1
                if entry.external_id:
                    self._unlisted[entry.source].add(entry.external_id)
            else:
                worded = Rejected(rejected.reason, _FIXES.get(rejected.reason, rejected.detail))
                self._reject(entry.place, {"place": entry.place}, entry.source, worded)
            return
        run.report.counts["rows"] += 1
        if not entry.series:
            self.counts["without_id"] += not entry.has_id
            self._queue(run, entry.listings[0])
            return
        # A row that has begun to repeat was one listing before.
        replaces = [entry.series.id, *map(line_id, entry.listings)]
        self._write()
        written, withdrawn = store_series(
            self._store,
            entry.series,
            entry.listings,
            self._context.now,
            ends=entry.is_over,
            replaces=replaces,
        )
        self._tally(entry.listings, written)
        self.counts["withdrawn"] += withdrawn
        self.counts["past" if entry.is_over else "series"] += 1
        if not entry.is_over:
            on_note(f"{entry.series.title}: {_coming(entry)}")

    def _end_missing(
        self, entries: list[FileEntry], replace: bool, on_note: Callable[[str], None]
    ) -> None:
        held: dict[str, set[str]] = defaultdict(set)
        for entry in entries:
            held[entry.source].update(each.external_id for each in entry.listings)
        in_file = {(x.source, x.series.id) for x in entries if x.series}

        def is_missing(series: KeptSeries) -> bool:
            is_own = series.source in held or series.source == self._context.source
            was_here = series.definition.get("file") == self._name
            replaced = replace and series.source in held
            return (series.source, series.id) not in in_file and ((is_own and was_here) or replaced)

        missing = list(filter(is_missing, series_of(self._store)))
        if self.counts["bad"]:
            if missing or replace:
                on_note("What the file lacks stays on the calendar until it has no bad rows.")
            return
        now = self._context.now
        for series in missing:
            self.counts["withdrawn"] += store_series(self._store, series, [], now, ends=True)[1]
            on_note(f"{series.title}: ended, as it is no longer in the file")
        for source, ids in held.items() if replace else ():
            self.counts["withdrawn"] += withdraw_others(self._store, source, ids, now)


def _coming(entry: FileEntry) -> str:
    """Say enough of a series' dates for a person to see whether its rule was read as meant."""
    dates = sorted(entry.listings, key=lambda listing: listing.starts_at)
    if not dates:
        return "no date in the next 400 days; check its rule"
    shown = [x.local_start.strftime("%a %Y-%m-%d" + " %H:%M" * (not x.all_day)) for x in dates[:3]]
    return ", ".join(shown) + (f" and {len(dates) - 3:,} more" if dates[3:] else "")
