"""Synthetic stand-ins for the shipped sources: their shapes, with invented events."""

from datetime import date, timedelta
from itertools import count

from tests.support.pages import json_ld
from tests.support.site import Reply

TODAY = date(2027, 3, 1)


def ra_row(number, title, start, end, *, row=None, cost="", venue=None, **more):
    place = {
        "id": "501",
        "name": "Piwnica Echo",
        "address": "Zmyślona 4; 31-000 Kraków",
        "tba": False,
        "location": {"latitude": 50.0521, "longitude": 19.9448},
        "area": {"ianaTimeZone": "Europe/Warsaw"},
    }
    event = {
        "id": str(number),
        "title": title,
        "startTime": f"{start}:00.000",
        "endTime": f"{end}:00.000",
        "cost": cost,
        "isTicketed": False,
        "artists": [],
        "images": [],
        "venue": place | (venue or {}),
    }
    return {"id": str(row or 9000 + number), "event": event | more}


SECRET_VENUE = {"id": "77", "name": "TBA - Kraków", "tba": True, "address": ""}
BARGE = {
    "id": "502",
    "name": "Barka Północ",
    "address": "Bulwar Wymyślony 1",
    "location": {"latitude": 0, "longitude": 0},
}
FLYERS = [
    {"type": "FLYERBACK", "filename": "https://images.example/back.jpg"},
    {"type": "FLYERFRONT", "filename": "https://images.example/front.jpg"},
]
RA_ROWS = [
    ra_row(
        1,
        "Amber Foxes all night long",
        "2027-03-05T22:00",
        "2027-03-06T06:00",
        cost="40-60",
        artists=[{"id": "11", "name": "Amber Foxes"}],
        images=FLYERS,
        genres=[{"name": "House"}],
    ),
    ra_row(
        2, "[CANCELLED] - Neon Orchard (live)", "2027-03-06T23:59", "2027-03-07T05:00", cost="?"
    ),
    ra_row(3, "Thaw Weekender", "2027-03-12T18:00", "2027-03-14T10:00", cost="120 zł", venue=BARGE),
    ra_row(
        3,
        "Thaw Weekender",
        "2027-03-12T18:00",
        "2027-03-14T10:00",
        cost="120 zł",
        venue=BARGE,
        row=9100,
    ),
    ra_row(
        4,
        "Warehouse Secret",
        "2027-03-19T23:00",
        "2027-03-20T07:00",
        cost="0",
        isTicketed=True,
        venue=SECRET_VENUE,
    ),
    ra_row(5, "[Open decks] Clocks Go Forward", "2027-03-27T21:00", "2027-03-28T04:00", cost="0"),
]


def ra(site, rows=RA_ROWS):
    def answer(hit):
        asked = hit.json["variables"]
        days = asked["filters"]["listingDate"]
        found = [
            row for row in rows if days["gte"] <= row["event"]["startTime"][:10] <= days["lte"]
        ]
        start = (asked["page"] - 1) * asked["pageSize"]
        listings = {"totalResults": len(found), "data": found[start : start + asked["pageSize"]]}
        return {"data": {"eventListings": listings}}

    site["/graphql"] = answer


def tm_event(number, name, day, hour="19:00", status="onsale", **more):
    start = {"localDate": day} | ({"dateTime": f"{day}T{hour}:00Z"} if hour else {"timeTBA": True})
    venue = {
        "id": "V1",
        "name": "Hala Przykład ",
        "city": {"name": "Kraków"},
        "country": {"countryCode": "PL"},
        "address": {"line1": "Zmyślona 7"},
        "location": {"latitude": "50.0677", "longitude": "19.9915"},
        "timezone": "Europe/Warsaw",
    }
    return {
        "id": f"E{number}",
        "name": name,
        "url": f"https://tickets.example/event/E{number}",
        "dates": {"start": start, "status": {"code": status}},
        "classifications": [{"segment": {"name": "Music"}}],
        "_embedded": {"venues": [venue]},
    } | more


PRICES = [{"currency": "PLN", "min": 199, "max": 349}, {"currency": "PLN", "min": 149, "max": 149}]
TM_EVENTS = [
    tm_event(1, "Velvet Engine", "2027-04-10", priceRanges=PRICES),
    tm_event(2, "Velvet Engine | Baggage Storage", "2027-04-10", None),
    tm_event(3, "Copper Choir", "2027-04-17", None, status="offsale"),
    tm_event(4, "Glass Bison", "2027-05-02", status="cancelled"),
]


def ticketmaster(site, events=TM_EVENTS):
    def answer(hit):
        size, number = int(hit.query["size"]), int(hit.query["page"])
        if size * number >= 1000:
            return Reply({"errors": [{"code": "DIS1035"}]}, 400)

        def fits(start):
            only = [flag for flag in ("TBA", "TBD") if hit.query.get(f"include{flag}") == "only"]
            if only or start.get("dateTBA") or start.get("dateTBD"):
                undated = "startDateTime" not in hit.query
                return undated and only and all(start.get(f"date{flag}") for flag in only)
            instant = start.get("dateTime", f"{start['localDate']}T23:30:00Z")
            return hit.query["startDateTime"] <= instant <= hit.query["endDateTime"]

        found = [event for event in events if fits(event["dates"]["start"])]
        rows = found[number * size : (number + 1) * size]
        return {"page": {"totalElements": len(found)}} | (
            {"_embedded": {"events": rows}} if rows else {}
        )

    site["/discovery/v2/events.json"] = answer


def bandsintown(site):
    def row(number, artist, start, place="Kraków, Poland", zone="Europe/Warsaw", **more):
        return {
            "eventUrl": f"https://www.bandsintown.com/e/{number}-show?came_from=257",
            "artistName": artist,
            "title": None,
            "venueName": "Klub Atrapa",
            "locationText": place,
            "startsAt": f"{start}:00",
            "timezone": zone,
            "displayRule": "datetime",
            "streamingEvent": False,
        } | more

    def answer(hit):
        page = int(hit.query["page"])
        last = [
            row(103, "Wild Lanterns", "2027-03-20T20:00", "Žilina, Slovakia", "Europe/Bratislava")
        ]
        first = [
            row(101, "Paper Comets", "2027-03-12T19:00", title="Paper Comets: Spring Tour"),
            row(102, "Iron Meadow", "2027-03-13T21:00", streamingEvent=True),
        ]
        following = f"https://www.bandsintown.com{hit.path}?page={page + 1}"
        return {"events": first if page == 1 else last, "urlForNextPageOfEvents": following}

    def own_page(artist, start, street):
        place = {
            "@type": "Place",
            "name": "Klub Atrapa",
            "address": {"streetAddress": street, "addressLocality": "Krakau"},
            "geo": {"latitude": 50.0681, "longitude": 19.9082},
        }
        return f"<!-- synthetic -->\n{json_ld(f'{artist} @ Klub Atrapa', start, location=place)}\n"

    site["/all-dates/fetch-next/upcomingEvents"] = answer
    site["/e/101-show"] = own_page("Paper Comets", "2027-03-12T19:00:00", "Zmyślona 4")
    site["/e/103-show"] = own_page("Wild Lanterns", "2027-03-20T20:00:00", "")


def karnet(site):
    def card(number, title, place):
        return (
            f'<div class="event-item" data-id="{number}"><a class="event-content" href="{number}-krakow-x">'
            f'<h3 class="event-title">{title}</h3><span class="event-type">Spektakle teatralne</span>\n'
            f'<p class="event-location">{place}</p></a><a class="event-date">06.03.2027, 11:00</a></div>\n'
        )

    def page(body):
        return f'<!-- synthetic -->\n<html lang="en"><head><base href="/"></head><body>\n{body}</body></html>\n'

    def detail(title, dates, more=""):
        rows = "".join(
            f'<li class="event-date"><span class="label">{text}</span></li>\n' for text in dates
        )
        return page(
            f'<div class="article-header"><h1>{title}</h1></div>\n<ul>\n{rows}</ul>\n{more}'
        )

    first = card(1, "Smok i parasol", "Teatr Atrapa, ul. Zmyślona 2")
    second = card(2, "Dni Papieru", "Dom Kultury Makieta, os. Wymyślone 5")
    following = (
        '<div class="pagination"><a class="next" href="/wydarzenia?Item_page=2">dalej</a></div>'
    )
    site["/wydarzenia"] = lambda hit: page(
        f'<div class="event-list">{first}</div>{following}'
        if hit.query["Item_page"] == "1"
        else f'<div class="event-list">{first}{second}</div>'
    )
    site["/1-krakow-x"] = detail(
        "Smok i parasol",
        [
            "sobota, 27 lutego 2027, 11:00",
            "sobota, 6 marca 2027, 11:00",
            "sobota, 6 marca 2027, 13:30",
        ],
        '<div class="article-more"><li><span class="icon-other-info"></span>45 zł</li></div>\n'
        '<div class="event-place"><a data-id="9" data-name="Teatr Atrapa" data-latitude="50.0611"'
        ' data-longitude="19.9302"><div class="data">ul. Zmyślona 2</div></a></div>\n',
    )
    site["/en/1-krakow-x"] = detail(
        "The Dragon and the Umbrella", [], '<div class="article-content">A puppet show.</div>\n'
    )
    site["/2-krakow-x"] = detail(
        "Dni Papieru", ["czwartek, 1 kwietnia 2027 - niedziela, 4 kwietnia 2027"]
    )


def pubquiz(site):
    pill = '<a class="category-pill" href="/kategoria-produktu/{}/">{}</a>\n'
    site["/bilety/"] = (
        '<!-- synthetic -->\n<div class="shop-page-categories">\n'
        f"{pill.format('krakow', 'Kraków')}{pill.format('liga', 'Liga')}</div>\n"
    )
    pub = (
        '<li class="product-category"><a href="/kategoria-produktu/krakow/sowa/">'
        '<h2 class="woocommerce-loop-category__title">PubQuiz.pl - Pod Sową</h2></a></li>\n'
    )
    site["/kategoria-produktu/krakow/"] = (
        f'<!-- synthetic -->\n<ul class="e-n-tabs-content">\n{pub}{pub}</ul>\n'
    )
    night = (
        '<div><h3 class="product-title">{} [ŚRODA] Pod Sową 19:00</h3><p class="product-price">'
        '<span class="woocommerce-Price-amount">15&nbsp;zł</span></p></div>\n'
    )
    site["/kategoria-produktu/krakow/sowa/"] = (
        '<!-- synthetic -->\n<ul class="checklist"><li>Telefon: 600 000 000</li><li>Adres: Zmyślona 9</li></ul>\n'
        f"{night.format('2027.03.03')}{night.format('2027.03.10')}"
    )


OLD_BOOKING = "https://tickets.example/api/order/1"
BOOKING_LINKS = {
    "bookingLink": OLD_BOOKING,
    "bookingRouterLaunchLink": "https://cinema.example/booking-router/launch/1",
}


def cinema_city(site):
    api = "/pl/data-api-service/v1/quickbook/10103"

    def cinema(number, name, city):
        address = {"address1": "ul. Zmyślona 11", "city": city}
        return {
            "id": number,
            "displayName": name,
            "addressInfo": address,
            "latitude": 50.03,
            "longitude": 19.95,
        }

    def screening(number, film, start, **more):
        return {
            "id": number,
            "filmId": film,
            "eventDateTime": f"{start}:00",
            "soldOut": False,
        } | more

    cinemas = [cinema("1", "Kraków - Makieta", "Kraków"), cinema("2", "Bytom", "Bytom")]
    films = [
        {"id": "f1", "name": "Ostatni prom", "length": 104, "releaseYear": "2027"},
        {"id": "f2", "name": "Smok i parasol 3D", "length": 88, "releaseYear": None},
    ]
    events = [
        screening("11", "f1", "2027-03-02T18:30", **BOOKING_LINKS),
        screening("12", "f2", "2027-03-02T18:30", soldOut=True, bookingLink=OLD_BOOKING),
        screening("13", "f1", "2027-03-03T00:15", businessDay="2027-03-02"),
    ]
    site[f"{api}/cinemas/with-event/until/2027-03-15"] = {"body": {"cinemas": cinemas}}
    site[f"{api}/dates/in-cinema/1/until/2027-03-15"] = {"body": {"dates": ["2027-03-02"]}}
    site[f"{api}/film-events/in-cinema/1/at-date/2027-03-02"] = {
        "body": {"films": films, "events": events}
    }


def kino_krakow(site):
    """The day lives in the session, and changing it needs the session's token and sets a new cookie."""
    weekdays = "poniedziałek wtorek środa czwartek piątek sobota niedziela".split()
    days, numbers = {}, count(1)

    def session(offset):
        days[cookie := f"s={next(numbers)}"] = offset
        return cookie

    def programme(hit):
        cookie = hit.headers["Cookie"] or session(0)
        day = TODAY + timedelta(days[cookie])
        table = (
            f'<table class="repert"><tbody>\n<tr><th class="date">{weekdays[day.weekday()]}, {day.day} marca</th></tr>\n'
            '<tr><td><a class="preview-link film" href="/film/ostatni-prom.html">Ostatni prom</a></td></tr>\n'
            '<tr><td class="cinema_film"><a href="/cinema-city/makieta">Cinema City Makieta</a>\n'
            '<span class="hour"><a href="/cinema_program/by_cinema/1">18:30</a></span></td></tr>\n'
            '<tr><td class="cinema_film"><a href="/kino-atrapa">Kino Atrapa</a></td>\n'
            '<td><span class="hour"><a href="/cinema_program/by_cinema/2">9:05</a>'
            '<a class="buy_ticket" href="/buy/5">kup</a></span></td></tr>\n</tbody></table>'
        )
        body = table if days[cookie] in (1, 2) else "<p>Brak repertuaru</p>"
        head = f'<!-- synthetic -->\n<meta name="csrf-token" content="token-{cookie[2:]}">\n'
        return Reply(f"{head}{body}\n", headers={"Set-Cookie": f"{cookie}; Path=/"})

    def set_day(hit):
        if (
            hit.method != "POST"
            or hit.headers["X-CSRF-Token"] != f"token-{hit.headers['Cookie'][2:]}"
        ):
            return Reply("", 422)
        return Reply("", headers={"Set-Cookie": f"{session(int(hit.path[-1]))}; Path=/"})

    site["/cinema_program/by_movie"] = programme
    site["/film/ostatni-prom.html"] = (
        "<!-- synthetic -->\n<h1>Ostatni prom</h1>\n"
        "<p><strong>Tytuł oryginalny:</strong> The Last Ferry</p>\n"
        "<p><strong>Produkcja:</strong> Irlandia, 2027</p>\n"
        "<p><strong>Czas trwania:</strong> 104 min.</p>\n"
    )
    for offset in range(7):
        site[f"/settings/set_day/{offset}"] = set_day
