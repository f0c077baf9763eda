"""Dates with no year under a heading of the past are not next year's, in any language."""

from datetime import UTC, datetime

import pytest

from eventcrawl import read_events
from eventcrawl.parsing.words import languages, table

HEADINGS = {
    "ar": ["الفعاليات السابقة"],
    "ca": ["Activitats passades"],
    "cs": ["Proběhlé akce"],
    "da": ["Tidligere arrangementer", "Afholdte koncerter"],
    "de": ["Vergangene Veranstaltungen"],
    "el": ["ΠΡΟΗΓΟΥΜΕΝΕΣ ΕΚΔΗΛΩΣΕΙΣ"],
    "en": ["Past events", "— Archive 2026 —"],
    "es": ["Eventos anteriores"],
    "fi": ["Menneet tapahtumat"],
    "fr": ["Évènements passés"],
    "he": ["אירועים קודמים"],
    "hr": ["Prošla događanja"],
    "hu": ["Korábbi események"],
    "id": ["Acara sebelumnya"],
    "it": ["Archivio"],
    "ja": ["過去の公演"],
    "ko": ["지난 공연"],
    "nl": ["Afgelopen concerten"],
    "no": ["Tidligere arrangementer"],
    "pl": ["Archiwum wydarzeń"],
    "pt": ["Eventos passados"],
    "ro": ["Evenimente trecute"],
    "ru": ["Прошедшие мероприятия"],
    "sk": ["Uplynulé podujatia"],
    "sr": ["Прошли догађаји"],
    "sv": ["Tidigare evenemang", "Arkiv"],
    "tr": ["GEÇMİŞ ETKİNLİKLER"],
    "uk": ["Минулі події"],
    "zh": ["往期活动"],
}
FIRST = ["Copper Owls", "Low Tide", "Glass Harbour"]
SECOND = ["Paper Kites", "Night Ferry", "Slow Comet"]


def titles_read(second_heading, language):
    """Read a synthetic page with events in March, then a heading, then events in November."""

    def rows(titles, month):
        row = '<li class="event"><h3>{}</h3><p class="date">{} {} 20:00</p></li>'
        return "".join(row.format(title, day, month) for day, title in enumerate(titles, 14))

    page = (
        f"<html><body><main><h2>Lantern Hall</h2><ul>{rows(FIRST, 'March')}</ul>"
        f"<h2>{second_heading}</h2><ul>{rows(SECOND, 'November')}</ul></main></body></html>"
    )
    events = read_events(
        page,
        url="https://hall.example/events",
        content_type="text/html",
        timezone="Europe/Stockholm",
        language=language,
        city="Lund",
        country="SE",
        now=datetime(2027, 3, 1, tzinfo=UTC),
    )
    return [event.title for event in events]


@pytest.mark.parametrize(
    ("language", "heading"), [(code, text) for code, texts in HEADINGS.items() for text in texts]
)
def test_events_under_a_heading_of_the_past_are_left_out(language, heading):
    assert titles_read(heading, language) == FIRST


@pytest.mark.parametrize("heading", ["Kommande evenemang", "Arkivets vänner", "Past Lives"])
def test_events_under_another_heading_are_kept(heading):
    assert titles_read(heading, "sv") == FIRST + SECOND


@pytest.mark.parametrize("language", languages())
def test_every_language_has_a_heading_of_the_past(language):
    assert table(language, "page").get("past"), f"{language}.toml needs `past` under [page]"
