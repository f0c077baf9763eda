"""Link the films that cinemas list to TMDB."""

from __future__ import annotations

from typing import Any

from eventcrawl.lookups.questions import LookupClient, Question
from eventcrawl.lookups.services import tmdb
from eventcrawl.lookups.services.base import language_of
from eventcrawl.model.listing import Movie
from eventcrawl.storage.listings.movies import unmatched_movies
from eventcrawl.storage.lookups import cache
from eventcrawl.storage.sql.encoding import digest


def match_films(client: LookupClient) -> None:
    """Search for each film still to be screened, in the language of its cinema's country."""
    store = client.store
    films = unmatched_movies(store, client.clock())
    countries = cache.countries_of_films(store, films)
    subjects = {
        each: _questions(client, tmdb.plain(film), language_of(countries.get(each)))
        for each, film in films.items()
    }
    for each, lookup in client.settle(subjects):
        cache.link_film(store, each, lookup, client.clock())


def _questions(client: LookupClient, film: Movie, language: str | None) -> list[Question]:
    def judge(reply: Any) -> int | None:
        match = tmdb.choose(film, tmdb.read(reply), client.clock().year)
        return match.id if match else None

    facts = [
        str(fact).casefold() for fact in (film.title, film.original_title, film.year, language)
    ]
    return [
        Question(
            digest(title.casefold(), *facts),
            tmdb.request(title, language, client.config.key),
            judge,
        )
        for title in dict.fromkeys(filter(None, (film.title, film.original_title)))
    ]
