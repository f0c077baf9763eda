"""A synthetic site with The Events Calendar, which filters and pages as the plugin does."""

from datetime import date, timedelta
from urllib.parse import urlencode

from tests.support.pages import json_ld
from tests.support.site import Reply

API = "/wp-json/tribe/events/v1/events"
ON_A_PAGE = 10


class EventsCalendar:
    """Its list is at /whats-on/. `statuses` are by id, and only its pages show them."""

    def __init__(self, site, count):
        self.site, self.today = site, date(2027, 3, 1)
        self.statuses, self.hidden = {}, set()
        self.events = [self._event(0, "Glass Exhibition", date(2027, 1, 10), date(2027, 5, 30))]
        for number in range(1, count):
            day = date(2027, 3, 10) + timedelta(number)
            self.events.append(self._event(number, f"Concert {number}", day, day))
        site[API], site["/whats-on/"], site["/"] = self._api, self._list, self._home
        for event in self.events:
            site[f"/event/{event['id']}/"] = lambda hit, event=event: self._page([event], "")

    def _event(self, number, title, first, last):
        return {
            "id": 100 + number,
            "title": title,
            "url": f"{self.site.url}/event/{100 + number}/",
            "start_date": f"{first} 18:00:00",
            "end_date": f"{last} 21:00:00",
            "timezone": "Europe/Warsaw",
            "venue": {"venue": "Hall"},
        }

    def _api(self, hit):
        query = {"page": 1, "per_page": ON_A_PAGE} | hit.query
        if "ends_after" not in query:
            query.setdefault("start_date", str(self.today - timedelta(1)))
        found = [
            event
            for event in self.events
            if event["start_date"] >= query.get("start_date", "")
            and event["end_date"][:10] > query.get("ends_after", "")[:10]
        ]
        page, size = int(query["page"]), min(int(query["per_page"]), 50)
        reply = {
            "events": found[(page - 1) * size : page * size],
            "total_pages": -(-len(found) // size),
        }
        if page < reply["total_pages"]:
            reply["next_rest_url"] = f"{self.site.url}{API}?{urlencode(query | {'page': page + 1})}"
        return reply

    def _home(self, hit):
        is_list = hit.query.get("post_type") == "tribe_events"
        return Reply("", 301, {"Location": "/whats-on/"}) if is_list else "<p>Welcome"

    def _list(self, hit):
        page = int(hit.query.get("paged", 1))
        events = [event for event in self.events if event["id"] not in self.hidden]
        more = f'<a rel="next" href="?paged={page + 1}">Next Events</a>' * (
            len(events) > page * ON_A_PAGE
        )
        shown = events[(page - 1) * ON_A_PAGE : page * ON_A_PAGE]
        return self._page(shown, f'<div class="tribe-events-view">{more}</div>')

    def _page(self, events, body):
        marks = "".join(
            json_ld(
                event["title"],
                event["start_date"].replace(" ", "T"),
                event["url"],
                endDate=event["end_date"].replace(" ", "T"),
                eventStatus=f"https://schema.org/Event{self.statuses.get(event['id'], 'Scheduled')}",
            )
            for event in events
        )
        root = f'<link rel="https://api.w.org/" href="{self.site.url}/wp-json/">'
        return f"<html><head>{root}</head><body>{marks}{body}</body></html>"
