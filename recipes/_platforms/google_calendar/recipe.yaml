# A public Google calendar. Google's robots.txt forbids it, so it needs `subscription: true`.
base_url: https://calendar.google.com
terms: Google offers this feed to calendar programs. The calendar's owner sets the terms.
params:
  calendar: {required: true, description: "the calendar's id, such as hall@example.org"}
endpoints:
  events:
    url: /calendar/ical/{calendar}/public/basic.ics
    format: auto
    render: false
