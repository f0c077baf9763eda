name: Static rows
base_url: http://127.0.0.1
timezone: Europe/Berlin
city: Berlin
country: DE
max_pages: 1000

endpoints:
  rows:
    url: /list/{page}
    items:
      container: .row
      fields:
        title: a
        url: {selector: a, attribute: href}
        start: {selector: time, attribute: datetime}
        venue: span
    event:
      title: "{item.title}"
      source_url: "{item.url}"
      starts_at: "{item.start}"
      venue_data: {name: "{item.venue}"}
