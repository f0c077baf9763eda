"""Guesses on synthetic events. bench/categories.py measures them on real ones."""

from importlib.resources import files

import pytest

from eventcrawl.curation.categories import WEIGHTS_FILE, Texts, guess_category
from eventcrawl.parsing.categories import CATEGORIES, category_of

MODEL = (files("eventcrawl.curation") / WEIGHTS_FILE).read_text("utf-8")
WEIGHTS = dict(line.split("\t") for line in MODEL.splitlines() if line[0] != "#")


def guess(title, description="", venue="TBA", source="guide", country="US"):
    return guess_category(Texts(title, description, venue, source, country))


@pytest.mark.parametrize(
    ("category", "title", "claim"),
    [
        ("civic", "Planning Commission", "Government"),
        ("crafts", "Knitting Circle", "Crafts"),
        ("faith", "Sunday Worship", "Religion"),
        ("games", "Chess Club", "Gaming"),
        ("health", "Gentle Yoga", "Health & Wellness"),
        ("outdoors", "Guided Bird Hike", "Nature"),
        ("school", "PTA Meeting", "School"),
        ("family", "Toddler Storytime", "Kids"),
        ("trivia", "Pub Quiz", "Trivia"),
        ("trivia", "Music Bingo", "Bingo"),
    ],
)
def test_a_category_is_guessed_from_a_title_and_known_as_a_claim(category, title, claim):
    assert guess(title) == category_of(claim) == category


@pytest.mark.parametrize(
    ("clue", "category"),
    [
        ({}, None),
        ({"description": "The trio plays songs from its new album."}, "concerts"),
        ({"venue": "Harbour Comedy Club"}, "comedy"),
        ({"source": "riverside-cinema"}, "film"),
    ],
)
def test_a_bare_name_takes_its_category_from_what_is_around_it(clue, category):
    assert guess("Orla Vantongeren", **clue) == category


@pytest.mark.parametrize(
    ("title", "country", "category"),
    [
        ("Adventskonzert", "DE", "concerts"),
        ("Sitzung des Bauausschusses", "AT", "civic"),
        ("Wernisaż wystawy", "PL", "arts"),
        ("Projection en plein air", "FR", "film"),
        ("Eine Lesung mit der Autorin", "US", "literature"),
        ("A chess club for all of you", "DE", "games"),
        ("Die Art der Dinge", "DE", None),
        ("東京の夜", "JP", None),
    ],
)
def test_the_language_is_told_by_the_text_and_else_by_the_country(title, country, category):
    assert guess(title, country=country) == category


def test_an_english_title_counts_above_a_description_in_another_language():
    assert guess("Chess Club", "Para los que quieren, con su tablero.") == "games"


def test_every_category_maps_to_itself_as_filters_and_overrides_need():
    assert tuple(map(category_of, CATEGORIES)) == CATEGORIES


def test_the_model_names_only_known_categories():
    named = {pair.partition("=")[0] for weights in WEIGHTS.values() for pair in weights.split()}
    assert named == set(CATEGORIES) - {"other"}


def test_the_model_holds_no_common_name_of_a_person():
    names = "john mary smith johnson taylor miller jack bob maria garcia lee martin peter carrie"
    assert "guitar" in WEIGHTS
    assert WEIGHTS.keys().isdisjoint(names.split())
