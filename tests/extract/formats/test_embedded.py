import json
from html import escape

import pytest

from tests.support.reading import html, listings, one, reading, shows, starts

ROWS = [
    {"id": 1, "title": "Owl Trio", "startDate": "2027-03-05T19:00:00Z"},
    {"id": 2, "title": "Café Wren", "startDate": "2027-03-06T19:00:00Z"},
]
TEXT = json.dumps({"events": ROWS}, ensure_ascii=False)
BOTH = [("Café Wren", "2027-03-06 20:00"), ("Owl Trio", "2027-03-05 20:00")]
LITERAL = (
    "[{title: 'Owl Trio', start: '2027-03-05T20:00', extra: undefined,}, // it's a comment\n"
    '{title: "Café Wren", start: new Date(1804359600000)}]'
)


def data(value):
    return f'<script id="__NEXT_DATA__" type="application/json">{json.dumps(value)}</script>'


def flight(stream):
    chunks = stream[:60], stream[60:]
    return "".join(f"<script>self.__next_f.push([1,{json.dumps(c)}])</script>" for c in chunks)


def astro(value):
    if isinstance(value, list):
        return [1, list(map(astro, value))]
    return [0, {k: astro(v) for k, v in value.items()} if isinstance(value, dict) else value]


NUXT_3 = [
    ["Reactive", 1], {"events": 2}, [3, 4], {"title": 5, "start": 6, "loop": 1},
    {"title": 7, "start": 8}, "Owl Trio", ["Date", "2027-03-05T19:00:00.000Z"], "Café Wren",
    "2027-03-06T20:00",
]  # fmt: skip
PAGES = {
    "next": data({"props": {"pageProps": {"events": ROWS}}}),
    "assignment": f"<script>var a = 1; window.__STATE__ = {TEXT}; run();</script>",
    "parse": f"<script>window.x = JSON.parse({json.dumps(TEXT)})</script>",
    "literal": f"<script>const shows = {LITERAL};</script>",
    "options": f"<script>go({{click: function(e) {{ a(e); }}, events: {LITERAL}}})</script>",
    "flight": flight(f'1:I[5]\n2:T5,é\n{{[3:["$","p",null,{TEXT.replace("2027", "$D2027")}]\n'),
    "nuxt 2": '<script>window.__NUXT__=(function(a,b){return {events:['
    '{title:a,start:"2027-03-05T20:00"},'
    '{title:"Café Wren",start:b}]}}("Owl Trio","2027-03-06T20:00"));</script>',
    "nuxt 3": f'<script type="application/json" id="__NUXT_DATA__">{json.dumps(NUXT_3)}</script>',
    "attribute": f'<div id="app" data-page="{escape(TEXT)}"></div>',
    "vue": f"<event-list :rows='{json.dumps(ROWS)}'></event-list>",
    "astro": f'<astro-island props="{escape(json.dumps({"events": astro(ROWS)}))}"></astro-island>',
    "by id": data({"events": {f"id{row['id']}": row for row in ROWS}}),
    "edges": data({"events": {"edges": [{"node": row} for row in ROWS]}}),
    "two lists": data({"todayEvents": ROWS[:1], "laterEvents": ROWS[1:]}),
    "days": data({"days": [{"name": "Friday", "date": "2027-03-05", "events": ROWS}]}),
}  # fmt: skip


@pytest.mark.parametrize("name", PAGES)
def test_ways_of_embedding(name):
    assert shows(html(PAGES[name])) == BOTH


@pytest.mark.parametrize("reply", [ROWS, {"data": {"results": ROWS}}])
def test_a_bare_reply(reply):
    assert [(x.external_id, x.metadata["reader"]) for x in listings(reply)] == [
        ("1", "json"),
        ("2", "json"),
    ]


@pytest.mark.parametrize(
    "row",
    [
        {"name": {"text": "Owl"}, "start": {"utc": "2027-03-05T19:00:00Z", "local": "x"}},
        {"summary": "Owl", "start": {"dateTime": "2027-03-05T20:00:00+01:00"}},
        {"name": "Owl", "dates": {"start": {"localDate": "2027-03-05", "localTime": "20:00:00"}}},
        {"title": {"rendered": "Owl"}, "date": "2027-01-02T09:13:00",
         "acf": {"event_date": "20270305", "time": "8:00 pm"}},
        {"title": "Owl", "date": "2027-03-05T00:00:00.000Z", "start_time": "20:00"},
        {"title": "Owl", "date": "2027-03-04T23:00:00.000Z", "time": "20:00"},
        {"title": {"en": "Owl", "de": "Eule"}, "starts_at": 1804273200},
        {"Title": "Owl", "StartDate": "/Date(1804273200000)/"},
        {"id": 4, "attributes": {"title": "Owl", "start_date": "5 March 2027", "time": "20:00"}},
        {"start": "2027-03-05T20:00", "production": {"title": "Owl"}},
        {"title": "Owl", "start": "2027-03-05T14:00", "timezone": "America/New_York"},
    ],
)  # fmt: skip
def test_designs_of_a_row(row):
    listing = one({"events": [row]})
    assert (listing.title, listing.to_json()["starts_at"]) == ("Owl", "2027-03-05T19:00:00Z")


def test_each_performance_of_a_production():
    dates = [{"start": "2027-03-05T15:00"}, {"start": "2027-03-05T20:00", "soldOut": True}]
    found = listings(
        {"shows": [{"id": 9, "title": "Owl", "start": "2027-03-05", "performances": dates}]}
    )
    assert [(x.local_start.hour, x.sold_out) for x in found] == [(15, False), (20, True)]


def test_one_id_on_several_dates():
    rows = [ROWS[0], ROWS[1] | {"id": 1}]
    assert [x.external_id for x in listings(rows)] == ["1/2027-03-05", "1/2027-03-06"]


def test_wix_events():
    def row(slug, status=0, **config):
        config |= {"startDate": "2027-03-05T19:00:00.000Z", "timeZoneId": "Europe/Berlin"}
        place = {"name": "Attic", "address": "Ring 1", "coordinates": {"lat": 52.5, "lng": 13.4}}
        scheduling = {"config": config}
        return {
            "title": slug,
            "slug": slug,
            "status": status,
            "scheduling": scheduling,
            "location": place,
        }

    rows = [row("owl"), row("wren", status=3), row("crow", scheduleTbd=True)]
    owl, wren = listings(html(data({"events": {"events": rows}}) + '<a href="/info/owl">More</a>'))
    assert (owl.source_url, owl.status) == ("https://hall.example/info/owl", "scheduled")
    assert (owl.venue_data.name, owl.venue_data.latitude, wren.status) == (
        "Attic",
        52.5,
        "cancelled",
    )


def test_an_apollo_cache():
    cache = {
        "ROOT_QUERY": {},
        "Event:1": ROWS[0] | {"venue": {"__ref": "Venue:3"}},
        "Venue:3": {"name": "Attic"},
    }
    assert one(data({"apolloState": cache})).venue_data.name == "Attic"


@pytest.mark.parametrize(
    "value",
    [
        {"posts": [{"title": f"News {n}", "date": "2027-03-01T11:00:00Z"} for n in range(5)]},
        {"banners": ROWS},
        {"relatedEvents": ROWS},
        {"config": {"name": "spring-test", "startDate": "2027-02-01", "endDate": "2027-04-01"}},
    ],
)
def test_other_dated_things_are_not_events(value):
    assert listings(html(data(value))) == []


def test_an_events_own_page_leaves_out_the_others():
    page = html(
        data({"event": ROWS[0], "events": [ROWS[1], ROWS[1]]}), "<title>Owl Trio | Hall</title>"
    )
    assert starts(page) == ["2027-03-05 20:00"]


@pytest.mark.parametrize(
    "start",
    [
        {"start": "20270305T190000Z"},
        {"start": "20270305T2000"},
        {"start": "2027-03-05T20:00:00+01"},
        {"start": "2027-03-05 14:00:00 -0500"},
        {"start": "2027-03-05T19:00[Europe/London]"},
        {"start": "202703052000"},
        {"start": 20270305, "time": "8pm"},
        {"start": "2027-03-05", "time": "kl. 20"},
    ],
)
def test_json_may_spell_its_start_in_any_way(start):
    data = {"events": [{"title": "Owl Trio"} | start]}
    embedded = html(f'<script type="application/json">{json.dumps(data)}</script>')
    assert starts(data) == starts(embedded) == ["2027-03-05 20:00"]


@pytest.mark.parametrize(
    "key", ["start_datetime", "START_DATE", "Start-Time", "eventStartDateTime", "dataInizio"]
)
def test_a_name_is_known_in_any_case_and_however_it_is_joined(key):
    rows = [{"Title": row["title"], key: row["startDate"]} for row in ROWS]
    assert shows(rows) == BOTH


SLOTS = {
    "times under a day": {"date": "2027-03-05", "times": ["18:00", "20:30"]},
    "slots under dates": {
        "dates": [{"date": "2027-03-05", "time_slots": [{"start": "18:00"}, {"start": "8:30 pm"}]}]
    },
    "times with no colon": {
        "Performances": [{"StartDate": "2027-03-05", "StartTime": x} for x in ("1800", "2030")]
    },
    "a list with numbers for keys": {
        "instances": {"0": {"start": "2027-03-05T18:00"}, "2": {"start": "2027-03-05T20:30"}}
    },
}


@pytest.mark.parametrize("form", SLOTS)
def test_each_time_slot_is_an_event(form):
    reply = {"events": [{"title": "Owl Trio"} | SLOTS[form]]}
    assert shows(reply) == [("Owl Trio", "2027-03-05 18:00"), ("Owl Trio", "2027-03-05 20:30")]


CARDS = [
    f'<article class="event"><h3><a href="/e/{n}">{title}</a></h3><p>{when}</p></article>'
    for n, (title, when) in enumerate(
        [("Owl Trio", "5 March 2027, 8pm"), ("Café Wren", "6 March 2027, 8pm")]
    )
]


@pytest.mark.parametrize(
    "reply",
    [
        {"total": 2, "html": "".join(CARDS)},
        {"success": True, "data": {"markup": "".join(CARDS)}},
        [{"command": "insert", "data": "".join(CARDS)}],
        {"rows": CARDS},
    ],
)
def test_html_that_a_reply_wraps_is_read_but_gives_no_selectors(reply):
    assert shows(reply) == BOTH
    assert reading(reply).induced is None


def test_the_html_of_a_post_is_not_read_as_a_page():
    assert listings([{"title": "Our spring", "body": "".join(CARDS)}]) == []


def test_xml_of_unknown_design_is_not_read_as_html():
    rows = "".join(f"<item><b>Pay rise {n}</b><i>{n} March 2027</i></item>" for n in range(5, 9))
    assert listings(f"<div>{rows}</div>")
    assert listings(f'<?xml version="1.0"?><minutes>{rows}</minutes>') == []


@pytest.mark.parametrize(
    "more",
    [
        {"schedule": [{"time": "19:00", "label": "Doors"}, {"time": "23:00", "label": "Curfew"}]},
        {"slots": [{"name": "Standing", "capacity": 100}]},
        {"slots": [{"name": "Support", "time": "20:00"}, {"name": "Main", "time": "21:00"}]},
        {"times": ["22:00", "01:00"]},
    ],
)
def test_the_parts_of_an_evening_are_no_events(more):
    assert shows({"events": [ROWS[0] | more]}) == BOTH[1:]
