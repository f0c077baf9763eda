import json

import pytest

from eventcrawl.lookups.services import tmdb
from eventcrawl.lookups.services.base import WrongReply, language_of
from eventcrawl.model.listing import Movie
from tests.support.lookups import film
from tests.support.lookups import tmdb as reply


def chosen(data, **movie):
    match = tmdb.choose(tmdb.plain(Movie(**movie)), tmdb.read(data), 2027)
    return match and match.id


@pytest.mark.parametrize(
    ("written", "title", "year"),
    [
        ("Zimowy ogród 3D", "Zimowy ogród", None),
        ("Zimowy ogród ukraiński dubbing", "Zimowy ogród", None),
        ("Zimowy ogród 2 (2D, NAPISY)", "Zimowy ogród 2", None),
        ("Zimowy ogród: wersja reżyserska", "Zimowy ogród", None),
        ("Wintergarten [OmU]", "Wintergarten", None),
        ("Winter Garden (1984) – Director’s Cut", "Winter Garden", 1984),
        ("Winter Garden 2049", "Winter Garden 2049", None),
        ("Lektor", "Lektor", None),
        ("Bravo", "Bravo", None),
    ],
)
def test_a_versions_suffix_is_dropped(written, title, year):
    assert tmdb.plain(Movie(title=written)) == Movie(title=title, year=year)


@pytest.mark.parametrize(
    ("movie", "films", "expected"),
    [
        ({"year": 2026}, [film(1, "Ogród zła", 2026, 900), film(2, "Ogród", 2025)], 2),
        ({"year": 2027}, [film(1, "Ogród", 1990, 9000), film(2, "Ogród", 2027)], 2),  # a remake
        ({"year": 2027}, [film(1, "Ogród", 1990, 9000)], 1),  # a re-release
        ({"year": 2027}, [film(1, "Ogród", 1990, 3)], None),
        ({"year": 1990}, [film(1, "Ogród", 2020, 9000)], None),
        ({"year": 2026}, [film(1, "Ogród", 2026, 5), film(2, "Ogród", 2026, 9)], None),
        ({"year": 2026}, [film(1, "Ogród", 2026, 1), film(2, "Ogród", 2026, 400)], 2),
        ({}, [film(1, "Ogród", 1990, 9000), film(2, "Ogród", 2027)], None),
        ({}, [film(1, "Ogrod", 2027), film(2, "Ogród", None)], 1),
        (
            {"original_title": "Le Jardin", "year": 2026},
            [film(1, "Ogród", 2026, 900, "The Yard"), film(2, "Ogród", 2026, 0, "Le Jardin")],
            2,
        ),
        (
            {"title": "Wielka ucieczka z ogrodu 2", "year": 2026},
            [
                film(1, "Wielka ucieczka z ogrodu", 2026),
                film(3, "Wielka ucieczka z ogrodu 3", 2026),
            ],
            None,
        ),
    ],
)
def test_a_film_is_matched_only_when_it_stands_out(movie, films, expected):
    movie = {"title": "Ogród"} | movie
    assert chosen(reply(*films), **movie) == chosen(reply(*films[::-1]), **movie) == expected


@pytest.mark.parametrize("data", [[], {}, {"success": False}, reply({"title": "Ogród"})])
def test_a_reply_of_another_shape_is_not_an_empty_one(data):
    with pytest.raises(WrongReply):
        tmdb.read(data)


def test_a_read_token_stays_out_of_the_address():
    call = tmdb.request("Ogród", "pl-PL", "head.body.sign")
    assert call.headers == {"Authorization": "Bearer head.body.sign"}
    assert "api_key" not in call.params
    assert "sign" not in repr(call)


def test_the_language_follows_the_country():
    assert [*map(language_of, ("PL", "AT", "GB", "Narnia"))] == ["pl-PL", "de-AT", "en-GB", None]


def test_recorded_replies(corpus):
    def recorded(name):
        return json.loads((corpus / "sources/tmdb" / name / "input.json").read_bytes())

    polish = recorded("polish_title")
    (only,) = polish["results"]
    assert chosen(polish, title=f"{only['title']} LEKTOR", year=2026) == only["id"]
    assert chosen(polish, title=only["original_title"].upper()) == only["id"]
    assert chosen(recorded("ambiguous"), title="007", year=1962) is None
    assert chosen(recorded("with_year"), title="007", year=1962) is None
