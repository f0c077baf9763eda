"""`format: auto`: a page read without selectors, then its feed, its next page and its details."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace

from rapidfuzz.fuzz import token_set_ratio

from eventcrawl.engine.paging import brings_news, follow_link, next_step, within_cap
from eventcrawl.engine.reporter import Reporter
from eventcrawl.engine.requests import scope_of
from eventcrawl.engine.rows import page_text
from eventcrawl.engine.statuses import StatusPages
from eventcrawl.engine.steps import Chain, Entry, Output, Step
from eventcrawl.extract.discovery import (
    embedded_feeds,
    find_feeds,
    find_next,
    is_calendar_address,
    kind_of,
    site_name,
)
from eventcrawl.extract.formats import events_calendar
from eventcrawl.extract.page import Page
from eventcrawl.extract.page_reader import Reading, read_page
from eventcrawl.extract.repair.merging import complete, fill_gaps, with_place
from eventcrawl.extract.unify import unify
from eventcrawl.model.context import Context
from eventcrawl.model.draft import as_draft
from eventcrawl.model.failures import Cause, CrawlError, Rejected
from eventcrawl.model.listing import Listing, gravest
from eventcrawl.parsing.status import says_no_events
from eventcrawl.parsing.text import fold
from eventcrawl.recipe.plan import Plan
from eventcrawl.recipe.templates import apply_mapping

MAX_FEEDS = 3


@dataclass(frozen=True)
class Found:
    """A page that has been read, and the feeds still to try in its place."""

    step: Step
    page: Page
    context: Context
    reading: Reading
    feeds: tuple[str, ...] = ()


class AutoReader:
    def __init__(self, plan: Plan, reporter: Reporter) -> None:
        self._plan = plan
        self._reporter = reporter
        self.statuses = StatusPages(reporter)
        self.has_next = False  # after the last page read
        self.first: Found | None = None  # what the first listings came from

    def read(self, step: Step, page: Page) -> Found:
        """Read a page, changing nothing else."""
        if self._plan.recipe.subscription and kind_of(page) != "ical":
            message = f"{page.url} sent no iCalendar feed, and a subscription reads nothing else"
            raise CrawlError(Cause.WRONG_FORMAT, message)
        context = self._time_context(step) if step.role == "time" else self._context(step, page)
        endpoint = self._plan.recipe.endpoints[step.endpoint]
        discovers = (
            step.role == "page"
            and step.number == 1
            and not (
                endpoint.follow or endpoint.for_each or endpoint.pagination or endpoint.is_numbered
            )
        )
        feeds = find_feeds(page, self._plan.platforms)[:MAX_FEEDS] if discovers else []
        return Found(step, page, context, read_page(page, context), tuple(feeds))

    def try_feed(self, found: Found) -> Step:
        rest = replace(found, feeds=found.feeds[1:])
        return replace(
            found.step,
            role="feed",
            url=found.feeds[0],
            chain=Chain(),
            render=False,
            fallback=rest,
            site=site_name(found.page),  # a feed rarely names its site
        )

    def suits_a_model(self, found: Found) -> bool:
        """Whether it is a list's own page, in HTML, and no markup tells its events."""
        endpoint = self._plan.recipe.endpoints[found.step.endpoint]
        is_listed = found.step.role == "page" and not endpoint.follow
        is_plain = all(x.metadata["reader"] == "plain" for x in found.reading.listings)
        return is_listed and is_plain and kind_of(found.page) == "html"

    def with_advice(self, refusal: CrawlError, url: str) -> CrawlError:
        """Return a refusal by robots.txt, naming `subscription` if the address is a calendar's."""
        if not (is_calendar_address(url) or str(self._plan.recipe.extends).lower() == "icalendar"):
            return refusal
        advice = (
            "if its owner offers it to calendar programs, give that address a recipe with"
            " `extends: icalendar` and `subscription: true`"
        )
        return CrawlError(refusal.cause, f"{refusal}; {advice}")

    def note_refused_feed(self, page: Found, refusal: CrawlError, url: str) -> None:
        """Report a page's calendar that robots.txt forbids, where the page cannot stand in."""
        is_embedded = url in embedded_feeds(page.page, self._plan.platforms)
        if is_embedded or (
            is_calendar_address(url) and self.why_nothing(page).cause is Cause.NO_MATCH
        ):
            self._reporter.blame(self.with_advice(refusal, url))
        if is_embedded:
            self._reporter.warn(
                f"an embedded calendar was not read: {self.with_advice(refusal, url)}"
            )

    def covers(self, feed: Found, page: Found) -> bool:
        """Whether a feed holds the page's own events, rather than a few of them or other ones."""
        days = {listing.local_start.date() for listing in feed.reading.listings}
        shown = [listing.local_start.date() for listing in page.reading.listings]
        enough = 5 * len(feed.reading.listings) >= 4 * len(shown)
        return bool(days) and enough and 5 * sum(day in days for day in shown) >= 4 * len(shown)

    def outputs(self, found: Found) -> Iterator[Output]:
        step, reading = found.step, found.reading
        endpoint = self._plan.recipe.endpoints[step.endpoint]
        if self.first is None and reading.listings:
            self.first = found
        self._reporter.count_reading(reading, found.context)
        self._reporter.report.counts["rows"] += len(reading.listings) + len(reading.rejections)

        marks = [(listing.title, listing.starts_at) for listing in reading.listings]
        follows = not (endpoint.follow or self._plan.recipe.subscription)
        if step.role != "link" and follows and brings_news(step, marks):
            if endpoint.pagination or endpoint.is_numbered:
                following = next_step(step, found.page, endpoint, None)
            else:
                following = None if endpoint.for_each else follow_link(step, find_next(found.page))
            self.has_next = following is not None
            following = following and replace(following, site=found.context.site)
            yield from within_cap(following, self._plan, self._reporter)

        entries = []
        untimed: dict[str, list[Listing]] = defaultdict(list)
        for listing in reading.listings if self._plan.shows(step.endpoint, step.number) else ():
            link = listing.source_url
            if (
                (listing.external_id in reading.untimed or endpoint.own_pages)
                and link
                and link != found.page.url
                and follows
            ):
                untimed[link].append(listing)
            else:
                entries.append(self.entry(step, listing, found.context))
        if follows and (site := events_calendar.site_of(found.page.url)):
            yield from self.statuses.add(step, site, entries)
        else:
            yield from entries
        for link, listings in untimed.items():
            yield replace(step, role="time", url=link, chain=Chain(), untimed=tuple(listings))

    def timed(self, step: Step, found: Found | None) -> Iterator[Entry]:
        """Give listings the time, and with `own_pages` the place, that their own page gives."""
        own_pages = self._plan.recipe.endpoints[step.endpoint].own_pages
        context = self._time_context(step)
        details = found.reading.listings if found else []
        for listing in step.untimed:
            day = listing.local_start.date()
            shows = [
                detail
                for detail in details
                if not detail.all_day
                and detail.local_start.date() == day
                and (
                    len(details) == 1
                    or token_set_ratio(fold(detail.title), fold(listing.title)) >= 80
                )
            ]
            if own_pages and shows:
                nearest = min(shows, key=lambda show: abs(show.starts_at - listing.starts_at))
                placed = with_place(listing, nearest)
                placed.status = gravest(listing.status, nearest.status)
                yield self.entry(step, placed, context)
                continue
            for number, show in enumerate(sorted(shows, key=lambda show: show.starts_at)):
                yield self.entry(step, _with_time(listing, show, number), context)
            if not shows:
                entry = self.entry(step, listing, context)
                entry.own_page_unread = found is None
                entry.place_unread = own_pages and found is None
                yield entry

    def entry(self, step: Step, listing: Listing, context: Context) -> Entry:
        event = self._plan.recipe.endpoints[step.endpoint].event
        if not event:
            return Entry(context=context, listing=listing)
        gaps = apply_mapping(event, scope_of(self._plan, step) | {"item": listing.to_json()})
        draft = as_draft(fill_gaps(listing.to_json(), gaps))
        try:
            return Entry(context=context, listing=unify(draft, context), draft=draft)
        except Rejected:
            return Entry(context=context, draft=draft)

    def why_nothing(self, found: Found) -> CrawlError:
        page = found.page
        if page.is_calendar and "BEGIN:VEVENT" in page.text.upper():
            return CrawlError(Cause.ALL_PAST, f"every event in {page.url} is past")
        if (
            page.is_calendar
            or says_no_events(page.text if page.is_json else page_text(page))
            or _is_empty_list(page)
        ):
            return CrawlError(Cause.EMPTY, f"{page.url} says that it has no events")
        if (
            page.url.partition("?")[0].lower().endswith((".ics", ".json", ".rss", ".atom"))
            and "<html" in page.text[:2000].lower()
        ):
            return CrawlError(Cause.WRONG_FORMAT, f"{page.url} sent HTML where a feed belongs")
        tried = "; ".join(found.reading.tried)
        return CrawlError(Cause.NO_MATCH, f"found no events on {page.url}. Tried: {tried}")

    def _time_context(self, step: Step) -> Context:
        venue = step.untimed[0].venue_data.name
        return replace(self._plan.context, url=step.url or "", venue=venue)

    def _context(self, step: Step, page: Page) -> Context:
        event = self._plan.recipe.endpoints[step.endpoint].event
        context = replace(self._plan.context, url=page.url)
        if event:
            place = apply_mapping(event, scope_of(self._plan, step)).get("venue_data")
            place = place if isinstance(place, dict) else {"name": place}
            context = replace(
                context,
                venue=place.get("name") or context.venue,
                city=place.get("city") or context.city,
            )
        return replace(context, site=step.site)


def _is_empty_list(page: Page) -> bool:
    if not page.is_json:
        return False
    data = page.data
    return data == [] or (
        isinstance(data, dict) and [] in (data.get("events"), data.get("upcoming"))
    )


def _with_time(listing: Listing, show: Listing, number: int) -> Listing:
    """Return the row's listing with the show's times, and whatever else it lacked but a venue."""
    timed = replace(listing, external_id=listing.external_id + (f"_{number + 1}" if number else ""))
    complete(timed, replace(show, venue_data=listing.venue_data))
    return timed
