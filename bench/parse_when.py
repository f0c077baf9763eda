"""Time `parse_when` against dateparser on generated event dates.

    pip install -e '.[bench]'
    python bench/parse_when.py

Both read the same texts, are told the language, and are warmed up first. No two texts are alike,
so no cache helps either. Only spellings that dateparser reads are used. Times are CPU times.
"""

import argparse
import sys
import time
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

from babel.dates import format_datetime
from dateparser.date import DateDataParser

from eventcrawl import parse_when

TARGET = 10
ZONE = "Europe/Berlin"
NOW = datetime(2026, 9, 14, tzinfo=UTC)
SPELLINGS = [
    ("en", "US", "EEEE, MMMM d, y 'at' h:mm a"),
    ("en", "GB", "EEE d MMM y HH:mm"),
    ("de", "DE", "d. MMMM y 'um' HH:mm 'Uhr'"),
    ("de", "DE", "dd.MM.y, HH:mm"),
    ("pl", "PL", "EEEE, d MMMM y, HH:mm"),
    ("fr", "FR", "EEEE d MMMM y 'à' HH'h'mm"),
    ("es", "ES", "d 'de' MMMM 'de' y, HH:mm"),
    ("nl", "NL", "d MMMM y HH:mm"),
]


def make_cases(count):
    for number in range(count):
        language, country, pattern = SPELLINGS[number % len(SPELLINGS)]
        moment = datetime(2026, 10, 1, 10 + number % 13, 15 * (number % 4))
        moment += timedelta(days=number)
        text = format_datetime(moment, pattern, locale=language)
        yield text, language, country, moment.replace(tzinfo=ZoneInfo(ZONE))


def ours(text, language, country):
    when = parse_when(text, timezone=ZONE, language=language, country=country, now=NOW)
    return when and when.starts_at


def make_peer():
    """One parser for each language, which is dateparser's fastest way of working."""
    settings = {"TIMEZONE": ZONE, "RETURN_AS_TIMEZONE_AWARE": True}
    parsers = {name: DateDataParser([name], settings=settings) for name, _, _ in SPELLINGS}
    return lambda text, language, country: parsers[language].get_date_data(text).date_obj


def measure(read, cases):
    """Return microseconds a text, and the share read right."""
    started = time.process_time()
    found = [read(*case[:3]) for case in cases]
    seconds = time.process_time() - started
    right = sum(value == case[3] for value, case in zip(found, cases, strict=True))
    return seconds / len(cases) * 1e6, right / len(cases)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--texts", type=int, default=2000)
    warm_up = 4 * len(SPELLINGS)
    cases = list(make_cases(warm_up + parser.parse_args().texts))
    costs = []
    for name, read in (("parse_when", ours), ("dateparser", make_peer())):
        measure(read, cases[:warm_up])
        cost, right = measure(read, cases[warm_up:])
        print(f"{name:12}{cost:8.0f} µs a text, {right:.1%} right")
        costs.append(cost)
    ratio = costs[1] / costs[0]
    print(f"parse_when is {ratio:.1f} times as fast; the target is {TARGET}")
    return 0 if ratio >= TARGET else 1


if __name__ == "__main__":
    sys.exit(main())
