"""Arranging shows into days and cards, with a series' dates folded together."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from datetime import date, time, timedelta
from typing import NamedTuple

from babel import Locale

from eventcrawl.exporters.website.shows import Show
from eventcrawl.model.listing import NIGHT

DAY = timedelta(days=1)
EVENING = time(17)


@dataclass(slots=True)
class Card:
    """A row of a list: a series' `times` on one day, and the first show of each `later` day."""

    day: date
    times: list[Show]
    later: list[Show] = field(default_factory=list)

    @property
    def show(self) -> Show:
        return self.times[0]

    @property
    def continues(self) -> bool:
        return self.show.first_day < self.day

    @property
    def last_day(self) -> date:
        return (self.later or self.times)[-1].last_day


@dataclass(slots=True)
class AgendaDay:
    """`total` counts the day's cards before any were folded into an earlier day or left out."""

    day: date
    cards: list[Card]
    total: int


class Weekend(NamedTuple):
    """It begins on the evening before its `first` day."""

    first: date
    last: date

    @property
    def eve(self) -> date:
        return self.first - DAY


def weekends(today: date, locale: Locale) -> list[Weekend]:
    """Return this weekend and the next."""
    last = today + (locale.weekend_end - today.weekday()) % 7 * DAY
    first = last - (locale.weekend_end - locale.weekend_start) % 7 * DAY
    return [Weekend(first + later, last + later) for later in (0 * DAY, 7 * DAY)]


def whole_days(shows: Iterable[Show], today: date) -> list[AgendaDay]:
    """Return each day with all that is on then. A long run is there only on its first day."""
    days: dict[date, dict[Hashable, list[Show]]] = defaultdict(lambda: defaultdict(list))
    for show in shows:
        for day in _days_of(show, today):
            days[day][_fold_key(show)].append(show)
    return [
        AgendaDay(day, sorted((Card(day, each) for each in cards.values()), key=_order), len(cards))
        for day, cards in sorted(days.items())
    ]


def folded_days(shows: list[Show], today: date) -> list[AgendaDay]:
    """Return the days with each series on the first of them alone, and nothing that is running.

    Today does not count as that first day: on a page that is read tomorrow, it will be gone.
    """
    days = whole_days((show for show in shows if not is_running(show, today)), today)
    firsts: dict[Hashable, list[Card]] = defaultdict(list)
    for day in days:
        kept = []
        for card in day.cards:
            earlier = firsts[_fold_key(card.show)]
            for first in () if card.continues else earlier:
                first.later.append(card.show)
            if not earlier or earlier[-1].day == today:
                earlier.append(card)
                kept.append(card)
        day.cards = kept
    return days


def is_running(show: Show, today: date) -> bool:
    if show.is_daily:
        return not show.status and show.series[0].first_day <= today + 2 * DAY
    return show.is_long and show.first_day < today


def running_cards(shows: Iterable[Show], today: date) -> list[Card]:
    """Return a card for each exhibition or other long run that has opened, last chances first."""
    series = defaultdict(list)
    for show in shows:
        if is_running(show, today) or (show.is_long and show.first_day == today):
            series[_fold_key(show)].append(show)
    cards = [Card(today, dates[:1], dates[1:]) for dates in series.values()]
    return sorted(cards, key=lambda card: card.last_day)


def days_of_weekend(days: list[AgendaDay], weekend: Weekend) -> list[AgendaDay]:
    chosen = [day for day in days if weekend.eve <= day.day <= weekend.last]
    if chosen and chosen[0].day == weekend.eve:
        evening = [
            Card(card.day, times)
            for card in chosen[0].cards
            if not card.continues
            and (times := [show for show in card.times if show.start.time() >= EVENING])
        ]
        chosen[0] = replace(chosen[0], cards=evening)
    for day in (day for day in days if day.day == weekend.last + DAY):
        night = [
            Card(card.day, times)
            for card in day.cards
            if not card.continues and (times := list(filter(_is_by_night, card.times)))
        ]
        chosen.append(replace(day, cards=night))
    return [day for day in chosen if day.cards]


def _is_by_night(show: Show) -> bool:
    return not show.all_day and (show.start - NIGHT).date() < show.start.date()


def front_days(days: list[AgendaDay], today: date, room: int) -> list[AgendaDay]:
    """Return about `room` cards: the pick of each of the next eight days, then of later ones."""
    week = [day for day in days if day.day <= today + 7 * DAY]

    def picks(share: int) -> list[AgendaDay]:
        return [_picked(day, share * (2 if day.day <= today + DAY else 1)) for day in week]

    def size(share: int) -> int:
        return sum(len(day.cards) for day in picks(share))

    share = next((each for each in range(1, room) if size(each + 1) > room), room)
    chosen, left = picks(share), room - size(share) if share == room else 0
    for day in days[len(week) :]:
        if left > 0 and day.cards:
            chosen.append(_picked(day, left))
            left -= len(day.cards)
    return chosen


def in_pages(days: Iterable[AgendaDay], room: int) -> list[list[AgendaDay]]:
    """Return at least one page. Each ends with the day that fills its `room` for cards."""
    pages: list[list[AgendaDay]] = [[]]
    used = 0
    for day in days:
        if day.cards and used >= room:
            pages.append([])
            used = 0
        if day.cards:
            pages[-1].append(day)
            used += len(day.cards)
    return pages


def _days_of(show: Show, today: date) -> Iterator[date]:
    if show.is_long:
        yield from [show.first_day] * (show.first_day >= today)
        return
    day = max(show.first_day, today)
    yield day  # last night's party may still be on
    while (day := day + DAY) <= show.last_day:
        yield day


def _fold_key(show: Show) -> Hashable:
    """A date that is cancelled, postponed or moved is never folded out of sight."""
    return show.id if show.status else (show.line["series_id"], show.line["sold_out"])


def _order(card: Card) -> tuple[bool, float]:
    show = card.show
    return card.continues or show.all_day or show.is_daily, show.start.timestamp()


def _picked(day: AgendaDay, count: int) -> AgendaDay:
    if len(day.cards) <= count:
        return day
    return replace(day, cards=sorted(sorted(day.cards, key=_prominence)[:count], key=_order))


def _prominence(card: Card) -> tuple[bool, int, bool, bool, str]:
    """Least for what several sources list, and for what happens once. Ids spread ties in time."""
    show = card.show
    sources = {listing["source"] for listing in show.line["listings"]}
    is_vague = not show.venue or not show.line["description"]
    return (
        card.continues or bool(show.line["notice"]),
        -len(sources),
        is_vague,
        len(show.series) > 1,
        show.id,
    )
