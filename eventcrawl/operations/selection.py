"""The filters that `export` and the API are given, as a query of the calendar."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from typing import TYPE_CHECKING, Any

from eventcrawl.model.failures import Cause, CrawlError
from eventcrawl.storage.events import calendar
from eventcrawl.storage.events.calendar import EventFilter

if TYPE_CHECKING:
    from eventcrawl.curation.filters import Filter
    from eventcrawl.storage.store import Store


class FilterError(CrawlError):
    def __init__(self, key: str, problem: str) -> None:
        super().__init__(Cause.BAD_INPUT, f"{key}: {problem}")
        self.key, self.problem = key, problem


def with_filters(
    store: Store, wanted: EventFilter, given: Mapping[str, Any], now: datetime
) -> EventFilter:
    """Add the filter language's keys, `city` and `feed` to a query. Raise FilterError.

    A key has a list of texts, or is a flag. One that is None or blank is passed over.
    """
    rest = {key: x for key, value in given.items() if (x := _filled(value)) not in (None, ())}
    wanted = replace(
        wanted,
        city=(*rest.pop("city", ()), *rest.pop("town", ())),
        venue=rest.pop("venue", ()),
        category=_listed(rest.pop("category", ())),
        source=_listed(rest.pop("source", ())),
    )
    conditions = [_feeds(store, rest.pop("feed"))] if "feed" in rest else []
    if rest:
        conditions.append((_filter(store, rest, now),))
    return replace(wanted, conditions=tuple(conditions))


def _filled(value: Any) -> Any:
    return tuple(filter(str.strip, value)) if isinstance(value, list | tuple) else value


def _listed(texts: Sequence[str]) -> tuple[str, ...]:
    return tuple(part.strip() for text in texts for part in text.split(","))


def _feeds(store: Store, names: Sequence[str]) -> tuple[Filter, ...]:
    from eventcrawl.curation.calendar_file import feed_key
    from eventcrawl.recipe.document import suggestion

    if (file := store.curator.calendar) is None:
        raise FilterError("feed", "feeds are in the calendar file; set EVENTCRAWL_CALENDAR")
    for name in _listed(names):
        if feed_key(name) not in file.feeds:
            raise FilterError("feed", f"{name!r} is unknown; {suggestion(name, file.feeds)}")
    return tuple(file.feeds[feed_key(name)] for name in _listed(names))


def _filter(store: Store, given: Mapping[str, Any], now: datetime) -> Filter:
    from pydantic import ValidationError

    from eventcrawl.curation.filter_values import Setting
    from eventcrawl.curation.filters import Filter
    from eventcrawl.recipe.problems import problems_of

    setting = file.setting if (file := store.curator.calendar) else Setting()
    if "within" in given and not setting.country:  # a town is sought where the events are
        for line in calendar.page(store, calendar.EVERYTHING, now, limit=1).events:
            country = line["venue_data"]["country"]
            setting = replace(setting, timezone=line["timezone"], country=country)
    try:
        return Filter.model_validate(given, context=setting)
    except ValidationError as error:
        problem = problems_of(error, Filter)[0]
        raise FilterError(str(problem.path[0]), problem.message) from None
