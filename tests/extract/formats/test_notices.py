"""What a page shows as cancelled, against synthetic data that still says scheduled."""

import pytest

from tests.support.reading import event, html, json_ld, one, reading

TITLES = ("Owl Trio", "Night Ferry", "Kiko", "Salt and Ember")


def statuses(body):
    return [listing.status for listing in reading(body).listings]


def programme(row, notes, known=TITLES):
    data = [event(name=name, start=f"2027-07-0{n}T20:00") for n, name in enumerate(known, 1)]
    rows = (
        row.format(name=name, day=f"{n} July", note=notes.get(name, ""))
        for n, name in enumerate(TITLES, 1)
    )
    return html(json_ld(data) + f"<div>{''.join(rows)}</div>")


ROWS = [
    "<article><h3>{name}</h3><p>{day}</p><span>{note}</span></article>",
    '<div class="gig"><div><b>{note}</b></div><div><a href="#">{name}</a> {day}</div></div>',
    "<div><i>{day}</i><span>{name}</span><em>{note}</em></div>",
]


@pytest.mark.parametrize("row", ROWS)
def test_a_badge_marks_its_own_row(row):
    page = programme(row, {"Night Ferry": "Cancelled", "Kiko": "SOLD OUT"})
    assert statuses(page) == ["scheduled", "cancelled", "scheduled", "scheduled"]
    assert [listing.sold_out for listing in reading(page).listings] == [False, False, True, False]


@pytest.mark.parametrize("row", ROWS)
def test_the_badge_of_a_row_that_the_data_lacks_marks_no_other(row):
    page = programme(row, {"Kiko": "Cancelled"}, known=TITLES[:1])
    assert {x.title for x in reading(page).listings if x.status != "scheduled"} <= {"Kiko"}


@pytest.mark.parametrize(
    "notes",
    [
        {"Kiko": '<i class="w-condition-invisible">Cancelled</i>'},
        {"Kiko": '<i style="display:none">Cancelled</i>'},
        {"Kiko": "Cancelled Plans"},
        dict.fromkeys(TITLES, "Cancelled"),
    ],
)
def test_a_hidden_badge_or_a_name_marks_nothing(notes):
    assert statuses(programme(ROWS[0], notes)) == ["scheduled"] * 4


@pytest.mark.parametrize(
    ("shown", "status"),
    [
        ("<div><p>This event has been cancelled. Refunds are on their way.</p></div>", "cancelled"),
        ("<h2>Abgesagt!</h2>", "cancelled"),
        ("<p>Moved! The show is now in the big hall.</p>", "scheduled"),
        ("<p>Postponed</p>", "postponed"),
        ("<p>Postponed from 5 May</p>", "rescheduled"),
        ("<p>Refunds only if the event is cancelled</p>", "scheduled"),
        ("<div><h3>Night Ferry</h3><b>Cancelled</b></div>", "scheduled"),
        ('<ul><li><a href="/e/1">Kiko</a> 2 July <b>Cancelled</b></li></ul>', "scheduled"),
        ("<ul><li>9 July <b>Cancelled</b></li></ul>", "scheduled"),
        ("<ul><li>Early bird <b>Sold out</b></li></ul>", "scheduled"),
        ("<aside><b>Cancelled</b></aside>", "scheduled"),
    ],
)
def test_a_note_on_the_events_own_page(shown, status):
    listing = one(html(json_ld(event(start="2027-07-02T20:00")) + f"<h1>Owl Trio</h1>{shown}"))
    assert (listing.status, listing.sold_out) == (status, False)


def test_one_performance_of_a_production():
    starts = ("2027-07-02T15:00", "2027-07-02T20:00", "2027-07-03T20:00")
    rows = "<li>2 July 15:00</li><li>2 July 20:00 <b>Cancelled</b></li><li>3 July 20:00</li>"
    page = html(json_ld([event(start=s) for s in starts]) + f"<h1>Owl Trio</h1><ul>{rows}</ul>")
    assert statuses(page) == ["scheduled", "cancelled", "scheduled"]
