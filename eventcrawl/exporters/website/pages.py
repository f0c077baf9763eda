"""Every file of the website, as pairs of a path and its text."""

from __future__ import annotations

from calendar import Calendar
from collections.abc import Iterator, Mapping
from datetime import date, datetime
from itertools import groupby
from typing import Any
from urllib.parse import urlsplit

from markupsafe import Markup

from eventcrawl.exporters.json_ld import event_node
from eventcrawl.exporters.json_text import dumps
from eventcrawl.exporters.website import agenda, search, subscriptions
from eventcrawl.exporters.website.agenda import DAY, EVENING, AgendaDay
from eventcrawl.exporters.website.edition import Edition
from eventcrawl.exporters.website.shows import Show, Subject, event_path
from eventcrawl.exporters.website.theme import versioned
from eventcrawl.parsing.links import host_name

File = tuple[str, str]

OPTIONAL = ("404.html",)
"""Files that give way to the operator's own."""

FRONT_BYTES = 150_000  # with the styles and the script, under 200 KB
_FRONT_CARDS = 100
_PAGE_CARDS = 200
_EMBED_CARDS = 60
_OTHER_DATES = 12
_SPARE_DAYS = 2  # that today.html holds, hidden, in case it is not published again in time
_CONTEXT = {"@context": "https://schema.org"}
_BRIEF = ("@type", "name", "startDate", "endDate", "eventStatus", "eventAttendanceMode", "location")


def website_files(edition: Edition, merged: Mapping[str, str]) -> Iterator[File]:
    """Yield each file, as a rule before those that link to it. `merged` maps old ids to new."""
    return _Pages(edition).files(merged)


def day_path(day: date) -> str:
    return f"days/{day}.html"


class _Pages:
    def __init__(self, edition: Edition) -> None:
        self._edition, self._today = edition, edition.today
        self._say = edition.language.say
        self._days = agenda.whole_days(edition.shows, edition.today)
        self._running = agenda.running_cards(edition.shows, edition.today)
        self._index = search.index_script(edition)
        self._indexed: list[str] = []
        edition.theme.share(
            site=edition,
            language=edition.language,
            words=edition.language.words,
            choices=search.choices(edition),
            search_index=versioned(search.INDEX, self._index),
            day_path=day_path,
            feed_paths=subscriptions.feed_paths,
            host_name=host_name,
            weekends=[
                (each, int(datetime.combine(each.eve, EVENING, edition.zone).timestamp()))
                for each in edition.weekends
            ],
        )

    def files(self, merged: Mapping[str, str]) -> Iterator[File]:
        edition = self._edition
        yield from edition.theme.assets.items()
        yield from self._events(merged)
        yield from subscriptions.subscription_files(edition)
        yield search.INDEX, self._index
        yield from self._dates()
        for kind, subjects in ("venue", edition.venues), ("town", edition.towns):
            for subject in subjects:
                yield from self._subject(subject, kind)
            yield self._page(f"{kind}s.html", "places.html", kind=kind, subjects=subjects)
        for feed in edition.feeds:
            yield from self._subject(feed, "feed")
        yield from map(self._embed, (*edition.feeds, None))
        yield self._page("subscribe.html", "subscribe.html")
        # A host serves this page at any depth, so its links cannot be relative.
        root = f"{urlsplit(edition.url or '').path}/"
        yield self._page("404.html", "not_found.html", root=root, is_indexed=False)
        yield self._front()
        yield from subscriptions.sitemap_files(edition, ["", *self._indexed])

    def _page(self, path: str, template: str, is_indexed: bool = True, **values: Any) -> File:
        if is_indexed:
            self._indexed.append(path)
        common = {"path": path, "root": "../" * path.count("/"), "is_indexed": is_indexed}
        return path, self._edition.theme.render(template, common | values)

    def _front(self) -> File:
        days = agenda.folded_days(self._edition.shows, self._today)
        totals = {day.day: day.total for day in self._days}
        for day in days:
            day.total = totals[day.day]
        room = _FRONT_CARDS
        while True:
            chosen, running = agenda.front_days(days, self._today, room), self._running[:8]
            cards = [*(card for day in chosen for card in day.cards), *running]
            nodes = [self._node(show) for card in cards for show in card.times]
            graph = [
                {name: node[name] for name in (*_BRIEF, "url") if name in node} for node in nodes
            ]
            values = {
                "path": "",
                "root": "",
                "is_indexed": True,
                "days": chosen,
                "running": running,
                "running_total": len(self._running),
                "strip": [day.day for day in self._days[:14]],
                "markup": Markup(dumps(_CONTEXT | {"@graph": graph})),
            }
            text = self._edition.theme.render("index.html", values)
            if len(text.encode()) <= FRONT_BYTES or room <= 10:
                return "index.html", text
            room = room * 3 // 4

    def _events(self, merged: Mapping[str, str]) -> Iterator[File]:
        edition, passed = self._edition, dict[str, int]()
        for show in edition.shows:
            number = passed[show.line["series_id"]] = passed.get(show.line["series_id"], -1) + 1
            first = max(0, min(number - 3, len(show.series) - _OTHER_DATES - 1))
            others = show.series[first : first + _OTHER_DATES + 1]
            earlier = show.line["previous_starts_at"]
            yield self._page(
                show.path,
                "event.html",
                show=show,
                line=show.line,
                others=[other for other in others if other is not show],
                moved_from=earlier
                and datetime.fromisoformat(earlier).astimezone(show.start.tzinfo),
                calendar_path=subscriptions.calendar_path(show),
                google_link=subscriptions.google_link(edition, show),
                markup=Markup(dumps(_CONTEXT | self._node(show))),
            )
        shows = {show.id: show for show in edition.shows}
        for old, new in merged.items():
            if new in shows:
                yield self._page(event_path(old), "moved.html", is_indexed=False, show=shows[new])

    def _node(self, show: Show) -> dict[str, Any]:
        node = event_node(show.line)
        if self._edition.url:
            node |= {"sameAs": node["url"]} if "url" in node else {}
            node["url"] = self._edition.address(show.path)
        return node

    def _dates(self) -> Iterator[File]:
        days, today = self._days, self._today
        for before, day, after in zip([None, *days], days, [*days[1:], None], strict=False):
            values = {"day": day, "before": before, "after": after}
            yield self._page(day_path(day.day), "day.html", is_indexed=True, **values)
        near = [today + number * DAY for number in range(_SPARE_DAYS + 1)]
        spans = [(each, [day for day in days if day.day == each]) for each in near]
        yield self._page("today.html", "span.html", heading=self._say("today"), spans=spans)
        spans = [(each.last, agenda.days_of_weekend(days, each)) for each in self._edition.weekends]
        yield self._page("weekend.html", "span.html", heading=self._say("weekend"), spans=spans)
        opening = [show for show in self._edition.shows if show.is_long and show.first_day > today]
        later = agenda.folded_days(opening, today)
        yield self._page("running.html", "running.html", running=self._running, days=later)
        yield self._page("dates.html", "dates.html", months=list(self._months(days)))

    def _months(self, days: list[AgendaDay]) -> Iterator[dict[str, Any]]:
        grid = Calendar(self._edition.language.locale.first_week_day)
        for first, listed in groupby(days, key=lambda day: day.day.replace(day=1)):
            weeks = grid.monthdatescalendar(first.year, first.month)
            yield {"first": first, "weeks": weeks, "totals": {x.day: x.total for x in listed}}

    def _subject(self, subject: Subject, kind: str) -> Iterator[File]:
        pages = agenda.in_pages(agenda.folded_days(subject.shows, self._today), _PAGE_CARDS)
        paths = [subject.path, *(f"{subject.stem}/{n}.html" for n in range(2, len(pages) + 1))]
        for number, days in reversed(list(enumerate(pages))):
            yield self._page(
                paths[number],
                "subject.html",
                subject=subject,
                kind=kind,
                days=days,
                running=[] if number else agenda.running_cards(subject.shows, self._today),
                number=number + 1,
                paths=paths,
            )

    def _embed(self, feed: Subject | None) -> File:
        shows = feed.shows if feed else self._edition.shows
        days = agenda.front_days(agenda.folded_days(shows, self._today), self._today, _EMBED_CARDS)
        running = agenda.running_cards(shows, self._today)[:5]
        path = subscriptions.feed_paths(feed)["embed"]
        return self._page(path, "embed.html", False, feed=feed, days=days, running=running)
