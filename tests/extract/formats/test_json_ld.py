import json

import pytest

from tests.support.reading import event, html, json_ld, listings, local, one, reading, shows, starts


def test_every_field_is_read():
    place = {
        "@type": "Place",
        "name": "Small &amp; Hall",
        "address": {"streetAddress": "Ring 1", "postalCode": "10115", "addressCountry": "Germany"},
        "geo": {"latitude": "52.5", "longitude": 13.4},
    }
    offers = [{"price": "12.50", "priceCurrency": "EUR", "url": "/buy"}, {"price": 20}]
    listing = one(
        json_ld(
            event(
                endDate="2027-03-05T22:00:00+01:00",
                url="/e/owl",
                image=[{"@type": "ImageObject", "url": "/owl.jpg"}],
                description="&lt;p&gt;Three owls&lt;/p&gt;",
                performer=[{"name": "Ann"}, "Bo"],
                location=place,
                offers=offers,
            )
            | {"@type": "MusicEvent"}
        )
    )
    line = listing.to_json()
    assert (line["starts_at"], line["ends_at"]) == ("2027-03-05T19:00:00Z", "2027-03-05T21:00:00Z")
    assert (listing.min_price, listing.max_price, listing.currency) == (12.5, 20, "EUR")
    assert listing.source_url == "https://hall.example/e/owl"
    assert listing.ticket_url == "https://hall.example/buy"
    assert listing.image_url == "https://hall.example/owl.jpg"
    assert (listing.description, listing.category) == ("Three owls", "music")
    assert [performer.name for performer in listing.performers] == ["Ann", "Bo"]
    venue = listing.venue_data
    assert (venue.name, venue.address, venue.country) == ("Small & Hall", "Ring 1, 10115", "DE")
    assert (venue.latitude, venue.longitude) == (52.5, 13.4)
    assert listing.metadata == {"reader": "json-ld", "quality": 0.95}


@pytest.mark.parametrize(
    "kind",
    ["Festival", "schema:TheaterEvent", "https://schema.org/ComedyEvent", ["Thing", "event"]],
)
def test_subtypes_in_any_notation(kind):
    assert starts(json_ld(event() | {"@type": kind})) == ["2027-03-05 20:00"]


@pytest.mark.parametrize(
    "wrap",
    [
        lambda node: {"@graph": [{"@type": "WebPage"}, node]},
        lambda node: {"@type": "ItemList", "itemListElement": [{"item": node}]},
        lambda node: [[node], node],
        lambda node: {f"schema:{k}" if k != "@type" else k: v for k, v in node.items()},
    ],
)
def test_events_are_found_wherever_they_stand(wrap):
    assert starts(json_ld(wrap(event()))) == ["2027-03-05 20:00"]


def test_a_whole_reply_of_json_ld():
    assert one([event()]).metadata["reader"] == "json-ld"


def test_references_reach_across_blocks():
    place = {"@id": "#hall", "@type": "Place", "name": "Big Hall"}
    assert (
        one(json_ld(event(location={"@id": "#hall"})) + json_ld(place)).venue_data.name
        == "Big Hall"
    )


def test_a_place_lends_itself_to_its_events():
    place = {"@type": "Place", "name": "Big Hall", "address": "Ring 1", "event": [event()]}
    assert one(json_ld(place)).venue_data.name == "Big Hall"


PRETTY = json.dumps(event(description="DESCRIPTION"), indent=1)


@pytest.mark.parametrize(
    "block",
    [
        f"//<![CDATA[\n{PRETTY}\n//]]>",
        f"<!-- {PRETTY} -->",
        PRETTY + ";",
        '{"@type": "WebSite"}' + PRETTY,
        PRETTY.replace('"DESCRIPTION"', '"one\nline\ttwo"'),
        PRETTY.replace('"DESCRIPTION"', '"the "best" band"'),
        PRETTY.replace('"DESCRIPTION"', '"it\\\'s C:\\docs"'),
        PRETTY.replace('"DESCRIPTION"', '"x",'),
        PRETTY.replace('"DESCRIPTION"', ""),
        PRETTY.replace('"Owl Trio",', '"Owl Trio"'),
        PRETTY.replace('"', "'"),
        PRETTY.replace('"', "&quot;"),
    ],
)
def test_broken_blocks_are_mended(block):
    assert shows(json_ld("") + json_ld("{oops") + json_ld(block)) == [
        ("Owl Trio", "2027-03-05 20:00")
    ]


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("2027-3-5T20:00+1:00", "2027-03-05 20:00"),
        ("2027-03-05 20:00:00", "2027-03-05 20:00"),
        ("2027-03-05T19:00:00.000Z", "2027-03-05 20:00"),
        ("Fri Mar 05 2027 20:00:00 GMT+0100 (CET)", "2027-03-05 20:00"),
        ("March 5, 2027 8:00 pm", "2027-03-05 20:00"),
        ({"@type": "DateTime", "@value": "2027-03-05T20:00"}, "2027-03-05 20:00"),
        ("2027-03-05", "2027-03-05"),
        ("2027-03-05T00:00:00+01:00", "2027-03-05"),
    ],
)
def test_spellings_of_the_start(written, expected):
    assert starts(json_ld(event(start=written))) == [expected]


def test_a_day_with_only_a_door_time():
    assert starts(json_ld(event(start="2027-03-05", doorTime="19:30"))) == ["2027-03-05 19:30"]


@pytest.mark.parametrize(
    ("start", "end", "last_day"),
    [
        ("2027-03-05", "2027-03-07", "2027-03-06T23:00:00Z"),
        ("2027-03-05T00:00:00+01:00", "2027-03-07T23:59:59+01:00", "2027-03-06T23:00:00Z"),
        ("2027-03-05T00:00:00+01:00", "2027-03-08T00:00:00+01:00", "2027-03-06T23:00:00Z"),
        ("2027-03-05", "2027-03-05", None),
    ],
)
def test_whole_days(start, end, last_day):
    listing = one(json_ld(event(start=start, endDate=end)))
    assert (local(listing), listing.to_json()["ends_at"]) == ("2027-03-05", last_day)


def test_a_night_that_starts_at_midnight_keeps_its_time():
    night = event(start="2027-03-06T00:00", endDate="2027-03-06T06:00")
    assert starts(json_ld(night)) == ["2027-03-06 00:00"]
    film = json_ld(event(start="2027-03-06T00:00")) + "<h2>Owl Trio</h2><p>12:00 am</p>"
    assert starts(film) == ["2027-03-06 00:00"]


@pytest.mark.parametrize("end", ["2027-03-05", "2027-03-06", "2027-03-04"])
def test_a_bare_day_is_no_end_for_an_evening(end):
    assert one(json_ld(event(endDate=end))).ends_at is None


def test_duration_gives_the_end():
    assert one(json_ld(event(duration="PT1H30M"))).to_json()["ends_at"] == "2027-03-05T20:30:00Z"


@pytest.mark.parametrize(
    ("more", "status"),
    [
        ({"eventStatus": "https://schema.org/EventCancelled"}, "cancelled"),
        ({"eventStatus": {"@id": "schema:EventPostponed"}}, "postponed"),
        ({"previousStartDate": "2027-02-01T20:00"}, "rescheduled"),
        ({"previousStartDate": "2027-03-05T20:00"}, "scheduled"),
    ],
)
def test_status(more, status):
    listing = one(json_ld(event(**more)))
    assert (listing.status, local(listing)) == (status, "2027-03-05 20:00")


def test_sold_out_only_when_every_offer_is():
    gone, left = {"availability": "https://schema.org/SoldOut"}, {"availability": "InStock"}
    assert one(json_ld(event(offers=[gone, gone]))).sold_out
    assert not one(json_ld(event(offers=[gone, left]))).sold_out


def test_aggregate_and_written_prices():
    listing = one(json_ld(event(offers={"lowPrice": 8, "highPrice": "15"})))
    assert (listing.min_price, listing.max_price) == (8, 15)
    assert one(json_ld(event(offers={"price": "12,50 €"}))).min_price == 12.5


def test_online_events_are_not_at_the_venue():
    stream = {"@type": "VirtualLocation", "url": "https://stream.example"}
    assert one(json_ld(event(location=stream)), venue="Big Hall").venue_data.name == "Online"
    assert one(json_ld(event(location=[stream, {"name": "Attic"}]))).venue_data.name == "Attic"


def test_a_series_gives_only_its_dates():
    dates = [{"@type": "Event", "startDate": f"2027-03-0{day}T20:00"} for day in (5, 6)]
    series = event(start="2027-03-05", endDate="2027-03-06", subEvent=dates, location="Attic")
    found = listings(json_ld(series))
    assert [(local(x), x.title, x.venue_data.name) for x in found] == [
        ("2027-03-05 20:00", "Owl Trio", "Attic"),
        ("2027-03-06 20:00", "Owl Trio", "Attic"),
    ]


def test_a_festival_stands_beside_its_concerts_and_cancels_them():
    festival = event("Bird Days", "2027-03-04", subEvent=event(), eventStatus="EventCancelled")
    assert [(x.title, x.status) for x in listings(json_ld(festival))] == [
        ("Bird Days", "cancelled"),
        ("Owl Trio", "cancelled"),
    ]


def test_a_parent_named_in_passing_is_not_listed():
    assert one(json_ld(event(superEvent=event("Season", "2027-03-02")))).title == "Owl Trio"


def test_a_videos_broadcast_is_not_an_event():
    video = {"@type": "VideoObject", "publication": event() | {"@type": "BroadcastEvent"}}
    assert listings(json_ld(video)) == []


def test_a_schedule_keeps_its_hour_over_a_clock_change():
    schedule = {
        "startDate": "2027-03-15",
        "endDate": "2027-04-06",
        "repeatFrequency": "P1W",
        "byDay": "https://schema.org/Tuesday",
        "startTime": "19:00:00",
        "endTime": "21:00",
        "exceptDate": "2027-03-23",
    }
    found = listings(json_ld({"@type": "Event", "name": "Quiz", "eventSchedule": schedule}))
    assert list(map(local, found)) == ["2027-03-16 19:00", "2027-03-30 19:00", "2027-04-06 19:00"]
    assert found[1].to_json()["ends_at"] == "2027-03-30T19:00:00Z"


def test_a_monthly_schedule_and_an_unreadable_one():
    monthly = {"repeatFrequency": "P1M", "byDay": "Friday", "byMonthWeek": 1, "repeatCount": 2}
    assert starts(json_ld(event(eventSchedule=monthly))) == ["2027-03-05 20:00", "2027-04-02 20:00"]
    assert starts(json_ld(event(eventSchedule={"repeatFrequency": "PT1S"}))) == ["2027-03-05 20:00"]


@pytest.mark.parametrize(
    ("name", "title"),
    [
        ("Owl Trio — Big Hall", "Owl Trio"),
        ("Owl Trio @ Attic", "Owl Trio"),
        ("Owl Trio, Attic, 05.03.2027", "Owl Trio"),
        ("Owl Trio - 5 March 2027 - Big Hall Berlin", "Owl Trio"),
        ("Jazz at the Attic", "Jazz at the Attic"),
        ("Owl Trio - Part 5", "Owl Trio - Part 5"),
        ("Remembering - 8 May 1945", "Remembering - 8 May 1945"),
    ],
)
def test_titles_lose_what_was_appended_for_search_engines(name, title):
    head = '<meta property="og:site_name" content="Big Hall">'
    assert one(html(json_ld(event(name, location="Attic")), head)).title == title


def test_a_wall_time_abroad_is_in_the_venues_zone():
    place = {"name": "Cellar", "address": {"addressLocality": "London", "addressCountry": "GB"}}
    listing = one(json_ld(event(start="2027-03-05T20:00", location=place)))
    assert (listing.timezone, listing.starts_at.hour) == ("Europe/London", 20)


def test_an_unreadable_date_is_counted():
    result = reading(json_ld([event(), event("Wren", "soon")]))
    assert [(r.reason, r.row["title"]) for r in result.rejections] == [("unreadable_date", "Wren")]


def test_a_former_start_is_kept_for_matching():
    listing = one(html(json_ld(event(previousStartDate="2027-03-02T20:00:00+01:00"))))
    assert listing.status == "rescheduled"
    assert listing.metadata["previous_starts_at"] == "2027-03-02T20:00:00+01:00"


def weekly(**schedule):
    base = {"startDate": "2027-03-19", "repeatFrequency": "P1W", "repeatCount": 3}
    return json_ld({"@type": "Event", "name": "Quiz", "eventSchedule": base | schedule})


@pytest.mark.parametrize(
    ("schedule", "hours"),
    [
        ({"startTime": "13:00:00-05:00"}, "19 19 20"),
        ({"startDate": "2027-03-19T13:00:00-05:00"}, "19 19 20"),
        ({"startDate": "2027-03-19T13:00:00-05:00", "startTime": "13:00"}, "19 19 20"),
        ({"startTime": "19:00:00+01:00"}, "19 19 19"),
        ({"startTime": "18:00:00Z", "scheduleTimezone": "Europe/Berlin"}, "19 19 19"),
    ],
)
def test_a_schedules_offset_counts(schedule, hours):
    assert [start[11:13] for start in starts(weekly(**schedule))] == hours.split()


@pytest.mark.parametrize(
    ("skipped", "left"),
    [
        ("2027-03-19T14:00", ["19:00"]),
        ("2027-03-19T18:00:00Z", ["14:00"]),
        ("2027-03-19T16:00", ["14:00", "19:00"]),
        ("2027-03-19T00:00:00+01:00", []),
        ("2027-03-19", []),
    ],
)
def test_a_timed_exception_removes_one_of_several_starts(skipped, left):
    found = starts(weekly(startTime=["14:00", "19:00"], exceptDate=skipped))
    assert [start[11:] for start in found[:-4]] == left
    assert found[-2:] == ["2027-04-02 14:00", "2027-04-02 19:00"]


def test_several_starts_have_their_own_ends():
    page = weekly(startTime=["14:00", "19:00"], endTime=["15:00", "01:00"], repeatCount=1)
    assert [(x.ends_at - x.starts_at).seconds // 3600 for x in listings(page)] == [1, 6]


def test_an_event_that_moved_online_leaves_its_hall():
    hall = {"@type": "Place", "name": "Big Hall", "address": "Ring 1"}
    listing = one(json_ld(event(location=hall, eventStatus="https://schema.org/EventMovedOnline")))
    venue = listing.venue_data
    assert (venue.name, venue.address, listing.status) == ("Online", None, "scheduled")


@pytest.mark.parametrize(
    ("given", "read"),
    [
        (["2027-03-05T20:00", "2027-03-06T20:00"], ["03-05 20:00", "03-06 20:00"]),
        ("2027-03-05T20:00, 2027-03-06T20:00", ["03-05 20:00", "03-06 20:00"]),
        (["2027-03-05T10:00", "2027-03-20T17:00"], ["03-05 10:00"]),
        (["2027-03-05T20:00", "2027-03-05T19:00Z", "2027-03-05T19:00"], ["03-05 20:00"]),
        (["2027-03-05", "2027-03-12", "2027-03-19"], ["03-05", "03-12", "03-19"]),
        (["2027-03-05", "2027-03-05T20:00"], ["03-05 20:00"]),
        (["2027-03-05T20:00+01:00", "2027-03-05T19:00Z"], ["03-05 20:00"]),
    ],
)
def test_several_starts_are_performances_unless_they_repeat_one(given, read):
    assert starts(json_ld(event(start=given))) == [f"2027-{each}" for each in read]


def test_several_starts_take_their_own_ends_and_never_the_end_of_the_run():
    days = ["2027-03-05T20:00", "2027-03-06T20:00"]
    paired = listings(json_ld(event(start=days, endDate=["2027-03-05T22:00", "2027-03-06T21:00"])))
    assert [(x.ends_at - x.starts_at).seconds for x in paired] == [7200, 3600]
    assert [x.ends_at for x in listings(json_ld(event(start=days, endDate="2027-03-06")))] == [
        None,
        None,
    ]
