"""Synthetic pages: one invented programme, set in whatever markup a test gives."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from itertools import groupby

from babel.dates import format_datetime

from eventcrawl.extract.page import Page
from eventcrawl.extract.plain import induce
from eventcrawl.extract.unify import unify
from eventcrawl.model.context import Context

NOW = datetime(2027, 2, 20, 9, tzinfo=UTC)
URL = "https://hall.example/programme"
COUNTRIES = {"en": "GB", "cs": "CZ", "sv": "SE"}


@dataclass
class Show:
    title: str
    at: datetime
    genre: str
    room: str
    number: int = 0

    @property
    def slug(self):
        return "-".join(self.title.lower().replace("&", "").replace(":", "").split())

    @property
    def doors(self):
        return self.at - timedelta(hours=1)

    @property
    def end(self):
        return self.at + timedelta(hours=2)

    @property
    def blurb(self):
        return (
            f"An evening of {self.genre.lower()} that has filled halls since {1990 + self.number}."
        )

    def __format__(self, spec):
        """`{s:de|EEE d. MMMM}` writes the start in a language, by a CLDR pattern."""
        language, _, pattern = spec.rpartition("|")
        return format_datetime(self.at, pattern, locale=language or "en_US").replace("\u202f", " ")


SHOWS = [
    Show(title, datetime.fromisoformat(at), genre, room, number)
    for number, (title, at, genre, room) in enumerate(
        [
            ("The Paper Lanterns", "2027-03-05 20:00", "Rock", "Old Mill"),
            ("Nora Vale Quartet", "2027-03-05 22:30", "Jazz", "Harbour Stage"),
            ("Midnight Orchard", "2027-03-13 19:30", "Folk", "Old Mill"),
            ("Glass Animals of Tin Street", "2027-03-19 21:00", "Rock", "Corn Exchange"),
            ("Ostrava Brass", "2027-04-02 20:00", "Jazz", "Old Mill"),
            ("Salt & Ember", "2027-04-02 21:15", "Folk", "Harbour Stage"),
            ("Kiko", "2027-04-17 19:00", "Pop", "Corn Exchange"),
            ("A Winter in Lisbon", "2027-04-24 18:00", "Theatre", "Old Mill"),
        ]
    )
]


def each(template, shows=SHOWS):
    return "\n".join(template.format(s=show) for show in shows)


def by(period, section, row):
    """Group the shows by "day" or "month"; `section` has `{rows}`, and `s` as its first show."""
    length = {"day": 10, "month": 7}[period]
    runs = (list(run) for _, run in groupby(SHOWS, lambda show: str(show.at)[:length]))
    return "\n".join(section.format(s=run[0], rows=each(row, run)) for run in runs)


def page(main, title="Programme | Town Hall", heading="<h1>Programme</h1>"):
    menu = "".join(
        f'<li><a href="/{name.lower()}">{name}</a></li>'
        for name in ("Programme", "Visit", "Hire", "About", "Contact")
    )
    html = f"""<!doctype html><html><head><title>{title}</title></head><body>
        <header><a href="/" class="logo">Town Hall</a><nav><ul>{menu}</ul></nav></header>
        <main>{heading}{main}</main>
        <footer><h4>Box office</h4><p>Mon–Fri 10:00–18:00</p><p>Sat 12:00–16:00</p>
        <p>12 Market Street, tel. 01 23 45 67 89</p><p>© 2027 Town Hall</p></footer>"""
    return Page(html.encode(), URL, "text/html; charset=utf-8")


def context(language="en", country=None):
    return Context(
        source="hall",
        now=NOW,
        url=URL,
        timezone="Europe/Paris",
        language=language,
        country=country or COUNTRIES.get(language, language.upper()),
        city="Town",
        venue="Town Hall",
    )


def listings(document, language="en", country=None):
    given = context(language, country)
    induced = induce(document, given)
    return [unify(draft, given) for draft in induced.drafts] if induced else []


def starts(found):
    """Return each listing's title and local start; an all-day one has its date."""
    local = [(one, one.local_start.replace(tzinfo=None)) for one in found]
    return [(one.title, start.date() if one.all_day else start) for one, start in local]


TIMED = [(show.title, show.at) for show in SHOWS]
UNTIMED = [(show.title, show.at.date()) for show in SHOWS]
