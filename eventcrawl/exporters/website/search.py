"""The search form's choices, and the index that the pages' script searches."""

from __future__ import annotations

from collections import defaultdict
from typing import Any

from eventcrawl.exporters.json_text import dumps
from eventcrawl.exporters.website.edition import Edition
from eventcrawl.exporters.website.shows import Show
from eventcrawl.parsing.text import fold

INDEX = "assets/search.js"

Choices = dict[str, list[tuple[str, str]]]
"""Under each heading, the keys that an entry of the index may have, with their names."""


def choices(edition: Edition) -> dict[str, Choices]:
    """Return the choices for "what" and "where". A heading with nothing under it is left out."""
    language, lines = edition.language, [show.line for show in edition.shows]
    categories = {line["category"] for line in lines}
    tags = {tag for line in lines for tag in line["tags"]}
    districts = {line["venue_data"]["neighbourhood"] for line in lines}
    what = {
        "feeds": [(feed.stem, feed.name) for feed in edition.feeds],
        "kinds": [(f"is/{each}", language.category(each)) for each in categories],
        "tags": [(f"tag/{tag}", tag) for tag in tags],
    }
    where = {
        "towns": [(town.stem, town.name) for town in edition.towns if edition.towns[1:]],
        "neighbourhoods": [(f"in/{each}", each) for each in districts],
        "online": [("online", language.say("online"))] * any(line["online"] for line in lines),
    }
    return {
        field: {
            language.say(heading): named
            for heading, pairs in groups.items()
            if (named := sorted((x for x in pairs if x[1]), key=lambda pair: fold(pair[1])))
        }
        for field, groups in (("what", what), ("where", where))
    }


def index_script(edition: Edition) -> str:
    """Return the index as a script, which unlike JSON also loads in a page opened from disk."""
    language = edition.language
    dates: dict[tuple[str, ...], list[list[Any]]] = defaultdict(list)
    for show in edition.shows:
        clock = "" if show.all_day else f"{language.clock(show.start)} {show.zone}".rstrip()
        days = show.first_day.isoformat(), show.last_day.isoformat()
        dates[_facts(edition, show)].append(
            [show.id, *days, clock, int(show.start.timestamp()), show.over]
        )
    days_named = {day for show in edition.shows for day in (show.first_day, show.last_day)}
    index = {
        "entries": [[*facts, each] for facts, each in dates.items()],
        "days": {day.isoformat(): language.short_day(day) for day in sorted(days_named)},
        "categories": language.words["categories"],
    }
    return f"window.eventIndex = {dumps(index)};\n"


def _facts(edition: Edition, show: Show) -> tuple[str, ...]:
    """Shows that agree in all of these are one entry. site.js reads them in this order."""
    line, venue = show.line, show.line["venue_data"]
    keys = [
        *(subject.stem for subject in (*show.feeds, show.town) if subject),
        *(f"tag/{tag}" for tag in line["tags"]),
        line["category"] and f"is/{line['category']}",
        venue["neighbourhood"] and f"in/{venue['neighbourhood']}",
        *(name for name in ("online", "is_free") if line[name]),
    ]
    words = [
        *(act["name"] for act in line["performers"]),
        *line["tags"],
        venue["neighbourhood"],
        (line["description"] or "")[:300],
    ]
    return (
        show.title,
        edition.where(show),
        line["category"] or "",
        edition.language.price(line),
        show.status or ("sold_out" if line["sold_out"] else ""),
        "\n".join(filter(None, keys)),
        " ".join(filter(None, words)),
    )
