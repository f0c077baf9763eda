"""How an event repeats, from words such as "first Thursday of the month, 18:00, May to September".

The words under [repeats] get symbols of their own, and the date grammar reads the rest. A series
goes on for years unwatched, so a text is refused unless every word in it is accounted for.
"""

from __future__ import annotations

import re
from calendar import monthrange
from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass, field, replace
from datetime import date
from functools import cache

from eventcrawl.model.failures import Rejected
from eventcrawl.parsing import words
from eventcrawl.parsing.dates import symbols as s
from eventcrawl.parsing.dates.customs import Customs
from eventcrawl.parsing.dates.date_parts import Day, Parts
from eventcrawl.parsing.dates.grammar import find_parts
from eventcrawl.parsing.dates.hours import minutes, read_hours
from eventcrawl.parsing.dates.lexicon import WORD, Lexicon, lexicon_for, phrase_of
from eventcrawl.parsing.dates.sentence import MAX_LENGTH, encode
from eventcrawl.parsing.text import shorten

Span = tuple[str, str]
"""A first and a last day: as 2027-05-01, or as 05-01 for every year."""

WEEKDAYS = ("MO", "TU", "WE", "TH", "FR", "SA", "SU")
_PART = r"[A-Z]+=(?:[\w+-]+(?:,[\w+-]+)*)?"
RULE = re.compile(rf"\b(?:RRULE:)?((?:{_PART};\s*)*FREQ=\w+(?:;\s*{_PART})*);?", re.I)

_DAYS = [chr(s.FIRST_WEEKDAY + number) for number in range(7)]
_FREQUENCIES = {"d": "DAILY", "w": "WEEKLY", "m": "MONTHLY", "y": "YEARLY"}
_MEANINGS = {
    **{"filler": s.FILLER, "every": "e", "other": "o", "from": "f", "except": "n", "last": "l"},
    **{"day": "d", "week": "w", "month": "m", "year": "y"},
    **{"daily": "ed", "weekly": "ew", "fortnightly": "eow", "monthly": "em", "yearly": "ey"},
    **{"weekdays": "e" + "&".join(_DAYS[:5]), "weekends": "e" + "&".join(_DAYS[5:])},
    **{key: f"{n}°" for n, key in enumerate(("first", "second", "third", "fourth", "fifth"), 1)},
    **{f"{name.lower()}_plural": "e" + day for name, day in zip(WEEKDAYS, _DAYS, strict=True)},
}

_AND = r"[ ,&+/]*"
_TO = rf" ?[{s.DASH}{s.UNTIL}]{s.AT}? ?"
_NTH = r"(?:(?<![\d:.-])[1-5][°.]|l) ?"
_NTH_WEEKDAYS = re.compile(rf"((?:{_NTH}{_AND}){{1,6}}+)e?({s.WEEKDAY})")
_MONTH_DAY = r"(?:(?<![\d:.-])(?:[12]?\d|3[01])(?:°|\.(?!\d)) ?d?|l ?d) ?"
_MONTH_DAYS = re.compile(
    rf"(?:{_MONTH_DAY}{_AND}){{1,31}}+(?=e? ?(?:o|\d+)? ?m)"
    rf"|(?<=m)[ ,]*(?:{_MONTH_DAY}{_AND}){{1,31}}+(?![ .]*{s.MONTH})"
)
_PERIOD = re.compile(r"(?:e ?(o|[1-9]\d?)?[°.]? ?)?([dwmy])")
_POINT = rf"(?:{s.WEEKDAY}[ ,]*)?({s.DAY}|{s.MONTH}(?: ?\d{{4}})?)"
_SPAN = re.compile(rf"(?:([f{s.UNTIL}{s.SHOW}{s.END}])[ :]*)?{_POINT}(?:{_TO}{_POINT})?")
_WEEKDAY_RANGE = re.compile(rf"({s.WEEKDAY})(?:{_TO}e?({s.WEEKDAY}))?")
_EXCEPTIONS = re.compile(rf"n(.*?)(?=$|[,{s.AT}{s.HOUR_BEFORE} ]*{s.CLOCK}|, ?[f{s.UNTIL}])")
_OF_HOURS = f"{s.CLOCK}|[{s.AT}{s.HOUR_BEFORE}{s.UNTIL}{s.ALL_DAY}{s.SHOW}{s.END}]"
_TWO_RULES = re.compile(rf"{s.WEEKDAY}[ ,]*{s.MONTH}.*{s.WEEKDAY}[ ,]*{s.MONTH}(?! ?\d\d?\b)")
_NOTHING = re.compile(r"[ ,.:&+/ef-]*")
# "2nd Thursday", but not "5th Fri March"
_REPEATS = re.compile(rf"e|{_NTH}{s.WEEKDAY}(?![ ,]*(?:\d|{s.MONTH}(?! ?[{s.DASH}{s.UNTIL}])))")
_SOME_WORD = re.compile(r"[^\W\d]{3}")


@dataclass(slots=True)
class Repeats:
    """`rule` is an RRULE value, which the other fields narrow. With no `start` it is all-day."""

    rule: str = ""
    first: str | None = None
    last: str | None = None
    seasons: list[Span] = field(default_factory=list)  # if any, a date must be in one
    skipped: list[Span] = field(default_factory=list)
    skipped_weekdays: list[int] = field(default_factory=list)
    start: int | None = None  # minutes after midnight
    end: int | None = None  # on the next day if it is not after `start`

    def allows(self, day: date) -> bool:
        text = day.isoformat()
        return (
            (self.first or text) <= text <= (self.last or text)
            and (not self.seasons or any(_holds(span, text) for span in self.seasons))
            and not any(_holds(span, text) for span in self.skipped)
            and day.weekday() not in self.skipped_weekdays
        )


def speaks_of_repeats(text: str, language: str) -> bool:
    """Whether a text that stands for a date is a rule."""
    text = text[:MAX_LENGTH]
    if not _SOME_WORD.search(text):
        return False
    return bool(RULE.search(text) or _REPEATS.search(encode(text, _best([text], language)).text))


def read_repeats(texts: Sequence[str], customs: Customs, this_year: int) -> Repeats:
    """Read texts that together describe one series; the first may hold an RRULE.

    Raises Rejected, with what to write instead.
    """
    if max(map(len, texts)) > MAX_LENGTH:
        raise _refusal(f"a text is over {MAX_LENGTH} characters; give the dates as ranges")
    rule = RULE.search(texts[0])
    texts = [RULE.sub(" ", texts[0], count=1), *texts[1:]]
    reader = _Reader(customs, _best(texts, customs.language), this_year)
    for text in texts:
        reader.read(text)
    if not rule:
        return replace(reader.repeats, rule=reader.rule())
    if reader.period or reader.weekdays or reader.numbered or reader.month_days:
        raise _refusal("give the days in the RRULE or in words, not both")
    return replace(reader.repeats, rule="".join(rule[1].upper().split()))


class _Reader:
    def __init__(self, customs: Customs, lexicon: Lexicon, this_year: int) -> None:
        self.repeats = Repeats()
        self.period = ""
        self.weekdays: list[int] = []
        self.numbered: list[str] = []  # as 1TH
        self.month_days: list[int] = []
        self._interval = 1
        self._may_be_interval = False  # "every second Tuesday"
        self._single_days: list[Span] = []
        self._customs, self._lexicon, self._this_year = customs, lexicon, this_year

    def read(self, text: str) -> None:
        sentence = encode(text, self._lexicon)
        pattern, mark, exceptions = sentence.text.partition("n")
        if _TWO_RULES.search(pattern):
            raise _refusal("it mixes two rules; give each a row of its own")
        pattern = _NTH_WEEKDAYS.sub(self._take_numbered, pattern)
        pattern = _MONTH_DAYS.sub(self._take_month_days, pattern)
        pattern = _PERIOD.sub(self._take_period, pattern)
        if "o" in pattern:
            pattern, self._interval = pattern.replace("o", s.PAUSE), 2
        sentence.text = pattern + mark + exceptions
        parts = find_parts(sentence, self._customs.order, self._this_year)
        if parts.garbled:
            raise _refusal(f"{shorten(text)!r} holds a date or time that cannot be")
        rest = _EXCEPTIONS.sub(lambda found: self._take_exceptions(parts, found[1]), parts.text)
        rest = _SPAN.sub(lambda found: self._take_span(parts, found), rest)
        rest = _WEEKDAY_RANGE.sub(lambda found: _take_weekdays(self.weekdays, found), rest)
        if parts.other_digits or not _NOTHING.fullmatch(re.sub(_OF_HOURS, "", rest)):
            raise _refusal(self._not_understood(text))
        if clocks := re.findall(s.CLOCK, rest):
            self._take_hours(parts, rest, clocks, text)

    def rule(self) -> str:
        parts = {"FREQ": self._frequency(), "INTERVAL": str(self._interval)}
        days = self.numbered or [WEEKDAYS[number] for number in self.weekdays]
        if self.period == "y" and len(self._single_days) == 1 and not days:
            month, day = self._single_days.pop()[0].split("-")
            parts |= {"BYMONTH": month, "BYMONTHDAY": day}
        if self._single_days:
            raise _refusal("give the year of the first day, or a season as 1 May to 30 September")
        if days or self.month_days:
            parts |= {"BYDAY": ",".join(days), "BYMONTHDAY": ",".join(map(str, self.month_days))}
        return ";".join(f"{name}={value}" for name, value in parts.items() if value)

    def _frequency(self) -> str:
        if self.numbered and (self.weekdays or self.month_days or self.period in ("d", "w")):
            raise _refusal("it mixes two rules; give each a row of its own")
        if self._may_be_interval and not (self.period or self.numbered[1:]):
            raise _refusal('add "of the month", or write it as "every 2 weeks on Tuesday"')
        if self.numbered and self.period == "y" and not self.repeats.seasons:
            raise _refusal('name the month, as in "first Sunday of May"')
        if self.numbered or self.month_days:
            if self.period == "y" and self._interval > 1:
                raise _refusal("write this one as an RRULE")
            return "MONTHLY"
        if self.weekdays and self.period in ("m", "y"):
            raise _refusal('say which, as in "first Thursday of the month"')
        if self.weekdays and not (self.period == "d" and self._interval > 1):
            return "WEEKLY"
        if not self.period:
            raise _refusal('say how often, as in "every Sunday" or "first Thursday of the month"')
        return _FREQUENCIES[self.period]

    def _take_numbered(self, found: re.Match[str]) -> str:
        weekday = WEEKDAYS[ord(found[2]) - s.FIRST_WEEKDAY]
        numbers = [each.replace("l", "-1") for each in re.findall(r"\d|l", found[1])]
        self.numbered += [number + weekday for number in numbers]
        after_every = found.string[: found.start()].rstrip().endswith("e")
        self._may_be_interval |= after_every and numbers[0] not in ("1", "-1")
        return s.PAUSE

    def _take_month_days(self, found: re.Match[str]) -> str:
        self.month_days += [int(x.replace("l", "-1")) for x in re.findall(r"\d+|l", found[0])]
        return s.PAUSE

    def _take_period(self, found: re.Match[str]) -> str:
        if self.period not in ("", found[2]):
            return found[0]
        self.period = found[2]
        if found[1]:
            self._interval = 2 if found[1] == "o" else int(found[1])
        return s.PAUSE

    def _take_exceptions(self, parts: Parts, text: str) -> str:
        def take(found: re.Match[str]) -> str:
            if found[1] and not found[3]:
                return s.UNKNOWN
            span = _span(parts, found)
            self.repeats.skipped.append(span)
            if not (weekday := _weekday_before(found)):
                return s.PAUSE
            if text[: found.start()].rstrip().endswith("e"):  # not "Mondays in August"
                # In "except Mondays, 1 to 9 May" the range may be the series' own.
                is_listed = found[0][1:].lstrip()[0] == s.PAUSE and not found[3]
                return weekday + s.PAUSE if is_listed else s.UNKNOWN
            is_its_own = (
                len(span[0]) > 5 and _DAYS[date.fromisoformat(span[0]).weekday()] == weekday
            )
            return s.PAUSE if is_its_own and s.is_day(found[2][0]) else s.UNKNOWN

        skipped = self.repeats.skipped_weekdays
        return _WEEKDAY_RANGE.sub(lambda day: _take_weekdays(skipped, day), _SPAN.sub(take, text))

    def _take_span(self, parts: Parts, found: re.Match[str]) -> str:
        first, last = span = _span(parts, found)
        is_end, is_one = found[1] in (s.UNTIL, s.END), not found[3]
        is_day = s.is_day(found[2][0])
        if len(first) > 5 and is_one and is_end:
            self._set("last", last)
        elif len(first) > 5 and is_one and (found[1] or is_day):
            self._set("first", first)
        elif is_one and is_day and not is_end:
            self._single_days.append(span)
        elif is_one and found[1]:
            raise _refusal("give the year in which it begins or ends")
        else:
            self.repeats.seasons.append(span)
        # In "daily, Sat 1 May to 9 May" and "Mon, Sat 1 May to 9 May" it is not clear whose it is.
        weekday, before = _weekday_before(found), found.string[: found.start()].rstrip()
        is_of_rule = not is_day or before.endswith(("e", s.AND, s.DASH, s.UNTIL, "/"))
        return weekday + s.PAUSE if is_of_rule or not weekday else s.UNKNOWN

    def _take_hours(self, parts: Parts, rest: str, clocks: list[str], text: str) -> None:
        try:
            hours = read_hours(parts, rest, self._customs.twelve_hour)
        except ValueError:
            hours = None
        if not hours or len(clocks) != 1 + bool(hours.end) or hours.start.zone:
            fix = "write it as 19:30 or 7:30pm, with a row for each time of day and no zone"
            raise _refusal(f"the time in {shorten(text)!r} is not clear; {fix}")
        self._set("start", minutes(hours.start))
        if hours.end:
            self._set("end", minutes(hours.end))

    def _set(self, name: str, value: str | int) -> None:
        if getattr(self.repeats, name) not in (None, value):
            noun = "day" if isinstance(value, str) else "time"
            raise _refusal(f"two values are given for its {name} {noun}; keep one")
        setattr(self.repeats, name, value)

    def _not_understood(self, text: str) -> str:
        word = next((x for x in re.findall(WORD, text) if self._is_unknown(x)), "")
        what = f"the word {shorten(word, 40)!r} is" if word else f"{shorten(text)!r} is"
        fix = '"first Thursday of the month, 18:00, May to September, except 2027-08-05"'
        return f"{what} not understood; write it like {fix}, or as an RRULE"

    def _is_unknown(self, word: str) -> bool:
        return len(word) > 2 and encode(word, self._lexicon).unknown > 0


def _weekday_before(span: re.Match[str]) -> str:
    """One that follows "from" or "until" is only that date's, and is not returned."""
    return span[0][0] if s.is_weekday(span[0][0]) else ""


def _take_weekdays(into: list[int], found: re.Match[str]) -> str:
    first, last = (ord(each) - s.FIRST_WEEKDAY for each in (found[1], found[2] or found[1]))
    into += [(first + step) % 7 for step in range((last - first) % 7 + 1)]
    return s.PAUSE


def _span(parts: Parts, found: re.Match[str]) -> Span:
    first, last = _day(parts, found[2]), _day(parts, found[3] or found[2])
    wraps = (last.month, last.day or 31) < (first.month, first.day)
    first_year = first.year or (last.year and last.year - wraps)
    last_year = last.year or (first_year and first_year + wraps)
    try:
        begins = date(first_year or 2000, first.month, first.day or 1)
        length = monthrange(last_year or 2000, last.month)[1]
        ends = date(last_year or 2000, last.month, last.day or length)
    except ValueError:
        raise _refusal("it names a day that the month does not have") from None
    if first_year and ends < begins:
        raise _refusal(f"{ends} is before {begins}")
    cut = 0 if first_year else len("2000-")
    return begins.isoformat()[cut:], ends.isoformat()[cut:]


def _day(parts: Parts, point: str) -> Day:
    """Return a day, or a whole month as its day 0."""
    if s.is_day(point[0]):
        return parts.day(point)
    return Day(0, ord(point[0]) - s.FIRST_MONTH + 1, int(point[1:]) if point[1:] else None)


def _holds(span: Span, day: str) -> bool:
    first, last = span
    day = day[-len(first) :]
    return first <= day <= last if first <= last else not last < day < first


def _best(texts: Sequence[str], language: str) -> Lexicon:
    """Return the words of the given language, unless another's explain more."""

    def unknown(lexicon: Lexicon) -> int:
        return sum(encode(text, lexicon).unknown for text in texts)

    if not unknown(own := _lexicon(language)):
        return own
    others = (_lexicon(each) for each in words.languages() if words.table(each, "repeats"))
    return min(own, *others, key=unknown)


@cache
def _lexicon(language: str) -> Lexicon:
    lexicon = deepcopy(lexicon_for(language))
    for key, phrases in words.merged_table("repeats", dict.fromkeys(("en", language))).items():
        for phrase in map(phrase_of, phrases):
            lexicon.anywhere[phrase] = _MEANINGS[key]
            lexicon.after_number.pop(phrase, None)
            lexicon.longest[phrase[0]] = max(len(phrase), lexicon.longest.get(phrase[0], 0))
    return lexicon


def _refusal(detail: str) -> Rejected:
    return Rejected("bad_recurrence", detail)
