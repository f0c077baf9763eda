"""The website's files for programs: iCalendar, RSS, JSON and the sitemap."""

from __future__ import annotations

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from urllib.parse import urlencode

from eventcrawl.exporters.fields import local_text
from eventcrawl.exporters.ical import location_text, wrap_calendar, write_component
from eventcrawl.exporters.json_text import write_array
from eventcrawl.exporters.website.edition import Edition
from eventcrawl.exporters.website.shows import Show, Subject

RSS_ITEMS = 500
SITEMAP_ADDRESSES = 50_000  # the protocol's limit for one file


def feed_paths(feed: Subject | None) -> dict[str, str]:
    """Return the files of a feed, or with None of the whole calendar."""
    if feed is None:
        return {
            "html": "index.html",
            "ics": "calendar.ics",
            "rss": "feed.xml",
            "embed": "embed.html",
        }
    embed = f"embed/{feed.path.removeprefix('feeds/')}"
    return {"html": feed.path, "ics": f"{feed.stem}.ics", "rss": f"{feed.stem}.xml", "embed": embed}


def calendar_path(show: Show) -> str:
    return show.path.removesuffix(".html") + ".ics"


def google_link(edition: Edition, show: Show) -> str:
    """Return the address of Google Calendar's form for a new event, filled in."""
    if show.all_day:
        dates = f"{show.first_day:%Y%m%d}/{show.last_day + timedelta(days=1):%Y%m%d}"
    else:
        ends = (each.astimezone(UTC) for each in (show.start, show.end or show.start))
        dates = "/".join(f"{each:%Y%m%dT%H%M%SZ}" for each in ends)
    fields = {
        "action": "TEMPLATE",
        "text": show.title,
        "dates": dates,
        "location": location_text(show.line),
        "details": _link(edition, show) or "",
    }
    return f"https://calendar.google.com/calendar/render?{urlencode(fields)}"


def subscription_files(edition: Edition) -> Iterator[tuple[str, str]]:
    components, words = {}, edition.language.words
    for show in edition.shows:
        line = show.line | {"source_url": _link(edition, show)}
        # A static host cannot tell Google Calendar, which hides what is CANCELLED, from the rest.
        components[show] = write_component(line, keep_cancelled_visible=True, words=words)
        yield calendar_path(show), "".join(wrap_calendar([components[show]], None))
    for feed in (*edition.feeds, None):
        paths, shows = feed_paths(feed), feed.shows if feed else edition.shows
        title = edition.title_of(feed)
        yield paths["ics"], "".join(wrap_calendar(map(components.__getitem__, shows), title))
        yield paths["rss"], _rss(edition, title, paths, shows)
    lines = (show.line | {"url": edition.address(show.path)} for show in edition.shows)
    yield "events.json", "".join(write_array(lines))


def sitemap_files(edition: Edition, paths: list[str]) -> Iterator[tuple[str, str]]:
    def sitemap(listed: list[str], is_index: bool = False) -> str:
        return edition.theme.render("sitemap.xml", {"paths": listed, "is_index": is_index})

    if len(paths) <= SITEMAP_ADDRESSES:
        yield "sitemap.xml", sitemap(paths)
        return
    names: list[str] = []
    for first in range(0, len(paths), SITEMAP_ADDRESSES):
        names.append(f"sitemap-{len(names) + 1}.xml")
        yield names[-1], sitemap(paths[first : first + SITEMAP_ADDRESSES])
    yield "sitemap.xml", sitemap(names, is_index=True)


def _link(edition: Edition, show: Show) -> str | None:
    """A calendar program needs a whole address, so with no `url` it gets the source's."""
    return edition.address(show.path) if edition.url else show.line["source_url"]


def _rss(edition: Edition, title: str, paths: dict[str, str], shows: list[Show]) -> str:
    soonest = sorted(shows, key=lambda show: show.first_day < edition.today)[:RSS_ITEMS]
    items = [
        {
            "show": show,
            "start": local_text(show.line, "starts_at"),
            "end": local_text(show.line, "ends_at"),
            "location": location_text(show.line),
            "changed": format_datetime(datetime.fromisoformat(show.line["updated_at"])),
        }
        for show in soonest
    ]
    base = f"{edition.url}/" if edition.url else "../" * paths["rss"].count("/")
    values = {"title": title, "paths": paths, "items": items, "base": base}
    return edition.theme.render("feed.xml", values)
