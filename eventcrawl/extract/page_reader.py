"""Read a page or feed with no selectors: best evidence first, each occurrence once."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, time
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from eventcrawl.extract.discovery import kind_of, site_name
from eventcrawl.extract.draft_values import storable
from eventcrawl.extract.formats import events_calendar, h_event, json_ld, microdata, squarespace
from eventcrawl.extract.formats.limits import MAX_DESCRIPTIONS, MAX_EVENTS, check_limit
from eventcrawl.extract.page import Page
from eventcrawl.extract.repair import tidy
from eventcrawl.extract.repair.merging import complete, distinct, merge
from eventcrawl.extract.repair.notices import read_notices
from eventcrawl.extract.repair.own_page import complete_from_own_page
from eventcrawl.extract.repair.shown import Shown
from eventcrawl.extract.repair.wrong_times import correct_offsets, drop_made_up_times
from eventcrawl.extract.unify import locale_of, unify
from eventcrawl.extract.validate import validate
from eventcrawl.identity.ids import assign_ids, separate_ids, tell_apart
from eventcrawl.model.context import Context
from eventcrawl.model.draft import Draft, as_draft
from eventcrawl.model.failures import Cause, CrawlError, Rejected
from eventcrawl.model.listing import Listing
from eventcrawl.model.run import Fold, Rejection
from eventcrawl.parsing.countries import zone_name
from eventcrawl.parsing.links import web_url
from eventcrawl.parsing.locations.organisers import home_town, lists_many_places, organisation
from eventcrawl.parsing.locations.venues import name_venue, take_town_of_name

if TYPE_CHECKING:
    from eventcrawl.extract.plain import Induced, PlainReading

MODEL_READER = "language-model"

_MODEL_TRUST = 0.5
_UNTIMED_FACTOR = 0.8


class _Format(NamedTuple):
    name: str
    read: Callable[[Page, Context], list[Draft]]
    trust: float  # becomes its listings' quality


# These three readers take as long to import as all the rest, and most pages need none of them.
def _read_ical(page: Page, context: Context) -> list[Draft]:
    from eventcrawl.extract.formats import ical

    return ical.read(page, context)


def _read_rss(page: Page, context: Context) -> list[Draft]:
    from eventcrawl.extract.formats import rss

    return rss.read(page, context)


def _read_json(page: Page, context: Context) -> list[Draft]:
    from eventcrawl.extract.formats import embedded

    return (embedded.read_reply if kind_of(page) == "json" else embedded.read)(page, context)


_JSON_LD = _Format("json-ld", json_ld.read, 0.95)
_EMBEDDED = _Format("embedded-json", _read_json, 0.8)
# By the kind of response. The first format that finds any row reads it.
_FEED_FORMATS = {
    "ical": [_Format("icalendar", _read_ical, 1.0)],
    "xml": [_Format("rss", _read_rss, 0.8)],
    "json": [
        _Format("events-calendar", events_calendar.read, 1.0),
        _Format("squarespace", squarespace.read, 1.0),
        _JSON_LD,
        _Format("json", _read_json, 0.8),
    ],
}
# By a selector that any page in that format matches.
_ATTRIBUTE_FORMATS = {
    "[itemtype], [typeof]": _Format("microdata", microdata.read, 0.9),
    ".h-event, .vevent": _Format("h-event", h_event.read, 0.9),
}


@dataclass(slots=True)
class Reading:
    """A page's listings, the rows that it refused, and how they were found."""

    listings: list[Listing] = field(default_factory=list)
    reader: str | None = None  # the one that gave the most
    tried: list[str] = field(default_factory=list)  # a line for each reader
    rejections: list[Rejection] = field(default_factory=list)  # those that are past included
    folded: Counter[Fold] = field(default_factory=Counter)  # rows that repeat another
    plain: PlainReading | None = None  # if plain HTML gave listings
    induced: Induced | None = None  # the recipe's blocks that give just these listings
    organiser: str | None = None  # the name taken for listings that name no place
    untimed: set[str] = field(default_factory=set)  # ids of listings whose row gave only a day


def read_events(
    body: bytes | str,
    *,
    url: str | None = None,
    content_type: str | None = None,
    timezone: str | None = None,
    language: str | None = None,
    city: str | None = None,
    country: str | None = None,
    now: datetime,
) -> list[Listing]:
    """Return the upcoming or running listings of a page or feed.

    A page that cannot be read gives none. Raises CrawlError for one past a documented limit, and
    for an unknown `timezone`.
    """
    if isinstance(body, str):
        body, content_type = body.encode(errors="replace"), "text/html; charset=utf-8"
    zone = zone_name(timezone)
    if timezone and not zone:
        raise CrawlError(Cause.BAD_INPUT, f"{timezone!r} is not a zone such as Europe/Warsaw")
    context = Context(
        source="auto",
        now=now.astimezone(UTC) if now.tzinfo else now.replace(tzinfo=UTC),
        url=url or "",
        timezone=zone,
        language=language,
        city=city,
        country=country,
    )
    return _PageReader(Page(body, url or "", content_type), context, lenient=True).read().listings


def read_page(page: Page, context: Context, *, lenient: bool = False) -> Reading:
    """Return the page's valid listings with their ids, and the account of how they were found."""
    return _PageReader(page, context, lenient=lenient).read()


def read_pointed_at(page: Page, context: Context, drafts: list[Draft], before: Reading) -> Reading:
    """Return the listings of a language model's drafts, and those read `before` at other times."""
    from eventcrawl.extract.plain import induce_giving

    reading = _PageReader(page, context, lenient=False).read_drafts(drafts, before)
    events = {(listing.title, listing.starts_at) for listing in reading.listings}
    return replace(reading, induced=induce_giving(page, context, events) if events else None)


class _PageReader:
    """Reads one page once. With `lenient`, listings with no city are kept."""

    def __init__(self, page: Page, context: Context, *, lenient: bool) -> None:
        self._page = page
        self._kind = kind_of(page)
        self._shown = Shown(page, context)
        self._lenient = lenient
        base = page.base_url if self._kind == "html" else page.url
        self._context = replace(context, url=base or context.url)
        self._reading = Reading()
        self._found: list[Listing] = []  # past ones included
        self._refused: dict[str, list[Rejection]] = {}
        self._folded: dict[str, list[Fold]] = {}

    def read(self) -> Reading:
        if self._kind == "html":
            self._read_html()
            structured = [x for x in self._found if x.metadata["reader"] != "plain"]
            if structured:
                read_notices(structured, self._shown, self._context, alone=self._is_about_one())
        else:
            for form in _FEED_FORMATS[self._kind]:
                self._found = self._run(form)
                if self._found or self._refused[form.name]:
                    break
            else:
                if self._kind == "json" and (wrapped := self._read_wrapped_page()):
                    return wrapped
        return self._finish()

    def read_drafts(self, drafts: list[Draft], before: Reading) -> Reading:
        self._reading.tried += before.tried
        self._found = self._unify(drafts, MODEL_READER, _MODEL_TRUST)
        pointed, earlier = (
            Counter(x.starts_at for x in xs) for xs in (self._found, before.listings)
        )
        # The only show at its hour in both readings is one show, under two titles.
        alone = {x.starts_at: x for x in self._found if pointed[x.starts_at] == 1 and not x.all_day}
        others = []
        for listing in merge(self._found, before.listings):
            if listing.starts_at in alone and earlier[listing.starts_at] == 1:
                complete(alone[listing.starts_at], listing)
            else:
                others.append(listing)
        reading = self._finish()
        reading.listings += others
        reading.untimed |= before.untimed & {listing.external_id for listing in others}
        return reading

    def _read_wrapped_page(self) -> Reading | None:
        from eventcrawl.extract.formats.embedded import wrapped_page

        if (page := wrapped_page(self._page)) is None:
            return None
        reading = read_page(page, self._context, lenient=self._lenient)
        return replace(reading, induced=None)  # no selector reaches into a string

    def _read_html(self) -> None:
        tree = self._page.tree
        # Few pages have either kind of attribute, so one search rules out both.
        is_marked = tree.css_first(", ".join(_ATTRIBUTE_FORMATS))
        self._found = self._run(_JSON_LD)
        for selector, form in _ATTRIBUTE_FORMATS.items():
            if is_marked and tree.css_first(selector):
                self._found += merge(self._found, self._run(form))
            else:
                self._reading.tried.append(f"{form.name}: no events")
        if self._read_as_own_page():
            if any(map(_lacks_time, self._found)):
                merge(self._found, self._run(_EMBEDDED))
            return
        if self._count_untimed() or self._seems_partial():
            self._add_lesser(self._run(_EMBEDDED))
            if not self._read_as_own_page() and self._shows_more():
                self._add_lesser(self._induce())

    def _current(self) -> list[Listing]:
        return [listing for listing in self._found if listing.over_at > self._context.now]

    def _count_untimed(self) -> int:
        """Return how many listings lack a time, if most do."""
        current = self._current()
        untimed = sum(map(_lacks_time, current))
        return untimed if 2 * untimed > len(current) else 0

    def _seems_partial(self) -> bool:
        """True if the page links to many more events than are known, or little is known."""
        current = len(self._current())
        if not current:
            return True
        rows = self._shown.count_rows([listing.source_url or "" for listing in self._found])
        return current <= 3 if rows is None else _is_many_more(rows, len(self._found))

    def _shows_more(self) -> bool:
        """Whether the page shows enough unknown hours or dates to be worth a slow induction."""
        current, untimed = len(self._current()), self._count_untimed()
        if not current or (untimed and self._shown.has_times(untimed)):
            return True
        if not self._seems_partial():
            return False
        known = [listing.local_start for listing in self._current()]
        others = self._shown.count_other_dates(known)
        return _is_many_more(current + others, current)

    def _read_as_own_page(self) -> bool:
        """Return whether the page is about one event or production, and if so complete it."""
        if not self._found or not self._is_about_one():
            return False
        if len(self._found) == 1:
            complete_from_own_page(self._found[0], self._shown, self._context)
            self._found[0].source_url = self._found[0].source_url or web_url(self._page.url)
        return True

    def _is_about_one(self) -> bool:
        first = self._found[0]
        if len(self._found) == 1 and self._shown.is_at(first.source_url):
            return True
        if self._shown.is_home and not self._current():  # stale markup, named after the site
            return False
        same = sum(listing.title == first.title for listing in self._found)
        return 2 * same > len(self._found) and self._shown.is_headed(first.title)

    def _add_lesser(self, listings: list[Listing]) -> None:
        """Fill gaps from a lesser reader, and add its other events if many were missed."""
        now = self._context.now
        new = merge(self._found, listings)
        known = len(self._current())
        if not known or _is_many_more(known + sum(x.over_at > now for x in new), known):
            self._found += new

    def _run(self, form: _Format) -> list[Listing]:
        """Return the listings that the page holds in one format, repaired and each once."""
        drafts = form.read(self._page, self._context)
        check_limit(len(drafts), MAX_EVENTS, "events")
        written = sum(len(draft.get("description") or "") for draft in drafts)
        check_limit(written, MAX_DESCRIPTIONS, "characters of descriptions")
        for draft in drafts:
            tidy.tidy_values(draft, self._context)
        if drafts and self._kind == "html":
            for draft in drafts:
                tidy.tidy_title(draft, lambda: self._site_name, self._context)
            drop_made_up_times(drafts, self._shown, self._context)
            correct_offsets(drafts, self._shown, self._context)
        for draft in drafts:
            tidy.tidy_times(draft, self._context, self._shows_midnight)
        separate_ids(drafts)
        return self._unify(drafts, form.name, form.trust)

    def _shows_midnight(self, title: str) -> bool:
        if self._kind == "ical":
            return True  # the format has its own way to give only a day
        return self._kind == "html" and time() in self._shown.clocks(self._shown.around(title))

    def _induce(self) -> list[Listing]:
        from eventcrawl.extract.plain import read_plain

        try:
            plain = read_plain(self._page, self._context)
        except CrawlError as error:
            if not self._found:
                raise
            self._reading.tried.append(f"plain: {error}")
            return []
        self._reading.plain, self._reading.induced = plain, plain.induced
        drafts = list(map(as_draft, plain.drafts))
        return self._unify(drafts, "plain", plain.quality)

    def _unify(self, drafts: list[Draft], name: str, trust: float) -> list[Listing]:
        listings = []
        refused = self._refused[name] = []
        for draft in drafts:
            try:
                if "refused" in draft:
                    raise Rejected(*draft.pop("refused"))
                listing = unify(draft, self._context, fill_name=False)
            except Rejected as error:
                refused.append(self._rejection(error, storable(draft)))
            else:
                if listing.ends_at and listing.ends_at < listing.starts_at:
                    listing.ends_at = None  # left behind when the event was moved
                listing.metadata |= {"reader": name, "quality": trust}
                listings.append(listing)
        listings, folded = distinct(listings)
        self._folded[name] = [why for each, why in folded if each.over_at > self._context.now]
        unread = f", {len(refused)} unreadable ({refused[0].reason})" if refused else ""
        self._reading.tried.append(f"{name}: {len(listings) or 'no'} events{unread}")
        return listings

    def _finish(self) -> Reading:
        reading = self._reading
        self._name_venues()
        # Past dates count too, so that an id stays the same as its neighbours pass.
        assign_ids(self._found, self._page.url)
        tell_apart(self._found)
        for listing in self._found:
            try:
                self._validate(listing)
            except Rejected as error:
                reading.rejections.append(self._rejection(error, listing.to_json()))
                continue
            if _lacks_time(listing) and self._kind in ("html", "xml"):
                reading.untimed.add(listing.external_id)
                listing.metadata["quality"] *= _UNTIMED_FACTOR
            listing.metadata["quality"] = round(listing.metadata["quality"], 2)
            reading.listings.append(listing)
        used = [listing.metadata["reader"] for listing in reading.listings or self._found]
        reading.reader = max(dict.fromkeys(used), key=used.count, default=None)
        if "plain" not in used:
            reading.plain = reading.induced = None
        # Rows that one reader could not read are no loss if another has read the page.
        for name, refused in self._refused.items():
            if name in used or not used:
                reading.rejections += refused
                reading.folded.update(self._folded[name])
        return reading

    def _name_venues(self) -> None:
        venues = [listing.venue_data for listing in self._found]
        unnamed = [venue for venue in venues if not (venue.name and venue.as_written.name)]
        if not unnamed:
            return
        own = self._context.venue
        title = own or self._context.site or site_name(self._page, [x.title for x in self._found])
        if not own and not lists_many_places([venue.name for venue in venues]):
            locale = locale_of(self._context)
            own = self._reading.organiser = organisation(title or "", locale.country, locale.homes)
        # Several addresses cannot all be the recipe's venue.
        addresses = [venue.as_written.address or "" for venue in unnamed]
        is_one = len({x.as_written.address for x in unnamed if not x.as_written.name} - {None}) < 2
        towns = [self._context.city, *home_town([venue.city for venue in unnamed])]
        for venue, address in zip(unnamed, addresses, strict=True):
            worded = title if is_one else address.partition(",")[0] or title
            is_recipes = is_one and bool(self._context.venue)
            is_away = not self._context.venue and venue.city not in towns
            name_venue(venue, None if is_away else own, at_any_address=is_recipes, worded=worded)
            if not self._context.venue and venue.assumed >= {"name", "city"}:
                take_town_of_name(venue, locale_of(self._context))

    def _validate(self, listing: Listing) -> None:
        venue = listing.venue_data
        if self._lenient and not venue.city:
            listing.venue_data = replace(venue, city="unknown")
        try:
            validate(listing, self._context.now)
        finally:
            listing.venue_data = venue

    def _rejection(self, error: Rejected, row: dict[str, Any]) -> Rejection:
        return Rejection(reason=error.reason, detail=error.detail, url=self._page.url, row=row)

    @cached_property
    def _site_name(self) -> str | None:
        return site_name(self._page)


def _lacks_time(listing: Listing) -> bool:
    return listing.all_day and listing.ends_at is None


def _is_many_more(total: int, known: int) -> bool:
    return total >= 1.5 * known + 2
