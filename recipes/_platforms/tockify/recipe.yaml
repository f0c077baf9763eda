# A Tockify calendar's iCalendar feed.
base_url: https://tockify.com
terms: Tockify offers this feed for calendar programs, if its owner allows. The owner sets the terms.
params:
  calendar: {required: true, description: the calendar's short name}
endpoints:
  events:
    url: /api/feeds/ics/{calendar}
    format: auto
    render: false
