"""The signs that a page was misread: how far each shows, and what it tells an editor to check."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date, timedelta

from eventcrawl.extract.discovery import kind_of, names_a_page
from eventcrawl.extract.page import Page
from eventcrawl.extract.page_reader import Reading
from eventcrawl.extract.plain import PlainReading
from eventcrawl.extract.plain.lines import read_dated_lines, wording
from eventcrawl.extract.plain.outline import Effort, Outline
from eventcrawl.extract.plain.reconcile import has_guessed_year
from eventcrawl.extract.plain.row_checks import PlainRow
from eventcrawl.extract.plain.scanner import DateScanner
from eventcrawl.model.assessment import Concern, Doubt
from eventcrawl.model.context import Context
from eventcrawl.model.failures import CrawlError
from eventcrawl.model.listing import Listing
from eventcrawl.parsing.dates import clocks_in
from eventcrawl.parsing.text import fold, shorten

SMALL_HOURS = range(2, 7)
FEW = 3  # so many cases show a sign in full, however long the list
QUOTED = 60  # characters

_YEAR = timedelta(days=366)


@dataclass(frozen=True, slots=True)
class ErrorSign:
    """`name` is that of its weight. `strength` is above 0 and at most 1."""

    name: str
    strength: float
    doubt: Doubt


def signs_in_listings(listings: Sequence[Listing]) -> Iterator[ErrorSign]:
    """Yield what the listings show by themselves, whatever read them."""

    def titles(applies: Callable[[Listing], object]) -> list[str]:
        return [listing.title for listing in listings if applies(listing)]

    def is_a_heading(x: Listing) -> bool:
        return names_a_page(x.title) or wording.is_general(x.title)

    def is_cut_badly(x: Listing) -> bool:
        return bool(clocks_in(x.title)) or wording.is_unfinished(x.title)

    yield from _sign(
        "a heading for a title",
        "titles",
        titles(lambda x: is_a_heading(x) or wording.names_papers(x.title)),
        "“{}” looks like a heading of the page, not an event's title.",
        among=len(listings),
    )
    yield from _sign(
        "a title cut badly",
        "titles",
        titles(is_cut_badly),
        "“{}” looks like part of a line, not a whole title.",
        among=len(listings),
    )
    yield from _sign(
        "starts at night",
        "times",
        titles(lambda x: not x.all_day and x.local_start.hour in SMALL_HOURS),
        "“{}” starts in the small hours; the page may give the wrong time zone.",
        among=len(listings),
    )
    if all(x.all_day and not x.ends_at for x in listings):
        said = "No event has a time of day, so all would be listed as all-day."
        yield ErrorSign("no times", 1, Doubt("times", said))


def signs_on_page(reading: Reading, page: Page, context: Context) -> Iterator[ErrorSign]:
    """Yield what shows when a reading is held against the dated lines of its page."""
    if kind_of(page) != "html":
        return
    effort = Effort(page.url)
    scanner = DateScanner(context, effort)
    try:
        lines = read_dated_lines(Outline(page, effort), scanner)
        lines = [line for line in lines if not scanner.is_over(line.when)]
        yield from _plain_signs(reading.plain, scanner) if reading.plain else ()
    except CrawlError:  # too large to compare
        return
    listings = reading.listings
    days = {day for listing in listings for day in _days(listing)}
    unread = {x.day: x.written for x in lines if x.day not in days and x.year != "guessed"}
    yield from _sign(
        "dates that no event has",
        "unread_dates",
        list(unread.values()),
        "The page names coming dates that no event has, such as “{}”.",
        among=len(unread) + len(listings),
    )
    untimed = [x.title for x in listings if x.external_id in reading.untimed]
    yield from _sign(
        "some have no time",
        "times",
        untimed if len(untimed) < len(listings) else [],
        "“{}” has no time of day, though other events have one.",
        among=len(listings),
    )
    starts = {listing.starts_at for listing in listings}
    yield from _sign(
        "times that no event has",
        "times",
        [
            x.written
            for x in lines
            if x.time == "own" and x.day in days and x.when.starts_at not in starts
        ],
        "The page says “{}”, but no event starts then.",
        among=len(listings),
    )


def _plain_signs(plain: PlainReading, scanner: DateScanner) -> Iterator[ErrorSign]:
    rows = [row for row in plain.rows if row.when and not scanner.is_over(row.when)]

    def sign(
        name: str, concern: Concern, test: Callable[[PlainRow], object], said: str
    ) -> Iterator[ErrorSign]:
        return _sign(name, concern, [row.title for row in rows if test(row)], said, among=len(rows))

    def has_another_title(row: PlainRow) -> bool:
        others = [fold(line.title) for line in row.inside if line.has_own_title]
        title = fold(row.title)
        return bool(others) and not any(title in other or other in title for other in others)

    if plain.title_confidence is None:
        said = "The dates were read from lines of text, as no layout repeats. Check each event."
        yield ErrorSign("read from lines", 1, Doubt("not_events", said))
    elif plain.title_confidence < 1:
        said = "The page does not mark its titles clearly. Check that they are the right ones."
        yield ErrorSign("unmarked titles", 1 - plain.title_confidence, Doubt("titles", said))
    yield from sign(
        "another title beside the date",
        "titles",
        has_another_title,
        "Other words beside the date of “{}” may be its title.",
    )
    yield from sign(
        "a guessed year",
        "years",
        lambda row: has_guessed_year(row, scanner),
        "The page gives no year or weekday for “{}”; an old list would read as next year's.",
    )
    yield from sign(
        "a time stated for all",
        "times",
        lambda row: row.line and row.line.time == "stated",
        "The time of “{}” comes from text about the whole list.",
    )
    starts = Counter(row.when for row in rows)
    yield from sign(
        "one start for several",
        "not_events",
        lambda row: starts[row.when] > 1,
        "“{}” has the same start as another row; they may be parts of one event.",
    )


def _sign(
    name: str, concern: Concern, cases: list[str], said: str, *, among: int
) -> Iterator[ErrorSign]:
    if cases:
        doubt = Doubt(concern, said.format(shorten(cases[0], QUOTED)))
        yield ErrorSign(name, min(len(cases) / min(among, FEW), 1), doubt)


def _days(listing: Listing) -> list[date]:
    """Return each day on which a listing runs, for a year at most."""
    length = min((listing.ends_at or listing.starts_at) - listing.starts_at, _YEAR)
    return [listing.local_start.date() + timedelta(n) for n in range(length.days + 1)]
