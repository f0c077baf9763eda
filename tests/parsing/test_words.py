"""The word files keep to the form that en.toml describes, and a new one is all a language needs."""

import json
import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from eventcrawl.parsing import words
from eventcrawl.parsing.categories import CATEGORIES, OTHER
from eventcrawl.parsing.text import fold

FOLDER = Path(words.__file__).parent
FILES = {path.name: tomllib.loads(path.read_text("utf-8-sig")) for path in FOLDER.glob("*.toml")}
KEYED_BY_CODE = {"currencies": r"[A-Z]{3}|\$", "countries": "[A-Z]{2}"}
WITH_WILDCARDS = {
    "page",
    "roles",
    "links",
    "data",
    "add_ons",
    "film_titles",
    "topics",
    "topic_places",
}
OF_SINGLE_WORDS = {
    *("matching", "titles", "numerals", "contrasts", "versions", "venue_spellings", "venue_kinds"),
    *("venues", "addresses", "street_sides", "street_ordinals", "categories"),
}


def problems(name, sections):
    """Yield what is wrong in a file, each with its place."""
    if not re.fullmatch(r"([a-z]{2,3}|code)\.toml", name):
        yield f"{name}: name the file for its language's code, as in sv.toml"
    for section, entries in sections.items():
        known = FILES["en.toml"].get(section, {}) | FILES["code.toml"].get(section, {})
        if not known:
            yield f"{name}: [{section}] is not a section of en.toml"
            continue
        for key, text in entries.items():
            place = f"{name}: [{section}] {key}"
            if key not in known and not re.fullmatch(KEYED_BY_CODE.get(section, ""), key):
                yield f"{place} is not a key of en.toml"
            elif not isinstance(text, str):
                yield f"{place} must be one text, with commas between its phrases"
            else:
                phrases = filter(None, map(str.strip, text.split(",")))
                faults = ((phrase, fault(section, key, phrase)) for phrase in phrases)
                yield from (f"{place}: {phrase!r} {why}" for phrase, why in faults if why)


def fault(section, key, phrase):
    takes_wildcards = section in WITH_WILDCARDS or key == "festival"
    if "*" in phrase and not takes_wildcards:
        return "has a *, which means nothing here"
    if takes_wildcards and not fold(phrase):
        return "has no letters, and would match anything"
    if section in OF_SINGLE_WORDS and key not in ("and_over", "civic") and " " in phrase:
        return "must be one word"
    return None


@pytest.mark.parametrize("name", sorted(FILES))
def test_a_file_has_only_known_sections_and_keys(name):
    assert list(problems(name, FILES[name])) == []


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[stauts]\ncancelled = 'x'", "xx.toml: [stauts] is not a section"),
        ("[status]\ncanceled = 'x'", "xx.toml: [status] canceled is not a key"),
        ("[currencies]\neuro = 'x'", "xx.toml: [currencies] euro is not a key"),
        ("[page]\npast = ['x']", "xx.toml: [page] past must be one text"),
        ("[page]\npast = 'x, *'", "xx.toml: [page] past: '*' has no letters"),
        ("[status]\ncancelled = 'x*'", "xx.toml: [status] cancelled: 'x*' has a *"),
        ("[titles]\nnoise = 'x y'", "xx.toml: [titles] noise: 'x y' must be one word"),
    ],
)
def test_a_mistake_is_named_with_its_place(text, message):
    [problem] = problems("xx.toml", tomllib.loads(text))
    assert problem.startswith(message)


def test_every_category_has_words_and_no_other_does():
    assert {*words.keys("categories"), OTHER} == set(CATEGORIES)


@pytest.mark.parametrize(
    ("text", "whole", "within"),
    [
        ("Past Gigs", True, True),
        ("VERGANGENE Lesungen", True, True),
        ("Événements passés", True, True),
        ("Our past gigs in pictures", False, True),
        ("Pasta", False, False),
        ("", False, False),
    ],
)
def test_phrases_match_whole_words_in_any_language(text, whole, within):
    past = words.Phrases("page", "past")
    assert (past.matches(fold(text)), past.occur_in(fold(text))) == (whole, within)


MADE_UP_LANGUAGE = """
[dates]
mar = "blorvel"
nov = "snarfel"
hour_before = "zib"

[status]
cancelled = "quonked"

[page]
past = "wuzzle gromps/frimps"

[add_ons]
parking = "vroomstow*"

[venue_spellings]
theatre = "plimhus"

[no_venue]
online = "netwib"
"""
USES_IT = """
import json
from datetime import UTC, datetime
from eventcrawl import parse_when, read_events
from eventcrawl.matching import compare_venues, prepare_venue
from eventcrawl.matching.titles import read_title
from eventcrawl.model.listing import VenueData

here = dict(timezone="UTC", language="qx", country="GB", now=datetime(2027, 1, 10, tzinfo=UTC))

def rows(month, *titles):
    row = '<li class="event"><h3>{}</h3><p class="date">{} {} zib 20</p></li>'
    return "<ul>" + "".join(row.format(x, n, month) for n, x in enumerate(titles, 5)) + "</ul>"

def venue(name):
    return prepare_venue(name, VenueData(name=name, city="Leeds", country="GB"))

page = "<html><body><main><h2>Gromps</h2>"
page += rows("blorvel", "Copper Owls", "QUONKED: Low Tide", "Glass Harbour")
page += "<h2>Wuzzle frimps</h2>" + rows("snarfel", "Paper Kites", "Night Ferry", "Slow Comet")
events = read_events(page, url="https://hall.example/", content_type="text/html", city="Leeds", **here)
print(json.dumps({
    "start": parse_when("5 blorvel 2027 zib 20", **here).starts_at.isoformat(),
    "events": {event.title: event.status for event in events},
    "title words": read_title("Low Tide quonked").words,
    "add-ons": sorted(read_title("Low Tide vroomstowing").add_ons),
    "venues": compare_venues(venue("Plimhus Aurora"), venue("Theatre Aurora")).reasons[0],
    "placeholder": venue("Netwib").placeholder,
}))
"""


def test_a_language_is_added_by_its_file_alone(tmp_path):
    package = shutil.copytree(FOLDER.parents[1], tmp_path / "eventcrawl")
    (package / "parsing/words/qx.toml").write_text(MADE_UP_LANGUAGE, "utf-8-sig")
    command = [sys.executable, "-c", USES_IT]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout) == {
        "start": "2027-03-05T20:00:00+00:00",
        "events": {
            "Copper Owls": "scheduled",
            "Low Tide": "cancelled",
            "Glass Harbour": "scheduled",
        },
        "title words": ["low", "tide"],
        "add-ons": ["parking"],
        "venues": "same name",
        "placeholder": True,
    }
