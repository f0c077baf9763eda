"""One invented programme, for synthetic pages that are too large or too many to keep as files."""

from dataclasses import dataclass
from datetime import datetime

from babel.dates import format_datetime

from eventcrawl.extract.page import Page
from eventcrawl.extract.plain import induce
from eventcrawl.extract.unify import unify
from tests.support.page_cases import URL, context


@dataclass
class Show:
    number: int
    title: str
    at: datetime

    @property
    def slug(self):
        return "-".join(self.title.lower().replace("&", "").split())

    def __format__(self, pattern):
        """`{s:EEE d MMM}` writes the start by a CLDR pattern."""
        return format_datetime(self.at, pattern, locale="en_US").replace("\u202f", " ")


PROGRAMME = {
    "The Paper Lanterns": datetime(2027, 3, 5, 20),
    "Nora Vale Quartet": datetime(2027, 3, 5, 22, 30),
    "Midnight Orchard": datetime(2027, 3, 13, 19, 30),
    "Glass Animals of Tin Street": datetime(2027, 3, 19, 21),
    "Ostrava Brass": datetime(2027, 4, 2, 20),
    "Salt & Ember": datetime(2027, 4, 2, 21, 15),
    "Kiko": datetime(2027, 4, 17, 19),
    "A Winter in Lisbon": datetime(2027, 4, 24, 18),
}
SHOWS = [Show(number, *show) for number, show in enumerate(PROGRAMME.items())]


def each(template, shows=SHOWS):
    return "\n".join(template.format(s=show) for show in shows)


def page(main):
    html = f"""<!doctype html><html><head><title>Programme | Town Hall</title></head><body>
        <main><h1>Programme</h1>{main}</main>
        <footer><h4>Box office</h4><p>Mon–Fri 10:00–18:00</p><p>© 2027 Town Hall</p></footer>"""
    return Page(html.encode(), URL, "text/html; charset=utf-8")


def starts(document):
    """Return the title and the local start of each listing that the plain reader finds."""
    listings = [unify(draft, context()) for draft in induce(document, context()).drafts]
    return [(one.title, one.local_start.replace(tzinfo=None)) for one in listings]
