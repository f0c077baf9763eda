"""A synthetic sample of each format that uses most of what its reader knows, for fuzzing."""

from tests.support.reading import calendar, event, vevent

ADDRESS = {"streetAddress": "Ring 1", "addressLocality": "Austin", "addressCountry": "US"}
SCHEDULE = {
    "startDate": "2027-03-05", "endDate": "2027-04-05", "startTime": "20:00", "endTime": "21:00",
    "repeatFrequency": "P1M", "byDay": ["Friday"], "byMonthWeek": 1, "byMonth": [3, 4],
    "repeatCount": 2, "exceptDate": ["2027-03-12"], "scheduleTimezone": "Europe/Berlin",
}  # fmt: skip
SCHEMA_ORG = [
    {"@id": "#p", "name": "Attic", "address": ADDRESS, "geo": {"latitude": 30, "longitude": -97}},
    event(
        location={"@id": "#p"}, endDate="2027-03-06", previousStartDate="2027-03-01", url="/e",
        offers=[{"price": 5, "availability": "SoldOut", "priceSpecification": {"minPrice": 2}}],
        performer=[{"name": "Ann"}], image={"url": "/i"}, description="<b>x</b>",
        subEvent=[event("Wren", duration="PT1H")], superEvent=event("Season"),
    ),
    event("Quiz - 5 March", "2027-03-05", doorTime="19:00", eventSchedule=SCHEDULE),
]  # fmt: skip
RECORDS = {
    "events": [
        {
            "id": 1, "title": "Owl", "slug": "owl", "date": "2027-03-04T23:00:00Z", "time": "20:00",
            "end": "22:00", "timezone": "Europe/Berlin", "status": "ok", "price": "5 €",
            "venue": {"name": "Attic", "city": "Austin", "geo": {"lat": 30.1, "lng": -97.1}},
        },
        {"name": {"text": "Wren"}, "performances": [{"start": {"local": "2027-03-06T20:00"}}]},
    ]
}  # fmt: skip
EVENTS_CALENDAR = {
    "total_pages": 2, "next_rest_url": "/api?page=2",
    "events": [{
        "id": 1, "title": "Owl", "start_date": "2027-03-05 20:00:00", "timezone": "UTC+1",
        "end_date": "2027-03-05 22:00:00", "utc_start_date": "2027-03-05 19:00:00", "cost": "$5",
        "cost_details": {"values": [5]}, "venue": {"venue": "Attic", "country": "France"},
    }],
}  # fmt: skip
SQUARESPACE = {
    "website": {"siteTitle": "Hall", "timeZone": "Europe/Berlin"}, "collection": {},
    "pagination": {"nextPageUrl": "/e?offset=1"},
    "upcoming": [{"id": "a", "title": "Owl", "fullUrl": "/e", "startDate": 1804273200588,
                  "endDate": 1804283200588, "location": {"markerLat": 5, "markerLng": 5}}],
}  # fmt: skip
ICALENDAR = calendar(
    "X-WR-TIMEZONE:Europe/Berlin",
    "BEGIN:VTIMEZONE\nTZID:Own\nBEGIN:STANDARD\nDTSTART:16010101T020000\nTZOFFSETFROM:+0200\nTZOFFSETTO:+0100",
    "RRULE:FREQ=YEARLY;BYDAY=-1SU;BYMONTH=10\nEND:STANDARD\nEND:VTIMEZONE",
    vevent(
        "DTSTART;TZID=Own:20270305T200000\nDTEND:20270305T210000Z\nGEO:52.5;13.4",
        "RRULE:FREQ=WEEKLY;BYDAY=FR;INTERVAL=2;UNTIL=20270501T000000Z",
        "EXDATE;VALUE=DATE:20270319\nRDATE:20270310T200000/20270310T210000\nLOCATION:Attic\\, Ring 1",
    ),
    vevent("RECURRENCE-ID;RANGE=THISANDFUTURE:20270402T190000Z\nDTSTART:20270403\nDURATION:P1D"),
    vevent("DTSTART;VALUE=DATE:20270305\nDTEND:20270307\nRRULE:FREQ=MONTHLY;COUNT=2", uid="b"),
)
RSS = """<?xml version="1.0"?><rss xmlns:ev="urn:ev"><channel><title>Hall</title>
<item><title>Owl</title><link>/e</link><ev:startdate>2027-03-05T20:00</ev:startdate>
<category>Jazz</category><enclosure url="/i" type="image/png"/><guid>1</guid></item>
<item><title>6 March 2027: Wren</title><pubDate>Mon, 15 Feb 2027 09:00:00 GMT</pubDate>
<description><![CDATA[Time: 8pm<br>Where: Attic]]></description></item></channel></rss>"""
MARKUP = """<title>Owl | Hall</title><link rel="next" href="?page=2"><a href="webcal://h.example/a">a</a>
<iframe src="https://calendar.google.com/calendar/embed?src=YUBi"></iframe>
<div itemscope itemtype="https://schema.org/Event" itemref="t"><p itemprop="location" itemscope>Attic</p>
<time itemprop="startDate" datetime="2027-03-05">5 March 2027</time><p>20:00</p></div>
<h1 id="t" itemprop="name">Owl</h1><p class="h-event"><b class="p-name">Owl</b>
<i class="p-location h-card"><i class="p-name">Attic</i></i><i class="dt-end">22:00</i>
<time class="dt-start" datetime="2027-03-05T20:00Z">20:00</time></p>"""
SCRIPTS = r"""<script>go({f: function(){}, events: [{title: 'Owl', start: '2027-03-05T20:00'}]})</script>
<script>__NUXT__=(function(a){return {events:[{title:a,start:"2027-03-06"}]}}("Wren"))</script>
<script>self.__next_f.push([1,"1:T2,ab2:{\"shows\":[{\"title\":\"Crow\",\"start\":\"$D2027-03-07\"}]}\n"])</script>
<script type="application/json" id="__NUXT_DATA__">[{"title":1,"start":2},"Lark","2027-03-08"]</script>
<astro-island props='{"title":[0,"Swift"],"start":[3,"2027-03-09"]}'></astro-island>"""

ALL = {
    "schema.org": SCHEMA_ORG,
    "records": RECORDS,
    "events calendar": EVENTS_CALENDAR,
    "squarespace": SQUARESPACE,
    "icalendar": ICALENDAR,
    "rss": RSS,
    "markup": MARKUP,
    "scripts": SCRIPTS,
}
