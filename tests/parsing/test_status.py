"""Synthetic titles and badges."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from eventcrawl.parsing.status import Marked, read_status, says_no_events, split_status


@pytest.mark.parametrize(
    ("title", "status"),
    [
        ("[CANCELLED] - Low Tide", "cancelled"),
        ("Cancelled: Low Tide", "cancelled"),
        ("CANCELED Low Tide", "cancelled"),
        ("CANCELLED-Low Tide", "cancelled"),
        ("*** Cancelled *** Low Tide", "cancelled"),
        ("+++ ABGESAGT +++ Low Tide", "cancelled"),
        ("!!! ABGESAGT !!! Low Tide", "cancelled"),
        ("Low Tide – abgesagt", "cancelled"),
        ("Low Tide abgesagt", "cancelled"),
        ("Low Tide (fällt leider aus)", "cancelled"),
        ("Low Tide - Cancelled due to illness", "cancelled"),
        ("Low Tide | KONCERT ODWOŁANY!", "cancelled"),
        ("ODWOLANE // Low Tide", "cancelled"),
        ("Annulé : Low Tide", "cancelled"),
        ("¡CANCELADO! Low Tide", "cancelled"),
        ("❌ Cancelled ❌ Low Tide", "cancelled"),
        ("ZRUŠENO: Low Tide", "cancelled"),
        ("【中止】Low Tide", "cancelled"),
        ("Low Tide (postponed)", "postponed"),
        ("Low Tide - verschoben auf 05.12.2026", "postponed"),
        ("Low Tide - koncert przełożony", "postponed"),
        ("POSTPONED - NEW DATE TBA - Low Tide", "postponed"),
        ("NEW DATE! Low Tide", "rescheduled"),
        ("Low Tide (rescheduled from 3 May)", "rescheduled"),
        ("VERLEGT: Low Tide", "rescheduled"),
        ("Low Tide (verlegt vom 3.5.)", "rescheduled"),
        ("NEW VENUE: Low Tide", None),
    ],
)
def test_a_mark_leaves_the_title(title, status):
    assert split_status(title) == Marked("Low Tide", status)


@pytest.mark.parametrize(
    "title",
    [
        "SOLD OUT: Low Tide",
        "Low Tide SOLD OUT",
        "Low Tide *sold-out*",
        "Low Tide [COMPLET]",
        "Low Tide - Uitverkocht!",
        "Low Tide – bilety wyprzedane",
        "ENTRADAS AGOTADAS | Low Tide",
    ],
)
def test_sold_out(title):
    assert split_status(title) == Marked("Low Tide", None, sold_out=True)


def test_several_marks_and_the_rest_of_the_punctuation():
    marked = split_status("SOLD OUT - Low Tide: Live (2027) - Postponed")
    assert marked == Marked("Low Tide: Live (2027)", "postponed", sold_out=True)
    assert split_status("Low Tide - SOLD OUT - Late Show").title == "Low Tide - Late Show"


@pytest.mark.parametrize(
    "title",
    [
        "Cancelled Plans",
        "CANCELLED PLANS",
        "The Sold Out Tour",
        "Low Tide: The SOLD OUT Tour",
        "Low Tide - Sold Out Tour 2027",
        "Cancel Culture: a debate",
        "How to get cancelled",
        "Christmas Is Cancelled",
        "Weihnachten fällt aus",
        "Moved to Tears",
        "Beethoven Sonatas - Complete",
        "Low Tide (almost sold out)",
        "Low Tide - Almost SOLD OUT",
        "Low Tide (verlegt ins Lido)",
        "Low Tide - MOVED to Studio 2",
        "[Moved to The Garage] Low Tide",
        "Sold Out",
        "",
    ],
)
def test_other_titles_are_untouched(title):
    assert split_status(title) == Marked(title)


def test_a_title_that_is_only_a_mark_is_kept():
    assert split_status("CANCELLED") == Marked("CANCELLED", "cancelled")


def test_a_language_brings_its_own_words_and_english():
    assert split_status("Low Tide - Complet", "fr-CA").sold_out
    assert split_status("Low Tide - sold out", "pl").sold_out
    assert not split_status("Low Tide - Complet", "pl").sold_out


@pytest.mark.parametrize(
    ("text", "status", "sold_out"),
    [
        ("canceled", "cancelled", False),
        ("https://schema.org/EventCancelled", "cancelled", False),
        ("EventPostponed", "postponed", False),
        ("http://schema.org/EventRescheduled", "rescheduled", False),
        ("EventScheduled", "scheduled", False),
        ("EventMovedOnline", None, False),
        ("https://schema.org/SoldOut", None, True),
        ("OutOfStock", None, True),
        ("SOLD_OUT", None, True),
        ("onsale", "scheduled", False),
        ("offsale", None, False),
        ("Sadly this event has been cancelled.", "cancelled", False),
        ("Sa 10.10. ABGESAGT", "cancelled", False),
        ("Verplaatst", "rescheduled", False),
        ("verlegt ins SO36", None, False),
        ("£15 SOLD OUT", None, True),
        ("Warteliste", None, True),
        ("Fast ausverkauft", None, False),
        ("£10 (sold out), £15", None, False),
        ("Early bird sold out", None, False),
        ("$20, refunded if cancelled", None, False),
        ("Full price £12", None, False),
        ("Sat 10 Oct, 8pm", None, False),
    ],
)
def test_read_status(text, status, sold_out):
    assert read_status(text) == Marked(text, status, sold_out)


def test_says_no_events():
    assert says_no_events("Sorry, there are NO upcoming\nevents.")
    assert says_no_events("Obecnie brak wydarzeń")
    assert not says_no_events("Upcoming piano events")


PIECES = "SOLD OUT cancelled verlegt auf 5 Muse ( ) [ ] * ++ - : ! / é".split()


@settings(max_examples=400, derandomize=True, deadline=None)
@given(st.text() | st.lists(st.sampled_from(PIECES)).map(" ".join))
def test_a_title_is_never_lost_or_lengthened(title):
    marked = split_status(title)
    assert len(marked.title) <= len(title)
    assert marked.title or not title
    assert read_status(title).title == title
