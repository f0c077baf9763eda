timezone: Europe/London
language: en
city: Leeds
country: GB
base_url: http://hall.example
priority: 90
params: {season: spring}
endpoints:
  index: {url: "/api/shows?season={season}", format: json, items: {container: shows}}
  show:
    for_each: {row: index}
    url: /api/shows/{row.id}
    format: json
    items: {container: show}
    event:
      external_id: "{item.id}"
      title: "{item.title}"
      starts_at: "{item.start}"
      status: "{item.status}"
      price: "{item.price}"
      performers: [{name: "{item.title}"}]
      venue_data: {name: "{item.room}", external_id: "{item.room_id}", address: 12 Mill Street}
