import pytest

from eventcrawl.storage.decisions import corrections
from tests.support.listings import NOW, events
from tests.web.status.town import page_of


@pytest.mark.parametrize(("answer", "count"), [("Same", 1), ("Different", 2)])
@pytest.mark.parametrize("about", ["Salt Cathedral 2", "Lantern Café"])
def test_an_answered_pair_leaves_the_queue_until_undone(visitor, town_store, about, answer, count):
    def things():
        if about == "Lantern Café":
            return {
                event["venue_data"]["id"]
                for event in events(town_store, text="lantern", city="Kraków")
            }
        return {event["id"] for event in events(town_store, text="cathedral", city="Kraków")}

    def is_waiting(page):
        return any(about in pair for pair in page.texts(".pair"))

    before = things()
    page = visitor.press(visitor.open("/site/review"), answer, about)
    assert (page.path, is_waiting(page), len(things())) == ("/site/review", False, count)
    assert visitor.open("/site/decisions").texts(".decisions li")[0].startswith(answer)

    undone = visitor.press(page, "Undo")
    assert is_waiting(undone) and things() == before
    assert "Undone" in visitor.open("/site/decisions").texts(".decisions li")[0]
    again = visitor.press(page, "Undo")
    assert again.texts(".notice") == ["That was done already, so nothing has changed."]
    stale = visitor.press(page, "Undo", page_key="another")
    assert stale.status == 400 and "undone already" in stale.text
    assert stale.link("Go back").startswith("/site/review")


def test_a_notice_shows_once(visitor):
    page = visitor.press(visitor.open(page_of("hall", 0)), "Hide from the calendar")
    assert "Someone hid it" in page.text
    assert visitor.open("/site/calendar", q="Amber Foxes", source="hall").texts(".title") == []
    assert page.texts(".notice") and not visitor.open(page.path).texts(".notice")
    assert "Someone hid it" not in visitor.press(page, "Undo").text


def test_decisions_are_paged_newest_first(visitor, town_store):
    for number in range(26):
        made = corrections.hide(town_store, "hall:4", now=NOW, reason=f"reason {number}.")
        corrections.undo(town_store, made.id, now=NOW)
    first = visitor.open("/site/decisions")
    rows = first.texts(".decisions li")
    assert len(rows) == 25 and "reason 25." in rows[0]
    assert "reason 0." in visitor.open(first.link("Next")).texts(".decisions li")[0]
