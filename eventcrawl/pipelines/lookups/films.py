"""Link the films that cinemas list to TMDB."""

from __future__ import annotations

from typing import Any

from eventcrawl.lookups import tmdb
from eventcrawl.lookups.service import language_of
from eventcrawl.model.listing import Movie
from eventcrawl.pipelines.lookups.inquiry import Inquiry, Question
from eventcrawl.storage.listings.movies import unmatched_movies
from eventcrawl.storage.lookups import cache
from eventcrawl.storage.sql.encoding import digest


def match_films(inquiry: Inquiry) -> None:
    """Search for each film still to be screened, in the language of its cinema's country."""
    store = inquiry.store
    films = unmatched_movies(store, inquiry.clock())
    countries = cache.countries_of_films(store, films)
    subjects = {
        each: _questions(inquiry, tmdb.plain(film), language_of(countries.get(each)))
        for each, film in films.items()
    }
    for each, lookup in inquiry.settle(subjects):
        cache.link_film(store, each, lookup, inquiry.clock())


def _questions(inquiry: Inquiry, film: Movie, language: str | None) -> list[Question]:
    def judge(reply: Any) -> int | None:
        match = tmdb.choose(film, tmdb.read(reply), inquiry.clock().year)
        return match.id if match else None

    facts = [
        str(fact).casefold() for fact in (film.title, film.original_title, film.year, language)
    ]
    return [
        Question(
            digest(title.casefold(), *facts),
            tmdb.request(title, language, inquiry.access.key),
            judge,
        )
        for title in dict.fromkeys(filter(None, (film.title, film.original_title)))
    ]
