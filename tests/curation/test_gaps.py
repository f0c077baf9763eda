"""What a stored event gains, as the commands show it."""

import subprocess
import sys

import pytest

from tests.support.commands import Commands, line


@pytest.fixture
def commands(tmp_path):
    return Commands(tmp_path)


def merged(commands, *claims, title="Copper Owls Jazz Quartet"):
    commands.load(line("1", source=f"s{n}", title=title, **x) for n, x in enumerate(claims))
    [event] = commands.events()
    return event


@pytest.mark.parametrize(
    ("claims", "category", "origin"),
    [
        ([None], "concerts", "guess"),
        (["Featured"], "concerts", "guess"),
        (["Comedy"], "comedy", "s0"),
        ([None, "Comedy"], "comedy", "s1"),
        (["other"], "other", "s0"),
    ],
)
def test_any_known_claim_beats_a_guess(commands, claims, category, origin):
    event = merged(commands, *({"category": claim} for claim in claims))
    assert (event["category"], event["provenance"]["category"]) == (category, origin)
    assert commands.events("--category", category) == [event]


def test_an_unsure_event_gets_no_category(commands):
    event = merged(commands, {"venue": {"name": "TBA"}}, title="Orla Vantongeren")
    assert event["category"] is None and "category" not in event["provenance"]


@pytest.mark.parametrize(
    ("claims", "price", "is_free", "origin"),
    [
        ([{"description": "Tickets are £12."}], 12, False, "description"),
        ([{"description": "Free entry."}], None, True, "description"),
        ([{"description": "Free entry."}, {"min_price": 9, "currency": "GBP"}], 9, False, "s1"),
        ([{"description": "Free entry."}, {"description": "Tickets are £12."}], None, False, None),
    ],
)
def test_a_description_gives_the_price_if_nothing_gainsays_it(
    commands, claims, price, is_free, origin
):
    event = merged(commands, *claims)
    assert (event["min_price"], event["is_free"]) == (price, is_free)
    assert event["provenance"].get("is_free" if is_free else "min_price") == origin


def test_a_notice_is_marked_and_a_person_can_overrule_it(commands):
    event = merged(commands, {}, title="Library closed")
    assert (event["notice"], event["category"]) == (True, None)
    assert commands("override", event["id"], "notice=false").returncode == 0
    assert "notice" not in commands.events()[0]


@pytest.mark.parametrize("claim", [{"min_price": 15}, {"ticket_url": "https://tickets.example/1"}])
def test_what_is_sold_is_no_notice(commands, claim):
    assert "notice" not in merged(commands, claim, title="Private Party")


def test_a_command_that_derives_nothing_does_not_load_the_model(commands, tmp_path):
    merged(commands, {})
    [database] = tmp_path.glob("*.db")
    script = (
        "import sys; from eventcrawl.curation.categories import _shipped_model as model;"
        "from eventcrawl.storage.store import Store; Store.open(sys.argv[1]).close();"
        "sys.exit(model.cache_info().misses)"
    )
    assert subprocess.run([sys.executable, "-c", script, f"sqlite:///{database}"]).returncode == 0


@pytest.mark.parametrize(
    ("claim", "title", "category"),
    [
        ("Concerts, talks and films", "Copper Owls Jazz Quartet", "concerts"),
        ("Concerts, talks and films", "Movie Screening: Paper Kites", "film"),
        ("Performances", "Senior Piano Recital", "concerts"),
        ("Performances", "Hamlet, a play", "theatre"),
        ("Film Festival", "Movie Screening: Paper Kites", "festivals"),
    ],
)
def test_a_claim_that_leaves_several_open_is_narrowed_by_the_event(
    commands, claim, title, category
):
    event = merged(commands, {"category": claim, "venue": {"country": "US"}}, title=title)
    assert (event["category"], event["provenance"]["category"]) == (category, "s0")
