"""From a text to a `When`."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta, tzinfo

from eventcrawl.parsing.dates.customs import Customs, Order, customs_for
from eventcrawl.parsing.dates.grammar import find_parts
from eventcrawl.parsing.dates.lexicon import lexicon_for
from eventcrawl.parsing.dates.machine import parse_instant, read_epoch
from eventcrawl.parsing.dates.missing_years import settle_rows, settle_under
from eventcrawl.parsing.dates.placing import settle_days, to_when
from eventcrawl.parsing.dates.sentence import MAX_LENGTH, Sentence, encode
from eventcrawl.parsing.dates.spoken import in_digits
from eventcrawl.parsing.dates.symbols import HALF_DAY
from eventcrawl.parsing.dates.timing import Timing, find_timing, find_timings
from eventcrawl.parsing.dates.when import When, load_zone

_HALF_DAY = re.compile(HALF_DAY)
_EPOCH_REACH = timedelta(days=3650)  # from now; other ten-digit numbers are phones and ids
_FALLBACK_LANGUAGES = ("en", "de", "fr", "es", "it", "nl", "pt", "pl", "cs")


@dataclass(frozen=True, slots=True)
class _Reading:
    timing: Timing | None
    orders_seen: frozenset[Order] = frozenset()
    used_order: bool = False


def parse_when(
    text: str,
    *,
    timezone: str | tzinfo,
    language: str | None = None,
    country: str | None = None,
    now: datetime,
) -> When | None:
    """Read when an event is, or return None rather than guess.

    `timezone` is that of times that name none, and `now` settles missing years and "tomorrow".
    No text raises; an unknown `timezone` or a naive `now` raises ValueError.
    """
    zone = load_zone(timezone)
    today = _today(now, zone)
    if len(text) > MAX_LENGTH:
        return None
    if when := _read_machine_text(text, zone, now):
        return when
    timing = _read(text, customs_for(language, country, str(zone)), today).timing
    days = timing and settle_days(timing, today)
    return to_when(timing, days, zone) if timing and days else None


def parse_when_rows(
    texts: Iterable[str],
    *,
    timezone: str | tzinfo,
    language: str | None = None,
    country: str | None = None,
    now: datetime,
) -> list[When | None]:
    """Read a page's rows, in order, as `parse_when` does.

    Neighbours settle missing years, and a row such as 10/23 settles the order of day and month.
    """
    zone = load_zone(timezone)
    today = _today(now, zone)
    rows = [text if len(text) <= MAX_LENGTH else "" for text in texts]
    exact = {text: _read_machine_text(text, zone, now) for text in set(rows)}
    human = [text for text, when in exact.items() if when is None]
    if not human:
        return [exact[text] for text in rows]
    customs = customs_for(language, country, str(zone))
    readings = {text: _read(text, customs, today) for text in human}
    seen = {order for found in readings.values() if found.timing for order in found.orders_seen}
    if len(seen) == 1 and customs.order not in (*seen, Order.YEAR):
        customs = replace(customs, order=seen.pop())
        readings |= {t: _read(t, customs, today) for t in human if readings[t].used_order}
    timings = [readings[text].timing if text in readings else None for text in rows]
    return [
        to_when(timing, days, zone) if timing and days else exact[text]
        for text, timing, days in zip(rows, timings, settle_rows(timings, today), strict=True)
    ]


def parse_listed_days(
    texts: Sequence[str],
    *,
    timezone: str | tzinfo,
    language: str | None = None,
    country: str | None = None,
    now: datetime,
    years: Sequence[int] = (),
) -> list[list[When]]:
    """Read a list whose rows may each name several days or times: "March 13 & 20, 2pm".

    `years` are the one or two that the list's heading names, for the days that have none.
    """
    zone = load_zone(timezone)
    today = _today(now, zone)
    customs = customs_for(language, country, str(zone))
    rows = [_timings(text, customs, today) if len(text) <= MAX_LENGTH else [] for text in texts]
    timings = [timing for row in rows for timing in row]
    settled = iter(settle_under(years, timings, today) if years else settle_rows(timings, today))
    whens = [[(days := next(settled)) and to_when(t, days, zone) for t in row] for row in rows]
    return [[when for when in row if when] for row in whens]


def _timings(text: str, customs: Customs, today: date) -> list[Timing]:
    if timing := _read(text, customs, today).timing:
        return [timing]
    parts = find_parts(encode(text, lexicon_for(customs.language)), customs.order, today.year)
    is_open = parts.used_order and customs.order is None
    return [] if is_open else find_timings(parts, customs.twelve_hour)


def _today(now: datetime, zone: tzinfo) -> date:
    if now.utcoffset() is None:
        raise ValueError("`now` has no time zone; pass an aware one, such as datetime.now(UTC)")
    return now.astimezone(zone).date()


def _read_machine_text(text: str, zone: tzinfo, now: datetime) -> When | None:
    epoch = read_epoch(text.strip())
    if epoch and abs(epoch - now) < _EPOCH_REACH:
        return When(epoch)
    return parse_instant(text, zone)


def _read(text: str, customs: Customs, today: date) -> _Reading:
    """Read the text in the given language or, if that explains little, in a likelier one."""
    sentence = encode(text, lexicon_for(customs.language))
    reading = _read_sentence(sentence, customs, today)
    if reading.timing and reading.timing.hours:
        return reading
    may_be_spoken = sentence.unknown >= 3 or _HALF_DAY.search(sentence.text)
    if may_be_spoken and (spoken := _read_spoken(text, customs, today)):
        return spoken
    if sentence.unknown < 3 or not any(map(str.isdigit, text)):
        return reading
    others = {name: encode(text, lexicon_for(name)) for name in _FALLBACK_LANGUAGES}
    best = min(others, key=lambda name: others[name].unknown)
    if others[best].unknown * 2 > sentence.unknown:
        return reading
    customs = replace(customs, twelve_hour=customs.twelve_hour and best == "en")
    return _read_sentence(others[best], customs, today)


def _read_spoken(text: str, customs: Customs, today: date) -> _Reading | None:
    """Read a time given in words. None unless its half of the day is clear."""
    written = in_digits(text, customs.language)
    if written == text:
        return None
    sentence = encode(written, lexicon_for(customs.language))
    reading = _read_sentence(sentence, customs, today)
    hours = reading.timing and reading.timing.hours
    return reading if hours and (hours.start.half or hours.start.hour > 12) else None


def _read_sentence(sentence: Sentence, customs: Customs, today: date) -> _Reading:
    parts = find_parts(sentence, customs.order, today.year)
    seen = frozenset(parts.orders_seen)
    if not parts.used_order or customs.order in (Order.YEAR, *seen):
        return _Reading(find_timing(parts, customs.twelve_hour), seen, parts.used_order)
    if customs.order and not seen:
        return _Reading(find_timing(parts, customs.twelve_hour), seen, used_order=True)
    # The order is open, or the text itself goes against it: only one reading may make sense.
    timings = [
        find_timing(find_parts(sentence, order, today.year), customs.twelve_hour)
        for order in seen or (Order.DAY, Order.MONTH)
    ]
    possible = [timing for timing in timings if timing and settle_days(timing, today)]
    return _Reading(possible[0] if len(possible) == 1 else None, seen, used_order=True)
