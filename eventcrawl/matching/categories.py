"""One small vocabulary for the categories that sources name in their own words."""

from __future__ import annotations

from functools import lru_cache

from eventcrawl.parsing.names import word_classes, words

OTHER = "other"

_WORDS = {
    "festivals": "festival fest festiwal festiwale festivaly фестиваль",
    "comedy": """
        comedy standup improv cabaret kabaret kabarety kabarett comedia humor humour komedia
    """,
    "trivia": "trivia quiz quizzes quizy pubquiz kneipenquiz bingo",
    "film": """
        film filmy filme movie cinema kino cine screening seans seanse película cinéma кино кіно
    """,
    "family": """
        family families kids children childrens youth teen storytime dzieci rodzina rodzinne kinder
        familie famille enfants familia infantil niños bambini
    """,
    "nightlife": """
        nightlife party parties clubbing clubnight rave dj techno electronic karaoke impreza imprezy
        klubowe disco nachtleben fiesta soirée
    """,
    "theatre": """
        theatre theater teatr teatro play musical opera oper operetta ballet balet ballett dance
        taniec tanz danse danza drama circus cyrk spektakl spektakle schauspiel bühne spectacle
        performing performance театр
    """,
    "concerts": """
        concert music gig koncert koncerty muzyka konzert konzerte musik musique música concierto
        concerto concerti muziek hudba jazz rock pop metal punk folk blues classical klassik rap
        orchestra choir recital концерт концерты музыка
    """,
    "arts": """
        art arts visualarts exhibition exhibit gallery museum photography visual wystawa wystawy
        sztuka muzeum wernisaż ausstellung ausstellungen kunst exposition exposición arte mostra
        mostre выставка
    """,
    "literature": """
        literature literary book poetry reading author literatura książka książki poezja literatur
        lesung lesungen littérature
    """,
    "sports": """
        sport sporting sportowe athletics fitness football soccer basketball baseball hockey tennis
        volleyball running yoga deporte спорт
    """,
    "food": """
        food drink dining wine beer tasting culinary kulinaria kulinarne jedzenie essen kulinarik
        gastronomie gastronomía
    """,
    "business": "business networking conference career biznes konferencja konferencje messe",
    "education": """
        education educational lecture talk class classes course workshop seminar science tour
        edukacja wykład wykłady warsztaty spacer spacery bildung vortrag vorträge führung führungen
        kurs kurse atelier taller
    """,
    "community": """
        community social meeting meetup market fair charity volunteer civic government religion
        spotkanie spotkania targi jarmark markt märkte
    """,
}
_CATEGORY_OF_WORD = word_classes(_WORDS)

CATEGORIES = (*_WORDS, OTHER)
"""Where a text names several, the earliest here wins: a "film festival" is a festival."""


@lru_cache(maxsize=2048)
def category_of(text: str | None) -> str | None:
    """Map "Koncerty", "MusicEvent" or "Arts & Theatre" to the vocabulary; None if unknown."""
    if text == OTHER:
        return OTHER
    named = [word.removesuffix("event") for word in words(text or "")]
    spellings = [*named, *words(" ".join(named)), "".join(named)]
    found = [_CATEGORY_OF_WORD[word] for word in spellings if word in _CATEGORY_OF_WORD]
    return min(found, key=CATEGORIES.index, default=None)
