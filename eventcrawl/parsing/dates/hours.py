"""Which of a sentence's clock times are the start, the end and the doors."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace

from eventcrawl.parsing.dates import symbols as s
from eventcrawl.parsing.dates.date_parts import Clock, Parts

_LEAD = rf"[ :{s.AT}{s.HOUR_BEFORE}{s.DASH}]*"
_SPAN = re.compile(
    rf"(?:(?P<label>{s.LABEL}|{s.UNTIL})(?:[ :]*{s.UNKNOWN})?{_LEAD}|(?P<word>{s.UNKNOWN}){_LEAD})?"
    rf"(?P<start>{s.CLOCK})"
    rf"(?:[ ,]*[{s.DASH}{s.UNTIL}][ {s.DASH}{s.AT}{s.HOUR_BEFORE}]*"
    rf"(?P<end>{s.CLOCK}))?"
)
_CLOCK = re.compile(s.CLOCK)
_CHANGES_A_CLOCK = re.compile(f"{s.LABEL}|[{s.UNTIL}{s.ALL_DAY}]")
_SHARED_LABELS = re.compile(
    rf"({s.LABEL}) ?/ ?({s.LABEL})[ :]*({s.CLOCK}) ?/ ?({s.CLOCK})"  # doors/show: 7/8pm
)
_LABEL_AFTER = re.compile(rf"({s.CLOCK})(?: ?| ?, ?)({s.LABEL})")
_TRAILING_LABEL = re.compile(
    rf"({s.CLOCK})(?: ?({s.LABEL})| ?, ?({s.LABEL})(?=,))(?!(?:[ :]*{s.UNKNOWN})?{_LEAD}{s.CLOCK})"
)
_LABEL_APART = re.compile(rf"({s.LABEL}) ?, ?(?={s.CLOCK})")  # "[Open] 18:00 [Start] 18:30"
_LABEL_FIRST = re.compile(rf"{s.LABEL}{_LEAD}$")
_LABEL_THEN_DAY = re.compile(rf"({s.LABEL})[ :]*{s.DAY}[ ,]*")
_DAY_MINUTES = 24 * 60


@dataclass(slots=True)
class Hours:
    """Clocks on the 24-hour dial. An end before the start is on the next day."""

    start: Clock
    end: Clock | None = None
    doors: Clock | None = None


@dataclass(slots=True)
class _Span:
    label: str  # a label's symbol, UNKNOWN after another word, or ""
    start: Clock
    end: Clock | None


def minutes(clock: Clock) -> int:
    return clock.hour * 60 + clock.minute


def read_hours(parts: Parts, text: str, twelve_hour: bool) -> Hours | None:
    """None means all day. Raises ValueError where the start cannot be told."""
    symbols = _CLOCK.findall(text)
    if len(symbols) == 1 and not _CHANGES_A_CLOCK.search(text):
        # Most texts: one time that needs no weighing up.
        clock = parts.clock(symbols[0])
        if clock.exact or clock.half:
            apply_half(clock)
            return Hours(clock)
    spans = [
        _Span(
            (match["label"] or match["word"] or "").replace(s.UNTIL, s.END),
            parts.clock(match["start"]),
            parts.clock(match["end"]) if match["end"] else None,
        )
        for match in _SPAN.finditer(_labels_first(text))
    ]
    ends = [span.start for span in spans if span.label == s.END]
    spans = [span for span in spans if span.label != s.END]
    if not spans:
        return None
    _settle_half_days(spans, ends, s.TONIGHT in text, twelve_hour)
    doors = next((span.start for span in spans if span.label == s.DOORS), None)
    chosen = _main_span(spans, doors)
    end = chosen.end or next((span.end for span in spans if span.end and not span.label), None)
    if end is None and ends:
        end = _next_after(chosen.start, ends[-1], twelve_hour)
    is_whole_day = minutes(chosen.start) == 0 and (
        minutes(end) == _DAY_MINUTES - 1 if end else s.ALL_DAY in text
    )
    return None if is_whole_day else Hours(chosen.start, end, doors)


def _labels_first(text: str) -> str:
    """Move each label in front of its clock: "7pm doors, 8pm show"."""
    if not re.search(s.LABEL, text):
        return text
    if (
        len(_LABEL_APART.findall(text))
        == len(re.findall(s.LABEL, text))
        == len(_CLOCK.findall(text))
    ):
        return _LABEL_APART.sub(r",\1", text)
    text = _SHARED_LABELS.sub(r"\1\3,\2\4", _LABEL_THEN_DAY.sub(r"\1", text))
    first_clock = _CLOCK.search(text)
    if first_clock and _TRAILING_LABEL.search(text):
        if _LABEL_FIRST.search(text[: first_clock.start()]):
            return text
        return _LABEL_AFTER.sub(r",\2\1,", text)
    return text


def _main_span(spans: list[_Span], doors: Clock | None) -> _Span:
    for label in (s.SHOW, "", s.UNKNOWN, s.DOORS):
        found = [span for span in spans if span.label == label]
        if label == s.UNKNOWN and doors and found and minutes(found[0].start) < minutes(doors):
            continue
        if len(found) > 1 and doors and label != s.DOORS:
            found = [span for span in found if minutes(span.start) != minutes(doors)] or found
        if not found:
            continue
        # Of several acts the first starts the show; one time in several zones is one time.
        is_one_time = len({minutes(span.start) for span in found}) == 1
        in_several_zones = len({span.start.zone for span in found} - {None}) == len(found)
        if label == s.SHOW or in_several_zones:
            return found[0]
        if is_one_time:
            return max(found, key=lambda span: span.end is not None)
        if len(found) == 2 and found[0].end and minutes(found[1].start) == minutes(found[0].end):
            return found[0]
        raise ValueError("several times")
    raise ValueError("no start")


def _settle_half_days(
    spans: list[_Span], ends: list[Clock], tonight: bool, twelve_hour: bool
) -> None:
    """Put every clock on the 24-hour dial."""
    clocks = [clock for span in spans for clock in (span.start, span.end) if clock] + ends
    twelve_hour = twelve_hour or any(clock.half in (s.AM, s.PM) for clock in clocks)
    for clock in clocks:
        apply_half(clock)
    for span in spans:
        until_midnight = twelve_hour and span.end is not None and span.end.hour == 24
        if span.end and (span.end.half or until_midnight) and not span.start.exact:
            place_before(span.start, span.end)
        if span.end:
            span.start.zone = span.start.zone or span.end.zone
    known = next((span.start for span in spans if span.start.exact), None)
    has_doors = any(span.label == s.DOORS for span in spans)
    for span in spans:
        start = span.start
        is_on_dial = start.exact or (span.end is not None and span.end.exact)
        if not is_on_dial and (twelve_hour or tonight):
            if known and span.label in (s.DOORS, s.SHOW, ""):
                start.hour = min(_readings(start), key=lambda hour: abs(hour - known.hour))
            else:
                _assume_half(start, tonight or has_doors, span.label == s.SHOW)
        if span.end:
            span.end = _next_after(start, span.end, twelve_hour)


def apply_half(clock: Clock) -> None:
    """Put a clock that names its half of the day on the 24-hour dial."""
    if clock.half and clock.hour <= 12:
        if clock.half == s.AM:
            clock.hour %= 12
        elif clock.half == s.PM and clock.hour:
            clock.hour = clock.hour % 12 + 12
        elif clock.half == s.NIGHT and clock.hour >= 6:
            clock.hour += 12
    clock.exact |= clock.half is not None


def _readings(clock: Clock) -> tuple[int, int]:
    return clock.hour % 12, clock.hour % 12 + 12


def place_before(start: Clock, end: Clock) -> None:
    """Give `start` its last reading before `end`: "7-9pm" starts at 19, and "11-2pm" at 11."""
    start.hour = min(
        _readings(start),
        key=lambda hour: (minutes(end) - hour * 60 - start.minute - 1) % _DAY_MINUTES,
    )
    if start.hour == 0:
        start.hour = 24  # "Saturday 12-4am" is Saturday night
    start.exact = True


def _next_after(start: Clock, end: Clock, twelve_hour: bool) -> Clock:
    """Return the first reading of `end` after `start`: "7pm-9" ends at 21, and "9pm-2" at 2."""
    if end.exact or not twelve_hour:
        return end
    hour = min(
        _readings(end),
        key=lambda hour: (hour * 60 + end.minute - minutes(start) - 1) % _DAY_MINUTES,
    )
    return replace(end, hour=hour)


def _assume_half(clock: Clock, is_evening: bool, is_show: bool) -> None:
    """Read an hour with no am or pm where people count to twelve."""
    if clock.hour <= 6 or (is_evening and clock.hour < 12) or (is_show and clock.hour <= 8):
        clock.hour += 12
    elif clock.hour <= 8:
        raise ValueError("morning or evening")
