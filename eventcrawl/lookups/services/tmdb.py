"""TMDB's film search, and which of its results is the film that a cinema means."""

from __future__ import annotations

import re
from dataclasses import dataclass
from datetime import timedelta
from functools import cache
from typing import Any

from rapidfuzz.fuzz import ratio

from eventcrawl.lookups.services.base import (
    LookupRequest,
    LookupService,
    WrongReply,
    objects,
    texts,
)
from eventcrawl.model.listing import Movie
from eventcrawl.parsing.text import fold
from eventcrawl.parsing.words import listed

SERVICE = LookupService(
    name="tmdb",
    url="https://api.themoviedb.org",
    pause=0.1,
    credit="TMDB",
    credit_url="https://www.themoviedb.org",
    disclaimer="This product uses the TMDB API but is not endorsed or certified by TMDB.",
    keep_for=timedelta(days=170),  # the terms allow six months
)

_ALIKE = 93  # one slip in a title of about fifteen letters
_VOTES_TO_STAND_OUT = 50
_SEQUEL = re.compile(r"\b(?:\d+|[ivx]+)\b")
_YEAR = re.compile(r"\s*[(\[]((?:19|20)\d\d)[)\]]$")


@dataclass(frozen=True, slots=True, kw_only=True)
class Film:
    id: int
    titles: tuple[str, ...]
    year: int | None
    votes: int


def plain(movie: Movie) -> Movie:
    """Return the film less what names one version of it; a year in brackets becomes its year."""
    title, year = movie.title[:200], movie.year
    while found := _version().search(title) or _YEAR.search(title):
        if not found.start():
            break
        title, year = title[: found.start()], int(found[1]) if found.groups() else year
    return Movie(title=title, original_title=movie.original_title, year=year)


def request(title: str, language: str | None, key: str) -> LookupRequest:
    """Return a search by title. The year is left out: a cinema's may be that of a re-release."""
    params = {"query": title, "include_adult": "false"}
    if language:
        params["language"] = language
    # A read access token is a JWT and goes in a header. The older API key works only in the URL.
    if "." in key:
        headers = {"Authorization": f"Bearer {key}"}
        return LookupRequest(path="/3/search/movie", params=params, headers=headers)
    return LookupRequest(path="/3/search/movie", params=params | {"api_key": key})


def read(reply: Any) -> list[Film]:
    results = reply.get("results") if isinstance(reply, dict) else None
    return [_film(result) for result in objects(results)[:100]]


def _film(result: dict[str, Any]) -> Film:
    film_id, votes = result.get("id"), result.get("vote_count")
    if not isinstance(film_id, int) or not 0 < film_id < 2**31:
        raise WrongReply("a result has no id")
    year = str(result.get("release_date"))[:4]
    return Film(
        id=film_id,
        titles=texts(result, "title", "original_title"),
        year=int(year) if year.isdecimal() else None,
        votes=votes if isinstance(votes, int) else 0,
    )


def choose(movie: Movie, films: list[Film], this_year: int) -> Film | None:
    """Return the one film that the titles and the year single out, or None."""
    wanted = {fold(title) for title in (movie.title, movie.original_title) if title} - {""}
    scores = {film: _score(wanted, film) for film in films}
    named = [film for film, score in scores.items() if score]
    # A film can reach a country's cinemas a year or two after its first release.
    year = movie.year or this_year
    timely = [film for film in named if film.year and -1 <= year - film.year <= 2]
    if not timely:
        # A re-release, which only a well-known film gets.
        older = [film for film in named if film.year and film.year < year]
        famous = [film for film in older if film.votes >= _VOTES_TO_STAND_OUT]
        return famous[0] if len(famous) == 1 else None
    if not movie.year:
        # With no year given, a classic is as likely to be meant as an unknown namesake.
        timely += [f for f in named if f not in timely and f.votes >= _VOTES_TO_STAND_OUT]
    best = max(scores[film] for film in timely)
    first, *others = sorted(
        (film for film in timely if scores[film] == best), key=lambda film: -film.votes
    )
    if not others:
        return first
    if movie.year and first.votes >= max(_VOTES_TO_STAND_OUT, 10 * others[0].votes):
        return first
    return None


def _score(wanted: set[str], film: Film) -> float:
    """Sum the likeness of each wanted title to the film's nearest. A sequel is another film."""
    total = 0.0
    for title in wanted:
        numbers = _SEQUEL.findall(title)
        theirs = [other for other in map(fold, film.titles) if _SEQUEL.findall(other) == numbers]
        likeness = max((ratio(title, other, score_cutoff=_ALIKE) for other in theirs), default=0)
        total += likeness
    return total


@cache
def _version() -> re.Pattern[str]:
    """Return the pattern of a note at a title's end, such as "(3D dubbing)"."""

    def any_of(key: str) -> str:
        phrases = map(re.escape, listed("film_titles", key))
        return f"(?:{'|'.join(phrases)})".replace(r"\*", r"\w+")

    sound = f"(?:{any_of('before_sound')} )?{any_of('sound')}(?: {any_of('after_sound')})?"
    return re.compile(rf"[\s(\[/|:,–—-]+(?:\d\d ?mm|{any_of('version')}|{sound})[)\]]?$", re.I)
