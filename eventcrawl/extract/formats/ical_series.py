"""The starts of one iCalendar entry: its first, its rules and listed dates, less its exceptions."""

from __future__ import annotations

from collections.abc import Iterator
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from functools import cached_property

from eventcrawl.extract.formats.ical_lines import Component, Property
from eventcrawl.extract.formats.ical_times import CalendarTimes, Length, read_length, zone_of
from eventcrawl.extract.formats.recurrence import HORIZON, Expander, rule_parts
from eventcrawl.model.failures import Rejected
from eventcrawl.parsing.dates import Moment, day_of

DAY = timedelta(days=1)


class Series:
    """An entry with no RECURRENCE-ID. All its moments have the form and zone of `start`.

    Raises Rejected if its start, a zone or a rule cannot be read.
    """

    def __init__(
        self, event: Component, changes: list[Component], times: CalendarTimes, expander: Expander
    ) -> None:
        self.event = event
        self._times = times
        self._expander = expander
        self._rules = [rule_parts(x.value) for x in event.all("RRULE") if x.value.strip()]
        self.repeats = bool(self._rules or event.text("RDATE"))
        start = times.start(event)
        if start is None:
            raise Rejected("unreadable_date", f"DTSTART {event.text('DTSTART')[:80]!r}")
        self.start: Moment = start
        if isinstance(start, datetime) and start.tzinfo is UTC and times.own_zone:
            local = start.astimezone(times.own_zone)
            if not (self._rules and self._runs_in_utc(start, local, changes)):
                self.start = local
        self.length = times.length(event, self.start, repeats=self.repeats)
        self.starts: dict[Moment, Length | None] = {self.start: self.length}
        if self.repeats or event.all("EXDATE"):
            lasts = self.length.total if self.length else DAY
            first = expander.now - DAY - min(max(lasts, DAY), HORIZON)
            self.starts = self._between(first, expander.last, self.starts | self._added())

    def aligned(self, moment: Moment) -> Moment:
        return self._times.aligned(moment, self.start)

    def original(self, change: Component) -> Moment | None:
        """Return the start that a change names in its RECURRENCE-ID."""
        moment = self._times.read(change.first("RECURRENCE-ID"), self._floating_zone)
        return moment and self.aligned(moment)

    def excludes(self, moment: Moment) -> bool:
        """Whether an EXDATE names this start or its day."""
        return moment in self._exceptions or day_of(moment) in self._exceptions

    def starts_on(self, day: date) -> list[Moment]:
        """Return the starts of a day, which may lie outside the time that `starts` covers."""
        starts = self._by_day.get(day, [])
        if self._expander.now.date() < day < self._expander.last.date():
            return starts
        first, last = datetime.combine(day, time.min), datetime.combine(day, time.max)
        return list(self._between(first, last, dict.fromkeys(starts)))

    @cached_property
    def _by_day(self) -> dict[date, list[Moment]]:
        days: dict[date, list[Moment]] = {}
        for moment in self.starts:
            days.setdefault(day_of(moment), []).append(moment)
        return days

    @property
    def _floating_zone(self) -> tzinfo | None:
        zone = zone_of(self.start)
        return (zone is UTC and self._times.own_zone) or zone

    def _runs_in_utc(self, start: datetime, local: datetime, changes: list[Component]) -> bool:
        """Whether a series written in UTC shows that it does not follow the calendar's clock.

        It does by naming a later date at its UTC hour after the clocks have changed, or by a rule
        that gives its first start in UTC's days and hours.
        """
        named = [*self._listed("EXDATE"), *map(self.original, changes)]
        for moment in named + [self._until(rule) for rule in self._rules]:
            if isinstance(moment, datetime):
                in_utc, here = moment.astimezone(UTC), moment.astimezone(local.tzinfo)
                if in_utc.time() == start.time() and here.time() != local.time():
                    return True
        wall = _wall(start)
        return any(
            self._expand(rule, wall, wall)
            for rule in self._rules
            if "BYHOUR" in rule
            or (local.date() != start.date() and any(part.startswith("BY") for part in rule))
        )

    def _between(
        self, first: datetime, last: datetime, listed: dict[Moment, Length | None]
    ) -> dict[Moment, Length | None]:
        """Return the listed starts and those of the rules in a span, less the exceptions."""
        starts: dict[Moment, Length | None] = {}
        for rule in self._rules:
            starts |= dict.fromkeys(self._expand(rule, first, last), self.length)
        starts = listed | starts | listed  # the first start stays first, and a period keeps its end
        for found in self.event.all("EXRULE"):
            for moment in self._expand(rule_parts(found.value), first, last):
                starts.pop(moment, None)
        if not self._exceptions:
            return starts
        return {moment: own for moment, own in starts.items() if not self.excludes(moment)}

    def _added(self) -> dict[Moment, Length | None]:
        added = {}
        for found in self.event.all("RDATE"):
            for period in found.value.split(","):
                begins, _, ends = period.partition("/")
                if moment := self._times.read_value(begins, found, self._floating_zone):
                    moment = self.aligned(moment)
                    end = self._times.read_value(ends, found, self._floating_zone)
                    own = Length(self.aligned(end) - moment) if end else read_length(ends)
                    added[moment] = own or self.length
        return added

    @cached_property
    def _exceptions(self) -> set[Moment]:
        return {self.aligned(m) if isinstance(m, datetime) else m for m in self._listed("EXDATE")}

    def _listed(self, name: str) -> Iterator[Moment]:
        for found in self.event.all(name):
            for text in found.value.split(","):
                if moment := self._times.read_value(text, found, self._floating_zone):
                    yield moment

    def _until(self, rule: dict[str, str]) -> Moment | None:
        return self._times.read_value(rule.get("UNTIL", ""), Property(""), self._floating_zone)

    def _expand(self, rule: dict[str, str], first: datetime, last: datetime) -> list[Moment]:
        start, until = self.start, self._until(rule)
        if isinstance(until, datetime) and isinstance(start, datetime):
            last = min(last, _wall(self.aligned(until)))
        elif until:
            last = min(last, datetime.combine(self._times.meant_day(until), time.max))
        try:
            walls = self._expander.starts(rule, _wall(start), first, last)
        except ValueError as error:
            raise Rejected("bad_recurrence", f"{self.event.text('RRULE')[:80]}: {error}") from None
        if isinstance(start, datetime):
            return [wall.replace(tzinfo=start.tzinfo) for wall in walls]
        return [wall.date() for wall in walls]


def _wall(moment: Moment) -> datetime:
    if isinstance(moment, datetime):
        return moment.replace(tzinfo=None)
    return datetime.combine(moment, time())
